//! The leaves in which a call can end, given the leaf in which it begins.
//!
//! The answer is a type in the user's program, so it depends on no search limit, and errs towards "can": a Rust guard
//! goes either way each time, and an event that may be waiting may arrive at any later step of the call.

use std::collections::{BTreeMap, BTreeSet};

use super::{Input, TypedCall};
use crate::check::logic::{Logic, Proposition, is_decisive, value_in};
use crate::check::shares_fields;
use crate::lower::{Op, Program, Stimulus, Transition};
use crate::model::{Chart, Code, Hook, Kind, Precondition, ROOT, Route, RuleId, Signal, StateId, Trigger};

use crate::syntax::ast::TargetKind;

type Waiting = BTreeSet<Stimulus>;

/// A moment between two steps of a call.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Moment {
    leaf: StateId,
    /// Whether the leaf is final, and its parent has yet to hear of it.
    owes_done: bool,
    /// Whether a `when` rule may still change the state in this frame.
    may_decide: bool,
}

/// The rules that may be chosen.
struct Choice {
    rules: Vec<RuleId>,
    /// Whether it can be that none of them takes what it is asked about.
    may_refuse: bool,
}

pub struct Ends<'c> {
    program: &'c Program<'c>,
    chart: &'c Chart<'c>,
    logic: &'c Logic,
    is_frame: bool,
    /// All that may be waiting at each moment reached.
    reached: BTreeMap<Moment, Waiting>,
    unexplored: BTreeSet<Moment>,
}

impl<'c> Ends<'c> {
    pub fn new(program: &'c Program<'c>, logic: &'c Logic) -> Self {
        Self {
            program,
            chart: program.chart,
            logic,
            is_frame: false,
            reached: BTreeMap::new(),
            unexplored: BTreeSet::new(),
        }
    }

    pub fn start(mut self) -> Vec<StateId> {
        let leaf = self.chart.initial_leaf(ROOT);
        let waiting = self.raised_along(&self.program.start, Some(0), leaf, leaf);
        self.reach(Moment { leaf, owes_done: self.chart.states[leaf].kind == Kind::Final, may_decide: false }, waiting);
        self.finish(leaf)
    }

    /// `None` if the call could only be refused or ignored.
    pub fn call(mut self, leaf: StateId, input: Input) -> Option<TypedCall> {
        self.is_frame = input == Input::Update;
        let moment = Moment { leaf, owes_done: false, may_decide: self.is_frame };
        let Input::Send(event) = input else {
            self.reach(moment, Waiting::new());
            return Some(TypedCall { input, ends: self.finish(leaf), may_be_refused: false });
        };
        let choice = self.choose(leaf, Stimulus::Event(Some(event)));
        choice.rules.iter().find(|&&rule| !matches!(self.chart.rules[rule].trigger, Trigger::Ignore))?;
        choice.rules.iter().for_each(|&rule| self.fire(moment, rule, &Waiting::new()));
        Some(TypedCall { input, ends: self.finish(leaf), may_be_refused: choice.may_refuse })
    }

    /// A call that never returns is given `otherwise` for its end.
    fn finish(&mut self, otherwise: StateId) -> Vec<StateId> {
        let mut ends = BTreeSet::new();
        while let Some(moment) = self.unexplored.pop_first() {
            ends.extend(self.explore(moment).then_some(moment.leaf));
        }
        if ends.is_empty() { vec![otherwise] } else { ends.into_iter().collect() }
    }

    fn reach(&mut self, moment: Moment, waiting: Waiting) {
        if self.reached.get(&moment).is_none_or(|known| !waiting.is_subset(known)) {
            self.reached.entry(moment).or_default().extend(waiting);
            self.unexplored.insert(moment);
        }
    }

