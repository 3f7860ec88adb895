//! Chooses rules, and finds the route that each takes.

use super::Trial;
use super::memory::Undo;
use crate::check::logic::{Proposition, Term, is_plainly_true, is_possible};
use crate::model::{
    Action, Code, Effect, EventId, ROOT, Route, Rule, RuleId, Signal, StateId, Target, Trigger, Way, sorted,
};

/// How many earlier answers each guard is held to.
const ANSWERS: usize = 32;
/// How many terms the solver looks at in about the time of one trial.
const TERMS_PER_TRIAL: usize = 8;

#[derive(Clone, Copy)]
pub(super) enum Stimulus {
    Event(EventId),
    Always,
    When,
    Signal(Signal),
}

pub(super) struct Chosen<'t> {
    pub rule: RuleId,
    /// `None` for a `when` whose targets are active already.
    pub effect: Option<&'t Effect<'t>>,
    pub jump: Option<Jump>,
}

/// A route, with what it leaves and enters this time, in order.
pub struct Jump {
    pub domain: StateId,
    pub left: Vec<StateId>,
    pub entered: Vec<StateId>,
    /// The reverting states that will return to where it began.
    pub interruptions: Vec<StateId>,
    /// The return point that it uses up.
    pub undoes: Option<Undo>,
    /// The state whose history it restores.
    pub resumes: Option<StateId>,
    /// The positions of the target's values that it computes.
    pub values: Vec<usize>,
}

impl<'t> Chosen<'t> {
    /// Its actions, then the values for the route that it takes.
    pub fn code(&self) -> Vec<&'t Code<'t>> {
        let Some(effect) = self.effect else { return Vec::new() };
        let taken = effect.target.iter().zip(&self.jump);
        let values = taken.flat_map(|(target, jump)| jump.values.iter().map(|&index| &target.values[index].code));
        effect.actions.iter().map(Action::code).chain(values).collect()
    }
}

impl Stimulus {
    fn triggers(self, rule: &Rule) -> bool {
        match (self, &rule.trigger) {
            (Self::Event(event), _) => rule.matches(event),
            (Self::Signal(signal), Trigger::Signal(awaited)) => signal == *awaited,
            (Self::Always, Trigger::Always) | (Self::When, Trigger::When) => true,
            _ => false,
        }
    }
}

