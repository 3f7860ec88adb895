//! The names under which a tree's nodes are saved.

use std::collections::HashMap;

use crate::model::tree::{NodeId, Tree};
use crate::model::{List, ROOT};

/// A node's text, and for one with children its first leaf's too, so that a save survives adding and moving nodes.
/// Only nodes that read the same are told apart by their order.
pub fn keys(tree: &Tree) -> List<NodeId, String> {
    let mut seen = HashMap::new();
    tree.nodes.map(|id, node| {
        let key = match id {
            ROOT => "nothing".to_owned(),
            _ if node.children.is_empty() => node.text(),
            _ => format!("{} {{ {} }}", node.text(), tree.first_leaf(id).text()),
        };
        match *seen.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => key,
            count => format!("{key} #{count}"),
        }
    })
}
