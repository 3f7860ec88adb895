//! The types that can measure a frame.

use core::fmt::Debug;
use core::time::Duration;

const NANOS_PER_SECOND: f64 = 1e9;

/// A length of time in a machine's own unit: nanoseconds, or ticks for the integer types.
///
/// Timers count in whole units whatever the type of `dt`, so that sums do not drift.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Interval(pub(crate) i64);

impl Interval {
    /// No time.
    pub const ZERO: Self = Self(0);
    /// Where lengths saturate: 146 years in nanoseconds. The sum of two cannot overflow.
    pub const LONGEST: Self = Self(i64::MAX / 2 - 4);

    /// `units` nanoseconds or ticks.
    #[inline]
    pub const fn new(units: u64) -> Self {
        if units < Self::LONGEST.0 as u64 { Self(units as i64) } else { Self::LONGEST }
    }

    /// Makes `deadline` the earlier of the two.
    #[inline]
    pub fn lower(deadline: &mut Option<Self>, other: Option<Self>) {
        if let Some(other) = other {
            *deadline = Some(deadline.map_or(other, |deadline| deadline.min(other)));
        }
    }
}

mod sealed {
    pub trait Sealed {}
}

/// A type for `dt`: [`Duration`], seconds as `f32` or `f64`, or ticks as `u32` or `u64`.
///
/// Lengths saturate at 146 years, or 2⁶² ticks. A negative or NaN length counts as zero, and so does an infinite `dt`.
pub trait Time: sealed::Sealed + Copy + PartialOrd + Debug + Send + Sync + 'static {
    /// No time.
    const ZERO: Self;

    #[doc(hidden)]
    fn interval(self) -> Interval;

    #[doc(hidden)]
    fn from_interval(interval: Interval) -> Self;

    /// The time that passes in a frame of this length.
    #[doc(hidden)]
    #[inline]
    fn frame(self) -> Interval {
        self.interval()
    }

    /// How early a timer may fire in a frame of this length.
    #[doc(hidden)]
    #[inline]
    fn slack(self) -> Interval {
        Interval::ZERO
    }
}

impl sealed::Sealed for Duration {}

impl Time for Duration {
    const ZERO: Self = Self::ZERO;

    #[inline]
    fn interval(self) -> Interval {
        const MOST_SECONDS: u64 = Interval::LONGEST.0 as u64 / 1_000_000_000;
        if self.as_secs() < MOST_SECONDS { Interval(self.as_nanos() as i64) } else { Interval::LONGEST }
    }

    #[inline]
    fn from_interval(interval: Interval) -> Self {
        Self::from_nanos(interval.0.max(0) as u64)
    }
}

macro_rules! seconds {
    ($float:ty) => {
        impl sealed::Sealed for $float {}

        impl Time for $float {
            const ZERO: Self = 0.0;

            #[inline]
            fn interval(self) -> Interval {
                // The cast saturates, and turns NaN into zero.
                Interval(((f64::from(self) * NANOS_PER_SECOND + 0.5) as i64).clamp(0, Interval::LONGEST.0))
            }

            #[inline]
            fn from_interval(interval: Interval) -> Self {
                (interval.0.max(0) as f64 / NANOS_PER_SECOND) as Self
            }

            // An `every` rule would never catch up with an infinite frame.
            #[inline]
            fn frame(self) -> Interval {
                if self < Self::INFINITY { self.interval() } else { Interval::ZERO }
            }

            // Ten frames of 0.7 add up to slightly less than 7, yet `after 7s` must fire in the tenth.
            #[inline]
            fn slack(self) -> Interval {
                Interval((self.frame().0 >> 10).min(10_000))
            }
        }
    };
}

macro_rules! ticks {
    ($integer:ty) => {
        impl sealed::Sealed for $integer {}

        impl Time for $integer {
            const ZERO: Self = 0;

            #[inline]
            fn interval(self) -> Interval {
                Interval::new(u64::from(self))
            }

            #[inline]
            fn from_interval(interval: Interval) -> Self {
                Self::try_from(interval.0.max(0)).unwrap_or(Self::MAX)
            }
        }
    };
}

seconds!(f32);
seconds!(f64);
ticks!(u32);
ticks!(u64);
