//! The graph of the situations that a machine can be in, found nearest first.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::rc::Rc;

use super::memory::Point;
use super::situation::Sequel;
use super::{Blur, Cause, Guesses, Precision, Situation, Stepper, Trial};
use crate::check::choices::Choices;
use crate::model::{ROOT, RuleId};

pub struct Search {
    pub nodes: Vec<Node>,
    numbers: HashMap<Rc<Situation>, usize>,
    frontier: VecDeque<usize>,
    precision: Precision,
    /// Every return point that has been blurred.
    pool: BTreeSet<Point>,
}

pub struct Node {
    pub situation: Rc<Situation>,
    pub edges: Vec<Edge>,
    /// Whether `edges` holds every step that it can take.
    pub is_closed: bool,
    /// The size of the pool when its edges were found, if they depend on that.
    pool_size: Option<usize>,
}

pub struct Edge {
    pub cause: Cause,
    /// A step that overflows the queue panics, and so leads nowhere.
    pub next: Option<usize>,
    pub guesses: Guesses,
}

/// The fewest steps from start-up to each node.
pub struct Paths<'s> {
    search: &'s Search,
    /// For each node, the number of steps, and the node and edge that the last of them is.
    distances: Vec<Option<usize>>,
    ways_in: Vec<Option<(usize, &'s Edge)>>,
}

impl Node {
    pub fn next(&self) -> impl Iterator<Item = usize> {
        self.edges.iter().filter_map(|edge| edge.next)
    }
}

impl Search {
    /// Searches all that can follow start-up, until the `budget` is spent.
    pub fn whole(stepper: &Stepper, precision: Precision, budget: usize) -> Self {
        Self::new(stepper, [Situation::default()], precision, budget)
    }

    /// Follows start-up, and each of `rules` within its region, to the end of the call.
    pub fn after_each(stepper: &Stepper, rules: &[RuleId], budget: usize) -> Self {
        let chart = stepper.chart;
        let about_to_fire = rules.iter().map(|&rule| {
            let source = chart.rules[rule].source;
            let scope = chart.region_of(chart.rules[rule].source);
            let mut active: Vec<_> = chart.lineage(source).collect();
            active.reverse();
            chart.enter_below(source, &[], &mut active);
            Situation { active, scope: Some(scope), sequel: Sequel::Fire(rule), ..Situation::default() }
        });
        let unstarted = Situation { scope: Some(ROOT), ..Situation::default() };
        Self::new(stepper, about_to_fire.chain([unstarted]), Precision::EXACT, budget)
    }

    fn new(
        stepper: &Stepper,
        starts: impl IntoIterator<Item = Situation>,
        precision: Precision,
        mut budget: usize,
    ) -> Self {
        let mut search = Self {
            nodes: Vec::new(),
            numbers: HashMap::new(),
            frontier: VecDeque::new(),
            precision,
            pool: BTreeSet::new(),
        };
        for start in starts {
            search.number(start);
        }
        while budget > 0 && !search.frontier.is_empty() {
            while let Some(number) = search.frontier.pop_front().filter(|_| budget > 0) {
                let situation = &search.nodes[number].situation;
                let is_over = situation.scope.is_some() && situation.is_at_rest();
                search.nodes[number].is_closed = !is_over && search.expand(stepper, number, &mut budget);
            }
            search.reopen();
        }
        search
    }

    /// Puts the nodes back on the frontier whose reverts have more points to guess from by now.
    fn reopen(&mut self) {
        for (number, node) in self.nodes.iter_mut().enumerate() {
            if node.pool_size.take_if(|size| *size < self.pool.len()).is_some() {
                node.is_closed = false;
                self.frontier.push_back(number);
            }
        }
    }

    /// Finds a node's edges, and says whether that is all of them.
    fn expand(&mut self, stepper: &Stepper, number: usize, budget: &mut usize) -> bool {
        let mut blurred_points = Vec::new();
        self.nodes[number].edges.clear();
        let is_closed = self.try_each_way(stepper, number, budget, &mut blurred_points);
        let node = &mut self.nodes[number];
        let guesses_points = node.edges.iter().flat_map(|edge| edge.guesses.blurs()).any(|blur| blur == Blur::Memory);
        node.pool_size = guesses_points.then_some(self.pool.len());
        // Only now, since the number of answers to a guess must not change while they are counted through.
        self.pool.extend(blurred_points);
        is_closed
    }

