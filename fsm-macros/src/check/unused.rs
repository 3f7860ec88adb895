//! The `unused` check.

use proc_macro2::Ident;

use super::Checker;
use crate::model::{ROOT, StateId};
use crate::syntax::{Attributes, Lint, name_of};

impl Checker<'_> {
    pub fn check_unused(&self) {
        let chart = self.chart;
        for guard in chart.scope.guards.iter().filter(|guard| !guard.is_used) {
            self.report_unused("guard", &guard.syntax.name, guard.owner, Some(&guard.syntax.attributes));
        }
        for action in chart.scope.actions.iter().filter(|action| !action.is_used) {
            self.report_unused("action", &action.syntax.name, action.owner, Some(&action.syntax.attributes));
        }
        let mut is_used = chart.events.map(|_, _| false);
        for event in chart.rules.iter().flat_map(|rule| &rule.events) {
            // `_` mentions every event.
            let Some(event) = event else { return };
            is_used[*event] = true;
        }
        let attributes = chart.syntax.outer.events.as_ref().map(|events| &events.attributes);
        for (_, event) in chart.events.entries().filter(|&(id, _)| !is_used[id]) {
            self.report_unused("event", &event.syntax.ident, ROOT, attributes);
        }
    }

    fn report_unused(&self, kind: &str, name: &Ident, owner: StateId, attributes: Option<&Attributes>) {
        if !name_of(name).starts_with('_') {
            let message = || format!("no rule mentions the {kind} `{name}`; use it, or remove it");
            self.lint(Lint::Unused, self.level(Lint::Unused, owner, attributes), name.span(), message);
        }
    }
}
