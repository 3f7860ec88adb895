//! The cells of each row are described where the runtime reads them.

use quote::ToTokens;

use super::target::arrows;
use super::{actions_text, attempt_text, delay, failure_of, guard_text, is_initial_child};
use crate::model::tree::{self, NodeId, Tree};
use crate::model::{Chart, Kind, ROOT, Rule, StateId};
use crate::syntax::{name_of, text_of};

pub fn state_row(chart: &Chart, id: StateId) -> String {
    let state = &chart.states[id];
    let kind = match state.kind {
        Kind::Leaf => "leaf",
        Kind::Final => "final",
        Kind::Group => "group",
        Kind::Parallel => "parallel",
    };
    let uses = state.syntax.uses.iter().map(|nested| text_of(nested.field.ty.to_token_stream()));
    row([
        name_of(&state.name),
        if is_initial_child(chart, id) { format!("initial {kind}") } else { kind.to_owned() },
        state.parent.map_or_else(|| wildcard_events(chart), |parent| parent.0.to_string()),
        if state.last == id { String::new() } else { state.last.0.to_string() },
        uses.collect::<Vec<_>>().join(", "),
        if id == ROOT { chart.header().attributes.doc() } else { state.syntax.attributes.doc() },
    ])
}

/// What `_` stands for, or nothing if no rule needs to know.
fn wildcard_events(chart: &Chart) -> String {
    if !chart.rules.iter().any(|rule| rule.events.contains(&None)) {
        return String::new();
    }
    chart.events.iter().map(|event| event.name.as_str()).collect::<Vec<_>>().join(" ")
}

/// The events of a rule's pattern, or the length of its timer if that is a literal.
fn trigger_meaning(chart: &Chart, rule: &Rule) -> String {
    if let Some(length) = rule.timer() {
        return delay::text(length, &chart.header().options.clock).unwrap_or_default();
    }
    let events = rule.events.iter().map(|event| event.map_or("_", |event| &chart.events[event].name));
    events.collect::<Vec<_>>().join(" ")
}

pub fn rule_row(chart: &Chart, rule: &Rule) -> String {
    let syntax = rule.syntax;
    let trigger = syntax.trigger_text();
    let meaning = trigger_meaning(chart, rule);
    let is_implied = trigger.split_once(' ').is_some_and(|(_, written)| written == meaning);
    let failure = rule.failure.iter().flat_map(|effect| &effect.target).flat_map(|target| arrows(target, "failure "));
    let arrows: Vec<String> = rule.effect.target.iter().flat_map(|target| arrows(target, "")).chain(failure).collect();
    row([
        rule.source.0.to_string(),
        trigger,
        arrows.join(","),
        guard_text(syntax),
        actions_text(&syntax.effect.actions),
        if is_implied { String::new() } else { meaning },
        attempt_text(syntax),
        failure_of(syntax).map(|effect| actions_text(&effect.actions)).unwrap_or_default(),
        syntax.attributes.doc(),
    ])
}

pub fn node_row(tree: &Tree, id: NodeId) -> String {
    let node = &tree.nodes[id];
    let attributes = if id == ROOT { &tree.scope.header.attributes } else { &node.syntax.attributes };
    row([
        node.text(),
        "node".to_owned(),
        node.parent.map(|parent| parent.0.to_string()).unwrap_or_default(),
        node.last.0.to_string(),
        if let tree::Kind::Use { ty, .. } = node.kind { text_of(ty.to_token_stream()) } else { String::new() },
        attributes.doc(),
    ])
}

fn row<const N: usize>(cells: [String; N]) -> String {
    let filled = cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1);
    cells[..filled].join("\t")
}
