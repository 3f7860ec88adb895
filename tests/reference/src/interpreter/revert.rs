//! Return points. A state returns to the newest that built it from outside, so history does not change its way back.

use std::collections::BTreeSet;

use super::Run;
use super::choose::Jump;
use crate::chart::{StateId, Target};

const DEFAULT_DEPTH: usize = 8;

/// Newer points have larger numbers.
type PointId = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Returns {
    /// Oldest first.
    points: Vec<Point>,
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
    /// The reverting states that it built from outside.
    built: Vec<StateId>,
    /// A revert in this step has gone back past it.
    is_undone: bool,
    /// History has taken some of its states, and with them fields that cannot be in two places.
    is_contested: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Left {
    state: StateId,
    fields: Vec<u32>,
    /// History holds this same visit to the state, and there are fields at stake.
    is_shared: bool,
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
        self.before(self.issued, state)
    }

    /// Where it led when the point numbered `id` was made.
    fn before(&self, id: PointId, state: StateId) -> Option<&Point> {
        self.points.iter().rfind(|point| point.id < id && point.built.contains(&state))
    }

    /// The points that a chain of reverts from one of `states` leads to.
    fn reached_from(&self, states: &[StateId]) -> BTreeSet<PointId> {
        let mut pending: Vec<_> = states.iter().filter_map(|&state| self.of(state)).collect();
        let mut reached = BTreeSet::new();
        while let Some(point) = pending.pop() {
            if reached.insert(point.id) {
                pending.extend(point.left.iter().filter_map(|left| self.before(point.id, left.state)));
            }
        }
        reached
    }

    /// Where the `revert` call leads.
    pub fn newest(&self, active: &BTreeSet<StateId>) -> Option<&Point> {
        self.points.iter().rfind(|point| active.contains(&point.domain))
    }

    /// Numbers the points from zero, so that memories that mean the same are equal.
    pub fn renumber(&mut self) {
        self.points.iter_mut().enumerate().for_each(|(id, point)| point.id = id);
        self.issued = self.points.len();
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
            returns.points.retain(|point| point.id != undone.id);
            for newer in returns.points.iter_mut().filter(|point| point.id > undone.id) {
                newer.built.retain(|state| !jump.entered.contains(state));
                newer.is_undone |= chart.within(newer.domain, undone.domain);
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
            };
            let left = jump.left.iter().map(record).collect();
            let is_new = |state: &StateId| !jump.left.contains(state) && !jump.resumed.contains(state);
            let built = jump.entered.iter().copied().filter(|state| is_new(state) && chart.reverts(*state)).collect();
            returns.points.push(Point { id, domain: jump.domain, left, built, is_undone: false, is_contested: false });
        }
        returns.stop_sharing(jump);
    }

    /// The states that are not active, and that some `history` target would restore.
    fn parked(&self) -> Vec<StateId> {
        let rules = self.chart.states.iter().flat_map(|state| &state.rules);
        let restored = rules.flat_map(|rule| match rule.target {
            Some(Target::History { of, deep, .. }) => self.remembered(of, deep),
            _ => Vec::new(),
        });
        restored.filter(|state| !self.machine.active.contains(state)).collect()
    }

    /// Drops the points that no chain of reverts leads to, then the oldest of those that do not fit.
    pub(super) fn forget_returns(&mut self) {
        if self.machine.returns.points.is_empty() {
            return;
        }
        let parked = self.parked();
        let (options, active, returns) = (&self.chart.options, &self.machine.active, &mut self.machine.returns);
        // An undone point stays only for a parked state, and only where the `revert` call cannot come upon it.
        returns.points.retain(|point| !(point.is_undone && options.revert && active.contains(&point.domain)));
        let spared = returns.reached_from(&parked);
        returns.points.retain_mut(|point| !std::mem::take(&mut point.is_undone) || spared.contains(&point.id));
        let wanted = returns.reached_from(&[parked, Vec::from_iter(active.iter().copied())].concat());
        returns.points.retain(|point| options.revert || wanted.contains(&point.id));
        let excess = returns.points.len().saturating_sub(options.revert_depth.unwrap_or(DEFAULT_DEPTH));
        returns.points.drain(..excess);
    }
}
