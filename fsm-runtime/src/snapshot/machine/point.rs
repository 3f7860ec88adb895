//! The revert memory in a snapshot.

use core::marker::PhantomData;

use serde::de::{Error, SeqAccess};
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::layout::{Layout, Marks, Name, ROOT, Slots};
use super::listed::{Listed, Listing};
use super::{Collect, Sequence, collect};
use crate::Machine;
use crate::core::{Domain, Memory, ReturnPoint, Set};
use crate::snapshot::loading::Loading;
use crate::snapshot::sections::{Fill, Filling};
use crate::snapshot::{Read, Write};

/// A return point, to be serialized.
pub(super) struct SavedPoint<'p, M: Machine, T, const BYTES: usize>(pub &'p ReturnPoint<T, M::State, BYTES>);

impl<M: Machine + Write<T>, T: Slots, const BYTES: usize> Serialize for SavedPoint<'_, M, T, BYTES> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let layout = T::LAYOUT;
        let ReturnPoint { saved, leaf, domain: Domain(domain, _), left, entered } = self.0;
        let names = |set| Sequence(move || members(layout, set).map(|(state, _)| Name::<T>::new(state)));
        let [states, history] = Listing::<M, T>::both(saved, *domain);
        let mut point = serializer.serialize_struct("ReturnPoint", 6)?;
        point.serialize_field("within", &(*domain != ROOT).then(|| Name::<T>::new(*domain)))?;
        point.serialize_field("from", &Name::<T>::new(layout.state_of(*leaf, true)))?;
        point.serialize_field("entered", &names(*entered))?;
        point.serialize_field("left", &names(*left))?;
        point.serialize_field("states", &states)?;
        point.serialize_field("history", &history)?;
        point.end()
    }
}

fn members<const BYTES: usize>(layout: &Layout, set: Set<BYTES>) -> impl Iterator<Item = (u16, &'static [u16])> {
    layout.reverting.iter().enumerate().filter(move |&(position, _)| set.contains(position)).map(|(_, &member)| member)
}

/// A list of states, less those that no longer have a `revert` rule.
struct Reverting<T, const BYTES: usize>(Set<BYTES>, PhantomData<T>);

impl<T, const BYTES: usize> Default for Reverting<T, BYTES> {
    fn default() -> Self {
        Self(Set::EMPTY, PhantomData)
    }
}

impl<'de, T: Slots, const BYTES: usize> Collect<'de> for Reverting<T, BYTES> {
    fn add<A: SeqAccess<'de>>(&mut self, items: &mut A) -> Result<bool, A::Error> {
        let Some(Name(added, ..)) = items.next_element::<Name<T>>()? else { return Ok(false) };
        let states = T::LAYOUT.reverting.iter().enumerate();
        self.0 = Set::of(states.map(|(position, &(state, _))| state == added || self.0.contains(position)));
        Ok(true)
    }
}

struct ListedPoint<'l, M, T: Slots, const BYTES: usize> {
    within: u16,
    from: u16,
    entered: Reverting<T, BYTES>,
    left: Reverting<T, BYTES>,
    states: Listed<'l, M, T, false>,
    history: Listed<'l, M, T, true>,
}

impl<'de, M: Read<'de, T>, T: Slots, const BYTES: usize> Fill<'de> for ListedPoint<'_, M, T, BYTES> {
    const NAME: &'static str = "ReturnPoint";
    const EXPECTING: &'static str = "a return point";
    const SECTIONS: &'static [&'static str] = &["within", "from", "entered", "left", "states", "history"];
    const REQUIRED: &'static [usize] = &[1, 2, 3, 4, 5];

    #[inline(always)]
    fn section<D: Deserializer<'de>>(&mut self, position: usize, deserializer: D) -> Result<(), D::Error> {
        match position {
            0 => self.within = Option::<Name<T>>::deserialize(deserializer)?.map_or(ROOT, |within| within.0),
            1 => self.from = Name::<T>::deserialize(deserializer)?.0,
            2 => collect(&mut self.entered, deserializer)?,
            3 => collect(&mut self.left, deserializer)?,
            4 => deserializer.deserialize_map(&mut self.states)?,
            _ => deserializer.deserialize_map(&mut self.history)?,
        }
        Ok(())
    }
}

