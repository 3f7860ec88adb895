//! What all the records of one snapshot share while it loads.
//!
//! A field that is unknown may have been removed, and one that is missing may have been added. Both at once, in
//! whichever records, may be one field that was renamed or moved, and whose value would be lost.

use core::cell::{Cell, OnceCell};
use core::fmt::Arguments;

use serde::de::Error;

use super::key::unmarked;

/// A field, and the state, event, machine or tree that has it.
type Field = (&'static str, &'static str);

pub struct Loading {
    /// That of the declaration, as for [`same_clock`](super::header::same_clock).
    pub(super) tick_nanos: Option<u64>,
    unknown: OnceCell<(Excerpt, &'static str)>,
    missing: Cell<Option<Field>>,
    /// A field that is rightly missing if the machine has not started.
    missing_lazy: Cell<Option<Field>>,
}

impl Loading {
    #[inline]
    pub(super) fn new(tick_nanos: Option<u64>) -> Self {
        Self { tick_nanos, unknown: OnceCell::new(), missing: Cell::new(None), missing_lazy: Cell::new(None) }
    }

    pub(super) fn note_unknown(&self, field: &str, owner: &'static str) {
        self.unknown.get_or_init(|| (Excerpt::new(field), owner));
    }

    pub(super) fn note_missing(&self, field: Field, is_lazy: bool) {
        let first = if is_lazy { &self.missing_lazy } else { &self.missing };
        first.set(first.get().or(Some(field)));
    }

    fn missing(&self, has_started: bool) -> Option<Field> {
        self.missing.get().or(self.missing_lazy.get().filter(|_| has_started))
    }

    #[inline]
    pub(super) fn check<E: Error>(&self, has_started: bool) -> Result<(), E> {
        let Some((unknown, holder)) = self.unknown.get() else { return Ok(()) };
        self.missing(has_started).map_or(Ok(()), |missing| Err(renamed(unknown.as_str(), holder, missing)))
    }

    /// Ends a snapshot, and hands its notes to the `outer` one that it is part of.
    #[inline]
    pub(super) fn finish<E: Error>(&self, has_started: bool, outer: Option<&Self>) -> Result<(), E> {
        if let Some(outer) = outer {
            if let Some((unknown, holder)) = self.unknown.get() {
                outer.note_unknown(unknown.as_str(), holder);
            }
            if let Some(missing) = self.missing(has_started) {
                outer.note_missing(missing, false);
            }
        }
        self.check(has_started)
    }
}

#[cold]
fn renamed<E: Error>(unknown: &str, holder: &str, (missing, owner): Field) -> E {
    let missing = unmarked(missing);
    if missing.starts_with("use ") {
        return E::custom(format_args!(
            "the snapshot has the unknown field `{unknown}` of `{holder}`, and lacks `{missing}` of `{owner}`; \
             a value cannot follow a field that has moved; to load it, keep `{unknown}` in `{holder}`"
        ));
    }
    let refuse = |advice: Arguments<'_>| {
        E::custom(format_args!(
            "the snapshot has the unknown field `{unknown}` of `{holder}`, and lacks `{missing}` of `{owner}`; \
             {advice}; to load without the old value, give `{missing}` `#[serde(default)]`"
        ))
    };
    if holder == owner {
        refuse(format_args!("if it was renamed, give it `#[serde(alias = \"{unknown}\")]`"))
    } else {
        refuse(format_args!("a value cannot follow a field that has moved"))
    }
}

/// The start of a key, kept for a message after the deserializer has moved on.
pub(super) struct Excerpt {
    bytes: [u8; 63],
    length: u8,
}

impl Excerpt {
    pub(super) fn new(text: &str) -> Self {
        let mut bytes = [0; 63];
        let length = (0..=bytes.len()).rfind(|&length| text.is_char_boundary(length)).unwrap_or(0);
        bytes[..length].copy_from_slice(&text.as_bytes()[..length]);
        Self { bytes, length: length as u8 }
    }

    pub(super) fn as_str(&self) -> &str {
        core::str::from_utf8(&self.bytes[..self.length.into()]).unwrap_or_default()
    }
}
