//! Fires a rule that is alone in its step.

use proc_macro2::TokenStream;

use super::method::{Method, Takes};
use super::rules::{Pick, Stimulus, split};
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::model::{Needs, Route, Rule, RuleId, Test, Trigger};

/// The code that ends a rule, given the route that it took.
pub type Finish<'f> = &'f dyn Fn(Option<&Route>) -> TokenStream;

impl Emitter<'_, '_> {
    /// A call that offers `event` to the active states. If they defer it, it goes to position `place`.
    pub(super) fn dispatch(&self, place: &TokenStream) -> TokenStream {
        let place = only_if(self.plan.defers, || place.clone());
        self.call("dispatch", Takes::Step, rust!(event, #place), || {
            let (chosen, choose) = self.choose(Stimulus::Event, &rust!(&event));
            let has_rules = self.rules_for(Stimulus::Event).next().is_some();
            let fired =
                if has_rules || self.is_large() { self.fire_chosen(Stimulus::Event) } else { rust!(match rule {}) };
            let tabled = self.plan.table.as_ref().map(|table| self.fire_tabled(table));
            let body = rust! {
                let check = &mut _fsm::Check::new();
                #tabled
                #chosen
                let rule = match #choose {
                    _fsm::Ok(rule) => rule,
                    _fsm::Err(reason) => return _fsm::Err(_fsm::Rejected::new(event, self.state(), reason)),
                };
                #fired
            };
            self.firing(Stimulus::Event, Method::new("Chooses the rule for an event, and fires it.", body))
        })
    }

    /// Gives a method that fires rules its parameters, before any of its own, and its result.
    fn firing(&self, stimulus: Stimulus, method: Method) -> Method {
        if stimulus == Stimulus::Always {
            return method.returning(rust!(_fsm::Outcome));
        }
        let (event, own) = (self.event_type(), method.parameters.clone());
        let place = only_if(self.plan.defers, || rust!(place: _fsm::usize,));
        method.taking(rust!(mut event: #event, #place #own)).returning(self.send_result())
    }

    /// The end of a block that fires the picked `rule`. It gives the outcome, which for an event is in a `Result`.
    pub(super) fn fire_chosen(&self, stimulus: Stimulus) -> TokenStream {
        let result =
            |outcome: TokenStream| if stimulus == Stimulus::Event { rust!(_fsm::Ok(#outcome)) } else { outcome };
        let special = only_if(self.has_joint(stimulus), || {
            let (pick, fired) = (self.pick(stimulus, Pick::Together), self.fire_together(stimulus));
            let fired = result(rust!({ #fired }));
            rust!(#pick => #fired,)
        });
        let alone: Vec<RuleId> = self.rules_for(stimulus).filter(|&rule| !self.is_joint(rule)).collect();
        let pieces = split(&alone, |_| 1);
        let is_whole = special.is_empty() && !self.is_large();
        let fire = |rules: &[RuleId]| {
            let (picks, fired) = (
                rules.iter().map(|&id| self.pick(stimulus, Pick::Rule(id))),
                rules.iter().map(|&id| self.fire_alone(id)),
            );
            let others = only_if(!is_whole, || rust!(_ => _fsm::impossible(),));
            let fired = result(rust!(match rule { #(#picks => { #fired })* #others }));
            rust!(_hooks.on_rule(_context, rule as _fsm::usize); #fired)
        };
        let others = match pieces.as_slice() {
            [all] if is_whole => return fire(all),
            [[]] => rust!(_ => _fsm::impossible()),
            [all] => {
                let fired = fire(all);
                rust!(_ => { #fired })
            }
            pieces => {
                let pieces = pieces.iter().map(|rules| self.fire_apart(stimulus, rules, || fire(rules)));
                rust!(#(#pieces)* _ => _fsm::impossible())
            }
        };
        rust!(match rule { #special #others })
    }

    /// An arm that runs the code for some `rules` in a method of its own.
    fn fire_apart(&self, stimulus: Stimulus, rules: &[RuleId], fire: impl FnOnce() -> TokenStream) -> TokenStream {
        let place = only_if(self.plan.defers, || rust!(place,));
        let event = only_if(stimulus == Stimulus::Event, || rust!(event, #place));
        let call = self.call_piece("fire", Takes::Step, rust!(#event rule, check), || {
            let picks = stimulus.picks();
            let parameters = rust!(rule: #picks, check: &_fsm::Check);
            self.firing(stimulus, Method::new("Fires one of some of the rules.", fire()).taking(parameters))
        });
        let range = Self::range_of(rules);
        rust!(#range => #call,)
    }

    fn fire_alone(&self, id: RuleId) -> TokenStream {
        if !matches!(self.chart.rules[id].trigger, Trigger::Defer) {
            return self.with_payload(id);
        }
        let kept = self.defer();
        rust!(#kept _fsm::Outcome::Deferred)
    }

    /// Binds a rule's pattern, and fires it.
    fn with_payload(&self, id: RuleId) -> TokenStream {
        let rule = &self.chart.rules[id];
        let (fired, used) = (self.fire(id, &outcome), self.mark_guard_bindings(rule));
        let (count, is_chosen) = self.chosen_alternative(id).unzip();
        if let (Some(value), None) = (&rule.attempt, &rule.failure) {
            let (pattern, value, tried) = (self.full_pattern(rule), self.splicer().value(value), bind_success(rule));
            if let Some(event) = self.reassembled(rule) {
                let failed = self.failed(rule, &event);
                return rust! {
                    #[allow(irrefutable_let_patterns)]
                    let #pattern = event else { _fsm::impossible() };
                    let tried = _fsm::attempt(#value);
                    match tried { _fsm::Ok(success) => { #tried #fired } _fsm::Err(error) => #failed }
                };
            }
            // In the arm's guard the event has not moved yet, so it can still be handed back.
            // A guard runs again for each alternative that matches, which `try` must not.
            let failed = self.failed(rule, &rust!(event));
            let is_chosen = is_chosen.into_iter();
            return rust! {
                #count
                let mut tried = _fsm::None;
                match event {
                    #pattern if #(#is_chosen &&)* tried.is_none() && tried.insert(_fsm::attempt(#value)).is_ok() => {
                        let _fsm::Some(_fsm::Ok(success)) = tried else { _fsm::impossible() };
                        #tried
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
        if let Some(is_chosen) = is_chosen {
            let pattern = self.full_pattern(rule);
            return rust!(#count match event { #pattern if #is_chosen => { #used #fired } _ => _fsm::impossible() });
        }
        let pattern = only_if(!rule.bindings().is_empty(), || {
            let pattern = self.full_pattern(rule);
            rust!(#[allow(irrefutable_let_patterns)] let (#pattern) = event else { _fsm::impossible() };)
        });
        rust!(#pattern #used #fired)
    }

    /// A statement, and a `match` guard after it that holds for the way to match that the rule's guard accepted.
    pub(super) fn chosen_alternative(&self, id: RuleId) -> Option<(TokenStream, TokenStream)> {
        let lane = number(self.lane(id));
        let noted = if self.is_joint(id) { rust!(chosen.alternatives[#lane]) } else { rust!(check.alternative) };
        self.chart.rules[id]
            .retries_guard()
            .then(|| (rust!(let mut alternative = #noted;), rust!(alternative.is_next())))
    }

    /// An expression that hands an event back with `error`.
    pub(super) fn failed(&self, rule: &Rule, event: &TokenStream) -> TokenStream {
        let place = rule.attempt.as_ref().map_or(rule.syntax.span, |value| value.fragment.span());
        let error = rust_at!(place, _fsm::From::from(error));
        rust!(return _fsm::Err(_fsm::Rejected::failed(#event, self.state(), #error)))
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
        let (value, tried, error) = (self.splicer().value(value), bind_success(rule), bind_failure(rule));
        rust! {
            let tried = _fsm::attempt(#value);
            match tried {
                _fsm::Ok(success) => { #tried #main }
                _fsm::Err(failure) => { #error #failed }
            }
        }
    }

    /// A statement that fires a `when`, timer or `done` rule if it applies. `held` returns if it is to do nothing.
    pub(super) fn fire_if_applies(&self, id: RuleId, held: &TokenStream, finish: Finish) -> TokenStream {
        let ((transition, _), index, fired) = (self.transitions(id), number(id.0), self.fire(id, finish));
        let rule = &self.chart.rules[id];
        let fired = rust!(_hooks.on_rule(_context, #index); #fired);
        let if_applies = |then: TokenStream| {
            let applies = (!transition.is_internal).then(|| self.applies(&transition, false));
            applies.map_or_else(|| then.clone(), |applies| rust!(if #applies { #then }))
        };
        let Some(guard) = &rule.guard else {
            let fired = if_applies(fired);
            // A plain block would make rustc call the user's next rule unreachable.
            return if transition.is_internal { rust!(if true { #held #fired }) } else { rust!(#held #fired) };
        };
        if rule.taking_lets().next().is_none() {
            let fired = if_applies(fired);
            return self.splicer().if_holds(guard, &[], rust!(#held #fired));
        }
        // The guard may take an item out of a queue, so it runs only once nothing else can stop the rule.
        if !self.chart.is_asked_while_held(id) {
            let fired = if_applies(self.splicer().if_holds(guard, &[], fired));
            return rust!(#held #fired);
        }
        let lent = guard.atoms().into_iter().filter_map(Test::code).filter(|code| code.callees().next().is_some());
        let (mut shared, lent) = (Needs::of(rule.taking_lets()).context, Needs::of(lent).context);
        shared.retain(|parameter| !lent.contains(parameter));
        let fired = if_applies(fired);
        self.splicer().if_holds(guard, &shared, rust!(#held #fired))
    }
}

pub fn outcome(route: Option<&Route>) -> TokenStream {
    if route.is_some() { rust!(_fsm::Moved) } else { rust!(_fsm::Stayed) }
}

/// Binds the pattern of a `try` to `success`. As a `let`, one that may not match is refused at the pattern.
pub fn bind_success(rule: &Rule) -> TokenStream {
    let pattern = rule.syntax.attempt.as_ref().and_then(|attempt| attempt.pattern.as_ref());
    pattern.map_or_else(|| rust!(let _ = success;), |pattern| rust!(let #pattern = success;))
}

/// Likewise the pattern of its `else`, to `failure`.
pub fn bind_failure(rule: &Rule) -> TokenStream {
    let failure = rule.syntax.attempt.as_ref().and_then(|attempt| attempt.failure.as_ref());
    failure.map_or_else(|| rust!(let _ = failure;), |(pattern, _)| rust!(let #pattern = failure;))
}
