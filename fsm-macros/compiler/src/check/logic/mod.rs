//! Guards and patterns as propositions, and what can be proved about them.

mod lower;
mod payload;
mod solve;

pub use self::lower::Lowering;
pub use self::solve::is_possible;
use crate::model::{Chart, EventId, Kind, List, Rule, RuleId, StateId};
use crate::syntax::Formula;
use crate::syntax::ast::TargetKind;

pub type Proposition = Formula<Term>;

/// A proposition, and the value that it must have.
pub type Demand<'p> = (&'p Proposition, bool);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Term {
    In(StateId),
    /// Something that only Rust can decide. Within one check, the same number has the same value.
    Unknown(usize),
    /// A part of the event's payload has this value, and so no other.
    Is {
        place: usize,
        value: usize,
    },
}

pub struct Logic {
    guards: List<RuleId, Proposition>,
    /// The pattern and guard together, for each event that a rule matches only some payloads of.
    payloads: List<RuleId, Vec<(EventId, Proposition)>>,
    pub validate: Option<Proposition>,
}

impl Logic {
    /// Takes guards as they read: two uses of a declared guard have the same value.
    pub fn new(chart: &Chart) -> Self {
        Self::of(chart, Lowering::new(chart))
    }

    /// For proofs. Any call may give another answer each time, and may change what later guards read.
    pub fn wary(chart: &Chart) -> Self {
        Self::of(chart, Lowering::wary(chart))
    }

    fn of(chart: &Chart, mut lowering: Lowering) -> Self {
        let guards = chart.rules.map(|_, rule| lowering.guard(rule));
        let payloads = chart.rules.map(|id, rule| lowering.payloads(rule, &guards[id]));
        Self { guards, payloads, validate: chart.validate.as_ref().map(|condition| lowering.condition(condition)) }
    }

    /// What must hold for a rule to be chosen, given that its trigger names `event`.
    pub fn condition(&self, rule: RuleId, event: Option<EventId>) -> &Proposition {
        let partial = self.payloads[rule].iter().find(|(matched, _)| Some(*matched) == event);
        partial.map_or(&self.guards[rule], |(_, condition)| condition)
    }

    /// Whether a rule applies whenever it is asked.
    pub fn is_certain(&self, chart: &Chart, rule: RuleId, event: Option<EventId>) -> bool {
        is_plainly_true(self.condition(rule, event)) && is_decisive(chart, &chart.rules[rule])
    }
}

pub fn is_plainly_true(proposition: &Proposition) -> bool {
    matches!(proposition, Formula::All(parts) if parts.is_empty())
}

/// Whether a rule applies whenever its condition holds: it cannot be vetoed, or have nowhere to return to.
pub fn is_decisive(chart: &Chart, rule: &Rule) -> bool {
    rule.syntax.effect.target.as_ref().is_none_or(|target| {
        chart.syntax.outer.validate.is_none()
            && (!matches!(target.kind, TargetKind::Revert) || !target.fallback.is_empty())
    })
}

/// What must be active for a state to be complete.
pub fn completion(chart: &Chart, state: StateId) -> Proposition {
    let children = chart.states[state].children.iter().copied();
    if chart.is_parallel(state) {
        return Formula::All(children.map(|region| completion(chart, region)).collect());
    }
    let finals = children.filter(|&child| chart.states[child].kind == Kind::Final);
    Formula::Any(finals.map(|child| Formula::Atom(Term::In(child))).collect())
}

/// Evaluates as Rust would, asking `term` for each value needed and telling it which value would give `wanted`.
pub fn evaluate(proposition: &Proposition, wanted: bool, term: &mut impl FnMut(Term, bool) -> bool) -> bool {
    match proposition {
        Formula::All(parts) => parts.iter().all(|part| evaluate(part, wanted, term)),
        Formula::Any(parts) => parts.iter().any(|part| evaluate(part, wanted, term)),
        Formula::Not(inner) => !evaluate(inner, !wanted, term),
        Formula::Atom(atom) => term(*atom, wanted),
    }
}

/// The value of a proposition given which states are active, unless it is for Rust to decide.
pub fn value_in(proposition: &Proposition, is_active: &dyn Fn(StateId) -> bool) -> Option<bool> {
    let (parts, decisive) = match proposition {
        Formula::Atom(Term::In(state)) => return Some(is_active(*state)),
        Formula::Atom(_) => return None,
        Formula::Not(inner) => return value_in(inner, is_active).map(|value| !value),
        Formula::All(parts) => (parts, false),
        Formula::Any(parts) => (parts, true),
    };
    let values: Vec<_> = parts.iter().map(|part| value_in(part, is_active)).collect();
    if values.contains(&Some(decisive)) { Some(decisive) } else { (!values.contains(&None)).then_some(!decisive) }
}

/// The value of a proposition without unknowns, given the active states in order.
pub fn holds(proposition: &Proposition, active: &[StateId]) -> bool {
    evaluate(proposition, true, &mut |term, _| matches!(term, Term::In(state) if active.binary_search(&state).is_ok()))
}
