//! Reading a name that must mean something in the declaration.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, Visitor};

use super::key::unmarked;

/// Reads the name of a `kind` of thing in `owner`, and looks it up without allocating. `find` fails with advice.
pub(super) struct Lookup<F> {
    kind: &'static str,
    owner: &'static str,
    find: F,
}

impl<V, F: FnOnce(&str) -> Result<V, &'static str>> Lookup<F> {
    pub(super) fn new(kind: &'static str, owner: &'static str, find: F) -> Self {
        Self { kind, owner, find }
    }
}

impl<'de, V, F: FnOnce(&str) -> Result<V, &'static str>> DeserializeSeed<'de> for Lookup<F> {
    type Value = V;

    #[inline]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<V, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<V, F: FnOnce(&str) -> Result<V, &'static str>> Visitor<'_> for Lookup<F> {
    type Value = V;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the name of a {} of `{}`", self.kind, self.owner)
    }

    #[inline]
    fn visit_str<E: Error>(self, name: &str) -> Result<V, E> {
        let Self { kind, owner, find } = self;
        find(name).map_err(|advice| unknown(owner, kind, name, advice))
    }
}

#[cold]
pub(super) fn unknown<E: Error>(owner: &str, kind: &str, name: &str, advice: &str) -> E {
    E::custom(format_args!("`{owner}` has no {kind} `{}`; {advice}", unmarked(name)))
}
