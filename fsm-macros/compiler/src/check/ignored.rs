//! What a declaration says, and would have no effect.

use proc_macro2::Span;
use syn::punctuated::Punctuated;
use syn::{Path, Token};

use super::Checker;
use crate::diagnostics::Diagnostics;
use crate::model::{ROOT, Rule, Scope, StateId, Trigger};
use crate::syntax::Lint;
use crate::syntax::ast::TargetKind;

/// For machines and trees alike.
pub fn check_header(scope: &Scope, diagnostics: &Diagnostics) {
    let Some(field) = scope.fields.iter().find(|field| field.owner == ROOT && field.is_required()) else { return };
    let derives = scope.header.attributes.passed.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let mut paths =
        derives.flat_map(|derive| derive.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)).flatten();
    if let Some(path) = paths.find(|path| path.segments.last().is_some_and(|last| last.ident == "Default")) {
        let name = &field.name;
        let message =
            format!("`Default` needs a starting value for `{name}`; write `let {name}: … = …;`, or remove this");
        diagnostics.error_over(path, message);
    }
}

impl Checker<'_> {
    pub fn check_ignored(&self) {
        self.check_frame_hooks();
        self.check_options();
        for rule in self.chart.rules.iter() {
            self.check_history_fallback(rule);
        }
    }

    fn check_frame_hooks(&self) {
        let chart = self.chart;
        let mut is_blended_to = chart.states.map(|_, _| false);
        for target in chart.rules.iter().flat_map(Rule::targets).filter(|target| target.over.is_some()) {
            for route in &target.routes {
                match route.targets.first().or(target.states.first()) {
                    Some(&state) => is_blended_to[state] = true,
                    None => {
                        chart.descendants(route.domain).for_each(|state| is_blended_to[state] |= chart.is_leaf(state))
                    }
                }
            }
        }
        for (id, state) in chart.states.entries() {
            let name = &state.name;
            if chart.finishes(id) {
                for hook in [&state.syntax.update, &state.syntax.blend].into_iter().flatten() {
                    let message = format!("`{name}` finishes the machine, so no frame reaches this hook; use `enter`");
                    self.diagnostics.error(hook.span, message);
                }
                for nested in &state.syntax.uses {
                    let message = format!("`{name}` finishes the machine, so no frame reaches this; remove `final`");
                    self.diagnostics.error(nested.field.name.span(), message);
                }
            } else if let Some(hook) = state.syntax.blend.as_ref().filter(|_| id == ROOT) {
                let message = "a `blend` hook runs in the target of `over`; move it into that state, or call `blend()`";
                self.diagnostics.error(hook.span, message);
            } else if let Some(hook) = state.syntax.blend.as_ref().filter(|_| !is_blended_to[id]) {
                let message = format!("this hook never runs; add a rule that ends in `=> {name} over …`, or remove it");
                self.report_unused(id, hook.span, message);
            }
        }
    }

    fn check_options(&self) {
        let chart = self.chart;
        let has = |wanted: fn(&Trigger) -> bool| chart.rules.iter().any(|rule| wanted(&rule.trigger));
        let can_loop = chart.raises || has(|trigger| !matches!(trigger, Trigger::On | Trigger::Ignore | Trigger::When));
        for name in &chart.header().options.names {
            let lack = match name.to_string().as_str() {
                "queue" if !chart.raises && !has(|trigger| matches!(trigger, Trigger::Defer)) => "`raise!` or `defer`",
                "revert_depth" if !chart.has_memory() => "`revert`",
                "step_limit" if !can_loop => "timer, `always`, `done` or `raise!`",
                _ => continue,
            };
            self.report_unused(ROOT, name.span(), format!("`{name}` has no effect, as there is no {lack}; remove it"));
        }
    }

    fn check_history_fallback(&self, rule: &Rule) {
        for target in rule.targets().filter(|target| matches!(target.syntax.kind, TargetKind::History { .. })) {
            let owner = target.states[0];
            if let Some(first) = target.syntax.fallback.first().filter(|_| self.chart.is_within(rule.source, owner)) {
                let name = &self.chart.states[owner].name;
                let message =
                    format!("inside `{name}` there is always a history, so this is never taken; remove the `else`");
                self.lint(
                    Lint::Unused,
                    self.level(Lint::Unused, rule.source, Some(&rule.syntax.attributes)),
                    first.name.span(),
                    || message,
                );
            }
        }
    }

    fn report_unused(&self, state: StateId, span: Span, message: String) {
        self.lint(Lint::Unused, self.level(Lint::Unused, state, None), span, || message);
    }
}
