//! Where a transition leads.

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
pub struct Course<S> {
    pub route: u16,
    pub domain: Domain,
    pub from: S,
    pub to: S,
}

impl<S: Copy> Course<S> {
    /// The value of a variable that is set before it is read.
    #[inline]
    pub const fn none(leaf: S) -> Self {
        Self { route: 0, domain: Domain(0, 0), from: leaf, to: leaf }
    }

    /// The course of a transition that was chosen, and therefore has one.
    #[inline]
    pub fn found(course: Option<Self>) -> Self {
        course.unwrap_or_else(|| super::impossible())
    }
}
