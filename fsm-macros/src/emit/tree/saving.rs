//! `#[fsm(serde)]` on a tree. Its snapshot is one record, with an entry for each member that holds anything.

use proc_macro2::TokenStream;

use super::Emitter;
use super::layout::{Member, Of};
use crate::emit::record::{Direction, Entry, Value, needs_default, read_entries};
use crate::emit::shared::{local, number};
use crate::model::tree::{Kind, NodeId};
use crate::model::{FieldId, List, ROOT, Start};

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

/// These start the keys of a track, so a node's field with such a name needs another key.
const RUNNING: &str = "running";
const WAIT: &str = "wait";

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
        let tick_nanos = self.shared.saved_tick_nanos();
        let tracks = self.plan.tracks.iter().map(|track| {
            let nodes = self.on_track(track.top).map(|id| {
                let names = &keys[id];
                rust!(&[#(#names),*])
            });
            let finished = (track.top != ROOT).then(|| rust!(&["finished"],));
            rust!(&[#(#nodes,)* #finished])
        });
        let skipped = self.start_skipped(&values);
        let (complete, completed) = (!skipped.is_empty())
            .then(|| (read.inherent(&rust!(fn __load(&mut self) { #skipped })), rust!(tree.__load();)))
            .unzip();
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
                #completed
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
        rust!(use _fsm::snapshot as _snapshot; #(#items)* #complete)
    }

    /// The nodes that can be the running one of the track with this top.
    fn on_track(&self, top: NodeId) -> impl Iterator<Item = NodeId> {
        let track = self.plan.nodes[top].track;
        let can_rest = |id: NodeId| match self.tree.nodes[id].kind {
            Kind::Run { .. } | Kind::Wait(_) | Kind::Use { .. } | Kind::Loop { .. } => true,
            Kind::Parallel { .. } => !self.plan.nodes[id].is_condition,
            _ => false,
        };
        self.tree.subtree(top).map(|(id, _)| id).filter(move |&id| self.plan.nodes[id].track == track && can_rest(id))
    }

    fn saved_value(&self, id: FieldId, keys: &Keys) -> Value<'_> {
        let (field, mut saving) = (&self.tree.scope.fields[id], self.tree.scope.saved_field(id));
        if field.owner != ROOT {
            let apart = |name: &str| if [RUNNING, WAIT].contains(&name) { format!("let {name}") } else { name.into() };
            saving.names = saving.names.iter().flat_map(|name| within(&apart(name), &keys[field.owner])).collect();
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
            Of::Running(top) => (within(RUNNING, &keys[top]), self.tree.nodes[top].parent),
            Of::Wait(top) => (within(WAIT, &keys[top]), None),
            Of::Node(id) => {
                let outlasts_its_run = matches!(self.tree.nodes[id].kind, Kind::Cooldown(_) | Kind::Use { .. });
                (keys[id].clone(), (!outlasts_its_run).then_some(id))
            }
        };
        let (key, variable) = (&names[0], local(&format!("saved_{name}")));
        let finish = inside.map(|node| self.must_run(&rust!(tree.#name != #unstarted), key, node)).unwrap_or_default();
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
            let start = if has_start { Ok(member.unstarted.clone()) } else { Err("which has no starting value") };
            let value = saved.found_or(start);
            return Part { entry, write: saved.write(&rust!(&part.#name)), value, finish: TokenStream::new() };
        }
        let (write, not_started) = (saved.write(&rust!(value)), local("not_started"));
        let (mut finish, is_due) = match field.owner {
            ROOT => (TokenStream::new(), rust!(#not_started != _fsm::Some(true))),
            node => {
                (self.must_run(&rust!(!tree.#name.is_unset()), &saved.saving.names[0], node), self.is_running(node))
            }
        };
        if saved.saving.has_default {
            let default = saved.fallback(Ok(TokenStream::new()));
            finish.extend(rust!(if tree.#name.is_unset() && #is_due { tree.#name = _fsm::Late::Set(#default); }));
        }
        let write = rust!(if let _fsm::Late::Set(value) = &part.#name { #write });
        Part { entry, write, value: rust!(#found.map_or(_fsm::Late::Unset, _fsm::Late::Set)), finish }
    }

    /// Whether `node` is running in the loaded `tree`. Only its own track can say, since those below it are in doubt.
    fn is_running(&self, node: NodeId) -> TokenStream {
        let running = &self.names.tracks[self.plan.nodes[node].track].running;
        let (first, last) = (self.position(node), self.position(self.tree.nodes[node].last));
        rust!((#first..=#last).contains(&tree.#running))
    }

    /// A statement that refuses the entry `key`, if it `is_saved` although `node` is not running.
    fn must_run(&self, is_saved: &TokenStream, key: &str, node: NodeId) -> TokenStream {
        let is_running = self.is_running(node);
        rust!(if #is_saved && !#is_running { return _fsm::Err(_snapshot::stranded::<Self, _>(#key)); })
    }

    /// Statements that give each skipped field of the tree's body its starting value, if loading can compute that.
    fn start_skipped(&self, values: &[Value]) -> TokenStream {
        let start = |&id: &FieldId| match &self.tree.scope.fields[id].start {
            Start::Value(code) if self.is_optional[id] && values[id.0].saving.is_skipped && code.context.is_empty() => {
                let needed = code.fields.iter().filter(|&&other| self.is_optional[other]);
                let (needed, fill) = (needed.map(|&other| &self.names.fields[other]), self.fill([id]));
                Some(rust!(if true #(&& !self.#needed.is_unset())* { #fill }))
            }
            _ => None,
        };
        self.tree.nodes[ROOT].fields.iter().filter_map(start).collect()
    }
}

/// The names of something that belongs to the node with these `keys`.
fn within(what: &str, keys: &[String]) -> Vec<String> {
    keys.iter().map(|key| format!("{what} in {key}")).collect()
}
