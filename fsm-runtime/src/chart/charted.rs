//! Ties a running machine or tree to its chart.

use super::{Chart, StateKind};
use crate::{Machine, StateSet};

/// A machine or tree: something that has a [`Chart`], and knows which parts of it are active.
pub trait Charted {
    /// The declaration, as data.
    fn chart() -> &'static Chart;

    /// The indices in [`Chart::states`] of the active states or running nodes, with their ancestors, in ascending
    /// order. There are none if nothing is active.
    fn active(&self) -> impl Iterator<Item = usize>;
}

impl<M: Machine> Charted for M {
    fn chart() -> &'static Chart {
        M::CHART
    }

    fn active(&self) -> impl Iterator<Item = usize> {
        let leaves = M::CHART.states().filter(|state| matches!(state.kind, StateKind::Leaf | StateKind::Final));
        let mut leaves = leaves.enumerate();
        let mut active_leaves = self
            .states()
            .filter_map(move |active| leaves.find(|(position, _)| *position == active.index()))
            .map(|(_, leaf)| leaf.index)
            .peekable();
        // A state's descendants follow it, so it is active if the next active leaf is among them.
        M::CHART
            .states()
            .map_while(move |state| {
                let leaf = *active_leaves.peek()?;
                active_leaves.next_if_eq(&state.index);
                Some((leaf <= state.last).then_some(state.index))
            })
            .flatten()
    }
}
