//! The `serde` option, and the `#[serde(…)]` attributes that go with it.

use std::collections::HashMap;

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::Checker;
use crate::diagnostics::Diagnostics;
use crate::model::ROOT;
use crate::model::tree::Tree;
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
        if !chart.is_saved() {
            return;
        }
        let states = chart.descendants(ROOT).map(|state| (chart.states[state].name.span(), chart.saved_state(state)));
        self.check_names(states, chart.states_derive_serde());
        for (id, state) in chart.states.entries() {
            let span = |field| chart.scope.fields[field].syntax.name.span();
            let fields = state.fields.iter().map(|&field| (span(field), chart.saved_field(field)));
            let timers = chart.saved_timers(id).into_iter().map(|(rule, own)| (chart.rules[rule].syntax.span, own));
            self.check_names(fields.chain(timers), false);
        }
        let events = chart.events.entries().map(|(id, event)| (event.syntax.ident.span(), chart.saved_event(id)));
        self.check_names(events, chart.events_derive_serde());
        for event in chart.saved_events() {
            let fields = chart.saved_payload(event).into_iter().map(|(field, saving)| (field.ty.span(), saving));
            self.check_names(fields, chart.events_derive_serde());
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
    for (position, (span, Saving { names, errors, .. })) in named.enumerate() {
        errors.into_iter().filter(|_| !derived).for_each(|error| diagnostics.report(error));
        for name in names {
            let &mut (owner, first) = taken.entry(name.clone()).or_insert((position, span));
            // Two declarations of one name are reported already.
            if owner != position && is_whole {
                diagnostics.duplicate(first, span, format!("the saved name `{name}`"), "change one");
            }
        }
    }
}
