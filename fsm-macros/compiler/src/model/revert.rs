//! Which transitions the revert memory records, and how deep it must be.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{Chart, Precondition, ROOT, Route, StateId};
use crate::syntax::ast::TargetKind;

/// The depth where chains of reverts have no bound.
const DEFAULT_DEPTH: usize = 8;

impl Chart<'_> {
    /// Whether every change of state is remembered, rather than only those that a `revert` rule undoes.
    pub fn remembers_all(&self) -> bool {
        self.header().options.revert.is_present()
    }

    pub fn has_memory(&self) -> bool {
        self.remembers_all() || !self.reverting.is_empty()
    }

    /// The positions in `reverting` of the states below `state`.
    pub fn reverting_below(&self, state: StateId) -> Range<usize> {
        let position = |last: StateId| self.reverting.partition_point(|&reverting| reverting <= last);
        position(state)..position(self.states[state].last)
    }

    /// The states whose history can restore `state`, which then still has its return point.
    pub fn keepers(&self, state: StateId) -> impl Iterator<Item = StateId> {
        self.lineage(state).skip(1).filter(move |&owner| self.keeps(owner, state))
    }

    /// Whether the history of `owner` reaches down to `state`, which is below it.
    fn keeps(&self, owner: StateId, state: StateId) -> bool {
        self.states[owner].has_deep_history
            || self.states[owner].has_history && self.states[state].parent == Some(owner)
    }

    /// Whether a state can be parked: not active, but kept by history.
    pub fn can_park(&self, state: StateId) -> bool {
        self.keepers(state).next().is_some()
    }

    /// The reverting states that a route can build from outside, so that they return to where it began.
    pub fn interruptions(&self, route: &Route) -> Vec<StateId> {
        let reverting = route.built().filter(|state| self.reverting.binary_search(state).is_ok());
        reverting.filter(|&state| !self.is_within(route.source, state)).collect()
    }

    /// Whether a route can add a return point.
    pub fn is_remembered(&self, route: &Route) -> bool {
        route.precondition != Precondition::Revert && self.remembers_all() || !self.interruptions(route).is_empty()
    }

    /// Gives each `revert` a route for every domain that it may have to return across.
    pub(super) fn add_revert_routes(&mut self) {
        let reverts = |kind: &TargetKind| matches!(kind, TargetKind::Revert);
        let reverting = self.rules.iter().filter(|rule| rule.targets().any(|target| reverts(&target.syntax.kind)));
        self.reverting = reverting.map(|rule| rule.source).filter(|&source| source != ROOT).collect();
        self.reverting.dedup();
        let mut domains: BTreeMap<StateId, BTreeSet<StateId>> = BTreeMap::new();
        for route in self.routes() {
            for state in self.interruptions(route).into_iter().chain(self.remembers_all().then_some(ROOT)) {
                domains.entry(state).or_default().insert(route.domain);
            }
        }
        let routes_from = |source: StateId| -> Vec<Route> {
            // The machine's body undoes the latest transition, wherever that was.
            let route = |&domain: &StateId| {
                Route::new(Precondition::Revert, if source == ROOT { domain } else { source }, domain)
            };
            domains.get(&source).into_iter().flatten().map(route).collect()
        };
        self.undo = routes_from(ROOT);
        for id in self.rules.ids() {
            let rule = &mut self.rules[id];
            let targets =
                [Some(&mut rule.effect), rule.failure.as_mut()].into_iter().flat_map(|effect| effect?.target.as_mut());
            for target in targets.filter(|target| reverts(&target.syntax.kind)) {
                target.routes.splice(..0, routes_from(rule.source));
            }
        }
    }

    /// How many return points the memory holds.
    pub fn revert_depth(&self) -> usize {
        if let Some(depth) = self.header().options.revert_depth.as_deref() {
            return *depth;
        }
        let mut chains =
            Chains { chart: self, ways_in: BTreeMap::new(), lengths: BTreeMap::new(), is_unbounded: false };
        for route in self.routes() {
            for state in self.interruptions(route) {
                chains.ways_in.entry(state).or_default().insert((route.source, route.domain));
            }
        }
        let longest = chains.held_at_once();
        if chains.is_unbounded || self.remembers_all() {
            DEFAULT_DEPTH
        } else {
            longest.clamp(1, crate::limits::CAPACITY)
        }
    }
}

/// Bounds the number of return points that can be needed at once.
struct Chains<'c, 'a> {
    chart: &'c Chart<'a>,
    /// The source and domain of each route that interrupts into a state.
    ways_in: BTreeMap<StateId, BTreeSet<(StateId, StateId)>>,
    /// `None` while it is being worked out.
    lengths: BTreeMap<StateId, Option<usize>>,
    is_unbounded: bool,
}

impl Chains<'_, '_> {
    /// The most points held at once. States that history keeps hold theirs even while inactive, so those are added on.
    fn held_at_once(&mut self) -> usize {
        let chart = self.chart;
        let owners: BTreeSet<StateId> = chart.reverting.iter().flat_map(|&state| chart.keepers(state)).collect();
        let rest = self.held_below(ROOT, ROOT, None, &|state| !chart.can_park(state), 0);
        let kept = |owner| self.held_below(owner, owner, None, &|state| chart.keeps(owner, state), 0);
        owners.into_iter().map(kept).fold(rest, usize::saturating_add)
    }

    /// The most points held by the states below `domain` that count, while `source` is active and `absent` is not.
    fn held_below(
        &mut self,
        domain: StateId,
        source: StateId,
        absent: Option<StateId>,
        counts: &dyn Fn(StateId) -> bool,
        level: usize,
    ) -> usize {
        let chart = self.chart;
        let mut candidates = &chart.reverting[chart.reverting_below(domain)];
        let only = chart.child_toward(domain, source).filter(|_| !chart.is_parallel(domain));
        if let Some(only) = only {
            candidates = &candidates[candidates.partition_point(|&state| state < only)..];
        }
        let mut held = 0_usize;
        // Only the children that hold a reverting state matter.
        while let Some(child) = candidates.first().and_then(|&state| chart.child_toward(domain, state)) {
            if only.is_some_and(|only| only != child) {
                break;
            }
            if Some(child) != absent {
                let own = if candidates[0] == child && counts(child) { self.length(child, level + 1) } else { 0 };
                let total = own.saturating_add(self.held_below(child, source, absent, counts, level + 1));
                held = if chart.is_parallel(domain) { held.saturating_add(total) } else { held.max(total) };
            }
            candidates = &candidates[candidates.partition_point(|&state| chart.is_within(state, child))..];
        }
        held
    }

    /// The most points that one reverting state holds: its own, and those of the states that it returns to.
    fn length(&mut self, state: StateId, level: usize) -> usize {
        const DEEPEST_SEARCH: usize = 1024;
        match self.lengths.get(&state) {
            Some(&Some(length)) => return length,
            None if level < DEEPEST_SEARCH && !self.is_unbounded => {}
            _ => {
                self.is_unbounded = true;
                return 0;
            }
        }
        self.lengths.insert(state, None);
        let ways_in = self.ways_in.remove(&state).unwrap_or_default();
        let behind =
            ways_in.into_iter().map(|(source, domain)| self.held_below(domain, source, Some(state), &|_| true, level));
        let length = behind.max().map_or(0, |behind| behind.saturating_add(1));
        self.lengths.insert(state, Some(length));
        length
    }
}
