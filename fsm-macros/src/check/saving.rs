//! The `serde` option, and the `#[serde(…)]` attributes that go with it.

use std::collections::HashMap;

use proc_macro2::Span;
use syn::spanned::Spanned;

use super::Checker;
use crate::model::ROOT;
use crate::syntax::saving::{Saving, is_serde, serde_derives};

impl Checker<'_> {
    pub fn check_saving(&self) {
        let (chart, attributes) = (self.chart, &self.chart.header().attributes.passed);
        if let Some(derive) = serde_derives(attributes).next() {
            self.diagnostics.error_over(derive, "a machine cannot derive serde's traits; write `#[fsm(serde)]`");
        }
        for rule in chart.rules.iter().filter(|rule| !chart.is_saved() || rule.timer().is_none()) {
            for attribute in rule.syntax.attributes.passed.iter().filter(|attribute| is_serde(attribute)) {
                let message = "`#[serde(…)]` goes only on an `after` or `every` rule of a machine with `#[fsm(serde)]`";
                self.diagnostics.error_over(attribute, message);
            }
        }
        if !chart.is_saved() {
            return;
        }
        for attribute in attributes.iter().filter(|attribute| is_serde(attribute)) {
            let message = "a machine takes no `#[serde(…)]`; its states, fields, timers and events do";
            self.diagnostics.error_over(attribute, message);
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
        let mut taken = HashMap::new();
        for (position, (span, Saving { names, errors, .. })) in named.enumerate() {
            errors.into_iter().filter(|_| !derived).for_each(|error| self.diagnostics.report(error));
            for name in names {
                let &mut (owner, first) = taken.entry(name.clone()).or_insert((position, span));
                // Two declarations of one name are reported already.
                if owner != position && self.is_whole {
                    self.diagnostics.duplicate(first, span, format!("the saved name `{name}`"), "change one");
                }
            }
        }
    }
}
