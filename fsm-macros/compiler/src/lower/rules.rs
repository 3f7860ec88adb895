//! Which rules are asked, and what stands between a rule and its transition.

use super::{Origin, Program, Sharing, Transition};
use crate::model::{EventId, Rule, RuleId, Signal, StateId, Trigger};

/// What makes the machine ask its rules.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stimulus {
    /// One event, or any.
    Event(Option<EventId>),
    Always,
    When,
    Timer,
    Signal(Signal),
}

/// All that follows from choosing a rule.
pub struct Firing<'c> {
    pub success: Transition<'c>,
    /// The `else` of its `try`.
    pub failure: Option<Transition<'c>>,
    pub holds: Vec<Hold<'c>>,
    pub guard_order: GuardOrder,
    pub sharing: Sharing,
}

/// While these states are active, a `when` rule that leads to them does nothing, and nor do the later ones.
pub struct Hold<'c> {
    pub targets: &'c [StateId],
    /// For the `else` of a `revert` or `history`: only while the transition would take the route at this position.
    pub route: Option<usize>,
}

/// When the guard of a `when`, timer or `done` rule runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GuardOrder {
    First,
    /// It may take an item out of a queue, so it waits until nothing else can stop the rule.
    Last,
    /// It may too, but must run while the rule is held, to tell whether a later rule takes over.
    WhileHeld,
}

impl Stimulus {
    pub const ANY_EVENT: Self = Self::Event(None);

    pub fn event(self) -> Option<EventId> {
        if let Self::Event(event) = self { event } else { None }
    }

    pub fn triggers(self, rule: &Rule) -> bool {
        match (self, &rule.trigger) {
            (Self::Event(Some(event)), _) => rule.matches(event),
            (Self::Event(None), _) => rule.takes_events(),
            (Self::Signal(signal), Trigger::Signal(awaited)) => signal == *awaited,
            (Self::Always, Trigger::Always)
            | (Self::When, Trigger::When)
            | (Self::Timer, Trigger::After(_) | Trigger::Every(_)) => true,
            _ => false,
        }
    }
}

impl<'c> Firing<'c> {
    pub fn transitions(&self) -> impl Iterator<Item = &Transition<'c>> {
        std::iter::once(&self.success).chain(&self.failure)
    }
}

impl<'c> Program<'c> {
    /// The rules of `state` that a stimulus asks, in order. The first that applies wins.
    pub fn asked(&self, state: StateId, stimulus: Stimulus) -> impl Iterator<Item = RuleId> + Clone + use<'c> {
        let chart = self.chart;
        chart.states[state].rules.iter().copied().filter(move |&rule| stimulus.triggers(&chart.rules[rule]))
    }

    /// The first state whose `when` rules are still asked in this frame, after one in `source` has fired.
    /// A change of state below `domain` is the last for the region around that.
    pub fn next_to_decide(&self, source: StateId, domain: Option<StateId>) -> StateId {
        let last = domain.map_or(source, |domain| self.chart.states[self.chart.region_of(domain)].last);
        StateId(last.0 + 1)
    }

    pub(super) fn firing(&self, id: RuleId, sharing: Sharing) -> Firing<'c> {
        let rule = &self.chart.rules[id];
        let holds = self.holds(rule);
        let guard_order = if rule.taking_lets().next().is_none() {
            GuardOrder::First
        } else if !holds.is_empty() && self.asked(rule.source, Stimulus::When).any(|other| other > id) {
            GuardOrder::WhileHeld
        } else {
            GuardOrder::Last
        };
        Firing {
            success: self.effect(Origin::Rule(id), &rule.effect, sharing),
            failure: rule.failure.as_ref().map(|failure| self.effect(Origin::Failure(id), failure, sharing)),
            holds,
            guard_order,
            sharing,
        }
    }

    fn holds(&self, rule: &'c Rule<'c>) -> Vec<Hold<'c>> {
        let mut holds = Vec::new();
        let (Trigger::When, Some(target)) = (&rule.trigger, &rule.effect.target) else { return holds };
        if target.syntax.reenter.is_some() {
            return holds;
        }
        if !target.states.is_empty() && target.states.iter().all(|&state| self.chart.is_below(state, rule.source)) {
            holds.push(Hold { targets: &target.states, route: None });
        }
        if !target.fallback.is_empty() && target.routes.last().is_some_and(|last| last.domain == rule.source) {
            holds.push(Hold { targets: &target.fallback, route: Some(target.routes.len() - 1) });
        }
        holds
    }
}
