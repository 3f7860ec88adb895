//! The `serde` option, and the `#[serde(…)]` attributes that go with it.

use std::collections::HashMap;

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::Checker;
use crate::diagnostics::Diagnostics;
use crate::model::tree::Tree;
use crate::model::{Kind, ROOT, StateId};
use crate::syntax::ast::Header;
use crate::syntax::saving::{Saving, is_serde, serde_derives};

impl Checker<'_> {
    pub fn check_saving(&self) {
        let chart = self.chart;
        check_header(chart.header(), self.diagnostics);
        for rule in chart.rules.iter().filter(|rule| !chart.is_saved() || rule.timer().is_none()) {
            for attribute in rule.syntax.attributes.passed.iter().filter(|attribute| is_serde(attribute)) {
                let message = "`#[serde(…)]` goes only on an `after` or `every` rule of a machine with `#[fsm(serde)]`";
                self.diagnostics.error_over(attribute, message);
            }
        }
        chart.descendants(ROOT).for_each(|state| self.check_state_default(state));
        if !chart.is_saved() {
            return;
        }
        self.check_unsaved_events();
        let states = chart.descendants(ROOT).map(|state| (chart.states[state].name.span(), chart.saved_state(state)));
        self.check_names(states, chart.states_derive_serde());
        for (id, state) in chart.states.entries() {
            let span = |field| chart.scope.fields[field].syntax.name.span();
            let fields = state.fields.iter().map(|&field| (span(field), chart.saved_field(field)));
            let timers = chart.saved_timers(id).into_iter().map(|(rule, own)| (chart.rules[rule].syntax.span, own));
            self.check_names(fields.chain(timers), false);
        }
        let events = chart.saved_events().map(|id| (chart.events[id].syntax.ident.span(), chart.saved_event(id)));
        self.check_names(events, chart.events_derive_serde());
        for event in chart.saved_events() {
            let fields = chart.saved_payload(event).into_iter().map(|(field, saving)| (field.ty.span(), saving));
            self.check_names(fields, chart.events_derive_serde());
        }
    }

    /// serde's derive never sees a state's `default`, so only a snapshot can give it a meaning.
    fn check_state_default(&self, id: StateId) {
        let chart = self.chart;
        let saving = self.chart.saved_state(id);
        let Some(&(_, span)) = saving.keys.iter().find(|(key, _)| *key == "default") else { return };
        let parent = &chart.states[chart.states[id].parent.unwrap_or(ROOT)];
        let message = if !chart.is_saved() {
            "`default` has no effect on a machine that is not saved; remove it, or write `#[fsm(serde)]`"
        } else if saving.default.is_some() {
            "a state's `default` takes no function; write `#[serde(default)]`"
        } else if parent.kind != Kind::Parallel && parent.initial != Some(id) && self.is_whole {
            "`default` has no effect on a state that is neither initial nor a region; remove it, or move it to the initial state"
        } else {
            return;
        };
        self.diagnostics.error(span, message);
    }

    /// Without a derive, only a snapshot reads the attributes of events, and it holds only deferred ones.
    fn check_unsaved_events(&self) {
        let chart = self.chart;
        if chart.events_derive_serde() || !self.is_whole {
            return;
        }
        for (_, event) in chart.events.entries().filter(|&(id, _)| !chart.can_defer(id)) {
            let attributes = event.syntax.attrs.iter().chain(event.syntax.fields.iter().flat_map(|field| &field.attrs));
            for attribute in attributes.filter(|attribute| is_serde(attribute)) {
                let message = format!(
                    "this has no effect, since no rule defers `{}` and so it is never saved; \
                     remove it, or derive serde's traits on `events`",
                    event.name
                );
                self.diagnostics.error_over(attribute, message);
            }
        }
    }

    /// Checks things that share one map. If they are `derived` too, serde judges their attributes.
    fn check_names(&self, named: impl Iterator<Item = (Span, Saving)>, derived: bool) {
        check_names(named, derived, self.is_whole, self.diagnostics);
    }
}

pub fn check_tree(tree: &Tree, diagnostics: &Diagnostics) {
    let scope = &tree.scope;
    check_header(scope.header, diagnostics);
    if scope.header.options.serde.is_present() {
        for node in tree.nodes.iter() {
            let fields = node.fields.iter().map(|&id| (scope.fields[id].syntax.name.span(), scope.saved_field(id)));
            check_names(fields, false, true, diagnostics);
        }
    }
}

fn check_header(header: &Header, diagnostics: &Diagnostics) {
    let (kind, parts) =
        if header.is_tree { ("tree", "fields") } else { ("machine", "states, fields, timers and events") };
    let attributes = &header.attributes.passed;
    if let Some(derive) = serde_derives(attributes).next() {
        diagnostics.error_over(derive, format!("a {kind} cannot derive serde's traits; write `#[fsm(serde)]`"));
    }
    for attribute in attributes.iter().filter(|attribute| header.options.serde.is_present() && is_serde(attribute)) {
        diagnostics.error_over(attribute, format!("a {kind} takes no `#[serde(…)]`; its {parts} do"));
    }
}

fn check_names(named: impl Iterator<Item = (Span, Saving)>, derived: bool, is_whole: bool, diagnostics: &Diagnostics) {
    let mut taken = HashMap::new();
    for (position, (span, Saving { names, keys, errors, .. })) in named.enumerate() {
        errors.into_iter().filter(|_| !derived).for_each(|error| diagnostics.report(error));
        if !derived {
            check_keys(&keys, diagnostics);
        }
        for name in names {
            let &mut (owner, first) = taken.entry(name.clone()).or_insert((position, span));
            // Two declarations of one name are reported already.
            if owner != position && is_whole {
                diagnostics.duplicate(first, span, format!("the saved name `{name}`"), "change one");
            }
        }
    }
}

/// Reports each key that another one leaves without effect.
fn check_keys(keys: &[(&str, Span)], diagnostics: &Diagnostics) {
    let is_skipped = keys.iter().any(|&(key, _)| key == "skip");
    for (position, &(key, span)) in keys.iter().enumerate() {
        let overlaps = |other: &str| match (key, other) {
            ("alias", _) => false,
            ("with", other) | (other, "with") => other.ends_with("with"),
            _ => key == other,
        };
        if is_skipped && !matches!(key, "skip" | "default") {
            diagnostics.error(span, format!("`{key}` has no effect on a field with `skip`; remove one of the two"));
        } else if let Some((earlier, _)) = keys[..position].iter().find(|(other, _)| overlaps(other)) {
            diagnostics.error(span, format!("`{key}` overrides the `{earlier}` before it; remove one of the two"));
        }
    }
}
