//! The machine's struct, and the types that it is made of.

use proc_macro2::{Ident, TokenStream};

use super::naming::TypeName;
use super::{Emitter, only_if};
use crate::emit::shared::{doc, local, marker, number, with_self_as};
use crate::model::{FieldId, ROOT, SlotId, Start, StateId};
use crate::plan::Storage;

/// A member of the machine's struct or of a state's variant.
pub struct Member {
    pub name: Ident,
    pub ty: TokenStream,
    /// Its value when it is new.
    pub value: TokenStream,
}

impl Member {
    fn new(name: &str, ty: TokenStream, value: TokenStream) -> Self {
        Self { name: local(name), ty, value }
    }
}

impl Emitter<'_, '_> {
    pub(super) fn machine_struct(&self) -> TokenStream {
        let header = self.chart.header();
        let (visibility, name, generics, bounds) =
            (&header.visibility, &header.name, &header.generics, &header.generics.where_clause);
        // serde's derives and attributes are refused here, and would only add errors of their own.
        let passed = self.shared.passed(&header.attributes.passed, false);
        let left_out = ["Debug", "Default", "Format", "Serialize", "Deserialize"];
        let attributes = crate::emit::shared::Derives::new(&passed).attributes(&left_out, &[], &self.shared.runtime);
        let members = self.machine_members().into_iter().map(|Member { name, ty, .. }| rust!(#name: #ty));
        let manual = self.manual();
        rust!(#attributes #manual #visibility struct #name #generics #bounds { #(#members,)* })
    }

    /// The values expect each field of the machine in its variable.
    pub(super) fn machine_members(&self) -> Vec<Member> {
        let (runtime, storage, state) = (&self.shared.runtime, &self.names.storage, &self.names.state);
        let mut members = vec![Member::new("state", rust!(#storage), self.empty_storage(&self.names.unstarted))];
        members.extend(self.members(ROOT));
        if self.chart.has_memory() {
            let (bytes, depth) = (self.set_bytes(), number(self.chart.revert_depth()));
            let ty = rust!(#runtime::Memory<#storage, #state, #bytes, #depth>);
            members.push(Member::new("memory", ty, rust!(_fsm::Memory::EMPTY)));
        }
        if self.plan.defers {
            let (deferred, queue) = (&self.names.deferred, number(self.chart.queues.deferred));
            members.push(Member::new("deferred", rust!(#runtime::List<#deferred, #queue>), rust!(_fsm::List::EMPTY)));
        }
        if self.plan.has_blend {
            let group = self.group_type(runtime);
            members.push(Member::new(
                "blend",
                rust!(#runtime::Option<#runtime::Blend<#state, #group>>),
                rust!(_fsm::None),
            ));
        }
        if self.plan.can_poison {
            members.push(Member::new("poisoned", rust!(#runtime::bool), rust!(false)));
        }
        let marker = marker(&self.chart.header().generics, runtime);
        members.extend(marker.map(|ty| Member::new("marker", ty, rust!(_fsm::PhantomData))));
        members
    }

    /// What a state holds. The values expect each of its fields in its variable.
    pub(super) fn members(&self, state: StateId) -> Vec<Member> {
        let (runtime, mut members) = (&self.shared.runtime, Vec::new());
        if let Some(fields) = &self.names.states[state].fields {
            let ids = &self.chart.states[state].fields;
            let names = ids.iter().map(|&field| self.member_name(field));
            let (name, values) = (&fields.name, ids.iter().map(|&field| &self.names.values[field]));
            members.push(Member::new("fields", rust!(#fields), rust!(#name { #(#names: #values),* })));
        }
        if let timers @ [_, ..] = &self.plan.timers[state][..] {
            let (count, values) = (number(timers.len()), timers.iter().map(|&rule| self.new_timer(rule)));
            members.push(Member::new("timers", rust!([#runtime::Timer; #count]), rust!([#(#values),*])));
        }
        if let count @ 1.. = self.awaited(state).count() {
            let count = number(count);
            members.push(Member::new("reported", rust!([#runtime::bool; #count]), rust!([false; #count])));
        }
        members
    }

    pub(super) fn member_name(&self, field: FieldId) -> Ident {
        crate::emit::shared::generated(&self.chart.scope.fields[field].syntax.name)
    }

    /// Whether it is a field of the machine that gets its value at start-up, since `unstarted` cannot compute it.
    pub(super) fn is_late(&self, field: FieldId) -> bool {
        let declared = &self.chart.scope.fields[field];
        declared.owner == ROOT && matches!(declared.start, Start::Value(_)) && !self.splicer().is_constant(field)
    }

    pub(super) fn storage_types(&self) -> TokenStream {
        let fields = self.chart.states.ids().map(|state| self.fields_struct(state));
        let slots = self.plan.storage.slots.ids().map(|slot| self.slot_enum(slot));
        let together = only_if(self.has_many_slots(), || self.slots_struct());
        let deferred = only_if(self.plan.defers, || self.deferred_enum());
        rust!(#(#fields)* #together #(#slots)* #deferred)
    }

    fn fields_struct(&self, state: StateId) -> TokenStream {
        let Some(TypeName { name, generics }) = &self.names.states[state].fields else { return TokenStream::new() };
        let (runtime, bounds) = (&self.shared.runtime, &generics.where_clause);
        let machine = &self.chart.header().name;
        let (_, arguments, _) = self.chart.header().generics.split_for_impl();
        let visibility = (state != ROOT).then_some(&self.chart.header().visibility);
        let fields = self.chart.states[state].fields.iter().map(|&id| {
            let crate::syntax::ast::Field { attributes, name, ty, .. } = self.chart.scope.fields[id].syntax;
            let about = attributes.docs().next().is_none().then(|| doc(format_args!("The field `{name}`.")));
            let ty = with_self_as(&rust!(#machine #arguments), rust!(#ty));
            let ty = if self.is_late(id) { rust!(#runtime::Option<#ty>) } else { ty };
            let held = name.to_string().starts_with('_').then(|| rust!(#[allow(clippy::pub_underscore_fields)]));
            let attributes = self.shared.passed(&attributes.passed, false);
            rust!(#about #(#attributes)* #held #visibility #name: #ty)
        });
        let about = doc(format_args!("The fields of {}.", self.quoted(state)));
        let derives = self.derives.for_part(if self.derives.has("Debug") { &["Debug"] } else { &[] }, runtime);
        rust!(#about #derives #visibility struct #name #generics #bounds { #(#fields,)* })
    }

    fn slot_enum(&self, id: SlotId) -> TokenStream {
        let (slot, TypeName { name, generics }) = (&self.plan.storage.slots[id], &self.names.slots[id].ty);
        let variants = slot.variants.iter().map(|&state| {
            let (name, members) = (&self.names.states[state].variant, self.members(state));
            let declared = members.iter().map(|Member { name, ty, .. }| rust!(#name: #ty));
            if members.is_empty() { rust!(#name) } else { rust!(#name { #(#declared),* }) }
        });
        let (unstarted, empty) =
            ((id == Storage::ROOT_SLOT).then_some(&self.names.unstarted).into_iter(), self.empty_variant(id));
        let about = doc(format_args!("What is active in {}.", self.quoted(slot.top)));
        let derives =
            self.derives.for_part(if slot.is_copied { &["Clone", "Copy"] } else { &[] }, &self.shared.runtime);
        let bounds = &generics.where_clause;
        rust!(#about #derives enum #name #generics #bounds { #(#variants,)* #(#unstarted,)* #empty })
    }

    fn slots_struct(&self) -> TokenStream {
        let TypeName { name, generics } = &self.names.storage;
        let (members, types): (Vec<_>, Vec<_>) = self.names.slots.iter().map(|slot| (&slot.member, &slot.ty)).unzip();
        let vacant = self.plan.storage.slots.ids().map(|slot| self.empty(slot));
        let (derives, (parameters, arguments, bounds)) =
            (self.derives.for_part(&[], &self.shared.runtime), generics.split_for_impl());
        rust! {
            /// What is active, level by level and region by region.
            #derives
            struct #name #generics #bounds { #(#members: #types,)* }

            impl #parameters #name #arguments #bounds {
                const VACANT: Self = Self { #(#members: #vacant,)* };
            }
        }
    }
}
