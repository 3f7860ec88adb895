//! What a key of a record means in today's declaration.

use core::fmt::{self, Formatter};

use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, Visitor};

use super::Names;
use super::key::{Key, Retuning};
use super::loading::Loading;
use super::lookup::unknown;
use super::nodes::find_node;
use super::timers::Timers;

const LITERAL: &str = "literal:";

pub(super) enum Meaning {
    Declared(usize),
    Literal(usize),
    Timer(usize),
    Other(Other),
}

/// The type of an entry that has no place of its own.
pub(super) enum Other {
    /// A timer that no rule has the key of.
    Stray,
    Flag,
    Literal,
    Field,
}

/// The record that is being read.
pub(super) struct Record<'l> {
    pub name: &'static str,
    pub loading: &'l Loading,
    pub is_tree: bool,
    /// How the amount has changed, if the last key was that of a node's progress.
    pub retuning: Option<Retuning>,
}

/// Reads a key.
pub(super) struct Classify<'c, 'l, const N: usize> {
    pub keys: &'c [Names],
    pub timer_keys: &'static [Names; N],
    pub timers: &'c mut Timers<N>,
    pub record: &'c mut Record<'l>,
}

impl<'de, const N: usize> DeserializeSeed<'de> for Classify<'_, '_, N> {
    type Value = Meaning;

    #[inline(always)]
    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Meaning, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<const N: usize> Visitor<'_> for Classify<'_, '_, N> {
    type Value = Meaning;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "the name of a key of `{}`", self.record.name)
    }

    #[inline(always)]
    fn visit_str<E: Error>(self, key: &str) -> Result<Meaning, E> {
        if let Some(position) = own_position(self.keys, key) {
            return Ok(Meaning::Declared(position));
        }
        if let Some(position) = own_position(self.timer_keys, key) {
            return Ok(Meaning::Timer(position));
        }
        if let Some(position) = key.strip_prefix(LITERAL).and_then(|field| own_position(self.keys, field)) {
            return Ok(Meaning::Literal(position));
        }
        let name = self.record.name;
        self.record.changed(key, self.keys, self.timers).map_err(|advice| unknown(name, "key", key, advice))
    }
}

impl Record<'_> {
    /// Looks for a key that nothing would be saved under today.
    #[cold]
    fn changed<const N: usize>(
        &mut self,
        key: &str,
        keys: &[Names],
        timers: &mut Timers<N>,
    ) -> Result<Meaning, &'static str> {
        let literal = key.strip_prefix(LITERAL);
        let key = literal.unwrap_or(key);
        let declared = if literal.is_some() { Meaning::Literal } else { Meaning::Declared };
        if let Some(position) = keys.iter().position(|names| names.contains(&key)) {
            return Ok(declared(position));
        }
        let keyword = key.split_once(' ').map(|(keyword, _)| keyword);
        let is_timer =
            matches!(keyword, Some("after" | "every")) || timers.keys.iter().any(|names| names.contains(&key));
        match keyword {
            _ if key.starts_with("unset:") => Ok(Meaning::Other(Other::Flag)),
            Some(_) if self.is_tree => {
                let position = find_node(keys.iter().copied().enumerate(), Key::new(key))?
                    .ok_or("its node was removed, reworded or moved, and its progress would be lost")?;
                self.retuning = Retuning::between(key, keys[position][0], self.loading.tick_nanos);
                Ok(declared(position))
            }
            _ if is_timer => {
                timers.begin_stray(key, self.loading);
                Ok(Meaning::Other(Other::Stray))
            }
            Some("done") => Ok(Meaning::Other(Other::Flag)),
            _ => {
                self.loading.note_unknown(key, self.name);
                Ok(Meaning::Other(if literal.is_some() { Other::Literal } else { Other::Field }))
            }
        }
    }
}

/// The position of what is saved under `key`, aliases aside.
#[inline(always)]
pub(super) fn own_position(keys: &[Names], key: &str) -> Option<usize> {
    keys.iter().position(|names| names[0] == key)
}
