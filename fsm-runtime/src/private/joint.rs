//! A step in which several regions fire a rule together.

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

/// One region's part in a step.
#[derive(Clone, Copy)]
pub struct Part<R, S> {
    pub rule: R,
    /// Which of the rule's ways it takes.
    pub route: u16,
    /// The first leaf that it leaves.
    pub from: S,
}

/// The parts of a step, in declaration order.
pub struct Chosen<T, const N: usize> {
    parts: [Option<T>; N],
    len: usize,
    /// Regions are asked in order, so a new domain can only overlap the latest one.
    latest: Option<Domain>,
}

impl<T: Copy, const N: usize> Chosen<T, N> {
    pub const EMPTY: Self = Self { parts: [None; N], len: 0, latest: None };

    #[inline]
    pub const fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub const fn push(&mut self, part: T) {
        self.parts[self.len] = Some(part);
        self.len += 1;
    }

    /// Whether a transition below `domain` would leave a state that an earlier region's leaves.
    #[inline]
    pub fn conflicts(&self, domain: Domain) -> bool {
        self.latest.is_some_and(|latest| latest.contains(domain) || domain.contains(latest))
    }

    /// Adds a transition that does not conflict.
    #[inline]
    pub const fn push_transition(&mut self, part: T, domain: Domain) {
        self.latest = Some(domain);
        self.push(part);
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = T> {
        self.parts[..self.len].iter().flatten().copied()
    }

    #[inline]
    pub fn reversed(&self) -> impl Iterator<Item = T> {
        self.iter().rev()
    }
}