    /// Takes every step that can come next, and says whether the call can return here instead.
    fn explore(&mut self, moment: Moment) -> bool {
        let chart = self.chart;
        let leaf = moment.leaf;
        if chart.finishes(leaf) {
            return true;
        }
        let mut waiting = self.reached[&moment].clone();
        if self.is_frame {
            let states = chart.lineage(leaf).map(|state| &chart.states[state]);
            waiting.extend(states.flat_map(|state| [&state.update, &state.blend]).flat_map(raised_by));
        }
        let done = chart.states[leaf].parent.filter(|_| moment.owes_done).map(Signal::Done).map(Stimulus::Signal);
        // What comes before `done` may leave the final state, and `done` still follows.
        let with_done: Waiting = waiting.iter().copied().chain(done).collect();

        let always = self.choose(leaf, Stimulus::Always);
        always.rules.iter().for_each(|&rule| self.fire(moment, rule, &with_done));
        if !always.may_refuse {
            return false;
        }
        let mut rules: Vec<_> = waiting.iter().flat_map(|&stimulus| self.choose(leaf, stimulus).rules).collect();
        rules.extend(self.spontaneous(moment));
        rules.iter().for_each(|&rule| self.fire(moment, rule, &with_done));

        let Some(done) = done else { return true };
        let choice = self.choose(leaf, done);
        let moment = Moment { owes_done: false, ..moment };
        choice.rules.iter().for_each(|&rule| self.fire(moment, rule, &waiting));
        if choice.may_refuse {
            self.reach(moment, waiting);
        }
        false
    }

    /// The rules that time, or something that a state `use`s, may fire.
    fn spontaneous(&self, moment: Moment) -> impl Iterator<Item = RuleId> {
        let Moment { leaf, may_decide, .. } = moment;
        let is_active = move |&target: &StateId| self.chart.is_within(leaf, target);
        let may_fire = move |&rule: &RuleId| match self.chart.rules[rule].trigger {
            Trigger::When => {
                let mut holds = self.program.rules[rule].holds.iter();
                may_decide && !holds.any(|hold| hold.route.is_none() && hold.targets.iter().all(is_active))
            }
            Trigger::After(_) | Trigger::Every(_) => self.is_frame,
            Trigger::Signal(Signal::Finished(_) | Signal::Failed(_)) => true,
            _ => false,
        };
        let rules = self.chart.lineage(leaf).flat_map(|state| &self.chart.states[state].rules).copied();
        rules.filter(may_fire).filter(move |&rule| self.value(self.logic.condition(rule, None), leaf) != Some(false))
    }

    fn choose(&self, leaf: StateId, stimulus: Stimulus) -> Choice {
        let mut rules = Vec::new();
        let mut may_refuse = false;
        for id in self.chart.lineage(leaf).flat_map(|state| self.program.asked(state, stimulus)) {
            let rule = &self.chart.rules[id];
            let holds = self.value(self.logic.condition(id, stimulus.event()), leaf);
            if holds != Some(false) {
                rules.push(id);
                may_refuse |=
                    matches!(rule.trigger, Trigger::Defer) || rule.attempt.is_some() && rule.failure.is_none();
            }
            if holds == Some(true) && is_decisive(self.chart, rule) {
                return Choice { rules, may_refuse };
            }
        }
        Choice { rules, may_refuse: true }
    }

    /// The value of a condition in `leaf`, unless it is for Rust to decide.
    fn value(&self, condition: &Proposition, leaf: StateId) -> Option<bool> {
        value_in(condition, &|state| self.chart.is_within(leaf, state))
    }

    fn fire(&mut self, moment: Moment, id: RuleId, waiting: &Waiting) {
        let rule = &self.chart.rules[id];
        let firing = &self.program.rules[id];
        let mut waiting = waiting.clone();
        waiting.extend(rule.attempt.iter().flat_map(raised));
        // The `else` of a `try` is not chosen, so it stays where it is if it is vetoed or has nowhere to return to.
        let may_stay =
            firing.failure.as_ref().and_then(|failure| failure.target).is_some_and(|target| {
                self.chart.validate.is_some() || matches!(target.syntax.kind, TargetKind::Revert)
            });
        for transition in firing.transitions() {
            let actions = transition.lines.iter().filter(|line| matches!(line.op, Op::Run(_)));
            waiting.extend(actions.flat_map(|line| line.op.code(self.chart)).flat_map(raised));
            if transition.is_internal() || may_stay {
                self.reach(moment, waiting.clone());
            }
            let may_decide = moment.may_decide && !matches!(rule.trigger, Trigger::When);
            self.leave(Moment { may_decide, ..moment }, transition, &waiting);
        }
    }

