//! Runs to completion: `always` rules, then raised events and `done`, then deferred events.

use proc_macro2::{Literal, TokenStream};

use super::fire::outcome;
use super::method::{Method, Takes};
use super::rules::Stimulus;
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::model::{Signal, Trigger};

impl Emitter<'_, '_> {
    pub(super) fn raised_type(&self) -> TokenStream {
        let (event, events) = (self.event_type(), if self.chart.raises { self.chart.queues.raised } else { 0 });
        let (events, places) = (number(events), number(events + self.plan.signals.len()));
        let signal = if self.plan.signals.is_empty() { rust!(()) } else { rust!(_Signal) };
        rust!(_fsm::Raised<#event, #signal, #events, #places>)
    }

    /// An expression that finishes what a step with this `outcome` began, and gives the outcome of it all.
    pub(super) fn settle(&self, outcome: &TokenStream, has_fired: bool) -> TokenStream {
        if !self.plan.settles() {
            return outcome.clone();
        }
        let has_fired = only_if(self.plan.has_always, || rust!(#has_fired));
        let call = self.call("settle", Takes::Step, rust!(#outcome, #has_fired), || {
            let try_always = only_if(self.plan.has_always, || rust!(mut try_always: _fsm::bool));
            Method::new("Runs to completion.", self.settle_loop())
                .taking(rust!(mut outcome: _fsm::Outcome, #try_always))
                .returning(rust!(_fsm::Outcome))
        });
        let polls = self.plan.signals.iter().any(|signal| matches!(signal, Signal::Finished(_)));
        if self.plan.has_always || polls {
            return call;
        }
        let queues = [self.plan.has_queue().then(|| rust!(raised)), self.plan.defers.then(|| rust!(self.deferred))];
        let queues = queues.iter().flatten();
        rust!(if #(#queues.is_empty())&&* { #outcome } else { #call })
    }

    fn settle_loop(&self) -> TokenStream {
        let (plan, limit) = (self.plan, self.step_limit());
        let count = rust!(if steps == #limit { _fsm::runaway(self, #limit); } steps += 1;);
        let always = only_if(plan.has_always, || {
            let ((chosen, choose), fired) =
                (self.choose(Stimulus::Always, &rust!()), self.fire_chosen(Stimulus::Always));
            rust!(if _fsm::replace(&mut try_always, true) {
                let check = &mut _fsm::Check::new();
                #chosen
                if let _fsm::Ok(rule) = #choose { #count break 'step ({ #fired }); } })
        });
        let queued = only_if(plan.has_queue(), || {
            let event = if self.chart.raises { self.offer(&rust!(place)) } else { rust!(_fsm::impossible()) };
            let signal = if plan.signals.is_empty() { rust!(_fsm::impossible()) } else { self.answer_signal() };
            let place = only_if(plan.defers, || rust!(let place = self.deferred.len();));
            rust!(if let _fsm::Some(queued) = raised.pop() {
                #count
                #place
                break 'step match queued { _fsm::Queued::Event(event) => #event, _fsm::Queued::Signal(signal) => #signal };
            })
        });
        let deferred = only_if(plan.defers, || {
            let (recalled, offered) = (self.recalled(), self.offer(&rust!(next_offer)));
            rust!(if let _fsm::Some(event) = self.deferred.remove(next_offer) {
                let event = #recalled;
                let step = #offered;
                if step == _fsm::Outcome::Deferred { next_offer += 1; }
                break 'step step;
            })
        });
        let (first_offer, again) = match plan.defers {
            true => (
                rust!(let mut next_offer = if outcome == _fsm::Moved { 0 } else { _fsm::usize::MAX };),
                rust!(next_offer = 0;),
            ),
            false => Default::default(),
        };
        let (overflow, polled) = (self.check_overflow(), self.poll_nested());
        let finished = self.return_if_done(&self.drop_waiting());
        rust! {
            let mut steps = 0_u32;
            #first_offer
            loop {
                #overflow
                #finished
                #polled
                let step = 'step: { #always #queued #deferred return outcome; };
                if step == _fsm::Moved { outcome = outcome.then(step); #again }
            }
        }
    }

    pub(super) fn step_limit(&self) -> Literal {
        Literal::u32_unsuffixed(self.chart.header().options.step_limit())
    }

    pub(super) fn check_overflow(&self) -> TokenStream {
        let queue = number(self.chart.queues.raised);
        only_if(self.chart.raises, || rust!(if raised.overflowed() { _fsm::overflow(self, #queue); }))
    }

    /// A call that dispatches an `event` that nobody can be handed back.
    fn offer(&self, place: &TokenStream) -> TokenStream {
        let place = only_if(self.plan.defers, || place.clone());
        self.call("offer", Takes::Step, rust!(event, #place), || {
            let (dispatched, event) = (self.dispatch(&rust!(place)), self.event_type());
            let body = rust!(match #dispatched {
                _fsm::Ok(outcome) => outcome,
                _fsm::Err(dropped) => { _hooks.on_drop(_context, &dropped); _fsm::Stayed }
            });
            let place = only_if(self.plan.defers, || rust!(place: _fsm::usize));
            Method::new("Dispatches a raised or deferred event, or tells the hooks why not.", body)
                .taking(rust!(event: #event, #place))
                .returning(rust!(_fsm::Outcome))
        })
    }

    /// Statements that report and drop every event that still waits.
    pub(super) fn drop_waiting(&self) -> TokenStream {
        let report =
            rust!(_hooks.on_drop(_context, &_fsm::Rejected::new(event, self.state(), _fsm::Reason::Finished)););
        let raised = only_if(
            self.chart.raises,
            || rust!(while let _fsm::Some(queued) = raised.pop() { if let _fsm::Queued::Event(event) = queued { #report } }),
        );
        let deferred = only_if(self.plan.defers, || {
            let recalled = self.recalled();
            rust!(while let _fsm::Some(event) = self.deferred.remove(0) { let event = #recalled; #report })
        });
        rust!(#raised #deferred)
    }

    fn answer_signal(&self) -> TokenStream {
        self.call("complete", Takes::Step, rust!(signal), || {
            let names: Vec<_> = self.plan.signals.iter().map(|&signal| self.signal_name(signal)).collect();
            self.methods.add_item(rust! {
                /// The completions that `done` and `failed` rules wait for.
                #[derive(_fsm::PartialEq)]
                enum _Signal { #(#names),* }
            });
            let answers = self.plan.signals.iter().map(|&signal| {
                let rules = self
                    .chart
                    .rules_of(self.chart.owner_of(signal))
                    .filter(|(_, rule)| matches!(rule.trigger, Trigger::Signal(own) if own == signal));
                let finish = |route: Option<&_>| {
                    let outcome = outcome(route);
                    rust!(return #outcome;)
                };
                rules.map(|(id, _)| self.fire_if_applies(id, &rust!(), &finish)).collect::<TokenStream>()
            });
            Method::new(
                "Fires the rule that waits for a completion.",
                rust!(match signal { #(_Signal::#names => { #answers })* } _fsm::Stayed),
            )
            .taking(rust!(signal: _Signal))
            .returning(rust!(_fsm::Outcome))
        })
    }
}
