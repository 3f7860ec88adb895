//! Return points. Each active state that can revert holds the one that it would return to.

use std::collections::{BTreeMap, BTreeSet};

use super::Run;
use super::choose::Jump;
use crate::chart::StateId;

const DEFAULT_DEPTH: usize = 8;

/// Newer points have larger numbers.
type PointId = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Returns {
    /// Oldest first. A point that is not here has been used or forgotten, whoever still holds its number.
    points: Vec<Point>,
    held: BTreeMap<StateId, PointId>,
    issued: PointId,
    /// A contested point has been returned to. The language does not say what that finds.
    pub is_unspecified: bool,
}

/// What one transition left.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Point {
    id: PointId,
    pub domain: StateId,
    left: Vec<Left>,
    /// History has taken some of its states, and with them fields that cannot be in two places.
    is_contested: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Left {
    state: StateId,
    fields: Vec<u32>,
    /// History holds this same visit to the state, and there are fields at stake.
    is_shared: bool,
    held: Option<PointId>,
}

impl Point {
    pub fn states(&self) -> Vec<StateId> {
        self.left.iter().map(|left| left.state).collect()
    }

    pub(super) fn fields(&self) -> impl Iterator<Item = (StateId, Vec<u32>)> {
        self.left.iter().map(|left| (left.state, left.fields.clone()))
    }
}

impl Returns {
    /// Where `=> revert` leads when it is written in `state`.
    pub(super) fn of(&self, state: StateId) -> Option<&Point> {
        self.points.iter().find(|point| self.held.get(&state) == Some(&point.id))
    }

    /// Where the `revert` call leads.
    pub fn newest(&self, active: &BTreeSet<StateId>) -> Option<&Point> {
        self.points.iter().rfind(|point| active.contains(&point.domain))
    }

    /// Numbers the points from zero, so that memories that mean the same are equal.
    pub fn renumber(&mut self) {
        let ids: Vec<_> = self.points.iter().map(|point| point.id).collect();
        let renumbered = |old: PointId| ids.iter().position(|&id| id == old);
        self.held = self.held.iter().filter_map(|(&state, &id)| Some((state, renumbered(id)?))).collect();
        for (id, point) in self.points.iter_mut().enumerate() {
            point.id = id;
            point.left.iter_mut().for_each(|left| left.held = left.held.and_then(renumbered));
        }
        self.issued = ids.len();
    }

    /// History shares no visit with a point once it has been resumed, or replaced by a new one.
    fn stop_sharing(&mut self, jump: &Jump) {
        for point in &mut self.points {
            for left in point.left.iter_mut().filter(|left| jump.entered.contains(&left.state)) {
                point.is_contested |= std::mem::take(&mut left.is_shared) && jump.resumed.contains(&left.state);
            }
        }
    }
}

impl Run<'_> {
    /// Call this after the actions, while the states that were left still have their fields.
    pub(super) fn update_returns(&mut self, jump: &Jump) {
        let (chart, fields, returns) = (self.chart, &self.machine.fields, &mut self.machine.returns);
        if let Some(undone) = &jump.undoes {
            returns.points.retain(|point| point.id < undone.id || !chart.within(point.domain, undone.domain));
            returns.held.retain(|state, _| !jump.left.contains(state));
            for left in &undone.left {
                returns.held.extend(left.held.map(|id| (left.state, id)));
            }
            returns.is_unspecified |= undone.is_contested;
        } else if jump.left != jump.entered {
            let id = returns.issued;
            returns.issued += 1;
            let has_fields = |state| chart.fields_of(state).next().is_some();
            let shares = |owner| chart.has_history(owner) && chart.descendants(owner).any(has_fields);
            let record = |&state| Left {
                state,
                fields: fields.get(&state).cloned().unwrap_or_default(),
                is_shared: chart.lineage(state).skip(1).take_while(|&outer| outer != jump.domain).any(shares),
                held: returns.held.get(&state).copied(),
            };
            let left = jump.left.iter().map(record).collect();
            returns.points.push(Point { id, domain: jump.domain, left, is_contested: false });
            returns.held.retain(|state, _| !jump.left.contains(state) || jump.entered.contains(state));
            let from_outside = jump.entered.iter().filter(|state| !jump.left.contains(state));
            returns.held.extend(from_outside.filter(|&&state| chart.reverts(state)).map(|&state| (state, id)));
        }
        returns.stop_sharing(jump);
    }

    /// Drops the points that no chain of reverts leads to, then the oldest of those that do not fit.
    pub(super) fn forget_returns(&mut self) {
        let (options, returns) = (&self.chart.options, &mut self.machine.returns);
        let mut wanted: BTreeSet<_> = returns.held.values().copied().collect();
        for point in returns.points.iter().rev() {
            if wanted.contains(&point.id) {
                wanted.extend(point.left.iter().filter_map(|left| left.held));
            }
        }
        returns.points.retain(|point| options.revert || wanted.contains(&point.id));
        let excess = returns.points.len().saturating_sub(options.revert_depth.unwrap_or(DEFAULT_DEPTH));
        returns.points.drain(..excess);
    }
}
