//! The return points of a situation.

use std::collections::BTreeSet;

use super::choose::Jump;
use super::{Situation, Stepper};
use crate::check::choices::Choices;
use crate::model::{Chart, StateId};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Oldest first.
    pub points: Vec<Point>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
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
    /// The position of the point that a reverting state returns to.
    pub fn origin(&self, state: StateId) -> Option<usize> {
        self.points.iter().rposition(|point| point.interruptions.contains(&state))
    }

    /// For each point that `is_kept`, whether a chain of reverts from `holders` leads to it.
    fn wanted(&self, is_kept: &[bool], holders: impl Iterator<Item = StateId>) -> Vec<bool> {
        let (mut seekers, mut is_wanted) = (BTreeSet::from_iter(holders), vec![false; is_kept.len()]);
        for (index, point) in self.points.iter().enumerate().rev().filter(|&(index, _)| is_kept[index]) {
            point.interruptions.iter().for_each(|state| is_wanted[index] |= seekers.remove(state));
            if is_wanted[index] {
                seekers.extend(&point.left);
            }
        }
        is_wanted
    }
}

impl Situation {
    /// Takes note of the jumps just made, then forgets what is used up, out of reach or too old.
    pub(super) fn remember(&mut self, stepper: &Stepper, jumps: &[Jump]) {
        let (chart, depth) = (stepper.chart, *stepper.revert_depth.get_or_init(|| stepper.chart.revert_depth()));
        let mut memory = std::mem::take(&mut self.memory);
        let parked = || self.history.values().flatten().copied();
        let mut is_kept = vec![true; memory.points.len()];
        for (jump, taken) in jumps.iter().filter_map(|jump| Some((jump, jump.undoes?))) {
            let is_undone = |point: &Point| chart.is_within(point.domain, jump.domain);
            is_kept[taken] = false;
            for (point, is_kept) in memory.points.iter_mut().zip(&mut is_kept).skip(taken) {
                point.interruptions.retain(|state| !jump.entered.contains(state));
                *is_kept &= !(chart.remembers_all() && is_undone(point) && self.is_active(point.domain));
            }
            for (index, is_wanted) in memory.wanted(&is_kept, parked()).into_iter().enumerate().skip(taken) {
                is_kept[index] &= is_wanted || !is_undone(&memory.points[index]);
            }
        }
        for jump in jumps.iter().filter(|jump| jump.undoes.is_none() && jump.left != jump.entered) {
            let (left, interruptions) = (jump.left.clone(), jump.interruptions.clone());
            let shared = left.iter().copied().filter(|&state| stepper.shares_fields[state]).collect();
            memory.points.push(Point { domain: jump.domain, left, interruptions, shared, contested: BTreeSet::new() });
            is_kept.push(true);
        }
        if !chart.remembers_all() {
            is_kept = memory.wanted(&is_kept, self.active.iter().copied().chain(parked()));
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
            for &owner in point.contested.iter().filter(|&&owner| self.is_active(owner)) {
                let Ok(place) = point.left.binary_search(&owner) else { continue };
                let held = place + 1..point.left.partition_point(|&state| state <= chart.states[owner].last);
                let active = self.active_below(chart, owner);
                if point.left[held.clone()] != *active && choices.flip() {
                    point.left.splice(held, active.iter().copied());
                }
            }
        }
        self.memory = memory;
    }
}
