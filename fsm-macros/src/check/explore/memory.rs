//! The return points of a situation.

use std::collections::BTreeMap;

use super::choose::Jump;
use crate::model::{Chart, StateId};

/// For each reverting state, the position of the point that it returns to.
type Holders = BTreeMap<StateId, usize>;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Memory {
    /// Oldest first.
    pub points: Vec<Point>,
    pub holders: Holders,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Point {
    pub domain: StateId,
    pub left: Vec<StateId>,
    holders: Holders,
}

impl Memory {
    /// Takes note of the jumps of one step, then forgets what is used up, out of reach or beyond `depth`.
    pub fn record<'j>(&mut self, chart: &Chart, jumps: impl Iterator<Item = &'j Jump>, depth: usize) {
        let mut is_kept = vec![true; self.points.len()];
        for jump in jumps.filter(|jump| jump.undoes.is_some() || jump.left != jump.entered) {
            let was_left = |state: &StateId| jump.left.binary_search(state).is_ok();
            let (mut inside, outside): (Holders, Holders) = self.holders.iter().partition(|(state, _)| was_left(state));
            self.holders = outside;
            if let Some(undone) = jump.undoes {
                self.holders.extend(&self.points[undone].holders);
                for (point, is_kept) in self.points.iter().zip(&mut is_kept).skip(undone) {
                    *is_kept &= !chart.is_within(point.domain, jump.domain);
                }
                continue;
            }
            self.points.push(Point { domain: jump.domain, left: jump.left.clone(), holders: inside.clone() });
            is_kept.push(true);
            for state in jump.entered.iter().filter(|state| chart.reverting.binary_search(state).is_ok()) {
                let point = if was_left(state) { inside.remove(state) } else { Some(self.points.len() - 1) };
                self.holders.extend(point.map(|point| (*state, point)));
            }
        }
        self.sweep(is_kept, chart.remembers_all(), depth);
    }

    /// Renumbers what stays, so that memories that mean the same are equal.
    fn sweep(&mut self, mut is_kept: Vec<bool>, keeps_all: bool, depth: usize) {
        let mut is_needed = vec![keeps_all; self.points.len()];
        self.holders.values().for_each(|&point| is_needed[point] = true);
        let mut room = depth;
        for (index, point) in self.points.iter().enumerate().rev() {
            is_kept[index] &= is_needed[index] && room > 0;
            if is_kept[index] {
                room -= 1;
                point.holders.values().for_each(|&older| is_needed[older] = true);
            }
        }
        let kept: Vec<usize> = (0..is_kept.len()).filter(|&index| is_kept[index]).collect();
        let mut flags = is_kept.into_iter();
        self.points.retain(|_| flags.next() == Some(true));
        for holders in self.points.iter_mut().map(|point| &mut point.holders).chain([&mut self.holders]) {
            holders.retain(|_, point| kept.binary_search(point).map(|position| *point = position).is_ok());
        }
    }
}
