//! Fires a rule that is alone in its step.

use proc_macro2::TokenStream;

use super::choose::guard_bindings;
use super::method::{Method, Pieces, Takes};
use super::transition::{Finish, outcome};
use super::{Emitter, only_if};
use crate::describe::rule_title;
use crate::emit::shared::{Carrier, Splicer, doc, number};
use crate::lower::{GuardOrder, Op, Phase, Stimulus};
use crate::model::{Code, Needs, ROOT, Rule, RuleId, Test, Trigger};
use crate::plan::{Helper, is_split, split};

impl Emitter<'_> {
    /// It offers `event` to the active states. If they defer it, it goes to position `place`.
    pub(super) fn dispatch(&self, pieces: &mut Pieces) -> Method {
        let tabled = self.plan.table.as_ref().map(|table| self.fire_tabled(table));
        let rejected = self.reject();
        let chosen = if self.plan.chooses_for_events() {
            let [step, chosen] = self.choice(Stimulus::ANY_EVENT, &rust!(&event));
            let fired = self.fire_chosen(Stimulus::ANY_EVENT, pieces);
            rust!(#step let _fsm::Some(rule) = #chosen else { return #rejected }; #fired)
        } else {
            rejected
        };
        self.firing(Stimulus::ANY_EVENT, Method::new("Fires the rule for an event.", rust!(#tabled #chosen)))
    }

    /// Gives a method that fires rules its parameters, before any of its own, and its result.
    fn firing(&self, stimulus: Stimulus, method: Method) -> Method {
        if stimulus == Stimulus::Always {
            return method.returning(rust!(_fsm::Outcome));
        }
        let event = self.event_type();
        let place = only_if(self.program.defers, || rust!(place: _fsm::usize,));
        let own = method.parameters.clone();
        method.taking(rust!(mut event: #event, #place #own)).returning(self.send_result())
    }

    /// The end of a block that fires the chosen `rule`. It gives the outcome, which for an event is in a `Result`.
    pub(super) fn fire_chosen(&self, stimulus: Stimulus, pieces: &mut Pieces) -> TokenStream {
        let alone: Vec<RuleId> =
            self.plan.asked_within(ROOT, stimulus).filter(|&id| !self.plan.shares_step(id)).collect();
        let others = match split(&alone, |_| 1).as_slice() {
            [all] => self.fire_one_of(all, stimulus),
            runs => {
                let place = only_if(self.program.defers, || rust!(place,));
                let event = only_if(stimulus != Stimulus::Always, || rust!(event, #place));
                let fire = |rules: &[RuleId], pieces: &mut Pieces| {
                    let method = Method::new("Fires one of some of the rules.", self.fire_one_of(rules, stimulus));
                    let method = self.firing(stimulus, method.taking(rust!(rule: _fsm::u32)));
                    self.piece("fire", Takes::Step, &rust!(#event rule), method, pieces)
                };
                by_range(runs, |rules| fire(rules, pieces))
            }
        };
        if !self.plan.has_microsteps(stimulus) {
            return others;
        }
        let microstep = self.microstep_number();
        let fired = self.fire_microstep(stimulus, pieces);
        let fired = result(stimulus, rust!({ #fired }));
        rust!(if rule == #microstep { #fired } else { #others })
    }

    fn fire_one_of(&self, rules: &[RuleId], stimulus: Stimulus) -> TokenStream {
        let (hops, others): (Vec<RuleId>, Vec<RuleId>) = rules.iter().partition(|&&id| self.plan.hops[id].is_some());
        let hop = hops.first().map(|&first| {
            let fired = self.by_rule(&hops, None, |id| {
                self.in_a_row(&self.program.rules[id].success, self.plan.hops[id].unwrap_or_default())
            });
            self.hop(first, &fired)
        });
        if others.is_empty() {
            let moved = result(stimulus, rust!(_fsm::Moved));
            return hop.map_or_else(|| rust!(_fsm::impossible()), |hop| rust!(#hop #moved));
        }
        let fire = |id: RuleId| {
            let index = number(id.0);
            let fired = match self.chart.rules[id].trigger {
                Trigger::Defer => {
                    let kept = self.invoke(Helper::Defer, rust!(event, place));
                    rust!(#kept; _fsm::Outcome::Deferred)
                }
                _ => self.with_payload(id, &self.fire(id, &outcome)),
            };
            rust!(call.fire(#index); #fired)
        };
        result(stimulus, self.by_rule(&others, hop.map(|hop| rust!(#hop _fsm::Moved)), fire))
    }

    /// What every hop does around its `own` statements. `like` is any of them.
    pub(super) fn hop(&self, like: RuleId, own: &TokenStream) -> TokenStream {
        let transition = &self.program.rules[like].success;
        let finish = transition.phase(Phase::Finish);
        if let [only] = finish
            && matches!(only.op, Op::TellChanged)
        {
            return rust!(let from = call.depart(self, rule); #own call.arrive(self, from););
        }
        let finish = finish.iter().map(|line| self.finish_op(line.op, &[rust!(from), rust!(to)], transition));
        rust!(let from = call.depart(self, rule); #own let to = self.state(); call.enter(to); #(#finish)*)
    }

    /// A `match` on `rule`, which is one of `rules` unless there is code for `others`.
    pub(super) fn by_rule(
        &self,
        rules: &[RuleId],
        others: Option<TokenStream>,
        code: impl Fn(RuleId) -> TokenStream,
    ) -> TokenStream {
        let arm = |(position, &id): (usize, &RuleId)| {
            let index = number(id.0);
            let pattern = if others.is_none() && position + 1 == rules.len() { rust!(_) } else { rust!(#index) };
            // Nobody reads a large machine's expansion, and each line adds to its build.
            let about = (!is_split(self.chart.rules.len())).then(|| doc(rule_title(self.chart, id)));
            let code = code(id);
            rust!(#about #pattern => { #code })
        };
        let arms = rules.iter().enumerate().map(arm);
        let others = others.iter();
        rust!(match rule { #(#arms)* #(_ => { #others })* })
    }

    /// Binds a rule's pattern for the code that is `fired`, and runs a `try` that has no `else`.
    fn with_payload(&self, id: RuleId, fired: &TokenStream) -> TokenStream {
        let rule = &self.chart.rules[id];
        let attempt = rule.attempt.as_ref().filter(|_| rule.failure.is_none());
        if rule.bindings().is_empty() && attempt.is_none() {
            return fired.clone();
        }
        let pattern = self.full_pattern(rule);
        let used = mark_guard_bindings(rule);
        let (count, is_chosen) = self.chosen_alternative(id).unzip();
        let bound = rust!(#[allow(irrefutable_let_patterns)] let (#pattern) = event else { _fsm::impossible() };);
        let Some([lent, value]) = attempt.map(|value| self.attempt(value)) else {
            return match is_chosen {
                Some(is_chosen) => {
                    rust!(#count match event { #pattern if #is_chosen => { #used #fired } _ => _fsm::impossible() })
                }
                None => rust!(#bound #used #fired),
            };
        };
        let tried = bind_success(rule);
        if let Some(event) = self.reassembled(rule) {
            let failed = self.failed(rule, &event);
            return rust! {
                #bound #lent
                let tried = _fsm::attempt(#value);
                match tried { _fsm::Ok(success) => { #tried #fired } _fsm::Err(error) => #failed }
            };
        }
        // In the arm's guard the event has not moved yet, so it can still be handed back.
        // A guard runs again for each alternative that matches, which `try` must not.
        let failed = self.failed(rule, &rust!(event));
        let is_chosen = is_chosen.into_iter();
        rust! {
            #count #lent
            let mut tried = _fsm::None;
            match event {
                #pattern if #(#is_chosen &&)* tried.is_none() && tried.insert(_fsm::attempt(#value)).is_ok() => {
                    let _fsm::Some(_fsm::Ok(success)) = tried else { _fsm::impossible() };
                    #tried #used #fired
                }
                event => {
                    let _fsm::Some(_fsm::Err(error)) = ({ tried }) else { _fsm::impossible() };
                    #failed
                }
            }
        }
    }

    /// A statement, and a `match` guard after it that holds for the way to match that the rule's guard accepted.
    pub(super) fn chosen_alternative(&self, id: RuleId) -> Option<(TokenStream, TokenStream)> {
        self.chart.rules[id].retries_guard().then(|| {
            let lane = number(self.plan.lane(id));
            let noted = if self.plan.shares_step(id) {
                rust!(step.alternatives[#lane])
            } else {
                rust!(call.notes().alternative)
            };
            (rust!(let mut alternative = #noted;), rust!(alternative.is_next()))
        })
    }

    /// Whether what a rule's `try` gives may borrow one parameter of the context while its actions use another.
    pub(super) fn lends_to_actions(&self, id: RuleId) -> bool {
        self.chart.rules[id].attempt.is_some() && !self.plan.shares_step(id)
    }

    /// A statement that takes the context once for a `try` and those actions, and then the value of the `try`.
    fn attempt(&self, value: &Code) -> [TokenStream; 2] {
        let splicer = Splicer { carrier: Carrier::Parameter, ..self.splicer() };
        [rust!(let _context = call.context();), splicer.value(value)]
    }

    /// An expression that returns from the method, handing an event back with `error`.
    pub(super) fn failed(&self, rule: &Rule, event: &TokenStream) -> TokenStream {
        let place = rule.attempt.as_ref().map_or(rule.syntax.span, |value| value.fragment.span());
        let error = rust_at!(place, _fsm::From::from(error));
        let reported = report(&rust!(_fsm::Rejected::failed(#event, self.state(), #error)));
        rust!(return #reported)
    }

    /// The result for an `event` that no rule takes.
    fn reject(&self) -> TokenStream {
        match self.plan.drives_itself() {
            true => report(&rust!(_fsm::Rejected::new(event, self.state(), call.reason(self)))),
            false => rust!(call.reject(self, event)),
        }
    }

    /// Runs a rule's `try … else`, if it has one, and its transition.
    fn fire(&self, id: RuleId, finish: Finish) -> TokenStream {
        let rule = &self.chart.rules[id];
        let firing = &self.program.rules[id];
        let succeeded = self.run(&firing.success, finish);
        let (Some(value), Some(failure)) = (&rule.attempt, &firing.failure) else { return succeeded };
        let mut failed = self.run(failure, finish);
        if let Some(applies) = self.applies(failure) {
            let stayed = [self.rearm(id), finish(None)];
            failed = rust!(if #applies { #failed } else { #(#stayed)* });
        }
        let [lent, value] = self.attempt(value);
        let success = bind_success(rule);
        let error = bind_failure(rule);
        rust! {
            #lent
            let tried = _fsm::attempt(#value);
            match tried {
                _fsm::Ok(success) => { #success #succeeded }
                _fsm::Err(failure) => { #error #failed }
            }
        }
    }

    /// A statement that fires a `when`, timer or `done` rule if it applies. `held` jumps away if it is to do nothing.
    pub(super) fn fire_if_applies(&self, id: RuleId, held: &TokenStream, finish: Finish) -> TokenStream {
        let firing = &self.program.rules[id];
        let index = number(id.0);
        let fired = self.fire(id, finish);
        let fired = rust!(call.fire(#index); #fired);
        let applies = self.applies(&firing.success);
        let if_applies =
            |then: TokenStream| applies.as_ref().map_or_else(|| then.clone(), |applies| rust!(if #applies { #then }));
        let Some(guard) = &self.chart.rules[id].guard else {
            // After a plain block, rustc would call the user's next rule unreachable.
            let applies = applies.unwrap_or_else(|| rust!(true));
            return rust!(#held if #applies { #fired });
        };
        match firing.guard_order {
            GuardOrder::First => {
                self.splicer().if_holds(guard, &[], TokenStream::from_iter([held.clone(), if_applies(fired)]))
            }
            GuardOrder::Last => {
                TokenStream::from_iter([held.clone(), if_applies(self.splicer().if_holds(guard, &[], fired))])
            }
            GuardOrder::WhileHeld => {
                let callers =
                    guard.atoms().into_iter().filter_map(Test::code).filter(|code| code.callees().next().is_some());
                let lent = Needs::of(callers).context;
                let mut shared = Needs::of(self.chart.rules[id].taking_lets()).context;
                shared.retain(|parameter| !lent.contains(parameter));
                self.splicer().if_holds(guard, &shared, TokenStream::from_iter([held.clone(), if_applies(fired)]))
            }
        }
    }
}

/// A `match` on which of the `runs` has the number `rule`.
pub fn by_range(runs: &[&[RuleId]], mut code: impl FnMut(&[RuleId]) -> TokenStream) -> TokenStream {
    let arms = runs.iter().map(|rules| {
        let [first, last] = [rules[0], rules[rules.len() - 1]].map(|rule| number(rule.0));
        let code = code(rules);
        rust!(#first..=#last => #code,)
    });
    rust!(match rule { #(#arms)* _ => _fsm::impossible() })
}

fn report(rejected: &TokenStream) -> TokenStream {
    rust!({ let rejected = #rejected; call.report(&rejected); _fsm::Err(rejected) })
}

fn result(stimulus: Stimulus, outcome: TokenStream) -> TokenStream {
    if stimulus == Stimulus::Always { outcome } else { rust!(_fsm::Ok(#outcome)) }
}

/// A binding that only the guard reads is not unused.
pub fn mark_guard_bindings(rule: &Rule) -> TokenStream {
    let bindings = guard_bindings(rule);
    rust!(#(let _ = &#bindings;)*)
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
