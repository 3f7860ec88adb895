//! The arithmetic behind `after` and `every`.

use super::Interval;
use super::Time;

/// The time left until a rule is due: negative during an update in which it is overdue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timer(i64);

impl Timer {
    /// It has no length yet.
    pub const UNSET: Self = Self(i64::MAX);
    /// It has fired, and is not repeated.
    pub const SPENT: Self = Self(i64::MAX - 1);
    /// It is due, but its rule did not apply. The next update tries again.
    pub const WAITING: Self = Self(i64::MAX - 2);

    /// A timer that started `late` ago.
    #[inline]
    pub const fn new(length: Interval, late: Interval) -> Self {
        Self(length.0 - late.0)
    }

    #[inline]
    pub const fn is_unset(self) -> bool {
        self.0 == Self::UNSET.0
    }

    /// The time left, if it is counting down.
    #[inline]
    pub const fn left(self) -> Option<Interval> {
        if self.0 < Self::WAITING.0 { Some(Interval(self.0)) } else { None }
    }

    /// Lets a frame pass, and says whether the timer is now due.
    #[inline]
    pub fn advance(&mut self, dt: impl Time) -> bool {
        // One comparison finds both the marks and the negative times.
        if self.0 as u64 >= Self::WAITING.0 as u64 {
            self.0 = match *self {
                Self::WAITING => 0,
                Self::UNSET | Self::SPENT => return false,
                // A timer is still overdue here only if a panic cut the last update short.
                _ => self.0.max(-dt.slack().0),
            };
        }
        self.0 -= dt.frame().0;
        self.0 <= dt.slack().0
    }

    /// Lowers `deadline` to the time at which this timer needs an update.
    #[inline]
    pub fn bound(self, deadline: &mut Option<Interval>) {
        Interval::lower(deadline, if self.is_unset() { Some(Interval::ZERO) } else { self.left() });
    }
}

/// Finds the rule whose timer came due first. Of equals, the one offered first wins.
pub struct Earliest {
    before: i64,
    rule: Option<u32>,
}

impl Earliest {
    #[inline]
    pub fn new(dt: impl Time) -> Self {
        Self { before: dt.slack().0 + 1, rule: None }
    }

    #[inline]
    pub fn offer(&mut self, timer: Timer, rule: u32) {
        if timer.0 < self.before {
            *self = Self { before: timer.0, rule: Some(rule) };
        }
    }

    /// The rule, and how long ago it came due.
    #[inline]
    pub fn due(&mut self) -> Option<(u32, Interval)> {
        self.rule.take().map(|rule| (rule, Interval(-self.before)))
    }
}
