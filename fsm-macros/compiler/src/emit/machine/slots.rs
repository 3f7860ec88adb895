//! Expressions and patterns that reach into the slots.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::layout::Member;
use crate::emit::shared::{Access, Storage as FieldStorage};
use crate::model::{FieldId, ROOT, SlotId, StateId};
use crate::plan::{Storage, local};

impl Emitter<'_> {
    pub(super) fn has_many_slots(&self) -> bool {
        self.plan.storage.slots.len() > 1
    }

    pub(super) fn slot_of(&self, state: StateId) -> SlotId {
        self.plan.storage.places[state].slot
    }

    /// One slot of `storage`, which is a place that holds them all.
    pub(super) fn slot_in(&self, storage: &TokenStream, slot: SlotId) -> TokenStream {
        let member = &self.names.slots[slot].member;
        if self.has_many_slots() { rust!(#storage.#member) } else { storage.clone() }
    }

    pub(super) fn slot(&self, slot: SlotId) -> TokenStream {
        self.slot_in(&rust!(self.state), slot)
    }

    fn variant(&self, slot: SlotId, name: &Ident) -> TokenStream {
        let ty = &self.names.slots[slot].ty.name;
        rust!(#ty::#name)
    }

    /// The path of a stored state's variant.
    fn variant_of(&self, state: StateId) -> TokenStream {
        self.variant(self.slot_of(state), &self.names.states[state].variant)
    }

    /// The value, and the pattern, of a slot that holds no state.
    pub(super) fn empty(&self, slot: SlotId) -> TokenStream {
        self.variant(slot, if slot == Storage::ROOT_SLOT { &self.names.stopped } else { &self.names.vacant })
    }

    /// What a slot holds before start-up.
    pub(super) fn unstarted(&self, slot: SlotId) -> TokenStream {
        self.variant(slot, if slot == Storage::ROOT_SLOT { &self.names.unstarted } else { &self.names.vacant })
    }

    pub(super) fn unstarted_storage(&self) -> TokenStream {
        let name = &self.names.storage.name;
        let members = self.names.slots.iter().map(|slot| &slot.member);
        let values = self.plan.storage.slots.ids().map(|slot| self.unstarted(slot));
        // Not `..VACANT`, which a `const fn` could not drop.
        if self.has_many_slots() { rust!(#name { #(#members: #values),* }) } else { values.collect() }
    }

    pub(super) fn vacant_storage(&self) -> TokenStream {
        let name = &self.names.storage.name;
        if self.has_many_slots() { rust!(#name::VACANT) } else { self.empty(Storage::ROOT_SLOT) }
    }

    pub(super) fn is_vacant(&self, storage: &TokenStream, slot: SlotId) -> TokenStream {
        let place = self.slot_in(storage, slot);
        let empty = self.empty(slot);
        rust!(_fsm::matches!(#place, #empty))
    }

    /// An expression that takes a slot's value out of `storage`.
    pub(super) fn take(&self, storage: &TokenStream, slot: SlotId) -> TokenStream {
        let place = self.slot_in(storage, slot);
        let empty = self.empty(slot);
        rust!(_fsm::replace(&mut #place, #empty))
    }

    /// What the slot of `state` matches while that is active.
    pub(super) fn pattern(&self, state: StateId) -> TokenStream {
        let patterns = self.plan.storage.variants_of(self.chart, state).iter().map(|&stored| {
            let path = self.variant_of(stored);
            if self.holds_data(stored) { rust!(#path { .. }) } else { path }
        });
        rust!(#(#patterns)|*)
    }

    pub(super) fn holds_data(&self, state: StateId) -> bool {
        !self.chart.states[state].fields.is_empty() || !self.program.timers[state].is_empty()
    }

    /// Whether its slot in `storage` holds `state`, which history may keep there while it is not active.
    pub(super) fn holds(&self, storage: &TokenStream, state: StateId) -> TokenStream {
        let slot = self.slot_in(storage, self.slot_of(state));
        let pattern = self.pattern(state);
        rust!(_fsm::matches!(#slot, #pattern))
    }

    pub(super) fn is_unstarted(&self) -> TokenStream {
        let slot = self.slot(Storage::ROOT_SLOT);
        let unstarted = self.unstarted(Storage::ROOT_SLOT);
        rust!(_fsm::matches!(#slot, #unstarted))
    }

    /// Whether a state is active.
    pub(super) fn is_active(&self, state: StateId) -> TokenStream {
        if state == ROOT { rust!(true) } else { self.is_in(state, &self.names.states[state].variant) }
    }

    /// A stored state's new variant. It expects each of the state's fields in its variable.
    pub(super) fn new_variant(&self, state: StateId) -> TokenStream {
        let path = self.variant_of(state);
        let members = self.members(state);
        let values = members.iter().map(|Member { name, value, .. }| rust!(#name: #value));
        if members.is_empty() { path } else { rust!(#path { #(#values),* }) }
    }

    /// A pattern for a stored state's variant that matches one of its members.
    pub(super) fn variant_with(&self, state: StateId, member: &TokenStream) -> TokenStream {
        let path = self.variant_of(state);
        rust!(#path { #member, .. })
    }

    /// A statement that borrows one member of an active state, under the member's name.
    pub(super) fn bind_member(&self, state: StateId, member: &str, borrow: Access) -> TokenStream {
        let member = local(member);
        if state == ROOT {
            return rust!(let #member = #borrow self.#member;);
        }
        let pattern = self.variant_with(state, &rust!(#member));
        let slot = self.slot(self.slot_of(state));
        rust!(let #pattern = #borrow #slot else { _fsm::impossible() };)
    }

    /// A pattern for a stored state's variant that matches some of its fields.
    pub(super) fn fields_pattern(
        &self,
        state: StateId,
        fields: impl Iterator<Item = (FieldId, TokenStream)>,
    ) -> TokenStream {
        let name = self.names.states[state].fields.as_ref().map(|fields| &fields.name);
        let (members, patterns): (Vec<_>, Vec<_>) =
            fields.map(|(field, pattern)| (self.member_name(field), pattern)).unzip();
        self.variant_with(state, &rust!(fields: #name { #(#members: #patterns,)* .. }))
    }
}

impl FieldStorage for Emitter<'_> {
    fn bind(&self, fields: &[(FieldId, Ident)], borrow: Access, allow: &TokenStream) -> TokenStream {
        let mut fields = fields.to_vec();
        fields.sort_by_key(|&(field, _)| field);
        let owner = |field: FieldId| self.chart.scope.fields[field].owner;
        let mut statements = TokenStream::new();
        for fields in fields.chunk_by(|one, other| owner(one.0) == owner(other.0)) {
            let state = owner(fields[0].0);
            if state != ROOT {
                let pattern = self.fields_pattern(state, fields.iter().map(|(field, name)| (*field, rust!(#name))));
                let slot = self.slot(self.slot_of(state));
                statements.extend(rust!(#allow let #pattern = #borrow #slot else { _fsm::impossible() };));
                continue;
            }
            for (field, name) in fields {
                let member = self.member_name(*field);
                statements.extend(match self.is_lazy(*field) {
                    true => {
                        rust!(#allow let _fsm::Some(#name) = #borrow self.fields.#member else { _fsm::impossible() };)
                    }
                    false => rust!(#allow let #name = #borrow self.fields.#member;),
                });
            }
        }
        statements
    }

    fn is_in(&self, state: StateId, name: &Ident) -> TokenStream {
        let path = self.path_with(state, name);
        rust!(self.is(#path))
    }
}
