//! Questions about how states nest.

use super::{Chart, Kind, ROOT, StateId};

impl Chart<'_> {
    /// Whether `inner` is `outer` or one of its descendants.
    pub fn is_within(&self, inner: StateId, outer: StateId) -> bool {
        outer <= inner && inner <= self.states[outer].last
    }

    pub fn is_below(&self, inner: StateId, outer: StateId) -> bool {
        inner != outer && self.is_within(inner, outer)
    }

    /// Whether one of the two holds the other.
    pub fn overlap(&self, one: StateId, other: StateId) -> bool {
        self.is_within(one, other) || self.is_within(other, one)
    }

    pub fn is_leaf(&self, state: StateId) -> bool {
        self.states[state].last == state
    }

    pub fn is_parallel(&self, state: StateId) -> bool {
        self.states[state].kind == Kind::Parallel
    }

    /// Whether it is a child of a parallel state.
    pub fn is_region(&self, state: StateId) -> bool {
        self.states[state].parent.is_some_and(|parent| self.is_parallel(parent))
    }

    /// Whether entering it finishes the machine.
    pub fn finishes(&self, state: StateId) -> bool {
        self.states[state].kind == Kind::Final && self.states[state].parent == Some(ROOT)
    }

    /// The state, then its ancestors up to the root.
    pub fn lineage(&self, state: StateId) -> impl Iterator<Item = StateId> + Clone {
        std::iter::successors(Some(state), |&state| self.states[state].parent)
    }

    /// The state, then its ancestors that are below `outer`.
    pub fn lineage_below(&self, state: StateId, outer: StateId) -> impl Iterator<Item = StateId> + Clone {
        self.lineage(state).take_while(move |&state| self.is_below(state, outer))
    }

    pub fn descendants(&self, state: StateId) -> impl DoubleEndedIterator<Item = StateId> + Clone + use<> {
        (state.0 + 1..=self.states[state].last.0).map(StateId)
    }

    pub fn leaves(&self) -> impl DoubleEndedIterator<Item = StateId> + Clone {
        self.descendants(ROOT).filter(|&state| self.is_leaf(state))
    }

    /// The states with children, apart from the root.
    pub fn groups(&self) -> impl Iterator<Item = StateId> + Clone {
        self.descendants(ROOT).filter(|&state| !self.is_leaf(state))
    }

    /// The child of `outer` that holds `inner`.
    pub fn child_toward(&self, outer: StateId, inner: StateId) -> Option<StateId> {
        self.lineage_below(inner, outer).last()
    }

    /// Whether the two are in different regions, and so can be active together without one holding the other.
    pub fn are_orthogonal(&self, one: StateId, other: StateId) -> bool {
        let common_ancestor = || self.lineage(one).find(|&state| self.is_within(other, state)).unwrap_or(ROOT);
        !self.overlap(one, other) && self.is_parallel(common_ancestor())
    }

    /// The innermost region that holds the state, or the root.
    pub fn region_of(&self, state: StateId) -> StateId {
        self.lineage(state).find(|&state| self.is_region(state)).unwrap_or(ROOT)
    }

    /// The first leaf that entering the state by default leads to.
    pub fn initial_leaf(&self, state: StateId) -> StateId {
        let next = |&state: &StateId| self.states[state].initial.or(self.states[state].children.first().copied());
        std::iter::successors(Some(state), next).last().unwrap_or(state)
    }

    /// Whether start-up enters it.
    pub fn is_initial(&self, state: StateId) -> bool {
        state == ROOT || self.start.entered.binary_search(&state).is_ok()
    }

    /// The states that entering a final state may complete, innermost first. The parallel ones need their other regions too.
    pub fn completed_by(&self, final_state: StateId) -> impl Iterator<Item = StateId> {
        let ancestors = self.lineage(final_state).skip(1).enumerate();
        ancestors.take_while(|&(level, state)| level == 0 || self.is_parallel(state)).map(|(_, state)| state)
    }

    /// Whether a state has history of either kind, and fields below it.
    pub fn history_keeps_fields(&self, state: StateId) -> bool {
        (self.states[state].has_history || self.states[state].has_deep_history)
            && self.descendants(state).any(|below| !self.states[below].fields.is_empty())
    }
}
