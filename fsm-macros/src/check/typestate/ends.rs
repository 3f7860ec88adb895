//! The leaves in which a call can end, given the leaf in which it begins.
//!
//! The answer is a type in the user's program, so it depends on no search limit, and errs towards "can": a Rust guard
//! goes either way each time, and an event that may be waiting may arrive at any later step of the call.

use std::collections::{BTreeMap, BTreeSet};

use super::{Call, Step};
use crate::check::logic::{Logic, Proposition, is_decisive, value_in};
use crate::check::shares_fields;
use crate::model::{
    Action, Chart, Code, Effect, EventId, Hook, Kind, ROOT, Route, Rule, Signal, StateId, Target, Trigger, Way,
};
use crate::syntax::ast::TargetKind;

/// What a rule is asked about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stimulus {
    Event(EventId),
    Done(StateId),
    Always,
}

type Waiting = BTreeSet<Stimulus>;

/// A point between two steps of a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    leaf: StateId,
    /// Whether the leaf is final, and its parent has yet to hear of it.
    owes_done: bool,
    /// Whether a `when` rule may still change the state in this frame.
    may_decide: bool,
}

/// The rules that may be chosen.
#[derive(Default)]
struct Choice<'c> {
    rules: Vec<&'c Rule<'c>>,
    /// Whether one of them always is.
    is_certain: bool,
}

impl Choice<'_> {
    fn may_refuse(&self) -> bool {
        let may_refuse =
            |rule: &&Rule| matches!(rule.trigger, Trigger::Defer) || rule.attempt.is_some() && rule.failure.is_none();
        !self.is_certain || self.rules.iter().any(may_refuse)
    }
}

pub struct Walk<'c> {
    chart: &'c Chart<'c>,
    logic: &'c Logic,
    is_frame: bool,
    /// All that may be waiting at each point reached.
    reached: BTreeMap<Point, Waiting>,
    unexplored: BTreeSet<Point>,
}

impl<'c> Walk<'c> {
    pub fn new(chart: &'c Chart<'c>, logic: &'c Logic) -> Self {
        Self { chart, logic, is_frame: false, reached: BTreeMap::new(), unexplored: BTreeSet::new() }
    }

    pub fn start(mut self) -> Vec<StateId> {
        let (chart, leaf) = (self.chart, self.chart.initial_leaf(ROOT));
        let waiting = chart.lineage(leaf).flat_map(|state| self.raised_by(&chart.states[state].enter)).collect();
        self.reach(Point { leaf, owes_done: chart.states[leaf].kind == Kind::Final, may_decide: false }, waiting);
        self.finish(leaf)
    }

    /// `None` if the call could only be refused or ignored.
    pub fn step(mut self, leaf: StateId, call: Call) -> Option<Step> {
        self.is_frame = call == Call::Update;
        let point = Point { leaf, owes_done: false, may_decide: self.is_frame };
        let Call::Send(event) = call else {
            self.reach(point, Waiting::new());
            return Some(Step { call, ends: self.finish(leaf), may_be_refused: false });
        };
        let choice = self.choose(leaf, Stimulus::Event(event));
        choice.rules.iter().find(|rule| !matches!(rule.trigger, Trigger::Ignore))?;
        choice.rules.iter().for_each(|rule| self.fire(point, rule, &Waiting::new()));
        Some(Step { call, ends: self.finish(leaf), may_be_refused: choice.may_refuse() })
    }

    /// A call that never returns is given `otherwise` for its end.
    fn finish(&mut self, otherwise: StateId) -> Vec<StateId> {
        let mut ends = BTreeSet::new();
        while let Some(point) = self.unexplored.pop_first() {
            ends.extend(self.explore(point).then_some(point.leaf));
        }
        if ends.is_empty() { vec![otherwise] } else { ends.into_iter().collect() }
    }

    fn reach(&mut self, point: Point, waiting: Waiting) {
        if self.reached.get(&point).is_none_or(|known| !waiting.is_subset(known)) {
            self.reached.entry(point).or_default().extend(waiting);
            self.unexplored.insert(point);
        }
    }

