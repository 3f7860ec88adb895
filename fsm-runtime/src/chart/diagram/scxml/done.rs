//! SCXML tells a parallel state that its regions are complete, but not the parallel state that it is a region of.
//! So the `done` of the outer one also listens to the inner ones, and asks whether all else is complete.

use core::fmt::{self, Display, Formatter};

use super::markup::Id;
use crate::chart::diagram::outline::children;
use crate::chart::{Chart, StateInfo, StateKind};

/// Whether `state` is parallel, and so is one of its regions.
pub(super) fn is_nested(chart: &Chart, state: StateInfo) -> bool {
    parallel_regions(chart, state).next().is_some()
}

fn parallel_regions(chart: &Chart, state: StateInfo) -> impl Iterator<Item = StateInfo> {
    children(chart, state).filter(move |child| state.kind == StateKind::Parallel && child.kind == StateKind::Parallel)
}

/// Writes the events after which `state` may be complete.
pub(super) fn write_events(chart: &'static Chart, state: StateInfo, f: &mut Formatter<'_>) -> fmt::Result {
    write!(f, "done.state.{}", Id(chart, state.index))?;
    for region in parallel_regions(chart, state) {
        f.write_str(" ")?;
        write_events(chart, region, f)?;
    }
    Ok(())
}

/// The condition that a state is complete.
pub(super) struct Complete(pub(super) &'static Chart, pub(super) StateInfo);

impl Display for Complete {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(chart, state) = *self;
        let is_parallel = state.kind == StateKind::Parallel;
        if state.kind == StateKind::Final {
            return write!(f, "In('{}')", Id(chart, state.index));
        }
        let mut parts = children(chart, state).filter(|child| is_parallel || child.kind == StateKind::Final);
        let Some(first) = parts.next() else { return f.write_str("false") };
        write!(f, "({}", Self(chart, first))?;
        parts.try_for_each(|part| write!(f, " {} {}", if is_parallel { "&&" } else { "||" }, Self(chart, part)))?;
        f.write_str(")")
    }
}
