//! The `unused` check.

use proc_macro2::Ident;

use super::{Checker, lints};
use crate::diagnostics::{Diagnostics, closest};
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
            report(
                &chart.scope,
                self.diagnostics,
                self.level(Lint::Unused, ROOT, attributes),
                "event",
                &event.syntax.ident,
            );
        }
    }
}

/// Reports the guards and actions of a machine or tree. `level` gets the owner and the attributes of each.
pub fn check_definitions(scope: &Scope, diagnostics: &Diagnostics, level: impl Fn(StateId, &Attributes) -> Level) {
    for guard in scope.guards.iter().filter(|guard| !guard.is_used) {
        report(scope, diagnostics, level(guard.owner, &guard.syntax.attributes), "guard", &guard.syntax.name);
    }
    for action in scope.actions.iter().filter(|action| !action.is_used) {
        report(scope, diagnostics, level(action.owner, &action.syntax.attributes), "action", &action.syntax.name);
    }
}

fn report(scope: &Scope, diagnostics: &Diagnostics, level: Level, kind: &str, name: &Ident) {
    let user = if scope.header.is_tree { "node" } else { "rule" };
    // A Rust function may well have a similar name, so such a call is only ever a hint.
    let functions = scope.functions.iter().map(String::as_str).filter(|_| kind != "event");
    let message = || match closest(&name_of(name), functions) {
        Some(call) => format!("no {user} mentions the {kind} `{name}`; is `{call}(…)` a misspelling of it?"),
        None => format!("no {user} mentions the {kind} `{name}`; use it, or remove it"),
    };
    if !name_of(name).starts_with('_') {
        lints::report(diagnostics, Lint::Unused, level, name.span(), message);
    }
}
