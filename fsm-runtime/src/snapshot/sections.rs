//! A fixed list of named sections, written and read. Unlike serde's derive, this reads in place and with a context.

use core::fmt::{self, Formatter};
use core::marker::PhantomData;

use serde::de::{DeserializeSeed, Error, MapAccess, SeqAccess, Unexpected, Visitor};
use serde::ser::{SerializeMap, SerializeStruct};
use serde::{Deserializer, Serialize, Serializer};

/// Writes the sections of a snapshot.
pub(super) enum Sections<S: Serializer> {
    /// Leaves out the empty ones. It is no struct, since a format may write those by position even as text.
    Terse(S::SerializeMap),
    Compact(S::SerializeStruct),
}

impl<S: Serializer> Sections<S> {
    #[inline]
    pub(super) fn new(serializer: S, count: usize, filled: usize) -> Result<Self, S::Error> {
        if serializer.is_human_readable() {
            serializer.serialize_map(Some(filled)).map(Self::Terse)
        } else {
            serializer.serialize_struct("Snapshot", count).map(Self::Compact)
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, key: &'static str, value: &impl Serialize, is_empty: bool) -> Result<(), S::Error> {
        match self {
            Self::Terse(_) if is_empty => Ok(()),
            Self::Terse(map) => map.serialize_entry(key, value),
            Self::Compact(fields) => fields.serialize_field(key, value),
        }
    }

    #[inline]
    pub(super) fn end(self) -> Result<S::Ok, S::Error> {
        match self {
            Self::Terse(map) => map.end(),
            Self::Compact(fields) => fields.end(),
        }
    }
}

/// What is read a section at a time.
pub(super) trait Fill<'de> {
    /// The name of the struct that it is written as.
    const NAME: &'static str;
    const EXPECTING: &'static str;
    /// In the order in which they are written. A later format may add to the end.
    const SECTIONS: &'static [&'static str];
    /// The positions of those that cannot be left out.
    const REQUIRED: &'static [usize];

    fn section<D: Deserializer<'de>>(&mut self, position: usize, deserializer: D) -> Result<(), D::Error>;
}

/// Reads what [`Sections`] wrote.
#[inline]
pub(super) fn fill<'de, F: Fill<'de>, D: Deserializer<'de>>(target: &mut F, deserializer: D) -> Result<(), D::Error> {
    if !deserializer.is_human_readable() {
        Filling(target).deserialize(deserializer)
    } else if is_ron::<D::Error>() {
        deserializer.deserialize_any(Filling(target))
    } else {
        deserializer.deserialize_map(Filling(target))
    }
}

/// Format 1 has a struct in place of the map, and RON tells the two apart. Not every text format has
/// `deserialize_any`, and serde has no way to ask, so only RON is left to find out which it has.
#[inline]
fn is_ron<E>() -> bool {
    core::any::type_name::<E>().starts_with("ron::")
}

/// Reads what was written as a struct.
pub(super) struct Filling<'f, F>(pub &'f mut F);

impl<'de, F: Fill<'de>> DeserializeSeed<'de> for Filling<'_, F> {
    type Value = ();

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_struct(F::NAME, F::SECTIONS, self)
    }
}

impl<'de, F: Fill<'de>> Visitor<'de> for Filling<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(F::EXPECTING)
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for position in 0..F::SECTIONS.len() {
            if items.next_element_seed(Section(&mut *self.0, position))?.is_none() {
                return require::<F, _>((1 << position) - 1);
            }
        }
        Ok(())
    }

    #[inline]
    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let mut seen = 0_u32;
        while let Some(position) = map.next_key_seed(SectionName::<F>(PhantomData))? {
            if seen & 1 << position != 0 {
                return Err(Error::duplicate_field(F::SECTIONS[position]));
            }
            seen |= 1 << position;
            map.next_value_seed(Section(&mut *self.0, position))?;
        }
        require::<F, _>(seen)
    }
}

/// `seen` has a bit for each section that was read.
#[inline]
fn require<'de, F: Fill<'de>, E: Error>(seen: u32) -> Result<(), E> {
    match F::REQUIRED.iter().find(|&&position| seen & 1 << position == 0) {
        Some(&position) => Err(E::missing_field(F::SECTIONS[position])),
        None => Ok(()),
    }
}

struct Section<'f, F>(&'f mut F, usize);

impl<'de, F: Fill<'de>> DeserializeSeed<'de> for Section<'_, F> {
    type Value = ();

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.section(self.1, deserializer)
    }
}

struct SectionName<F>(PhantomData<F>);

impl<'de, F: Fill<'de>> DeserializeSeed<'de> for SectionName<F> {
    type Value = usize;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<usize, D::Error> {
        // RON takes only a bare word for an identifier, and a map's keys are quoted.
        if deserializer.is_human_readable() {
            deserializer.deserialize_str(self)
        } else {
            deserializer.deserialize_identifier(self)
        }
    }
}

impl<'de, F: Fill<'de>> Visitor<'de> for SectionName<F> {
    type Value = usize;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("the name of a section")
    }

    #[inline(always)]
    fn visit_str<E: Error>(self, name: &str) -> Result<usize, E> {
        F::SECTIONS.iter().position(|&section| section == name).ok_or_else(|| E::unknown_field(name, F::SECTIONS))
    }

    fn visit_bytes<E: Error>(self, name: &[u8]) -> Result<usize, E> {
        let text = core::str::from_utf8(name).map_err(|_| E::invalid_value(Unexpected::Bytes(name), &self))?;
        self.visit_str(text)
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<usize, E> {
        let position = usize::try_from(number).ok().filter(|&position| position < F::SECTIONS.len());
        position.ok_or_else(|| E::invalid_value(Unexpected::Unsigned(number), &self))
    }
}
