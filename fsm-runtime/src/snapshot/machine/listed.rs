//! Maps from states to their records, and the descent that makes a whole configuration of one.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use super::layout::{Keeps, Marks, Name, ROOT, Slots};
use crate::snapshot::loading::Loading;
use crate::snapshot::record::Reading;
use crate::snapshot::{Read, Write, Writing};

/// Some of the states in `slots`, to be serialized.
pub(super) struct Listing<'s, M, T> {
    slots: &'s T,
    top: u16,
    is_history: bool,
    machine: PhantomData<M>,
}

impl<'s, M, T: Slots> Listing<'s, M, T> {
    /// The states that the slots lead to from `top`, and the others that they keep below it.
    pub(super) fn both(slots: &'s T, top: u16) -> [Self; 2] {
        [false, true].map(|is_history| Self { slots, top, is_history, machine: PhantomData })
    }

    /// For each slot that has listed states, those states from the inside out.
    fn chains(&self, held: &[u16]) -> impl Iterator<Item = impl Iterator<Item = u16> + Clone> {
        let layout = T::LAYOUT;
        let &Self { top, is_history, .. } = self;
        let is_listed =
            move |&&state: &&u16| layout.is_below(state, top) && layout.reaches(held, top, state) != is_history;
        held.iter().filter(is_listed).map(move |&inner| {
            layout.lineage_below(inner, top).take_while(move |&state| layout.slot(state) == layout.slot(inner))
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.chains(self.slots.held().as_ref()).next().is_none()
    }
}

impl<M: Write<T>, T: Slots> Serialize for Listing<'_, M, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let held = self.slots.held();
        let mut map = serializer.serialize_map(Some(self.chains(held.as_ref()).map(Iterator::count).sum()))?;
        for chain in self.chains(held.as_ref()) {
            let outside_in = (0..chain.clone().count()).rev().filter_map(|steps| chain.clone().nth(steps));
            for state in outside_in {
                map.serialize_entry(T::LAYOUT.name(state), &Writing::<M, T>::new(self.slots, state.into()))?;
            }
        }
        map.end()
    }
}

/// The states of one map, each in its slot, but not yet known to fit together.
pub(super) struct Listed<'l, M, T: Slots, const IS_HISTORY: bool> {
    pub slots: T,
    /// For each slot, the innermost state that was listed. It may be a group that has no variant.
    claims: T::Held,
    /// Every state that was listed, even if history no longer keeps it.
    pub named: Marks<T>,
    /// The states that were built for `#[serde(default)]`.
    pub defaulted: Marks<T>,
    loading: &'l Loading,
    machine: PhantomData<M>,
}

impl<'l, M, T: Slots, const IS_HISTORY: bool> Listed<'l, M, T, IS_HISTORY> {
    pub(super) fn new(loading: &'l Loading) -> Self {
        Self {
            slots: T::NO_STATES,
            claims: T::NO_STATES.held(),
            named: Marks::NONE,
            defaulted: Marks::NONE,
            loading,
            machine: PhantomData,
        }
    }
}

impl<'de, M: Read<'de, T>, T: Slots, const IS_HISTORY: bool> Visitor<'de> for &mut Listed<'_, M, T, IS_HISTORY> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a map from states of `{}` to what they hold", T::LAYOUT.name(ROOT))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(Name(state, ..)) = map.next_key::<Name<T>>()? {
            self.named.insert(state);
            // No rule asks for the history of a state whose slot is not retained.
            if !IS_HISTORY || T::LAYOUT.row(state).is_retained {
                self.claim::<A::Error>(state)?;
            }
            map.next_value_seed(self.record(state))?;
        }
        Ok(())
    }
}

/// How loading treats the states below the one that it is at.
#[derive(Clone, Copy)]
struct Descent {
    /// Whether the state is there for `#[serde(default)]`, so that those below it are too.
    is_default: bool,
    /// Whether the slots below a shared state may be left to the machine.
    may_wait: bool,
    is_deep: bool,
}

