//! A step in which several regions fire a rule together.

use super::Outcome;
use super::{Alternative, Domain};

/// The rules of one step. Each region has a lane, so that generated code needs no loop to find its rule.
pub struct Microstep<const N: usize> {
    pub lanes: [Option<u32>; N],
    pub alternatives: [Alternative; N],
    offers: usize,
    /// Regions are asked in order, so a new domain can only overlap the latest one.
    latest: Option<Domain>,
}

impl<const N: usize> Microstep<N> {
    #[inline]
    #[expect(clippy::new_without_default, reason = "only generated code makes one")]
    pub const fn new() -> Self {
        Self { lanes: [None; N], alternatives: [Alternative::FIRST; N], offers: 0, latest: None }
    }

    /// How many regions have chosen a rule, counting those that lost a conflict.
    #[inline]
    pub const fn offers(&self) -> usize {
        self.offers
    }

    /// Adds a rule that may leave everything below any of `domains`, unless an earlier rule leaves some of that too.
    #[inline]
    pub fn offer<const DOMAINS: usize>(&mut self, lane: usize, rule: u32, domains: [Option<Domain>; DOMAINS]) {
        self.offers += 1;
        // They all hold the rule's state, so the first in the chart is the outermost.
        if let Some(domain) = domains.into_iter().flatten().min() {
            if self.latest.is_some_and(|latest| latest.contains(domain) || domain.contains(latest)) {
                return;
            }
            self.latest = Some(domain);
        }
        self.lanes[lane] = Some(rule);
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.lanes.iter().flatten().copied()
    }

    /// What firing the rules comes to, if each takes the transition that it was offered with.
    #[inline]
    pub const fn outcome(&self) -> Outcome {
        if self.latest.is_some() { Outcome::Moved } else { Outcome::Stayed }
    }
}
