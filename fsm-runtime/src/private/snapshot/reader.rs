//! Reading the entries of a record, and finding what each key means today.

use serde::Deserialize;
use serde::de::{Error, IgnoredAny, MapAccess};

use super::Names;
use super::key::{Key, Retuning, unmarked};
use super::literal::Literal;
use super::loading::Loading;
use super::lookup::Lookup;
use super::nodes::{Progress, find_node};
use super::timers::Timers;
use crate::__private::Timer;

/// The entries of a record, in any order.
pub struct Reader<'l, A> {
    map: A,
    name: &'static str,
    loading: &'l Loading,
    is_tree: bool,
    /// The key whose value is next.
    key: &'static str,
    is_literal: bool,
    retuning: Option<Retuning>,
}

/// What a key turned out to be.
#[derive(Clone, Copy)]
enum Meaning {
    Declared(usize),
    Literal(usize),
    Timer(usize),
    /// A timer that no rule has the key of.
    Stray,
    // A compact format can only pass over a value whose type it is told.
    UnknownFlag,
    UnknownLiteral,
    UnknownField,
}

impl<'de, 'l, A: MapAccess<'de>> Reader<'l, A> {
    pub(super) fn new(map: A, name: &'static str, loading: &'l Loading) -> Self {
        Self { map, name, loading, is_tree: false, key: "", is_literal: false, retuning: None }
    }

    /// Makes it an error for a tree to have no place for what a node saved. Only such a key has a space.
    pub fn refuse_unknown_nodes(&mut self) {
        self.is_tree = true;
    }

    /// The position in `keys` of the next entry that is no timer. One that is no longer declared is passed over.
    #[inline]
    pub fn key<const N: usize>(&mut self, keys: &[Names], timers: &mut Timers<N>) -> Result<Option<usize>, A::Error> {
        loop {
            let Self { name, loading, is_tree, .. } = *self;
            self.retuning = None;
            let classify = |key: &str| {
                if let Some(position) = position_of(keys, key) {
                    return Ok(Meaning::Declared(position));
                }
                // An alias may stand for another length, so only a timer's own key needs no closer look.
                if let Some(position) = timers.keys.iter().position(|names| names[0] == key) {
                    return Ok(Meaning::Timer(position));
                }
                if let Some(position) = key.strip_prefix(LITERAL).and_then(|field| position_of(keys, field)) {
                    return Ok(Meaning::Literal(position));
                }
                Search { keys, name, loading, is_tree }.changed(key, timers, &mut self.retuning)
            };
            match self.map.next_key_seed(Lookup::new("key", name, classify))? {
                None => return timers.settle(name, loading).and_then(|()| loading.check(false)).map(|()| None),
                Some(meaning @ (Meaning::Declared(position) | Meaning::Literal(position))) => {
                    self.key = keys[position][0];
                    self.is_literal = matches!(meaning, Meaning::Literal(_));
                    return Ok(Some(position));
                }
                Some(Meaning::Timer(position)) => {
                    self.key = timers.keys[position][0];
                    self.refuse_second(&timers.found[position])?;
                    timers.found[position] = Some(self.map.next_value::<Timer>()?);
                }
                Some(Meaning::Stray) => timers.complete_stray(self.map.next_value()?),
                Some(Meaning::UnknownFlag) => _ = self.map.next_value::<bool>()?,
                Some(Meaning::UnknownLiteral) => _ = self.map.next_value::<Literal>()?,
                Some(Meaning::UnknownField) => _ = self.map.next_value::<IgnoredAny>()?,
            }
        }
    }

    #[inline]
    pub fn value<V: Deserialize<'de>>(&mut self, value: &mut Option<V>) -> Result<(), A::Error> {
        self.refuse_second(value)?;
        *value = Some(if self.is_literal { self.map.next_value::<Literal>()?.to()? } else { self.map.next_value()? });
        Ok(())
    }

    /// Reads the time or the rounds that a node has left.
    #[inline]
    pub fn progress<P: Progress>(&mut self, progress: &mut Option<P>) -> Result<(), A::Error> {
        self.refuse_second(progress)?;
        *progress = Some(P::read(&mut self.map, self.retuning)?);
        Ok(())
    }

    #[inline]
    fn refuse_second<V>(&self, first: &Option<V>) -> Result<(), A::Error> {
        if first.is_some() { Err(twice(self.key, self.name)) } else { Ok(()) }
    }

    /// Notes that the record lacks a field with no `default`. If it `is_late`, only a started machine must have it.
    #[cold]
    pub fn lacks(&self, field: &'static str, is_late: bool) -> Result<(), A::Error> {
        self.loading.note_missing((field, self.name), is_late);
        self.loading.check(false)
    }

    /// The value of a missing field that has no starting value, if its type has a null. Format 1 lost those in TOML.
    pub fn null<V: Deserialize<'de>>(&self) -> Option<V> {
        Literal::Null.to::<V, A::Error>().ok()
    }

    /// Passes over a record that has nothing declared for it.
    pub fn skip(mut self) -> Result<(), A::Error> {
        self.key(&[], &mut Timers::new(&[])).map(drop)
    }
}

const LITERAL: &str = "literal:";

/// Where to look for a key that the declaration does not have to the letter.
struct Search<'s> {
    keys: &'s [Names],
    name: &'static str,
    loading: &'s Loading,
    is_tree: bool,
}

impl Search<'_> {
    #[cold]
    fn changed<const N: usize>(
        &self,
        key: &str,
        timers: &mut Timers<N>,
        retuning: &mut Option<Retuning>,
    ) -> Result<Meaning, &'static str> {
        let literal = key.strip_prefix(LITERAL);
        let key = literal.unwrap_or(key);
        let is_timer =
            matches!(key.split_once(' '), Some(("after" | "every", _))) || position_of(timers.keys, key).is_some();
        match key.split_once(' ') {
            _ if key.starts_with("unset:") => Ok(Meaning::UnknownFlag),
            Some(_) if self.is_tree => {
                let position = find_node(self.keys.iter().copied().enumerate(), Key::new(key))?
                    .ok_or("its node was removed or reworded, and its progress would be lost")?;
                *retuning = Retuning::between(key, self.keys[position][0], self.loading.tick_nanos);
                Ok(if literal.is_some() { Meaning::Literal(position) } else { Meaning::Declared(position) })
            }
            _ if is_timer => timers.begin_stray(key, self.loading).map(|()| Meaning::Stray),
            Some(("done", _)) => Ok(Meaning::UnknownFlag),
            _ => {
                self.loading.note_unknown(key, self.name);
                Ok(if literal.is_some() { Meaning::UnknownLiteral } else { Meaning::UnknownField })
            }
        }
    }
}

#[inline]
pub(super) fn position_of(keys: &[Names], key: &str) -> Option<usize> {
    keys.iter().position(|names| names.iter().any(|&name| name == key))
}

#[cold]
fn twice<E: Error>(key: &str, owner: &str) -> E {
    E::custom(format_args!("`{}` of `{owner}` is saved twice", unmarked(key)))
}

/// The error for a field that the snapshot lacks. `reason` says why there is no value to give it.
pub fn missing<E: Error>(field: &str, owner: &str, reason: &str) -> E {
    E::custom(format_args!(
        "the snapshot lacks the field `{field}` of `{owner}`, {reason}; \
         if it was renamed or added, give it `#[serde(alias = \"…\")]` or `#[serde(default)]`"
    ))
}
