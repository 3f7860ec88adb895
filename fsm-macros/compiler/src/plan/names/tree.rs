//! Names for a tree's nodes and what they store, made from the user's own words.

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Delimiter, Ident, TokenTree};

use super::{Namespace, snake};
use crate::model::tree::{Kind, NodeId, Tree};
use crate::model::{FieldId, List, ROOT};
use crate::plan::ScopePlan;
use crate::plan::tree::Plan;
use crate::syntax::{is_keyword, name_of};

const METHODS: [&str; 6] = ["new", "unstarted", "start", "update", "stop", "is_running"];

pub struct TreeNames {
    /// The enum of nodes.
    pub node: Ident,
    pub variants: List<NodeId, Ident>,
    pub methods: List<NodeId, Ident>,
    /// The member for a node's countdown, count or `use`.
    pub slots: List<NodeId, Ident>,
    pub fields: List<FieldId, Ident>,
    pub tracks: Vec<TrackNames>,
    /// The methods that read and write each field of the tree's own body.
    pub accessors: Vec<(FieldId, [Ident; 2])>,
    pub marker: Ident,
    pub pace: Ident,
    /// The methods that compute the starting values that need no context, and all of them.
    pub prepare: Ident,
    pub start: Ident,
}

pub struct TrackNames {
    pub running: Ident,
    pub wait: Ident,
    pub halt: Ident,
}

impl TreeNames {
    pub fn new(plan: &Plan, scope: &ScopePlan, types: &mut Namespace) -> Self {
        let tree = plan.tree;
        let mut members = Namespace::default();
        let mut variants = Namespace::without(["Finished".to_owned()]);
        let mut unique = Namespace::default();
        let mut public = Namespace::without(METHODS.map(str::to_owned));
        let accessors = |&id: &FieldId| (id, public.accessors(&tree.scope.fields[id].syntax.name));
        let fields = tree.scope.fields.map(|_, field| members.fresh(&snake(&field.syntax.name)));
        let stems = tree.nodes.map(|id, _| unique.fresh(&stem(tree, id)).to_string());
        let tracks = plan.tracks.iter().map(|track| {
            let of = if track.top == ROOT { String::new() } else { format!("_in_{}", stems[track.top]) };
            TrackNames {
                running: members.fresh(&format!("running{of}")),
                wait: members.fresh(&format!("wait{of}")),
                halt: scope.private(&format!("halt{of}")),
            }
        });
        Self {
            node: types.type_name("_", &tree.scope.header.name, "Node"),
            tracks: tracks.collect(),
            variants: stems.map(|_, stem| variants.fresh(&stem.to_upper_camel_case())),
            methods: stems.map(|_, stem| scope.private(stem)),
            slots: stems.map(|_, stem| members.fresh(stem)),
            fields,
            accessors: tree.nodes[ROOT].fields.iter().map(accessors).collect(),
            marker: members.fresh("marker"),
            pace: members.fresh("pace"),
            prepare: scope.private("prepare"),
            start: scope.private("start"),
        }
    }
}

/// A node's keyword, and what its first leaf is about: `run_approach`, `timeout_wander`.
fn stem(tree: &Tree, id: NodeId) -> String {
    if id == ROOT {
        return "idle".to_owned();
    }
    let leaf = tree.first_leaf(id);
    let written = match &leaf.kind {
        Kind::Run { status, .. } => &status.fragment.trees,
        _ => &leaf.syntax.head[1..],
    };
    let mut words = Vec::new();
    collect_words(written, &mut words);
    // Not the last word, since a name that changed as the user typed would stop the editor's completion.
    let subject = words.iter().find(|(_, is_called)| *is_called).or(words.first());
    let subject = subject.map_or_else(|| written.first().map(ToString::to_string), |(word, _)| Some(word.clone()));
    let subject = subject.unwrap_or_default().replace(|letter: char| !letter.is_ascii_alphanumeric(), " ");
    format!("{} {subject}", tree.nodes[id].syntax.head[0]).to_snake_case()
}

/// Each name, and whether it is called.
fn collect_words(trees: &[TokenTree], words: &mut Vec<(String, bool)>) {
    for (index, tree) in trees.iter().enumerate() {
        match (tree, trees.get(index + 1)) {
            (TokenTree::Ident(word), next) if !is_keyword(&name_of(word)) => {
                let is_called =
                    matches!(next, Some(TokenTree::Group(next)) if next.delimiter() == Delimiter::Parenthesis);
                words.push((name_of(word), is_called));
            }
            (TokenTree::Group(group), _) => collect_words(&group.stream().into_iter().collect::<Vec<_>>(), words),
            _ => {}
        }
    }
}
