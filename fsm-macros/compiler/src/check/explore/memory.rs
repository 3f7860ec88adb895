//! The return points of a situation.
//!
//! Those past the search's precision are blurred: they go into one pool for the whole search, and a revert that would
//! need one may find any from there, or none.

use std::collections::BTreeSet;

use super::choose::Jump;
use super::{Blur, Situation, Stepper, Trial};
use crate::check::choices::Choices;
use crate::model::{Chart, ROOT, StateId};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Oldest first.
    pub points: Vec<Point>,
    /// Whether there may be older ones.
    is_blurred: bool,
}

/// The return point that a revert uses up.
#[derive(Clone, Copy)]
pub enum Undo {
    At(usize),
    Blurred,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub domain: StateId,
    pub left: Vec<StateId>,
    /// The reverting states that it built from outside.
    interruptions: Vec<StateId>,
    /// Those of `left` whose history holds the same fields.
    shared: BTreeSet<StateId>,
    /// Those whose history has taken them.
    contested: BTreeSet<StateId>,
}

impl Memory {
    /// For each point that `is_kept`, whether a chain of reverts from `holders` leads to it; and the states in which those
    /// chains end.
    fn wanted(&self, is_kept: &[bool], holders: impl Iterator<Item = StateId>) -> (Vec<bool>, BTreeSet<StateId>) {
        let mut seekers = BTreeSet::from_iter(holders);
        let mut is_wanted = vec![false; is_kept.len()];
        for (index, point) in self.points.iter().enumerate().rev().filter(|&(index, _)| is_kept[index]) {
            point.interruptions.iter().for_each(|state| is_wanted[index] |= seekers.remove(state));
            if is_wanted[index] {
                seekers.extend(&point.left);
            }
        }
        (is_wanted, seekers)
    }
}

impl Situation {
    /// Takes note of the jumps just made, then forgets what is used up, out of reach or too old.
    pub(super) fn remember(&mut self, stepper: &Stepper, jumps: &[Jump]) {
        let chart = stepper.chart;
        let depth = *stepper.revert_depth.get_or_init(|| stepper.chart.revert_depth());
        let mut memory = std::mem::take(&mut self.memory);
        let parked = || self.history.values().flatten().copied();
        let mut is_kept = vec![true; memory.points.len()];
        for (jump, undo) in jumps.iter().filter_map(|jump| Some((jump, jump.undoes?))) {
            let is_undone = |point: &Point| chart.is_within(point.domain, jump.domain);
            let taken = match undo {
                Undo::At(taken) => {
                    is_kept[taken] = false;
                    taken
                }
                Undo::Blurred => 0,
            };
            for (point, is_kept) in memory.points.iter_mut().zip(&mut is_kept).skip(taken) {
                point.interruptions.retain(|state| !jump.entered.contains(state));
                *is_kept &= !(chart.remembers_all() && is_undone(point) && self.is_active(point.domain));
            }
            for (index, is_wanted) in memory.wanted(&is_kept, parked()).0.into_iter().enumerate().skip(taken) {
                is_kept[index] &= is_wanted || !is_undone(&memory.points[index]);
            }
        }
        for jump in jumps.iter().filter(|jump| jump.undoes.is_none() && jump.left != jump.entered) {
            let left = jump.left.clone();
            let interruptions = jump.interruptions.clone();
            let shared = left.iter().copied().filter(|&state| stepper.shares_fields[state]).collect();
            memory.points.push(Point { domain: jump.domain, left, interruptions, shared, contested: BTreeSet::new() });
            is_kept.push(true);
        }
        if !chart.remembers_all() {
            let seekers;
            (is_kept, seekers) = memory.wanted(&is_kept, self.active.iter().copied().chain(parked()));
            memory.is_blurred &= seekers.iter().any(|state| chart.reverting.binary_search(state).is_ok());
        }
        let mut flags = is_kept.into_iter();
        memory.points.retain(|_| flags.next() == Some(true));
        memory.points.drain(..memory.points.len().saturating_sub(depth));
        self.memory = memory;
    }

