//! Fires the rules that several regions chose together: all exits, then all actions, then all entries.

use proc_macro2::{Ident, TokenStream};

use super::fire::{bind_failure, bind_success};
use super::method::{Method, Takes};
use super::rules::{Pick, Stimulus, split};
use super::transition::{Parts, Transition};
use super::{Emitter, only_if};
use crate::emit::shared::{local, number};
use crate::model::{Route, Rule, RuleId, Trigger};
use crate::plan::Sharing;

/// The rules that share one place in `chosen`.
type Lane<'r> = &'r [(RuleId, Parts)];

/// Picks one of a rule's parts, or none.
type Part<'p> = &'p dyn Fn(RuleId, &Parts) -> Option<TokenStream>;

impl Emitter<'_, '_> {
    /// The domains below which a rule may leave everything: its own, and that of the `else` of its `try`.
    pub(super) fn claimed_domains(&self, id: RuleId) -> TokenStream {
        let claim = |transition: &Transition| match Route::common_domain(transition.routes) {
            None if transition.routes.is_empty() => None,
            Some(domain) => {
                let domain = self.domain(domain);
                Some(rust!(_fsm::Some(#domain)))
            }
            None => {
                let way = self.way(transition);
                Some(rust!(#way.map(|way| way.domain)))
            }
        };
        let (main, failure) = self.transitions(id);
        let claims = [Some(main), failure].into_iter().flatten().filter_map(|transition| claim(&transition));
        rust!([#(#claims),*])
    }

    /// Whether the rules in `chosen` defer the event: one does, and none takes it. `None` if that cannot be.
    pub(super) fn defers_together(&self, stimulus: Stimulus) -> Option<TokenStream> {
        let any = |is_wanted: fn(&Trigger) -> bool| {
            let rules =
                self.rules_for(stimulus).filter(|&id| self.is_joint(id) && is_wanted(&self.chart.rules[id].trigger));
            let picks: Vec<TokenStream> = rules.map(|id| self.pick(stimulus, Pick::Rule(id))).collect();
            (!picks.is_empty()).then(|| rust!(chosen.iter().any(|rule| _fsm::matches!(rule, #(#picks)|*))))
        };
        let defers = any(|trigger| matches!(trigger, Trigger::Defer))?;
        Some(self.call("defers", Takes::Nothing, rust!(chosen), || {
            let (takes, chosen) =
                (any(|trigger| matches!(trigger, Trigger::On)).into_iter(), self.chosen_type(stimulus));
            Method::new("Whether a region defers the event, and none takes it.", rust!(#defers #(&& !#takes)*))
                .taking(rust!(chosen: &#chosen))
                .returning(rust!(_fsm::bool))
        }))
    }

    /// A rule's place in `chosen`. Rules that can fire together have different ones, in the order of their regions.
    pub(super) fn lane(&self, rule: RuleId) -> usize {
        self.plan.storage.places[self.chart.rules[rule].source].lane
    }

    /// An expression that fires the rules in `chosen`, and gives the outcome.
    pub(super) fn fire_together(&self, stimulus: Stimulus) -> TokenStream {
        let joint = || self.rules_for(stimulus).filter(|&id| self.is_joint(id));
        // Whether a `try … else` moves is not known when it is chosen.
        let notes_moves = joint().any(|id| self.chart.rules[id].failure.is_some());
        let mut rules: Vec<(RuleId, Parts)> = joint().map(|id| (id, self.joint_parts(id, notes_moves))).collect();
        rules.sort_by_key(|&(id, _)| self.lane(id));
        let lanes: Vec<Lane> = rules.chunk_by(|one, other| self.lane(one.0) == self.lane(other.0)).collect();
        let reversed: Vec<Lane> = lanes.iter().rev().copied().collect();
        let forward = |part: Part| self.each_lane(stimulus, &lanes, notes_moves, part);
        let steps = [
            rust!(for rule in chosen.iter() {
                _hooks.on_rule(_context, rule as _fsm::usize);
            }),
            forward(&|_, parts| Some(parts.begin.clone())),
            self.each_lane(stimulus, &reversed, notes_moves, &|_, parts| Some(parts.exits.clone())),
            forward(&|_, parts| Some(parts.actions.clone())),
            // The other swaps ask which states are active, so the machine must be whole before them.
            forward(&|_, parts| Some(parts.refill.clone())),
            only_if(self.plan.can_poison, || rust!(self.poisoned = false;)),
            // A new return point could push out the one that a revert is about to take.
            forward(&|_, parts| Some(parts.swap_back.clone())),
            forward(&|_, parts| Some(parts.swap.clone())),
            forward(&|_, parts| Some(parts.entries.clone())),
            forward(&|_, parts| Some(parts.end.clone())),
        ];
        let deferred = self.defers_together(stimulus).map(|defers| {
            let kept = self.defer();
            rust!(if #defers {
                for rule in chosen.iter() { _hooks.on_rule(_context, rule as _fsm::usize); }
                #kept
                return _fsm::Ok(_fsm::Outcome::Deferred);
            })
        });
        let event = only_if(stimulus == Stimulus::Event, || rust!(let mut event = _fsm::Some(event);));
        let (variables, vacant) = (rules.iter().map(|(_, parts)| &parts.variables), self.vacant_storage());
        let outcome = if notes_moves { rust!(_fsm::Stayed) } else { rust!(chosen.outcome()) };
        let slots = &self.names.storage;
        rust!(#deferred #event let (mut next, mut outcome): (#slots, _) = (#vacant, #outcome); #(#variables)* #(#steps)* outcome)
    }

    /// Runs one part of the rule that each of the lanes holds.
    fn each_lane(&self, stimulus: Stimulus, lanes: &[Lane], notes_moves: bool, part: Part) -> TokenStream {
        let run = |lane: &Lane| {
            let arm = |(id, parts): &(RuleId, Parts)| {
                let code = part(*id, parts).filter(|code| !code.is_empty())?;
                let pick = self.pick(stimulus, Pick::Rule(*id));
                Some(rust!(_fsm::Some(#pick) => { #code }))
            };
            let (arms, lane): (TokenStream, _) = (lane.iter().filter_map(arm).collect(), number(self.lane(lane[0].0)));
            only_if(!arms.is_empty(), || rust!(match chosen.lanes[#lane] { #arms _ => {} }))
        };
        let pieces = split(lanes, |lane| lane.len());
        let piece = |lanes: &&[Lane]| {
            let code: TokenStream = lanes.iter().map(run).collect();
            let is_separable =
                !notes_moves && lanes.iter().copied().flatten().all(|(id, parts)| self.stands_alone(*id, parts));
            if pieces.len() == 1 || code.is_empty() || !is_separable {
                return code;
            }
            let call = self.call_piece("step", Takes::Step, rust!(chosen), || {
                let chosen = self.chosen_type(stimulus);
                Method::new("Runs one part of a joint step in some of the regions.", code)
                    .taking(rust!(chosen: &#chosen))
            });
            rust!(#call;)
        };
        pieces.iter().map(piece).collect()
    }

    /// Whether a rule's parts need none of the step's variables.
    fn stands_alone(&self, id: RuleId, parts: &Parts) -> bool {
        let rule = &self.chart.rules[id];
        let mut built = rule.routes().flat_map(|route| route.built());
        parts.variables.is_empty()
            && rule.bindings().is_empty()
            && built.all(|state| self.chart.states[state].fields.is_empty())
    }

    /// A rule's parts, with its bindings and both ends of its `try`.
    fn joint_parts(&self, id: RuleId, notes_moves: bool) -> Parts {
        let (rule, (main, failure)) = (&self.chart.rules[id], self.transitions(id));
        let mut parts = if notes_moves { self.parts_ending(&main) } else { self.parts(&main) };
        if let Some(value) = &rule.attempt {
            parts = self.attempt_parts(id, &self.splicer().value(value), parts, failure.as_ref());
        }
        if !rule.bindings().is_empty() && !parts.actions.is_empty() {
            let (pattern, used, actions) = (self.full_pattern(rule), self.mark_joint_bindings(rule), &parts.actions);
            let event = if self.plan.sharing[id] == Sharing::Payload { rust!(event) } else { rust!(event.take()) };
            parts.actions = match self.chosen_alternative(id) {
                Some((count, is_chosen)) => {
                    rust!(#count match #event { _fsm::Some(#pattern) if #is_chosen => { #used #actions } _ => _fsm::impossible() })
                }
                None => rust!(let _fsm::Some(#pattern) = #event else { _fsm::impossible() }; #used #actions),
            };
        }
        parts
    }

    fn parts_ending(&self, transition: &Transition) -> Parts {
        let mut parts = self.parts(transition);
        parts.end.extend(only_if(!transition.is_internal, || rust!(outcome = _fsm::Moved;)));
        parts
    }

    /// The guard and the `try` see the payload through patterns of their own.
    fn mark_joint_bindings(&self, rule: &Rule) -> TokenStream {
        let is_tried =
            |name: &&Ident| rule.attempt.iter().any(|code| code.fragment.mentions(&crate::syntax::name_of(name)));
        let (guarded, tried) = (self.mark_guard_bindings(rule), rule.bindings().iter().filter(is_tried));
        rust!(#guarded #(let _ = &#tried;)*)
    }

    /// `succeeded` says which transition runs, and stays `None` if the one after a failure is vetoed.
    fn attempt_parts(&self, id: RuleId, value: &TokenStream, main: Parts, failure: Option<&Transition>) -> Parts {
        let rule = &self.chart.rules[id];
        let [tried, succeeded] =
            ["tried", "succeeded"].map(|name| local(&format!("{name}_{}_{}", self.rule_snake(id), id.0)));
        let mut attempt = rust!(#tried = _fsm::Some(_fsm::attempt(#value)););
        if !rule.bindings().is_empty() {
            let pattern = self.full_pattern(rule);
            let (count, is_chosen) = self.chosen_alternative(id).unzip();
            let peek = Self::peek(&rust!(event), &rust!(_fsm::Some(#pattern)), is_chosen, &attempt);
            attempt = rust!(#count #peek);
        }
        let other = failure.map(|failure| self.parts_ending(failure)).unwrap_or_default();
        let failed = match failure {
            None => {
                let failed = self.failed(rule, &rust!(event));
                rust!(let (_fsm::Some(_fsm::Err(error)), _fsm::Some(event)) = (#tried, event) else { _fsm::impossible() }; #failed;)
            }
            Some(failure) => {
                let (applies, begin) =
                    (if failure.is_internal { rust!(true) } else { self.applies(failure, false) }, &other.begin);
                rust!(if #applies { #succeeded = _fsm::Some(false); #begin })
            }
        };
        let either = |part: fn(&Parts) -> &TokenStream| {
            let (main, other) = (part(&main), part(&other));
            only_if(
                !main.is_empty() || !other.is_empty(),
                || rust!(match #succeeded { _fsm::Some(true) => { #main } _fsm::Some(false) => { #other } _fsm::None => {} }),
            )
        };
        let (variables, begin) = ([&main.variables, &other.variables], &main.begin);
        let (value, error, actions, other_actions) =
            (bind_success(rule), bind_failure(rule), &main.actions, &other.actions);
        Parts {
            variables: rust!(let (mut #tried, mut #succeeded) = (_fsm::None, _fsm::None); #(#variables)*),
            begin: rust! {
                #attempt
                if _fsm::matches!(#tried, _fsm::Some(_fsm::Ok(_))) { #succeeded = _fsm::Some(true); #begin } else { #failed }
            },
            exits: either(|parts| &parts.exits),
            actions: rust! {
                match #tried.take() {
                    _fsm::Some(_fsm::Ok(success)) => { #value #actions }
                    _fsm::Some(_fsm::Err(failure)) if #succeeded.is_some() => { #error #other_actions }
                    _ => {}
                }
            },
            refill: either(|parts| &parts.refill),
            swap_back: either(|parts| &parts.swap_back),
            swap: either(|parts| &parts.swap),
            entries: either(|parts| &parts.entries),
            end: either(|parts| &parts.end),
        }
    }
}
