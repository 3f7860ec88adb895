//! A declaration as static data, and the text and diagrams made from it.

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

/// The states and rules of a machine, or the nodes of a tree.
///
/// It is linked into a program only if the program uses it.
#[derive(Clone, Copy, Debug)]
pub struct Chart {
    // One string per row, because rustc checks a string far faster than a struct literal.
    states: &'static [&'static str],
    rules: &'static [&'static str],
    tick_nanos: u64,
}

impl Chart {
    #[doc(hidden)]
    pub const fn new(tick_nanos: u64, states: &'static [&'static str], rules: &'static [&'static str]) -> Self {
        Self { states, rules, tick_nanos }
    }

    /// The name of the machine or tree.
    pub fn name(&self) -> &'static str {
        self.state(0).name
    }

    /// The length of a tick in nanoseconds, or zero without the `tick` option.
    pub const fn tick_nanos(&self) -> u64 {
        self.tick_nanos
    }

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
