//! A blend in a snapshot.

use serde::de::Error;
use serde::{Deserialize, Serialize};

use super::layout::{Name, Slots};
use crate::core::Blend;
use crate::core::Interval;
use crate::snapshot::number::time;
use crate::{Node, StateSet};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Blend", bound = "T: Slots", deny_unknown_fields, expecting = "a blend")]
pub(super) struct SavedBlend<T> {
    from: Name<T>,
    to: Name<T>,
    #[serde(deserialize_with = "time")]
    elapsed: i64,
    #[serde(deserialize_with = "time")]
    length: i64,
}

impl<T: Slots> SavedBlend<T> {
    pub(super) fn new<S: StateSet, G: StateSet>(blend: Blend<S, G>) -> Self {
        let to = match blend.to {
            Node::Leaf(leaf) => T::LAYOUT.state_of(leaf, true),
            Node::Group(group) => T::LAYOUT.state_of(group, false),
        };
        let from = Name::new(T::LAYOUT.state_of(blend.from, true));
        Self { from, to: Name::new(to), elapsed: blend.elapsed.0, length: blend.length.0 }
    }

    pub(super) fn resolve<S: StateSet, G: StateSet, E: Error>(self) -> Result<Blend<S, G>, E> {
        let layout = T::LAYOUT;
        let Self { from: Name(from, _), to: Name(to, _), elapsed, length } = self;
        // Two times that a float cannot tell apart may have been rounded to one.
        let elapsed = elapsed - i64::from(elapsed == length && length > 1 << f64::MANTISSA_DIGITS);
        if !(0..length).contains(&elapsed) {
            return Err(refusal!("the blend to `{}` cannot be at {elapsed} of {length}", layout.name(to)));
        }
        Ok(Blend {
            from: layout.variant_of(layout.initial_leaf(from)),
            to: if layout.is_leaf(to) { Node::Leaf(layout.variant_of(to)) } else { Node::Group(layout.variant_of(to)) },
            elapsed: Interval(elapsed),
            length: Interval(length),
        })
    }
}
