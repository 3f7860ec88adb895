//! What the macro says about a machine's states and slots. States are numbered in declaration order, from the root.

use core::marker::PhantomData;

use serde::de::DeserializeSeed;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::StateSet;
use crate::snapshot::Names;
use crate::snapshot::lookup::Lookup;

/// The machine's own body. No slot holds it, so it also stands for a vacant slot.
pub(super) const ROOT: u16 = 0;

/// All the slots of a machine, or of a return point.
pub trait Slots {
    /// A state for each slot.
    type Held: Copy + AsRef<[u16]> + AsMut<[u16]>;
    /// A bit for each state.
    type Bits: AsRef<[u8]> + AsMut<[u8]>;

    const LAYOUT: &'static Layout;
    const NO_STATES: Self;
    const NO_BITS: Self::Bits;

    fn held(&self) -> Self::Held;

    /// Exchanges one slot with the same slot of `other`.
    fn exchange(&mut self, other: &mut Self, slot: usize);
}

pub struct Layout {
    pub rows: &'static [Row],
    /// The events that can be deferred.
    pub events: &'static [Names],
    /// The states that have a `revert` rule, each with the domains that it can return across.
    pub reverting: &'static [(u16, &'static [u16])],
    /// With the `revert` option, the domains that `revert()` can return across.
    pub undo: Option<&'static [u16]>,
    pub tick_nanos: Option<u64>,
}

pub struct Row {
    pub names: Names,
    pub parent: u16,
    /// Its last descendant, or itself.
    pub last: u16,
    /// The child that it enters by default. `None` for a leaf or a parallel state.
    pub initial: Option<u16>,
    /// The slot that holds its variant, or those of its children.
    pub slot: u16,
    /// Whether it has a variant.
    pub is_stored: bool,
    /// Whether history can keep it in its slot.
    pub is_retained: bool,
    /// Whether it has `#[serde(default)]`.
    pub is_default: bool,
    pub keeps: Keeps,
}

/// What stays in the slots below a state when it is left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeps {
    Nothing,
    Children,
    Everything,
    /// Everything, and return points count on that rather than having a copy.
    Shared {
        is_deep: bool,
    },
}

impl Layout {
    #[inline]
    pub(super) fn row(&self, state: u16) -> &Row {
        &self.rows[usize::from(state)]
    }

