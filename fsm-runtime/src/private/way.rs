//! Where a transition leads, and why it may not happen.

use crate::Reason;

/// The state below which a transition leaves everything, as the indices of itself and its last descendant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Domain(pub u16, pub u16);

impl Domain {
    /// Whether `other` is this state or one of its descendants.
    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        self.0 <= other.0 && other.0 <= self.1
    }
}

/// Which of its routes a transition takes, with the first leaf that it leaves and the first that it enters.
#[derive(Clone, Copy)]
pub struct Way<S> {
    pub route: u16,
    pub domain: Domain,
    pub from: S,
    pub to: S,
}

impl<S: Copy> Way<S> {
    /// The value of a variable that is set before it is read.
    #[inline]
    pub const fn none(leaf: S) -> Self {
        Self { route: 0, domain: Domain(0, 0), from: leaf, to: leaf }
    }

    /// The way of a transition that was chosen, and therefore has one.
    #[inline]
    pub fn found(way: Option<Self>) -> Self {
        way.unwrap_or_else(|| super::impossible())
    }
}

/// Passes on each test of a rule, and remembers why the latest one failed.
pub struct Check {
    pub reason: Reason,
    pub alternative: Alternative,
}

/// Which way to match a pattern gives the bindings, counted from the first.
#[derive(Clone, Copy)]
pub struct Alternative(u32);

impl Alternative {
    pub const FIRST: Self = Self(0);

    /// As the guard of a `match` arm, this holds only for that way.
    #[inline(always)]
    pub const fn is_next(&mut self) -> bool {
        self.0 = self.0.wrapping_sub(1);
        self.0 == u32::MAX
    }
}

impl Check {
    #[inline(always)]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub const fn new() -> Self {
        Self { reason: Reason::Unhandled, alternative: Alternative::FIRST }
    }

    #[inline(always)]
    pub const fn guard(&mut self, holds: bool) -> bool {
        self.test(holds, Reason::Guard)
    }

    /// The same, counting the ways to match that it refuses.
    #[inline(always)]
    pub const fn alternative_guard(&mut self, holds: bool) -> bool {
        self.alternative.0 += !holds as u32;
        self.guard(holds)
    }

    #[inline(always)]
    pub const fn allowed(&mut self, is_allowed: bool) -> bool {
        self.test(is_allowed, Reason::Vetoed)
    }

    #[inline(always)]
    pub const fn found<S: Copy>(&mut self, way: Option<Way<S>>) -> Option<Way<S>> {
        self.test(way.is_some(), Reason::NoPrevious);
        way
    }

    #[inline(always)]
    const fn test(&mut self, passes: bool, otherwise: Reason) -> bool {
        if !passes {
            self.reason = otherwise;
        }
        passes
    }
}
