//! The levels of the five named checks.

use proc_macro2::Span;

use super::Checker;
use crate::model::StateId;
use crate::syntax::{Attributes, Level, Lint};

impl Checker<'_> {
    /// The level for something that is written in `state`, with attributes of its `own`. The innermost setting wins.
    pub fn level(&self, lint: Lint, state: StateId, own: Option<&Attributes>) -> Level {
        let chart = self.chart;
        let enclosing = chart.lineage(state).map(|state| &chart.states[state].syntax.attributes);
        let outward = own.into_iter().chain(enclosing).chain([&chart.header().attributes]);
        let mut settings = outward.flat_map(|attributes| attributes.levels.iter().rev());
        settings.find(|(set, _)| *set == lint).map_or(default_level(lint), |&(_, level)| level)
    }

    pub fn lint(&self, lint: Lint, level: Level, span: Span, message: impl FnOnce() -> String) {
        let message = || format!("{}\nnote: `#[fsm(allow({}))]` turns this check off", message(), lint.name());
        match level {
            Level::Allow => {}
            Level::Warn => self.diagnostics.warning(span, message()),
            Level::Deny => self.diagnostics.error(span, message()),
        }
    }

    pub fn lint_state(&self, lint: Lint, state: StateId, message: impl FnOnce() -> String) {
        self.lint(lint, self.level(lint, state, None), self.chart.states[state].name.span(), message);
    }
}

fn default_level(lint: Lint) -> Level {
    match lint {
        Lint::Unreachable | Lint::Shadowed => Level::Deny,
        Lint::DeadEnd | Lint::Unused => Level::Warn,
        Lint::Unhandled => Level::Allow,
    }
}