impl<'de, M: Read<'de, T>, T: Slots, const IS_HISTORY: bool> Listed<'_, M, T, IS_HISTORY> {
    fn record(&mut self, state: u16) -> Reading<'_, M, T> {
        Reading::new(&mut self.slots, state.into(), T::LAYOUT.name(state), self.loading)
    }

    fn claim<E: Error>(&mut self, state: u16) -> Result<(), E> {
        let layout = T::LAYOUT;
        let claim = &mut self.claims.as_mut()[layout.slot(state)];
        if *claim == state {
            return Err(refusal!("the state `{}` is listed twice", layout.name(state)));
        }
        if !layout.is_within(state, *claim) && !layout.is_within(*claim, state) {
            return Err(Self::exclusive(*claim, state));
        }
        *claim = state.max(*claim);
        Ok(())
    }

    fn exclusive<E: Error>(one: u16, other: u16) -> E {
        let (one, other) = (T::LAYOUT.name(one.min(other)), T::LAYOUT.name(one.max(other)));
        refusal!("`{one}` and `{other}` cannot both be {}", if IS_HISTORY { "in the history" } else { "active" })
    }

    pub(super) fn claimed(&self) -> impl Iterator<Item = u16> {
        self.claims.as_ref().iter().copied().filter(|&claim| claim != ROOT)
    }

    /// The child of `parent` that is listed in place of `default`, or implied by a listed state inside it.
    fn child<E: Error>(&self, parent: u16, default: u16) -> Result<Option<u16>, E> {
        let layout = T::LAYOUT;
        let top = T::LAYOUT.choice_of(default);
        // What a state with a history of its own remembers says nothing about the states around it.
        let implies = |claim| {
            let mut between = layout.lineage_below(claim, parent).skip(1);
            !IS_HISTORY || between.all(|state| layout.row(state).keeps == Keeps::Nothing)
        };
        let mut found: Option<(u16, u16)> = None;
        for claim in self.claimed().filter(|&claim| layout.is_within(claim, top) && implies(claim)) {
            match (found, layout.lineage_below(claim, parent).last()) {
                (Some((other, child)), Some(own)) if own != child => return Err(Self::exclusive(other, claim)),
                (None, Some(own)) => found = Some((claim, own)),
                _ => {}
            }
        }
        Ok(found.map(|(_, child)| child))
    }

    /// Moves the states below `parent` to `into`, and builds those that are implied but not listed.
    fn descend<E: Error>(&mut self, parent: u16, descent: Descent, may_wait: bool, into: &mut T) -> Result<(), E> {
        let layout = T::LAYOUT;
        for default in layout.defaults(parent) {
            let (child, is_default) = match self.child::<E>(parent, default)? {
                Some(child) => (child, false),
                None if may_wait => continue,
                None if descent.is_default || layout.row(default).is_default => (default, true),
                None => return Err(Self::incomplete(parent, default)),
            };
            if is_default {
                self.defaulted.insert(child);
            }
            let row = layout.row(child);
            let slot = layout.slot(child);
            if row.is_stored {
                if self.claims.as_ref()[slot] != child {
                    self.record(child).absent::<E>()?;
                }
                into.exchange(&mut self.slots, slot);
            }
            if descent.is_deep {
                self.descend::<E>(
                    child,
                    Descent { is_default, ..descent },
                    descent.may_wait && layout.is_shared(child),
                    into,
                )?;
            }
        }
        Ok(())
    }

    fn incomplete<E: Error>(parent: u16, default: u16) -> E {
        let layout = T::LAYOUT;
        let name = layout.name(parent);
        let child = layout.name(default);
        let place = if IS_HISTORY { "the history" } else { "the snapshot" };
        let mark = "`#[serde(default)]`";
        match layout.row(parent).initial {
            None => {
                refusal!("{place} has `{name}` without its region `{child}`; if that is new, give `{child}` {mark}")
            }
            Some(_) if parent == ROOT => refusal!("`{name}` is running, but the snapshot has no active state"),
            Some(_) => {
                refusal!("{place} has `{name}` without any of its children; if they are new, give `{child}` {mark}")
            }
        }
    }
}

impl<'de, M: Read<'de, T>, T: Slots> Listed<'_, M, T, false> {
    /// The configuration below `top`, which holds every listed state.
    pub(super) fn resolve<E: Error>(&mut self, top: u16, may_wait: bool) -> Result<T, E> {
        let mut slots = T::NO_STATES;
        self.descend::<E>(top, Descent { is_default: false, may_wait, is_deep: true }, false, &mut slots)?;
        Ok(slots)
    }
}

impl<'de, M: Read<'de, T>, T: Slots> Listed<'_, M, T, true> {
    /// Adds to the `active` states what each of the others remembers. What no rule can ask for is dropped.
    pub(super) fn remember<E: Error>(&mut self, active: &mut T) -> Result<(), E> {
        if self.claimed().next().is_none() {
            return Ok(());
        }
        let layout = T::LAYOUT;
        let held = active.held();
        if let Some(state) = self.claimed().find(|&state| held.as_ref()[layout.slot(state)] != ROOT) {
            let name = layout.name(state);
            let other = layout.name(held.as_ref()[layout.slot(state)]);
            return Err(refusal!("`{name}` cannot be in the history while `{other}` is active"));
        }
        for owner in layout.descendants(ROOT).filter(|&state| layout.row(state).keeps != Keeps::Nothing) {
            let is_listed = |default| !matches!(self.child::<E>(owner, default), Ok(None));
            let is_vacant = |child| active.held().as_ref()[layout.slot(child)] == ROOT;
            if !layout.defaults(owner).all(is_vacant) || !layout.defaults(owner).any(is_listed) {
                continue;
            }
            let is_deep = match layout.row(owner).keeps {
                Keeps::Nothing | Keeps::Children => false,
                // A snapshot from before the state was shared has only its children, and shallow history needs no more.
                Keeps::Shared { is_deep: false } => layout.is_below_shared(owner) || self.is_whole_below(owner),
                Keeps::Shared { is_deep: true } | Keeps::Everything => true,
            };
            self.descend::<E>(owner, Descent { is_default: false, may_wait: false, is_deep }, false, active)?;
        }
        Ok(())
    }

    fn is_whole_below(&self, owner: u16) -> bool {
        let layout = T::LAYOUT;
        let held = self.slots.held();
        layout.defaults(owner).all(|child| layout.is_whole(held.as_ref(), layout.slot(child), None))
    }

    /// Moves into the vacant slots of a return point the states that it keeps without leading to them.
    pub(super) fn fill(&mut self, point: &mut T) {
        let held = point.held();
        for (slot, (&own, &claim)) in held.as_ref().iter().zip(self.claims.as_ref()).enumerate() {
            if own == ROOT && claim != ROOT {
                point.exchange(&mut self.slots, slot);
            }
        }
    }
}