    /// A point that has lost its states to history may be left with any that are active there from then on.
    pub(super) fn contest(&mut self, chart: &Chart, jumps: &[Jump], choices: &mut Choices) {
        let mut memory = std::mem::take(&mut self.memory);
        for point in &mut memory.points {
            for jump in jumps {
                // Entering a state in any other way gives the point its own.
                let entered = jump.entered.iter().filter(|&state| point.shared.remove(state));
                let is_resumed = |&&state: &&StateId| jump.resumes.is_some_and(|owner| chart.overlap(state, owner));
                point.contested.extend(entered.filter(is_resumed));
            }
            let is_contested = |&state: &StateId| point.contested.iter().any(|&owner| chart.is_within(state, owner));
            let groups: Vec<StateId> = self.active.iter().copied().filter(is_contested).collect();
            // Each group and region may have been last left at a moment of its own.
            for group in groups {
                let active = self.active_below(chart, group);
                if point.below(chart, group).is_some_and(|held| point.left[held] != *active) && choices.flip() {
                    point.replace_below(chart, group, active);
                }
            }
        }
        self.memory = memory;
    }
}

impl Point {
    /// Where `left` has the descendants of `state`, if it has that.
    fn below(&self, chart: &Chart, state: StateId) -> Option<std::ops::Range<usize>> {
        let place = self.left.binary_search(&state).ok()?;
        Some(place + 1..self.left.partition_point(|&other| other <= chart.states[state].last))
    }

    fn replace_below(&mut self, chart: &Chart, state: StateId, states: &[StateId]) {
        if let Some(held) = self.below(chart, state) {
            self.left.splice(held, states.iter().copied());
        }
    }
}

impl Trial<'_> {
    pub(super) fn blur_memory(&mut self) {
        let memory = &mut self.now.memory;
        let excess = memory.points.len().saturating_sub(self.precision.points);
        memory.is_blurred |= excess > 0;
        self.blurred_points.extend(memory.points.drain(..excess));
    }

    /// The point that a revert in `source` returns to.
    pub(super) fn origin(&mut self, source: StateId) -> Option<(Undo, Point)> {
        let serves = |point: &Point| match source {
            ROOT => self.now.is_active(point.domain),
            state => point.interruptions.contains(&state),
        };
        if let Some(index) = self.now.memory.points.iter().rposition(serves) {
            return Some((Undo::At(index), self.now.memory.points[index].clone()));
        }
        self.now.memory.is_blurred.then_some(())?;
        if !self.guessed_points.iter().any(|&(state, _)| state == source) {
            let candidates: Vec<&Point> = self.pool.iter().filter(|point| serves(point)).collect();
            self.cost += self.pool.len() / 32;
            let index = self.guess(Blur::Memory, candidates.len() + 1).checked_sub(1);
            let point = index.map(|index| self.guess_shared(candidates[index].clone()));
            self.guessed_points.push((source, point));
        }
        let (_, point) = self.guessed_points.iter().find(|&&(state, _)| state == source)?;
        Some((Undo::Blurred, point.clone()?))
    }

    /// What history has done to a point since it was blurred is not known.
    fn guess_shared(&mut self, mut point: Point) -> Point {
        for owner in &point.shared | &point.contested {
            let mut states = Vec::new();
            self.guess_below(owner, &mut states);
            point.replace_below(self.chart, owner, &states);
        }
        point
    }

    fn guess_below(&mut self, state: StateId, states: &mut Vec<StateId>) {
        let mut children = &self.chart.states[state].children[..];
        if !self.chart.is_parallel(state) && !children.is_empty() {
            children = std::slice::from_ref(&children[self.guess(Blur::Memory, children.len())]);
        }
        for &child in children {
            states.push(child);
            self.guess_below(child, states);
        }
    }
}