    fn try_each_way(&mut self, stepper: &Stepper, number: usize, budget: &mut usize, blurred: &mut Vec<Point>) -> bool {
        let mut choices = Choices::default();
        while *budget > 0 {
            let now = Situation::clone(&self.nodes[number].situation);
            let mut trial = Trial {
                stepper,
                program: stepper.program,
                chart: stepper.chart,
                cost: 1 + (now.active.len() + now.raised.len()) / 4 + now.memory.points.len() + now.history.len(),
                now,
                choices: &mut choices,
                answers: Vec::new(),
                is_lost: false,
                precision: self.precision,
                guesses: Guesses::default(),
                pool: &self.pool,
                blurred_points: Vec::new(),
                guessed_points: Vec::new(),
            };
            let step = trial.advance();
            *budget = budget.saturating_sub(trial.cost);
            if trial.is_lost {
                return false;
            }
            if !trial.guesses.are_none() {
                trial.note_choices();
            }
            let has_overflowed = trial.has_overflowed();
            trial.forget_if_finished();
            let Trial { now, guesses, mut blurred_points, .. } = trial;
            blurred.append(&mut blurred_points);
            let edge = match step {
                Some(step) => Some(Edge { cause: step, next: (!has_overflowed).then(|| self.number(now)), guesses }),
                // A guess that leads nowhere may be the true one.
                None => (!guesses.are_none()).then_some(Edge { cause: Cause::Rest, next: Some(number), guesses }),
            };
            self.nodes[number].edges.extend(edge);
            if !choices.next_run() {
                return true;
            }
        }
        false
    }

    fn number(&mut self, situation: Situation) -> usize {
        *self.numbers.entry(Rc::new(situation)).or_insert_with_key(|situation| {
            self.frontier.push_back(self.nodes.len());
            self.nodes.push(Node {
                situation: Rc::clone(situation),
                edges: Vec::new(),
                is_closed: false,
                pool_size: None,
            });
            self.nodes.len() - 1
        })
    }

    pub fn is_complete(&self) -> bool {
        self.nodes.iter().all(|node| node.is_closed)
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

    /// The shortest paths along the edges that `count`.
    pub fn paths(&self, counts: impl Fn(&Edge) -> bool) -> Paths<'_> {
        let mut ways_in = vec![None; self.nodes.len()];
        let mut distances = vec![None; self.nodes.len()];
        distances[0] = Some(0);
        let mut frontier = VecDeque::from([(0, 0)]);
        while let Some((from, distance)) = frontier.pop_front() {
            for edge in self.nodes[from].edges.iter().filter(|edge| counts(edge)) {
                let is_silent = edge.cause == Cause::Rest;
                let distance = distance + usize::from(!is_silent);
                let is_shorter = |&next: &usize| distances[next].is_none_or(|known| distance < known);
                let Some(next) = edge.next.filter(is_shorter) else { continue };
                distances[next] = Some(distance);
                ways_in[next] = Some((from, edge));
                if is_silent { frontier.push_front((next, distance)) } else { frontier.push_back((next, distance)) }
            }
        }
        Paths { search: self, distances, ways_in }
    }
}

impl<'s> Paths<'s> {
    /// The steps to the nearest node for which `wanted` holds, each with the situation after it.
    pub fn to(&self, wanted: impl Fn(usize, &Situation) -> bool) -> Option<Vec<(&'s Edge, &'s Situation)>> {
        let nodes = &self.search.nodes;
        let found = (0..nodes.len()).filter(|&node| wanted(node, &nodes[node].situation));
        let (_, mut node) = found.filter_map(|node| Some((self.distances[node]?, node))).min()?;
        let mut steps = Vec::new();
        while let Some((from, edge)) = self.ways_in[node] {
            steps.push((edge, &*nodes[node].situation));
            node = from;
        }
        steps.reverse();
        Some(steps)
    }
}