impl<'t> Trial<'t> {
    /// Chooses in all regions. Of two rules that would leave the same state, the earlier stays.
    pub(super) fn choose(&mut self, stimulus: Stimulus) -> Vec<Chosen<'t>> {
        self.answers.clear();
        let (mut chosen, mut domains) = (Vec::new(), Vec::new());
        self.choose_within(self.now.scope.unwrap_or(ROOT), stimulus, &mut chosen);
        if chosen.len() > 1 {
            chosen.retain(|chosen| self.claim(chosen, &mut domains));
        }
        chosen
    }

    pub(super) fn choose_for(&mut self, event: EventId) -> Vec<Chosen<'t>> {
        self.choose(Stimulus::Event(event))
    }

    /// Whether a region defers the event, and none takes it.
    pub(super) fn defers(&self, chosen: &[Chosen]) -> bool {
        let has = |wanted: fn(&Trigger) -> bool| chosen.iter().any(|one| wanted(&self.chart.rules[one.rule].trigger));
        has(|trigger| matches!(trigger, Trigger::Defer)) && !has(|trigger| matches!(trigger, Trigger::On))
    }

    /// Adds a rule's domains to those of its step, unless they conflict. No `try` has run yet, so its `else` counts too.
    fn claim(&mut self, chosen: &Chosen, domains: &mut Vec<StateId>) -> bool {
        let rule = &self.chart.rules[chosen.rule];
        let failure = rule.failure.as_ref().and_then(|failure| {
            let target = failure.target.as_ref().filter(|target| !target.routes.is_empty())?;
            // Like the generated code, this looks for a way only if the domain depends on it.
            Route::common_domain(&target.routes).or_else(|| self.resolve(rule.source, target).map(|jump| jump.domain))
        });
        let own = chosen.jump.iter().map(|jump| jump.domain).chain(failure);
        let is_free = own.clone().all(|own| domains.iter().all(|&other| !self.chart.overlap(other, own)));
        domains.extend(own.filter(|_| is_free));
        is_free
    }

    fn choose_within(&mut self, state: StateId, stimulus: Stimulus, chosen: &mut Vec<Chosen<'t>>) {
        let (chart, before) = (self.chart, chosen.len());
        if chart.is_parallel(state) {
            chart.states[state].children.iter().for_each(|&region| self.choose_within(region, stimulus, chosen));
        } else if !chart.is_leaf(state) {
            self.choose_within(self.now.active_below(chart, state)[0], stimulus, chosen);
        }
        if chosen.len() == before {
            chosen.extend(self.choose_in(state, stimulus));
        }
    }

    pub(super) fn choose_in(&mut self, state: StateId, stimulus: Stimulus) -> Option<Chosen<'t>> {
        let chart = self.chart;
        self.cost += chart.states[state].rules.len() / 32;
        let event = if let Stimulus::Event(event) = stimulus { Some(event) } else { None };
        chart.rules_of(state).filter(|(_, rule)| stimulus.triggers(rule)).find_map(|(id, _)| self.consider(id, event))
    }

    /// The rule, if it applies.
    pub(super) fn consider(&mut self, id: RuleId, event: Option<EventId>) -> Option<Chosen<'t>> {
        let (rule, condition) = (&self.chart.rules[id], self.stepper.logic.condition(id, event));
        if !self.decide(condition) {
            return None;
        }
        let chart = self.chart;
        let falls_back = |_: &&[StateId]| {
            let mut others = rule.effect.target.iter().flat_map(|target| target.routes.iter().rev().skip(1));
            // A search of one region does not know the memory, and `resolve` notes that.
            self.now.scope.is_none() && others.all(|route| self.follow(rule.source, route).is_none())
        };
        let mut held = chart.held_targets(rule).into_iter().chain(chart.held_fallback(rule).filter(falls_back));
        if held.any(|held| held.iter().all(|&state| self.now.is_active(state))) {
            return Some(Chosen { rule: id, effect: None, jump: None });
        }
        self.take(id, &rule.effect)
    }

    /// One of a rule's effects, unless it has nowhere to go or is vetoed.
    pub(super) fn take(&mut self, rule: RuleId, effect: &'t Effect<'t>) -> Option<Chosen<'t>> {
        let jump = match &effect.target {
            Some(target) => Some(self.resolve(self.chart.rules[rule].source, target).filter(|_| self.is_allowed())?),
            None => None,
        };
        Some(Chosen { rule, effect: Some(effect), jump })
    }

    pub(super) fn is_allowed(&mut self) -> bool {
        // The validator is asked afresh about each transition.
        let answers = std::mem::take(&mut self.answers);
        let is_allowed = self.stepper.logic.validate.as_ref().is_none_or(|validate| self.decide(validate));
        self.answers = answers;
        is_allowed
    }

    /// Goes each way that agrees with the active states, and with the answers so far.
    fn decide(&mut self, condition: &'t Proposition) -> bool {
        self.cost += 1;
        if is_plainly_true(condition) {
            return true;
        }
        let (chart, now, scope) = (self.chart, &self.now, self.now.scope.unwrap_or(ROOT));
        let mut terms = 0;
        self.answers.insert(0, (condition, false));
        let [can_fail, can_hold] = [false, true].map(|value| {
            self.answers[0].1 = value;
            let known = |term| {
                terms += 1;
                let Term::In(state) = term else { return None };
                chart.is_within(state, scope).then(|| now.is_active(state))
            };
            is_possible(chart, &self.answers, scope, known)
        });
        self.cost += terms / TERMS_PER_TRIAL;
        let value = if can_fail && can_hold { self.choices.flip() } else { can_hold };
        self.answers[0].1 = value;
        self.answers.truncate(ANSWERS);
        value
    }

    fn resolve(&mut self, source: StateId, target: &Target) -> Option<Jump> {
        if let Some(scope) = self.now.scope {
            let is_plain = |route: &Route| route.way == Way::Always && self.chart.is_within(route.domain, scope);
            self.is_lost |= !target.routes.iter().all(is_plain);
        }
        target.routes.iter().find_map(|route| self.follow(source, route))
    }

    /// The jump, if the route's condition holds.
    pub(super) fn follow(&mut self, source: StateId, route: &Route) -> Option<Jump> {
        let origin = if route.way == Way::Revert { self.origin(source) } else { None };
        let (chart, now) = (self.chart, &self.now);
        let (restored, undoes): (&[StateId], _) = match route.way {
            Way::Always => (&[], None),
            Way::Goto => now.is_active(route.domain).then_some((&[][..], None))?,
            Way::Resume { owner, child } => {
                let last =
                    if now.is_active(owner) { now.active_below(chart, owner) } else { now.history.get(&owner)? };
                child.is_none_or(|child| last[0] == child).then_some((last, None))?
            }
            Way::Revert => {
                let (undo, point) = origin.as_ref()?;
                (point.domain == route.domain).then_some((&point.left[..], Some(*undo)))?
            }
        };
        let mut entered = route.entered.clone();
        if route.restored_below.is_some() {
            entered.extend(restored);
            entered.sort_unstable();
        }
        let mut interruptions = chart.interruptions(route);
        interruptions.retain(|&state| !now.is_active(state));
        let left = now.active_below(chart, route.domain).to_vec();
        let resumes = if let Way::Resume { owner, .. } = route.way { Some(owner) } else { None };
        Some(Jump {
            domain: route.domain,
            left,
            entered,
            interruptions,
            undoes,
            resumes,
            values: sorted(route.supplied.iter().map(|&(_, index)| index).collect()),
        })
    }
}
