//! The bounded stack behind `=> revert` and `revert(ctx)`.

use super::{Domain, List};

/// A set of the states that have a `revert` rule, numbered in declaration order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Set<const BYTES: usize>([u8; BYTES]);

impl<const BYTES: usize> Set<BYTES> {
    pub const EMPTY: Self = Self([0; BYTES]);

    #[inline]
    pub fn of(members: impl IntoIterator<Item = bool>) -> Self {
        let mut set = Self::EMPTY;
        for (index, member) in members.into_iter().enumerate() {
            set.0[index / 8] |= u8::from(member) << (index % 8);
        }
        set
    }

    #[inline]
    pub const fn contains(self, index: usize) -> bool {
        self.0[index / 8] & (1 << (index % 8)) != 0
    }

    #[inline]
    pub fn within(self, range: core::ops::Range<usize>) -> Self {
        Self::of((0..range.end).map(|index| index >= range.start && self.contains(index)))
    }

    #[inline]
    pub fn without(self, other: Self) -> Self {
        Self(core::array::from_fn(|byte| self.0[byte] & !other.0[byte]))
    }

    #[inline]
    pub fn with(self, other: Self) -> Self {
        Self(core::array::from_fn(|byte| self.0[byte] | other.0[byte]))
    }
}

/// What one transition left behind. `T` is the machine's storage and `S` its enum of leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ReturnPoint<T, S, const BYTES: usize> {
    /// The states that it left, with their fields.
    pub saved: T,
    /// The first leaf among them.
    pub leaf: S,
    pub domain: Domain,
    /// The reverting states that it left.
    pub left: Set<BYTES>,
    /// The reverting states that it built from outside, and that therefore return here.
    pub entered: Set<BYTES>,
}

impl<T, S, const BYTES: usize> ReturnPoint<T, S, BYTES> {
    #[inline]
    pub const fn new(saved: T, leaf: S, domain: Domain, left: Set<BYTES>, entered: Set<BYTES>) -> Self {
        Self { saved, leaf, domain, left, entered }
    }

    /// Whether one of `seekers` returns here. If so, the states that this point restores seek an older one instead.
    #[inline]
    fn serves(&self, seekers: &mut Set<BYTES>) -> bool {
        let others = seekers.without(self.entered);
        let serves = others != *seekers;
        if serves {
            *seekers = others.with(self.left);
        }
        serves
    }
}

/// At most `DEPTH` return points, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Memory<T, S, const BYTES: usize, const DEPTH: usize> {
    pub points: List<ReturnPoint<T, S, BYTES>, DEPTH>,
}

impl<T, S, const BYTES: usize, const DEPTH: usize> Memory<T, S, BYTES, DEPTH> {
    pub const EMPTY: Self = Self { points: List::EMPTY };

    /// Adds a point, forgetting the oldest if there is no room.
    #[inline]
    pub fn push(&mut self, point: ReturnPoint<T, S, BYTES>) {
        if self.points.is_full() {
            self.points.remove(0);
        }
        self.points.push(point);
    }

    /// Adds a point if a state returns to it, and drops those that no chain of reverts from `holders` leads to.
    #[inline]
    pub fn record(&mut self, point: ReturnPoint<T, S, BYTES>, holders: Set<BYTES>) {
        if point.entered == Set::EMPTY {
            self.prune(holders);
        } else {
            self.prune(holders.without(point.entered).with(point.left));
            self.push(point);
        }
    }

    /// Drops the points that no chain of reverts leads to from `holders`, the states that are active or kept by history.
    #[inline]
    pub fn prune(&mut self, mut holders: Set<BYTES>) {
        self.points.retain_newest_first(|_, point| point.serves(&mut holders));
    }

    /// The newest point for which `test` holds, with its position.
    #[inline]
    pub fn newest(
        &self,
        test: impl Fn(&ReturnPoint<T, S, BYTES>) -> bool,
    ) -> Option<(usize, &ReturnPoint<T, S, BYTES>)> {
        (0..self.points.len())
            .rev()
            .find_map(|index| Some((index, self.points.get(index).filter(|point| test(point))?)))
    }

    /// Where the reverting state numbered `state` returns to.
    #[inline]
    pub fn origin(&self, state: usize) -> Option<(usize, &ReturnPoint<T, S, BYTES>)> {
        self.newest(|point| point.entered.contains(state))
    }

    /// The newest saved states for which `test` holds.
    pub fn saved_mut(&mut self, test: impl Fn(&T) -> bool) -> Option<&mut T> {
        self.points.iter_mut().rev().map(|point| &mut point.saved).find(|saved| test(saved))
    }

    /// Removes the point at `index`, and the newer ones that returning to it undoes.
    #[inline]
    pub fn take(&mut self, index: usize) -> T {
        let taken = self.take_alone(index);
        self.drop_undone(index, taken.domain, Set::EMPTY);
        taken.saved
    }

    /// Removes the point at `index`. The states that it restores get back the points that they had then.
    #[inline]
    pub fn take_alone(&mut self, index: usize) -> ReturnPoint<T, S, BYTES> {
        let Some(taken) = self.points.remove(index) else { super::impossible() };
        for newer in self.points.iter_mut().skip(index) {
            newer.entered = newer.entered.without(taken.left);
        }
        taken
    }

    /// Drops the points within `domain` from `index` on, except those that a chain of reverts from `parked` leads to.
    #[inline]
    pub fn drop_undone(&mut self, index: usize, domain: Domain, mut parked: Set<BYTES>) {
        self.points.retain_newest_first(|position, point| {
            position < index || point.serves(&mut parked) || !domain.contains(point.domain)
        });
    }
}
