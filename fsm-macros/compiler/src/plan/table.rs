//! Finds the rules that differ only in their target. A table lookup stands in for their unpredictable branch.

use std::collections::{BTreeMap, BTreeSet};

use super::Storage;
use crate::lower::{Commit, Line, Op};
use crate::model::{Action, ActionId, Chart, EventId, Kind, List, Rule, RuleId, SlotId, StateId, Trigger};

/// With fewer rules a `match` is as fast, and easier to read.
const FEWEST_RULES: usize = 6;
/// Keeps the table's size in proportion to the declaration's.
const MOST_CELLS_PER_RULE: usize = 16;
/// How many leaves fit in a `u64`, at four bits each, beside the columns for a machine that is not running.
const MOST_PACKED: usize = 14;
/// How many leaves are written by name. rustc takes longer over each name the larger its enum is.
const MOST_NAMED: usize = 250;

/// How a table's targets are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cells {
    Packed,
    Named,
    Numbered,
}

pub struct Table {
    /// They all run the same actions, and lead from a leaf to a sibling in `slot`.
    pub rules: BTreeSet<RuleId>,
    pub slot: SlotId,
    /// All the machine's leaves, which are its columns.
    pub leaves: Vec<StateId>,
    pub cells: Cells,
    /// For each event, the rule and the target in each leaf that has one.
    pub rows: BTreeMap<EventId, BTreeMap<StateId, (RuleId, StateId)>>,
}

impl Table {
    pub(super) fn new(chart: &Chart, storage: &Storage, hops: &List<RuleId, Option<&[Line]>>) -> Option<Self> {
        let mut kinds: BTreeMap<_, Vec<(RuleId, StateId)>> = BTreeMap::new();
        let tells_if_active = |leaf| !storage.slots[storage.places[leaf].slot].is_retained;
        for leaf in chart.leaves().filter(|&leaf| tells_if_active(leaf)) {
            // The table is asked first, so it can hold only the first rule for an event.
            let mut seen = BTreeSet::new();
            for (id, rule) in chart.rules_of(leaf) {
                let events = events(chart, rule);
                let is_first = seen.is_disjoint(&events);
                seen.extend(events);
                let target = plain_target(chart, rule).filter(|_| is_first);
                if let Some((target, actions)) = target.zip(hops[id].and_then(bare_actions)) {
                    kinds.entry((storage.places[leaf].slot, actions)).or_default().push((id, target));
                }
            }
        }
        let ((slot, _), members) = kinds.into_iter().max_by_key(|(_, members)| members.len())?;
        let leaves: Vec<StateId> = chart.leaves().collect();
        let cells = match leaves.len() {
            count if count <= MOST_PACKED => Cells::Packed,
            count if count <= MOST_NAMED => Cells::Named,
            _ => Cells::Numbered,
        };
        let mut table =
            Self { rules: members.iter().map(|&(id, _)| id).collect(), slot, leaves, cells, rows: BTreeMap::new() };
        for (id, target) in members {
            for event in events(chart, &chart.rules[id]) {
                table.rows.entry(event).or_default().insert(chart.rules[id].source, (id, target));
            }
        }
        let rules = table.rules.len();
        let cells = table.rows.len() * table.leaves.len();
        (rules >= FEWEST_RULES && cells <= MOST_CELLS_PER_RULE * rules).then_some(table)
    }
}

fn events(chart: &Chart, rule: &Rule) -> BTreeSet<EventId> {
    if rule.events.contains(&None) {
        chart.events.ids().collect()
    } else {
        rule.events.iter().flatten().copied().collect()
    }
}

/// The sibling without fields that a rule leads to, whatever the payload.
fn plain_target(chart: &Chart, rule: &Rule) -> Option<StateId> {
    let pattern = rule.syntax.trigger.pattern()?;
    let &[leaf] = rule.effect.target.as_ref()?.states.as_slice() else { return None };
    let state = &chart.states[leaf];
    let is_unconditional = matches!(rule.trigger, Trigger::On)
        && rule.guard.is_none()
        && pattern.alternatives.iter().all(|alternative| alternative.payload.is_none())
        && pattern.bindings.is_empty();
    let is_sibling = state.parent == chart.states[rule.source].parent;
    (is_unconditional && is_sibling && state.kind == Kind::Leaf && state.fields.is_empty()).then_some(leaf)
}

/// The actions of a hop that only runs declared ones without arguments, and replaces its leaf.
fn bare_actions(lines: &[Line]) -> Option<Vec<ActionId>> {
    let [actions @ .., Line { op: Op::Build, .. }, Line { op: Op::Commit(Commit::Replace), .. }] = lines else {
        return None;
    };
    let bare = |line: &Line| match line.op {
        Op::Run(Action::Declared(call)) if call.arguments.is_none_or(|own| own.stream().is_empty()) => Some(call.id),
        _ => None,
    };
    actions.iter().map(bare).collect()
}
