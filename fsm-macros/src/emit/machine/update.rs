//! One frame: decide, act, then let time pass.

use proc_macro2::TokenStream;

use super::fire::outcome;
use super::method::{Method, Takes};
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::model::{ROOT, Route, StateId, Trigger};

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
            let finished = only_if(!plan.endings.is_empty(), || {
                rust!(if self.is_done() {
                    return outcome;
                })
            });
            let decided = self.call("decide", Takes::Step, rust!(), || {
                Method::new("Tries the `when` rules, outermost state first.", self.decide())
                    .returning(rust!(_fsm::Outcome))
            });
            rust!(outcome = outcome.then(#decided); #finished)
        });
        let acted = self.outside_in(&|state| self.update_hook(state));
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

    /// If a step can set off others anywhere, the walk starts again after it and skips the states before `next`.
    fn decide(&self) -> TokenStream {
        let walk = self.around(ROOT, &|state, inner| {
            let rules = self.when_rules(state);
            let code = rust!(#rules #inner);
            if self.chart.is_region(state) && !self.plan.settles() { self.labelled(state, code) } else { code }
        });
        match self.plan.settles() {
            true => rust!(let (mut outcome, mut next) = (_fsm::Stayed, 0_usize); 'walk: loop { #walk return outcome; }),
            false => rust!(let mut outcome = _fsm::Stayed; #walk outcome),
        }
    }

    fn when_rules(&self, state: StateId) -> TokenStream {
        let rules = self.chart.rules_of(state).filter(|(_, rule)| matches!(rule.trigger, Trigger::When));
        let rules = rules.map(|(id, rule)| {
            let held = self.chart.held_targets(rule).map(|targets| {
                let active = targets.iter().map(|&target| self.is_active(target));
                rust!(if #(#active)&&* { break 'rules; })
            });
            self.fire_if_applies(id, &rust!(#held), &|route| self.after_when(state, route))
        });
        let (rules, position): (TokenStream, _) = (rules.collect(), number(state.0));
        match (rules.is_empty(), self.plan.settles()) {
            (true, _) => rules,
            (false, true) => rust!(if next <= #position { 'rules: { #rules } }),
            (false, false) => rust!('rules: { #rules }),
        }
    }

    /// At most one `when` rule changes state in each region, so a transition ends the turn of the region around it.
    fn after_when(&self, state: StateId, route: Option<&Route>) -> TokenStream {
        let (region, step) = (route.map(|route| self.chart.region_of(route.domain)), outcome(route));
        if !self.plan.settles() {
            return match region {
                None => rust!(break 'rules;),
                Some(ROOT) => rust!(return _fsm::Moved;),
                Some(region) => {
                    let ended = self.leave_block(region);
                    rust!(outcome = _fsm::Moved; #ended)
                }
            };
        }
        let settled = self.settle(&step, true);
        if region == Some(ROOT) {
            return rust!(return #settled;);
        }
        let next = number(region.map_or(state, |region| self.chart.states[region].last).0 + 1);
        let finished = only_if(!self.plan.endings.is_empty(), || {
            rust!(if self.is_done() {
                return outcome;
            })
        });
        rust!(outcome = outcome.then(#settled); #finished next = #next; continue 'walk;)
    }
}
