//! A tree's struct, and the enum that says which node is running.

use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;

use super::{Emitter, saving};
use crate::emit::shared::{Access, Derives, Storage, doc, generated, marker};
use crate::model::tree::{Count, Kind, NodeId};
use crate::model::{FieldId, List, ROOT, Start, StateId};

/// One member of the struct.
pub struct Member<'t> {
    of: Of,
    pub name: &'t Ident,
    attributes: TokenStream,
    ty: TokenStream,
    /// Its value in a tree that has not started.
    pub unstarted: TokenStream,
}

/// What a member is for.
enum Of {
    /// The track with this top, and which of its members it is.
    Track(NodeId, &'static str),
    Node(NodeId),
    Field(FieldId),
    Generics,
}

impl Emitter<'_, '_> {
    pub fn optional_fields(&self) -> List<FieldId, bool> {
        self.tree.scope.fields.map(|id, field| {
            field.owner != ROOT || matches!(field.start, Start::Value(_)) && !self.splicer().is_constant(id)
        })
    }

    pub fn types(&self, saves: bool) -> TokenStream {
        let (header, runtime) = (self.tree.scope.header, &self.shared.runtime);
        let (attributes, visibility, name) = (&header.attributes, &header.visibility, &header.name);
        let about = attributes.docs().next().is_none().then(|| doc("A behaviour tree."));
        let (generics, bounds) = (&header.generics, &header.generics.where_clause);
        let (serde, keys) = saves.then(|| (self.shared.derive_serde(), saving::keys(self.tree))).unzip();
        let members = self.members().into_iter().map(|member| {
            let serde = keys.as_ref().map(|keys| self.saving_of(&member, keys));
            let Member { name, attributes, ty, .. } = member;
            rust!(#attributes #serde #name: #ty)
        });
        let implemented: &[&str] = if saves { &["Default", "Serialize", "Deserialize"] } else { &["Default"] };
        let (own, nodes) =
            (Derives::new(&attributes.passed).attributes(implemented, &[], runtime), self.node_enum(keys.as_ref()));
        rust! {
            #about #serde #own
            #visibility struct #name #generics #bounds { #(#members,)* }

            #nodes
        }
    }

    /// `keys` are the names to save the nodes under.
    fn node_enum(&self, keys: Option<&List<NodeId, String>>) -> TokenStream {
        let derives = ["Clone", "Copy", "Debug", "Default", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];
        let (derives, serde) =
            (Derives::new(&[]).for_part(&derives, &self.shared.runtime), keys.map(|_| self.shared.derive_serde()));
        let about = doc(format_args!("The nodes of `{}`, each before its descendants.", self.tree.scope.header.name));
        let variants = self.tree.nodes.entries().map(|(id, node)| {
            let about = doc(if id == ROOT { "Nothing is running.".to_owned() } else { format!("`{}`", node.text()) });
            let (default, key) = ((id == ROOT).then(|| rust!(#[default])), keys.map(|keys| &keys[id]).into_iter());
            let variant = &self.names.variants[id];
            rust!(#about #default #(#[serde(rename = #key)])* #variant,)
        });
        let finished = (self.plan.tracks.len() > 1).then(|| {
            let about = doc("This child of a `parallel` has finished, and waits for the others.");
            rust!(#about Finished,)
        });
        let name = &self.names.node;
        rust!(#about #derives #serde enum #name { #(#variants)* #finished })
    }

    /// Whatever a save lacks is as in a tree that has not started, so that it survives adding nodes.
    fn saving_of(&self, member: &Member, keys: &List<NodeId, String>) -> TokenStream {
        let key = match member.of {
            Of::Track(ROOT, _) => member.name.to_string(),
            Of::Track(top, what) => format!("{what} in {}", keys[top]),
            Of::Node(id) => keys[id].clone(),
            Of::Field(id) => {
                let field = &self.tree.scope.fields[id];
                if field.syntax.attributes.passed.iter().any(|attribute| attribute.path().is_ident("serde")) {
                    return TokenStream::new();
                }
                let name = &field.name;
                let key = if field.owner == ROOT { name.clone() } else { format!("{name} in {}", keys[field.owner]) };
                let unset = self.is_optional[id].then(|| self.shared.runtime_path("Late::default")).into_iter();
                return rust!(#[serde(rename = #key #(, default = #unset)*)]);
            }
            Of::Generics => return rust!(#[serde(skip)]),
        };
        rust!(#[serde(rename = #key, default)])
    }

    pub fn members(&self) -> Vec<Member<'_>> {
        let (runtime, node) = (&self.shared.runtime, &self.names.node);
        let member =
            |of, name, about: &str, (ty, unstarted)| Member { of, name, attributes: doc(about), ty, unstarted };
        let countdown = || (rust!(#runtime::Countdown), rust!(_fsm::Countdown::IDLE));
        let mut members = Vec::new();
        for (track, names) in self.plan.tracks.iter().zip(&self.names.tracks) {
            let (running, wait) = (Of::Track(track.top, "running"), Of::Track(track.top, "wait"));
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
            let (attributes, ty) = (field.syntax.attributes.to_token_stream(), &field.syntax.ty);
            let (ty, unstarted) = match field.start {
                _ if self.is_optional[id] => (rust!(#runtime::Late<#ty>), rust!(_fsm::Late::Unset)),
                Start::Value(_) => (rust!(#ty), self.splicer().starting_value(id)),
                _ => (rust!(#ty), generated(&field.syntax.name).into_token_stream()),
            };
            members.push(Member { of: Of::Field(id), name: &self.names.fields[id], attributes, ty, unstarted });
        }
        let marker = marker(&self.tree.scope.header.generics, runtime).map(|ty| (ty, rust!(_fsm::PhantomData)));
        members.extend(marker.map(|marker| member(Of::Generics, &self.names.marker, "Uses every parameter.", marker)));
        members
    }

    /// Statements that give those of `fields` that have no value their starting value.
    pub fn fill(&self, fields: impl IntoIterator<Item = FieldId>) -> TokenStream {
        let fill = |id| {
            let (member, value) = (&self.names.fields[id], self.splicer().starting_value(id));
            rust!(if self.#member.is_unset() { self.#member = _fsm::Late::Set(#value); })
        };
        fields.into_iter().filter(|&id| self.is_optional[id]).map(fill).collect()
    }

    /// Statements that drop what a node stores while it runs.
    pub fn clear(&self, id: NodeId) -> TokenStream {
        let (node, slot) = (&self.tree.nodes[id], &self.names.slots[id]);
        let own = match node.kind {
            Kind::Timeout(_) => rust!(self.#slot = _fsm::Countdown::IDLE;),
            Kind::Loop { count: Some(_), .. } => rust!(self.#slot = 0;),
            _ => TokenStream::new(),
        };
        let fields = node.fields.iter().rev().map(|&field| &self.names.fields[field]);
        rust!(#own #(self.#fields = _fsm::Late::Unset;)*)
    }
}

impl Storage for Emitter<'_, '_> {
    fn bind(&self, fields: &[(FieldId, Ident)], access: Access) -> TokenStream {
        let bind = |(id, name): &(FieldId, Ident)| {
            let (member, text) = (&self.names.fields[*id], &self.tree.scope.fields[*id].name);
            let reference = if access == Access::Write { rust!(&mut self.#member) } else { rust!(&self.#member) };
            let binding = match self.is_optional[*id] {
                true => rust!(let _fsm::Late::Set(#name) = #reference else { _fsm::not_started(#text) };),
                false => rust!(let #name = #reference;),
            };
            rust!(#[allow(unused_variables)] #binding)
        };
        fields.iter().map(bind).collect()
    }

    /// The model refuses `in(…)` in a tree.
    fn is_in(&self, _: StateId, _: &Ident) -> TokenStream {
        rust!(false)
    }
}
