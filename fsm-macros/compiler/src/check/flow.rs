//! Which states can be entered and left. Regions are followed one by one, so this is linear and errs towards "can".

use super::explore::Search;
use super::logic::{Logic, Proposition, Term, completion, is_plainly_true, is_possible};
use crate::model::{Chart, Id, List, Precondition, ROOT, Route, RuleId, Signal, StateId, Trigger};

pub struct Flow {
    pub is_entered: List<StateId, bool>,
    /// For leaves: whether a step can begin in one and end outside it.
    pub is_left: List<StateId, bool>,
    /// Whether a rule may fire.
    pub is_live: List<RuleId, bool>,
}

/// Something to try now, or again once a state that it needs has been entered.
#[derive(Clone, Copy)]
enum Task<'c> {
    Fire(RuleId),
    Follow(&'c Route),
}

struct Spread<'c> {
    chart: &'c Chart<'c>,
    logic: &'c Logic,
    flow: Flow,
    tasks: Vec<Task<'c>>,
    waiting: List<StateId, Vec<Task<'c>>>,
    /// How many more of the routes followed can leave each state than can leave the one before it.
    exit_steps: Vec<isize>,
}

impl Flow {
    pub fn new(chart: &Chart, logic: &Logic, is_dead: &List<RuleId, bool>) -> Self {
        let has_goto = chart.header().options.goto.is_present();
        let states = |value| chart.states.map(|_, _| value);
        let flow = Self { is_entered: states(false), is_left: states(false), is_live: chart.rules.map(|_, _| false) };
        let waiting = chart.states.map(|_, _| Vec::new());
        let exit_steps = vec![0; chart.states.len() + 1];
        let mut spread = Spread { chart, logic, flow, tasks: Vec::new(), waiting, exit_steps };
        chart.states.ids().filter(|&state| has_goto || chart.is_initial(state)).for_each(|state| spread.enter(state));
        while let Some(task) = spread.tasks.pop() {
            match task {
                Task::Fire(rule) if is_dead[rule] || spread.flow.is_live[rule] => {}
                Task::Fire(rule) => spread.fire(rule),
                Task::Follow(route) => spread.follow(route),
            }
        }
        let mut exits = 0;
        for state in chart.states.ids() {
            exits += spread.exit_steps[state.index()];
            spread.flow.is_left[state] = exits > 0 || has_goto || chart.remembers_all();
        }
        spread.flow
    }

    /// Takes the exact answers from a search that has seen everything.
    pub fn refine(&mut self, chart: &Chart, search: &Search) {
        // `goto` counts as reaching and leaving everything.
        if !search.is_complete() || chart.header().options.goto.is_present() {
            return;
        }
        let mut is_entered = chart.states.map(|_, _| false);
        let mut is_left = chart.states.map(|_, _| false);
        for node in &search.nodes {
            for &state in &node.situation.active {
                is_entered[state] = true;
                is_left[state] =
                    is_left[state] || node.next().any(|next| !search.nodes[next].situation.is_active(state));
            }
        }
        for state in chart.descendants(ROOT) {
            self.is_entered[state] &= is_entered[state];
            self.is_left[state] &= is_left[state];
        }
    }
}

impl<'c> Spread<'c> {
    fn enter(&mut self, state: StateId) {
        if !std::mem::replace(&mut self.flow.is_entered[state], true) {
            self.tasks.extend(self.chart.states[state].rules.iter().copied().map(Task::Fire));
            self.tasks.append(&mut self.waiting[state]);
        }
    }

    fn fire(&mut self, id: RuleId) {
        let rule = &self.chart.rules[id];
        if let Trigger::Signal(Signal::Done(state)) = rule.trigger {
            let completion = completion(self.chart, state);
            // A `done` that no final state could bring about has been refused already.
            let is_refused = !is_possible(self.chart, &[(&completion, true)], state, |_| None);
            if !is_refused && !self.can_hold(id, &completion) {
                return;
            }
        }
        if self.can_hold(id, self.logic.condition(id, None)) {
            self.flow.is_live[id] = true;
            self.tasks.extend(rule.routes().map(Task::Follow));
        }
    }

    /// Whether a rule's condition can hold with the states entered so far. If not, it waits for those it asked about.
    fn can_hold(&mut self, id: RuleId, condition: &Proposition) -> bool {
        let chart = self.chart;
        let is_entered = &self.flow.is_entered;
        let mut needed = std::collections::BTreeSet::new();
        let known = |term| {
            let Term::In(state) = term else { return None };
            (!is_entered[state]).then(|| needed.insert(state)).map(|_| false)
        };
        // A guard that cannot hold at all is the `shadowed` check's to report.
        let can_hold = is_plainly_true(condition)
            || is_possible(chart, &[(condition, true)], chart.rules[id].source, known)
            || needed.is_empty();
        for state in needed.into_iter().filter(|_| !can_hold) {
            self.waiting[state].push(Task::Fire(id));
        }
        can_hold
    }

    fn follow(&mut self, route: &'c Route) {
        let chart = self.chart;
        if let Precondition::Resume { owner, child } = route.precondition
            && !self.flow.is_entered[child.unwrap_or(owner)]
        {
            return self.waiting[child.unwrap_or(owner)].push(Task::Follow(route));
        }
        // It leaves what is within its source, and the other regions of each parallel state on the way out.
        self.count_exits(route.source, 1);
        for region in chart.lineage_below(route.source, route.domain).filter(|&state| chart.is_region(state)) {
            self.count_exits(chart.states[region].parent.unwrap_or(ROOT), 1);
            self.count_exits(region, -1);
        }
        for &state in &route.entered {
            self.enter(state);
            if chart.is_leaf(state) && chart.may_leave(route, state) {
                self.count_exits(state, -1);
            }
        }
    }

    fn count_exits(&mut self, within: StateId, count: isize) {
        self.exit_steps[within.index()] += count;
        self.exit_steps[self.chart.states[within].last.index() + 1] -= count;
    }
}
