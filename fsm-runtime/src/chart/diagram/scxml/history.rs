//! `history` targets, and their `else`.

use core::fmt::{self, Display, Formatter};

use super::markup::{Id, write_list};
use crate::chart::diagram::outline::{Entry, Indent};
use crate::chart::diagram::ports::Port;
use crate::chart::{ArrowKind, Branch, Chart, RuleInfo};

/// The `history` target of one branch of a rule. It displays as the id of its `<history>`.
#[derive(Clone, Copy)]
pub(super) struct History {
    chart: &'static Chart,
    rule: RuleInfo,
    branch: Branch,
    group: usize,
    is_deep: bool,
}

impl History {
    pub(super) fn of(chart: &'static Chart, rule: RuleInfo, branch: Branch) -> Option<Self> {
        let (group, is_deep) = match rule.arrows().find(|arrow| arrow.branch == branch)?.kind {
            ArrowKind::History(group) => (group, false),
            ArrowKind::DeepHistory(group) => (group, true),
            ArrowKind::State(_) | ArrowKind::Revert => return None,
        };
        Some(Self { chart, rule, branch, group, is_deep })
    }

    /// A rule inside the group comes back to the same child, so it never takes its `else`.
    fn has_else(self) -> bool {
        let is_inside = self.chart.state(self.group).contains(self.rule.source);
        !is_inside && self.rule.states(self.branch, true).next().is_some()
    }

    /// The event by which a descendant asks the group to follow this target. A transition of the descendant's own
    /// would not leave the group, and so would find its history out of date.
    pub(super) fn relay(self) -> Option<Relay> {
        let is_below = self.rule.source != self.group && self.chart.state(self.group).contains(self.rule.source);
        is_below.then_some(Relay(self))
    }

    /// Whether its `else` can be the default of a `<history>`, which it then has to itself. SCXML allows only a state
    /// that the history could hold.
    fn has_default(self) -> bool {
        let group = self.chart.state(self.group);
        let could_hold = |state: usize| {
            let parent = self.chart.state(state).parent.unwrap_or(0);
            if self.is_deep { group.contains(parent) } else { parent == group.index }
        };
        self.has_else() && self.rule.states(self.branch, true).all(could_hold)
    }

    /// The variable that chooses between it and any other `else`.
    pub(super) fn flag(self) -> Option<WasLeft> {
        (self.has_else() && !self.has_default()).then_some(WasLeft(self.group))
    }

    const fn depth(self) -> &'static str {
        if self.is_deep { "deep" } else { "shallow" }
    }

    /// Writes its element, which leads to `default` if the group was never left.
    fn write(self, entry: &Entry, default: impl Iterator<Item = usize>, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, r#"{}<history id="{self}" type="{}"><transition"#, Indent(entry.depth + 2), self.depth())?;
        write_list("target", default.map(|state| Id(self.chart, state)), f)?;
        writeln!(f, "/></history>")
    }
}

impl Display for History {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", Id(self.chart, self.group), self.depth())?;
        if !self.has_default() {
            return Ok(());
        }
        write!(f, ".{}{}", self.rule.index, if self.branch == Branch::Failure { ".failed" } else { "" })
    }
}

/// The name of the event that [`History::relay`] describes.
pub(super) struct Relay(History);

impl Display for Relay {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "fsm.history.{}", self.0)
    }
}

/// The name of a variable that is true once the group at this index has been left.
pub(super) struct WasLeft(usize);

impl Display for WasLeft {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "fsm_left_{}", self.0)
    }
}

/// Writes what the rules that lead to the history of this state need inside it.
pub(super) fn declare(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    if entry.ports().all(|port| port == Port::Again) {
        return Ok(());
    }
    let chart = entry.chart;
    let targets = || {
        let all =
            chart.rules().flat_map(|rule| rule.branches().filter_map(move |branch| History::of(chart, rule, branch)));
        all.filter(|history| history.group == entry.state.index)
    };
    let indent = Indent(entry.depth + 2);
    for is_deep in [false, true] {
        let alike = || targets().filter(|history| history.is_deep == is_deep);
        if let Some(shared) = alike().find(|history| !history.has_default()) {
            shared.write(entry, entry.entered_children().map(|child| child.index), f)?;
        }
        if let Some(relay) = alike().find_map(History::relay) {
            writeln!(f, r#"{indent}<transition event="{relay}" target="{}"/>"#, relay.0)?;
        }
    }
    for own in targets().filter(|history| history.has_default()) {
        own.write(entry, own.rule.states(own.branch, true), f)?;
    }
    let Some(flag) = targets().find_map(History::flag) else { return Ok(()) };
    writeln!(f, r#"{indent}<datamodel><data id="{flag}" expr="false"/></datamodel>"#)?;
    writeln!(f, r#"{indent}<onexit><assign location="{flag}" expr="true"/></onexit>"#)
}
