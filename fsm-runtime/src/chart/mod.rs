//! A declaration as static data, and the text and diagrams made from it.

pub(crate) mod active;
mod charted;
mod diagram;
mod path;
mod rows;
mod rule;

pub use charted::Charted;
pub use diagram::Diagram;
pub use path::Path;
pub use rows::{Arrow, ArrowKind, Branch, RuleInfo, StateInfo, StateKind, Trigger};
pub use rule::Rule;

pub use crate::core::Chart;

impl Chart {
    /// The state or node at `index` in [`states`](Self::states).
    ///
    /// # Panics
    /// If there is none.
    pub fn state(&self, index: usize) -> StateInfo {
        StateInfo::parse(index, self.states[index])
    }

    /// The states or nodes in declaration order, each before its descendants. The first is the machine or tree itself.
    pub fn states(&self) -> impl ExactSizeIterator<Item = StateInfo> + DoubleEndedIterator + Clone + use<> {
        self.states.iter().enumerate().map(|(index, row)| StateInfo::parse(index, row))
    }

    /// The rule at `index` in [`rules`](Self::rules).
    ///
    /// # Panics
    /// If there is none.
    pub fn rule(&self, index: usize) -> RuleInfo {
        RuleInfo::parse(index, self.rules[index])
    }

    /// The rules, ordered by their state and then as written. A tree has none.
    pub fn rules(&self) -> impl ExactSizeIterator<Item = RuleInfo> + DoubleEndedIterator + Clone + use<> {
        self.rules.iter().enumerate().map(|(index, row)| RuleInfo::parse(index, row))
    }

    /// The events that a `_` pattern stands for.
    fn wildcard_events(&self) -> impl Iterator<Item = &'static str> + use<> {
        rows::wildcard_events(self.states[0])
    }
}
