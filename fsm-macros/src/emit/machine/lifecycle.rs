//! Starting, sending and stopping.

use proc_macro2::TokenStream;

use super::method::{Method, Takes};
use super::{Emitter, only_if};
use crate::emit::shared::span_of_use;
use crate::model::{FieldId, ROOT};
use crate::plan::Storage;

impl Emitter<'_, '_> {
    /// Whether the machine has finished or is poisoned, so that nothing runs.
    pub(super) fn is_halted(&self) -> TokenStream {
        let poisoned = only_if(self.plan.can_poison, || rust!(|| self.poisoned));
        rust!(self.is_done() #poisoned)
    }

    /// A statement that returns `outcome` once `cleanup` has run, if a step has finished the machine.
    pub(super) fn return_if_done(&self, cleanup: &TokenStream) -> TokenStream {
        only_if(!self.plan.endings.is_empty(), || rust!(if self.is_done() { #cleanup return outcome; }))
    }

    /// Whether no state is active.
    pub(super) fn is_empty(&self) -> TokenStream {
        let (slot, stopped) = (self.slot(Storage::ROOT_SLOT), self.empty(Storage::ROOT_SLOT));
        let poisoned = only_if(self.plan.can_poison, || rust!(|| self.poisoned));
        rust!((_fsm::matches!(#slot, #stopped) #poisoned))
    }

    /// An expression that starts the machine on its first use, and gives the outcome.
    pub(super) fn wake(&self) -> TokenStream {
        let (is_unstarted, begun) = (self.is_unstarted(), self.begin());
        rust!(if #is_unstarted { #begun } else { _fsm::Stayed })
    }

    pub(super) fn start(&self) -> TokenStream {
        self.call("start", Takes::Call, rust!(), || {
            let (is_halted, stopped, is_unstarted, begun) =
                (self.is_halted(), self.stop(), self.is_unstarted(), self.begin());
            let body = rust!(if #is_halted { #stopped; } else if !#is_unstarted { return _fsm::Stayed; } #begun);
            Method::new("Starts the machine, unless it is running.", body).returning(rust!(_fsm::Outcome))
        })
    }

    /// The machine's own fields that get their values at start-up.
    pub(super) fn late_fields(&self) -> impl Iterator<Item = FieldId> {
        self.chart.states[ROOT].fields.iter().copied().filter(|&field| self.is_late(field))
    }

    fn fill(&self, field: FieldId) -> TokenStream {
        let (member, value) = (self.member_name(field), self.splicer().starting_value(field));
        rust!(if self.fields.#member.is_none() { self.fields.#member = _fsm::Some(#value); })
    }

    /// An unstarted machine that has every field whose starting value needs no context.
    pub(super) fn default_body(&self) -> TokenStream {
        let needs_context = self.chart.scope.needs_context();
        let fields = self.late_fields().filter(|&field| !needs_context[field]).map(|field| self.fill(field));
        let nested = self.chart.states[ROOT].uses.iter().map(|nested| {
            let (member, ty) = (self.member_name(nested.field), &self.chart.scope.fields[nested.field].syntax.ty);
            quote::quote_spanned!(span_of_use(ty)=> self.fields.#member = <#ty as _fsm::Default>::default();)
        });
        let prepared = rust!(#(#nested)* #(#fields)*);
        if prepared.is_empty() {
            return rust!(Self::unstarted());
        }
        self.call("prepare", Takes::Nothing, rust!(Self::unstarted()), || {
            Method::new("Computes the starting values that need no context.", rust!(#prepared self))
                .taking(rust!(mut self))
                .returning(rust!(Self))
        })
    }

    fn begin(&self) -> TokenStream {
        self.call("begin", Takes::Call, rust!(), || {
            let late = self.late_fields().map(|field| self.fill(field));
            let (route, steps) = (&self.chart.start, self.begin_steps());
            let (values, writes) = (self.new_values(route, None), self.writes(route, false, &self.vacant_storage()));
            let (own, entries, settled) =
                (self.enter(ROOT, None), self.entries(route, None), self.settle(&rust!(_fsm::Moved), true));
            Method::new("Enters the initial states.", rust!(#steps #(#late)* #values #writes #own #entries #settled))
                .returning(rust!(_fsm::Outcome))
        })
    }

    pub(super) fn stop(&self) -> TokenStream {
        self.call("stop", Takes::Call, rust!(), || {
            let (is_unstarted, is_empty, steps) = (self.is_unstarted(), self.is_empty(), self.begin_steps());
            let (below, own, vacant) = (self.exit_below(ROOT), self.exit(ROOT), self.vacant_storage());
            let (dropped, released) = (self.drop_waiting(), self.release_below(&rust!(self.state), Storage::ROOT_SLOT));
            let forgotten = [
                only_if(self.chart.has_memory(), || rust!(self.memory = _fsm::Memory::EMPTY;)),
                only_if(self.plan.has_blend, || rust!(self.blend = _fsm::None;)),
                only_if(self.plan.can_poison, || rust!(self.poisoned = false;)),
                self.check_overflow(),
            ];
            let body = rust! {
                #steps
                let is_running = !#is_unstarted && !#is_empty;
                if is_running { #below #own }
                #dropped
                #released
                self.state = #vacant;
                #(#forgotten)*
                if is_running { _fsm::Moved } else { _fsm::Stayed }
            };
            Method::new("Leaves every active state, and forgets the rest.", body).returning(rust!(_fsm::Outcome))
        })
    }

    /// A call that sends `event`.
    pub(super) fn send(&self) -> TokenStream {
        self.call("send", Takes::Call, rust!(event), || {
            let (woken, steps, dispatched) = (self.wake(), self.begin_steps(), self.dispatch(&rust!(place)));
            let place = only_if(self.plan.defers, || rust!(let place = self.deferred.len();));
            let mut attempts =
                self.chart.rules.iter().filter(|rule| rule.takes_events()).flat_map(|rule| &rule.attempt);
            let raised_by_try = only_if(attempts.any(|code| !code.raises.is_empty()), || {
                let settled = self.settle(&rust!(_fsm::Stayed), false);
                // Settling would wake a stopped machine, which rejects events too.
                rust!(if !raised.is_empty() { #settled; })
            });
            let (settled, event) = (self.settle(&rust!(step), true), self.event_type());
            let body = rust! {
                let outcome = #woken;
                #steps
                #place
                match #dispatched {
                    _fsm::Ok(step) => _fsm::Ok(outcome.then(#settled)),
                    _fsm::Err(rejected) => {
                        _hooks.on_reject(_context, &rejected);
                        #raised_by_try
                        _fsm::Err(rejected)
                    }
                }
            };
            Method::new("Offers an event, and runs to completion.", body)
                .taking(rust!(event: #event))
                .returning(self.send_result())
        })
    }
}
