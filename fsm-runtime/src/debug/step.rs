//! What a machine did, as a small `Copy` value.

use core::fmt::{self, Display, Formatter};

use crate::chart::Rule;
use crate::{Machine, Named, Node, Reason, Rejected, StateSet};

/// A [`Step`] of machine `M`.
pub type StepOf<M> = Step<<M as Machine>::State, <M as Machine>::Group>;

/// One call to a machine's [`Hooks`](crate::Hooks). `S` is its enum of leaves, and `G` of groups.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step<S, G> {
    /// A rule fired.
    Fired(Rule),
    /// A state was left.
    Exited(Node<S, G>),
    /// A state was entered.
    Entered(Node<S, G>),
    /// A transition was completed.
    Changed {
        /// The first leaf that it left.
        from: S,
        /// The first leaf that it entered.
        to: S,
    },
    /// `send` handed an event back.
    Rejected(Refusal<S>),
    /// A raised or deferred event was dropped.
    Dropped(Refusal<S>),
}

impl<S, G> Step<S, G> {
    /// Whether it is [`Changed`](Self::Changed).
    pub const fn is_change(&self) -> bool {
        matches!(self, Self::Changed { .. })
    }
}

impl<S: StateSet, G: StateSet> Display for Step<S, G> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fired(rule) => write!(f, "rule {rule}"),
            Self::Exited(state) => write!(f, "exit {state}"),
            Self::Entered(state) => write!(f, "enter {state}"),
            Self::Changed { from, to } => write!(f, "{from} -> {to}"),
            Self::Rejected(refusal) => write!(f, "rejected {refusal}"),
            Self::Dropped(refusal) => write!(f, "dropped {refusal}"),
        }
    }
}

/// A [`Rejected`] without the event's payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal<S> {
    /// The event's name.
    pub event: &'static str,
    /// The state that the machine was in.
    pub state: S,
    /// Why the event was not taken.
    pub reason: Reason,
}

impl<E: Named, S: Copy, X> From<&Rejected<E, S, X>> for Refusal<S> {
    fn from(rejected: &Rejected<E, S, X>) -> Self {
        Self { event: rejected.event().name(), state: rejected.state(), reason: rejected.reason() }
    }
}

impl<S: Display> Display for Refusal<S> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{} in {}: {}", self.event, self.state, self.reason)
    }
}
