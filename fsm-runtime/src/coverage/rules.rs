//! Which rules have fired.

use alloc::vec;
use alloc::vec::Vec;
use core::fmt::{self, Debug, Display, Formatter};
use core::marker::PhantomData;

use crate::chart::Rule;
use crate::{Hooks, Machine};

/// Hooks that note which rules of machine `M` fire, in any number of machines. It displays those that never did.
pub struct Coverage<M> {
    fired: Vec<bool>,
    machine: PhantomData<fn(&M)>,
}

impl<M: Machine> Coverage<M> {
    /// Coverage in which no rule has fired.
    pub fn new() -> Self {
        Self { fired: vec![false; M::CHART.rules().len()], machine: PhantomData }
    }

    /// The rules that have not fired, in the chart's order.
    pub fn unfired(&self) -> impl Iterator<Item = Rule> {
        self.fired.iter().enumerate().filter(|(_, fired)| !**fired).map(|(index, _)| Rule::new(M::CHART, index))
    }

    /// Whether every rule has fired.
    pub fn is_complete(&self) -> bool {
        self.unfired().next().is_none()
    }
}

impl<M: Machine, C: ?Sized> Hooks<M, C> for Coverage<M> {
    fn on_rule(&mut self, _: &mut C, rule: usize) {
        self.fired[rule] = true;
    }
}

impl<M: Machine> Default for Coverage<M> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Machine> Display for Coverage<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rules = self.fired.len();
        write!(f, "{} of the {rules} rules of `{}` fired", rules - self.unfired().count(), M::CHART.name())?;
        self.unfired().try_for_each(|rule| write!(f, "\n  never fired: {rule}"))
    }
}

impl<M: Machine> Debug for Coverage<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Coverage").field("unfired", &self.unfired().collect::<Vec<_>>()).finish()
    }
}
