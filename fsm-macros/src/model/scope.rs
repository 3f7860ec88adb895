//! What fragments can refer to, and fragments with those references resolved. Machines and trees share this.

use proc_macro2::{Group, Ident};

use super::{ActionId, EventId, FieldId, GuardId, List, StateId};
use crate::syntax::{self, Formula, Fragment, Pattern, ast};

pub struct Scope<'a> {
    pub header: &'a ast::Header,
    pub fields: List<FieldId, Field<'a>>,
    pub guards: List<GuardId, DeclaredGuard<'a>>,
    pub actions: List<ActionId, DeclaredAction<'a>>,
    /// The guards and actions that call a Rust function by its bare name, which may be a misspelling.
    pub functions: Vec<String>,
}

pub struct Field<'a> {
    pub syntax: &'a ast::Field,
    pub name: String,
    pub owner: StateId,
    pub start: Start<'a>,
}

/// Where a field's value comes from when no transition supplies one.
pub enum Start<'a> {
    Missing,
    Value(Code<'a>),
    /// It is a `use`, and starts unstarted.
    Nested,
}

pub struct DeclaredGuard<'a> {
    pub syntax: &'a ast::Definition<syntax::Guard>,
    pub owner: StateId,
    pub condition: Condition<'a>,
    /// The context parameters that it needs, through other guards too.
    pub context: Vec<usize>,
    pub is_used: bool,
}

pub struct DeclaredAction<'a> {
    pub syntax: &'a ast::Definition<Fragment>,
    pub owner: StateId,
    /// `None` after a mistake.
    pub code: Option<Code<'a>>,
    pub is_used: bool,
}

/// A fragment, with the fields and context parameters that it mentions.
pub struct Code<'a> {
    pub fragment: &'a Fragment,
    pub fields: Vec<FieldId>,
    /// Indices into the header's context.
    pub context: Vec<usize>,
    /// The events that it raises, in order, and whether each is certain.
    pub raises: Vec<(EventId, bool)>,
}

/// A use of a declared guard or action.
pub struct Call<'a, I> {
    pub id: I,
    pub name: &'a Ident,
    pub arguments: Option<&'a Group>,
    /// The whole call, for what its arguments mention.
    pub code: Code<'a>,
}

pub type Condition<'a> = Formula<Test<'a>>;

pub enum Test<'a> {
    In(StateId, &'a Ident),
    Declared(Call<'a, GuardId>),
    Rust(Code<'a>),
    Let(&'a Pattern, Code<'a>),
}

pub enum Action<'a> {
    Declared(Call<'a, ActionId>),
    Rust(Code<'a>),
}

pub enum Length<'a> {
    /// Nanoseconds or ticks.
    Literal(u64),
    Expression(Code<'a>),
}

impl Field<'_> {
    /// Whether it has a value only if a transition, or the caller of `new`, supplies one.
    pub fn is_required(&self) -> bool {
        self.syntax.start.is_none() && !matches!(self.start, Start::Nested)
    }
}

impl<'a> Scope<'a> {
    pub fn new(header: &'a ast::Header) -> Self {
        Self { header, fields: List::default(), guards: List::default(), actions: List::default(), functions: vec![] }
    }

    /// The fragments that an action runs: its call, then the declared body.
    pub fn code_of<'s>(&'s self, action: &'s Action<'a>) -> impl Iterator<Item = &'s Code<'a>> {
        let (call, body) = match action {
            Action::Declared(call) => (&call.code, self.actions[call.id].code.as_ref()),
            Action::Rust(code) => (code, None),
        };
        std::iter::once(call).chain(body)
    }

    /// The context parameters that a condition needs, in order.
    pub fn context_of(&self, condition: &Condition) -> Vec<usize> {
        let mut context = Vec::new();
        for test in condition.atoms() {
            context.extend(test.code().iter().flat_map(|code| &code.context));
            if let Test::Declared(call) = test {
                context.extend(&self.guards[call.id].context);
            }
        }
        context.sort_unstable();
        context.dedup();
        context
    }
}

impl<'a> Test<'a> {
    pub fn code(&self) -> Option<&Code<'a>> {
        match self {
            Self::In(..) => None,
            Self::Declared(Call { code, .. }) | Self::Rust(code) | Self::Let(_, code) => Some(code),
        }
    }
}
