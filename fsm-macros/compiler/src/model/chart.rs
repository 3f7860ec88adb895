//! A machine with every name resolved.

use proc_macro2::Ident;

use super::{Action, Code, Condition, EventId, FieldId, Length, List, Route, RuleId, Scope, StateId, Test};
use crate::syntax::{Pattern, ast};

pub struct Chart<'a> {
    pub syntax: &'a ast::Machine,
    pub scope: Scope<'a>,
    pub states: List<StateId, State<'a>>,
    pub events: List<EventId, Event<'a>>,
    pub rules: List<RuleId, Rule<'a>>,
    pub validate: Option<Condition<'a>>,
    pub changed: Option<Hook<'a>>,
    pub asserts: Vec<Assert<'a>>,
    /// Whether any fragment calls `raise!`.
    pub raises: bool,
    pub queues: Queues,
    /// The way in at start-up.
    pub start: Route,
    /// With the `goto` option, the ways to each leaf.
    pub gotos: Vec<(StateId, Vec<Route>)>,
    /// With the `revert` option, the ways back to the previous state.
    pub undo: Vec<Route>,
    /// The states that have a `revert` rule, in order.
    pub reverting: Vec<StateId>,
}

/// How many raised and deferred events can wait.
#[derive(Clone, Copy, Default)]
pub struct Queues {
    pub raised: usize,
    pub deferred: usize,
}

pub struct State<'a> {
    pub syntax: &'a ast::State,
    /// Unique, even if the declared name is not.
    pub name: Ident,
    pub kind: Kind,
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    /// Its last descendant, or itself.
    pub last: StateId,
    /// The child that a group enters by default.
    pub initial: Option<StateId>,
    /// Its `let`s, then its `use`s.
    pub fields: Vec<FieldId>,
    pub uses: Vec<Use<'a>>,
    pub enter: Option<Hook<'a>>,
    pub exit: Option<Hook<'a>>,
    pub update: Option<Hook<'a>>,
    pub blend: Option<Hook<'a>>,
    pub rules: Vec<RuleId>,
    /// Whether a rule targets its history.
    pub has_history: bool,
    pub has_deep_history: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Leaf,
    Final,
    /// One child is active at a time.
    Group,
    Parallel,
}

pub struct Event<'a> {
    pub syntax: &'a syn::Variant,
    pub name: String,
    /// Whether its payload has one of the lifetimes of the `events` block.
    pub borrows: bool,
}

pub struct Use<'a> {
    pub field: FieldId,
    pub arguments: Option<Code<'a>>,
}

pub struct Hook<'a> {
    pub parameters: &'a [Pattern],
    pub actions: Vec<Action<'a>>,
}

pub struct Assert<'a> {
    pub syntax: &'a ast::Assert,
    pub claim: Claim<'a>,
}

pub enum Claim<'a> {
    Never(Condition<'a>),
    CanReach(StateId),
}

pub struct Rule<'a> {
    pub syntax: &'a ast::Rule,
    pub source: StateId,
    pub trigger: Trigger<'a>,
    /// The event of each alternative of its pattern; `None` for `_`.
    pub events: Vec<Option<EventId>>,
    pub guard: Option<Condition<'a>>,
    /// The expression after `try`.
    pub attempt: Option<Code<'a>>,
    pub effect: Effect<'a>,
    /// The `else` of its `try`.
    pub failure: Option<Effect<'a>>,
}

pub enum Trigger<'a> {
    On,
    Ignore,
    Defer,
    When,
    After(Length<'a>),
    Every(Length<'a>),
    Always,
    Signal(Signal),
}

/// A completion that `done` and `failed` rules wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Signal {
    Done(StateId),
    Finished(FieldId),
    Failed(FieldId),
}

/// What a rule does once it is chosen.
pub struct Effect<'a> {
    pub actions: Vec<Action<'a>>,
    /// `None` for an internal rule.
    pub target: Option<Target<'a>>,
}

