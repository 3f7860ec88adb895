//! What every machine can say about itself.

use core::fmt::Debug;

use super::{Chart, Life, Named, Outcome, Rejected, StateSet, Time};

/// What sending an event to a machine `M` returns.
pub type SendResult<'e, M> =
    Result<Outcome, Rejected<<M as Machine>::Event<'e>, <M as Machine>::State, <M as Machine>::Error>>;

/// The part of a machine that needs no context. [`Run`](crate::Run) and [`RunAsync`](crate::RunAsync) drive it.
pub trait Machine: Sized {
    /// The enum of leaf states.
    type State: StateSet;
    /// The enum of states that have children, or [`NoGroup`](crate::NoGroup).
    type Group: StateSet;
    /// The enum of events. `'e` is the lifetime of borrowed payloads.
    type Event<'e>: Named
    where
        Self: 'e;
    /// The `error` option's type, or [`Infallible`](core::convert::Infallible).
    type Error: Debug;
    /// The type of `dt`.
    type Time: Time;
    /// An array with an element for each parameter of the context.
    #[doc(hidden)]
    type Parameters;

    /// The declaration, as data.
    const CHART: &'static Chart;

    /// The active leaf; with regions, the first.
    fn state(&self) -> Self::State;

    /// Every active leaf, in declaration order.
    #[inline]
    fn states(&self) -> impl Iterator<Item = Self::State> {
        active_leaf(self).into_iter()
    }

    /// Whether the machine is in a top-level final state, or was stopped.
    #[inline]
    fn is_done(&self) -> bool {
        matches!(self.__life(), Life::Finished | Life::Stopped)
    }

    /// The time until the next timer is due.
    #[inline]
    fn next_deadline(&self) -> Option<Self::Time> {
        None
    }

    #[doc(hidden)]
    fn __life(&self) -> Life;
}

/// The active leaf of a machine without regions.
#[inline]
pub fn active_leaf<M: Machine>(machine: &M) -> Option<M::State> {
    (!matches!(machine.__life(), Life::Stopped | Life::Poisoned)).then(|| machine.state())
}

/// The active leaves of a machine that can have `N` at once.
pub type Leaves<S, const N: usize> = core::iter::Flatten<core::array::IntoIter<Option<S>, N>>;

/// Skips the lanes that have no leaf.
#[inline]
pub fn leaves<S, const N: usize>(lanes: [Option<S>; N]) -> Leaves<S, N> {
    lanes.into_iter().flatten()
}
