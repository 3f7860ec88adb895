//! The trees and machines that states run with `use`.

use proc_macro2::TokenStream;

use super::method::{Pieces, Takes};
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Access, Splicer, Storage, number, span_of_use};
use crate::model::{FieldId, Signal, StateId, Use};
use crate::plan::local;

impl Emitter<'_> {
    pub(super) fn start_nested(&self, state: StateId, splicer: &Splicer) -> TokenStream {
        let starts = self.chart.states[state].uses.iter().map(|nested| {
            let ty = &self.chart.scope.fields[nested.field].syntax.ty;
            let same_tick = self.shared.same_tick(ty);
            let is_awaited = self.program.signals.contains(&Signal::Failed(nested.field));
            let can_fail = only_if(is_awaited, || quote::quote_spanned!(span_of_use(ty)=> _fsm::can_fail::<#ty>();));
            let [names, start] = self.nested_call(nested, "start", splicer);
            rust!({ #same_tick #can_fail #names #start; })
        });
        let reported = self.program.awaited(state).take(1).map(|_| self.bind_member(state, "reported", Access::Write));
        rust!(#(#starts)* #(#reported reported.fill(false);)*)
    }

    pub(super) fn stop_nested(&self, state: StateId, splicer: &Splicer) -> TokenStream {
        let stops = self.chart.states[state].uses.iter().rev().map(|nested| self.nested_call(nested, "stop", splicer));
        stops.map(|[names, stop]| rust!({ #names #stop; })).collect()
    }

    /// Statements that update what a state runs, and queue the end of a tree.
    pub(super) fn update_nested(&self, state: StateId) -> TokenStream {
        let update = |nested: &Use| {
            let [names, update] = self.nested_call(nested, "update", &self.splicer());
            let signal = |signal, status| {
                let name = self.names.signals.get(&signal)?;
                Some(rust!(_fsm::Status::#status => raised.signal(_Signal::#name),))
            };
            // A machine stays finished, and may finish on a forwarded event, so `poll_nested` reports it.
            let success =
                signal(Signal::Finished(nested.field), rust!(Success if !_fsm::Nested::has_finished(&*nested)));
            let failure = signal(Signal::Failed(nested.field), rust!(Failure));
            if success.is_none() && failure.is_none() {
                return rust!({ #names #update; });
            }
            rust!({
                #names
                let update = #update;
                match _fsm::Nested::status(&*nested, update) { #success #failure _ => {} }
            })
        };
        self.chart.states[state].uses.iter().map(update).collect()
    }

    /// Statements that lower `deadline` to those of what a state runs.
    pub(super) fn bound_nested(&self, state: StateId) -> TokenStream {
        let bound = |nested: &Use| {
            let ty = &self.chart.scope.fields[nested.field].syntax.ty;
            let bound = quote::quote_spanned!(span_of_use(ty)=> _fsm::bound_nested::<#ty>(nested, deadline););
            [self.read_nested(nested.field), bound]
        };
        self.chart.states[state].uses.iter().flat_map(bound).collect()
    }

    fn read_nested(&self, field: FieldId) -> TokenStream {
        self.bind(&[(field, local("nested"))], Access::Read, &TokenStream::new())
    }

    /// Statements that queue `done` for each machine that has newly finished.
    pub(super) fn poll_nested(&self, pieces: &mut Pieces) -> TokenStream {
        let poll = |state| {
            let awaited = self.program.awaited(state).zip((0..).map(number));
            let poll = |(field, place)| {
                let nested = self.read_nested(field);
                let reported = self.bind_member(state, "reported", Access::Write);
                let signal = &self.names.signals[&Signal::Finished(field)];
                rust! {
                    #nested
                    let has_finished = _fsm::Nested::has_finished(nested);
                    #reported
                    if !_fsm::replace(&mut reported[#place], has_finished) && has_finished {
                        raised.signal(_Signal::#signal);
                    }
                }
            };
            awaited.map(poll).collect()
        };
        self.outside_in(&Walk::new("poll", Takes::Step), &poll, pieces)
    }

    /// Statements that bind `nested` and its arguments, and then a call of its `method`.
    fn nested_call(&self, nested: &Use, method: &str, splicer: &Splicer) -> [TokenStream; 2] {
        let written = nested.arguments.as_ref();
        let others = written.iter().flat_map(|code| &code.fields).filter(|&&field| field != nested.field);
        let variable = |field| splicer.variable(field, written.is_some_and(|code| code.passed.contains(&field)));
        let mut fields = vec![(nested.field, local("nested"))];
        fields.extend(others.map(|&field| (field, variable(field))));
        let context = &self.plan.scope.context;
        let allow = only_if(written.is_some(), || rust!(#[allow(unused_variables)]));
        let parameters =
            context.bind(&written.map_or_else(|| context.all(), |code| code.context.clone()), splicer.carrier, &allow);
        let fields = self.bind(&fields, Access::Write, &allow);
        [
            rust!(#parameters #fields),
            splicer.call_nested(&self.chart.scope.fields[nested.field].syntax.ty, method, written),
        ]
    }
}