pub struct Target<'a> {
    pub syntax: &'a ast::Target,
    /// The states that it names, without its `else`. For `history`, the state whose history it is.
    pub states: Vec<StateId>,
    pub fallback: Vec<StateId>,
    /// The rule takes the first whose condition holds, and does not apply if none does.
    pub routes: Vec<Route>,
    /// The values in its braces, as written.
    pub values: Vec<Value<'a>>,
    /// The fields that `move` hands to the actions and its expressions.
    pub moved: Vec<FieldId>,
    pub over: Option<Length<'a>>,
}

pub struct Value<'a> {
    /// A field that it is for.
    pub field: FieldId,
    pub code: Code<'a>,
}

impl<'a> Target<'a> {
    /// Its values, then the length of its blend.
    pub fn expressions(&self) -> impl Iterator<Item = &Code<'a>> {
        let over = if let Some(Length::Expression(code)) = &self.over { Some(code) } else { None };
        self.values.iter().map(|value| &value.code).chain(over)
    }
}

impl<'a> Rule<'a> {
    pub fn effects(&self) -> impl Iterator<Item = &Effect<'a>> {
        std::iter::once(&self.effect).chain(&self.failure)
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target<'a>> {
        self.effects().filter_map(|effect| effect.target.as_ref())
    }

    pub fn routes(&self) -> impl Iterator<Item = &Route> {
        self.targets().flat_map(|target| &target.routes)
    }

    /// The fragments that can run when it fires.
    pub fn code(&self) -> impl Iterator<Item = &Code<'a>> {
        let actions = self.effects().flat_map(|effect| &effect.actions).map(Action::code);
        self.attempt.iter().chain(actions).chain(self.targets().flat_map(Target::expressions))
    }

    /// Whether its pattern can match one event in several ways, which its guard is then asked about in turn.
    pub fn retries_guard(&self) -> bool {
        let Some(pattern) = self.syntax.trigger.pattern().filter(|_| self.guard.is_some()) else { return false };
        let repeats_event = (1..self.events.len()).any(|index| self.events[..index].contains(&self.events[index]));
        !pattern.bindings.is_empty() && (repeats_event || pattern.alternatives.iter().any(|own| own.has_alternatives))
    }

    /// The `let`s in its guard whose values call something, and so may take an item out of a queue.
    pub fn taking_lets(&self) -> impl Iterator<Item = &Code<'a>> {
        let tests = self.guard.iter().flat_map(|guard| guard.atoms());
        tests
            .filter_map(|test| if let Test::Let(_, code) = test { Some(code) } else { None })
            .filter(|code| code.calls())
    }

    pub fn timer(&self) -> Option<&Length<'a>> {
        match &self.trigger {
            Trigger::After(length) | Trigger::Every(length) => Some(length),
            _ => None,
        }
    }

    pub fn takes_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn matches(&self, event: EventId) -> bool {
        self.events.iter().any(|named| named.is_none_or(|named| named == event))
    }

    /// The names that its event pattern binds.
    pub fn bindings(&self) -> &'a [Ident] {
        self.syntax.trigger.pattern().map_or(&[], |pattern| &pattern.bindings)
    }
}

impl<'a> Chart<'a> {
    pub fn header(&self) -> &'a ast::Header {
        self.scope.header
    }

    pub fn rules_of(&self, state: StateId) -> impl Iterator<Item = (RuleId, &Rule<'a>)> {
        self.states[state].rules.iter().map(|&id| (id, &self.rules[id]))
    }

    /// Whether a `defer` rule matches the event.
    pub fn can_defer(&self, event: EventId) -> bool {
        self.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Defer) && rule.matches(event))
    }

    /// The state whose rules see a signal.
    pub fn owner_of(&self, signal: Signal) -> StateId {
        match signal {
            Signal::Done(state) => state,
            Signal::Finished(field) | Signal::Failed(field) => self.scope.fields[field].owner,
        }
    }

    /// Every route of a rule or of `goto`.
    pub fn routes(&self) -> impl Iterator<Item = &Route> {
        self.rules.iter().flat_map(Rule::routes).chain(self.gotos.iter().flat_map(|(_, routes)| routes))
    }
}
