//! What a machine does, as plain data: which rules are asked, and the operations that each one runs.
//!
//! The proofs interpret this form, typestate folds over it, `plan` lays it out and `emit` prints it.

#[cfg(test)]
mod display;
mod op;
mod rules;
mod sharing;
mod states;
#[cfg(test)]
mod tests;
mod transition;

use std::collections::BTreeSet;

pub use self::op::{Commit, Line, Op, Origin, Phase, Transition};
pub use self::rules::{Firing, GuardOrder, Hold, Stimulus};
pub use self::sharing::Sharing;
use crate::model::{Chart, List, ROOT, Rule, RuleId, Signal, StateId, Trigger};

pub struct Program<'c> {
    pub chart: &'c Chart<'c>,
    /// What happens as each state is entered, once its fields are in place.
    pub entries: List<StateId, Vec<Op<'c>>>,
    /// What happens as it is left, while they still are.
    pub exits: List<StateId, Vec<Op<'c>>>,
    pub rules: List<RuleId, Firing<'c>>,
    pub start: Transition<'c>,
    /// The transitions of the `goto` call, for each leaf.
    pub gotos: Vec<(StateId, Transition<'c>)>,
    /// The transition of the `revert` call.
    pub undo: Transition<'c>,
    /// The completions that some rule waits for.
    pub signals: BTreeSet<Signal>,
    /// Each state's `after` and `every` rules.
    pub timers: List<StateId, Vec<RuleId>>,
    pub has_timers: bool,
    pub has_blend: bool,
    pub has_always: bool,
    pub defers: bool,
    /// Whether a `move` can be cut short.
    pub can_poison: bool,
}

pub fn machine<'c>(chart: &'c Chart<'c>) -> Program<'c> {
    let signal = |rule: &Rule| if let Trigger::Signal(signal) = rule.trigger { Some(signal) } else { None };
    let is_timer = |rule: &RuleId| chart.rules[*rule].timer().is_some();
    let targets = || chart.rules.iter().flat_map(Rule::targets);
    let mut program = Program {
        chart,
        entries: List::default(),
        exits: List::default(),
        rules: List::default(),
        start: Transition::new(Origin::Start, ROOT, std::slice::from_ref(&chart.start)),
        gotos: Vec::new(),
        undo: Transition::new(Origin::Undo, ROOT, &chart.undo),
        signals: chart.rules.iter().filter_map(signal).collect(),
        timers: chart.states.map(|_, state| state.rules.iter().copied().filter(is_timer).collect()),
        has_timers: chart.rules.iter().any(|rule| rule.timer().is_some()),
        has_blend: targets().any(|target| target.over.is_some())
            || chart.states.iter().any(|state| state.blend.is_some()),
        has_always: chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Always)),
        defers: chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::Defer)),
        can_poison: targets().any(|target| !target.moved.is_empty()),
    };
    program.entries = chart.states.map(|state, _| program.entry(state));
    program.exits = chart.states.map(|state, _| program.exit(state));
    let sharing = sharing::sharing(chart);
    program.rules = chart.rules.map(|rule, _| program.firing(rule, sharing[rule]));
    program.start.lines = program.start_lines();
    program.undo = program.request(Origin::Undo, &chart.undo);
    program.gotos =
        chart.gotos.iter().map(|(leaf, routes)| (*leaf, program.request(Origin::Goto(*leaf), routes))).collect();
    program
}

impl<'c> Program<'c> {
    /// Whether anything can wait behind the current step.
    pub fn has_queue(&self) -> bool {
        self.chart.raises || !self.signals.is_empty()
    }

    /// Whether a step can leave work to do before the call returns.
    pub fn settles(&self) -> bool {
        self.has_queue() || self.has_always || self.defers
    }

    /// Whether `update` can do anything.
    pub fn uses_frames(&self) -> bool {
        self.has_timers
            || self.has_blend
            || self.chart.states.iter().any(|state| state.update.is_some() || !state.uses.is_empty())
            || self.chart.rules.iter().any(|rule| Stimulus::When.triggers(rule))
    }

    pub fn transition(&self, origin: Origin) -> &Transition<'c> {
        match origin {
            Origin::Start => &self.start,
            Origin::Rule(rule) => &self.rules[rule].success,
            Origin::Failure(rule) => self.rules[rule].transitions().last().unwrap_or(&self.rules[rule].success),
            Origin::Goto(leaf) => &self.gotos[self.gotos.partition_point(|&(other, _)| other < leaf)].1,
            Origin::Undo => &self.undo,
        }
    }

    /// Every transition that can be taken after start-up.
    pub fn transitions(&self) -> impl Iterator<Item = &Transition<'c>> {
        let gotos = self.gotos.iter().map(|(_, transition)| transition);
        let undo = self.chart.remembers_all().then_some(&self.undo);
        self.rules.iter().flat_map(Firing::transitions).chain(gotos).chain(undo)
    }
}
