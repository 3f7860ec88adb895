//! A declaration as plain data.

use std::fmt::{self, Display, Formatter};
use std::iter::successors;

/// A position in [`Chart::states`]. State `n` is declared as `Sn`.
pub type StateId = usize;
/// A position in [`Chart::events`]. Event `n` is declared as `En`.
pub type EventId = usize;
/// A state, and a position among its rules.
pub type RuleId = (StateId, usize);
/// A state, and a position among its fields.
pub type FieldId = (StateId, usize);
/// A length of time.
pub type Millis = u32;

/// The machine's body.
pub const ROOT: StateId = 0;

#[derive(Clone, Debug, Default)]
pub struct Chart {
    /// In declaration order, so each state is followed by its descendants.
    pub states: Vec<State>,
    pub events: Vec<Payload>,
    /// The bodies of the declared actions that take an argument. Action `n` is declared as `actn`.
    pub actions: Vec<Vec<Statement>>,
    pub options: Options,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub queue: usize,
    pub revert: bool,
    pub revert_depth: Option<usize>,
    pub goto: bool,
    pub time: TimeType,
    /// Whether the body has a `validate`.
    pub validate: bool,
    /// The body's `changed` hook.
    pub changed: Option<Vec<Statement>>,
    /// Whether calls pass a `Hooks` listener.
    pub listener: bool,
    /// Whether that listener vetoes some transitions.
    pub listener_vetoes: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum TimeType {
    #[default]
    Duration,
    Seconds,
    Ticks,
}

/// What an event carries. A token is a number that cannot be cloned and whose drops are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Payload {
    None,
    Number,
    Token,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Event {
    pub id: EventId,
    pub payload: Option<u32>,
}

impl Display for Event {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "E{}", self.id)?;
        self.payload.iter().try_for_each(|payload| write!(f, "({payload})"))
    }
}

#[derive(Clone, Debug, Default)]
pub struct State {
    pub parent: Option<StateId>,
    pub children: Vec<StateId>,
    pub kind: Kind,
    pub initial: bool,
    pub fields: Vec<Field>,
    pub enter: Option<Effect>,
    pub exit: Option<Effect>,
    pub update: Option<Effect>,
    pub blend: Option<Effect>,
    pub rules: Vec<Rule>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Plain,
    Parallel,
    Final,
}

/// A field, which holds a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field {
    Supplied,
    Starting,
}

/// The body of a hook or action.
#[derive(Clone, Debug)]
pub enum Effect {
    /// A block that writes `label` and all it can see to the trace, adds one to each field, and runs `statements`.
    Block { label: String, statements: Vec<Statement> },
    /// The declared action without arguments, which writes `tally`.
    Tally,
    /// One of [`Chart::actions`]. Its body does not run if its argument returns.
    Call { action: usize, argument: Vec<Statement> },
}

/// The part of a piece of Rust that bears on which events it raises.
#[derive(Clone, Copy, Debug)]
pub enum Statement {
    Raise(Event, Manner),
    /// A `return` under an `if`.
    Return,
}

/// What stands around a `raise!`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Manner {
    Plain,
    If,
    Loop,
    Closure,
    /// A macro that runs it this many times.
    Macro(u32),
}

#[derive(Clone, Debug)]
pub struct Rule {
    pub trigger: Trigger,
    pub guard: Option<Guard>,
    pub actions: Vec<Effect>,
    pub target: Option<Target>,
    pub reenter: bool,
    /// The target says `move`, which changes who owns the fields but not what they hold.
    pub moves: bool,
    pub blend: Option<Millis>,
    pub attempt: Option<Attempt>,
}

/// A `try` and its `else`.
#[derive(Clone, Debug)]
pub struct Attempt {
    /// These are part of the expression that is tried.
    pub statements: Vec<Statement>,
    pub else_actions: Vec<Effect>,
    pub else_way: Way,
}

#[derive(Clone, Debug)]
pub enum Trigger {
    On(Pattern),
    Ignore(Pattern),
    Defer(Pattern),
    When,
    After(Delay),
    Every(Delay),
    Always,
    Done,
}

#[derive(Clone, Debug)]
pub enum Pattern {
    Any,
    Names(Vec<EventId>),
    Binding(EventId),
    Exactly(Event),
}

#[derive(Clone, Copy, Debug)]
pub enum Delay {
    Literal(Millis),
    Expression,
}

#[derive(Clone, Debug)]
pub enum Guard {
    /// A Rust expression that the context decides. Each has a number of its own.
    Coin(u32),
    In(StateId),
    Not(Box<Guard>),
    And(Box<Guard>, Box<Guard>),
    Or(Box<Guard>, Box<Guard>),
}

#[derive(Clone, Debug)]
pub enum Target {
    Plain(Way),
    Revert { or_else: Option<Way> },
    History { of: StateId, deep: bool, or_else: Option<Way> },
}

/// One state or a tuple of them, with the fields in their braces.
#[derive(Clone, Debug)]
pub struct Way {
    pub states: Vec<StateId>,
    /// In the order in which they are written.
    pub supplied: Vec<Value>,
}

/// A field's value in a target's braces.
#[derive(Clone, Debug)]
pub struct Value {
    pub field: FieldId,
    pub statements: Vec<Statement>,
}

impl Rule {
    /// A rule with nothing but its trigger.
    pub fn new(trigger: Trigger) -> Self {
        Self {
            trigger,
            guard: None,
            actions: Vec::new(),
            target: None,
            reenter: false,
            moves: false,
            blend: None,
            attempt: None,
        }
    }
}

