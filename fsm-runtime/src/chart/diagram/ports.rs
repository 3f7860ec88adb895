//! Finds the special ways into each group, which must be drawn inside it before the rules that use them are met.

use crate::chart::{Arrow, ArrowKind, Chart, RuleInfo};

/// A way into a group other than through its border.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Port {
    History,
    DeepHistory,
    /// From inside, so that the group is left and entered again.
    Again,
}

impl Port {
    pub(super) const ALL: [Self; 3] = [Self::History, Self::DeepHistory, Self::Again];
}

/// The state that `arrow` leads to, and by which port. A `revert` has none.
pub(super) fn destination(chart: &Chart, rule: RuleInfo, arrow: Arrow) -> Option<(usize, Option<Port>)> {
    match arrow.kind {
        ArrowKind::State(index) => {
            let target = chart.state(index);
            Some((index, (target.last > index && target.contains(rule.source)).then_some(Port::Again)))
        }
        ArrowKind::History(index) => Some((index, Some(Port::History))),
        ArrowKind::DeepHistory(index) => Some((index, Some(Port::DeepHistory))),
        ArrowKind::Revert => None,
    }
}

/// The ports in use among a window of states. The window stands in for a table on the heap, and is wide enough that
/// nearly every chart needs only one pass over its rules.
pub(super) struct Ports {
    start: usize,
    used: [[u64; Self::WIDTH / 64]; Port::ALL.len()],
}

impl Ports {
    const WIDTH: usize = 4096;

    pub(super) fn starting_at(chart: &Chart, start: usize) -> Self {
        let mut used = [[0; Self::WIDTH / 64]; Port::ALL.len()];
        for rule in chart.rules() {
            for (state, port) in rule.arrows().filter_map(|arrow| destination(chart, rule, arrow)) {
                if let (Some(port), Some(offset @ ..Self::WIDTH)) = (port, state.checked_sub(start)) {
                    used[port as usize][offset / 64] |= 1 << (offset % 64);
                }
            }
        }
        Self { start, used }
    }

    /// Whether each of [`Port::ALL`] is in use. States must be asked for in order.
    pub(super) fn of(&mut self, chart: &Chart, state: usize) -> [bool; Port::ALL.len()] {
        if state >= self.start + Self::WIDTH {
            *self = Self::starting_at(chart, state);
        }
        let offset = state - self.start;
        self.used.each_ref().map(|words| words[offset / 64] >> (offset % 64) & 1 == 1)
    }
}
