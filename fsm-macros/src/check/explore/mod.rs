//! Runs a chart in the abstract: every step that it can take, with Rust guards going either way.

mod advance;
mod choose;
mod fire;
mod memory;
mod raises;
mod search;
mod situation;

use std::cell::OnceCell;

use self::raises::Raises;
pub use self::search::Search;
pub use self::situation::Situation;
use super::choices::Choices;
use super::logic::{Demand, Logic};
use super::{rule_text, shares_fields};
use crate::model::{Chart, List, Rule, RuleId, Signal, StateId, Trigger};

/// What took the machine from one situation to the next.
#[derive(PartialEq, Eq, Hash)]
pub enum Step {
    /// Nothing fired: the call returned, or an event was dropped.
    Rest,
    Start,
    Rules(Vec<RuleId>),
    /// The `update` hooks raised events.
    Hooks,
    Goto(StateId),
    Revert,
}

impl Step {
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

/// A chart, with what every step needs to know about it.
pub struct Stepper<'c> {
    chart: &'c Chart<'c>,
    logic: &'c Logic,
    pub raises: Raises,
    pub defers: bool,
    has_always: bool,
    has_nested_signals: bool,
    shares_fields: List<StateId, bool>,
    revert_depth: OnceCell<usize>,
}

impl<'c> Stepper<'c> {
    pub fn new(chart: &'c Chart<'c>, logic: &'c Logic) -> Self {
        let has = |wanted: fn(&Trigger) -> bool| chart.rules.iter().any(|rule| wanted(&rule.trigger));
        Self {
            chart,
            logic,
            raises: Raises::new(chart),
            defers: has(|trigger| matches!(trigger, Trigger::Defer)),
            has_always: has(|trigger| matches!(trigger, Trigger::Always)),
            has_nested_signals: chart.rules.iter().any(|rule| nested_signal(rule).is_some()),
            shares_fields: chart.states.map(|state, _| shares_fields(chart, state)),
            revert_depth: OnceCell::new(),
        }
    }
}

/// One way through one step.
struct Trial<'t> {
    stepper: &'t Stepper<'t>,
    chart: &'t Chart<'t>,
    now: Situation,
    choices: &'t mut Choices,
    /// How the guards of the current check have gone.
    answers: Vec<Demand<'t>>,
    /// How much work this has been, in about the cost of one guard.
    cost: usize,
    /// Whether the step depends on something outside the situation's scope, so that nothing is known after it.
    is_lost: bool,
}

/// The completion of a `use` that a rule waits for.
fn nested_signal(rule: &Rule) -> Option<Signal> {
    match rule.trigger {
        Trigger::Signal(signal @ (Signal::Finished(_) | Signal::Failed(_))) => Some(signal),
        _ => None,
    }
}
