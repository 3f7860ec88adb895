//! The `unused` check.

use proc_macro2::Ident;

use super::{Checker, lints};
use crate::diagnostics::Diagnostics;
use crate::model::{ROOT, Scope, StateId};
use crate::syntax::{Attributes, Level, Lint, name_of};

impl Checker<'_> {
    pub fn check_unused(&self) {
        let chart = self.chart;
        let level = |owner, own: &Attributes| self.level(Lint::Unused, owner, Some(own));
        check_definitions(&chart.scope, self.diagnostics, level);
        let mut is_used = chart.events.map(|_, _| false);
        for event in chart.rules.iter().flat_map(|rule| &rule.events) {
            // `_` mentions every event.
            let Some(event) = event else { return };
            is_used[*event] = true;
        }
        let attributes = chart.syntax.outer.events.as_ref().map(|events| &events.attributes);
        for (_, event) in chart.events.entries().filter(|&(id, _)| !is_used[id]) {
            report(self.diagnostics, self.level(Lint::Unused, ROOT, attributes), "rule", "event", &event.syntax.ident);
        }
    }
}

/// Reports the guards and actions of a machine or tree. `level` gets the owner and the attributes of each.
pub fn check_definitions(scope: &Scope, diagnostics: &Diagnostics, level: impl Fn(StateId, &Attributes) -> Level) {
    let user = if scope.header.is_tree { "node" } else { "rule" };
    for guard in scope.guards.iter().filter(|guard| !guard.is_used) {
        report(diagnostics, level(guard.owner, &guard.syntax.attributes), user, "guard", &guard.syntax.name);
    }
    for action in scope.actions.iter().filter(|action| !action.is_used) {
        report(diagnostics, level(action.owner, &action.syntax.attributes), user, "action", &action.syntax.name);
    }
}

fn report(diagnostics: &Diagnostics, level: Level, user: &str, kind: &str, name: &Ident) {
    if !name_of(name).starts_with('_') {
        let message = || format!("no {user} mentions the {kind} `{name}`; use it, or remove it");
        lints::report(diagnostics, Lint::Unused, level, name.span(), message);
    }
}
