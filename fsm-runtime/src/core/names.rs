//! How states and events identify themselves.

use core::fmt::{self, Debug, Display, Formatter};
use core::hash::Hash;

/// A state or event, which knows the name it was declared with.
pub trait Named {
    /// The name in the declaration.
    fn name(&self) -> &'static str;
}

/// A machine's enum of leaf states, or of groups.
pub trait StateSet: Named + Copy + Ord + Hash + Debug + Display + Send + Sync + 'static {
    /// Every variant, in declaration order.
    const ALL: &'static [Self];
    #[doc(hidden)]
    const NAMES: &'static [&'static str];

    /// This variant's position in [`ALL`](Self::ALL).
    fn index(self) -> usize;
}

impl<S: StateSet> Named for S {
    fn name(&self) -> &'static str {
        S::NAMES[self.index()]
    }
}

/// Any state of a machine, with or without children.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Node<S, G> {
    /// A state without children.
    Leaf(S),
    /// A state with children.
    Group(G),
}

impl<S: StateSet> From<S> for Node<S, NoGroup> {
    #[inline]
    fn from(leaf: S) -> Self {
        Self::Leaf(leaf)
    }
}

impl<S: Named, G: Named> Named for Node<S, G> {
    fn name(&self) -> &'static str {
        match self {
            Self::Leaf(leaf) => leaf.name(),
            Self::Group(group) => group.name(),
        }
    }
}

impl<S: Named, G: Named> Display for Node<S, G> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The groups of a flat machine: there are none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum NoGroup {}

impl Display for NoGroup {
    fn fmt(&self, _: &mut Formatter<'_>) -> fmt::Result {
        match *self {}
    }
}

impl StateSet for NoGroup {
    const ALL: &'static [Self] = &[];
    const NAMES: &'static [&'static str] = &[];

    fn index(self) -> usize {
        match self {}
    }
}

/// The error from parsing text that is not the name of a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct UnknownState {
    expected: &'static [&'static str],
}

impl Display for UnknownState {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("unknown state; expected one of:")?;
        self.expected.iter().try_for_each(|name| write!(f, " {name}"))
    }
}

impl core::error::Error for UnknownState {}

/// Finds the variant called `text`.
pub fn parse_state<S: StateSet>(text: &str) -> Result<S, UnknownState> {
    let index = S::NAMES.iter().position(|name| *name == text);
    index.map(|index| S::ALL[index]).ok_or(UnknownState { expected: S::NAMES })
}
