//! Ties a running machine or tree to its chart.

use super::diagram::Format;
use super::{Chart, Diagram, Path, StateKind};
use crate::{Machine, StateSet};

/// A machine or tree: something that has a [`Chart`], and knows which parts of it are active.
pub trait Charted: Sized {
    /// The declaration, as data.
    fn chart() -> &'static Chart;

    /// The indices in [`Chart::states`] of the active states or running nodes, with their ancestors, in ascending
    /// order. There are none if nothing is active.
    fn active(&self) -> impl Iterator<Item = usize>;

    /// The active states from the outside in, to display without allocating: `Alive > Chase`, or with regions
    /// `On > (Light > Red, Walk > Wait)`. It is empty if nothing is active.
    fn path(&self) -> Path<'_, Self> {
        Path(self)
    }

    /// The declaration as Mermaid text: a state diagram for a machine, and a flowchart for a tree.
    fn mermaid<'a>() -> Diagram<'a, Self> {
        Diagram::new(Format::Mermaid)
    }

    /// The declaration as Graphviz DOT text.
    fn dot<'a>() -> Diagram<'a, Self> {
        Diagram::new(Format::Dot)
    }

    /// The declaration as a W3C SCXML document. Guards and actions stay Rust text.
    fn scxml<'a>() -> Diagram<'a, Self>
    where
        Self: Machine,
    {
        Diagram::new(Format::Scxml)
    }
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
