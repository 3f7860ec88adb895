//! The checks on a behaviour tree: its saving, `unreachable` and `unused`.

use super::{ignored, lints, saving, unused};
use crate::diagnostics::Diagnostics;
use crate::model::ROOT;
use crate::model::tree::{Ending, Kind, NodeId, Tree};
use crate::syntax::{Attributes, Level, Lint};

pub fn tree(tree: &Tree, diagnostics: &Diagnostics) {
    saving::check_tree(tree, diagnostics);
    ignored::check_header(&tree.scope, diagnostics);
    // Both checks are about what is absent, so they would repeat a mistake that left something out.
    if !diagnostics.has_errors() {
        check_reach(tree, ROOT, diagnostics);
        unused::check_definitions(&tree.scope, diagnostics, |owner, own| level(tree, Lint::Unused, owner, Some(own)));
    }
}

fn level(tree: &Tree, lint: Lint, node: NodeId, own: Option<&Attributes>) -> Level {
    let enclosing = tree.lineage(node).map(|node| &tree.nodes[node].syntax.attributes);
    lints::level(lint, own.into_iter().chain(enclosing).chain([&tree.scope.header.attributes]))
}

fn check_reach(tree: &Tree, id: NodeId, diagnostics: &Diagnostics) {
    let node = &tree.nodes[id];
    let mut children = node.children.iter().copied();
    let blocker = children.find(|&child| {
        check_reach(tree, child, diagnostics);
        !node.goes_past(tree.prospects(child))
    });
    for child in children {
        let message = || explain(tree, id, blocker.unwrap_or(id), child);
        let level = level(tree, Lint::Unreachable, child, None);
        lints::report(diagnostics, Lint::Unreachable, level, tree.nodes[child].syntax.span(), message);
    }
}

fn explain(tree: &Tree, parent: NodeId, blocker: NodeId, node: NodeId) -> String {
    let reason = match tree.nodes[parent].kind {
        Kind::Series { until: Ending::Success, .. } => "never fails",
        Kind::Series { .. } => "never succeeds",
        Kind::Parallel { until: Ending::Success } => "always succeeds at once",
        _ => "always fails at once",
    };
    let [parent, blocker, node] = [parent, blocker, node].map(|id| tree.nodes[id].text());
    format!(
        "`{node}` can never run, because the `{blocker}` before it in this `{parent}` {reason}; reorder them, or remove one"
    )
}
