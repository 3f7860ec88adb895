//! Everything that a chart can do, found by running the interpreter on every choice.
//!
//! Rust guards, validators, `try` and the `if` around a `raise!` or `return` go either way each time, and `in(…)` is
//! exact. A loop, a closure or a macro runs its `raise!` up to three times. Timers have no lengths: in the last phase of
//! a frame, those of the active states fire in any order, or not at all, and a blend may end. Any event may be sent, and
//! `goto` and `revert` called if the chart has them. `stop` is never called.

use std::collections::{BTreeSet, HashMap};

use crate::World;
use crate::chart::{Chart, Event, Manner, Payload, ROOT, RuleId, StateId, Target};
use crate::generate::PAYLOADS;
use crate::interpreter::{Machine, Panic, Run, Timer};

/// One step with much raising can go very many ways, which lead to few nodes.
const TRIALS_PER_NODE: usize = 25;

/// The active states, groups and the root included.
pub type Configuration = BTreeSet<StateId>;

/// The result of [`explore`].
#[derive(Debug)]
pub struct Exploration {
    nodes: Vec<Node>,
    /// For each node, those that lead straight to it.
    sources: Vec<BTreeSet<usize>>,
    fired: BTreeSet<RuleId>,
    has_plain_overflow: bool,
}

/// A machine between two transitions, and what it does once it has run to completion.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Node {
    machine: Machine,
    busy: bool,
    next: Phase,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Phase {
    Start,
    BetweenCalls,
    Visit(StateId),
    Timers,
}

/// Explores `chart`, or gives `None` if that takes more than `limit` nodes, or too many trials for that many.
pub fn explore(chart: &Chart, limit: usize) -> Option<Exploration> {
    let mut chart = chart.clone();
    chart.states.iter_mut().for_each(|state| state.fields.clear());
    let first = Node { machine: Machine::new(&chart), busy: false, next: Phase::Start };
    let mut numbers = HashMap::from([(first.clone(), 0)]);
    let mut found = Exploration {
        nodes: vec![first],
        sources: vec![BTreeSet::new()],
        fired: BTreeSet::new(),
        has_plain_overflow: false,
    };
    let mut choices = Choices::default();
    let mut current = 0;
    let mut trials = 0;
    while current < found.nodes.len() {
        loop {
            let node = found.nodes[current].successor(&chart, &mut choices);
            found.has_plain_overflow |= node.machine.panic == Some(Panic::Overflow(Manner::Plain));
            // A step that panics leads nowhere.
            if node.machine.panic.is_none() {
                let number = *numbers.entry(node).or_insert_with_key(|node| {
                    found.nodes.push(node.clone());
                    found.sources.push(BTreeSet::new());
                    found.nodes.len() - 1
                });
                found.sources[number].insert(current);
            }
            trials += 1;
            if found.nodes.len() > limit || trials > TRIALS_PER_NODE * limit {
                return None;
            }
            if !choices.advance() {
                break;
            }
        }
        current += 1;
    }
    Some(Exploration { fired: choices.fired, ..found })
}

impl Exploration {
    /// The states that are ever entered, if only in passing, and the root.
    pub fn reachable(&self) -> BTreeSet<StateId> {
        self.passing_configurations().into_iter().flatten().collect()
    }

    /// The configurations that can be seen between calls.
    pub fn configurations(&self) -> BTreeSet<Configuration> {
        self.nodes.iter().filter(|node| node.is_at_rest()).map(|node| node.machine.active.clone()).collect()
    }

    /// The configurations after any step, those in the middle of a call included.
    pub fn passing_configurations(&self) -> BTreeSet<Configuration> {
        self.nodes.iter().skip(1).map(|node| node.machine.active.clone()).collect()
    }

    /// The rules that are ever chosen and survive conflicts.
    pub fn fired(&self) -> &BTreeSet<RuleId> {
        &self.fired
    }

    /// Whether some step ends outside `state` that began in it.
    pub fn can_leave(&self, state: StateId) -> bool {
        let is_in = |node: usize| self.nodes[node].machine.active.contains(&state);
        (0..self.nodes.len()).any(|node| !is_in(node) && self.sources[node].iter().copied().any(is_in))
    }

    /// Whether `state` is active or can still be entered, whatever calls have been made.
    pub fn can_reach(&self, state: StateId) -> bool {
        let leads_there = self.leading_to(|node| node.machine.active.contains(&state));
        (0..self.nodes.len()).filter(|&node| self.nodes[node].is_at_rest()).all(|node| leads_there.contains(&node))
    }

