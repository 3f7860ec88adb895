//! Records: the map of what one state, event or node holds.
//!
//! A key is a field's name, a timer's trigger (`after 5s`), or `done` and the name of a `use`. Only a field's has no
//! space or colon, so they cannot collide.
//! `M` is the machine or tree, and `T` the part of it that holds the record.

use core::convert::Infallible;
use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeSeed, Error, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::literal::Literal;
use super::loading::Loading;
use super::nested::Save;
use super::reader::Reader;

/// The name that something is saved under, then its aliases.
pub type Names = &'static [&'static str];

/// Lists the entries of the numbered records of a `T`.
pub trait Write<T> {
    fn write<W: Entries>(part: &T, record: usize, entries: &mut W) -> Result<(), W::Error>;
}

/// Builds what a numbered record describes, and puts it in `part`.
pub trait Read<'de, T> {
    fn read<A: MapAccess<'de>>(part: &mut T, record: usize, entries: Reader<'_, A>) -> Result<(), A::Error>;
}

/// The `serialize_with` of the field numbered `FIELD`.
pub trait WriteWith<V, const FIELD: usize> {
    fn write_with<S: Serializer>(value: &V, serializer: S) -> Result<S::Ok, S::Error>;
}

/// The `deserialize_with` of the field numbered `FIELD`.
pub trait ReadWith<'de, V, const FIELD: usize> {
    fn read_with<D: Deserializer<'de>>(deserializer: D) -> Result<V, D::Error>;
}

/// A value that goes through the user's own functions.
pub struct With<M, V, const FIELD: usize>(pub V, pub PhantomData<M>);

impl<M: WriteWith<V, FIELD>, V, const FIELD: usize> Serialize for With<M, &V, FIELD> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        M::write_with(self.0, serializer)
    }
}

impl<'de, M: ReadWith<'de, V, FIELD>, V, const FIELD: usize> Deserialize<'de> for With<M, V, FIELD> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        M::read_with(deserializer).map(|value| Self(value, PhantomData))
    }
}

/// Where the entries of a record go.
pub trait Entries {
    type Error;

    fn entry<V: Serialize>(&mut self, key: &'static str, value: &V) -> Result<(), Self::Error>;

    /// An entry with what a `use` runs.
    fn nested<M: Save>(&mut self, key: &'static str, nested: &M) -> Result<(), Self::Error> {
        self.entry(key, nested)
    }

    /// An entry with a value of the user's, which goes under `literal_key` if a format could drop it.
    fn field<V: Serialize>(
        &mut self,
        key: &'static str,
        _literal_key: &'static str,
        value: &V,
    ) -> Result<(), Self::Error> {
        self.entry(key, value)
    }
}

struct Count(usize);

impl Entries for Count {
    type Error = Infallible;

    fn entry<V: Serialize>(&mut self, _: &'static str, _: &V) -> Result<(), Infallible> {
        self.0 += 1;
        Ok(())
    }
}

struct Output<S> {
    map: S,
    is_text: bool,
}

impl<S: SerializeMap> Entries for Output<S> {
    type Error = S::Error;

    fn entry<V: Serialize>(&mut self, key: &'static str, value: &V) -> Result<(), S::Error> {
        self.map.serialize_entry(key, value)
    }

    #[inline]
    fn field<V: Serialize>(&mut self, key: &'static str, literal_key: &'static str, value: &V) -> Result<(), S::Error> {
        match Literal::of(value, self.is_text) {
            Some(literal) => self.entry(literal_key, &literal),
            None => self.entry(key, value),
        }
    }
}

/// A record, to be serialized.
pub struct Writing<'p, M, T> {
    part: &'p T,
    record: usize,
    owner: PhantomData<M>,
}

impl<'p, M: Write<T>, T> Writing<'p, M, T> {
    pub fn new(part: &'p T, record: usize) -> Self {
        Self { part, record, owner: PhantomData }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    fn len(&self) -> usize {
        let mut count = Count(0);
        let Ok(()) = M::write(self.part, self.record, &mut count);
        count.0
    }
}

impl<M: Write<T>, T> Serialize for Writing<'_, M, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let is_text = serializer.is_human_readable();
        let mut output = Output { map: serializer.serialize_map(Some(self.len()))?, is_text };
        M::write(self.part, self.record, &mut output)?;
        output.map.end()
    }
}

/// A record, to be deserialized into `part`. Messages call it `name`.
pub(super) struct Reading<'p, M, T> {
    part: &'p mut T,
    record: usize,
    name: &'static str,
    loading: &'p Loading,
    is_text: bool,
    owner: PhantomData<M>,
}

impl<'de, 'p, M: Read<'de, T>, T> Reading<'p, M, T> {
    pub(super) fn new(part: &'p mut T, record: usize, name: &'static str, loading: &'p Loading) -> Self {
        Self { part, record, name, loading, is_text: true, owner: PhantomData }
    }

    /// Builds what the snapshot does not list, from starting values alone.
    pub(super) fn absent<E: Error>(self) -> Result<(), E> {
        self.visit_map(MapDeserializer::<_, E>::new(core::iter::empty::<((), ())>()))
    }
}

impl<'de, M: Read<'de, T>, T> DeserializeSeed<'de> for Reading<'_, M, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        let is_text = deserializer.is_human_readable();
        deserializer.deserialize_map(Self { is_text, ..self })
    }
}

impl<'de, M: Read<'de, T>, T> Visitor<'de> for Reading<'_, M, T> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a map of what `{}` holds", self.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        M::read(self.part, self.record, Reader::new(map, self.name, self.loading, self.is_text))
    }
}
