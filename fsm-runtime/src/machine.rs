//! The traits that every machine implements.

use core::fmt::Debug;

use crate::chart::Chart;
use crate::{Hooks, Named, Outcome, Rejected, StateSet, Time};

/// What sending an event to a machine `M` returns.
pub type SendResult<'e, M> =
    Result<Outcome, Rejected<<M as Machine>::Event<'e>, <M as Machine>::State, <M as Machine>::Error>>;

/// The part of a machine that needs no context. [`Run`] and [`RunAsync`] drive it.
pub trait Machine: Sized {
    /// The enum of leaf states.
    type State: StateSet;
    /// The enum of states that have children, or [`NoGroup`](crate::NoGroup).
    type Group: StateSet;
    /// The enum of events. `'e` is the lifetime of borrowed payloads.
    type Event<'e>: Named
    where
        Self: 'e;
    /// The `error` option's type, or [`Infallible`](core::convert::Infallible).
    type Error: Debug;
    /// The type of `dt`.
    type Time: Time;
    /// An array with an element for each parameter of the context.
    #[doc(hidden)]
    type Parameters;

    /// The declaration, as data.
    const CHART: &'static Chart;

    /// The active leaf; with regions, the first.
    fn state(&self) -> Self::State;

    /// Every active leaf, in declaration order.
    fn states(&self) -> impl Iterator<Item = Self::State>;

    /// Whether the machine is in a top-level final state, or was stopped.
    fn is_done(&self) -> bool;

    /// The time until the next timer is due.
    fn next_deadline(&self) -> Option<Self::Time> {
        None
    }
}

/// Declares the sync and async traits from one list of methods.
macro_rules! run_trait {
    ($(#[$attr:meta])* $name:ident $($async:ident $await:ident)?) => {
        $(#[$attr])*
        ///
        /// `C` is the context: `T` for a lone `&mut T` parameter, `()` for none, the parameter's own type for any
        /// other lone parameter, and a tuple of the parameters' types for several.
        pub trait $name<C: ?Sized>: Machine {
            /// Enters the initial states, unless the machine is running.
            $($async)? fn start_with(&mut self, context: &mut C, hooks: &mut impl Hooks<Self, C>) -> Outcome;

            /// Offers an event, and runs to completion.
            ///
            /// # Errors
            /// Hands the event back if no rule takes it.
            $($async)? fn send_with<'e>(
                &mut self,
                context: &mut C,
                event: Self::Event<'e>,
                hooks: &mut impl Hooks<Self, C>,
            ) -> SendResult<'e, Self>
            where
                Self: 'e;

            /// Runs one frame that lasts `dt`.
            $($async)? fn update_with(
                &mut self,
                context: &mut C,
                dt: Self::Time,
                hooks: &mut impl Hooks<Self, C>,
            ) -> Outcome;

            /// Leaves every active state, innermost first, and finishes.
            $($async)? fn stop_with(&mut self, context: &mut C, hooks: &mut impl Hooks<Self, C>) -> Outcome;

            /// [`start_with`](Self::start_with), without hooks.
            #[inline]
            $($async)? fn start(&mut self, context: &mut C) -> Outcome {
                self.start_with(context, &mut ())$(.$await)?
            }

            /// [`send_with`](Self::send_with), without hooks.
            ///
            /// # Errors
            /// Hands the event back if no rule takes it.
            #[inline]
            $($async)? fn send<'e>(&mut self, context: &mut C, event: Self::Event<'e>) -> SendResult<'e, Self>
            where
                Self: 'e,
            {
                self.send_with(context, event, &mut ())$(.$await)?
            }

            /// [`update_with`](Self::update_with), without hooks.
            #[inline]
            $($async)? fn update(&mut self, context: &mut C, dt: Self::Time) -> Outcome {
                self.update_with(context, dt, &mut ())$(.$await)?
            }

            /// [`stop_with`](Self::stop_with), without hooks.
            #[inline]
            $($async)? fn stop(&mut self, context: &mut C) -> Outcome {
                self.stop_with(context, &mut ())$(.$await)?
            }
        }
    };
}

run_trait! {
    /// Drives a machine from code that is generic over machines.
    Run
}

run_trait! {
    /// Drives an `async machine` from code that is generic over machines.
    #[expect(async_fn_in_trait, reason = "the futures are `Send` exactly when what they hold is")]
    RunAsync async await
}
