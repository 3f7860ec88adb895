//! Moves states into the revert memory, and back.
//!
//! A return point holds slots like the machine's own. Below a state whose history shares its fields, the point's
//! slots stay vacant and the states wait in the machine, until something else needs their place.

use proc_macro2::{Literal, TokenStream};

use super::method::{Method, Takes};
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::model::{ROOT, Route, SlotId, StateId, Way};
use crate::plan::Keeps;

impl Emitter<'_, '_> {
    /// The size of a set of reverting states.
    pub(super) fn set_bytes(&self) -> Literal {
        number(self.chart.reverting.len().div_ceil(8))
    }

    /// The value, and the pattern, of a state as a `Domain`.
    pub(super) fn domain(&self, state: StateId) -> TokenStream {
        let (first, last) = (number(state.0), number(self.chart.states[state].last.0));
        rust!(_fsm::Domain(#first, #last))
    }

    /// The point that a revert in `source` returns to, with its position, if there is one.
    pub(super) fn origin(&self, source: StateId) -> TokenStream {
        if let Ok(position) = self.chart.reverting.binary_search(&source) {
            let position = number(position);
            return rust!(self.memory.origin(#position));
        }
        let can_undo = self.can_undo();
        rust!(self.memory.newest(|point| #can_undo))
    }

    /// Whether the `revert` call could return to `point`.
    fn can_undo(&self) -> TokenStream {
        self.call("can_undo", Takes::Machine, rust!(point.domain), || {
            let arms = self.chart.undo.iter().filter(|route| route.domain != ROOT).map(|route| {
                let (domain, is_active) = (self.domain(route.domain), self.is_active(route.domain));
                rust!(#domain => #is_active,)
            });
            Method::new(
                "Whether the domain of a past transition is active.",
                rust!(match domain { #(#arms)* _ => true }),
            )
            .taking(rust!(domain: _fsm::Domain))
            .returning(rust!(_fsm::bool))
        })
    }

    /// The set of reverting states that are active.
    fn active_reverting(&self) -> TokenStream {
        self.call("reverting", Takes::Machine, rust!(), || {
            let (members, bytes) = (self.chart.reverting.iter().map(|&state| self.is_active(state)), self.set_bytes());
            Method::new("Which of the states with a `revert` rule are active.", rust!(_fsm::Set::of([#(#members),*])))
                .returning(rust!(_fsm::Set<#bytes>))
        })
    }

    /// The set of reverting states that are not active but kept by history, if there can be any.
    fn parked_reverting(&self) -> Option<TokenStream> {
        let chart = self.chart;
        chart.reverting.iter().any(|&state| chart.can_park(state)).then(|| {
            self.call("parked", Takes::Machine, rust!(), || {
                let is_kept = |&state: &StateId| {
                    // A keeper further out restores the state only if the nearest would.
                    let Some(owner) = chart.keepers(state).next() else { return rust!(false) };
                    let held = chart.lineage_below(state, owner).map(|state| self.holds(&rust!(self.state), state));
                    rust!(#(#held)&&*)
                };
                let (members, active, bytes) =
                    (chart.reverting.iter().map(is_kept), self.active_reverting(), self.set_bytes());
                Method::new(
                    "Which of the states with a `revert` rule wait in history.",
                    rust!(_fsm::Set::of([#(#members),*]).without(#active)),
                )
                .returning(rust!(_fsm::Set<#bytes>))
            })
        })
    }

    /// The set of reverting states whose points are wanted.
    fn holders(&self) -> TokenStream {
        let (active, parked) = (self.active_reverting(), self.parked_reverting().into_iter());
        rust!(#active #(.with(#parked))*)
    }

    /// A statement that drops the points that a route may have cut off. One that adds a point does so as it adds it.
    pub(super) fn prune_after(&self, route: &Route) -> TokenStream {
        let chart = self.chart;
        let reverting = &chart.reverting[chart.reverting_below(route.domain)];
        let is_pruned = !chart.remembers_all() && !chart.is_remembered(route);
        let may_lose = |&state: &StateId| {
            chart.may_leave(route, state) || chart.keepers(state).any(|owner| chart.may_enter(route, owner))
        };
        only_if(is_pruned && reverting.iter().any(may_lose), || {
            let holders = self.holders();
            rust!(self.memory.prune(#holders);)
        })
    }

    /// The set of reverting states that a route has just built, as opposed to restored.
    fn built_reverting(&self, route: &Route) -> TokenStream {
        if !matches!(route.way, Way::Resume { .. }) {
            return self.active_reverting();
        }
        let built = self.chart.interruptions(route);
        let members = self.chart.reverting.iter().map(|state| built.contains(state));
        rust!(_fsm::Set::of([#(#members),*]))
    }

    /// Statements that move what a route leaves into a new point, around the `writes` of what it enters.
    pub(super) fn swap_and_remember(&self, route: &Route, from: &TokenStream, writes: &TokenStream) -> TokenStream {
        let saved = self.plan.storage.slots_below(route.domain).iter();
        let saved = saved.map(|&slot| self.save(&rust!(self.state), &rust!(left), slot));
        let (active, vacant, domain) = (self.active_reverting(), self.vacant_storage(), self.domain(route.domain));
        let below = self.chart.reverting_below(route.domain);
        let (first, end) = (number(below.start), number(below.end));
        let built = self.built_reverting(route);
        let point =
            rust!(_fsm::ReturnPoint::new(left, #from, #domain, before.within(#first..#end), #built.without(before)));
        let (leaves, record) = match self.chart.remembers_all() {
            true => {
                let leaves = self.leaves();
                (rust!(let leaves = #leaves;), rust!(if leaves != #leaves { self.memory.push(#point); }))
            }
            false => {
                let holders = self.holders();
                (rust!(), rust!(self.memory.record(#point, #holders);))
            }
        };
        rust!(let before = #active; #leaves let mut left = #vacant; #(#saved)* #writes #record)
    }

    /// Statements that replace what is below a route's domain with the point that `source` returns to.
    pub(super) fn swap_back(&self, source: StateId, route: &Route) -> TokenStream {
        let (origin, outermost) = (self.origin(source), self.plan.storage.slots_below(route.domain));
        let taken = rust!(let _fsm::Some((position, _)) = #origin else { _fsm::impossible() };);
        if !self.has_many_slots() {
            return rust!(#taken self.state = self.memory.take(position););
        }
        let restored = outermost.iter().map(|&slot| {
            let (released, place, empty) =
                (self.release_below(&rust!(self.state), slot), self.slot(slot), self.empty(slot));
            let restored = self.restore(slot);
            rust!(#released #place = #empty; #restored)
        });
        let Some(parked) = self.parked_reverting() else {
            return rust!(#taken let saved = &mut self.memory.take(position); #(#restored)*);
        };
        // Which states are parked is known only once the others are back.
        let domain = self.domain(route.domain);
        // Not even a parked state keeps a point that the `revert` call would take for the latest transition.
        let exposed = only_if(self.chart.remembers_all(), || {
            let can_undo = self.can_undo();
            rust! {
                while let _fsm::Some((undone, _)) = self.memory.newest(|point| #domain.contains(point.domain) && #can_undo) {
                    if undone < position { break; }
                    self.memory.points.remove(undone);
                }
            }
        });
        rust! {
            #taken
            let saved = &mut self.memory.take_alone(position).saved;
            #(#restored)*
            #exposed
            self.memory.drop_undone(position, #domain, #parked);
        }
    }

    /// A statement that moves a slot, and those below it, from one storage to another.
    fn save(&self, from: &TokenStream, into: &TokenStream, id: SlotId) -> TokenStream {
        let own = |from: &TokenStream, into: &TokenStream| {
            let (into, taken) = (self.slot_in(into, id), self.take(&self.slot_in(from, id), id));
            rust!(#into = #taken;)
        };
        if !self.has_many_slots() {
            return own(from, into);
        }
        let top = self.plan.storage.slots[id].top;
        let call =
            self.call_for(("save", id.0), self.snake(top), Takes::Nothing, rust!(&mut #from, &mut #into), || {
                let (slots, saved, ty) = (rust!((*slots)), rust!((*saved)), &self.names.storage);
                let below = self.match_slot(&slots, id, |state| self.save_below(&slots, &saved, state));
                let own = own(&rust!(slots), &rust!(saved));
                Method::new(format!("Moves what is in {} to a return point.", self.quoted(top)), rust!(#below #own))
                    .taking(rust!(slots: &mut #ty, saved: &mut #ty))
            });
        rust!(#call;)
    }

    fn save_below(&self, from: &TokenStream, into: &TokenStream, state: StateId) -> TokenStream {
        let storage = &self.plan.storage;
        match storage.places[state].keeps {
            Keeps::Nothing => storage.places[state].below.iter().map(|&slot| self.save(from, into, slot)).collect(),
            Keeps::Shared => TokenStream::new(),
            Keeps::Children | Keeps::Everything => {
                let slots = std::iter::once(state).chain(self.chart.descendants(state));
                let copies = slots.flat_map(|state| &storage.places[state].below).map(|&slot| {
                    let (from, into) = (self.slot_in(from, slot), self.slot_in(into, slot));
                    rust!(#into = #from;)
                });
                let released = self.release(from, state);
                rust!(#(#copies)* #released)
            }
        }
    }

    /// A statement that moves a slot, and those below it, back from `saved`.
    fn restore(&self, id: SlotId) -> TokenStream {
        let (storage, ty) = (&self.plan.storage, &self.names.storage);
        let top = storage.slots[id].top;
        let call = self.call_for(("restore", id.0), self.snake(top), Takes::MachineMut, rust!(saved), || {
            let (saved, empty, place) = (self.slot_in(&rust!(saved), id), self.empty(id), self.slot(id));
            let (evict, taken) = (self.evict(id, &self.vacant_storage()), self.take(&saved, id));
            let below = self.match_slot(&rust!(self.state), id, |state| {
                storage.places[state].below.iter().map(|&slot| self.restore(slot)).collect()
            });
            let body = rust!(if !_fsm::matches!(#saved, #empty) { #evict #place = #taken; } #below);
            Method::new(format!("Moves what was in {} back from a return point.", self.quoted(top)), body)
                .taking(rust!(saved: &mut #ty))
        });
        rust!(#call;)
    }

    /// A statement that gives what history keeps in a slot to the newest point that counts on it.
    pub(super) fn hand_over(&self, id: SlotId, left: &TokenStream) -> TokenStream {
        let (slot, ty) = (&self.plan.storage.slots[id], &self.names.storage);
        let call =
            self.call_for(("hand_over", id.0), self.snake(slot.top), Takes::MachineMut, rust!(&mut #left), || {
                let sharers = slot.sharers.iter().map(|&state| self.holds(&rust!(saved), state));
                let (saved, place, empty) = (self.slot_in(&rust!(saved), id), self.slot(id), self.empty(id));
                let (save, released) =
                    (self.save(&rust!(self.state), &rust!(*saved), id), self.release_below(&rust!(self.state), id));
                let (is_below, is_owner) = (rust!((#(#sharers)||*)), self.holds(&rust!(saved), slot.parent));
                // A point that holds only a sharer further out may have been in another of its children.
                let waits = if slot.sharers == [slot.parent] {
                    rust!(let waits = |saved: &#ty| #is_owner && _fsm::matches!(#saved, #empty);)
                } else {
                    rust! {
                        let owns = |saved: &#ty| #is_owner && _fsm::matches!(#saved, #empty);
                        let is_owned = owns(left) || self.memory.saved_mut(owns).is_some();
                        let waits = |saved: &#ty| if is_owned { owns(saved) } else { #is_below && _fsm::matches!(#saved, #empty) };
                    }
                };
                let body = rust! {
                    #waits
                    if !_fsm::matches!(#place, #empty) {
                        match if waits(left) { _fsm::Some(left) } else { self.memory.saved_mut(waits) } {
                            _fsm::Some(saved) => { #save }
                            _fsm::None => { #released }
                        }
                    }
                };
                Method::new(
                    format!("Makes way in {}, whose states a revert may still need.", self.quoted(slot.top)),
                    body,
                )
                .taking(rust!(left: &mut #ty))
            });
        rust!(#call;)
    }
}
