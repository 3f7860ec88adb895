//! `#[fsm(serde)]` on a tree. Its snapshot is one record, with an entry for each member that holds anything.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::layout::{Member, Of};
use crate::emit::record::{Direction, Entry, NO_START, Value, needs_default, read_entries};
use crate::emit::shared::number;
use crate::model::tree::{Kind, NodeId};
use crate::model::{FieldId, List, ROOT, Start};
use crate::plan::local;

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

/// What format 1 has in place of the `unset:` entries, and only for fields with a `default`.
const NOT_STARTED: &str = "not started";

/// These start the keys of a track, so a node's field with such a name needs another key.
const RUNNING: &str = "running";
const WAIT: &str = "wait";

impl Emitter<'_> {
    pub fn snapshot_impls(&self) -> TokenStream {
        let header = self.tree.scope.header;
        let keys = self.tree.saved_nodes();
        let members = self.members();
        let values: Vec<Value> = self.tree.scope.fields.ids().map(|id| self.saved_value(id, &keys)).collect();
        let [write, read] = [false, true].map(|is_loading| Direction::new(header, &values, is_loading));
        let mut parts: Vec<Part> = members.iter().map(|member| self.part(member, &keys, &values)).collect();

        let flag = |names, variable| Entry { names, variable, read: rust!(value::<_fsm::bool>) };
        let mut entries: Vec<Entry> = parts.iter_mut().filter_map(|part| part.entry.take()).collect();
        entries.extend(self.lazy_fields().map(|id| flag(unset_keys(&values[id.0]), self.unset_flag(id))));
        entries.push(flag(vec![NOT_STARTED.to_owned()], local("not_started")));

        let writes = parts.iter().map(|part| &part.write);
        let finishes = parts.iter().map(|part| &part.finish);
        let names = members.iter().map(|member| member.name);
        let loaded = parts.iter().map(|part| &part.value);
        let reads = read_entries(&entries, &[]);
        let name = header.name.to_string();
        let tick_nanos = self.shared.saved_tick_nanos();
        let tracks = self.plan.tracks.iter().map(|track| {
            let nodes = self.on_track(track.top).map(|id| {
                let names = &keys[id];
                rust!(&[#(#names),*])
            });
            let finished = (track.top != ROOT).then(|| rust!(&["finished"],));
            rust!(&[#(#nodes,)* #finished])
        });
        let (complete, completed) = self.start_missing(&read).unzip();
        let items = [
            self.shared.implement(
                &rust!(_fsm::snapshot::Tree for),
                &rust! {
                    const NAME: &'static _fsm::str = #name;
                    const TICK_NANOS: _fsm::Option<_fsm::u64> = #tick_nanos;
                    const TRACKS: &'static [&'static [_snapshot::Names]] = &[#(#tracks),*];
                },
            ),
            write.write(&rust!(Self), &rust!((0, _) => { #(#writes)* })),
            read.read(
                &rust!(_fsm::Option<Self>),
                &rust!(0 => {
                    entries.refuse_unknown_nodes();
                    #reads
                    let mut tree = Self { #(#names: #loaded,)* };
                    #(#finishes)*
                    #completed
                    *part = _fsm::Some(tree);
                }),
            ),
            write.serialize(&rust!(_snapshot::save_tree(self, serializer))),
            read.deserialize(&rust!(_snapshot::load_tree(deserializer, outer))),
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
        let field = &self.tree.scope.fields[id];
        let mut saving = self.tree.scope.saved_field(id);
        if field.owner != ROOT {
            let apart = |name: &str| if [RUNNING, WAIT].contains(&name) { format!("let {name}") } else { name.into() };
            saving.names = saving.names.iter().flat_map(|name| within(&apart(name), &keys[field.owner])).collect();
        }
        Value {
            id: number(id.0),
            ty: &field.syntax.ty,
            needs_default: needs_default(&saving, matches!(field.start, Start::Value(_))),
            is_nested: false,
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
            Of::Unsaved => return Part { value: unstarted.clone(), ..Part::default() },
            Of::Field(id) => return self.field_part(member, id, &values[id.0]),
            Of::Running(top) => (within(RUNNING, &keys[top]), self.tree.nodes[top].parent),
            Of::Wait(top) => (within(WAIT, &keys[top]), None),
            Of::Node(id) => {
                let outlasts_its_run = matches!(self.tree.nodes[id].kind, Kind::Cooldown(_) | Kind::Use { .. });
                (keys[id].clone(), (!outlasts_its_run).then_some(id))
            }
        };
        let key = &names[0];
        let variable = local(&format!("saved_{name}"));
        let finish = inside.map(|node| self.must_run(&rust!(tree.#name != #unstarted), key, node)).unwrap_or_default();
        let mut read = rust!(progress::<#ty>);
        let mut value = rust!(#variable.unwrap_or_else(|| #unstarted));
        if let Of::Wait(top) = member.of {
            let running = local(&format!("saved_{}", self.names.tracks[self.plan.nodes[top].track].running));
            value = rust!(_snapshot::Running::wait(&#running, #variable));
        }
        let write = match member.of {
            Of::Running(top) => {
                let track = number(self.plan.nodes[top].track);
                let node = &self.names.node;
                let finished = (top != ROOT).then(|| rust!(#node::Finished));
                let nodes: Vec<_> = self.on_track(top).map(|id| self.position(id)).chain(finished).collect();
                let count = number(nodes.len());
                let nodes = rust!({ const NODES: [#node; #count] = [#(#nodes),*]; NODES });
                let ty = rust!(_snapshot::Running<Self, #track>);
                read = rust!(value::<#ty>);
                value = rust!(#variable.as_ref().map_or(#unstarted, |running| running.among(&#nodes)));
                rust!(if let _fsm::Some(running) = <#ty>::of(&part.#name, &#nodes) { entries.entry(#key, &running)?; })
            }
            Of::Node(id) if matches!(self.tree.nodes[id].kind, Kind::Use { .. }) => {
                read = rust!(nested::<#ty>);
                // A field may have moved into a `use` that is new.
                value = rust!({ if #variable.is_none() { entries.lacks(#key, false)?; } #value });
                rust!(entries.nested::<#ty>(#key, &part.#name)?;)
            }
            _ => rust!(if part.#name != #unstarted { entries.entry(#key, &part.#name)?; }),
        };
        Part { entry: Some(Entry { names, variable, read }), write, value, finish }
    }

    fn field_part(&self, member: &Member, id: FieldId, saved: &Value) -> Part {
        let name = member.name;
        let field = &self.tree.scope.fields[id];
        let entry = saved.entry();
        let found = saved.found();
        if !self.is_optional(id) {
            let has_start = matches!(field.start, Start::Value(_));
            let start = if has_start { Ok(member.unstarted.clone()) } else { Err(NO_START) };
            let value = saved.found_or(start);
            return Part { entry, write: saved.write(&rust!(&part.#name)), value, finish: TokenStream::new() };
        }
        let write = saved.write(&rust!(value));
        let not_started = local("not_started");
        let (mut finish, is_due, unset) = match field.owner {
            ROOT => {
                let flag = self.unset_flag(id);
                let key = &unset_keys(saved)[0];
                let is_due = rust!(#flag != _fsm::Some(true) && #not_started != _fsm::Some(true));
                (TokenStream::new(), is_due, Some(rust!(else { entries.entry(#key, &true)?; })))
            }
            node => {
                let must_run = self.must_run(&rust!(!tree.#name.is_unset()), &saved.saving.names[0], node);
                (must_run, self.is_running(node), None)
            }
        };
        let default = saved.saving.has_default.then(|| saved.fallback(Ok(TokenStream::new())));
        let missing =
            default.map(|default| rust!(tree.#name = _fsm::Lazy::Set(#default);)).or(saved.note_missing(false));
        finish.extend(missing.map(|missing| rust!(if tree.#name.is_unset() && #is_due { #missing })));
        let write = rust!(if let _fsm::Lazy::Set(value) = &part.#name { #write } #unset);
        Part { entry, write, value: rust!(#found.map_or(_fsm::Lazy::Unset, _fsm::Lazy::Set)), finish }
    }

    /// Whether `node` is running in the loaded `tree`. Only its own track can say, since those below it are in doubt.
    fn is_running(&self, node: NodeId) -> TokenStream {
        let running = &self.names.tracks[self.plan.nodes[node].track].running;
        let first = self.position(node);
        let last = self.position(self.tree.nodes[node].last);
        rust!((#first..=#last).contains(&tree.#running))
    }

    /// A statement that refuses the entry `key`, if it `is_saved` although `node` is not running.
    fn must_run(&self, is_saved: &TokenStream, key: &str, node: NodeId) -> TokenStream {
        let is_running = self.is_running(node);
        rust!(if #is_saved && !#is_running { return _fsm::Err(_snapshot::stranded::<Self, _>(#key)); })
    }

    /// The fields of the tree's body that `unstarted` leaves without a value.
    fn lazy_fields(&self) -> impl Iterator<Item = FieldId> {
        self.tree.nodes[ROOT].fields.iter().copied().filter(|&id| self.is_optional(id))
    }

    /// The variable that says whether the saved tree had yet to compute a field.
    fn unset_flag(&self, id: FieldId) -> Ident {
        local(&format!("unset_{}", self.names.fields[id]))
    }

    /// A method that gives added and skipped fields the starting values that need no context, and the call of it.
    fn start_missing(&self, read: &Direction) -> Option<(TokenStream, TokenStream)> {
        let start = |id: FieldId| match &self.tree.scope.fields[id].start {
            Start::Value(code) if code.context.is_empty() => {
                let needed = code.fields.iter().filter(|&&other| self.is_optional(other));
                let needed = needed.map(|&other| &self.names.fields[other]);
                let flag = self.unset_flag(id);
                let fill = self.fill([id]);
                Some((rust!(if #flag != _fsm::Some(true) #(&& !self.#needed.is_unset())* { #fill }), flag))
            }
            _ => None,
        };
        let (starts, flags): (Vec<_>, Vec<_>) = self.lazy_fields().filter_map(start).unzip();
        let method = rust!(fn __load(&mut self, #(#flags: _fsm::Option<_fsm::bool>),*) { #(#starts)* });
        (!starts.is_empty()).then(|| (read.inherent(&method), rust!(tree.__load(#(#flags),*);)))
    }
}

fn unset_keys(value: &Value) -> Vec<String> {
    value.saving.names.iter().map(|name| format!("unset:{name}")).collect()
}

/// The names of something that belongs to the node with these `keys`.
fn within(what: &str, keys: &[String]) -> Vec<String> {
    keys.iter().map(|key| format!("{what} in {key}")).collect()
}
