//! One frame's walk over the `when` rules.

use super::Outcome;

/// How far the walk has come. It visits the active states in declaration order.
pub struct Cursor {
    pub outcome: Outcome,
    /// The states before this index in the chart are done with for this frame.
    next: usize,
    /// Whether any state may have changed since the walk last looked.
    is_stale: bool,
}

impl Cursor {
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub const fn new() -> Self {
        Self { outcome: Outcome::Stayed, next: 0, is_stale: false }
    }

    #[inline(always)]
    pub const fn reaches(&self, state: usize) -> bool {
        !self.is_stale && self.next <= state
    }

    /// Notes a step that changed nothing from `next` on.
    #[inline(always)]
    pub const fn skip_to(&mut self, next: usize, step: Outcome) {
        self.next = next;
        self.outcome = self.outcome.then(step);
    }

    /// Notes a step that may have changed anything.
    #[inline(always)]
    pub const fn restart_at(&mut self, next: usize, step: Outcome) {
        self.skip_to(next, step);
        self.is_stale = true;
    }

    #[inline(always)]
    pub const fn restarts(&mut self) -> bool {
        core::mem::replace(&mut self.is_stale, false)
    }
}
