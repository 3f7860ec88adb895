//! A whole machine, on its way out and on its way in.
//!
//! `M` is the machine, `T` its slots and `E` its deferred events. A part that it does not have is one of size zero.

use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::blend::SavedBlend;
use super::deferred::{Events, SavedEvent};
use super::layout::{ROOT, Slots};
use super::listed::{Listed, Listing};
use super::point::{Points, SavedPoint};
use super::{Sequence, collect};
use crate::__private::snapshot::{Format, Read, Reading, Sections, Write, Writing, same_clock};
use crate::__private::{Blend, List, Memory, impossible};
use crate::Machine;

/// Compact formats number the variants, so their order is part of the format.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Unstarted,
    /// It has active states, which may be final.
    Running,
    Stopped,
    /// It was stopped before start-up had computed its fields.
    StoppedUnstarted,
    Poisoned,
}

impl Status {
    /// Whether the fields that get their values at start-up must have them.
    pub fn has_started(self) -> bool {
        !matches!(self, Self::Unstarted | Self::StoppedUnstarted)
    }
}

pub struct Saved<'m, M: Machine, T, E, const BYTES: usize, const DEPTH: usize, const QUEUE: usize> {
    pub status: Status,
    pub machine: &'m M,
    pub slots: &'m T,
    pub memory: &'m Memory<T, M::State, BYTES, DEPTH>,
    pub deferred: &'m List<E, QUEUE>,
    /// The position of an event in the layout.
    pub position: fn(&E) -> usize,
    pub blend: Option<Blend<M::State, M::Group>>,
}

impl<M, T, E, const BYTES: usize, const DEPTH: usize, const QUEUE: usize> Serialize
    for Saved<'_, M, T, E, BYTES, DEPTH, QUEUE>
where
    M: Machine + Write<M> + Write<T> + Write<E>,
    T: Slots,
{
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // What a `move` that was cut short leaves behind is no configuration, and `start` drops it anyway.
        let (is_running, no_states) = (self.status == Status::Running, T::NO_STATES);
        let [active, history] = Listing::<M, T>::both(if is_running { self.slots } else { &no_states }, ROOT);
        let points = || self.memory.points.iter().filter(|_| is_running).map(SavedPoint::<M, T, BYTES>);
        let events =
            || self.deferred.iter().map(|event| SavedEvent::<M, T, E>(event, (self.position)(event), PhantomData));
        let machine = Writing::<M, M>::new(self.machine, ROOT.into());
        let blend = self.blend.filter(|_| is_running).map(SavedBlend::<T>::new);

        let empty = [
            false,
            machine.is_empty(),
            active.is_empty(),
            history.is_empty(),
            points().next().is_none(),
            self.deferred.is_empty(),
            blend.is_none(),
        ];
        let mut sections = Sections::begin(serializer, T::LAYOUT.tick_nanos, &empty)?;
        sections.add("status", &self.status, empty[0])?;
        sections.add("machine", &machine, empty[1])?;
        sections.add("active", &active, empty[2])?;
        sections.add("history", &history, empty[3])?;
        sections.add("revert", &Sequence(points), empty[4])?;
        sections.add("deferred", &Sequence(events), empty[5])?;
        sections.add("blend", &blend, empty[6])?;
        sections.end()
    }
}

/// The machine's own record, in a machine that has nothing else yet.
struct Body<M, T>(Option<M>, PhantomData<T>);

impl<M, T> Default for Body<M, T> {
    fn default() -> Self {
        Self(None, PhantomData)
    }
}

impl<'de, M: Read<'de, Option<M>>, T: Slots> Body<M, T> {
    fn record(&mut self) -> Reading<'_, M, Option<M>> {
        Reading::new(&mut self.0, ROOT.into(), T::LAYOUT.name(ROOT))
    }

    fn into_machine<X: Error>(mut self) -> Result<M, X> {
        if self.0.is_none() {
            self.record().absent::<X>()?;
        }
        Ok(self.0.unwrap_or_else(|| impossible()))
    }
}

