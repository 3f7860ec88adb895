//! A declaration as it was written. No name is resolved yet.

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Generics, Type, Variant, Visibility};

use super::attributes::Attributes;
use super::fragment::Fragment;
use super::guard::Guard;
use super::options::Options;
use super::pattern::{EventPattern, Pattern};
use super::time::Length;

pub enum Item {
    Machine(Box<Machine>),
    Tree(Box<super::tree::Tree>),
}

/// Everything before the body of a machine or tree.
pub struct Header {
    pub attributes: Attributes,
    pub options: Options,
    pub visibility: Visibility,
    pub asyncness: Option<Span>,
    pub is_tree: bool,
    pub name: Ident,
    pub generics: Generics,
    pub context: Vec<Parameter>,
}

pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
}

pub struct Machine {
    pub header: Header,
    pub outer: Outer,
    /// The machine's body, which is its outermost state.
    pub root: State,
}

/// What only the machine's own body may hold.
#[derive(Default)]
pub struct Outer {
    pub events: Option<Events>,
    pub validate: Option<Validate>,
    pub changed: Option<Hook>,
    pub asserts: Vec<Assert>,
}

pub struct Events {
    pub span: Span,
    pub attributes: Attributes,
    pub generics: Generics,
    pub variants: Vec<Variant>,
}

pub struct Validate {
    pub span: Span,
    pub parameters: Vec<Pattern>,
    pub guard: Guard,
}

pub struct Assert {
    pub span: Span,
    pub claim: Claim,
}

pub enum Claim {
    Never(Guard),
    CanReach(Ident),
}

pub struct State {
    pub attributes: Attributes,
    pub name: Ident,
    pub initial: Option<Span>,
    pub parallel: Option<Span>,
    pub is_final: Option<Span>,
    pub definitions: Definitions,
    pub uses: Vec<Use>,
    pub enter: Option<Hook>,
    pub exit: Option<Hook>,
    pub update: Option<Hook>,
    pub blend: Option<Hook>,
    pub rules: Vec<Rule>,
    pub children: Vec<State>,
}

/// The `let`, `guard` and `action` items of one body.
#[derive(Default)]
pub struct Definitions {
    pub fields: Vec<Field>,
    pub guards: Vec<Definition<Guard>>,
    pub actions: Vec<Definition<Fragment>>,
}

pub struct Field {
    pub attributes: Attributes,
    pub name: Ident,
    pub ty: Type,
    pub start: Option<Fragment>,
}

/// A declared guard or action.
pub struct Definition<Body> {
    pub attributes: Attributes,
    pub name: Ident,
    pub parameters: Vec<TypedPattern>,
    pub body: Body,
}

pub struct TypedPattern {
    pub pattern: Pattern,
    pub ty: Type,
}

/// `use name: Type(arguments);`
pub struct Use {
    pub field: Field,
    pub arguments: Option<Fragment>,
}

pub struct Hook {
    pub span: Span,
    pub parameters: Vec<Pattern>,
    pub actions: Vec<Fragment>,
}

pub struct Rule {
    pub attributes: Attributes,
    /// The trigger's keyword.
    pub span: Span,
    /// The trigger, from its keyword up to the guard.
    pub head: TokenStream,
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    pub attempt: Option<Attempt>,
    pub effect: Effect,
}

pub enum Trigger {
    On(EventPattern),
    Ignore(EventPattern),
    Defer(EventPattern),
    /// `when` and `otherwise`.
    When,
    After(Length),
    Every(Length),
    Always,
    Done(Option<Ident>),
    Failed(Ident),
}

/// `try pattern = value`, with its `else`.
pub struct Attempt {
    pub span: Span,
    pub pattern: Option<Pattern>,
    pub value: Fragment,
    pub failure: Option<(Pattern, Effect)>,
}

/// `do actions => target`
#[derive(Default)]
pub struct Effect {
    pub actions: Vec<Fragment>,
    pub target: Option<Target>,
}

pub struct Target {
    pub span: Span,
    pub reenter: Option<Span>,
    pub moves: Option<Span>,
    pub kind: TargetKind,
    /// The `else` of a `revert` or `history`; empty if there is none.
    pub fallback: Vec<Destination>,
    pub over: Option<Length>,
}

pub enum TargetKind {
    States(Vec<Destination>),
    History { is_deep: bool, of: Destination },
    Revert,
}

/// `State { field: value }`
pub struct Destination {
    pub name: Ident,
    pub values: Vec<(Ident, Fragment)>,
}

impl Item {
    pub fn header(&self) -> &Header {
        match self {
            Self::Machine(machine) => &machine.header,
            Self::Tree(tree) => &tree.header,
        }
    }
}

impl TargetKind {
    pub fn destinations(&self) -> &[Destination] {
        match self {
            Self::States(destinations) => destinations,
            Self::History { of, .. } => std::slice::from_ref(of),
            Self::Revert => &[],
        }
    }
}

impl Trigger {
    pub fn pattern(&self) -> Option<&EventPattern> {
        match self {
            Self::On(pattern) | Self::Ignore(pattern) | Self::Defer(pattern) => Some(pattern),
            _ => None,
        }
    }

    pub fn length(&self) -> Option<&Length> {
        match self {
            Self::After(length) | Self::Every(length) => Some(length),
            _ => None,
        }
    }
}
