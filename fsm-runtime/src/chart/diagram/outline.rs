//! Walks a chart's states as nested brackets, with what every format needs to know about each.

use core::fmt::{self, Display, Formatter};
use core::iter::Peekable;
use core::ops::Range;

use super::ports::{Port, Ports};
use crate::chart::{Chart, RuleInfo, StateInfo, StateKind};

/// A state, as the walk meets it.
pub(super) struct Entry {
    pub(super) chart: &'static Chart,
    pub(super) state: StateInfo,
    pub(super) depth: usize,
    pub(super) is_active: bool,
    ports: [bool; Port::ALL.len()],
    rules: Range<usize>,
}

impl Entry {
    /// The rules written in this state.
    pub(super) fn rules(&self) -> impl Iterator<Item = RuleInfo> + Clone + use<> {
        let chart = self.chart;
        self.rules.clone().map(|index| chart.rule(index))
    }

    /// The ports of this state that some rule leads to.
    pub(super) fn ports(&self) -> impl Iterator<Item = Port> {
        Port::ALL.into_iter().filter(|&port| self.ports[port as usize])
    }

    /// Whether it is one of the regions of a parallel state.
    pub(super) fn is_region(&self) -> bool {
        self.state.parent.is_some_and(|parent| self.chart.state(parent).kind == StateKind::Parallel)
    }

    /// The children that entering this state enters.
    pub(super) fn entered_children(&self) -> impl Iterator<Item = StateInfo> {
        self.children().filter(|child| child.is_initial || self.state.kind == StateKind::Parallel)
    }

    pub(super) fn children(&self) -> impl Iterator<Item = StateInfo> {
        children(self.chart, self.state)
    }
}

pub(super) fn children(chart: &Chart, parent: StateInfo) -> impl Iterator<Item = StateInfo> {
    let at = move |index| parent.contains(index).then(|| chart.state(index));
    core::iter::successors(at(parent.index + 1), move |child| at(child.last + 1))
}

/// One step of the walk. A state's descendants come between its two.
pub(super) enum Bracket<'a> {
    Open(&'a Entry),
    Close(&'a Entry),
}

pub(super) struct Outline<'a> {
    pub(super) chart: &'static Chart,
    active: Peekable<&'a mut dyn Iterator<Item = usize>>,
    next_rule: usize,
    ports: Ports,
}

impl<'a> Outline<'a> {
    pub(super) fn new(chart: &'static Chart, active: &'a mut dyn Iterator<Item = usize>) -> Self {
        Self { chart, active: active.peekable(), next_rule: 0, ports: Ports::starting_at(chart, 0) }
    }

    pub(super) fn walk(mut self, mut visit: impl FnMut(Bracket<'_>) -> fmt::Result) -> fmt::Result {
        self.descend(self.chart.state(0), 0, &mut visit)
    }

    fn descend(
        &mut self,
        state: StateInfo,
        depth: usize,
        visit: &mut dyn FnMut(Bracket<'_>) -> fmt::Result,
    ) -> fmt::Result {
        let chart = self.chart;
        let first_rule = self.next_rule;
        self.next_rule +=
            (first_rule..chart.rules().len()).take_while(|&i| chart.rule(i).source == state.index).count();
        let entry = Entry {
            chart,
            state,
            depth,
            is_active: self.active.next_if_eq(&state.index).is_some(),
            ports: self.ports.of(chart, state.index),
            rules: first_rule..self.next_rule,
        };
        visit(Bracket::Open(&entry))?;
        entry.children().try_for_each(|child| self.descend(child, depth + 1, visit))?;
        visit(Bracket::Close(&entry))
    }
}

/// The spaces before a line that is this many levels deep.
#[derive(Clone, Copy)]
pub(super) struct Indent(pub(super) usize);

impl Display for Indent {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{:1$}", "", self.0 * 2)
    }
}