impl<'de, M: Read<'de, Option<M>>, T: Slots> Deserialize<'de> for Body<M, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut body = Self::default();
        body.record().deserialize(deserializer)?;
        Ok(body)
    }
}

/// The sections in the order in which they are written. None can be checked until all are read, since JSON has no order.
#[derive(Deserialize)]
#[serde(bound = "M: Read<'de, Option<M>> + Read<'de, T> + Read<'de, Option<E>>")]
#[serde(deny_unknown_fields, expecting = "the snapshot of a machine")]
struct Snapshot<M: Machine, T: Slots, E, const BYTES: usize, const DEPTH: usize, const QUEUE: usize> {
    #[serde(rename = "format")]
    _format: Format,
    tick_nanos: Option<u64>,
    status: Status,
    #[serde(default)]
    machine: Body<M, T>,
    #[serde(default)]
    active: Listed<M, T, false>,
    #[serde(default)]
    history: Listed<M, T, true>,
    #[serde(default, deserialize_with = "collect")]
    revert: Points<M, T, BYTES, DEPTH>,
    #[serde(default, deserialize_with = "collect")]
    deferred: Events<M, T, E, QUEUE>,
    blend: Option<SavedBlend<T>>,
}

/// The parts of a machine, which fit together.
pub struct Loaded<M: Machine, T, E, const BYTES: usize, const DEPTH: usize, const QUEUE: usize> {
    pub status: Status,
    /// Unstarted, with its own fields and timers.
    pub machine: M,
    pub slots: T,
    pub memory: Memory<T, M::State, BYTES, DEPTH>,
    pub deferred: List<E, QUEUE>,
    pub blend: Option<Blend<M::State, M::Group>>,
}

impl<'de, M, T, E, const BYTES: usize, const DEPTH: usize, const QUEUE: usize> Loaded<M, T, E, BYTES, DEPTH, QUEUE>
where
    M: Machine + Read<'de, Option<M>> + Read<'de, T> + Read<'de, Option<E>>,
    T: Slots,
{
    pub fn new<D: Deserializer<'de>>(deserializer: D, can_poison: bool) -> Result<Self, D::Error> {
        Self::checked(Snapshot::deserialize(deserializer)?, can_poison)
    }

    fn checked<X: Error>(snapshot: Snapshot<M, T, E, BYTES, DEPTH, QUEUE>, can_poison: bool) -> Result<Self, X> {
        let Snapshot { tick_nanos, status, machine, mut active, history, mut revert, deferred, blend, .. } = snapshot;
        let (layout, name, mut slots) = (T::LAYOUT, T::LAYOUT.name(ROOT), T::NO_STATES);
        same_clock::<X>(name, tick_nanos, layout.tick_nanos)?;
        let blend = blend.map(SavedBlend::resolve::<M::State, M::Group, X>).transpose()?;
        if status == Status::Running {
            slots = active.resolve::<X>(ROOT, false)?;
            revert.check_defaults::<X>([&active.named, &history.named])?;
            history.remember::<X>(&mut slots)?;
            revert.check::<X>(&slots)?;
        } else {
            let leaves = revert.memory.points.iter().map(|point| point.leaf).chain(blend.map(|blend| blend.from));
            let leaves = leaves.map(|leaf| layout.state_of(leaf, true));
            if let Some(state) = active.named.iter().chain(history.named.iter()).chain(leaves).next() {
                return Err(refusal!("`{name}` is not running, so its snapshot cannot have `{}`", layout.name(state)));
            }
        }
        if status == Status::Poisoned && !can_poison {
            return Err(refusal!("the snapshot is of a poisoned machine, and `{name}` has no `move` to poison it"));
        }
        Ok(Self {
            status,
            machine: machine.into_machine::<X>()?,
            slots,
            memory: revert.memory,
            deferred: deferred.0,
            blend,
        })
    }
}
