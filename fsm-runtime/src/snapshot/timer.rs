//! A timer in a snapshot.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::core::Interval;
use crate::core::Timer;

/// Compact formats number the variants, so their order is part of the format.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Timer", rename_all = "snake_case")]
enum Progress {
    Left(#[serde(deserialize_with = "super::number::time")] i64),
    Due,
    Spent,
    Unset,
}

const LONGEST: i64 = Interval::LONGEST.0;

impl Serialize for Timer {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let progress = match (self.left(), *self) {
            (Some(left), _) => Progress::Left(left.0.clamp(-LONGEST, LONGEST)),
            (None, Self::WAITING) => Progress::Due,
            (None, Self::SPENT) => Progress::Spent,
            (None, _) => Progress::Unset,
        };
        progress.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Timer {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Progress::deserialize(deserializer)? {
            Progress::Left(left) => Ok(Self::new(Interval(left), Interval::ZERO)),
            Progress::Due => Ok(Self::WAITING),
            Progress::Spent => Ok(Self::SPENT),
            Progress::Unset => Ok(Self::UNSET),
        }
    }
}
