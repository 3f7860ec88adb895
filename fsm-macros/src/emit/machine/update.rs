//! One frame: decide, act, then let time pass.

use proc_macro2::TokenStream;

use super::fire::outcome;
use super::method::{Method, Takes};
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::model::{ROOT, Route, RuleId, StateId, Trigger};

impl Emitter<'_, '_> {
    /// A call that runs one frame of length `dt`.
    pub(super) fn update(&self) -> TokenStream {
        self.call("update", Takes::Call, rust!(dt), || {
            let (time, woken, frame) = (self.shared.time(), self.wake(), self.frame());
            let body = if frame.is_empty() {
                woken
            } else {
                let (is_halted, steps) = (self.is_halted(), self.begin_steps());
                rust!(let mut outcome = #woken; if #is_halted { return outcome; } #steps #frame outcome)
            };
            Method::new("Runs one frame.", body).taking(rust!(dt: #time)).returning(rust!(_fsm::Outcome))
        })
    }

    fn frame(&self) -> TokenStream {
        let plan = self.plan;
        let decided = only_if(self.chart.rules.iter().any(|rule| matches!(rule.trigger, Trigger::When)), || {
            let finished = self.return_if_done(&rust!());
            let decided = self.call("decide", Takes::Step, rust!(), || {
                Method::new("Tries the `when` rules, outermost state first.", self.decide())
                    .returning(rust!(_fsm::Outcome))
            });
            rust!(outcome = outcome.then(#decided); #finished)
        });
        let acted = self.outside_in(&Walk::new("update", Takes::Action).with("dt", &self.shared.time()), &|state| {
            self.update_hook(state)
        });
        let blended = only_if(plan.has_blend, || rust!(_fsm::Blend::advance(&mut self.blend, dt);));
        // Time passes before the raised events are handled, so that the states they enter are charged none of it.
        let passed = only_if(plan.has_timers, || {
            let passed = self.pass_time();
            rust!(let is_due = #passed;)
        });
        let settles = plan.has_queue() && !acted.is_empty();
        let settled = only_if(settles, || {
            let settled = self.settle(&rust!(_fsm::Stayed), false);
            rust!(let step = #settled; outcome = outcome.then(step);)
        });
        let fired = only_if(plan.has_timers, || {
            let (fired, has_moved) = (self.fire_timers(), only_if(settles, || rust!(|| step == _fsm::Moved)));
            rust!(if is_due #has_moved { outcome = outcome.then(#fired); })
        });
        rust!(#decided #acted #blended #passed #settled #fired)
    }

    fn update_hook(&self, state: StateId) -> TokenStream {
        let declared = &self.chart.states[state];
        only_if(declared.update.is_some() || declared.blend.is_some() || !declared.uses.is_empty(), || {
            let call = self.call_for(("update", state.0 + 1), self.snake(state), Takes::Action, rust!(dt), || {
                let mut own = self.hook_body(declared.update.as_ref(), &[rust!(dt)]);
                if declared.blend.is_some() && state != ROOT {
                    let (node, blend) = (self.node(state, &self.path(state)), self.hook_body(declared.blend.as_ref(), &[rust!(from), rust!(t), rust!(dt)]));
                    own = rust!(if let _fsm::Some((from, t)) = _fsm::Blend::toward(self.blend, #node) { #blend } else { #own });
                }
                let (nested, time) = (self.update_nested(state), self.shared.time());
                Method::new(format!("The `update` hook of {}.", self.quoted(state)), rust!(#own #nested)).taking(rust!(dt: #time))
            });
            rust!(#call;)
        })
    }

    /// If a step can set off others anywhere, the walk starts again after it.
    fn decide(&self) -> TokenStream {
        let walk = Walk::new("decide", Takes::Step).with("turn", &rust!(&mut _fsm::Turn));
        let mut walked = self.outside_in(&walk, &|state| self.when_rules(state));
        if self.plan.settles() {
            walked = rust!(loop { #walked if !turn.restarts() { break; } });
        }
        rust!(let turn = &mut _fsm::Turn::new(); #walked turn.outcome)
    }

    fn when_rules(&self, state: StateId) -> TokenStream {
        let rules = || self.chart.rules_of(state).filter(|(_, rule)| matches!(rule.trigger, Trigger::When));
        only_if(rules().next().is_some(), || {
            let call = self.call_for(("when", state.0), self.snake(state), Takes::Step, rust!(turn), || {
                let rules = rules().map(|(id, _)| {
                    let held = self.hold(id);
                    self.fire_if_applies(id, &held, &|route| self.after_when(state, route))
                });
                let position = number(state.0);
                let body = rust!(if !turn.reaches(#position) { return; } #(#rules)*);
                Method::new(format!("The `when` rules of {}.", self.quoted(state)), body)
                    .taking(rust!(turn: &mut _fsm::Turn))
                    .merged()
            });
            rust!(#call;)
        })
    }

    /// Statements that end a state's `when` rules if this one leads to inner states that are active already.
    fn hold(&self, id: RuleId) -> TokenStream {
        let hold = |targets: &[StateId], also: TokenStream| {
            let active = targets.iter().map(|&target| self.is_active(target));
            rust!(if #(#active)&&* #also { return; })
        };
        let rule = &self.chart.rules[id];
        let held = self.chart.held_targets(rule).map(|targets| hold(targets, rust!()));
        let held_fallback = self.chart.held_fallback(rule).map(|targets| {
            let (transition, _) = self.transitions(id);
            let (way, last) = (self.way(&transition), number(transition.routes.len() - 1));
            hold(targets, rust!(&& #way.is_some_and(|way| way.route == #last)))
        });
        rust!(#held #held_fallback)
    }

    /// At most one `when` rule changes state in each region, so a transition ends the turn of the region around it.
    fn after_when(&self, state: StateId, route: Option<&Route>) -> TokenStream {
        let (region, settled) =
            (route.map(|route| self.chart.region_of(route.domain)), self.settle(&outcome(route), true));
        let next = number(region.map_or(state, |region| self.chart.states[region].last).0 + 1);
        if !self.plan.settles() || region == Some(ROOT) {
            return rust!(return turn.skip_to(#next, #settled););
        }
        let finished = only_if(!self.plan.endings.is_empty(), || {
            let end = number(self.chart.states.len());
            rust!(if self.is_done() { return turn.skip_to(#end, step); })
        });
        rust!(let step = #settled; #finished return turn.restart_at(#next, step);)
    }
}