    /// Whether a call can get to where it is sure never to return, or to overflow the queue.
    pub fn can_be_trapped(&self) -> bool {
        self.leading_to(Node::is_at_rest).len() < self.nodes.len()
    }

    /// Whether a `raise!` with nothing around it can find the queue full.
    pub fn has_plain_overflow(&self) -> bool {
        self.has_plain_overflow
    }

    /// The fewest calls after start-up that lead to a configuration for which `wanted` holds.
    pub fn fewest_calls(&self, wanted: impl Fn(&Configuration) -> bool) -> Option<usize> {
        let found = (1..self.nodes.len()).filter(|&node| wanted(&self.nodes[node].machine.active));
        let mut pending: BTreeSet<(usize, usize)> = found.map(|node| (0, node)).collect();
        let mut seen = BTreeSet::new();
        while let Some((calls, node)) = pending.pop_first() {
            if node == 0 {
                return Some(calls);
            }
            if seen.insert(node) {
                let back = |&source: &usize| (calls + usize::from(self.nodes[source].is_at_rest()), source);
                pending.extend(self.sources[node].iter().map(back));
            }
        }
        None
    }

    fn leading_to(&self, wanted: impl Fn(&Node) -> bool) -> BTreeSet<usize> {
        let mut pending: Vec<_> = (0..self.nodes.len()).filter(|&node| wanted(&self.nodes[node])).collect();
        let mut leads_there = BTreeSet::new();
        while let Some(node) = pending.pop() {
            if leads_there.insert(node) {
                pending.extend(&self.sources[node]);
            }
        }
        leads_there
    }
}

impl Node {
    fn is_at_rest(&self) -> bool {
        !self.busy && self.next == Phase::BetweenCalls
    }

    /// Takes one step as `choices` says.
    fn successor(&self, chart: &Chart, choices: &mut Choices) -> Self {
        let mut node = Self { busy: true, ..self.clone() };
        let machine = &mut node.machine;
        match self.next {
            _ if self.busy => node.busy = Run::new(chart, machine, choices).step(),
            Phase::Start => {
                Run::new(chart, machine, choices).enter_initial_states();
                node.next = Phase::BetweenCalls;
            }
            Phase::BetweenCalls => node.next = call(chart, machine, choices),
            Phase::Visit(from) => {
                let mut run = Run::new(chart, machine, choices);
                if let Some(&state) = self.machine.active.range(from..).next() {
                    node.next = Phase::Visit(run.visit(state));
                } else {
                    run.run_update_hooks(0);
                    node.next = Phase::Timers;
                }
            }
            Phase::Timers => match self.machine.timers.keys().nth(choices.below(self.machine.timers.len() + 1)) {
                Some(&timer) if !machine.is_done(chart) => Run::new(chart, machine, choices).ring(timer),
                _ => {
                    machine.blend.take_if(|_| choices.below(2) == 1);
                    node.next = Phase::BetweenCalls;
                }
            },
        }
        forget_what_cannot_matter(chart, machine);
        node
    }
}

/// Begins any one call. A rejection leaves the machine as it was.
fn call(chart: &Chart, machine: &mut Machine, choices: &mut Choices) -> Phase {
    match choices.below(4) {
        0 => return Phase::Visit(ROOT),
        1 if chart.options.goto => {
            let leaves = chart.leaves();
            let leaf = leaves[choices.below(leaves.len())];
            _ = Run::new(chart, machine, choices).begin_goto(leaf);
        }
        2 if chart.options.revert => _ = Run::new(chart, machine, choices).begin_revert(),
        3 => {
            let id = choices.below(chart.events.len());
            let payload = (chart.events[id] != Payload::None).then(|| choices.below(PAYLOADS as usize) as u32);
            let place = machine.deferred.len();
            _ = Run::new(chart, machine, choices).offer(Event { id, payload }, place);
        }
        _ => {}
    }
    Phase::BetweenCalls
}

fn forget_what_cannot_matter(chart: &Chart, machine: &mut Machine) {
    let recalled = |state| {
        chart.targets().any(|target| match *target {
            Target::History { of, deep, .. } => state == of || (deep && chart.within(state, of)),
            _ => false,
        })
    };
    machine.history.retain(|&state, _| recalled(state));
    machine.fields = (0..chart.states.len()).map(|state| (state, Vec::new())).collect();
    machine.timers.values_mut().for_each(|timer| *timer = Timer::Waiting);
    machine.blend.take_if(|blend| chart.states[blend.target].blend.is_none());
    if let Some(blend) = &mut machine.blend {
        blend.from = ROOT;
        blend.length = 1;
    }
    machine.returns.renumber();
}

