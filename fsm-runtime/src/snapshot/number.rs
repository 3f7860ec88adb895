//! The whole numbers of the format, which JavaScript and Lua hand back as rounded floats.

use core::fmt::{self, Formatter};

use serde::de::{Error, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::core::Interval;

/// An integer that is written as a `T`, and may be read from a float without a fraction.
pub(super) struct Whole<T>(pub T);

macro_rules! whole {
    ($($ty:ident by $method:ident),*) => {$(
        impl<'de> Deserialize<'de> for Whole<$ty> {
            #[inline]
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.$method(Self(0))
            }
        }
    )*};
}

whole!(u8 by deserialize_u8, u32 by deserialize_u32, u64 by deserialize_u64, i64 by deserialize_i64);

impl<T: TryFrom<u64> + TryFrom<i64>> Visitor<'_> for Whole<T> {
    type Value = Self;

    fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "a whole number that fits `{}`", core::any::type_name::<T>())
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self, E> {
        T::try_from(number).map(Self).map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self, E> {
        T::try_from(number).map(Self).map_err(|_| E::invalid_value(Unexpected::Signed(number), &self))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self, E> {
        let whole = number as i64;
        if whole as f64 == number {
            self.visit_i64(whole)
        } else {
            Err(E::invalid_value(Unexpected::Float(number), &self))
        }
    }
}

/// Reads nanoseconds or ticks. The longest time may have been rounded up, to as few as ten digits.
#[inline]
pub(super) fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i64, D::Error> {
    const LONGEST: i64 = Interval::LONGEST.0;
    const ROUNDED: i64 = LONGEST + 1_000_000_000;
    match Whole::<i64>::deserialize(deserializer)?.0 {
        time if (-ROUNDED..=ROUNDED).contains(&time) => Ok(time.clamp(-LONGEST, LONGEST)),
        time => Err(Error::invalid_value(Unexpected::Signed(time), &"a time below 2^62")),
    }
}
