//! Fires a rule that is alone in its step.

use proc_macro2::TokenStream;

use super::choose::Stimulus;
use super::method::{Method, Takes};
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::model::{Route, Rule, RuleId, Trigger};

/// The code that ends a rule, given the route that it took.
pub type Finish<'f> = &'f dyn Fn(Option<&Route>) -> TokenStream;

impl Emitter<'_, '_> {
    /// A call that offers `event` to the active states. If they defer it, it goes to position `place`.
    pub(super) fn dispatch(&self, place: &TokenStream) -> TokenStream {
        let place = only_if(self.plan.defers, || place.clone());
        self.call("dispatch", Takes::Step, rust!(event, #place), || {
            let (chosen, choose) = self.choose(Stimulus::Event, &rust!(&event));
            let fired = match self.rules_for(Stimulus::Event).next() {
                Some(_) => {
                    let fired = self.fire_chosen(Stimulus::Event);
                    rust!(_fsm::Ok(#fired))
                }
                None => rust!(match rule {}),
            };
            let event = self.event_type();
            let body = rust! {
                #chosen
                let rule = match #choose {
                    _fsm::Ok(rule) => rule,
                    _fsm::Err(reason) => return _fsm::Err(_fsm::Rejected::new(event, self.state(), reason)),
                };
                #fired
            };
            let place = only_if(self.plan.defers, || rust!(place: _fsm::usize));
            Method::new("Chooses the rule for an event, and fires it.", body)
                .taking(rust!(mut event: #event, #place))
                .returning(self.send_result())
        })
    }

    /// An expression that fires the chosen `rule`, and gives the outcome.
    pub(super) fn fire_chosen(&self, stimulus: Stimulus) -> TokenStream {
        let rules = stimulus.rules();
        let arms = self.rules_for(stimulus).filter(|&rule| !self.is_joint(rule)).map(|id| {
            let (name, rule) = (&self.names.rules[id], &self.chart.rules[id]);
            let fired = match rule.trigger {
                Trigger::Defer => {
                    let kept = self.defer();
                    rust!(#kept _fsm::Outcome::Deferred)
                }
                _ => self.with_payload(id),
            };
            rust!(#rules::#name => { #fired })
        });
        let told = rust!(hooks.on_rule(context, rule as _fsm::usize););
        if self.chosen_type(stimulus).is_none() {
            return rust!({ #told match rule { #(#arms)* } });
        }
        let together = self.fire_together(stimulus);
        rust!({
            if !_fsm::matches!(rule, #rules::Together) { #told }
            match rule { #(#arms)* _ => { #together } }
        })
    }

    /// Binds a rule's pattern, and fires it.
    fn with_payload(&self, id: RuleId) -> TokenStream {
        let rule = &self.chart.rules[id];
        let (fired, used) = (self.fire(id, &outcome), self.mark_guard_bindings(rule));
        if let (Some(value), None) = (&rule.attempt, &rule.failure) {
            // In the arm's guard the event has not moved yet, so it can still be handed back.
            let (pattern, value, tried) = (self.full_pattern(rule), self.splicer().value(value), try_pattern(rule));
            let failed = self.failed(&rust!(event));
            return rust! {
                let mut tried = _fsm::None;
                match event {
                    #pattern if tried.insert(_fsm::attempt(#value)).is_ok() => {
                        let _fsm::Some(_fsm::Ok(#tried)) = tried else { _fsm::impossible() };
                        #used
                        #fired
                    }
                    event => {
                        let _fsm::Some(_fsm::Err(error)) = tried else { _fsm::impossible() };
                        #failed
                    }
                }
            };
        }
        let pattern = only_if(!rule.bindings().is_empty(), || {
            let pattern = self.full_pattern(rule);
            rust!(#[allow(irrefutable_let_patterns)] let (#pattern) = event else { _fsm::impossible() };)
        });
        rust!(#pattern #used #fired)
    }

    /// An expression that hands an event back with `error`.
    pub(super) fn failed(&self, event: &TokenStream) -> TokenStream {
        rust!(return _fsm::Err(_fsm::Rejected::failed(#event, self.state(), _fsm::From::from(error))))
    }

    /// A binding that only the guard reads is not unused.
    pub(super) fn mark_guard_bindings(&self, rule: &Rule) -> TokenStream {
        let bindings = self.guard_bindings(rule);
        rust!(#(let _ = &#bindings;)*)
    }

    /// Runs a rule's `try … else`, if it has one, and its transition.
    fn fire(&self, id: RuleId, finish: Finish) -> TokenStream {
        let (rule, (main, failure)) = (&self.chart.rules[id], self.transitions(id));
        let main = self.run(&main, finish);
        let (Some(value), Some(failure)) = (&rule.attempt, failure) else { return main };
        let mut failed = self.run(&failure, finish);
        if !failure.is_internal {
            let (applies, rearm, stayed) = (self.applies(&failure, false), self.after_firing(id), finish(None));
            failed = rust!(if #applies { #failed } else { #rearm #stayed });
        }
        let (value, tried, error) = (self.splicer().value(value), try_pattern(rule), error_pattern(rule));
        rust! {
            let tried = _fsm::attempt(#value);
            match tried {
                _fsm::Ok(#tried) => { #main }
                _fsm::Err(#error) => { #failed }
            }
        }
    }

    /// A statement that fires a `when`, timer or `done` rule if it applies, once `before` has run.
    pub(super) fn fire_if_applies(&self, id: RuleId, before: &TokenStream, finish: Finish) -> TokenStream {
        let ((transition, _), index, fired) = (self.transitions(id), number(id.0), self.fire(id, finish));
        let mut fired = rust!(hooks.on_rule(context, #index); #fired);
        if !transition.is_internal {
            let applies = self.applies(&transition, false);
            fired = rust!(if #applies { #fired });
        }
        match &self.chart.rules[id].guard {
            Some(guard) => self.splicer().if_holds(guard, rust!(#before #fired)),
            // A plain block would make rustc call the user's next rule unreachable.
            None if transition.is_internal => rust!(if true { #before #fired }),
            None => rust!(#before #fired),
        }
    }
}

pub fn outcome(route: Option<&Route>) -> TokenStream {
    if route.is_some() { rust!(_fsm::Moved) } else { rust!(_fsm::Stayed) }
}

pub fn try_pattern(rule: &Rule) -> TokenStream {
    let pattern = rule.syntax.attempt.as_ref().and_then(|attempt| attempt.pattern.as_ref());
    pattern.map_or_else(|| rust!(_), |pattern| rust!(#pattern))
}

pub fn error_pattern(rule: &Rule) -> TokenStream {
    let failure = rule.syntax.attempt.as_ref().and_then(|attempt| attempt.failure.as_ref());
    failure.map_or_else(|| rust!(_), |(pattern, _)| rust!(#pattern))
}