    fn leave(&mut self, from: Moment, transition: &'c Transition<'c>, waiting: &Waiting) {
        let chart = self.chart;
        let mut waiting = waiting.clone();
        // Each change of state offers the deferred events again, so only those that this leaf defers can be waiting.
        let rules = chart.lineage(from.leaf).flat_map(|state| chart.rules_of(state));
        for (_, defer) in rules.filter(|(_, rule)| matches!(rule.trigger, Trigger::Defer)) {
            waiting.extend(chart.events.ids().filter(|&event| defer.matches(event)).map(Some).map(Stimulus::Event));
        }
        let routes = transition.routes.iter().enumerate();
        for (position, route) in routes.filter(|(_, route)| chart.is_within(from.leaf, route.source)) {
            for leaf in self.destinations(transition, route) {
                let waiting = &self.raised_along(transition, Some(position), from.leaf, leaf) | &waiting;
                self.reach(Moment { leaf, owes_done: chart.states[leaf].kind == Kind::Final, ..from }, waiting);
            }
        }
    }

    /// What a transition may raise on one route between two leaves.
    fn raised_along(
        &self,
        transition: &'c Transition<'c>,
        route: Option<usize>,
        from: StateId,
        to: StateId,
    ) -> Waiting {
        let Program { chart, entries, exits, .. } = self.program;
        let ops = transition.along(&transition.lines, route).flat_map(|op| match op {
            Op::ExitBelow(outer) => chart.lineage_below(from, outer).flat_map(|state| exits[state].clone()).collect(),
            Op::EnterBelow(outer) => chart.lineage_below(to, outer).flat_map(|state| entries[state].clone()).collect(),
            _ => vec![op],
        });
        ops.flat_map(|op| op.code(chart)).flat_map(raised).collect()
    }

    fn destinations(&self, transition: &Transition, route: &Route) -> Vec<StateId> {
        let chart = self.chart;
        let source = transition.source;
        let Some(below) = route.restored_below else { return Vec::from_iter(chart.first_leaf_entered(route)) };
        let leaves = chart.descendants(below).filter(|&state| chart.is_leaf(state) && !chart.finishes(state));
        if let Some(&TargetKind::History { is_deep, .. }) = transition.target.map(|target| &target.syntax.kind) {
            return leaves.filter(|&leaf| is_deep || chart.states[leaf].parent == Some(below)).collect();
        }
        let undoes = |way_in: &&Route| match source {
            ROOT => way_in.precondition != Precondition::Revert,
            state => chart.interruptions(way_in).contains(&state),
        };
        let ways_in: Vec<_> = chart.routes().filter(|way_in| way_in.domain == below).filter(undoes).collect();
        let was_left = |state| ways_in.iter().any(|way_in| chart.may_leave(way_in, state));
        let shared: Vec<_> =
            chart.descendants(below).filter(|&state| shares_fields(chart, state) && was_left(state)).collect();
        let is_outside = |leaf| source == ROOT || !chart.is_within(leaf, source);
        let is_shared = |leaf| chart.lineage(leaf).any(|outer| shared.binary_search(&outer).is_ok());
        leaves.filter(|&leaf| is_outside(leaf) && was_left(leaf) || !shared.is_empty() && is_shared(leaf)).collect()
    }
}

fn raised_by(hook: &Option<Hook>) -> Vec<Stimulus> {
    hook.iter().flat_map(|hook| &hook.actions).flat_map(|action| raised(action.code())).collect()
}

fn raised(code: &Code) -> Vec<Stimulus> {
    code.raises.iter().map(|&(event, _)| Stimulus::Event(Some(event))).collect()
}
