//! The middle of a transition, where the slots change. No user code runs here but destructors.

use proc_macro2::{Ident, TokenStream};

use super::method::{Method, Takes};
use super::transition::Transition;
use super::{Emitter, only_if};
use crate::model::{FieldId, Route, SlotId, StateId, Way};
use crate::plan::Keeps;

impl Emitter<'_, '_> {
    /// Statements that replace what a route leaves with what it enters. If `is_staged`, the fields are in `next`.
    pub(super) fn swap(
        &self,
        transition: &Transition,
        route: &Route,
        from: &TokenStream,
        is_staged: bool,
    ) -> TokenStream {
        if route.way == Way::Revert {
            return self.swap_back(transition.source, route);
        }
        if self.chart.is_remembered(route) {
            return self.swap_and_remember(route, from, &self.writes(route, is_staged, &rust!(left)));
        }
        let released = self.plan.storage.slots_below(route.domain).iter().map(|&slot| self.release_left(route, slot));
        let writes = self.writes(route, is_staged, &self.vacant_storage());
        rust!(#(#released)* #writes)
    }

    fn built_variants<'r>(&'r self, route: &'r Route) -> impl Iterator<Item = StateId> {
        route.built().filter(|&state| self.plan.storage.places[state].is_stored)
    }

    /// Statements that put a route's new fields into `next`.
    pub(super) fn stage(&self, route: &Route) -> TokenStream {
        let stage = |state| {
            let (slot, variant) = (self.slot_in(&rust!(next), self.slot_of(state)), self.new_variant(state));
            rust!(#slot = #variant;)
        };
        self.built_variants(route).filter(|&state| !self.chart.states[state].fields.is_empty()).map(stage).collect()
    }

    /// Statements that write a route's new variants. `left` is what the transition is about to remember.
    pub(super) fn writes(&self, route: &Route, is_staged: bool, left: &TokenStream) -> TokenStream {
        let outermost = self.plan.storage.slots_below(route.domain);
        let write = |state| {
            let slot = self.slot_of(state);
            let evict = only_if(outermost.binary_search(&slot).is_err(), || self.evict(slot, left));
            let variant = match is_staged && !self.chart.states[state].fields.is_empty() {
                true => self.take(&self.slot_in(&rust!(next), slot), slot),
                false => self.new_variant(state),
            };
            let slot = self.slot(slot);
            rust!(#evict #slot = #variant;)
        };
        self.built_variants(route).map(write).collect()
    }

    /// Statements that make way in a slot that history may have filled.
    pub(super) fn evict(&self, id: SlotId, left: &TokenStream) -> TokenStream {
        match &self.plan.storage.slots[id] {
            slot if !slot.sharers.is_empty() => self.hand_over(id, left),
            slot if slot.is_retained => self.release_below(&rust!(self.state), id),
            _ => TokenStream::new(),
        }
    }

    /// Statements that empty the slots below `slot`, which a route is about to overwrite.
    fn release_left(&self, route: &Route, slot: SlotId) -> TokenStream {
        let storage = &self.plan.storage;
        let is_in_slot = |&state: &StateId| storage.places[state].is_stored && self.slot_of(state) == slot;
        match self.chart.lineage_below(route.source, route.domain).find(is_in_slot) {
            Some(state) => self.release(&rust!(self.state), state),
            None => self.release_below(&rust!(self.state), slot),
        }
    }

    /// A statement that empties the slots below a state that is left, except what its history keeps.
    pub(super) fn release(&self, storage: &TokenStream, state: StateId) -> TokenStream {
        only_if(self.plan.storage.releases(state), || {
            let call =
                self.call_for(("release", state.0), self.snake(state), Takes::Nothing, rust!(&mut #storage), || {
                    let (place, ty) = (&self.plan.storage.places[state], &self.names.storage);
                    let release = |&slot: &SlotId| {
                        let below = self.release_below(&rust!((*slots)), slot);
                        let (own, empty) = (self.slot_in(&rust!(slots), slot), self.empty(slot));
                        if place.keeps == Keeps::Children { below } else { rust!(#below #own = #empty;) }
                    };
                    Method::new(
                        format!("Drops what is below {}.", self.quoted(state)),
                        place.below.iter().rev().map(release).collect(),
                    )
                    .taking(rust!(slots: &mut #ty))
                });
            rust!(#call;)
        })
    }

    /// A statement that releases whichever state `slot` holds.
    pub(super) fn release_below(&self, storage: &TokenStream, id: SlotId) -> TokenStream {
        let slot = &self.plan.storage.slots[id];
        only_if(slot.has_releases, || {
            let call =
                self.call_for(("release_in", id.0), self.snake(slot.top), Takes::Nothing, rust!(&mut #storage), || {
                    let (ty, body) = (
                        &self.names.storage,
                        self.match_slot(&rust!(slots), id, |state| self.release(&rust!((*slots)), state)),
                    );
                    Method::new(format!("Drops what is below the state in {}.", self.quoted(slot.top)), body)
                        .taking(rust!(slots: &mut #ty))
                });
            rust!(#call;)
        })
    }

    /// A `match` on one slot of `storage`, with an arm for each variant that has code.
    pub(super) fn match_slot(
        &self,
        storage: &TokenStream,
        slot: SlotId,
        code: impl Fn(StateId) -> TokenStream,
    ) -> TokenStream {
        let arm = |&state: &StateId| {
            let code = code(state);
            only_if(!code.is_empty(), || {
                let pattern = self.pattern(state);
                rust!(#pattern => { #code })
            })
        };
        let (arms, place): (TokenStream, _) =
            (self.plan.storage.slots[slot].variants.iter().map(arm).collect(), self.slot_in(storage, slot));
        only_if(!arms.is_empty(), || rust!(match #place { #arms _ => {} }))
    }

    /// Statements that take the fields of a `move` out of their slots, which poisons the machine until the swap.
    pub(super) fn take_fields(&self, moved: &[(FieldId, Ident)]) -> TokenStream {
        let owner = |field: FieldId| self.chart.scope.fields[field].owner;
        let take = |fields: &[(FieldId, Ident)]| {
            let (state, patterns) = (owner(fields[0].0), fields.iter().map(|(field, name)| (*field, rust!(mut #name))));
            let (slot, pattern) = (self.slot_of(state), self.fields_pattern(state, patterns));
            let (released, taken) = (self.release(&rust!(self.state), state), self.take(&self.slot(slot), slot));
            rust! {
                #released
                let left = #taken;
                #[allow(unused_mut, unused_variables)]
                let #pattern = left else { _fsm::impossible() };
            }
        };
        let taken = moved.chunk_by(|one, other| owner(one.0) == owner(other.0)).rev().map(take);
        only_if(!moved.is_empty(), || rust!(self.poisoned = true; #(#taken)*))
    }
}
