//! `after` and `every`: starting timers, letting time pass, and firing them in order.

use proc_macro2::TokenStream;

use super::fire::outcome;
use super::method::{Method, Takes};
use super::rules::{Pick, Stimulus, split};
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Access, number};
use crate::model::{Length, ROOT, RuleId, StateId, Trigger};

impl Emitter<'_, '_> {
    /// A rule's timer in a new variant. An expression has to wait for the `enter` hook.
    pub(super) fn new_timer(&self, rule: RuleId) -> TokenStream {
        match self.chart.rules[rule].timer() {
            Some(length @ Length::Literal(_)) => {
                let length = self.splicer().length(length);
                rust!(_fsm::Timer::new(#length, _fsm::Span::ZERO))
            }
            _ => rust!(_fsm::Timer::UNSET),
        }
    }

    pub(super) fn start_timers(&self, state: StateId) -> TokenStream {
        self.plan.timers[state].iter().map(|&rule| self.start_timer(rule, &rust!(late))).collect()
    }

    fn start_timer(&self, id: RuleId, late: &TokenStream) -> TokenStream {
        let call = self.call_for(("start_timer", id.0), &self.rule_snake(id), Takes::Context, late.clone(), || {
            let length = self.chart.rules[id].timer().map(|length| self.splicer().length(length));
            let set = self.set_timer(id, &rust!(_fsm::Timer::new(length, late)));
            Method::new("Starts a rule's timer, as of `late` ago.", rust!(let length = #length; #set))
                .taking(rust!(late: _fsm::Span))
        });
        rust!(#call;)
    }

    fn set_timer(&self, id: RuleId, value: &TokenStream) -> TokenStream {
        let source = self.chart.rules[id].source;
        let (timers, place) = (
            self.bind_member(source, "timers", Access::Write),
            self.plan.timers[source].partition_point(|&other| other < id),
        );
        let place = number(place);
        rust!({ #timers timers[#place] = #value; })
    }

    /// What becomes of a rule's timer once the rule has fired without leaving its state.
    pub(super) fn after_firing(&self, id: RuleId) -> TokenStream {
        match self.chart.rules[id].trigger {
            Trigger::After(_) => self.set_timer(id, &rust!(_fsm::Timer::SPENT)),
            Trigger::Every(_) => self.start_timer(id, &rust!(late)),
            _ => TokenStream::new(),
        }
    }

    /// `code` for each of a state's timers, given its rule and its place.
    fn each_timer(
        &self,
        state: StateId,
        access: Access,
        code: impl Fn(RuleId, TokenStream) -> TokenStream,
    ) -> TokenStream {
        let timers = &self.plan.timers[state];
        only_if(!timers.is_empty(), || {
            let each = timers.iter().enumerate().map(|(place, &rule)| (rule, number(place)));
            let (bound, each) = (
                self.bind_member(state, "timers", access),
                each.map(|(rule, place)| code(rule, rust!(timers[#place]))),
            );
            rust!(#bound #(#each)*)
        })
    }

    /// A call that counts `dt` against the active timers, and says whether any is due.
    pub(super) fn pass_time(&self) -> TokenStream {
        self.call("pass_time", Takes::Context, rust!(dt), || {
            let time = self.shared.time();
            let walk = Walk::new("pass_time", Takes::Context).with("dt", &time).with("is_due", &rust!(&mut _fsm::bool));
            let passed = self.outside_in(&walk, &|state| {
                // A panic in an `enter` hook, or a save from before the timer was added, leaves it without a length.
                let computed = self.plan.timers[state].iter().enumerate();
                let computed = computed
                    .filter(|&(_, &rule)| matches!(self.chart.rules[rule].timer(), Some(Length::Expression(_))));
                let repaired = computed.map(|(place, &rule)| {
                    let (timers, place) = (self.bind_member(state, "timers", Access::Read), number(place));
                    let start = self.start_timer(rule, &rust!(_fsm::Span::ZERO));
                    rust!(#timers if timers[#place].is_unset() { #start })
                });
                let passed = self.each_timer(state, Access::Write, |_, timer| rust!(*is_due |= #timer.advance(dt);));
                rust!(#(#repaired)* #passed)
            });
            Method::new(
                "Counts a frame against the timers, and says whether one is due.",
                rust!(let is_due = &mut false; #passed *is_due),
            )
            .taking(rust!(dt: #time))
            .returning(rust!(_fsm::bool))
        })
    }

    /// A call that fires the timers that are due, and gives the outcome.
    pub(super) fn fire_timers(&self) -> TokenStream {
        self.call("fire_timers", Takes::Step, rust!(dt), || {
            self.declare_picks(Stimulus::Timer);
            let walk =
                Walk::new("fire_timers", Takes::Machine).with("earliest", &rust!(&mut _fsm::Earliest<_TimerRule>));
            let offered = self.around(&walk, ROOT, &|state, inner| {
                let own = self.each_timer(state, Access::Read, |rule, timer| {
                    let pick = self.pick(Stimulus::Timer, Pick::Rule(rule));
                    rust!(earliest.offer(#timer, #pick);)
                });
                rust!(#inner #own)
            });
            let rung = self.ring_picked();
            let (limit, settled, time) = (self.step_limit(), self.settle(&rust!(step), true), self.shared.time());
            let finished = self.return_if_done(&rust!());
            let body = rust! {
                let (mut outcome, mut chain) = (_fsm::Stayed, _fsm::Chain::START);
                loop {
                    #finished
                    let earliest = &mut _fsm::Earliest::new(dt);
                    #offered
                    let _fsm::Some((rule, late)) = earliest.due() else { return outcome };
                    if chain.exceeds(#limit, late) { _fsm::runaway(self, #limit); }
                    if let _fsm::Some(step) = #rung { outcome = outcome.then(#settled); }
                }
            };
            Method::new("Fires the timers that are due, earliest first.", body)
                .taking(rust!(dt: #time))
                .returning(rust!(_fsm::Outcome))
        })
    }

    /// A call that fires the picked timer's `rule` if it applies, and then gives the outcome.
    fn ring_picked(&self) -> TokenStream {
        let ringing = |about, body| {
            Method::new(about, body).taking(rust!(rule: _TimerRule)).returning(rust!(_fsm::Option<_fsm::Outcome>))
        };
        let others = only_if(self.is_large(), || rust!(_ => _fsm::impossible(),));
        let ring = |rules: &[RuleId]| {
            let picks = rules.iter().map(|&rule| self.pick(Stimulus::Timer, Pick::Rule(rule)));
            let rung = rules.iter().map(|&rule| self.ring(rule));
            rust!(match rule { #(#picks => { #rung })* #others } _fsm::None)
        };
        let apart = |rules: &&[RuleId]| {
            let call = self.call_piece("ring", Takes::Step, rust!(rule), || {
                ringing("Fires one of some of the timers.", ring(rules))
            });
            let range = Self::range_of(rules);
            rust!(#range => #call,)
        };
        self.call("ring", Takes::Step, rust!(rule), || {
            let rules: Vec<RuleId> = self.rules_for(Stimulus::Timer).collect();
            let body = match split(&rules, |_| 1).as_slice() {
                [all] => ring(all),
                pieces => {
                    let arms = pieces.iter().map(apart);
                    rust!(match rule { #(#arms)* #others })
                }
            };
            ringing("Fires a timer's rule, if it applies.", body).merged()
        })
    }

    fn ring(&self, id: RuleId) -> TokenStream {
        let fired = self.fire_if_applies(id, &rust!(), &|route| {
            let outcome = outcome(route);
            rust!(return _fsm::Some(#outcome);)
        });
        if matches!(self.chart.rules[id].trigger, Trigger::Every(_)) {
            let skipped = self.start_timer(id, &rust!(late));
            return rust!(#fired #skipped);
        }
        let waiting = self.set_timer(id, &rust!(_fsm::Timer::WAITING));
        rust!(#fired #waiting)
    }

    /// The body of `next_deadline`.
    pub(super) fn deadline(&self) -> TokenStream {
        if !self.plan.has_timers && self.chart.states.iter().all(|state| state.uses.is_empty()) {
            return rust!(_fsm::None);
        }
        let walk = Walk::new("deadline", Takes::Machine).with("deadline", &rust!(&mut _fsm::Option<_fsm::Span>));
        let bounded = self.outside_in(&walk, &|state| {
            let own = self.each_timer(state, Access::Read, |_, timer| rust!(#timer.bound(deadline);));
            TokenStream::from_iter([own, self.bound_nested(state)])
        });
        let (is_unstarted, is_halted) = (self.is_unstarted(), self.is_halted());
        rust! {
            if #is_unstarted || #is_halted { return _fsm::None; }
            let deadline = &mut _fsm::None;
            #bounded
            deadline.map(_fsm::Time::from_span)
        }
    }
}
