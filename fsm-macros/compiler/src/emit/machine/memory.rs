//! Moves states into the revert memory, and back.
//!
//! A return point holds slots like the machine's own. Below a state whose history shares its fields, the point's
//! slots stay vacant and the states wait in the machine, until something else needs their place.

use proc_macro2::{Literal, TokenStream};

use super::method::Method;
use super::transition::statement;
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::lower::Transition;
use crate::model::{Precondition, ROOT, Route, SlotId, StateId};
use crate::plan::{Helper, Keeps};

impl Emitter<'_> {
    /// The size of a set of reverting states.
    pub(super) fn set_bytes(&self) -> Literal {
        number(self.chart.reverting.len().div_ceil(8))
    }

    /// The value, and the pattern, of a state as a `Domain`.
    pub(super) fn domain(&self, state: StateId) -> TokenStream {
        let [first, last] = [state, self.chart.states[state].last].map(|state| number(state.0));
        rust!(_fsm::Domain(#first, #last))
    }

    /// The point that a revert in `source` returns to, with its position, if there is one.
    pub(super) fn origin(&self, source: StateId) -> TokenStream {
        if let Ok(position) = self.chart.reverting.binary_search(&source).map(number) {
            return rust!(self.memory.origin(#position));
        }
        let can_undo = self.invoke(Helper::CanUndo, rust!(point.domain));
        rust!(self.memory.newest(|point| #can_undo))
    }

    pub(super) fn can_undo(&self) -> Method {
        let domains = self.chart.undo.iter().map(|route| route.domain).filter(|&domain| domain != ROOT);
        let (domains, are_active): (Vec<_>, Vec<_>) =
            domains.map(|own| (self.domain(own), self.is_active(own))).unzip();
        let body = rust!(match domain { #(#domains => #are_active,)* _ => true });
        Method::new("Whether the domain of a past transition is active.", body)
            .taking(rust!(domain: _fsm::Domain))
            .returning(rust!(_fsm::bool))
    }

    pub(super) fn reverting(&self) -> Method {
        let members = self.chart.reverting.iter().map(|&state| self.is_active(state));
        let bytes = self.set_bytes();
        Method::new("Which of the states with a `revert` rule are active.", rust!(_fsm::Set::of([#(#members),*])))
            .returning(rust!(_fsm::Set<#bytes>))
    }

    pub(super) fn parked(&self) -> Method {
        let is_kept = |&state: &StateId| {
            // A keeper further out restores the state only if the nearest would.
            let Some(owner) = self.chart.keepers(state).next() else { return rust!(false) };
            let held = self.chart.lineage_below(state, owner).map(|state| self.holds(&rust!(self.state), state));
            rust!(#(#held)&&*)
        };
        let members = self.chart.reverting.iter().map(is_kept);
        let active = self.invoke(Helper::Reverting, rust!());
        let bytes = self.set_bytes();
        let body = rust!(_fsm::Set::of([#(#members),*]).without(#active));
        Method::new("Which of the states with a `revert` rule wait in history.", body)
            .returning(rust!(_fsm::Set<#bytes>))
    }

    /// The set of reverting states whose points are wanted.
    pub(super) fn holders(&self) -> TokenStream {
        let active = self.invoke(Helper::Reverting, rust!());
        let parked = self.plan.can_park().then(|| self.invoke(Helper::Parked, rust!())).into_iter();
        rust!(#active #(.with(#parked))*)
    }

    /// Statements that move what a route leaves into a new point, around the `writes` of what it enters.
    pub(super) fn remember(&self, transition: &Transition, route: &Route, writes: &TokenStream) -> TokenStream {
        let slots = self.plan.storage.slots_below(route.domain).iter();
        let saved = slots.map(|&slot| self.move_slot(&rust!(self.state), &rust!(left), slot));
        let active = self.invoke(Helper::Reverting, rust!());
        // What history restores is active too, but keeps the way back that it had.
        let built = if matches!(route.precondition, Precondition::Resume { .. }) {
            let built = self.chart.interruptions(route);
            let members = self.chart.reverting.iter().map(|state| built.contains(state));
            rust!(_fsm::Set::of([#(#members),*]))
        } else {
            active.clone()
        };
        let [from, _] = self.ends(transition);
        let domain = self.domain(route.domain);
        let below = self.chart.reverting_below(route.domain);
        let [first, end] = [below.start, below.end].map(number);
        let point =
            rust!(_fsm::ReturnPoint::new(left, #from, #domain, before.within(#first..#end), #built.without(before)));
        let vacant = self.vacant_storage();
        let moved = rust!(let before = #active; let mut left = #vacant; #(#saved)* #writes);
        if self.chart.remembers_all() {
            let leaves = self.active_leaves();
            return rust!(let leaves = #leaves; #moved if leaves != #leaves { self.memory.push(#point); });
        }
        let holders = self.holders();
        rust!(#moved self.memory.record(#point, #holders);)
    }

    /// Statements that replace what is below a route's domain with the point that `source` returns to.
    pub(super) fn go_back(&self, source: StateId, route: &Route) -> TokenStream {
        let origin = self.origin(source);
        let found = rust!(let _fsm::Some((position, _)) = #origin else { _fsm::impossible() };);
        if !self.has_many_slots() {
            return rust!(#found self.state = self.memory.take(position););
        }
        let restored = self.plan.storage.slots_below(route.domain).iter().map(|&slot| {
            let released = self.empty_below_slot(&rust!(self.state), slot);
            let place = self.slot(slot);
            let empty = self.empty(slot);
            let restored = self.invoke(Helper::Restore(slot), rust!(saved));
            rust!(#released #place = #empty; #restored;)
        });
        if !self.plan.can_park() {
            return rust!(#found let saved = &mut self.memory.take(position); #(#restored)*);
        }
        let domain = self.domain(route.domain);
        // Not even a parked state keeps a point that the `revert` call would take for the latest transition.
        let exposed = only_if(self.chart.remembers_all(), || {
            let can_undo = self.invoke(Helper::CanUndo, rust!(point.domain));
            rust! {
                while let _fsm::Some((undone, _)) = self.memory.newest(|point| #domain.contains(point.domain) && #can_undo) {
                    if undone < position { break; }
                    self.memory.points.remove(undone);
                }
            }
        });
        // Which states are parked is known only once the others are back.
        let parked = self.invoke(Helper::Parked, rust!());
        rust! {
            #found
            let saved = &mut self.memory.take_alone(position).saved;
            #(#restored)* #exposed
            self.memory.drop_undone(position, #domain, #parked);
        }
    }

    /// A statement that moves a slot, and those below it, from one storage to another.
    fn move_slot(&self, from: &TokenStream, into: &TokenStream, slot: SlotId) -> TokenStream {
        if self.has_many_slots() {
            return statement(&self.invoke(Helper::Save(slot), rust!(&mut #from, &mut #into)));
        }
        let taken = self.take(from, slot);
        rust!(#into = #taken;)
    }

    pub(super) fn save(&self, slot: SlotId) -> Method {
        let below = self.match_slot(&rust!(slots), slot, |state| self.save_below(state));
        let into = self.slot_in(&rust!(saved), slot);
        let taken = self.take(&rust!(slots), slot);
        let ty = &self.names.storage;
        Method::new(
            format!("Moves what is in {} to a return point.", self.quoted_top(slot)),
            rust!(#below #into = #taken;),
        )
        .taking(rust!(slots: &mut #ty, saved: &mut #ty))
    }

    fn save_below(&self, state: StateId) -> TokenStream {
        let places = &self.plan.storage.places;
        match places[state].keeps {
            Keeps::Nothing => {
                places[state].below.iter().map(|&slot| self.move_slot(&rust!(*slots), &rust!(*saved), slot)).collect()
            }
            Keeps::Shared => TokenStream::new(),
            Keeps::Children | Keeps::Everything => {
                let states = std::iter::once(state).chain(self.chart.descendants(state));
                let members = states.flat_map(|state| &places[state].below).map(|&slot| &self.names.slots[slot].member);
                let released = self.empty_below(&rust!(*slots), state);
                rust!(#(saved.#members = slots.#members;)* #released)
            }
        }
    }

    pub(super) fn restore(&self, slot: SlotId) -> Method {
        let is_vacant = self.is_vacant(&rust!(saved), slot);
        let evict = self.evict(slot, None);
        let place = self.slot(slot);
        let taken = self.take(&rust!(saved), slot);
        let below = self.match_slot(&rust!(self.state), slot, |state| {
            let restored = self.plan.storage.places[state]
                .below
                .iter()
                .map(|&own| self.invoke(Helper::Restore(own), rust!(saved)));
            rust!(#(#restored;)*)
        });
        let ty = &self.names.storage;
        let about = format!("Moves what was in {} back from a return point.", self.quoted_top(slot));
        Method::new(about, rust!(if !#is_vacant { #evict #place = #taken; } #below)).taking(rust!(saved: &mut #ty))
    }

    /// It gives what history keeps in a slot to the newest point that counts on it.
    pub(super) fn hand_over(&self, id: SlotId) -> Method {
        let slot = &self.plan.storage.slots[id];
        let ty = &self.names.storage;
        let lacks_it = self.is_vacant(&rust!(saved), id);
        let is_owner = self.holds(&rust!(saved), slot.parent);
        // A point that holds only a sharer further out may have been in another of its children.
        let waits = if slot.sharers == [slot.parent] {
            rust!(let waits = |saved: &#ty| #is_owner && #lacks_it;)
        } else {
            let sharers = slot.sharers.iter().map(|&state| self.holds(&rust!(saved), state));
            rust! {
                let owns = |saved: &#ty| #is_owner && #lacks_it;
                let is_owned = owns(left) || self.memory.saved_mut(owns).is_some();
                let waits = |saved: &#ty| if is_owned { owns(saved) } else { (#(#sharers)||*) && #lacks_it };
            }
        };
        let is_vacant = self.is_vacant(&rust!(self.state), id);
        let save = self.move_slot(&rust!(self.state), &rust!(*saved), id);
        let released = self.empty_below_slot(&rust!(self.state), id);
        let body = rust! {
            #waits
            if !#is_vacant {
                match if waits(left) { _fsm::Some(left) } else { self.memory.saved_mut(waits) } {
                    _fsm::Some(saved) => { #save }
                    _fsm::None => { #released }
                }
            }
        };
        let about = format!("Makes way in {}, whose states a revert may still need.", self.quoted_top(id));
        Method::new(about, body).taking(rust!(left: &mut #ty))
    }
}
