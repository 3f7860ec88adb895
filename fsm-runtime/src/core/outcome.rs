//! What a call on a machine or tree reports.

use core::convert::Infallible;
use core::error::Error;
use core::fmt::{self, Debug, Display, Formatter};

use super::Named;

/// What a call did to the machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Outcome {
    /// At least one state was left or entered.
    Moved,
    /// No state was left or entered.
    Stayed,
    /// A `defer` rule kept the event for later.
    Deferred,
}

impl Outcome {
    /// The outcome of a call that did `self` and then `next`.
    #[inline]
    #[must_use]
    pub const fn then(self, next: Self) -> Self {
        match (self, next) {
            (Self::Deferred, _) | (_, Self::Deferred) => Self::Deferred,
            (Self::Stayed, Self::Stayed) => Self::Stayed,
            _ => Self::Moved,
        }
    }
}

/// The result of updating a behaviour tree, or one of its nodes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub enum Status {
    /// It needs more frames.
    Running,
    /// It has finished and reached its goal.
    Success,
    /// It has finished without reaching its goal.
    Failure,
}

/// Why a machine did not take an event or a [`Request`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Reason {
    /// No active state has a rule that matches it.
    Unhandled,
    /// The last rule that matched has a false guard.
    Guard,
    /// The validator or a hook vetoed the last rule that matched.
    Vetoed,
    /// The machine is in a top-level final state, or was stopped.
    Finished,
    /// A rule defers it, but the queue of deferred events is full.
    QueueFull,
    /// The rule's `try` gave an error.
    Failed,
    /// A revert has nothing to return to.
    NoPrevious,
    /// A `move` was cut short. `start` recovers the machine.
    Poisoned,
}

impl Display for Reason {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unhandled => "no rule takes it",
            Self::Guard => "its guard is false",
            Self::Vetoed => "the transition was vetoed",
            Self::Finished => "the machine has finished",
            Self::QueueFull => "the queue of deferred events is full",
            Self::Failed => "its `try` failed",
            Self::NoPrevious => "there is no state to return to",
            Self::Poisoned => "a `move` was cut short; call `start` to recover",
        })
    }
}

impl Error for Reason {}

/// What a rejected `goto` or `revert` call asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Request<S> {
    /// `goto`, with its target.
    Goto(S),
    /// `revert`.
    Revert,
}

impl<S> Named for Request<S> {
    fn name(&self) -> &'static str {
        match self {
            Self::Goto(_) => "goto",
            Self::Revert => "revert",
        }
    }
}

/// An event `E` that a machine did not take in state `S`. `X` is the machine's `error` type.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Rejected<E, S, X = Infallible> {
    event: E,
    state: S,
    reason: Reason,
    error: Option<X>,
}

impl<E, S, X> Rejected<E, S, X> {
    /// Hands `event` back for `reason`.
    #[inline]
    pub const fn new(event: E, state: S, reason: Reason) -> Self {
        Self { event, state, reason, error: None }
    }

    /// Hands `event` back because a `try` gave `error`.
    #[inline]
    pub const fn failed(event: E, state: S, error: X) -> Self {
        Self { event, state, reason: Reason::Failed, error: Some(error) }
    }

    /// Why the event was not taken.
    pub const fn reason(&self) -> Reason {
        self.reason
    }

    /// The state that the machine was in, and still is.
    pub const fn state(&self) -> S
    where
        S: Copy,
    {
        self.state
    }

    /// The event.
    pub const fn event(&self) -> &E {
        &self.event
    }

    /// The error from `try`, if the reason is [`Reason::Failed`].
    pub const fn error(&self) -> Option<&X> {
        self.error.as_ref()
    }

    /// Takes the event back, with its payload whole.
    pub fn into_event(self) -> E {
        self.event
    }

    /// Takes the error from `try`, if the reason is [`Reason::Failed`].
    pub fn into_error(self) -> Option<X> {
        self.error
    }

    /// Takes both the event and the error.
    pub fn into_parts(self) -> (E, Option<X>) {
        (self.event, self.error)
    }
}

// Written by hand so that payloads need no `Debug`.
impl<E: Named, S: Named, X: Debug> Debug for Rejected<E, S, X> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Rejected");
        out.field("event", &format_args!("{}", self.event.name()));
        out.field("state", &format_args!("{}", self.state.name()));
        out.field("reason", &self.reason);
        if let Some(error) = &self.error {
            out.field("error", error);
        }
        out.finish()
    }
}

impl<E: Named, S: Named, X: Debug> Display for Rejected<E, S, X> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` was rejected in state `{}`: {}", self.event.name(), self.state.name(), self.reason)?;
        self.error.iter().try_for_each(|error| write!(f, ": {error:?}"))
    }
}

impl<E: Named, S: Named, X: Debug> Error for Rejected<E, S, X> {}

#[cfg(feature = "defmt")]
impl<S: Named> defmt::Format for Request<S> {
    fn format(&self, f: defmt::Formatter<'_>) {
        match self {
            Self::Goto(state) => defmt::write!(f, "Goto({=str})", state.name()),
            Self::Revert => defmt::write!(f, "Revert"),
        }
    }
}

#[cfg(feature = "defmt")]
impl<E: Named, S: Named, X: defmt::Format> defmt::Format for Rejected<E, S, X> {
    fn format(&self, f: defmt::Formatter<'_>) {
        defmt::write!(
            f,
            "`{=str}` was rejected in state `{=str}`: {}",
            self.event.name(),
            self.state.name(),
            self.reason
        );
        if let Some(error) = &self.error {
            defmt::write!(f, ": {}", error);
        }
    }
}
