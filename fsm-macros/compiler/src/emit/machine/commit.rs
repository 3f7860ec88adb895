//! The middle of a transition, where the slots change. No user code runs here but destructors.

use proc_macro2::{Ident, TokenStream};

use super::method::Method;
use super::transition::statement;
use super::{Emitter, only_if};
use crate::lower::{Commit, Op, Transition};
use crate::model::{FieldId, Route, SlotId, StateId};
use crate::plan::{Helper, Keeps};

impl Emitter<'_> {
    pub(super) fn commit(&self, commit: Commit, transition: &Transition, route: &Route) -> TokenStream {
        let is_staged = transition.lines.iter().any(|line| matches!(line.op, Op::Stage));
        match commit {
            Commit::Fill => self.writes(route, is_staged, None),
            Commit::Replace => {
                let slots = self.plan.storage.slots_below(route.domain).iter();
                slots.map(|&slot| self.release_left(route, slot)).chain([self.writes(route, is_staged, None)]).collect()
            }
            Commit::Remember => self.remember(transition, route, &self.writes(route, is_staged, Some(&rust!(left)))),
            Commit::Restore => self.go_back(transition.source, route),
        }
    }

    fn built_variants<'r>(&'r self, route: &'r Route) -> impl Iterator<Item = StateId> {
        route.built().filter(|&state| self.plan.storage.places[state].is_stored)
    }

    /// Statements that put a route's new fields into `next`.
    pub(super) fn stage(&self, route: &Route) -> TokenStream {
        let states = self.built_variants(route).filter(|&state| !self.chart.states[state].fields.is_empty());
        let (slots, variants): (Vec<_>, Vec<_>) =
            states.map(|state| (self.slot_in(&rust!(next), self.slot_of(state)), self.new_variant(state))).unzip();
        rust!(#(#slots = #variants;)*)
    }

    /// Statements that write a route's new variants. `left` is what the transition is about to remember.
    fn writes(&self, route: &Route, is_staged: bool, left: Option<&TokenStream>) -> TokenStream {
        let outermost = self.plan.storage.slots_below(route.domain);
        let write = |state| {
            let slot = self.slot_of(state);
            let evict = only_if(outermost.binary_search(&slot).is_err(), || self.evict(slot, left));
            let variant = match is_staged && !self.chart.states[state].fields.is_empty() {
                true => self.take(&rust!(next), slot),
                false => self.new_variant(state),
            };
            let slot = self.slot(slot);
            rust!(#evict #slot = #variant;)
        };
        self.built_variants(route).map(write).collect()
    }

    /// Statements that make way in a slot that history may have filled.
    pub(super) fn evict(&self, id: SlotId, left: Option<&TokenStream>) -> TokenStream {
        let slot = &self.plan.storage.slots[id];
        if slot.sharers.is_empty() {
            return only_if(slot.is_retained, || self.empty_below_slot(&rust!(self.state), id));
        }
        let left = left.cloned().unwrap_or_else(|| self.vacant_storage());
        statement(&self.invoke(Helper::HandOver(id), rust!(&mut #left)))
    }

    /// Statements that empty the slots below `slot`, which a route is about to overwrite.
    fn release_left(&self, route: &Route, slot: SlotId) -> TokenStream {
        let storage = &self.plan.storage;
        let is_in_slot = |&state: &StateId| storage.places[state].is_stored && self.slot_of(state) == slot;
        only_if(storage.slots[slot].has_releases, || {
            match self.chart.lineage_below(route.source, route.domain).find(is_in_slot) {
                Some(state) => self.empty_below(&rust!(self.state), state),
                None => self.empty_below_slot(&rust!(self.state), slot),
            }
        })
    }

    /// A statement that empties the slots below a state that is left, except what its history keeps.
    pub(super) fn empty_below(&self, storage: &TokenStream, state: StateId) -> TokenStream {
        only_if(self.plan.storage.releases(state), || {
            statement(&self.invoke(Helper::ReleaseBelow(state), rust!(&mut #storage)))
        })
    }

    /// The same for whichever state `slot` holds.
    pub(super) fn empty_below_slot(&self, storage: &TokenStream, slot: SlotId) -> TokenStream {
        let has_releases = self.plan.storage.slots[slot].has_releases;
        only_if(has_releases, || statement(&self.invoke(Helper::ReleaseSlot(slot), rust!(&mut #storage))))
    }

    pub(super) fn release_below(&self, state: StateId) -> Method {
        let place = &self.plan.storage.places[state];
        let release = |&slot: &SlotId| {
            let below = self.empty_below_slot(&rust!(*slots), slot);
            let own = self.slot_in(&rust!(slots), slot);
            let empty = self.empty(slot);
            if place.keeps == Keeps::Children { below } else { rust!(#below #own = #empty;) }
        };
        let ty = &self.names.storage;
        Method::new(
            format!("Drops what is below {}.", self.quoted(state)),
            place.below.iter().rev().map(release).collect(),
        )
        .taking(rust!(slots: &mut #ty))
    }

    pub(super) fn release_slot(&self, slot: SlotId) -> Method {
        let body = self.match_slot(&rust!(slots), slot, |state| self.empty_below(&rust!(*slots), state));
        let ty = &self.names.storage;
        Method::new(format!("Drops what is below the state in {}.", self.quoted_top(slot)), body)
            .taking(rust!(slots: &mut #ty))
    }

    /// A `match` on one slot of `storage`, with an arm for each variant that has code.
    pub(super) fn match_slot(
        &self,
        storage: &TokenStream,
        slot: SlotId,
        code: impl Fn(StateId) -> TokenStream,
    ) -> TokenStream {
        let variants = self.plan.storage.slots[slot].variants.iter();
        let arms: TokenStream = variants.map(|&state| self.arm(state, code(state))).collect();
        let place = self.slot_in(storage, slot);
        only_if(!arms.is_empty(), || rust!(match #place { #arms _ => {} }))
    }

    /// Statements that take the fields of a `move` out of their slots.
    pub(super) fn take_fields(&self, moved: &[(FieldId, Ident)]) -> TokenStream {
        let owner = |field: FieldId| self.chart.scope.fields[field].owner;
        let take = |fields: &[(FieldId, Ident)]| {
            let state = owner(fields[0].0);
            let pattern = self.fields_pattern(state, fields.iter().map(|(field, name)| (*field, rust!(mut #name))));
            let released = self.empty_below(&rust!(self.state), state);
            let taken = self.take(&rust!(self.state), self.slot_of(state));
            rust! {
                #released
                let left = #taken;
                #[allow(unused_mut, unused_variables)]
                let #pattern = left else { _fsm::impossible() };
            }
        };
        let taken = moved.chunk_by(|one, other| owner(one.0) == owner(other.0)).rev().map(take);
        rust!(self.poisoned = true; #(#taken)*)
    }
}
