//! Finding the node that a saved key means in a tree that was edited, and carrying its progress over.

use serde::de::MapAccess;
use serde::{Serialize, Serializer};

use super::Names;
use super::key::{Agreement, Key, Retuning};
use super::number::Whole;
use crate::core::Countdown;
use crate::core::Interval;

/// The one of `nodes` that is most like the `saved` key, if any is like enough. It fails if two are.
pub(super) fn find_node<P>(nodes: impl Iterator<Item = (P, Names)>, saved: Key<'_>) -> Result<Option<P>, &'static str> {
    let mut best = None;
    let mut highest = 0;
    let mut is_tied = false;
    for (place, names) in nodes {
        let likest = names.iter().filter_map(|name| likeness(saved, Key::new(name))).max();
        let Some((score @ 1.., is_enough)) = likest else { continue };
        if score > highest {
            best = is_enough.then_some(place);
        }
        if score >= highest {
            is_tied = score == highest;
            highest = score;
        }
    }
    if is_tied {
        Err("several nodes could be meant by it, so that a step might be repeated or skipped")
    } else {
        Ok(best)
    }
}

/// How much a node is like the saved one, and whether that is enough to go on from it.
fn likeness(saved: Key<'_>, node: Key<'_>) -> Option<(u8, bool)> {
    let Agreement { rank, has_fewer, hashes: [previous, next, outline] } = saved.agreement(node);
    let neighbours = u8::from(previous) + u8::from(next);
    if !saved.is_shaped_like(node) {
        // A time that became an expression, or another one, leaves only the place to go by.
        return saved.is_timed_like(node).then_some((2 * neighbours, neighbours == 2));
    }
    let same_text = saved.reads_like(node);
    let same_ordinal = saved.has_ordinal_of(node);
    if !saved.is_marked() {
        // Format 1 has only the text to go by.
        let score = 1 + u8::from(same_text) + u8::from(same_text && same_ordinal) + u8::from(saved.is_spelt_like(node));
        return Some((score, same_ordinal));
    }
    // Retuning never changes a rank, so that outweighs any other sign, but not two: nodes can change places.
    let score = 3 * u8::from(rank) + 2 * (u8::from(same_text) + neighbours);
    let is_enough = match neighbours {
        // The text of a `wait` does not say what it is for, so it must have something of its place.
        0 => rank && (outline || !saved.is_wait()),
        // One neighbour is also what the twin of a removed node may have.
        1 => rank || same_text && (!has_fewer || same_ordinal && !saved.is_wait()),
        _ => true,
    };
    Some((score, is_enough))
}

/// The time or the rounds that a node has left.
pub trait Progress: Sized {
    fn read<'de, A: MapAccess<'de>>(map: &mut A, retuning: Option<Retuning>) -> Result<Self, A::Error>;
}

impl Countdown {
    #[inline]
    pub(super) fn retuned(self, retuning: Option<Retuning>) -> Self {
        retuning.map_or(self, |retuning| Self(retuning.left(self.0, 0).min(Interval::LONGEST.0)))
    }
}

/// The nanoseconds or ticks left. A countdown that is idle is left out of a snapshot.
impl Serialize for Countdown {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u64(self.0.try_into().unwrap_or(0))
    }
}

impl Progress for Countdown {
    #[inline]
    fn read<'de, A: MapAccess<'de>>(map: &mut A, retuning: Option<Retuning>) -> Result<Self, A::Error> {
        let Whole(left) = map.next_value::<Whole<u64>>()?;
        Ok(Self::new(Interval::new(left)).retuned(retuning))
    }
}

macro_rules! rounds {
    ($($ty:ty),*) => {$(
        impl Progress for $ty {
            #[inline]
            fn read<'de, A: MapAccess<'de>>(map: &mut A, retuning: Option<Retuning>) -> Result<Self, A::Error> {
                match retuning {
                    Some(retuning) => Ok(retuned_rounds(map, retuning)?.try_into().unwrap_or(Self::MAX)),
                    None => Ok(map.next_value::<Whole<Self>>()?.0),
                }
            }
        }
    )*};
}

rounds!(u8, u32);

/// The round that is under way is always finished.
#[cold]
fn retuned_rounds<'de, A: MapAccess<'de>>(map: &mut A, retuning: Retuning) -> Result<i64, A::Error> {
    // The old count decided the type, which a compact format must be told.
    let left = match retuning.old {
        ..=255 => map.next_value::<Whole<u8>>()?.0.into(),
        _ => map.next_value::<Whole<u32>>()?.0.into(),
    };
    Ok(retuning.left(left, 1))
}
