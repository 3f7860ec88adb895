//! The last steps of a machine, without a heap.

use core::fmt::{self, Debug, Display, Formatter};

use super::{Step, StepOf};
use crate::{Hooks, Machine};

/// Hooks that keep the last `N` [`Step`]s of machine `M`. It displays them one to a line, oldest first.
pub struct Recorder<M: Machine, const N: usize> {
    ring: [Option<StepOf<M>>; N],
    oldest: usize,
    keeps: fn(&StepOf<M>) -> bool,
}

impl<M: Machine, const N: usize> Recorder<M, N> {
    /// A recorder of every step.
    pub const fn new() -> Self {
        Self::keeping(|_| true)
    }

    /// A recorder of the steps that pass `filter`, such as [`Step::is_change`].
    pub const fn keeping(filter: fn(&StepOf<M>) -> bool) -> Self {
        const { assert!(N > 0, "a `Recorder` needs room for at least one step") };
        Self { ring: [None; N], oldest: 0, keeps: filter }
    }

    /// The steps, oldest first.
    pub fn steps(&self) -> impl DoubleEndedIterator<Item = StepOf<M>> + Clone {
        let (newer, older) = self.ring.split_at(self.oldest);
        older.iter().chain(newer).flatten().copied()
    }

    /// Forgets every step.
    pub const fn clear(&mut self) {
        *self = Self::keeping(self.keeps);
    }

    fn record(&mut self, step: StepOf<M>) {
        if (self.keeps)(&step) {
            self.ring[self.oldest] = Some(step);
            self.oldest = (self.oldest + 1) % N;
        }
    }
}

impl<M: Machine, C: ?Sized, const N: usize> Hooks<M, C> for Recorder<M, N> {
    on_each_step!(|recorder, step| recorder.record(step));
}

impl<M: Machine, const N: usize> Default for Recorder<M, N> {
    fn default() -> Self {
        Self::new()
    }
}

// Deriving would ask for `M: Clone`.
impl<M: Machine, const N: usize> Clone for Recorder<M, N> {
    fn clone(&self) -> Self {
        Self { ..*self }
    }
}

impl<M: Machine, const N: usize> Display for Recorder<M, N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.steps().try_for_each(|step| writeln!(f, "{step}"))
    }
}

impl<M: Machine, const N: usize> Debug for Recorder<M, N> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.steps()).finish()
    }
}
