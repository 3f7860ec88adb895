//! Works out routes, and what one can leave and enter.

use super::{Chart, Precondition, ROOT, Route, StateId};

impl Chart<'_> {
    /// The state below which a rule in `source` leaves everything on its way to `targets`.
    pub fn domain(&self, source: StateId, targets: &[StateId], reenter: bool) -> StateId {
        let holds_targets = |state| targets.iter().all(|&target| self.is_below(target, state));
        if holds_targets(source) && !reenter {
            return source;
        }
        self.lineage(source).skip(1).find(|&state| !self.is_parallel(state) && holds_targets(state)).unwrap_or(ROOT)
    }

    /// The route that enters `targets`, their ancestors below `domain`, and default states everywhere else.
    pub(super) fn route(
        &self,
        precondition: Precondition,
        source: StateId,
        domain: StateId,
        targets: &[StateId],
    ) -> Route {
        let mut route = Route { targets: targets.to_vec(), ..Route::new(precondition, source, domain) };
        self.enter_below(domain, targets, &mut route.entered);
        route
    }

    /// Adds the states entered below `state`, in order.
    pub fn enter_below(&self, state: StateId, targets: &[StateId], entered: &mut Vec<StateId>) {
        let toward_target = || targets.iter().find_map(|&target| self.child_toward(state, target));
        let only = if self.is_parallel(state) { None } else { toward_target().or(self.states[state].initial) };
        for &child in only.as_ref().map_or(&self.states[state].children[..], std::slice::from_ref) {
            entered.push(child);
            self.enter_below(child, targets, entered);
        }
    }

    /// The routes back into what was active in `owner`. They apply once it has been left.
    pub(super) fn resume_routes(&self, source: StateId, domain: StateId, owner: StateId, is_deep: bool) -> Vec<Route> {
        let children = &self.states[owner].children;
        let to_owner = |child: Option<StateId>| {
            let route = self.route(Precondition::Resume { owner, child }, source, domain, &[child.unwrap_or(owner)]);
            Route { targets: vec![owner], ..route }
        };
        let restore_all = || {
            let mut route = to_owner(None);
            route.entered.retain(|&state| !self.is_below(state, owner));
            Route { restored_below: Some(owner), ..route }
        };
        if is_deep {
            return vec![restore_all()];
        }
        if self.is_parallel(owner) {
            return vec![Route { kept: children.clone(), ..to_owner(None) }];
        }
        let groups = children.iter().filter(|&&child| !self.is_leaf(child));
        let to_groups = groups.map(|&child| Route { kept: vec![child], ..to_owner(Some(child)) });
        to_groups.chain(children.iter().any(|&child| self.is_leaf(child)).then(restore_all)).collect()
    }

    /// The routes of `goto(leaf)`, nearest domain first.
    pub(super) fn goto_routes(&self, leaf: StateId) -> Vec<Route> {
        let domains = self.lineage(leaf).skip(1).filter(|&state| !self.is_parallel(state));
        domains.map(|domain| self.route(Precondition::Goto, domain, domain, &[leaf])).collect()
    }

    /// Whether a route can enter `state`.
    pub fn may_enter(&self, route: &Route, state: StateId) -> bool {
        route.entered.binary_search(&state).is_ok()
            || route.restored_below.is_some_and(|below| self.is_below(state, below))
    }

    /// Whether a route can leave `state`.
    pub fn may_leave(&self, route: &Route, state: StateId) -> bool {
        self.is_below(state, route.domain)
            && (self.overlap(state, route.source) || self.are_orthogonal(state, route.source))
    }

    /// The first leaf that a route leaves, if it is always the same.
    pub fn first_leaf_left(&self, route: &Route) -> Option<StateId> {
        let is_first =
            |state| self.states[state].parent.is_none_or(|parent| !self.is_parallel(parent) || parent.0 + 1 == state.0);
        (self.is_leaf(route.source) && self.lineage_below(route.source, route.domain).all(is_first))
            .then_some(route.source)
    }

    /// The first leaf that a route enters, if it is always the same.
    pub fn first_leaf_entered(&self, route: &Route) -> Option<StateId> {
        let first = route.entered.iter().copied().find(|&state| self.is_leaf(state))?;
        route.restored_below.is_none_or(|below| first < below).then_some(first)
    }
}
