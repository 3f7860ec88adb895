//! What the nodes of a behaviour tree store, and their arithmetic of time.

use core::cmp::Ordering;
use core::hash::{Hash, Hasher};

use super::Interval;
use super::Nested;
use super::{Status, Time};

/// The time left of a `wait`, `timeout` or `cooldown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Countdown(pub(crate) i64);

impl Default for Countdown {
    fn default() -> Self {
        Self::IDLE
    }
}

impl Countdown {
    /// It is not counting.
    pub const IDLE: Self = Self(-1);

    #[inline]
    pub const fn new(length: Interval) -> Self {
        Self(length.0)
    }

    #[inline]
    pub const fn is_idle(self) -> bool {
        self.0 < 0
    }

    /// Lowers `deadline` to the time left.
    #[inline]
    pub fn bound(self, deadline: &mut Option<Interval>) {
        Interval::lower(deadline, (!self.is_idle()).then_some(Interval(self.0)));
    }

    /// Lets a whole frame pass, for a `cooldown`.
    #[inline]
    pub fn cool(&mut self, dt: impl Time) {
        self.spend(dt.frame().0, dt.slack().0);
    }

    /// Says whether the time is up, and is then idle.
    #[inline]
    fn spend(&mut self, time: i64, slack: i64) -> bool {
        self.0 -= time;
        let is_up = self.0 <= slack;
        if is_up {
            *self = Self::IDLE;
        }
        is_up
    }
}

/// The part of a frame that no `wait` or `timeout` has used, so that two in a row do not count it twice.
#[derive(Clone, Copy)]
pub struct Frame {
    left: i64,
    slack: i64,
}

impl Frame {
    #[inline]
    pub fn new(dt: impl Time) -> Self {
        Self { left: dt.frame().0, slack: dt.slack().0 }
    }

    /// Whether a `wait` or `timeout` has used any of a frame that lasts `dt`.
    #[inline]
    pub fn is_used(self, dt: impl Time) -> bool {
        self.left != dt.frame().0
    }

    #[inline]
    pub fn wait(&mut self, countdown: &mut Countdown) -> Status {
        if self.spend(countdown) { Status::Success } else { Status::Running }
    }

    /// The part of this frame that comes before a `timeout`.
    #[inline]
    pub fn before(self, timeout: Countdown) -> Self {
        Self { left: self.left.min(timeout.0), ..self }
    }

    /// The status of a `timeout`, whose child gave `status` and left `rest` of the part [`before`](Self::before) it.
    #[inline]
    pub fn time_out(&mut self, timeout: &mut Countdown, status: Status, rest: Self) -> Status {
        if status == Status::Running {
            return if self.spend(timeout) { Status::Failure } else { status };
        }
        self.left -= self.before(*timeout).left - rest.left;
        status
    }

    /// Runs a child of a `parallel` that began at `start`, which ends early when a child gives `decisive`.
    #[inline(always)]
    pub fn beside(&mut self, mut start: Self, decisive: Status, child: impl FnOnce(&mut Self) -> Status) -> Status {
        let status = child(&mut start);
        self.left = if status == decisive { start.left } else { self.left.min(start.left) };
        status
    }

    #[inline]
    fn spend(&mut self, countdown: &mut Countdown) -> bool {
        let used = self.before(*countdown).left;
        self.left -= used;
        countdown.spend(used, self.slack)
    }
}

/// Whether a tree that is between rounds wants its next update at once.
///
/// It does unless its last update came to nothing that counts time, since a caller that sleeps would then spin.
#[derive(Clone, Copy, Debug, Eq)]
pub struct Pace {
    pub is_eager: bool,
}

impl Pace {
    pub const NEW: Self = Self { is_eager: true };
}

// It is only a hint, so a tree still equals its own snapshot.
impl PartialEq for Pace {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Ord for Pace {
    fn cmp(&self, _: &Self) -> Ordering {
        Ordering::Equal
    }
}

impl PartialOrd for Pace {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Pace {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

/// A field that has no value at some times.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Lazy<T> {
    #[default]
    Unset,
    Set(T),
}

impl<T> Lazy<T> {
    #[inline]
    pub const fn is_unset(&self) -> bool {
        matches!(self, Self::Unset)
    }
}

/// The tree or machine of a `use` node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct Used<T> {
    pub inner: T,
    /// Whether this frame has reached it. It is false between frames.
    #[cfg_attr(feature = "serde", serde(skip))]
    is_updated: bool,
}

impl<T> Used<T> {
    pub const fn new(inner: T) -> Self {
        Self { inner, is_updated: false }
    }

    /// Where it stands after an update that returned `update`.
    #[inline]
    pub fn status(&mut self, update: T::Update) -> Status
    where
        T: Nested,
    {
        self.is_updated = true;
        self.inner.status(update)
    }

    /// Ends a frame. Its cooldowns run down whether it was reached or not.
    #[inline]
    pub fn end_frame(&mut self, dt: impl Time)
    where
        T: Nested,
    {
        if !core::mem::take(&mut self.is_updated) {
            self.inner.rest(dt);
        }
    }
}
