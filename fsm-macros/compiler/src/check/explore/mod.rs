//! Runs a chart in the abstract: every step that it can take, with Rust guards going either way.

mod advance;
mod choose;
mod fire;
mod game;
mod memory;
mod queues;
mod search;
mod situation;

use std::cell::OnceCell;
use std::collections::BTreeSet;

use self::memory::Point;
pub use self::search::{Edge, Search};
pub use self::situation::Situation;
use super::choices::Choices;
use super::logic::{Demand, Logic};
use super::{rule_text, shares_fields};
use crate::lower::Program;
use crate::model::{Chart, List, Rule, RuleId, Signal, StateId, Trigger};

/// What took the machine from one situation to the next.
#[derive(PartialEq, Eq, Hash)]
pub enum Cause {
    /// Nothing fired: the call returned, or an event was dropped.
    Rest,
    Start,
    Rules(Vec<RuleId>),
    /// The `update` hooks raised events.
    Hooks,
    Goto(StateId),
    Revert,
}

impl Cause {
    pub fn rules(&self) -> &[RuleId] {
        if let Self::Rules(rules) = self { rules } else { &[] }
    }

    pub fn describe(&self, chart: &Chart) -> String {
        let rule = |&id: &RuleId| {
            format!("`{}` in `{}`", rule_text(&chart.rules[id]), chart.states[chart.rules[id].source].name)
        };
        match self {
            Self::Rest => "the end of the call".to_owned(),
            Self::Start => "start-up".to_owned(),
            Self::Rules(rules) => rules.iter().map(rule).collect::<Vec<_>>().join(" with "),
            Self::Hooks => "an `update` hook".to_owned(),
            Self::Goto(leaf) => format!("`goto({})`", chart.states[*leaf].name),
            Self::Revert => "`revert()`".to_owned(),
        }
    }
}

/// How much of the queues and of the revert memory a search follows exactly.
#[derive(Clone, Copy, Default)]
pub struct Precision {
    pub events: usize,
    pub points: usize,
}

/// What a search had to guess at, for want of precision.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blur {
    Events,
    Memory,
}

impl Precision {
    pub const EXACT: Self = Self { events: usize::MAX, points: usize::MAX };

    pub fn sharpen(&mut self, blur: Blur) {
        let count = if blur == Blur::Events { &mut self.events } else { &mut self.points };
        *count = count.saturating_mul(2).max(1);
    }
}

/// What a step owes to the blurred parts of a situation.
#[derive(Default)]
pub struct Guesses {
    /// The answer to each choice in the step, and what it guessed at. Empty if it guessed at nothing.
    script: Vec<(usize, Option<Blur>)>,
    /// Whether it takes an event out of a blurred queue, and whether it puts one in.
    drains: bool,
    fills: bool,
    /// Whether it only defers a guessed event again.
    changes_nothing: bool,
}

impl Guesses {
    pub fn blurs(&self) -> impl Iterator<Item = Blur> {
        self.script.iter().filter_map(|&(_, blur)| blur)
    }

    /// Whether the machine can really take the step.
    pub fn are_none(&self) -> bool {
        self.script.is_empty()
    }
}

/// A chart, with what every step needs to know about it.
pub struct Stepper<'c> {
    program: &'c Program<'c>,
    chart: &'c Chart<'c>,
    logic: &'c Logic,
    has_nested_signals: bool,
    shares_fields: List<StateId, bool>,
    revert_depth: OnceCell<usize>,
}

impl<'c> Stepper<'c> {
    pub fn new(program: &'c Program<'c>, logic: &'c Logic) -> Self {
        let chart = program.chart;
        Self {
            program,
            chart,
            logic,
            has_nested_signals: chart.rules.iter().any(|rule| nested_signal(rule).is_some()),
            shares_fields: chart.states.map(|state, _| shares_fields(chart, state)),
            revert_depth: OnceCell::new(),
        }
    }
}

/// One way through one step.
struct Trial<'t> {
    stepper: &'t Stepper<'t>,
    program: &'t Program<'t>,
    chart: &'t Chart<'t>,
    now: Situation,
    choices: &'t mut Choices,
    /// How the guards of the current check have gone.
    answers: Vec<Demand<'t>>,
    /// How much work this has been, in about the cost of one guard.
    cost: usize,
    /// Whether the step depends on something outside the situation's scope, so that nothing is known after it.
    is_lost: bool,
    precision: Precision,
    guesses: Guesses,
    /// The points that the search has blurred so far, and those that this step adds.
    pool: &'t BTreeSet<Point>,
    blurred_points: Vec<Point>,
    /// The point that was guessed for each reverting state, so that one step guesses only once.
    guessed_points: Vec<(StateId, Option<Point>)>,
}

impl Trial<'_> {
    /// Like a choice, but one that is not free: which answer is true has been forgotten.
    fn guess(&mut self, blur: Blur, count: usize) -> usize {
        self.note_choices();
        // A lone answer is asked for twice, so that it has a place in the script.
        let answer = self.choices.pick(count.max(2));
        self.guesses.script.push((answer, Some(blur)));
        answer.min(count - 1)
    }

    fn note_choices(&mut self) {
        let noted = self.guesses.script.len();
        self.guesses.script.extend(self.choices.answers().skip(noted).map(|answer| (answer, None)));
    }
}

/// The completion of a `use` that a rule waits for.
fn nested_signal(rule: &Rule) -> Option<Signal> {
    match rule.trigger {
        Trigger::Signal(signal @ (Signal::Finished(_) | Signal::Failed(_))) => Some(signal),
        _ => None,
    }
}
