//! `#[fsm(serde)]` on a tree. Its snapshot is one record, with an entry for each member that holds anything.

use proc_macro2::TokenStream;

use super::Emitter;
use super::layout::{Member, Of};
use crate::emit::record::{Direction, Entry, Value, needs_default, read_entries};
use crate::emit::shared::{local, number};
use crate::model::tree::{Kind, NodeId};
use crate::model::{FieldId, List, ROOT, Start};
use crate::syntax::Clock;

/// The name that each node is saved under, then its aliases.
type Keys = List<NodeId, Vec<String>>;

/// How one member is saved.
#[derive(Default)]
struct Part {
    entry: Option<Entry>,
    /// Statements that write it from `part`.
    write: TokenStream,
    /// Its value once the entries are read.
    value: TokenStream,
    /// Statements that check or complete it, once `tree` is built.
    finish: TokenStream,
}

/// Says that a field with a `default` has no value because it is not computed yet, and not because it is new.
const NOT_STARTED: &str = "not started";

impl Emitter<'_, '_> {
    pub fn snapshot_impls(&self) -> TokenStream {
        let (header, keys, members) = (self.tree.scope.header, self.tree.saved_nodes(), self.members());
        let values: Vec<Value> = self.tree.scope.fields.ids().map(|id| self.saved_value(id, &keys)).collect();
        let [write, read] = [false, true].map(|is_loading| Direction::new(header, &values, is_loading));
        let mut parts: Vec<Part> = members.iter().map(|member| self.part(member, &keys, &values)).collect();

        let not_started =
            Entry { names: vec![NOT_STARTED.to_owned()], variable: local("not_started"), ty: rust!(_fsm::bool) };
        let entries: Vec<Entry> = parts.iter_mut().filter_map(|part| part.entry.take()).chain([not_started]).collect();
        let awaited =
            self.tree.nodes[ROOT].fields.iter().filter(|&&id| self.is_optional[id] && values[id.0].saving.has_default);
        let awaited: Vec<_> = awaited.map(|&id| &self.names.fields[id]).collect();
        let mark = (!awaited.is_empty())
            .then(|| rust!(if #(part.#awaited.is_unset())||* { entries.entry(#NOT_STARTED, &true)?; }));

        let (writes, finishes) = (parts.iter().map(|part| &part.write), parts.iter().map(|part| &part.finish));
        let (names, loaded) = (members.iter().map(|member| member.name), parts.iter().map(|part| &part.value));
        let (reads, name) = (read_entries(&entries), header.name.to_string());
        let tick_nanos = match header.options.clock {
            Clock::Ticks { .. } => {
                let nanos = self.shared.tick_nanos();
                rust!(_fsm::Some(#nanos))
            }
            _ => rust!(_fsm::None),
        };
        let tracks = self.plan.tracks.iter().map(|track| {
            let nodes = self.on_track(track.top).map(|id| {
                // No other node with children is ever the running one, so none needs its aliases here.
                let can_rest = matches!(self.tree.nodes[id].kind, Kind::Loop { .. } | Kind::Parallel { .. });
                let names = if can_rest { &keys[id][..] } else { &keys[id][..1] };
                rust!(&[#(#names),*])
            });
            let finished = (track.top != ROOT).then(|| rust!(&["finished"],));
            rust!(&[#(#nodes,)* #finished])
        });
        let items = [
            self.implementation(Some(rust!(snapshot::Tree)), &rust! {
                const NAME: &'static _fsm::str = #name;
                const TICK_NANOS: _fsm::Option<_fsm::u64> = #tick_nanos;
                const TRACKS: &'static [&'static [_snapshot::Names]] = &[#(#tracks),*];
            }),
            write.write(&rust!(Self), &rust!((0, _) => { #(#writes)* #mark })),
            read.read(&rust!(_fsm::Option<Self>), &rust!(0 => {
                entries.refuse_unknown_nodes();
                #reads
                let mut tree = Self { #(#names: #loaded,)* };
                #(#finishes)*
                *part = _fsm::Some(tree);
            })),
            write.implement(&rust!(_snapshot::Serialize), &rust! {
                fn serialize<_S: _snapshot::Serializer>(&self, serializer: _S) -> _fsm::Result<_S::Ok, _S::Error> {
                    _snapshot::save_tree(self, serializer)
                }
            }),
            read.implement(&rust!(_snapshot::Deserialize<'_de>), &rust! {
                fn deserialize<_D: _snapshot::Deserializer<'_de>>(deserializer: _D) -> _fsm::Result<Self, _D::Error> {
                    _snapshot::load_tree(deserializer)
                }
            }),
            values.iter().map(|value| value.function_impls(&write, &read)).collect(),
        ];
        rust!(use _fsm::snapshot as _snapshot; #(#items)*)
    }

    /// The nodes that can be the running one of the track with this top.
    fn on_track(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        let track = self.plan.nodes[top].track;
        self.tree.subtree(top).map(|(id, _)| id).filter(move |&id| id != ROOT && self.plan.nodes[id].track == track)
    }

    fn saved_value(&self, id: FieldId, keys: &Keys) -> Value<'_> {
        let (field, mut saving) = (&self.tree.scope.fields[id], self.tree.scope.saved_field(id));
        if field.owner != ROOT {
            saving.names = saving.names.iter().flat_map(|name| within(name, &keys[field.owner])).collect();
        }
        Value {
            id: number(id.0),
            ty: &field.syntax.ty,
            needs_default: needs_default(&saving, matches!(field.start, Start::Value(_))),
            saving,
            variable: local(&format!("saved_{}", self.names.fields[id])),
            owner: self.tree.scope.header.name.to_string(),
        }
    }

    /// Nothing is written for a member that is as in a tree that has not started, so an idle node may be removed.
    fn part(&self, member: &Member, keys: &Keys, values: &[Value]) -> Part {
        let Member { name, ty, unstarted, .. } = member;
        // `inside` is the node that must be running for the entry to mean anything.
        let (names, inside) = match member.of {
            Of::Generics => return Part { value: unstarted.clone(), ..Part::default() },
            Of::Field(id) => return self.field_part(member, id, &values[id.0]),
            Of::Running(top) => (within("running", &keys[top]), self.tree.nodes[top].parent),
            Of::Wait(top) => (within("wait", &keys[top]), None),
            Of::Node(id) => {
                let outlasts_its_run = matches!(self.tree.nodes[id].kind, Kind::Cooldown(_) | Kind::Use { .. });
                (keys[id].clone(), (!outlasts_its_run).then_some(id))
            }
        };
        let (key, variable) = (&names[0], local(&format!("saved_{name}")));
        let finish = inside.map(|node| must_run(&rust!(tree.#name != #unstarted), key, node)).unwrap_or_default();
        let (mut ty, mut value) = (ty.clone(), rust!(#variable.unwrap_or_else(|| #unstarted)));
        let write = match member.of {
            Of::Running(top) => {
                let (track, node) = (number(self.plan.nodes[top].track), &self.names.node);
                let finished = (top != ROOT).then(|| rust!(#node::Finished));
                let nodes: Vec<_> = self.on_track(top).map(|id| self.position(id)).chain(finished).collect();
                let count = number(nodes.len());
                let nodes = rust!({ const NODES: [#node; #count] = [#(#nodes),*]; NODES });
                ty = rust!(_snapshot::Running<Self, #track>);
                value = rust!(#variable.map_or(#unstarted, |running| running.among(&#nodes)));
                rust!(if let _fsm::Some(running) = <#ty>::of(&part.#name, &#nodes) { entries.entry(#key, &running)?; })
            }
            Of::Node(id) if matches!(self.tree.nodes[id].kind, Kind::Use { .. }) => {
                rust!(entries.entry(#key, &part.#name)?;)
            }
            _ => rust!(if part.#name != #unstarted { entries.entry(#key, &part.#name)?; }),
        };
        Part { entry: Some(Entry { names, variable, ty }), write, value, finish }
    }

    fn field_part(&self, member: &Member, id: FieldId, saved: &Value) -> Part {
        let (name, field, entry, found) = (member.name, &self.tree.scope.fields[id], saved.entry(), saved.found());
        if !self.is_optional[id] {
            let has_start = matches!(field.start, Start::Value(_));
            let fallback = saved.fallback(if has_start {
                Ok(member.unstarted.clone())
            } else {
                Err("which has no starting value")
            });
            let value = rust!(match #found { _fsm::Some(value) => value, _fsm::None => #fallback });
            return Part { entry, write: saved.write(&rust!(&part.#name)), value, finish: TokenStream::new() };
        }
        let (write, owner, not_started) = (saved.write(&rust!(value)), number(field.owner.0), local("not_started"));
        let (mut finish, is_due) = match field.owner {
            ROOT => (TokenStream::new(), rust!(#not_started != _fsm::Some(true))),
            node => (
                must_run(&rust!(!tree.#name.is_unset()), &saved.saving.names[0], node),
                rust!(_snapshot::is_running(&tree, #owner)),
            ),
        };
        if saved.saving.has_default {
            let default = saved.fallback(Ok(TokenStream::new()));
            finish.extend(rust!(if tree.#name.is_unset() && #is_due { tree.#name = _fsm::Late::Set(#default); }));
        }
        let write = rust!(if let _fsm::Late::Set(value) = &part.#name { #write });
        Part { entry, write, value: rust!(#found.map_or(_fsm::Late::Unset, _fsm::Late::Set)), finish }
    }
}

/// The names of something that belongs to the node with these `keys`.
fn within(what: &str, keys: &[String]) -> Vec<String> {
    keys.iter().map(|key| format!("{what} in {key}")).collect()
}

/// A statement that refuses the entry `key`, if it `is_saved` although `node` is not running.
fn must_run(is_saved: &TokenStream, key: &str, node: NodeId) -> TokenStream {
    let node = number(node.0);
    rust!(if #is_saved && !_snapshot::is_running(&tree, #node) { return _fsm::Err(_snapshot::stranded::<Self, _>(#key)); })
}
