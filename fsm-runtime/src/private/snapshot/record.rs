//! Records: the map of what one state, event or node holds.
//!
//! A key is a field's name, a timer's trigger (`after 5s`), or `done` and the name of a `use`. Only a field's has no
//! space, so they cannot collide. `M` is the machine or tree, and `T` the part of it that holds the record.

use core::convert::Infallible;
use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::value::MapDeserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::__private::Timer;

/// The name that something is saved under, then its aliases.
pub type Names = &'static [&'static str];

/// Lists the entries of the numbered records of a `T`.
pub trait Write<T> {
    fn write<W: Entries>(part: &T, record: usize, entries: &mut W) -> Result<(), W::Error>;
}

/// Builds what a numbered record describes, and puts it in `part`.
pub trait Read<'de, T> {
    fn read<A: MapAccess<'de>>(part: &mut T, record: usize, entries: Reader<A>) -> Result<(), A::Error>;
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
}

struct Count(usize);

impl Entries for Count {
    type Error = Infallible;

    fn entry<V: Serialize>(&mut self, _: &'static str, _: &V) -> Result<(), Infallible> {
        self.0 += 1;
        Ok(())
    }
}

struct Output<S>(S);

impl<S: SerializeMap> Entries for Output<S> {
    type Error = S::Error;

    fn entry<V: Serialize>(&mut self, key: &'static str, value: &V) -> Result<(), S::Error> {
        self.0.serialize_entry(key, value)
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
        let mut output = Output(serializer.serialize_map(Some(self.len()))?);
        M::write(self.part, self.record, &mut output)?;
        output.0.end()
    }
}

/// A record, to be deserialized into `part`. Messages call it `name`.
pub struct Reading<'p, M, T> {
    part: &'p mut T,
    record: usize,
    name: &'static str,
    owner: PhantomData<M>,
}

impl<'de, 'p, M: Read<'de, T>, T> Reading<'p, M, T> {
    pub fn new(part: &'p mut T, record: usize, name: &'static str) -> Self {
        Self { part, record, name, owner: PhantomData }
    }

    /// Builds what the snapshot does not list, from starting values alone.
    pub fn absent<E: Error>(self) -> Result<(), E> {
        self.visit_map(MapDeserializer::<_, E>::new(core::iter::empty::<((), ())>()))
    }
}

impl<'de, M: Read<'de, T>, T> DeserializeSeed<'de> for Reading<'_, M, T> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_map(self)
    }
}

impl<'de, M: Read<'de, T>, T> Visitor<'de> for Reading<'_, M, T> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a map of what `{}` holds", self.name)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<(), A::Error> {
        M::read(self.part, self.record, Reader { map, name: self.name, key: "", is_tree: false })
    }
}

/// The entries of a record, in any order.
pub struct Reader<A> {
    map: A,
    name: &'static str,
    /// The key whose value is next.
    key: &'static str,
    is_tree: bool,
}

enum Key {
    Known(usize),
    Timer,
    Done,
    Field,
}

impl<'de, A: MapAccess<'de>> Reader<A> {
    /// Makes it an error for a tree to have no place for what a node saved. Only such a key has a space.
    pub fn refuse_unknown_nodes(&mut self) {
        self.is_tree = true;
    }

    /// The position in `keys` of the next entry. One that is no longer declared is passed over.
    pub fn key(&mut self, keys: &[Names]) -> Result<Option<usize>, A::Error> {
        let is_tree = self.is_tree;
        let classify = |key: &str| {
            if let Some(position) = position_of(keys, key) {
                return Ok(Key::Known(position));
            }
            match key.split_once(' ') {
                Some(_) if is_tree => Err("its node was removed or reworded, and its progress would be lost"),
                Some(("after" | "every", _)) => Ok(Key::Timer),
                Some(("done", _)) => Ok(Key::Done),
                _ => Ok(Key::Field),
            }
        };
        loop {
            // A compact format can only pass over a value whose type it is told.
            match self.map.next_key_seed(Lookup::new("key", self.name, classify))? {
                None => return Ok(None),
                Some(Key::Known(position)) => {
                    self.key = keys[position][0];
                    return Ok(Some(position));
                }
                Some(Key::Timer) => _ = self.map.next_value::<Timer>()?,
                Some(Key::Done) => _ = self.map.next_value::<bool>()?,
                Some(Key::Field) => _ = self.map.next_value::<IgnoredAny>()?,
            }
        }
    }

    pub fn value<V: Deserialize<'de>>(&mut self, value: &mut Option<V>) -> Result<(), A::Error> {
        if value.is_some() {
            return Err(Error::custom(format_args!("`{}` of `{}` is saved twice", self.key, self.name)));
        }
        *value = Some(self.map.next_value()?);
        Ok(())
    }

    /// Passes over a record that has nothing declared for it.
    pub fn skip(mut self) -> Result<(), A::Error> {
        self.key(&[]).map(drop)
    }
}

pub(super) fn position_of(keys: &[Names], key: &str) -> Option<usize> {
    let exact = keys.iter().position(|names| names.contains(&key));
    exact.or_else(|| keys.iter().position(|names| names.iter().any(|name| is_same_trigger(name, key))))
}

/// How the macro spaces an expression is no part of the format.
fn is_same_trigger(one: &str, other: &str) -> bool {
    let (Some(one), Some(other)) = (one.split_once(' '), other.split_once(' ')) else { return false };
    one.0 == other.0 && one.1.bytes().filter(|&byte| byte != b' ').eq(other.1.bytes().filter(|&byte| byte != b' '))
}

/// The error for a field that the snapshot lacks. `reason` says why there is no value to give it.
pub fn missing<E: Error>(field: &str, owner: &str, reason: &str) -> E {
    E::custom(format_args!(
        "the snapshot lacks the field `{field}` of `{owner}`, {reason}; \
         if it was renamed or added, give it `#[serde(alias = \"…\")]` or `#[serde(default)]`"
    ))
}

/// Reads the name of a `kind` of thing in `owner`, and looks it up without allocating. `find` fails with advice.
pub struct Lookup<F> {
    kind: &'static str,
    owner: &'static str,
    find: F,
}

impl<V, F: FnOnce(&str) -> Result<V, &'static str>> Lookup<F> {
    pub fn new(kind: &'static str, owner: &'static str, find: F) -> Self {
        Self { kind, owner, find }
    }
}

impl<'de, V, F: FnOnce(&str) -> Result<V, &'static str>> DeserializeSeed<'de> for Lookup<F> {
    type Value = V;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<V, F: FnOnce(&str) -> Result<V, &'static str>> Visitor<'_> for Lookup<F> {
    type Value = V;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the name of a {} of `{}`", self.kind, self.owner)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<V, E> {
        let Self { kind, owner, find } = self;
        find(name).map_err(|advice| E::custom(format_args!("`{owner}` has no {kind} `{name}`; {advice}")))
    }
}