/// Counts through every sequence of answers that one step can be given, like an odometer.
#[derive(Default)]
struct Choices {
    /// Each answer so far, and how many there were to choose from.
    answers: Vec<(usize, usize)>,
    used: usize,
    fired: BTreeSet<RuleId>,
}

impl Choices {
    fn below(&mut self, bound: usize) -> usize {
        if self.used == self.answers.len() {
            self.answers.push((0, bound));
        }
        self.used += 1;
        self.answers[self.used - 1].0
    }

    /// Moves on to the next sequence, if there is one.
    fn advance(&mut self) -> bool {
        self.used = 0;
        while let Some((answer, bound)) = self.answers.pop() {
            if answer + 1 < bound {
                self.answers.push((answer + 1, bound));
                return true;
            }
        }
        false
    }
}

impl World for Choices {
    fn decide(&mut self, _: &str, _: u32) -> bool {
        self.below(2) == 1
    }

    fn number(&mut self, _: &str, _: u32) -> u32 {
        0
    }

    fn note(&mut self, _: String) {}

    fn effect(&mut self, _: &str, _: &[u32]) {}

    fn raises(&mut self) -> bool {
        self.below(2) == 1
    }

    fn expands(&mut self, _: u32) -> u32 {
        self.repeats()
    }

    fn fires(&mut self, rule: RuleId) {
        self.fired.insert(rule);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chart::{Guard, Kind, Pattern, Rule, State, Trigger, Way, name};
    use crate::{Features, Script};

    /// Two regions, `S2 { S3, S4 }` and `S5 { S6, S7 }`. Each moves on for good if the other has not.
    fn rivals() -> Chart {
        let mut chart = Chart { events: vec![Payload::None; 2], ..Chart::default() };
        chart.states.push(State::default());
        for (parent, initial) in [(0, true), (1, false), (2, true), (2, false), (1, false), (5, true), (5, false)] {
            let id = chart.states.len();
            chart.states[parent].children.push(id);
            chart.states.push(State { parent: Some(parent), initial, ..State::default() });
        }
        chart.states[1].kind = Kind::Parallel;
        for (event, source, other) in [(0, 3, 6), (1, 6, 3)] {
            chart.states[source].rules.push(Rule {
                guard: Some(Guard::In(other)),
                target: Some(Target::Plain(Way::to(vec![source + 1]))),
                ..Rule::new(Trigger::On(Pattern::Names(vec![event])))
            });
        }
        chart
    }

    #[test]
    fn in_guards_are_exact_and_rust_guards_go_either_way() {
        let both_moved =
            |chart: &Chart| explore(chart, 1000).unwrap().configurations().contains(&[0, 1, 2, 4, 5, 7].into());
        let mut chart = rivals();
        assert!(!both_moved(&chart));
        chart.states[6].rules[0].guard = Some(Guard::Coin(0));
        assert!(both_moved(&chart));
    }

    #[test]
    fn a_state_can_be_reachable_at_first_and_not_later() {
        let found = explore(&rivals(), 1000).unwrap();
        assert_eq!(found.reachable(), (0..8).collect());
        assert!(!found.can_reach(4) && found.can_reach(2));
        assert!(found.can_leave(3) && !found.can_leave(4));
    }

    #[test]
    fn the_search_finds_every_configuration_that_a_script_reaches() {
        let mut explored = 0;
        for seed in 0..40 {
            let mut chart = Chart::with_features(seed, Features { states: 7, ..Features::random(seed) });
            chart.options.queue = chart.options.queue.min(3);
            let Some(found) = explore(&chart, 1000) else { continue };
            explored += 1;
            let leaves = |active: Configuration| active.into_iter().filter(|&id| chart.is_leaf(id)).map(name).collect();
            let known: Vec<Vec<String>> = found.configurations().into_iter().map(leaves).collect();
            for report in Script::random(&chart, seed, 40).expected(&chart) {
                assert!(report.leaves.is_empty() || known.contains(&report.leaves), "seed {seed}: {report:?}");
            }
        }
        assert!(explored >= 15, "only {explored} charts were small enough");
    }
}
