//! Runs to completion: `always` rules, then raised events and `done`, then deferred events.

use proc_macro2::{Literal, TokenStream};

use super::method::{Method, Pieces};
use super::transition::outcome;
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::lower::Stimulus;
use crate::model::{Route, Signal};
use crate::plan::Helper;

impl Emitter<'_> {
    pub(super) fn raised_type(&self, event: &TokenStream) -> TokenStream {
        let events = if self.chart.raises { self.chart.queues.raised } else { 0 };
        let [events, places] = [events, events + self.program.signals.len()].map(number);
        let signal = if self.program.signals.is_empty() { rust!(()) } else { rust!(_Signal) };
        rust!(_fsm::Raised<#event, #signal, #events, #places>)
    }

    /// A statement that gives a call its queue.
    pub(super) fn declare_raised(&self) -> TokenStream {
        only_if(self.program.has_queue(), || {
            let ty = self.raised_type(&self.any_event_type());
            rust!(let raised = &mut <#ty>::EMPTY;)
        })
    }

    pub(super) fn signal_enum(&self) -> TokenStream {
        let names = self.names.signals.values();
        only_if(!self.program.signals.is_empty(), || {
            rust! {
                /// The completions that `done` and `failed` rules wait for.
                #[derive(PartialEq)]
                enum _Signal { #(#names),* }
            }
        })
    }

    /// An expression that finishes what a step with this `outcome` began, and gives the outcome of it all.
    pub(super) fn settled(&self, outcome: &TokenStream, has_fired: bool) -> TokenStream {
        let program = self.program;
        if !program.settles() {
            return outcome.clone();
        }
        let has_fired = only_if(program.has_always, || rust!(#has_fired));
        let settled = self.invoke(Helper::Settle, rust!(#outcome, #has_fired));
        if program.has_always || program.signals.iter().any(|signal| matches!(signal, Signal::Finished(_))) {
            return settled;
        }
        let queues = [program.has_queue().then(|| rust!(raised)), program.defers.then(|| rust!(self.deferred))];
        let queues = queues.iter().flatten();
        rust!(if #(#queues.is_empty())&&* { #outcome } else { #settled })
    }

    pub(super) fn settle(&self, pieces: &mut Pieces) -> Method {
        let program = self.program;
        let limit = self.step_limit();
        let count = rust!(if steps == #limit { _fsm::runaway(self, #limit); } steps += 1;);
        let always = only_if(program.has_always, || {
            let [step, chosen] = self.choice(Stimulus::Always, &rust!());
            let fired = self.fire_chosen(Stimulus::Always, pieces);
            rust!(if _fsm::replace(&mut try_always, true) {
                #step
                if let _fsm::Some(rule) = #chosen { #count break 'step ({ #fired }); }
            })
        });
        let queued = only_if(program.has_queue(), || {
            let event =
                if self.chart.raises { self.offer(&rust!(self.deferred.len())) } else { rust!(_fsm::impossible()) };
            let signal = match program.signals.is_empty() {
                true => rust!(_fsm::impossible()),
                false => self.invoke(Helper::Complete, rust!(signal)),
            };
            rust!(if let _fsm::Some(queued) = raised.pop() {
                #count
                break 'step match queued { _fsm::Queued::Event(event) => #event, _fsm::Queued::Signal(signal) => #signal };
            })
        });
        let deferred = only_if(program.defers, || {
            let recalled = self.recalled();
            let offered = self.offer(&rust!(next_offer));
            rust!(if let _fsm::Some(event) = self.deferred.remove(next_offer) {
                let event = #recalled;
                let step = #offered;
                if step == _fsm::Outcome::Deferred { next_offer += 1; }
                break 'step step;
            })
        });
        let first_offer = only_if(
            program.defers,
            || rust!(let mut next_offer = if outcome == _fsm::Moved { 0 } else { _fsm::usize::MAX };),
        );
        let offer_again = only_if(program.defers, || rust!(next_offer = 0;));
        let checks = [self.check_overflow(), self.return_if_done(&self.drop_waiting()), self.poll_nested(pieces)];
        let body = rust! {
            let mut steps = 0_u32;
            #first_offer
            loop {
                #(#checks)*
                let step = 'step: { #always #queued #deferred return outcome; };
                if step == _fsm::Moved { outcome = outcome.then(step); #offer_again }
            }
        };
        let try_always = only_if(program.has_always, || rust!(mut try_always: _fsm::bool));
        Method::new("Runs to completion.", body)
            .taking(rust!(mut outcome: _fsm::Outcome, #try_always))
            .returning(rust!(_fsm::Outcome))
    }

    pub(super) fn step_limit(&self) -> Literal {
        Literal::u32_unsuffixed(self.chart.header().options.step_limit())
    }

    pub(super) fn check_overflow(&self) -> TokenStream {
        let queue = number(self.chart.queues.raised);
        only_if(self.chart.raises, || rust!(if raised.overflowed() { _fsm::overflow(self, #queue); }))
    }

    /// An expression that dispatches an `event` that has waited.
    fn offer(&self, place: &TokenStream) -> TokenStream {
        let place = only_if(self.program.defers, || place.clone());
        let dispatched = self.invoke(Helper::Dispatch, rust!(event, #place));
        rust!({ call.take_queued(); #dispatched.unwrap_or(_fsm::Stayed) })
    }

    /// Statements that report and drop every event that still waits.
    pub(super) fn drop_waiting(&self) -> TokenStream {
        let raised = only_if(self.chart.raises, || {
            rust!(while let _fsm::Some(queued) = raised.pop() {
                if let _fsm::Queued::Event(event) = queued {
                    call.discard(self, event);
                }
            })
        });
        let deferred = only_if(self.program.defers, || {
            let recalled = self.recalled();
            rust!(while let _fsm::Some(event) = self.deferred.remove(0) { call.discard(self, #recalled); })
        });
        rust!(#raised #deferred)
    }

    pub(super) fn complete(&self) -> Method {
        let finish = |route: Option<&Route>| {
            let outcome = outcome(route);
            rust!(return #outcome;)
        };
        let names = self.names.signals.values();
        let answers = self.names.signals.keys().map(|&signal| {
            let rules = self.program.asked(self.chart.owner_of(signal), Stimulus::Signal(signal));
            rules.map(|rule| self.fire_if_applies(rule, &rust!(), &finish)).collect::<TokenStream>()
        });
        let body = rust!(match signal { #(_Signal::#names => { #answers })* } _fsm::Stayed);
        Method::new("Fires the rule that waits for a completion.", body)
            .taking(rust!(signal: _Signal))
            .returning(rust!(_fsm::Outcome))
    }
}
