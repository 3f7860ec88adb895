//! The fixed-size lists behind raised events, deferred events and the revert memory.

use super::Interval;

/// A list of at most `N` items, oldest first.
///
/// Items shift on removal. The lists are short, and two with equal items then compare equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct List<T, const N: usize> {
    items: [Option<T>; N],
    len: u16,
}

impl<T, const N: usize> List<T, N> {
    pub const EMPTY: Self = Self { items: [const { None }; N], len: 0 };

    #[inline]
    pub const fn len(&self) -> usize {
        self.len as usize
    }

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub const fn is_full(&self) -> bool {
        self.len() == N
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        self.items.get(index)?.as_ref()
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.items[..self.len()].iter().flatten()
    }

    #[inline]
    pub fn iter_mut(&mut self) -> impl DoubleEndedIterator<Item = &mut T> {
        self.items[..self.len as usize].iter_mut().flatten()
    }

    /// Adds an item. The caller has checked that there is room.
    #[inline]
    pub fn push(&mut self, item: T) {
        self.items[self.len()] = Some(item);
        self.len += 1;
    }

    /// Adds an item at `index`. The caller has checked that there is room.
    #[inline]
    pub fn insert(&mut self, index: usize, item: T) {
        self.push(item);
        for next in (index + 1..self.len()).rev() {
            self.items.swap(next - 1, next);
        }
    }

    #[inline]
    pub fn remove(&mut self, index: usize) -> Option<T> {
        let item = self.items.get_mut(index)?.take()?;
        for next in index + 1..self.len() {
            self.items.swap(next - 1, next);
        }
        self.len -= 1;
        Some(item)
    }

    /// Keeps the items for which `keep` holds, asking about the newest first.
    #[inline]
    pub fn retain_newest_first(&mut self, mut keep: impl FnMut(usize, &T) -> bool) {
        for index in (0..self.len()).rev() {
            if self.get(index).is_some_and(|item| !keep(index, item)) {
                self.remove(index);
            }
        }
    }
}

/// Something that waits for the current step to end.
pub enum Queued<E, S> {
    Event(E),
    /// The completion of a state, or of a tree or machine that a state runs.
    Signal(S),
}

/// What arose during one call. It holds `EVENTS` events, and each signal at most once, in `N` places that it goes round.
pub struct Raised<E, S, const EVENTS: usize, const N: usize> {
    places: [Option<Queued<E, S>>; N],
    /// The place of the oldest item, and the one after the newest, before wrapping.
    taken: usize,
    added: usize,
    signals: usize,
    overflowed: bool,
}

impl<E, S: PartialEq, const EVENTS: usize, const N: usize> Raised<E, S, EVENTS, N> {
    pub const EMPTY: Self = Self { places: [const { None }; N], taken: 0, added: 0, signals: 0, overflowed: false };

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.taken == self.added
    }

    /// Whether an event did not fit. The machine panics once the transition that raised it is whole.
    #[inline]
    pub const fn overflowed(&self) -> bool {
        self.overflowed
    }

    #[inline]
    pub fn raise(&mut self, event: E) {
        let signals = if EVENTS == N { 0 } else { self.signals };
        if self.added - self.taken - signals == EVENTS {
            self.overflowed = true;
        } else {
            self.add(Queued::Event(event));
        }
    }

    #[inline]
    pub fn signal(&mut self, signal: S) {
        self.cancel(&signal);
        self.signals += 1;
        self.add(Queued::Signal(signal));
    }

    #[inline]
    pub fn cancel(&mut self, signal: &S) {
        let is_it =
            |&place: &usize| matches!(&self.places[place % N], Some(Queued::Signal(waiting)) if waiting == signal);
        let Some(found) = (self.taken..self.added).find(is_it) else { return };
        for place in found + 1..self.added {
            self.places.swap((place - 1) % N, place % N);
        }
        self.added -= 1;
        self.signals -= 1;
        self.places[self.added % N] = None;
    }

    #[inline]
    pub fn pop(&mut self) -> Option<Queued<E, S>> {
        let item = self.places[self.taken % N].take()?;
        self.taken += 1;
        if EVENTS < N && matches!(item, Queued::Signal(_)) {
            self.signals -= 1;
        }
        // The counts then stay small however long the call runs.
        if self.taken == N {
            (self.taken, self.added) = (0, self.added - N);
        }
        Some(item)
    }

    #[inline]
    fn add(&mut self, item: Queued<E, S>) {
        self.places[self.added % N] = Some(item);
        self.added += 1;
    }
}

/// Counts the steps taken while no time passes.
pub struct Chain {
    steps: u32,
    late: Interval,
}

impl Chain {
    pub const START: Self = Self { steps: 0, late: Interval::ZERO };

    /// Counts a step taken `late` before the end of the frame, and says whether it is past `limit`.
    #[inline]
    pub fn exceeds(&mut self, limit: u32, late: Interval) -> bool {
        if late != self.late {
            *self = Self { steps: 0, late };
        }
        self.steps = self.steps.saturating_add(1);
        self.steps > limit
    }
}
