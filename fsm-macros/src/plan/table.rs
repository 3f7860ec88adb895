//! Finds the rules that differ only in their target. A table lookup stands in for their unpredictable branch.

use std::collections::{BTreeMap, BTreeSet};

use super::Storage;
use crate::model::{Action, ActionId, Chart, EventId, Kind, List, ROOT, Rule, RuleId, SlotId, StateId, Trigger, Way};

/// With fewer rules a `match` is as fast, and easier to read.
const FEWEST_RULES: usize = 6;
/// Keeps the table's size in proportion to the declaration's.
const MOST_CELLS_PER_RULE: usize = 16;

pub struct Table {
    /// They all run the same actions, and lead from a leaf to a sibling in `slot`.
    pub rules: BTreeSet<RuleId>,
    pub slot: SlotId,
    /// For each event, the rule and the target in each leaf that has one.
    pub rows: BTreeMap<EventId, BTreeMap<StateId, (RuleId, StateId)>>,
}

impl Table {
    pub(super) fn new(chart: &Chart, storage: &Storage, timers: &List<StateId, Vec<RuleId>>) -> Option<Self> {
        let mut kinds: BTreeMap<_, Vec<(RuleId, StateId)>> = BTreeMap::new();
        let tells_if_active = |leaf| !storage.slots[storage.places[leaf].slot].is_retained;
        for leaf in chart.leaves().filter(|&leaf| is_quiet_to_leave(chart, leaf) && tells_if_active(leaf)) {
            // The table is asked first, so it can hold only the first rule for an event.
            let mut seen = BTreeSet::new();
            for (id, rule) in chart.rules_of(leaf) {
                let events = events(chart, rule);
                let is_first = seen.is_disjoint(&events);
                seen.extend(events);
                let target = plain_target(chart, rule).filter(|&target| is_first && timers[target].is_empty());
                if let Some((target, actions)) = target.zip(bare_actions(rule)) {
                    kinds.entry((storage.places[leaf].slot, actions)).or_default().push((id, target));
                }
            }
        }
        let ((slot, _), members) = kinds.into_iter().max_by_key(|(_, members)| members.len())?;
        let mut table = Self { rules: members.iter().map(|&(id, _)| id).collect(), slot, rows: BTreeMap::new() };
        for (id, target) in members {
            for event in events(chart, &chart.rules[id]) {
                table.rows.entry(event).or_default().insert(chart.rules[id].source, (id, target));
            }
        }
        let (rules, cells) = (table.rules.len(), table.rows.len() * chart.leaves().count());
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

/// Whether a leaf is the only one while it is active, and nothing of its own runs when it is left.
fn is_quiet_to_leave(chart: &Chart, leaf: StateId) -> bool {
    let state = &chart.states[leaf];
    chart.region_of(leaf) == ROOT
        && state.exit.is_none()
        && state.uses.is_empty()
        && chart.reverting.binary_search(&leaf).is_err()
}

/// The sibling that a rule leads to whatever the payload, if nothing of that state's own runs on entry.
fn plain_target(chart: &Chart, rule: &Rule) -> Option<StateId> {
    let (target, pattern) = (rule.effect.target.as_ref()?, rule.syntax.trigger.pattern()?);
    let ([route], &[leaf]) = (target.routes.as_slice(), target.states.as_slice()) else { return None };
    let state = &chart.states[leaf];
    let is_unconditional = matches!(rule.trigger, Trigger::On)
        && rule.guard.is_none()
        && rule.attempt.is_none()
        && pattern.alternatives.iter().all(|alternative| alternative.payload.is_none())
        && pattern.bindings.is_empty();
    let is_plain =
        route.way == Way::Always && target.over.is_none() && target.moved.is_empty() && !chart.is_remembered(route);
    let is_quiet = state.kind == Kind::Leaf && state.enter.is_none() && state.fields.is_empty();
    (is_unconditional && is_plain && is_quiet && state.parent == chart.states[rule.source].parent).then_some(leaf)
}

/// A rule's actions, if they are all declared ones without arguments.
fn bare_actions(rule: &Rule) -> Option<Vec<ActionId>> {
    let bare = |action: &Action| match action {
        Action::Declared(call) if call.arguments.is_none_or(|arguments| arguments.stream().is_empty()) => Some(call.id),
        _ => None,
    };
    rule.effect.actions.iter().map(bare).collect()
}
