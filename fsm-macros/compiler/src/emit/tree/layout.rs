//! A tree's struct, and the enum that says which node is running.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::Emitter;
use crate::emit::shared::{Access, Derives, Storage, doc};
use crate::model::tree::{Count, Kind, NodeId};
use crate::model::{FieldId, ROOT, Start, StateId};
use crate::plan::{generated, marker};

/// One member of the struct.
pub struct Member<'t> {
    pub of: Of,
    pub name: &'t Ident,
    attributes: TokenStream,
    pub ty: TokenStream,
    /// Its value in a tree that has not started.
    pub unstarted: TokenStream,
}

/// What a member is for.
#[derive(Clone, Copy)]
pub enum Of {
    /// The running node of the track with this top.
    Running(NodeId),
    /// Likewise the countdown that its `wait`s share.
    Wait(NodeId),
    Node(NodeId),
    Field(FieldId),
    /// It says nothing about the tree's progress, and is not saved.
    Unsaved,
}

impl Emitter<'_> {
    pub fn types(&self) -> TokenStream {
        let crate::syntax::ast::Header { attributes, visibility, name, generics, .. } = self.tree.scope.header;
        let about = attributes.docs().next().is_none().then(|| doc("A behaviour tree."));
        let bounds = &generics.where_clause;
        let members =
            self.members().into_iter().map(|Member { name, attributes, ty, .. }| rust!(#attributes #name: #ty));
        // An error says so already if it derives serde's traits.
        let passed = self.shared.passed(&attributes.passed, false);
        let own = Derives::new(&passed).attributes(&["Default", "Format", "Serialize", "Deserialize"], &[]);
        let nodes = self.node_enum();
        rust! {
            #about #own
            #visibility struct #name #generics #bounds { #(#members,)* }

            #nodes
        }
    }

    fn node_enum(&self) -> TokenStream {
        let derives = ["Clone", "Copy", "Debug", "Default", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];
        let derives = Derives::new(&[]).for_part(&derives);
        let about = doc(format_args!("The nodes of `{}`, each before its descendants.", self.tree.scope.header.name));
        let variants = self.tree.nodes.entries().map(|(id, node)| {
            let about = doc(if id == ROOT { "Nothing is running.".to_owned() } else { format!("`{}`", node.text()) });
            let default = (id == ROOT).then(|| rust!(#[default]));
            let variant = &self.names.variants[id];
            rust!(#about #default #variant,)
        });
        let finished = (self.plan.tracks.len() > 1).then(|| {
            let about = doc("This child of a `parallel` has finished, and waits for the others.");
            rust!(#about Finished,)
        });
        let name = &self.names.node;
        rust!(#about #derives enum #name { #(#variants)* #finished })
    }

    pub fn members(&self) -> Vec<Member<'_>> {
        let runtime = &self.shared.runtime;
        let node = &self.names.node;
        let member =
            |of, name, about: &str, (ty, unstarted)| Member { of, name, attributes: doc(about), ty, unstarted };
        let countdown = || (rust!(#runtime::Countdown), rust!(_fsm::Countdown::IDLE));
        let mut members = Vec::new();
        for (track, names) in self.plan.tracks.iter().zip(&self.names.tracks) {
            let running = Of::Running(track.top);
            let wait = Of::Wait(track.top);
            members.push(member(
                running,
                &names.running,
                "The node that is running.",
                (rust!(#node), self.position(ROOT)),
            ));
            members.extend(track.waits.then(|| member(wait, &names.wait, "The time left of a `wait`.", countdown())));
        }
        for (id, node) in self.tree.nodes.entries() {
            let (about, storage) = match &node.kind {
                Kind::Timeout(_) | Kind::Cooldown(_) => ("The time left.", countdown()),
                Kind::Loop { count: Some(count), .. } => {
                    let ty = if matches!(count, Count::Literal(..=255)) { rust!(u8) } else { rust!(u32) };
                    ("The rounds left, or 0 if it is not running.", (rust!(#runtime::#ty), rust!(0)))
                }
                Kind::Use { ty, .. } => {
                    let unstarted = quote::quote_spanned!(syn::spanned::Spanned::span(ty)=> <#ty>::unstarted());
                    ("What it runs.", (rust!(#runtime::Used<#ty>), rust!(_fsm::Used::new(#unstarted))))
                }
                _ => continue,
            };
            members.push(member(Of::Node(id), &self.names.slots[id], about, storage));
        }
        for (id, field) in self.tree.scope.fields.entries() {
            let passed = self.shared.passed(&field.syntax.attributes.passed, false);
            let attributes = rust!(#(#passed)*);
            let ty = &field.syntax.ty;
            let (ty, unstarted) = match field.start {
                _ if self.is_optional(id) => (rust!(#runtime::Lazy<#ty>), rust!(_fsm::Lazy::Unset)),
                Start::Value(_) => (rust!(#ty), self.splicer().starting_value(id)),
                _ => (rust!(#ty), generated(&field.syntax.name).into_token_stream()),
            };
            members.push(Member { of: Of::Field(id), name: &self.names.fields[id], attributes, ty, unstarted });
        }
        let pace = self.has_timed_nodes().then(|| (rust!(#runtime::Pace), rust!(_fsm::Pace::NEW)));
        members.extend(pace.map(|pace| member(Of::Unsaved, &self.names.pace, "Whether a new round is due.", pace)));
        let marker = marker(&self.tree.scope.header.generics, runtime).map(|ty| (ty, rust!(_fsm::PhantomData)));
        members.extend(marker.map(|marker| member(Of::Unsaved, &self.names.marker, "Uses every parameter.", marker)));
        members
    }

    /// Statements that give those of `fields` that have no value their starting value.
    pub fn fill(&self, fields: impl IntoIterator<Item = FieldId>) -> TokenStream {
        let fill = |id| {
            let member = &self.names.fields[id];
            let value = self.splicer().starting_value(id);
            rust!(if self.#member.is_unset() { self.#member = _fsm::Lazy::Set(#value); })
        };
        fields.into_iter().filter(|&id| self.is_optional(id)).map(fill).collect()
    }

    /// Statements that drop what a node stores while it runs.
    pub fn clear(&self, id: NodeId) -> TokenStream {
        let node = &self.tree.nodes[id];
        let slot = &self.names.slots[id];
        let own = match node.kind {
            Kind::Timeout(_) => rust!(self.#slot = _fsm::Countdown::IDLE;),
            Kind::Loop { count: Some(_), .. } => rust!(self.#slot = 0;),
            _ => TokenStream::new(),
        };
        let fields = node.fields.iter().rev().map(|&field| &self.names.fields[field]);
        rust!(#own #(self.#fields = _fsm::Lazy::Unset;)*)
    }
}

impl Storage for Emitter<'_> {
    fn bind(&self, fields: &[(FieldId, Ident)], borrow: Access, allow: &TokenStream) -> TokenStream {
        let bind = |(id, name): &(FieldId, Ident)| {
            let member = &self.names.fields[*id];
            let text = &self.tree.scope.fields[*id].name;
            let reference = rust!(#borrow self.#member);
            let binding = match self.is_optional(*id) {
                true => rust!(let _fsm::Lazy::Set(#name) = #reference else { _fsm::not_started(#text) };),
                false => rust!(let #name = #reference;),
            };
            rust!(#allow #binding)
        };
        fields.iter().map(bind).collect()
    }

    /// The model refuses `in(…)` in a tree.
    fn is_in(&self, _: StateId, _: &Ident) -> TokenStream {
        rust!(false)
    }
}
