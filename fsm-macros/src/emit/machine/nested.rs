//! The trees and machines that states run with `use`.

use proc_macro2::TokenStream;

use super::method::Takes;
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Access, Storage, local, number, span_of_use};
use crate::model::{FieldId, Signal, StateId, Use};

impl Emitter<'_, '_> {
    /// The completions that a state's own rules wait for.
    pub(super) fn signals_of(&self, state: StateId) -> impl Iterator<Item = Signal> {
        let uses = self.chart.states[state].uses.iter();
        let nested = uses.flat_map(|nested| [Signal::Finished(nested.field), Signal::Failed(nested.field)]);
        nested.chain([Signal::Done(state)]).filter(|signal| self.plan.signals.contains(signal))
    }

    /// The `use`s of a state that a `done` rule waits for. Each has a place in the state's `reported`.
    pub(super) fn awaited(&self, state: StateId) -> impl Iterator<Item = FieldId> {
        let fields = self.chart.states[state].uses.iter().map(|nested| nested.field);
        fields.filter(|&field| self.plan.signals.contains(&Signal::Finished(field)))
    }

    pub(super) fn start_nested(&self, state: StateId) -> TokenStream {
        let starts = self.chart.states[state].uses.iter().map(|nested| {
            let (names, call) = self.nested_call(nested, "start");
            let ty = &self.chart.scope.fields[nested.field].syntax.ty;
            let check = self.shared.same_tick(ty);
            let can_fail = only_if(
                self.plan.signals.contains(&Signal::Failed(nested.field)),
                || quote::quote_spanned!(span_of_use(ty)=> _fsm::can_fail::<#ty>();),
            );
            rust!({ #check #can_fail #names #call; })
        });
        let reset = only_if(self.awaited(state).next().is_some(), || {
            let reported = self.bind_member(state, "reported", Access::Write);
            rust!(#reported reported.fill(false);)
        });
        rust!(#(#starts)* #reset)
    }

    pub(super) fn stop_nested(&self, state: StateId) -> TokenStream {
        let stop = |nested| {
            let (names, call) = self.nested_call(nested, "stop");
            rust!({ #names #call; })
        };
        self.chart.states[state].uses.iter().rev().map(stop).collect()
    }

    /// Statements that update what a state runs, and queue the end of a tree.
    pub(super) fn update_nested(&self, state: StateId) -> TokenStream {
        let update = |nested: &Use| {
            let (names, call) = self.nested_call(nested, "update");
            let signal = |signal, status| {
                let name = self.plan.signals.contains(&signal).then(|| self.signal_name(signal))?;
                Some(rust!(_fsm::Status::#status => raised.signal(_Signal::#name),))
            };
            // A machine stays finished, and may finish on a forwarded event, so `poll_nested` reports it.
            let success =
                signal(Signal::Finished(nested.field), rust!(Success if !_fsm::Nested::has_finished(&*nested)));
            let failure = signal(Signal::Failed(nested.field), rust!(Failure));
            if success.is_none() && failure.is_none() {
                return rust!({ #names #call; });
            }
            rust!({
                #names
                let update = #call;
                match _fsm::Nested::status(&*nested, update) { #success #failure _ => {} }
            })
        };
        self.chart.states[state].uses.iter().map(update).collect()
    }

    /// Statements that lower `deadline` to those of what a state runs.
    pub(super) fn bound_nested(&self, state: StateId) -> TokenStream {
        let bound = |nested: &Use| {
            let ty = &self.chart.scope.fields[nested.field].syntax.ty;
            let names = self.bind(&[(nested.field, local("nested"))], Access::Read);
            let call = quote::quote_spanned!(span_of_use(ty)=> _fsm::bound_nested::<#ty>(nested, deadline););
            rust!(#names #call)
        };
        self.chart.states[state].uses.iter().map(bound).collect()
    }

    /// Statements that queue `done` for each machine that has newly finished.
    pub(super) fn poll_nested(&self) -> TokenStream {
        let walk = Walk::new("poll", Takes::Action);
        self.outside_in(&walk, &|state| {
            let poll = |(place, field)| {
                let nested = self.bind(&[(field, local("nested"))], Access::Read);
                let (reported, place) = (self.bind_member(state, "reported", Access::Write), number(place));
                let signal = self.signal_name(Signal::Finished(field));
                rust! {
                    #nested
                    let has_finished = _fsm::Nested::has_finished(nested);
                    #reported
                    if !_fsm::replace(&mut reported[#place], has_finished) && has_finished {
                        raised.signal(_Signal::#signal);
                    }
                }
            };
            self.awaited(state).enumerate().map(poll).collect()
        })
    }

    /// Statements that bind `nested` and its arguments, and then a call of its `method`.
    fn nested_call(&self, nested: &Use, method: &str) -> (TokenStream, TokenStream) {
        let (scope, context, written) = (&self.chart.scope, &self.shared.context, nested.arguments.as_ref());
        let others = written.iter().flat_map(|code| &code.fields).filter(|&&field| field != nested.field);
        let variable = |field| self.splicer().variable(field, written.is_some_and(|code| code.passed.contains(&field)));
        let mut fields = vec![(nested.field, local("nested"))];
        fields.extend(others.map(|&field| (field, variable(field))));
        let parameters = context.bind(&written.map_or_else(|| context.all(), |code| code.context.clone()));
        let fields = self.bind(&fields, Access::Write);
        (rust!(#parameters #fields), self.splicer().call_nested(&scope.fields[nested.field].syntax.ty, method, written))
    }
}
