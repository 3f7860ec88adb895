//! The machine's struct, and the types that it is made of.

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, only_if};
use crate::emit::shared::{Derives, doc, number};
use crate::model::{FieldId, ROOT, SlotId, StateId};
use crate::plan::{MachineNames, Storage, TypeName, generated, local, marker, with_self_as};
use crate::syntax::ast::{Field, Header};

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

impl Emitter<'_> {
    pub(super) fn machine_struct(&self) -> TokenStream {
        let Header { attributes, visibility, name, generics, .. } = self.chart.header();
        let bounds = &generics.where_clause;
        // serde's derives and attributes are refused here, and would only add errors of their own.
        let passed = self.shared.passed(&attributes.passed, false);
        let left_out = ["Debug", "Default", "Format", "Serialize", "Deserialize"];
        let attributes = Derives::new(&passed).attributes(&left_out, &[]);
        let members = self.machine_members().into_iter().map(|Member { name, ty, .. }| rust!(#name: #ty));
        let about = crate::describe::rustdoc(self.chart);
        rust!(#attributes #[doc = #about] #visibility struct #name #generics #bounds { #(#members,)* })
    }

    /// The values expect each field of the machine in its variable.
    pub(super) fn machine_members(&self) -> Vec<Member> {
        let runtime = &self.shared.runtime;
        let MachineNames { state, storage, deferred, .. } = self.names;
        let mut members = vec![Member::new("state", rust!(#storage), self.unstarted_storage())];
        members.extend(self.members(ROOT));
        if self.chart.has_memory() {
            let bytes = self.set_bytes();
            let depth = number(self.chart.revert_depth());
            let ty = rust!(#runtime::Memory<#storage, #state, #bytes, #depth>);
            members.push(Member::new("memory", ty, rust!(_fsm::Memory::EMPTY)));
        }
        if self.program.defers {
            let queue = number(self.chart.queues.deferred);
            members.push(Member::new("deferred", rust!(#runtime::List<#deferred, #queue>), rust!(_fsm::List::EMPTY)));
        }
        if self.program.has_blend {
            let group = self.group_type(runtime);
            let ty = rust!(#runtime::Option<#runtime::Blend<#state, #group>>);
            members.push(Member::new("blend", ty, rust!(_fsm::None)));
        }
        if self.program.can_poison {
            members.push(Member::new("poisoned", rust!(#runtime::bool), rust!(false)));
        }
        let marker = marker(&self.chart.header().generics, runtime);
        members.extend(marker.map(|ty| Member::new("marker", ty, rust!(_fsm::PhantomData))));
        members
    }

    /// What a state holds. The values expect each of its fields in its variable.
    pub(super) fn members(&self, state: StateId) -> Vec<Member> {
        let runtime = &self.shared.runtime;
        let mut members = Vec::new();
        if let Some(fields) = &self.names.states[state].fields {
            let ids = &self.chart.states[state].fields;
            let names = ids.iter().map(|&field| self.member_name(field));
            let values = ids.iter().map(|&field| &self.names.values[field]);
            let name = &fields.name;
            members.push(Member::new("fields", rust!(#fields), rust!(#name { #(#names: #values),* })));
        }
        if let timers @ [_, ..] = &self.program.timers[state][..] {
            let count = number(timers.len());
            let values = timers.iter().map(|&rule| self.new_timer(rule));
            members.push(Member::new("timers", rust!([#runtime::Timer; #count]), rust!([#(#values),*])));
        }
        if let count @ 1.. = self.program.awaited(state).count() {
            let count = number(count);
            members.push(Member::new("reported", rust!([#runtime::bool; #count]), rust!([false; #count])));
        }
        members
    }

    pub(super) fn member_name(&self, field: FieldId) -> Ident {
        generated(&self.chart.scope.fields[field].syntax.name)
    }

    pub(super) fn is_lazy(&self, field: FieldId) -> bool {
        self.plan.scope.is_lazy[field]
    }

    pub(super) fn storage_types(&self) -> TokenStream {
        let fields = self.chart.states.ids().map(|state| self.fields_struct(state));
        let slots = self.plan.storage.slots.ids().map(|slot| self.slot_enum(slot));
        let together = only_if(self.has_many_slots(), || self.slots_struct());
        let deferred = only_if(self.program.defers, || self.deferred_enum());
        rust!(#(#fields)* #together #(#slots)* #deferred)
    }

    fn fields_struct(&self, state: StateId) -> TokenStream {
        let Some(TypeName { name, generics }) = &self.names.states[state].fields else { return TokenStream::new() };
        let runtime = &self.shared.runtime;
        let bounds = &generics.where_clause;
        let machine = &self.chart.header().name;
        let (_, arguments, _) = self.chart.header().generics.split_for_impl();
        let visibility = (state != ROOT).then_some(&self.chart.header().visibility);
        let fields = self.chart.states[state].fields.iter().map(|&id| {
            let Field { attributes, name, ty, .. } = self.chart.scope.fields[id].syntax;
            let about = self.shared.missing_doc(&attributes.passed, format_args!("The field `{name}`."));
            let ty = with_self_as(&rust!(#machine #arguments), rust!(#ty));
            let ty = if self.is_lazy(id) { rust!(#runtime::Option<#ty>) } else { ty };
            let held = name.to_string().starts_with('_').then(|| rust!(#[allow(clippy::pub_underscore_fields)]));
            let attributes = self.shared.passed(&attributes.passed, false);
            rust!(#about #(#attributes)* #held #visibility #name: #ty)
        });
        let about = doc(format_args!("The fields of {}.", self.quoted(state)));
        let derives = self.derives.for_part(if self.derives.has("Debug") { &["Debug"] } else { &[] });
        rust!(#about #derives #visibility struct #name #generics #bounds { #(#fields,)* })
    }

    fn slot_enum(&self, id: SlotId) -> TokenStream {
        let slot = &self.plan.storage.slots[id];
        let TypeName { name, generics } = &self.names.slots[id].ty;
        let variants = slot.variants.iter().map(|&state| {
            let name = &self.names.states[state].variant;
            let members = self.members(state);
            let declared = members.iter().map(|Member { name, ty, .. }| rust!(#name: #ty));
            if members.is_empty() { rust!(#name) } else { rust!(#name { #(#declared),* }) }
        });
        let MachineNames { unstarted, stopped, vacant, .. } = self.names;
        let others = if id == Storage::ROOT_SLOT { rust!(#unstarted, #stopped) } else { rust!(#vacant) };
        let about = doc(format_args!("What is active in {}.", self.quoted(slot.top)));
        let derives = self.derives.for_part(if slot.is_copied { &["Clone", "Copy"] } else { &[] });
        let bounds = &generics.where_clause;
        rust!(#about #derives enum #name #generics #bounds { #(#variants,)* #others })
    }

    fn slots_struct(&self) -> TokenStream {
        let TypeName { name, generics } = &self.names.storage;
        let (members, types): (Vec<_>, Vec<_>) = self.names.slots.iter().map(|slot| (&slot.member, &slot.ty)).unzip();
        let vacant = self.plan.storage.slots.ids().map(|slot| self.empty(slot));
        let derives = self.derives.for_part(&[]);
        let (parameters, arguments, bounds) = generics.split_for_impl();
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
