//! The active states as one line of text.

use core::fmt::{self, Display, Formatter};

use super::{Chart, Charted, StateInfo, StateKind};

/// The active states of `T` from the outside in, as [`Charted::path`] describes.
#[derive(Debug)]
pub struct Path<'a, T>(pub(super) &'a T);

impl<T: Charted> Display for Path<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let chart = T::chart();
        let mut previous = chart.state(0);
        for state in self.0.active().filter(|&index| index != 0).map(|index| chart.state(index)) {
            if state.parent != Some(previous.index) {
                close_forks(chart, previous, state.index, f)?;
                f.write_str(", ")?;
            } else if previous.index != 0 {
                f.write_str(if forks(previous) { " > (" } else { " > " })?;
            }
            f.write_str(state.name)?;
            previous = state;
        }
        close_forks(chart, previous, usize::MAX, f)
    }
}

/// Whether several of its children can be active at once.
fn forks(state: StateInfo) -> bool {
    match state.kind {
        StateKind::Node => matches!(state.name, "parallel all" | "parallel any"),
        kind => kind == StateKind::Parallel,
    }
}

/// Closes the parenthesis of each ancestor of `state` that does not hold the state at `next`.
fn close_forks(chart: &Chart, state: StateInfo, next: usize, f: &mut Formatter<'_>) -> fmt::Result {
    let parent = |state: &StateInfo| state.parent.map(|parent| chart.state(parent));
    core::iter::successors(parent(&state), parent)
        .take_while(|ancestor| !ancestor.contains(next))
        .filter(|&ancestor| forks(ancestor))
        .try_for_each(|_| f.write_str(")"))
}
