//! Fires the rules that several regions chose together, phase by phase.

use proc_macro2::{Ident, Literal, TokenStream};

use super::events::peek;
use super::fire::{bind_failure, bind_success, mark_guard_bindings};
use super::method::{Method, Pieces, Takes};
use super::transition::Variable;
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::lower::{Phase, Sharing, Stimulus, Transition};
use crate::model::{ROOT, Route, RuleId, Trigger};
use crate::plan::{Helper, split};

/// The code of one rule.
#[derive(Default)]
struct Parts {
    /// Declares what passes from one phase to another.
    variables: TokenStream,
    /// Runs before any rule leaves a state.
    begin: TokenStream,
    phases: [TokenStream; Phase::ALL.len()],
}

/// The rules that share one place in `step`.
type Lane<'r> = &'r [(RuleId, Parts)];

impl Emitter<'_> {
    pub(super) fn microstep_type(&self) -> TokenStream {
        let width = number(self.plan.storage.width);
        rust!(_fsm::Microstep<#width>)
    }

    /// What choosing gives for the rules in `step`: a number that no rule has.
    pub(super) fn microstep_number(&self) -> Literal {
        number(self.chart.rules.len())
    }

    fn shared_rules(&self, stimulus: Stimulus) -> impl Iterator<Item = RuleId> + Clone {
        self.plan.asked_within(ROOT, stimulus).filter(|&rule| self.plan.shares_step(rule))
    }

    /// The domains below which a rule may leave everything: its own, and that of the `else` of its `try`.
    pub(super) fn claimed_domains(&self, id: RuleId) -> TokenStream {
        let moving = self.program.rules[id].transitions().filter(|transition| !transition.routes.is_empty());
        let claims =
            moving.map(|transition| match Route::common_domain(transition.routes).map(|own| self.domain(own)) {
                Some(domain) => rust!(_fsm::Some(#domain)),
                None => {
                    let course = self.invoke(Helper::Course(transition.origin), rust!());
                    rust!(#course.map(|course| course.domain))
                }
            });
        rust!([#(#claims),*])
    }

    /// Whether the rules in `step` defer the event. `None` if that cannot be.
    pub(super) fn microstep_defers(&self, stimulus: Stimulus) -> Option<TokenStream> {
        let can_defer =
            self.shared_rules(stimulus).any(|rule| matches!(self.chart.rules[rule].trigger, Trigger::Defer));
        can_defer.then(|| self.invoke(Helper::Defers, rust!(step)))
    }

    pub(super) fn defers(&self) -> Method {
        let any = |is_wanted: fn(&Trigger) -> bool| {
            let rules = self.shared_rules(Stimulus::ANY_EVENT).filter(|&id| is_wanted(&self.chart.rules[id].trigger));
            let rules: Vec<_> = rules.map(|id| number(id.0)).collect();
            (!rules.is_empty()).then(|| rust!(step.iter().any(|rule| _fsm::matches!(rule, #(#rules)|*))))
        };
        let defers = any(|trigger| matches!(trigger, Trigger::Defer));
        let takes = any(|trigger| matches!(trigger, Trigger::On)).into_iter();
        let step = self.microstep_type();
        Method::new("Whether a region defers the event, and none takes it.", rust!(#defers #(&& !#takes)*))
            .taking(rust!(step: &#step))
            .returning(rust!(_fsm::bool))
    }

    /// Statements that fire the rules in `step`, and then the outcome.
    pub(super) fn fire_microstep(&self, stimulus: Stimulus, pieces: &mut Pieces) -> TokenStream {
        // Whether a `try … else` moves is not known when it is chosen.
        let notes_moves = self.shared_rules(stimulus).any(|id| self.program.rules[id].failure.is_some());
        let mut rules: Vec<_> = self.shared_rules(stimulus).map(|id| (id, self.rule_parts(id, notes_moves))).collect();
        rules.sort_by_key(|&(id, _)| self.plan.lane(id));
        let lanes: Vec<Lane> = rules.chunk_by(|one, other| self.plan.lane(one.0) == self.plan.lane(other.0)).collect();
        let reversed: Vec<Lane> = lanes.iter().rev().copied().collect();
        let mut phases = self.each_lane(&lanes, notes_moves, &|parts| &parts.begin, pieces);
        for phase in Phase::ALL {
            let lanes = if phase == Phase::Exit { &reversed } else { &lanes };
            phases.extend(self.each_lane(lanes, notes_moves, &|parts| &parts.phases[phase as usize], pieces));
        }
        let deferred = self.microstep_defers(stimulus).map(|defers| {
            let kept = self.invoke(Helper::Defer, rust!(event, place));
            rust!(if #defers { #kept; return _fsm::Ok(_fsm::Outcome::Deferred); })
        });
        let event = only_if(stimulus != Stimulus::Always, || rust!(let mut event = _fsm::Some(event);));
        let variables = rules.iter().map(|(_, parts)| &parts.variables);
        let outcome = if notes_moves { rust!(_fsm::Stayed) } else { rust!(step.outcome()) };
        let slots = &self.names.storage;
        let vacant = self.vacant_storage();
        rust! {
            for rule in step.iter() { call.fire(rule); }
            #deferred #event
            let mut next: #slots = #vacant;
            let mut outcome = #outcome;
            #(#variables)* #phases
            outcome
        }
    }

    /// Runs one part of the rule that each of the lanes holds.
    fn each_lane(
        &self,
        lanes: &[Lane],
        notes_moves: bool,
        part: &dyn Fn(&Parts) -> &TokenStream,
        pieces: &mut Pieces,
    ) -> TokenStream {
        let run = |lane: &Lane| {
            let (rules, codes): (Vec<_>, Vec<_>) =
                lane.iter().map(|(id, parts)| (number(id.0), part(parts))).filter(|(_, code)| !code.is_empty()).unzip();
            let lane = number(self.plan.lane(lane[0].0));
            only_if(
                !rules.is_empty(),
                || rust!(match step.lanes[#lane] { #(_fsm::Some(#rules) => { #codes })* _ => {} }),
            )
        };
        let runs = split(lanes, |lane| lane.len());
        let print = |lanes: &&[Lane]| {
            let code: TokenStream = lanes.iter().map(run).collect();
            let mut rules = lanes.iter().copied().flatten();
            if runs.len() == 1
                || code.is_empty()
                || notes_moves
                || !rules.all(|(id, parts)| self.stands_alone(*id, parts))
            {
                return code;
            }
            let step = self.microstep_type();
            let method =
                Method::new("Runs one phase of a microstep in some of the regions.", code).taking(rust!(step: &#step));
            let piece = self.piece("step", Takes::Step, &rust!(step), method, pieces);
            rust!(#piece;)
        };
        runs.iter().map(print).collect()
    }

    /// Whether a rule's parts need none of the microstep's variables.
    fn stands_alone(&self, id: RuleId, parts: &Parts) -> bool {
        let rule = &self.chart.rules[id];
        let mut built = rule.routes().flat_map(|route| route.built());
        parts.variables.is_empty()
            && rule.bindings().is_empty()
            && built.all(|state| self.chart.states[state].fields.is_empty())
    }

    fn transition_parts(&self, transition: &Transition, notes_moves: bool) -> Parts {
        let phases = Phase::ALL.map(|phase| self.lines(transition, transition.phase(phase)));
        let mut parts = Parts { phases, ..Parts::default() };
        for Variable { name, value, placeholder } in self.variables(transition) {
            parts.variables.extend(rust!(let mut #name = #placeholder;));
            parts.begin.extend(value.map(|value| rust!(#name = #value;)));
        }
        let moved = only_if(notes_moves && !transition.is_internal(), || rust!(outcome = _fsm::Moved;));
        parts.phases[Phase::Finish as usize].extend(moved);
        parts
    }

    /// A rule's parts, with its bindings and both ends of its `try`.
    fn rule_parts(&self, id: RuleId, notes_moves: bool) -> Parts {
        let rule = &self.chart.rules[id];
        let firing = &self.program.rules[id];
        let mut parts = self.transition_parts(&firing.success, notes_moves);
        if let Some(value) = &rule.attempt {
            parts = self.attempt_parts(id, &self.splicer().value(value), &parts);
        }
        let actions = &mut parts.phases[Phase::Act as usize];
        if rule.bindings().is_empty() || actions.is_empty() {
            return parts;
        }
        // The guard and the `try` see the payload through patterns of their own.
        let is_tried =
            |name: &&Ident| rule.attempt.iter().any(|code| code.fragment.mentions(&crate::syntax::name_of(name)));
        let tried = rule.bindings().iter().filter(is_tried);
        let guarded = mark_guard_bindings(rule);
        let bound = rust!(#guarded #(let _ = &#tried;)* #actions);
        let pattern = self.full_pattern(rule);
        let event = if firing.sharing == Sharing::Payload { rust!(event) } else { rust!(event.take()) };
        *actions = match self.chosen_alternative(id) {
            Some((count, is_chosen)) => {
                rust!(#count match #event { _fsm::Some(#pattern) if #is_chosen => { #bound } _ => _fsm::impossible() })
            }
            None => rust!(let _fsm::Some(#pattern) = #event else { _fsm::impossible() }; #bound),
        };
        parts
    }

    /// `succeeded` says which transition runs, and stays `None` if the one after a failure is vetoed.
    fn attempt_parts(&self, id: RuleId, value: &TokenStream, success: &Parts) -> Parts {
        let rule = &self.chart.rules[id];
        let firing = &self.program.rules[id];
        let [tried, succeeded] = ["tried", "succeeded"].map(|name| self.variable(&firing.success, name));
        let mut attempt = rust!(#tried = _fsm::Some(_fsm::attempt(#value)););
        if !rule.bindings().is_empty() {
            let pattern = self.full_pattern(rule);
            let (count, is_chosen) = self.chosen_alternative(id).unzip();
            let peek = peek(&rust!(event), rust!(_fsm::Some(#pattern)), is_chosen, &attempt);
            attempt = rust!(#count #peek);
        }
        let failure = firing.failure.as_ref().map(|own| self.transition_parts(own, true)).unwrap_or_default();
        let [begin, begin_failure] = [&success.begin, &failure.begin];
        let failed = match firing.failure.as_ref().map(|own| self.applies(own).unwrap_or_else(|| rust!(true))) {
            Some(applies) => rust!(if #applies { #succeeded = _fsm::Some(false); #begin_failure }),
            None => {
                let failed = self.failed(rule, &rust!(event));
                rust!(let (_fsm::Some(_fsm::Err(error)), _fsm::Some(event)) = (#tried, event) else { _fsm::impossible() }; #failed;)
            }
        };
        let either = |phase: Phase| {
            let [success, failure] = [success, &failure].map(|parts| &parts.phases[phase as usize]);
            let [value, error] = [bind_success(rule), bind_failure(rule)];
            match phase {
                Phase::Act => rust!(match #tried.take() {
                    _fsm::Some(_fsm::Ok(success)) => { #value #success }
                    _fsm::Some(_fsm::Err(failure)) if #succeeded.is_some() => { #error #failure }
                    _ => {}
                }),
                _ if success.is_empty() && failure.is_empty() => TokenStream::new(),
                _ => {
                    rust!(match #succeeded { _fsm::Some(true) => { #success } _fsm::Some(false) => { #failure } _fsm::None => {} })
                }
            }
        };
        let variables = [&success.variables, &failure.variables];
        Parts {
            variables: rust!(let mut #tried = _fsm::None; let mut #succeeded = _fsm::None; #(#variables)*),
            begin: rust! {
                #attempt
                if _fsm::matches!(#tried, _fsm::Some(_fsm::Ok(_))) { #succeeded = _fsm::Some(true); #begin } else { #failed }
            },
            phases: Phase::ALL.map(either),
        }
    }
}