impl<'de, M: Machine + Read<'de, T>, T: Slots, const BYTES: usize> ListedPoint<'_, M, T, BYTES> {
    /// The state below which a revert to this point leaves everything.
    fn domain<E: Error>(&self) -> Result<u16, E> {
        let layout = T::LAYOUT;
        let from = self.from;
        let within = self.within;
        let listed = || self.states.named.iter().chain([from]);
        if let Some(outside) = listed().find(|&state| !layout.is_below(state, within)) {
            let outside = layout.name(outside);
            let within = layout.name(within);
            return Err(refusal!("a return point within `{within}` has `{outside}`, which is not inside that"));
        }
        let entered = || members(layout, self.entered.0);
        let fits = |domain: &u16| entered().map(|(_, own)| own).chain(layout.undo).all(|own| own.contains(domain));
        // A group that is not listed was added since, and may now hold both ends of the transition.
        let is_new =
            |&group: &u16| listed().chain(entered().map(|(state, _)| state)).all(|state| layout.is_below(state, group));
        let narrowed = layout.lineage_below(from, within).filter(is_new).find(fits);
        let kept = Some(within).filter(fits);
        let best = if entered().next().is_some() { narrowed.or(kept) } else { kept.or(narrowed) };
        best.ok_or_else(|| {
            let from = layout.name(from);
            let within = layout.name(within);
            let source = entered().next().map_or(ROOT, |(state, _)| state);
            refusal!("`{}` cannot revert to `{from}`: no transition within `{within}` fits", layout.name(source))
        })
    }

    fn resolve<E: Error>(&mut self, defaulted: &mut Marks<T>) -> Result<ReturnPoint<T, M::State, BYTES>, E> {
        let layout = T::LAYOUT;
        let domain = self.domain::<E>()?;
        let mut saved = self.states.resolve::<E>(domain, true)?;
        defaulted.extend(&self.states.defaulted);
        let leaf = layout.initial_leaf(self.from);
        let held = saved.held();
        let shared = layout.lineage_below(leaf, domain).filter(|&state| layout.is_shared(state)).last();
        if !layout.reaches(held.as_ref(), domain, shared.unwrap_or(leaf)) {
            return Err(refusal!("a return point is from `{}`, which is not among its states", layout.name(leaf)));
        }
        self.history.fill(&mut saved);
        let domain = Domain(domain, layout.row(domain).last);
        Ok(ReturnPoint::new(saved, layout.variant_of(leaf), domain, self.left.0, self.entered.0))
    }
}

/// The return points of a snapshot, less the oldest if there is no room for them.
pub(super) struct Points<'l, M: Machine, T: Slots, const BYTES: usize, const DEPTH: usize> {
    pub memory: Memory<T, M::State, BYTES, DEPTH>,
    /// The states that any of them got for `#[serde(default)]`.
    defaulted: Marks<T>,
    loading: &'l Loading,
}

impl<'l, M: Machine, T: Slots, const BYTES: usize, const DEPTH: usize> Points<'l, M, T, BYTES, DEPTH> {
    pub(super) fn new(loading: &'l Loading) -> Self {
        Self { memory: Memory::EMPTY, defaulted: Marks::NONE, loading }
    }
}

impl<'de, M, T, const BYTES: usize, const DEPTH: usize> Collect<'de> for Points<'_, M, T, BYTES, DEPTH>
where
    M: Machine + Read<'de, T>,
    T: Slots,
{
    fn add<A: SeqAccess<'de>>(&mut self, items: &mut A) -> Result<bool, A::Error> {
        let mut point = ListedPoint::<M, T, BYTES> {
            within: ROOT,
            from: ROOT,
            entered: Reverting::default(),
            left: Reverting::default(),
            states: Listed::new(self.loading),
            history: Listed::new(self.loading),
        };
        if items.next_element_seed(Filling(&mut point))?.is_none() {
            return Ok(false);
        }
        if DEPTH > 0 && (point.entered.0 != Set::EMPTY || T::LAYOUT.undo.is_some()) {
            self.memory.push(point.resolve::<A::Error>(&mut self.defaulted)?);
        }
        Ok(true)
    }
}

impl<M: Machine, T: Slots, const BYTES: usize, const DEPTH: usize> Points<'_, M, T, BYTES, DEPTH> {
    /// A point also lacks the states that it left to a history which no longer shares them. The machine's own sections
    /// have then `named` them, and a default must not take their place.
    pub(super) fn check_defaults<E: Error>(&self, named: [&Marks<T>; 2]) -> Result<(), E> {
        let layout = T::LAYOUT;
        for default in self.defaulted.iter() {
            let parent = layout.row(default).parent;
            let choice = layout.choice_of(default);
            let is_rival = |&state: &u16| state != parent && layout.is_within(state, choice);
            if let Some(rival) = named.into_iter().flat_map(Marks::iter).find(is_rival) {
                let parent = layout.name(parent);
                let rival = layout.name(rival);
                return Err(refusal!("a return point lacks what was in `{parent}`, and `{rival}` is not new"));
            }
        }
        Ok(())
    }

    /// Makes sure that the `machine` has whatever the points leave to it.
    pub(super) fn check<E: Error>(&mut self, machine: &T) -> Result<(), E> {
        let layout = T::LAYOUT;
        let machine = machine.held();
        for point in self.memory.points.iter_mut() {
            let held = point.saved.held();
            let is_whole = |slot| layout.is_whole(held.as_ref(), slot, Some(machine.as_ref()));
            if !layout.defaults(point.domain.0).all(|child| is_whole(layout.slot(child))) {
                let from = layout.name(layout.state_of(point.leaf, true));
                return Err(refusal!("the return point from `{from}` lacks states that the history does not have"));
            }
            // A revert may come upon any state below a shared one, depending on what the machine holds by then.
            for (slot, &state) in held.as_ref().iter().enumerate() {
                if layout.is_below_shared(state) && !is_whole(slot) {
                    let mut dropped = T::NO_STATES;
                    point.saved.exchange(&mut dropped, slot);
                }
            }
        }
        Ok(())
    }
}
