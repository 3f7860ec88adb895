//! Proves things about a chart, using the model's semantics.
//!
//! A check reports only what it can prove: Rust guards go either way, and an analysis that runs out of time says
//! nothing. Asserts are the exception, since one that is not decided must not pass.

mod asserts;
mod choices;
mod endless;
mod explore;
mod flow;
mod graph;
mod ignored;
mod lints;
mod logic;
mod moves;
mod progress;
mod saving;
mod shadowed;
#[cfg(test)]
mod tests;
mod tree;
mod typestate;
mod unhandled;
mod unused;

use self::explore::{Precision, Search, Stepper};
use self::flow::Flow;
use self::logic::Logic;
pub use self::tree::tree;
pub use self::typestate::{Handle, Input, TypedCall, handle as typestate};
use crate::diagnostics::Diagnostics;
use crate::limits;
use crate::lower::Program;
use crate::model::{Chart, ROOT, Rule, StateId};

struct Checker<'c> {
    program: &'c Program<'c>,
    chart: &'c Chart<'c>,
    logic: Logic,
    diagnostics: &'c Diagnostics,
    /// Whether the chart holds all that was written. After a mistake, parts of it are missing.
    is_whole: bool,
}

pub fn machine(program: &Program, diagnostics: &Diagnostics) {
    let chart = program.chart;
    let is_small = chart.states.len() <= limits::SMALL_MACHINE && configurations(chart, ROOT) <= limits::SMALL_PRODUCT;
    let lint_budget = if is_small && !is_plain(program) { limits::LINT_SEARCH } else { 0 };
    Checker::new(program, diagnostics).check_all(lint_budget, limits::ASSERT_SEARCH);
}

/// Whether each rule is in a leaf of a flat machine, and leads straight to its target. Following the rules one by one
/// then finds all that a search would.
fn is_plain(program: &Program) -> bool {
    let chart = program.chart;
    let is_plain = |rule: &Rule| {
        rule.source != ROOT
            && rule.timer().is_none()
            && rule.guard.as_ref().is_none_or(|own| !chart.scope.tests_states(own))
    };
    chart.groups().next().is_none()
        && !program.settles()
        && !chart.has_memory()
        && chart.validate.is_none()
        && chart.rules.iter().all(is_plain)
}

/// How many sets of states can be active within `state`, going by its shape alone.
fn configurations(chart: &Chart, state: StateId) -> usize {
    let below = chart.states[state].children.iter().map(|&child| configurations(chart, child));
    below.reduce(if chart.is_parallel(state) { usize::saturating_mul } else { usize::saturating_add }).unwrap_or(1)
}

/// Whether history and a revert may both want the fields below `state`. If history gets them, the revert finds the
/// states there as they were last left, which matters only if they can differ.
fn shares_fields(chart: &Chart, state: StateId) -> bool {
    chart.history_keeps_fields(state) && configurations(chart, state) > 1
}

impl<'c> Checker<'c> {
    fn new(program: &'c Program<'c>, diagnostics: &'c Diagnostics) -> Self {
        let chart = program.chart;
        Self { program, chart, logic: Logic::new(chart), diagnostics, is_whole: !diagnostics.has_errors() }
    }

    /// The budgets bound the searches of whole configurations.
    fn check_all(&self, lint_budget: usize, assert_budget: usize) {
        let chart = self.chart;
        self.check_periods();
        self.check_moves();
        self.check_held_lets();
        ignored::check_header(&chart.scope, self.diagnostics);
        self.check_saving();
        let dead_rules = self.check_shadowed();
        // The other checks are about what is absent, so each would repeat the mistake that left it out.
        if !self.is_whole {
            return;
        }
        self.check_done();
        self.check_reverts();

        let mut flow = Flow::new(chart, &self.logic, &dead_rules);
        let wary = Logic::wary(chart);
        let stepper = Stepper::new(self.program, &wary);
        let search = Search::whole(&stepper, Precision::EXACT, lint_budget);
        self.check_endless(&stepper, &flow, &search);
        // A rule that was refused above never fires, and what follows from that is not a second mistake.
        let is_faultless = !self.diagnostics.has_errors();
        if is_faultless {
            flow.refine(chart, &search);
        }
        self.check_graph(&flow);
        self.check_unused();
        self.check_unhandled();
        self.check_ignored();
        self.check_asserts(&stepper, search, assert_budget, is_faultless);
    }
}

/// A rule's trigger and guard, as written.
fn rule_text(rule: &Rule) -> String {
    let head = rule.syntax.trigger_text();
    match &rule.syntax.guard {
        Some(guard) if head == "when" => format!("when {}", guard.text()),
        Some(guard) => format!("{head} if {}", guard.text()),
        None => head,
    }
}
