//! The deferred events in a snapshot. Each is a map of one entry, from its name to the record of its payload.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{Error, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Collect;
use super::layout::{ROOT, Slots};
use crate::__private::List;
use crate::__private::snapshot::{Entries, Lookup, Read, Reader, Reading, Write, Writing};

/// The deferred events of a machine that defers none.
pub enum NoEvent {}

impl<M> Write<NoEvent> for M {
    fn write<W: Entries>(event: &NoEvent, _: usize, _: &mut W) -> Result<(), W::Error> {
        match *event {}
    }
}

impl<'de, M> Read<'de, Option<NoEvent>> for M {
    fn read<A: MapAccess<'de>>(_: &mut Option<NoEvent>, _: usize, entries: Reader<A>) -> Result<(), A::Error> {
        entries.skip()
    }
}

/// An event and its position in the layout, to be serialized.
pub(super) struct SavedEvent<'e, M, T, E>(pub &'e E, pub usize, pub PhantomData<(M, T)>);

impl<M: Write<E>, T: Slots, E> Serialize for SavedEvent<'_, M, T, E> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(1))?;
        map.serialize_entry(T::LAYOUT.events[self.1][0], &Writing::<M, E>::new(self.0, self.1))?;
        map.end()
    }
}

pub(super) struct ListedEvent<M, T, E>(Option<E>, PhantomData<(M, T)>);

impl<'de, M: Read<'de, Option<E>>, T: Slots, E> Deserialize<'de> for ListedEvent<M, T, E> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(None, PhantomData))
    }
}

impl<'de, M: Read<'de, Option<E>>, T: Slots, E> Visitor<'de> for ListedEvent<M, T, E> {
    type Value = Self;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a map from the name of one event to its payload")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        let layout = T::LAYOUT;
        let find = |name: &str| {
            let found = layout.events.iter().position(|names| names.contains(&name));
            found.ok_or("it needs a `defer` rule, and if it was renamed, this name in `#[serde(alias = \"…\")]`")
        };
        let mut count = 0;
        while let Some(event) = map.next_key_seed(Lookup::new("deferred event", layout.name(ROOT), find))? {
            map.next_value_seed(Reading::<M, _>::new(&mut self.0, event, layout.events[event][0]))?;
            count += 1;
        }
        if count == 1 { Ok(self) } else { Err(Error::invalid_length(count, &self)) }
    }
}

pub(super) struct Events<M, T, E, const QUEUE: usize>(pub List<E, QUEUE>, PhantomData<(M, T)>);

impl<M, T, E, const QUEUE: usize> Default for Events<M, T, E, QUEUE> {
    fn default() -> Self {
        Self(List::EMPTY, PhantomData)
    }
}

impl<'de, M: Read<'de, Option<E>>, T: Slots, E, const QUEUE: usize> Collect<'de> for Events<M, T, E, QUEUE> {
    type Item = ListedEvent<M, T, E>;

    fn add<X: Error>(&mut self, ListedEvent(event, _): Self::Item) -> Result<(), X> {
        if self.0.is_full() {
            return Err(refusal!(
                "the snapshot has more than {QUEUE} deferred events; make room for more with `#[fsm(queue = …)]`"
            ));
        }
        event.into_iter().for_each(|event| self.0.push(event));
        Ok(())
    }
}
