//! All that decides what a machine can do next, apart from its Rust data.

use std::collections::BTreeMap;

use super::memory::Memory;
use super::queues::{Deferred, Raised};
use crate::model::{Chart, RuleId, StateId};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Situation {
    /// In order, with the root. Empty before start-up.
    pub active: Vec<StateId>,
    /// Set while only one region (or the root) is followed, to the end of one call, knowing nothing of the past.
    pub(super) scope: Option<StateId>,
    /// What was active in each inactive state that has a history.
    pub(super) history: BTreeMap<StateId, Vec<StateId>>,
    pub(super) memory: Memory,
    pub(super) tries_always: bool,
    pub(super) raised: Raised,
    pub(super) deferred: Deferred,
    /// The `after` rules of the active states that have fired, in order.
    pub(super) spent: Vec<RuleId>,
    pub(super) sequel: Sequel,
}

/// What comes once the machine has run to completion.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) enum Sequel {
    #[default]
    Return,
    /// The `when` rules of this state and those after it.
    Decide(StateId),
    Timers,
    /// The first step of a call, which is this rule.
    Fire(RuleId),
}

impl Situation {
    pub fn is_active(&self, state: StateId) -> bool {
        self.active.binary_search(&state).is_ok()
    }

    /// Whether it is between calls.
    pub fn is_at_rest(&self) -> bool {
        let is_busy = self.tries_always || !self.raised.is_empty() || self.deferred.has_offers();
        !self.active.is_empty() && !is_busy && self.sequel == Sequel::Return
    }

    pub fn has_queued_events(&self) -> bool {
        self.raised.has_events()
    }

    pub(super) fn active_below(&self, chart: &Chart, state: StateId) -> &[StateId] {
        let end = |last: StateId| self.active.partition_point(|&active| active <= last);
        &self.active[end(state)..end(chart.states[state].last)]
    }

    pub(super) fn is_finished(&self, chart: &Chart) -> bool {
        self.active.get(1).is_some_and(|&outermost| chart.finishes(outermost))
    }
}