    #[inline]
    pub(super) fn name(&self, state: u16) -> &'static str {
        self.row(state).names[0]
    }

    #[inline]
    pub(super) fn slot(&self, state: u16) -> usize {
        usize::from(self.row(state).slot)
    }

    #[inline]
    pub(super) fn is_within(&self, inner: u16, outer: u16) -> bool {
        outer <= inner && inner <= self.row(outer).last
    }

    #[inline]
    pub(super) fn is_below(&self, inner: u16, outer: u16) -> bool {
        inner != outer && self.is_within(inner, outer)
    }

    pub(super) fn is_leaf(&self, state: u16) -> bool {
        self.row(state).last == state
    }

    pub(super) fn is_shared(&self, state: u16) -> bool {
        matches!(self.row(state).keeps, Keeps::Shared { .. })
    }

    pub(super) fn descendants(&self, state: u16) -> impl Iterator<Item = u16> + Clone + use<> {
        state + 1..self.row(state).last + 1
    }

    /// The state, then its ancestors that are below `outer`.
    #[inline]
    pub(super) fn lineage_below(&self, state: u16, outer: u16) -> impl Iterator<Item = u16> + Clone {
        let lineage = core::iter::successors(Some(state), |&state| Some(self.row(state).parent));
        lineage.take_while(move |&state| self.is_below(state, outer))
    }

    pub(super) fn is_below_shared(&self, state: u16) -> bool {
        self.lineage_below(state, ROOT).skip(1).any(|outer| self.is_shared(outer))
    }

    /// The children that entering `state` by default enters. Each is in a slot of its own.
    #[inline]
    pub(super) fn defaults(&self, state: u16) -> impl Iterator<Item = u16> {
        let Row { initial, last, .. } = *self.row(state);
        let first = (state < last).then(|| initial.unwrap_or(state + 1));
        core::iter::successors(first, move |&region| {
            Some(self.row(region).last + 1).filter(|&next| initial.is_none() && next <= last)
        })
    }

    /// What holds every state that could be listed in place of `default`: its group, or itself if it is a region.
    pub(super) fn choice_of(&self, default: u16) -> u16 {
        let parent = self.row(default).parent;
        if self.row(parent).initial.is_some() { parent } else { default }
    }

    /// Whether the slot of `state` holds it, or a state inside it.
    #[inline]
    pub(super) fn holds(&self, held: &[u16], state: u16) -> bool {
        self.is_within(held[self.slot(state)], state)
    }

    /// Whether the slots lead from `top` down to `state`.
    #[inline]
    pub(super) fn reaches(&self, held: &[u16], top: u16, mut state: u16) -> bool {
        while self.is_below(state, top) && self.holds(held, state) {
            state = self.row(state).parent;
        }
        !self.is_below(state, top)
    }

    /// Whether `held` has a state in `slot`, and in every slot below that. A return point may leave the slots below
    /// a shared state to the `machine`.
    pub(super) fn is_whole(&self, held: &[u16], slot: usize, machine: Option<&[u16]>) -> bool {
        let state = held[slot];
        state != ROOT
            && self.defaults(state).map(|child| self.slot(child)).all(|below| match machine {
                Some(machine) if held[below] == ROOT && self.is_shared(state) => self.is_whole(machine, below, None),
                _ => self.is_whole(held, below, machine),
            })
    }

    /// The leaves, or else the groups, in the order of their enum.
    fn set(&self, of_leaves: bool) -> impl Iterator<Item = u16> {
        self.descendants(ROOT).filter(move |&state| self.is_leaf(state) == of_leaves)
    }

    pub(super) fn state_of(&self, variant: impl StateSet, is_leaf: bool) -> u16 {
        self.set(is_leaf).nth(variant.index()).unwrap_or(ROOT)
    }

    /// The variant for a state other than the root, in the enum of leaves or of groups.
    pub(super) fn variant_of<S: StateSet>(&self, state: u16) -> S {
        S::ALL[self.set(self.is_leaf(state)).take_while(|&other| other < state).count()]
    }

    /// The first leaf that entering `state` leads to.
    pub(super) fn initial_leaf(&self, state: u16) -> u16 {
        self.defaults(state).next().map_or(state, |child| self.initial_leaf(child))
    }
}

/// A set of states.
pub(super) struct Marks<T: Slots>(T::Bits);

impl<T: Slots> Marks<T> {
    pub(super) const NONE: Self = Self(T::NO_BITS);

    pub(super) fn insert(&mut self, state: u16) {
        self.0.as_mut()[usize::from(state / 8)] |= 1 << (state % 8);
    }

    pub(super) fn extend(&mut self, other: &Self) {
        self.0.as_mut().iter_mut().zip(other.0.as_ref()).for_each(|(own, other)| *own |= other);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = u16> {
        let bytes = self.0.as_ref().iter().zip(0..).filter(|&(&byte, _)| byte != 0);
        bytes.flat_map(|(byte, place)| (0..8).filter(move |bit| byte >> bit & 1 == 1).map(move |bit| place * 8 + bit))
    }
}

/// A state, which is saved as its name.
pub(super) struct Name<T>(pub u16, pub PhantomData<T>);

impl<T> Name<T> {
    pub(super) fn new(state: u16) -> Self {
        Self(state, PhantomData)
    }
}

impl<T: Slots> Serialize for Name<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(T::LAYOUT.name(self.0))
    }
}

impl<'de, T: Slots> Deserialize<'de> for Name<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let layout = T::LAYOUT;
        let find = |name: &str| {
            let found = layout.descendants(ROOT).find(|&state| layout.row(state).names.contains(&name));
            found.map(Self::new).ok_or("if it was renamed, keep this name in `#[serde(alias = \"…\")]`")
        };
        Lookup::new("state", layout.name(ROOT), find).deserialize(deserializer)
    }
}
