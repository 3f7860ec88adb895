//! `after` and `every`: starting timers, letting time pass, and firing them in order.

use proc_macro2::TokenStream;

use super::fire::by_range;
use super::method::{Method, Pieces, Takes};
use super::transition::outcome;
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Access, number};
use crate::lower::{Op, Stimulus};
use crate::model::{Length, ROOT, Route, RuleId, StateId, Trigger};
use crate::plan::{Helper, split};

impl Emitter<'_> {
    /// A rule's timer in a new variant. An expression has to wait for the `enter` hook.
    pub(super) fn new_timer(&self, rule: RuleId) -> TokenStream {
        let Some(length @ Length::Literal(_)) = self.chart.rules[rule].timer() else {
            return rust!(_fsm::Timer::UNSET);
        };
        let length = self.splicer().length(length);
        rust!(_fsm::Timer::new(#length, _fsm::Interval::ZERO))
    }

    pub(super) fn start_timer(&self, rule: RuleId) -> Method {
        let length = self.chart.rules[rule].timer().map(|length| self.splicer().length(length));
        let set = self.set_timer(rule, &rust!(_fsm::Timer::new(length, call.notes().late)));
        Method::new("Starts a rule's timer, as of the moment of the step.", rust!(let length = #length; #set))
    }

    fn set_timer(&self, rule: RuleId, value: &TokenStream) -> TokenStream {
        let source = self.chart.rules[rule].source;
        let timers = self.bind_member(source, "timers", Access::Write);
        let place = number(self.program.timers[source].partition_point(|&other| other < rule));
        rust!({ #timers timers[#place] = #value; })
    }

    /// What becomes of a rule's timer once the rule has fired without leaving its state.
    pub(super) fn rearm(&self, rule: RuleId) -> TokenStream {
        match self.chart.rules[rule].trigger {
            Trigger::After(_) => self.set_timer(rule, &rust!(_fsm::Timer::SPENT)),
            Trigger::Every(_) => self.op(Op::Arm(rule)),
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
        let timers = &self.program.timers[state];
        only_if(!timers.is_empty(), || {
            let each = timers.iter().zip((0..).map(number)).map(|(&rule, place)| code(rule, rust!(timers[#place])));
            std::iter::once(self.bind_member(state, "timers", access)).chain(each).collect()
        })
    }

    /// Statements that count `elapsed` against the active timers, and declare whether any `is_due`.
    pub(super) fn pass_time(&self, pieces: &mut Pieces) -> TokenStream {
        let walk = Walk::new("pass_time", Takes::Call)
            .with("elapsed", &self.shared.time())
            .with("is_due", &rust!(&mut _fsm::bool));
        let pass = |state| {
            // A panic in an `enter` hook, or a save from before the timer was added, leaves it without a length.
            let timers = self.program.timers[state].iter().zip((0..).map(number));
            let computed =
                timers.filter(|&(&rule, _)| matches!(self.chart.rules[rule].timer(), Some(Length::Expression(_))));
            let repaired = computed.map(|(&rule, place)| {
                let timers = self.bind_member(state, "timers", Access::Read);
                let start = self.op(Op::Arm(rule));
                rust!(#timers if timers[#place].is_unset() { #start })
            });
            let passed = self.each_timer(state, Access::Write, |_, timer| rust!(*is_due |= #timer.advance(elapsed);));
            repaired.chain([passed]).collect()
        };
        let passed = self.outside_in(&walk, &pass, pieces);
        rust!(let is_due = &mut false; #passed)
    }

    pub(super) fn fire_timers(&self, pieces: &mut Pieces) -> Method {
        let walk = Walk::new("fire_timers", Takes::Machine).with("earliest", &rust!(&mut _fsm::Earliest));
        let offer = |rule: RuleId, timer| {
            let rule = number(rule.0);
            rust!(earliest.offer(#timer, #rule);)
        };
        let inner_first = |state, inner| TokenStream::from_iter([inner, self.each_timer(state, Access::Read, offer)]);
        let offered = self.around(&walk, ROOT, &inner_first, pieces);
        let finished = self.return_if_done(&rust!());
        let limit = self.step_limit();
        let fired = self.invoke(Helper::FireTimer, rust!(rule));
        let settled = self.settled(&rust!(step), true);
        let body = rust! {
            let mut outcome = _fsm::Stayed;
            let mut chain = _fsm::Chain::START;
            loop {
                #finished
                let earliest = &mut _fsm::Earliest::new(elapsed);
                #offered
                let _fsm::Some((rule, late)) = earliest.due() else { return outcome };
                if chain.exceeds(#limit, late) { _fsm::runaway(self, #limit); }
                call.notes().late = late;
                if let _fsm::Some(step) = #fired { outcome = outcome.then(#settled); }
            }
        };
        let time = self.shared.time();
        Method::new("Fires the timers that are due, earliest first.", body)
            .taking(rust!(elapsed: #time))
            .returning(rust!(_fsm::Outcome))
    }

    pub(super) fn fire_timer(&self, pieces: &mut Pieces) -> Method {
        let firing = |body| {
            Method::new("Fires a timer's rule, if it applies.", body)
                .taking(rust!(rule: _fsm::u32))
                .returning(rust!(_fsm::Option<_fsm::Outcome>))
                .merged()
        };
        let fire = |rules: &[RuleId]| {
            let fired = self.by_rule(rules, None, |rule| self.try_timer(rule));
            firing(rust!(#fired _fsm::None))
        };
        let rules: Vec<RuleId> = self.plan.asked_within(ROOT, Stimulus::Timer).collect();
        match split(&rules, |_| 1).as_slice() {
            [all] => fire(all),
            runs => {
                firing(by_range(runs, |rules| self.piece("fire_timer", Takes::Step, &rust!(rule), fire(rules), pieces)))
            }
        }
    }

    fn try_timer(&self, rule: RuleId) -> TokenStream {
        let finish = |route: Option<&Route>| {
            let outcome = outcome(route);
            rust!(return _fsm::Some(#outcome);)
        };
        let passed_over = match self.chart.rules[rule].trigger {
            Trigger::Every(_) => self.op(Op::Arm(rule)),
            _ => self.set_timer(rule, &rust!(_fsm::Timer::WAITING)),
        };
        TokenStream::from_iter([self.fire_if_applies(rule, &rust!(), &finish), passed_over])
    }

    /// The body of `next_deadline`, if anything in the machine counts time.
    pub(super) fn deadline(&self, pieces: &mut Pieces) -> Option<TokenStream> {
        let walk = Walk::new("deadline", Takes::Machine).with("deadline", &rust!(&mut _fsm::Option<_fsm::Interval>));
        let bound = |state| {
            let own = self.each_timer(state, Access::Read, |_, timer| rust!(#timer.bound(deadline);));
            TokenStream::from_iter([own, self.bound_nested(state)])
        };
        self.counts_time().then(|| {
            let bounded = self.outside_in(&walk, &bound, pieces);
            rust! {
                if _fsm::Machine::__life(self) != _fsm::Life::Running { return _fsm::None; }
                let deadline = &mut _fsm::None;
                #bounded
                deadline.map(_fsm::Time::from_interval)
            }
        })
    }

    pub(super) fn counts_time(&self) -> bool {
        self.program.has_timers || self.chart.states.iter().any(|state| !state.uses.is_empty())
    }
}
