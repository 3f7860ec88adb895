//! Chooses rules, and finds the route that each takes.

use super::Trial;
use super::memory::Undo;
use crate::check::logic::{Proposition, Term, is_plainly_true, is_possible};
use crate::lower::{Hold, Stimulus, Transition};
use crate::model::{EventId, Precondition, ROOT, Route, RuleId, StateId, Trigger};

/// How many earlier answers each guard is held to.
const ANSWERS: usize = 32;
/// How many terms the solver looks at in about the time of one trial.
const TERMS_PER_TRIAL: usize = 8;

pub(super) struct Chosen<'t> {
    pub rule: RuleId,
    /// `None` for a rule that does nothing, as a `when` whose targets are active already.
    pub taken: Option<Taken<'t>>,
}

pub(super) struct Taken<'t> {
    pub transition: &'t Transition<'t>,
    pub jump: Option<Jump>,
}

/// A route, with what it leaves and enters this time, in order.
pub struct Jump {
    /// Its position among the transition's routes.
    pub route: usize,
    pub domain: StateId,
    pub left: Vec<StateId>,
    pub entered: Vec<StateId>,
    /// The reverting states that will return to where it began.
    pub interruptions: Vec<StateId>,
    /// The return point that it uses up.
    pub undoes: Option<Undo>,
    /// The state whose history it restores.
    pub resumes: Option<StateId>,
}

impl<'t> Trial<'t> {
    /// Chooses in all regions. Of two rules that would leave the same state, the earlier stays.
    pub(super) fn choose(&mut self, stimulus: Stimulus) -> Vec<Chosen<'t>> {
        self.answers.clear();
        let mut chosen = Vec::new();
        let mut domains = Vec::new();
        self.choose_within(self.now.scope.unwrap_or(ROOT), stimulus, &mut chosen);
        if chosen.len() > 1 {
            chosen.retain(|chosen| self.claim(chosen, &mut domains));
        }
        chosen
    }

    pub(super) fn choose_for(&mut self, event: EventId) -> Vec<Chosen<'t>> {
        self.choose(Stimulus::Event(Some(event)))
    }

    /// Whether a region defers the event, and none takes it.
    pub(super) fn defers(&self, chosen: &[Chosen]) -> bool {
        let has = |wanted: fn(&Trigger) -> bool| chosen.iter().any(|one| wanted(&self.chart.rules[one.rule].trigger));
        has(|trigger| matches!(trigger, Trigger::Defer)) && !has(|trigger| matches!(trigger, Trigger::On))
    }

    /// Adds a rule's domains to those of its step, unless they conflict. No `try` has run yet, so its `else` counts too.
    fn claim(&mut self, chosen: &Chosen, domains: &mut Vec<StateId>) -> bool {
        let failure = self.program.rules[chosen.rule].failure.as_ref().filter(|failure| !failure.routes.is_empty());
        // Like the generated code, this looks for a route only if the domain depends on it.
        let failure = failure
            .and_then(|own| Route::common_domain(own.routes).or_else(|| self.resolve(own).map(|jump| jump.domain)));
        let own = chosen.taken.iter().flat_map(|taken| &taken.jump).map(|jump| jump.domain).chain(failure);
        let is_free = own.clone().all(|own| domains.iter().all(|&other| !self.chart.overlap(other, own)));
        domains.extend(own.filter(|_| is_free));
        is_free
    }

    fn choose_within(&mut self, state: StateId, stimulus: Stimulus, chosen: &mut Vec<Chosen<'t>>) {
        let chart = self.chart;
        let before = chosen.len();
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
        self.cost += self.chart.states[state].rules.len() / 32;
        self.program.asked(state, stimulus).find_map(|rule| self.consider(rule, stimulus.event()))
    }

    /// The rule, if it applies.
    pub(super) fn consider(&mut self, rule: RuleId, event: Option<EventId>) -> Option<Chosen<'t>> {
        if !self.decide(self.stepper.logic.condition(rule, event)) {
            return None;
        }
        let firing = &self.program.rules[rule];
        if firing.holds.iter().any(|hold| self.is_held(&firing.success, hold)) {
            return Some(Chosen { rule, taken: None });
        }
        Some(Chosen { rule, taken: Some(self.take(&firing.success)?) })
    }

    fn is_held(&mut self, transition: &Transition, hold: &Hold) -> bool {
        // A search of one region does not know the memory, and `resolve` notes that.
        let goes_that_way =
            |route| self.now.scope.is_none() && (0..route).all(|earlier| self.follow(transition, earlier).is_none());
        hold.route.is_none_or(goes_that_way) && hold.targets.iter().all(|&state| self.now.is_active(state))
    }

    /// `None` if the transition has nowhere to go, or is vetoed.
    pub(super) fn take(&mut self, transition: &'t Transition<'t>) -> Option<Taken<'t>> {
        if transition.is_internal() {
            return Some(Taken { transition, jump: None });
        }
        let jump = self.resolve(transition).filter(|_| self.is_allowed())?;
        Some(Taken { transition, jump: Some(jump) })
    }

    fn is_allowed(&mut self) -> bool {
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
        let chart = self.chart;
        let now = &self.now;
        let scope = self.now.scope.unwrap_or(ROOT);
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

    fn resolve(&mut self, transition: &Transition) -> Option<Jump> {
        if let Some(scope) = self.now.scope {
            let is_plain =
                |route: &Route| route.precondition == Precondition::Always && self.chart.is_within(route.domain, scope);
            self.is_lost |= !transition.routes.iter().all(is_plain);
        }
        (0..transition.routes.len()).find_map(|route| self.follow(transition, route))
    }

    /// The jump, if the precondition of the route at `position` holds.
    pub(super) fn follow(&mut self, transition: &Transition, position: usize) -> Option<Jump> {
        let route = &transition.routes[position];
        let origin = if route.precondition == Precondition::Revert { self.origin(transition.source) } else { None };
        let chart = self.chart;
        let now = &self.now;
        let (restored, undoes): (&[StateId], _) = match route.precondition {
            Precondition::Always => (&[], None),
            Precondition::Goto => now.is_active(route.domain).then_some((&[][..], None))?,
            Precondition::Resume { owner, child } => {
                let last =
                    if now.is_active(owner) { now.active_below(chart, owner) } else { now.history.get(&owner)? };
                child.is_none_or(|child| last[0] == child).then_some((last, None))?
            }
            Precondition::Revert => {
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
        let resumes = if let Precondition::Resume { owner, .. } = route.precondition { Some(owner) } else { None };
        Some(Jump { route: position, domain: route.domain, left, entered, interruptions, undoes, resumes })
    }
}