impl Pattern {
    pub fn matches(&self, event: Event) -> bool {
        match self {
            Self::Any => true,
            Self::Names(ids) => ids.contains(&event.id),
            Self::Binding(id) => *id == event.id,
            Self::Exactly(wanted) => *wanted == event,
        }
    }
}

impl Guard {
    pub fn has_coin(&self) -> bool {
        match self {
            Self::Coin(_) => true,
            Self::In(_) => false,
            Self::Not(inner) => inner.has_coin(),
            Self::And(left, right) | Self::Or(left, right) => left.has_coin() || right.has_coin(),
        }
    }
}

impl Way {
    pub fn to(states: Vec<StateId>) -> Self {
        Self { states, supplied: Vec::new() }
    }
}

/// The name that a state is declared with.
pub fn name(state: StateId) -> String {
    format!("S{state}")
}

impl Chart {
    pub fn rule(&self, (state, index): RuleId) -> &Rule {
        &self.states[state].rules[index]
    }

    /// The rules of one state, as written.
    pub fn rules_of(&self, state: StateId) -> impl Iterator<Item = (RuleId, &Rule)> {
        self.states[state].rules.iter().enumerate().map(move |(index, rule)| ((state, index), rule))
    }

    pub fn targets(&self) -> impl Iterator<Item = &Target> {
        self.states.iter().flat_map(|state| &state.rules).filter_map(|rule| rule.target.as_ref())
    }

    pub fn is_leaf(&self, state: StateId) -> bool {
        self.states[state].children.is_empty()
    }

    pub fn is_parallel(&self, state: StateId) -> bool {
        self.states[state].kind == Kind::Parallel
    }

    pub fn is_final(&self, state: StateId) -> bool {
        self.states[state].kind == Kind::Final
    }

    pub fn is_region(&self, state: StateId) -> bool {
        self.states[state].parent.is_some_and(|parent| self.is_parallel(parent))
    }

    /// Whether the state has a `revert` rule.
    pub fn reverts(&self, state: StateId) -> bool {
        self.rules_of(state).any(|(_, rule)| matches!(rule.target, Some(Target::Revert { .. })))
    }

    /// Whether fields may outlive their state, for the sake of history or revert.
    pub fn keeps_fields(&self) -> bool {
        self.options.revert || self.targets().any(|target| !matches!(target, Target::Plain(_)))
    }

    pub fn has_history(&self, state: StateId) -> bool {
        self.targets().any(|target| matches!(target, Target::History { of, .. } if *of == state))
    }

    pub fn leaves(&self) -> Vec<StateId> {
        (1..self.states.len()).filter(|&state| self.is_leaf(state)).collect()
    }

    /// The state and its ancestors, from the inside out.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> {
        successors(Some(state), |&state| self.states[state].parent)
    }

    /// Whether `inner` is `outer` or one of its descendants.
    pub fn within(&self, inner: StateId, outer: StateId) -> bool {
        self.lineage(inner).any(|state| state == outer)
    }

    /// Whether `inner` is one of the descendants of `outer`.
    pub fn below(&self, inner: StateId, outer: StateId) -> bool {
        inner != outer && self.within(inner, outer)
    }

    pub fn descendants(&self, outer: StateId) -> impl Iterator<Item = StateId> {
        (outer + 1..self.states.len()).filter(move |&state| self.below(state, outer))
    }

    pub fn fields_of(&self, state: StateId) -> impl Iterator<Item = FieldId> + use<> {
        (0..self.states[state].fields.len()).map(move |index| (state, index))
    }

    /// The fields that a fragment written in `state` sees, from the inside out.
    pub fn scope(&self, state: StateId) -> Vec<FieldId> {
        self.lineage(state).flat_map(|state| self.fields_of(state)).collect()
    }

    /// The state below which a rule of `source` leaves everything.
    pub fn domain(&self, source: StateId, targets: &[StateId], reenter: bool) -> StateId {
        let holds_targets = |outer| targets.iter().all(|&target| self.below(target, outer));
        if holds_targets(source) && !reenter {
            return source;
        }
        self.lineage(source).skip(1).find(|&outer| !self.is_parallel(outer) && holds_targets(outer)).unwrap_or(ROOT)
    }

    /// The states entered below `domain` on the way to `targets`, in declaration order.
    pub fn entered(&self, domain: StateId, targets: &[StateId]) -> Vec<StateId> {
        let children = self.states[domain].children.iter().copied();
        let chosen: Vec<_> = if self.is_parallel(domain) {
            children.collect()
        } else {
            let aimed_at = children.clone().find(|&child| targets.iter().any(|&target| self.within(target, child)));
            aimed_at.or_else(|| children.clone().find(|&child| self.states[child].initial)).into_iter().collect()
        };
        chosen.into_iter().flat_map(|child| [vec![child], self.entered(child, targets)].concat()).collect()
    }

    /// Which of `targets` has a field of `owner` in its braces: the first that is in line with it, or else the first.
    pub fn supplier(&self, targets: &[StateId], owner: StateId) -> usize {
        targets.iter().position(|&target| self.within(target, owner) || self.within(owner, target)).unwrap_or(0)
    }

    /// The first leaf among `states`, which are in declaration order.
    pub fn first_leaf(&self, states: &[StateId]) -> StateId {
        *states.iter().find(|&&state| self.is_leaf(state)).expect("every configuration has a leaf")
    }
}
