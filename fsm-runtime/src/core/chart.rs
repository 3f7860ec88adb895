//! A declaration as static data. The module `chart` reads its rows.

/// The states and rules of a machine, or the nodes of a tree.
///
/// It is linked into a program only if the program uses it.
#[derive(Clone, Copy, Debug)]
pub struct Chart {
    // One string per row, because rustc checks a string far faster than a struct literal.
    pub(crate) states: &'static [&'static str],
    pub(crate) rules: &'static [&'static str],
    tick_nanos: u64,
}

impl Chart {
    #[doc(hidden)]
    pub const fn new(tick_nanos: u64, states: &'static [&'static str], rules: &'static [&'static str]) -> Self {
        Self { states, rules, tick_nanos }
    }

    /// The name of the machine or tree.
    pub fn name(&self) -> &'static str {
        self.states[0].split('\t').next().unwrap_or_default()
    }

    /// The length of a tick in nanoseconds, or zero without the `tick` option.
    pub const fn tick_nanos(&self) -> u64 {
        self.tick_nanos
    }
}
