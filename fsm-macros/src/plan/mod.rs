//! Decides how a machine is stored and how its rules are dispatched.

mod joint;
mod storage;
mod table;
pub mod tree;

use std::collections::BTreeSet;

pub use self::joint::Sharing;
pub use self::storage::{Keeps, Storage};
pub use self::table::Table;
use crate::model::{Chart, List, ROOT, Rule, RuleId, Signal, StateId, Trigger};

pub struct Plan<'c, 'a> {
    pub chart: &'c Chart<'a>,
    pub storage: Storage,
    pub sharing: List<RuleId, Sharing>,
    pub has_joint_events: bool,
    pub has_joint_always: bool,
    pub table: Option<Table>,
    /// Each state's `after` and `every` rules.
    pub timers: List<StateId, Vec<RuleId>>,
    /// The completions that some rule waits for.
    pub signals: BTreeSet<Signal>,
    pub has_timers: bool,
    pub has_blend: bool,
    pub has_always: bool,
    pub defers: bool,
    /// Whether a `move` can be cut short.
    pub can_poison: bool,
    /// The top-level final states.
    pub endings: Vec<StateId>,
}

pub fn machine<'c, 'a>(chart: &'c Chart<'a>) -> Plan<'c, 'a> {
    let timers = chart.states.map(|_, state| {
        state.rules.iter().copied().filter(|&rule| chart.rules[rule].timer().is_some()).collect::<Vec<_>>()
    });
    let signal = |rule: &Rule| if let Trigger::Signal(signal) = rule.trigger { Some(signal) } else { None };
    let targets = || chart.rules.iter().flat_map(Rule::targets);
    let (storage, sharing) = (Storage::new(chart, &timers), joint::sharing(chart));
    let joint = || chart.rules.entries().filter(|&(id, _)| sharing[id] != Sharing::Alone).map(|(_, rule)| rule);
    let (has_joint_events, has_joint_always) = (joint().any(Rule::takes_events), !joint().all(Rule::takes_events));
    Plan {
        chart,
        table: Table::new(chart, &storage, &timers),
        storage,
        sharing,
        has_joint_events,
        has_joint_always,
        signals: chart.rules.iter().filter_map(signal).collect(),
        has_timers: timers.iter().any(|timers| !timers.is_empty()),
        has_blend: targets().any(|target| target.over.is_some())
            || chart.states.iter().any(|state| state.blend.is_some()),
        has_always: chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Always)),
        defers: chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Defer)),
        can_poison: targets().any(|target| !target.moved.is_empty()),
        endings: chart.states[ROOT].children.iter().copied().filter(|&state| chart.finishes(state)).collect(),
        timers,
    }
}

impl Plan<'_, '_> {
    /// Whether anything can wait behind the current step.
    pub fn has_queue(&self) -> bool {
        self.chart.raises || !self.signals.is_empty()
    }

    /// Whether a step can leave work to do before the call returns.
    pub fn settles(&self) -> bool {
        self.has_queue() || self.has_always || self.defers
    }

    /// Whether a step needs to know how long before the end of the frame it happens.
    pub fn tracks_lateness(&self) -> bool {
        self.has_timers || self.has_blend
    }
}
