//! The arithmetic behind `after` and `every`.

use crate::Time;
use crate::time::Span;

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
    pub const fn new(length: Span, late: Span) -> Self {
        Self(length.0 - late.0)
    }

    #[inline]
    pub const fn is_unset(self) -> bool {
        self.0 == Self::UNSET.0
    }

    /// The time left, if it is counting down.
    #[inline]
    pub const fn left(self) -> Option<Span> {
        if self.0 < Self::WAITING.0 { Some(Span(self.0)) } else { None }
    }

    /// Lets a frame pass, and says whether the timer is now due.
    #[inline]
    pub fn advance(&mut self, dt: impl Time) -> bool {
        if self.0 >= Self::WAITING.0 {
            if *self != Self::WAITING {
                return false;
            }
            self.0 = 0;
        }
        // A timer is still overdue here only if a panic cut the last update short.
        self.0 = self.0.max(-dt.slack().0) - dt.frame().0;
        self.0 <= dt.slack().0
    }

    /// Lowers `deadline` to the time at which this timer needs an update.
    #[inline]
    pub fn bound(self, deadline: &mut Option<Span>) {
        Span::lower(deadline, if self.is_unset() { Some(Span::ZERO) } else { self.left() });
    }
}

/// Finds the rule whose timer came due first. Of equals, the one offered first wins.
pub struct Earliest<R> {
    before: i64,
    rule: Option<R>,
}

impl<R> Earliest<R> {
    #[inline]
    pub fn new(dt: impl Time) -> Self {
        Self { before: dt.slack().0 + 1, rule: None }
    }

    #[inline]
    pub fn offer(&mut self, timer: Timer, rule: R) {
        if timer.0 < self.before {
            *self = Self { before: timer.0, rule: Some(rule) };
        }
    }

    /// The rule, and how long ago it came due.
    #[inline]
    pub fn due(&mut self) -> Option<(R, Span)> {
        self.rule.take().map(|rule| (rule, Span(-self.before)))
    }
}
