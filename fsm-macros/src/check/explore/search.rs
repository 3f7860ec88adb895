//! The graph of the situations that a machine can be in, found nearest first.

use std::collections::{HashMap, VecDeque};
use std::rc::Rc;

use super::situation::Phase;
use super::{Situation, Step, Stepper, Trial};
use crate::check::choices::Choices;
use crate::model::{ROOT, RuleId};

pub struct Search {
    pub nodes: Vec<Node>,
    numbers: HashMap<Rc<Situation>, usize>,
    frontier: VecDeque<usize>,
}

pub struct Node {
    pub situation: Rc<Situation>,
    /// Each step, and where it leads. One that overflows the queue panics, and so leads nowhere.
    pub edges: Vec<(Step, Option<usize>)>,
    /// Whether `edges` holds every step that it can take.
    pub is_closed: bool,
    is_visited: bool,
    /// How many steps it takes to get here, and the node and edge that the last of them is.
    distance: usize,
    way_in: Option<(usize, usize)>,
}

impl Node {
    pub fn next(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().filter_map(|&(_, next)| next)
    }
}

impl Search {
    /// Searches all that can follow start-up, until the `budget` is spent.
    pub fn whole(stepper: &Stepper, budget: usize) -> Self {
        Self::new(stepper, [Situation::default()], budget)
    }

    /// Follows start-up, and each of `rules` within its region, to the end of the call.
    pub fn after_each(stepper: &Stepper, rules: &[RuleId], budget: usize) -> Self {
        let chart = stepper.chart;
        let about_to_fire = rules.iter().map(|&rule| {
            let (source, scope) = (chart.rules[rule].source, chart.region_of(chart.rules[rule].source));
            let mut active: Vec<_> = chart.lineage(source).collect();
            active.reverse();
            chart.enter_below(source, &[], &mut active);
            Situation { active, scope: Some(scope), phase: Phase::Fire(rule), ..Situation::default() }
        });
        let unstarted = Situation { scope: Some(ROOT), ..Situation::default() };
        Self::new(stepper, about_to_fire.chain([unstarted]), budget)
    }

    fn new(stepper: &Stepper, starts: impl IntoIterator<Item = Situation>, mut budget: usize) -> Self {
        let mut search = Self { nodes: Vec::new(), numbers: HashMap::new(), frontier: VecDeque::new() };
        for start in starts {
            let number = search.number(start);
            search.nodes[number].distance = 0;
            search.frontier.push_back(number);
        }
        while let Some(number) = search.frontier.pop_front().filter(|_| budget > 0) {
            let node = &mut search.nodes[number];
            let is_over = node.situation.scope.is_some() && node.situation.is_at_rest();
            if !std::mem::replace(&mut node.is_visited, true) && !is_over {
                search.nodes[number].is_closed = search.expand(stepper, number, &mut budget);
            }
        }
        search
    }

    /// Adds a node's edges, and says whether that is all of them.
    fn expand(&mut self, stepper: &Stepper, number: usize, budget: &mut usize) -> bool {
        let mut choices = Choices::default();
        while *budget > 0 {
            let now = Situation::clone(&self.nodes[number].situation);
            let cost = 1 + now.active.len() / 4 + now.memory.points.len() + now.history.len();
            let (chart, answers) = (stepper.chart, Vec::new());
            let mut trial = Trial { stepper, chart, now, choices: &mut choices, answers, cost, is_lost: false };
            let step = trial.advance();
            *budget = budget.saturating_sub(trial.cost);
            if trial.is_lost {
                return false;
            }
            if let Some(step) = step {
                let has_overflowed = trial.has_overflowed();
                trial.forget_if_finished();
                self.add_edge(number, step, (!has_overflowed).then_some(trial.now));
            }
            if !choices.next_run() {
                return true;
            }
        }
        false
    }

    fn add_edge(&mut self, from: usize, step: Step, situation: Option<Situation>) {
        let next = situation.map(|situation| self.number(situation));
        let is_silent = matches!(step, Step::Rest);
        let (distance, edge) = (self.nodes[from].distance + usize::from(!is_silent), self.nodes[from].edges.len());
        self.nodes[from].edges.push((step, next));
        if let Some(next) = next.filter(|&next| distance < self.nodes[next].distance) {
            (self.nodes[next].distance, self.nodes[next].way_in) = (distance, Some((from, edge)));
            if is_silent { self.frontier.push_front(next) } else { self.frontier.push_back(next) }
        }
    }

    fn number(&mut self, situation: Situation) -> usize {
        *self.numbers.entry(Rc::new(situation)).or_insert_with_key(|situation| {
            let (situation, edges) = (Rc::clone(situation), Vec::new());
            self.nodes.push(Node {
                situation,
                edges,
                is_closed: false,
                is_visited: false,
                distance: usize::MAX,
                way_in: None,
            });
            self.nodes.len() - 1
        })
    }

    pub fn is_complete(&self) -> bool {
        self.nodes.iter().all(|node| node.is_closed)
    }

    /// The node for which `wanted` holds that takes the fewest steps to get to.
    pub fn nearest(&self, wanted: impl Fn(usize, &Situation) -> bool) -> Option<usize> {
        let found = (0..self.nodes.len()).filter(|&node| wanted(node, &self.nodes[node].situation));
        found.min_by_key(|&node| self.nodes[node].distance)
    }

    /// For each node, whether it may lead to a situation for which `wanted` holds. `false` is proof that it does not.
    pub fn leads_to(&self, wanted: impl Fn(&Situation) -> bool) -> Vec<bool> {
        let mut sources = vec![Vec::new(); self.nodes.len()];
        for (number, node) in self.nodes.iter().enumerate() {
            node.next().for_each(|next| sources[next].push(number));
        }
        let mut leads: Vec<bool> = self.nodes.iter().map(|node| !node.is_closed || wanted(&node.situation)).collect();
        let mut pending: Vec<usize> = (0..leads.len()).filter(|&node| leads[node]).collect();
        while let Some(node) = pending.pop() {
            pending.extend(sources[node].iter().filter(|&&source| !std::mem::replace(&mut leads[source], true)));
        }
        leads
    }

    /// The fewest steps to a node, each with the situation after it.
    pub fn path_to(&self, node: usize) -> Vec<(&Step, &Situation)> {
        let nodes = std::iter::successors(Some(&self.nodes[node]), |node| Some(&self.nodes[node.way_in?.0]));
        let steps = nodes
            .filter_map(|node| node.way_in.map(|(from, edge)| (&self.nodes[from].edges[edge].0, &*node.situation)));
        let mut steps: Vec<_> = steps.filter(|(step, _)| !matches!(step, Step::Rest)).collect();
        steps.reverse();
        steps
    }
}