    /// Takes every step that can come next, and says whether the call can return here instead.
    fn explore(&mut self, point: Point) -> bool {
        let (chart, leaf) = (self.chart, point.leaf);
        if chart.finishes(leaf) {
            return true;
        }
        let mut waiting = self.reached[&point].clone();
        if self.is_frame {
            let states = chart.lineage(leaf).map(|state| &chart.states[state]);
            waiting.extend(states.flat_map(|state| [&state.update, &state.blend]).flat_map(|it| self.raised_by(it)));
        }
        let done = chart.states[leaf].parent.filter(|_| point.owes_done).map(Stimulus::Done);
        // What comes before `done` may leave the final state, and `done` still follows.
        let with_done: Waiting = waiting.iter().copied().chain(done).collect();

        let always = self.choose(leaf, Stimulus::Always);
        always.rules.iter().for_each(|rule| self.fire(point, rule, &with_done));
        if !always.may_refuse() {
            return false;
        }
        let mut rules: Vec<_> = waiting.iter().flat_map(|&stimulus| self.choose(leaf, stimulus).rules).collect();
        rules.extend(self.spontaneous(point));
        rules.iter().for_each(|rule| self.fire(point, rule, &with_done));

        let Some(done) = done else { return true };
        let (choice, point) = (self.choose(leaf, done), Point { owes_done: false, ..point });
        choice.rules.iter().for_each(|rule| self.fire(point, rule, &waiting));
        if choice.may_refuse() {
            self.reach(point, waiting);
        }
        false
    }

    /// The rules that time, or something that a state `use`s, may fire.
    fn spontaneous(&self, point: Point) -> impl Iterator<Item = &'c Rule<'c>> {
        let (chart, leaf) = (self.chart, point.leaf);
        let may_fire = move |rule: &Rule| match rule.trigger {
            Trigger::When => {
                let is_held = |targets: &[StateId]| targets.iter().all(|&target| chart.is_within(leaf, target));
                point.may_decide && !chart.held_targets(rule).is_some_and(is_held)
            }
            Trigger::After(_) | Trigger::Every(_) => self.is_frame,
            Trigger::Signal(Signal::Finished(_) | Signal::Failed(_)) => true,
            _ => false,
        };
        let rules = chart.lineage(leaf).flat_map(|state| chart.rules_of(state));
        let possible = rules.filter(move |&(id, _)| self.value(self.logic.condition(id, None), leaf) != Some(false));
        possible.map(|(_, rule)| rule).filter(move |rule| may_fire(rule))
    }

