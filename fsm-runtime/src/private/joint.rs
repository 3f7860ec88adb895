//! A step in which several regions fire a rule together.

use super::Domain;

/// The rules of one step, in declaration order.
pub struct Chosen<R, const N: usize> {
    rules: [Option<R>; N],
    len: usize,
    offers: usize,
    /// Regions are asked in order, so a new domain can only overlap the latest one.
    latest: Option<Domain>,
}

impl<R: Copy, const N: usize> Chosen<R, N> {
    #[inline]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub const fn new() -> Self {
        Self { rules: [None; N], len: 0, offers: 0, latest: None }
    }

    /// How many regions have chosen a rule, counting those that lost a conflict.
    #[inline]
    pub const fn offers(&self) -> usize {
        self.offers
    }

    /// Adds a rule that may leave everything below any of `domains`, unless an earlier rule leaves some of that too.
    #[inline]
    pub fn offer<const DOMAINS: usize>(&mut self, rule: R, domains: [Option<Domain>; DOMAINS]) {
        self.offers += 1;
        // They all hold the rule's state, so the first in the chart is the outermost.
        if let Some(domain) = domains.into_iter().flatten().min() {
            if self.latest.is_some_and(|latest| latest.contains(domain) || domain.contains(latest)) {
                return;
            }
            self.latest = Some(domain);
        }
        self.rules[self.len] = Some(rule);
        self.len += 1;
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = R> {
        self.rules[..self.len].iter().flatten().copied()
    }

    #[inline]
    pub fn reversed(&self) -> impl Iterator<Item = R> {
        self.iter().rev()
    }

    #[inline]
    pub fn any(&self, test: impl Fn(R) -> bool) -> bool {
        self.iter().any(test)
    }
}
