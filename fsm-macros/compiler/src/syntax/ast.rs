//! A declaration as it was written. No name is resolved yet.

use proc_macro2::{Ident, Span, TokenStream};
use syn::{Generics, Variant};

use super::attributes::Attributes;
pub use super::definitions::{Definition, Definitions, Field, TypedPattern};
use super::fragment::Fragment;
use super::guard::Guard;
pub use super::header::{Header, Parameter};
use super::pattern::{EventPattern, Pattern};
pub use super::target::{Destination, Target, TargetKind};
use super::text::text_of;
use super::time::Length;

pub enum Item {
    Machine(Box<Machine>),
    Tree(Box<super::tree::Tree>),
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

impl Item {
    pub fn header(&self) -> &Header {
        match self {
            Self::Machine(machine) => &machine.header,
            Self::Tree(tree) => &tree.header,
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

impl Rule {
    /// Its keyword, then its pattern, time or name. They are printed apart, or `after *n` would read as a product.
    pub fn trigger_text(&self) -> String {
        let mut trees = self.head.clone().into_iter();
        let keyword = text_of(trees.next());
        format!("{keyword} {}", text_of(trees)).trim_end().to_owned()
    }
}
