//! Decides which boxes and lines picture a machine. Mermaid and DOT only spell them differently.

use core::fmt::{self, Display, Formatter};

use super::outline::Entry;
use super::ports::{Port, destination};
use super::rank::Rank;
use crate::chart::rule::Label;
use crate::chart::{Arrow, Branch, Chart, RuleInfo, StateInfo, StateKind};

pub(super) const ACTIVE_FILL: &str = "#ffe08a";
pub(super) const ACTIVE_GROUP_FILL: &str = "#fff8e1";
pub(super) const ACTIVE_STROKE: &str = "#c77700";

/// An end of a line. Its id is made from the index of a state, so that no name can clash with a keyword.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Vertex {
    /// The state's own box.
    State(usize),
    /// A box inside a group that stands for whichever child is active.
    Any(usize),
    /// A special way into a group, drawn inside it.
    Port(usize, Port),
    /// A box beside a state for wherever its `revert` leads.
    Previous(usize),
}

impl Vertex {
    pub(super) const fn caption(self) -> &'static str {
        match self {
            Self::State(_) => "",
            Self::Any(_) => "any state",
            Self::Port(_, Port::History) => "H",
            Self::Port(_, Port::DeepHistory) => "H*",
            Self::Port(_, Port::Again) => "enter again",
            Self::Previous(_) => "previous state",
        }
    }
}

impl Display for Vertex {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::State(index) => write!(f, "s{index}"),
            Self::Any(index) => write!(f, "any{index}"),
            Self::Port(index, Port::History) => write!(f, "history{index}"),
            Self::Port(index, Port::Again) => write!(f, "again{index}"),
            Self::Port(index, Port::DeepHistory) => write!(f, "deep{index}"),
            Self::Previous(index) => write!(f, "previous{index}"),
        }
    }
}

/// The line for one arrow of a rule. It displays as its label.
pub(super) struct Edge {
    pub(super) from: Vertex,
    pub(super) to: Vertex,
    chart: &'static Chart,
    rule: RuleInfo,
    arrow: Arrow,
}

impl Edge {
    /// Neither format can draw a line between a group's border and its inside, so such lines end at a stand-in.
    fn new(chart: &'static Chart, rule: RuleInfo, arrow: Arrow) -> Self {
        let source = chart.state(rule.source);
        let destination = destination(chart, rule, arrow);
        let to = match destination {
            Some((target, Some(port))) => Vertex::Port(target, port),
            Some((target, None)) => Vertex::State(target),
            None => Vertex::Previous(source.index),
        };
        let stays_inside =
            source.index == 0 || is_group(source) && destination.is_some_and(|(target, _)| source.contains(target));
        let from = if stays_inside { Vertex::Any(source.index) } else { Vertex::State(source.index) };
        Self { from, to, chart, rule, arrow }
    }

    /// Whether it is taken only when something else cannot be.
    pub(super) fn is_alternative(&self) -> bool {
        self.arrow.is_fallback || self.arrow.branch == Branch::Failure
    }
}

impl Display for Edge {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Rank(self.chart, self.rule.index), Label(self.rule, self.arrow.branch))?;
        if self.arrow.reenters {
            f.write_str(" (reenter)")?;
        }
        if self.arrow.is_fallback { f.write_str(" (else)") } else { Ok(()) }
    }
}

/// The lines for `rules`.
pub(super) fn edges(chart: &'static Chart, rules: impl Iterator<Item = RuleInfo>) -> impl Iterator<Item = Edge> {
    rules.flat_map(move |rule| rule.arrows().map(move |arrow| Edge::new(chart, rule, arrow)))
}

pub(super) fn is_group(state: StateInfo) -> bool {
    matches!(state.kind, StateKind::Group | StateKind::Parallel)
}

/// A line of text in a state's box.
pub(super) enum Note {
    Uses(&'static str),
    /// A branch of a rule that has no target.
    Internal(Rank, Label),
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uses(types) => write!(f, "use {types}"),
            Self::Internal(rank, label) => write!(f, "{rank}{label}"),
        }
    }
}

impl Entry {
    /// What is written under a leaf's name, or in a group's [`Vertex::Any`].
    pub(super) fn notes(&self) -> impl Iterator<Item = Note> {
        let chart = self.chart;
        let internal = self.rules().flat_map(move |rule| {
            let untargeted = move |&branch: &Branch| rule.arrows().all(|arrow| arrow.branch != branch);
            rule.branches()
                .filter(untargeted)
                .map(move |branch| Note::Internal(Rank(chart, rule.index), Label(rule, branch)))
        });
        (!self.state.uses.is_empty()).then_some(Note::Uses(self.state.uses)).into_iter().chain(internal)
    }

    /// This state's [`Vertex::Previous`], if a rule of its reverts.
    pub(super) fn previous(&self) -> Option<Vertex> {
        let previous = Vertex::Previous(self.state.index);
        edges(self.chart, self.rules()).any(|edge| edge.to == previous).then_some(previous)
    }

    /// The state's name, and whether it is parallel.
    pub(super) fn title(&self) -> Title {
        Title(self.state)
    }
}

pub(super) struct Title(StateInfo);

impl Display for Title {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.name, if self.0.kind == StateKind::Parallel { " (parallel)" } else { "" })
    }
}