    fn choose(&self, leaf: StateId, stimulus: Stimulus) -> Choice<'c> {
        let (chart, mut choice) = (self.chart, Choice::default());
        for (id, rule) in chart.lineage(leaf).flat_map(|state| chart.rules_of(state)) {
            let event = match (stimulus, &rule.trigger) {
                (Stimulus::Event(event), _) if rule.matches(event) => Some(event),
                (Stimulus::Done(state), Trigger::Signal(Signal::Done(awaited))) if state == *awaited => None,
                (Stimulus::Always, Trigger::Always) => None,
                _ => continue,
            };
            let holds = self.value(self.logic.condition(id, event), leaf);
            choice.rules.extend((holds != Some(false)).then_some(rule));
            if holds == Some(true) && is_decisive(chart, rule) {
                choice.is_certain = true;
                break;
            }
        }
        choice
    }

    /// The value of a condition in `leaf`, unless it is for Rust to decide.
    fn value(&self, condition: &Proposition, leaf: StateId) -> Option<bool> {
        value_in(condition, &|state| self.chart.is_within(leaf, state))
    }

    fn fire(&mut self, point: Point, rule: &Rule, waiting: &Waiting) {
        let mut waiting = waiting.clone();
        waiting.extend(rule.attempt.iter().flat_map(raised));
        // The `else` of a `try` is not chosen, so it stays where it is if it is vetoed or has nowhere to return to.
        let may_stay = |target: &Target| self.chart.validate.is_some() || is_revert(target);
        let may_stay = rule.failure.as_ref().and_then(|failure| failure.target.as_ref()).is_some_and(may_stay);
        for effect in rule.effects() {
            waiting.extend(self.raised_in(&effect.actions));
            if effect.target.is_none() || may_stay {
                self.reach(point, waiting.clone());
            }
            let may_decide = point.may_decide && !matches!(rule.trigger, Trigger::When);
            self.leave(Point { may_decide, ..point }, rule, effect, &waiting);
        }
    }

    fn leave(&mut self, from: Point, rule: &Rule, effect: &Effect, waiting: &Waiting) {
        let (chart, Some(target)) = (self.chart, &effect.target) else { return };
        let mut waiting = waiting.clone();
        waiting.extend(target.values.iter().flat_map(|value| raised(&value.code)));
        waiting.extend(self.raised_by(&chart.changed));
        // Each change of state offers the deferred events again, so only those that this leaf defers can be waiting.
        let rules = chart.lineage(from.leaf).flat_map(|state| chart.rules_of(state));
        for (_, defer) in rules.filter(|(_, rule)| matches!(rule.trigger, Trigger::Defer)) {
            waiting.extend(chart.events.ids().filter(|&event| defer.matches(event)).map(Stimulus::Event));
        }
        for route in target.routes.iter().filter(|route| chart.is_within(from.leaf, route.source)) {
            for leaf in self.destinations(rule, target, route) {
                let exits = chart.lineage_below(from.leaf, route.domain).map(|state| &chart.states[state].exit);
                let entries = chart.lineage_below(leaf, route.domain).map(|state| &chart.states[state].enter);
                let raised = exits.chain(entries).flat_map(|hook| self.raised_by(hook));
                let waiting = raised.chain(waiting.iter().copied()).collect();
                self.reach(Point { leaf, owes_done: chart.states[leaf].kind == Kind::Final, ..from }, waiting);
            }
        }
    }

    fn destinations(&self, rule: &Rule, target: &Target, route: &Route) -> Vec<StateId> {
        let chart = self.chart;
        let Some(below) = route.restored_below else { return Vec::from_iter(chart.first_leaf_entered(route)) };
        let leaves = chart.descendants(below).filter(|&state| chart.is_leaf(state) && !chart.finishes(state));
        if let TargetKind::History { is_deep, .. } = target.syntax.kind {
            return leaves.filter(|&leaf| is_deep || chart.states[leaf].parent == Some(below)).collect();
        }
        let undoes = |way_in: &&Route| match rule.source {
            ROOT => way_in.way != Way::Revert,
            state => chart.interruptions(way_in).contains(&state),
        };
        let ways_in: Vec<_> = chart.routes().filter(|way_in| way_in.domain == below).filter(undoes).collect();
        let was_left = |state| ways_in.iter().any(|way_in| chart.may_leave(way_in, state));
        let shared: Vec<_> =
            chart.descendants(below).filter(|&state| shares_fields(chart, state) && was_left(state)).collect();
        let is_outside = |leaf| rule.source == ROOT || !chart.is_within(leaf, rule.source);
        let is_shared = |leaf| chart.lineage(leaf).any(|outer| shared.binary_search(&outer).is_ok());
        leaves.filter(|&leaf| is_outside(leaf) && was_left(leaf) || !shared.is_empty() && is_shared(leaf)).collect()
    }

    fn raised_by(&self, hook: &Option<Hook>) -> Vec<Stimulus> {
        hook.as_ref().map_or_else(Vec::new, |hook| self.raised_in(&hook.actions))
    }

    fn raised_in(&self, actions: &[Action]) -> Vec<Stimulus> {
        actions.iter().map(Action::code).flat_map(raised).collect()
    }
}

fn raised(code: &Code) -> Vec<Stimulus> {
    code.raises.iter().map(|&(event, _)| Stimulus::Event(event)).collect()
}

fn is_revert(target: &Target) -> bool {
    matches!(target.syntax.kind, TargetKind::Revert)
}
