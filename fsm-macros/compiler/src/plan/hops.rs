//! Finds the rules that hop: they begin by leaving the only active leaf, and end by entering another.
//!
//! All hops tell the listener the same things, so that code is written once, around them.

use crate::lower::{Line, Op, Phase, Program, Sharing};
use crate::model::{ROOT, RuleId};

/// The lines between leaving the one leaf and telling of the other. `None` if the rule does not hop.
pub(super) fn own_lines<'c>(program: &'c Program<'c>, id: RuleId) -> Option<&'c [Line<'c>]> {
    let chart = program.chart;
    let firing = &program.rules[id];
    let (lines, finish) =
        firing.success.lines.split_at(firing.success.lines.len() - firing.success.phase(Phase::Finish).len());
    let [Line { op: Op::TellExit(from), .. }, own @ .., Line { op: Op::TellEnter(to), .. }] = lines else {
        return None;
    };
    let is_alone = |&state| chart.is_leaf(state) && chart.region_of(state) == ROOT;
    let hops = is_alone(from)
        && is_alone(to)
        && firing.sharing == Sharing::Alone
        && firing.success.only_route().is_some()
        && chart.rules[id].attempt.is_none()
        // A payload lives until the listener has heard of the change.
        && chart.rules[id].bindings().is_empty()
        && !finish.iter().any(|line| matches!(line.op, Op::StartBlend(_)));
    hops.then_some(own)
}
