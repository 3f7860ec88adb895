//! Reading the entries of a record.

use core::marker::PhantomData;

use serde::Deserialize;
use serde::de::{Error, IgnoredAny, MapAccess};

use super::Names;
use super::key::unmarked;
use super::literal::Literal;
use super::loading::Loading;
use super::meaning::{Classify, Meaning, Other, Record};
use super::nested::{Load, Within};
use super::nodes::Progress;
use super::timers::Timers;
use crate::core::Timer;

/// The entries of a record, in any order.
pub struct Reader<'l, A> {
    map: A,
    record: Record<'l>,
    /// The key whose value is next.
    key: &'static str,
    is_literal: bool,
    is_text: bool,
}

impl<'de, 'l, A: MapAccess<'de>> Reader<'l, A> {
    pub(super) fn new(map: A, name: &'static str, loading: &'l Loading, is_text: bool) -> Self {
        Self {
            map,
            record: Record { name, loading, is_tree: false, retuning: None },
            key: "",
            is_literal: false,
            is_text,
        }
    }

    /// Makes it an error for a tree to have no place for what a node saved. Only such a key has a space.
    pub fn refuse_unknown_nodes(&mut self) {
        self.record.is_tree = true;
    }

    /// The position in `keys` of the next entry that is no timer. One that is no longer declared is passed over.
    ///
    /// Inlined, its comparisons are with constants, which takes a fraction of the instructions.
    #[inline(always)]
    pub fn key<const N: usize>(&mut self, keys: &[Names], timers: &mut Timers<N>) -> Result<Option<usize>, A::Error> {
        let timer_keys = timers.keys;
        loop {
            let classify = Classify { keys, timer_keys, timers, record: &mut self.record };
            let (position, is_literal) = match self.map.next_key_seed(classify)? {
                None => {
                    timers.pair_strays::<A::Error>(self.record.name, self.record.loading)?;
                    return self.record.loading.check(false).map(|()| None);
                }
                Some(Meaning::Declared(position)) => (position, false),
                Some(Meaning::Literal(position)) => (position, true),
                Some(Meaning::Timer(position)) => {
                    self.key = timer_keys[position][0];
                    self.refuse_second(&timers.found[position])?;
                    timers.found[position] = Some(self.map.next_value::<Timer>()?);
                    continue;
                }
                Some(Meaning::Other(other)) => {
                    self.pass(other, timers)?;
                    continue;
                }
            };
            self.key = keys[position][0];
            self.is_literal = is_literal;
            return Ok(Some(position));
        }
    }

    /// A compact format can only pass over a value whose type it is told.
    #[cold]
    fn pass<const N: usize>(&mut self, other: Other, timers: &mut Timers<N>) -> Result<(), A::Error> {
        match other {
            Other::Stray => timers.complete_stray(self.map.next_value()?),
            Other::Flag => _ = self.map.next_value::<bool>()?,
            Other::Literal => _ = self.map.next_value::<Literal>()?,
            Other::Field => _ = self.map.next_value::<IgnoredAny>()?,
        }
        Ok(())
    }

    #[inline]
    pub fn value<V: Deserialize<'de>>(&mut self, value: &mut Option<V>) -> Result<(), A::Error> {
        self.refuse_second(value)?;
        *value = Some(if self.is_literal {
            self.map.next_value::<Literal>()?.to(self.is_text)?
        } else {
            self.map.next_value()?
        });
        Ok(())
    }

    /// Reads what a `use` runs.
    #[inline]
    pub fn nested<M: Load<'de>>(&mut self, nested: &mut Option<M>) -> Result<(), A::Error> {
        self.refuse_second(nested)?;
        *nested = Some(self.map.next_value_seed(Within(self.record.loading, PhantomData))?);
        Ok(())
    }

    /// Reads the time or the rounds that a node has left.
    #[inline]
    pub fn progress<P: Progress>(&mut self, progress: &mut Option<P>) -> Result<(), A::Error> {
        self.refuse_second(progress)?;
        *progress = Some(P::read(&mut self.map, self.record.retuning.take())?);
        Ok(())
    }

    #[inline]
    fn refuse_second<V>(&self, first: &Option<V>) -> Result<(), A::Error> {
        if first.is_some() { Err(twice(self.key, self.record.name)) } else { Ok(()) }
    }

    /// Notes that the record lacks a field with no `default`. If it `is_lazy`, only a started machine must have it.
    #[cold]
    pub fn lacks(&self, field: &'static str, is_lazy: bool) -> Result<(), A::Error> {
        self.record.loading.note_missing((field, self.record.name), is_lazy);
        self.record.loading.check(false)
    }

    /// The value of a missing field that has no starting value, if its type has a null. Format 1 lost those in TOML.
    pub fn null<V: Deserialize<'de>>(&self) -> Option<V> {
        Literal::Null.to::<V, A::Error>(self.is_text).ok()
    }

    /// Passes over a record that has nothing declared for it.
    pub fn skip(mut self) -> Result<(), A::Error> {
        self.key(&[], &mut Timers::new(&[])).map(drop)
    }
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
