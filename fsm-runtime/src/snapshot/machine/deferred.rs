//! The deferred events in a snapshot. Each is a map of one entry, from its name to the record of its payload.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserializer, Serialize, Serializer};

use super::Collect;
use super::layout::{ROOT, Slots};
use crate::core::List;
use crate::snapshot::loading::Loading;
use crate::snapshot::lookup::Lookup;
use crate::snapshot::record::Reading;
use crate::snapshot::{Entries, Read, Reader, Write, Writing};

/// The deferred events of a machine that defers none.
pub enum NoEvent {}

impl<M> Write<NoEvent> for M {
    fn write<W: Entries>(event: &NoEvent, _: usize, _: &mut W) -> Result<(), W::Error> {
        match *event {}
    }
}

impl<'de, M> Read<'de, Option<NoEvent>> for M {
    fn read<A: MapAccess<'de>>(_: &mut Option<NoEvent>, _: usize, entries: Reader<'_, A>) -> Result<(), A::Error> {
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

struct ListedEvent<'l, M, T, E>(&'l Loading, PhantomData<(M, T, E)>);

impl<'de, M: Read<'de, Option<E>>, T: Slots, E> DeserializeSeed<'de> for ListedEvent<'_, M, T, E> {
    type Value = Option<E>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Option<E>, D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, M: Read<'de, Option<E>>, T: Slots, E> Visitor<'de> for ListedEvent<'_, M, T, E> {
    type Value = Option<E>;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("a map from the name of one event to its payload")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Option<E>, A::Error> {
        let layout = T::LAYOUT;
        let find = |name: &str| {
            let found = layout.events.iter().position(|names| names.contains(&name));
            found.ok_or("it needs a `defer` rule, and if it was renamed, this name in `#[serde(alias = \"…\")]`")
        };
        let mut found = None;
        let mut count = 0;
        while let Some(event) = map.next_key_seed(Lookup::new("deferred event", layout.name(ROOT), find))? {
            map.next_value_seed(Reading::<M, _>::new(&mut found, event, layout.events[event][0], self.0))?;
            count += 1;
        }
        if count == 1 { Ok(found) } else { Err(Error::invalid_length(count, &self)) }
    }
}

pub(super) struct Events<'l, M, T, E, const QUEUE: usize> {
    pub list: List<E, QUEUE>,
    loading: &'l Loading,
    machine: PhantomData<(M, T)>,
}

impl<'l, M, T, E, const QUEUE: usize> Events<'l, M, T, E, QUEUE> {
    pub(super) fn new(loading: &'l Loading) -> Self {
        Self { list: List::EMPTY, loading, machine: PhantomData }
    }
}

impl<'de, M: Read<'de, Option<E>>, T: Slots, E, const QUEUE: usize> Collect<'de> for Events<'_, M, T, E, QUEUE> {
    fn add<A: SeqAccess<'de>>(&mut self, items: &mut A) -> Result<bool, A::Error> {
        let Some(event) = items.next_element_seed(ListedEvent::<M, T, E>(self.loading, PhantomData))? else {
            return Ok(false);
        };
        if self.list.is_full() {
            return Err(refusal!(
                "the snapshot has more than {QUEUE} deferred events; make room for more with `#[fsm(queue = …)]`"
            ));
        }
        event.into_iter().for_each(|event| self.list.push(event));
        Ok(true)
    }
}
