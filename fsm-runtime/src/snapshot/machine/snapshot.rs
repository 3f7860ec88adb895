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
use crate::Machine;
use crate::core::{Blend, List, Memory, impossible};
use crate::snapshot::header::{begin, read_format, read_tick_nanos, same_clock};
use crate::snapshot::loading::Loading;
use crate::snapshot::record::Reading;
use crate::snapshot::sections::{Fill, fill};
use crate::snapshot::{Read, Write, Writing};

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
        let is_running = self.status == Status::Running;
        let no_states = T::NO_STATES;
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
        let mut sections = begin(serializer, T::LAYOUT.tick_nanos, &empty)?;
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

/// The machine's own record, which builds a machine that has nothing else yet.
fn body<'de, 'p, M: Read<'de, Option<M>>, T: Slots>(
    machine: &'p mut Option<M>,
    loading: &'p Loading,
) -> Reading<'p, M, Option<M>> {
    Reading::new(machine, ROOT.into(), T::LAYOUT.name(ROOT), loading)
}

/// No section can be checked until all are read, since JSON has no order.
struct Snapshot<'l, M: Machine, T: Slots, E, const BYTES: usize, const DEPTH: usize, const QUEUE: usize> {
    tick_nanos: Option<u64>,
    status: Status,
    machine: Option<M>,
    active: Listed<'l, M, T, false>,
    history: Listed<'l, M, T, true>,
    revert: Points<'l, M, T, BYTES, DEPTH>,
    deferred: Events<'l, M, T, E, QUEUE>,
    blend: Option<SavedBlend<T>>,
    loading: &'l Loading,
}

impl<'de, M, T, E, const BYTES: usize, const DEPTH: usize, const QUEUE: usize> Fill<'de>
    for Snapshot<'_, M, T, E, BYTES, DEPTH, QUEUE>
where
    M: Machine + Read<'de, Option<M>> + Read<'de, T> + Read<'de, Option<E>>,
    T: Slots,
{
    const NAME: &'static str = "Snapshot";
    const EXPECTING: &'static str = "the snapshot of a machine";
    const SECTIONS: &'static [&'static str] =
        &["format", "tick_nanos", "status", "machine", "active", "history", "revert", "deferred", "blend"];
    const REQUIRED: &'static [usize] = &[0, 2];

    #[inline(always)]
    fn section<D: Deserializer<'de>>(&mut self, position: usize, deserializer: D) -> Result<(), D::Error> {
        match position {
            0 => read_format(deserializer)?,
            1 => self.tick_nanos = read_tick_nanos(deserializer)?,
            2 => self.status = Status::deserialize(deserializer)?,
            3 => body::<M, T>(&mut self.machine, self.loading).deserialize(deserializer)?,
            4 => deserializer.deserialize_map(&mut self.active)?,
            5 => deserializer.deserialize_map(&mut self.history)?,
            6 => collect(&mut self.revert, deserializer)?,
            7 => collect(&mut self.deferred, deserializer)?,
            _ => self.blend = Option::deserialize(deserializer)?,
        }
        Ok(())
    }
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
    pub fn new<D: Deserializer<'de>>(
        deserializer: D,
        can_poison: bool,
        outer: Option<&Loading>,
    ) -> Result<Self, D::Error> {
        let loading = &Loading::new(T::LAYOUT.tick_nanos);
        let mut snapshot = Snapshot {
            tick_nanos: None,
            status: Status::Unstarted,
            machine: None,
            active: Listed::new(loading),
            history: Listed::new(loading),
            revert: Points::new(loading),
            deferred: Events::new(loading),
            blend: None,
            loading,
        };
        fill(&mut snapshot, deserializer)?;
        let loaded = Self::checked::<D::Error>(snapshot, can_poison)?;
        loading.finish(loaded.status.has_started(), outer).map(|()| loaded)
    }

    fn checked<X: Error>(snapshot: Snapshot<'_, M, T, E, BYTES, DEPTH, QUEUE>, can_poison: bool) -> Result<Self, X> {
        let Snapshot { tick_nanos, status, mut machine, mut active, mut history, mut revert, deferred, blend, loading } =
            snapshot;
        let layout = T::LAYOUT;
        let name = T::LAYOUT.name(ROOT);
        let mut slots = T::NO_STATES;
        same_clock::<X>(name, tick_nanos, layout.tick_nanos)?;
        let blend = blend.map(SavedBlend::resolve::<M::State, M::Group, X>).transpose()?;
        if status == Status::Running {
            slots = active.resolve::<X>(ROOT, false)?;
            if DEPTH > 0 {
                revert.check_defaults::<X>([&active.named, &history.named])?;
            }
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
        if machine.is_none() {
            body::<M, T>(&mut machine, loading).absent::<X>()?;
        }
        Ok(Self {
            status,
            machine: machine.unwrap_or_else(|| impossible()),
            slots,
            memory: revert.memory,
            deferred: deferred.list,
            blend,
        })
    }
}
