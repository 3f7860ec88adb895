//! What a transition leaves and enters.

use super::{FieldId, StateId};

/// One way that a transition can go. It leaves every active state below `domain`.
#[derive(Clone)]
pub struct Route {
    pub precondition: Precondition,
    /// The innermost state that is known to be active beforehand.
    pub source: StateId,
    pub domain: StateId,
    /// The states that it aims at.
    pub targets: Vec<StateId>,
    /// The states that it is known to enter, in order.
    pub entered: Vec<StateId>,
    /// Those of `entered` that get their fields back from history.
    pub kept: Vec<StateId>,
    /// The state below which it also enters whatever history or the revert memory holds.
    pub restored_below: Option<StateId>,
    /// The fields that it supplies, with the index of each one's value in the target.
    pub supplied: Vec<(FieldId, usize)>,
}

/// When a route is taken.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Precondition {
    Always,
    /// If `owner` has been left before, or is left now; with `child`, only if that was its active child.
    Resume {
        owner: StateId,
        child: Option<StateId>,
    },
    /// If the transition to undo had this route's domain.
    Revert,
    /// If the domain is active.
    Goto,
}

impl Route {
    /// The domain of a transition, if it is the same whichever of its `routes` is taken.
    pub fn common_domain(routes: &[Self]) -> Option<StateId> {
        routes.first().map(|first| first.domain).filter(|&domain| routes.iter().all(|route| route.domain == domain))
    }

    /// A route that enters nothing yet.
    pub(super) fn new(precondition: Precondition, source: StateId, domain: StateId) -> Self {
        let restored_below = (precondition == Precondition::Revert).then_some(domain);
        Self {
            precondition,
            source,
            domain,
            targets: vec![],
            entered: vec![],
            kept: vec![],
            restored_below,
            supplied: vec![],
        }
    }

    /// The states that it enters with new fields.
    pub fn built(&self) -> impl Iterator<Item = StateId> + Clone {
        self.entered.iter().copied().filter(|state| self.kept.binary_search(state).is_err())
    }

    /// Whether it uses the target's value at `index`.
    pub fn uses_value(&self, index: usize) -> bool {
        self.supplied.iter().any(|&(_, used)| used == index)
    }

    pub fn value_of(&self, field: FieldId) -> Option<usize> {
        self.supplied.iter().find(|&&(supplied, _)| supplied == field).map(|&(_, value)| value)
    }
}
