//! What fragments can refer to, and fragments with those references resolved. Machines and trees share this.

use proc_macro2::{Group, Ident};

use super::{ActionId, EventId, FieldId, GuardId, List, StateId};
use crate::syntax::{self, Formula, Fragment, Frequency, Pattern, ast};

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
    /// Whether it tests `in(…)`, itself or through other guards.
    pub tests_states: bool,
    pub is_used: bool,
}

pub struct DeclaredAction<'a> {
    pub syntax: &'a ast::Definition<Fragment>,
    pub owner: StateId,
    /// `None` after a mistake.
    pub code: Option<Code<'a>>,
    pub is_used: bool,
}

/// A fragment, with all that it needs: what it mentions, and what the guards and actions that it calls do.
pub struct Code<'a> {
    pub fragment: &'a Fragment,
    pub fields: Vec<FieldId>,
    /// Those of `fields` that it only passes on. Their own names may mean something else here.
    pub passed: Vec<FieldId>,
    /// Indices into the header's context.
    pub context: Vec<usize>,
    /// The events that it raises, in order.
    pub raises: Vec<(EventId, Frequency)>,
    /// What is not Rust in it, by the position of the name.
    pub inserts: Vec<(usize, Insert)>,
}

#[derive(Clone, Copy)]
pub enum Insert {
    Raise,
    Call { callee: Declared, has_arguments: bool },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Declared {
    Guard(GuardId),
    Action(ActionId),
}

/// What several fragments need together. The members are those of [`Code`], but a field may be both named and passed.
#[derive(Default)]
pub struct Needs {
    pub named: Vec<FieldId>,
    pub passed: Vec<FieldId>,
    pub context: Vec<usize>,
}

/// A use of a declared guard or action.
pub struct Invocation<'a, I> {
    pub id: I,
    pub arguments: Option<&'a Group>,
    /// The whole call.
    pub code: Code<'a>,
}

pub type Condition<'a> = Formula<Test<'a>>;

pub enum Test<'a> {
    In(StateId, &'a Ident),
    Declared(Invocation<'a, GuardId>),
    Rust(Code<'a>),
    Let(&'a Pattern, Code<'a>),
}

pub enum Action<'a> {
    Declared(Invocation<'a, ActionId>),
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

    /// Whether each field can get its starting value only from a call with the context.
    pub fn needs_context(&self) -> List<FieldId, bool> {
        let mut needs = List::default();
        for field in self.fields.iter() {
            let needs_it = |code: &Code| !code.context.is_empty() || code.fields.iter().any(|&earlier| needs[earlier]);
            needs.push(matches!(&field.start, Start::Value(code) if needs_it(code)));
        }
        needs
    }

    /// What a declared guard or action needs.
    pub fn needs(&self, declared: Declared) -> Needs {
        match declared {
            Declared::Guard(id) => Needs::of_condition(&self.guards[id].condition),
            Declared::Action(id) => Needs::of(&self.actions[id].code),
        }
    }

    pub fn parameters(&self, declared: Declared) -> &'a [ast::TypedPattern] {
        match declared {
            Declared::Guard(id) => &self.guards[id].syntax.parameters,
            Declared::Action(id) => &self.actions[id].syntax.parameters,
        }
    }

    /// The context parameters that a condition needs, in order.
    pub fn context_of(&self, condition: &Condition) -> Vec<usize> {
        Needs::of_condition(condition).context
    }

    pub fn tests_states(&self, condition: &Condition) -> bool {
        let calls_such_a_guard = |code: &Code| {
            code.callees().any(|callee| matches!(callee, Declared::Guard(id) if self.guards[id].tests_states))
        };
        condition.atoms().into_iter().any(|test| test.code().is_none_or(calls_such_a_guard))
    }
}

impl Needs {
    pub fn of<'c>(fragments: impl IntoIterator<Item = &'c Code<'c>>) -> Self {
        let mut needs = Self::default();
        for code in fragments {
            needs.named.extend(code.fields.iter().filter(|field| !code.passed.contains(field)));
            needs.passed.extend(&code.passed);
            needs.context.extend(&code.context);
        }
        Self { named: sorted(needs.named), passed: sorted(needs.passed), context: sorted(needs.context) }
    }

    pub fn of_condition(condition: &Condition) -> Self {
        Self::of(condition.atoms().into_iter().filter_map(Test::code))
    }

    pub fn fields(&self) -> impl Iterator<Item = FieldId> {
        self.named.iter().chain(&self.passed).copied()
    }
}

/// In order, and each once.
pub fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

impl Code<'_> {
    pub fn callees(&self) -> impl Iterator<Item = Declared> {
        self.inserts.iter().filter_map(|&(_, insert)| match insert {
            Insert::Call { callee, .. } => Some(callee),
            Insert::Raise => None,
        })
    }

    /// Whether it calls anything, and so may have effects and give a different value each time.
    pub fn calls(&self) -> bool {
        self.fragment.calls || !self.inserts.is_empty()
    }
}

impl<'a> Action<'a> {
    pub fn code(&self) -> &Code<'a> {
        match self {
            Self::Declared(Invocation { code, .. }) | Self::Rust(code) => code,
        }
    }
}

impl<'a> Test<'a> {
    pub fn code(&self) -> Option<&Code<'a>> {
        match self {
            Self::In(..) => None,
            Self::Declared(Invocation { code, .. }) | Self::Rust(code) | Self::Let(_, code) => Some(code),
        }
    }
}
