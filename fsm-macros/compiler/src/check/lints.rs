//! The levels of the five named checks.

use proc_macro2::Span;

use super::Checker;
use crate::diagnostics::{Diagnostics, LEVELS};
use crate::model::StateId;
use crate::syntax::{Attributes, Level, Lint};

impl Checker<'_> {
    /// The level for something that is written in `state`, with attributes of its `own`.
    pub fn level(&self, lint: Lint, state: StateId, own: Option<&Attributes>) -> Level {
        let chart = self.chart;
        let enclosing = chart.lineage(state).map(|state| &chart.states[state].syntax.attributes);
        level(lint, own.into_iter().chain(enclosing).chain([&chart.header().attributes]))
    }

    pub fn lint(&self, lint: Lint, level: Level, span: Span, message: impl FnOnce() -> String) {
        report(self.diagnostics, lint, level, span, message);
    }

    pub fn lint_state(&self, lint: Lint, state: StateId, message: impl FnOnce() -> String) {
        self.lint(lint, self.level(lint, state, None), self.chart.states[state].name.span(), message);
    }
}

/// The level that attributes set, given from the inside out. The innermost setting wins.
pub fn level<'a>(lint: Lint, outward: impl Iterator<Item = &'a Attributes>) -> Level {
    let mut settings = outward.flat_map(|attributes| attributes.levels.iter().rev());
    settings.find(|(set, _)| *set == lint).map_or(default_level(lint), |&(_, level)| level)
}

pub fn report(diagnostics: &Diagnostics, lint: Lint, level: Level, span: Span, message: impl FnOnce() -> String) {
    let message = || format!("{}\nnote: `#[fsm(allow({}))]` turns this check off", message(), lint.name());
    match level {
        _ if diagnostics.was_skipped(LEVELS) => {}
        Level::Allow => {}
        Level::Warn => diagnostics.warning(span, message),
        Level::Deny => diagnostics.error(span, message()),
    }
}

fn default_level(lint: Lint) -> Level {
    match lint {
        Lint::Unreachable | Lint::Shadowed => Level::Deny,
        Lint::DeadEnd | Lint::Unused => Level::Warn,
        Lint::Unhandled => Level::Allow,
    }
}
