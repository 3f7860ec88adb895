//! Starting, sending, updating and stopping, for every machine.

use super::{Call, Hooks, Machine, Outcome, SendResult};

/// The body of each of a machine's calls, in terms of the hidden methods of [`Run`].
///
/// Two kinds of machine have those as their own methods, which may take a `$marker` after the call, and expand this
/// themselves. Through a trait, an async machine's futures would not be `Send` if the context's type holds a lifetime,
/// as `Vec<&'static str>` does. And a generic machine would have to outlive what its events borrow.
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_drive {
    (__wake($machine:ident, $context:ident, $hooks:ident $(, $marker:path)?) $($wait:tt)*) => {
        if $crate::Machine::__life(&*$machine) == $crate::__private::Life::Unstarted {
            $machine.__start(&mut $crate::__private::call($context, $hooks) $(, $marker)?) $($wait)*;
            $crate::Outcome::Moved
        } else {
            $crate::Outcome::Stayed
        }
    };
    (start_with($machine:ident, $context:ident, $hooks:ident $(, $marker:path)?) $($wait:tt)*) => {{
        let life = $crate::Machine::__life(&*$machine);
        if life == $crate::__private::Life::Running {
            return $crate::Outcome::Stayed;
        }
        if life != $crate::__private::Life::Unstarted {
            $machine.__stop(&mut $crate::__private::call($context, $hooks) $(, $marker)?) $($wait)*;
        }
        $machine.__start(&mut $crate::__private::call($context, $hooks) $(, $marker)?) $($wait)*;
        $crate::Outcome::Moved
    }};
    (send_with($machine:ident, $context:ident, $event:ident, $hooks:ident $(, $marker:path)?) $($wait:tt)*) => {{
        let woken = $crate::__fsm_drive!(__wake($machine, $context, $hooks $(, $marker)?) $($wait)*);
        match $machine.__send(&mut $crate::__private::call($context, $hooks) $(, $marker)?, $event) $($wait)* {
            $crate::__private::Ok(outcome) => $crate::__private::Ok(woken.then(outcome)),
            $crate::__private::Err(rejected) => $crate::__private::Err(rejected),
        }
    }};
    (update_with($machine:ident, $context:ident, $dt:ident, $hooks:ident $(, $marker:path)?) $($wait:tt)*) => {{
        let mut woken = $crate::Outcome::Stayed;
        if $crate::Machine::__life(&*$machine) != $crate::__private::Life::Running {
            woken = $crate::__fsm_drive!(__wake($machine, $context, $hooks $(, $marker)?) $($wait)*);
            if $crate::Machine::__life(&*$machine) != $crate::__private::Life::Running {
                return woken;
            }
        }
        woken.then($machine.__update(&mut $crate::__private::call($context, $hooks) $(, $marker)?, $dt) $($wait)*)
    }};
    (stop_with($machine:ident, $context:ident, $hooks:ident $(, $marker:path)?) $($wait:tt)*) => {{
        let has_entered = $crate::Machine::__life(&*$machine).has_entered();
        $machine.__stop(&mut $crate::__private::call($context, $hooks) $(, $marker)?) $($wait)*;
        if has_entered { $crate::Outcome::Moved } else { $crate::Outcome::Stayed }
    }};
}

/// The calls that take no hooks.
macro_rules! plain_calls {
    ($($async:ident $await:ident)?) => {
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
    };
}

/// Drives a machine from code that is generic over machines. Only `fsm!` implements it.
///
/// `C` is the context: `T` for a lone `&mut T` parameter, `()` for none, the parameter's own type for any other lone
/// parameter, and a tuple of the parameters' types for several.
pub trait Run<C: ?Sized>: Machine {
    /// Enters the initial states, unless the machine is running.
    #[inline]
    fn start_with(&mut self, context: &mut C, hooks: &mut impl Hooks<Self, C>) -> Outcome {
        __fsm_drive!(start_with(self, context, hooks))
    }

    /// Offers an event, and runs to completion.
    ///
    /// # Errors
    /// Hands the event back if no rule takes it.
    #[inline]
    fn send_with<'e>(
        &mut self,
        context: &mut C,
        event: Self::Event<'e>,
        hooks: &mut impl Hooks<Self, C>,
    ) -> SendResult<'e, Self>
    where
        Self: 'e,
    {
        __fsm_drive!(send_with(self, context, event, hooks))
    }

    /// Runs one frame that lasts `dt`.
    #[inline]
    fn update_with(&mut self, context: &mut C, dt: Self::Time, hooks: &mut impl Hooks<Self, C>) -> Outcome {
        __fsm_drive!(update_with(self, context, dt, hooks))
    }

    /// Leaves every active state, innermost first, and finishes.
    #[inline]
    fn stop_with(&mut self, context: &mut C, hooks: &mut impl Hooks<Self, C>) -> Outcome {
        __fsm_drive!(stop_with(self, context, hooks))
    }

    plain_calls!();

    /// Starts the machine if this is its first use.
    #[doc(hidden)]
    #[inline]
    fn __wake(&mut self, context: &mut C, hooks: &mut impl Hooks<Self, C>) -> Outcome {
        __fsm_drive!(__wake(self, context, hooks))
    }

    /// Enters the initial states, and runs to completion.
    #[doc(hidden)]
    fn __start(&mut self, _call: &mut impl Call<Self, C>) {}

    /// Offers an event to a machine that has been started, and runs to completion.
    #[doc(hidden)]
    #[inline]
    fn __send<'e>(&mut self, call: &mut impl Call<Self, C>, event: Self::Event<'e>) -> SendResult<'e, Self>
    where
        Self: 'e,
    {
        call.reject(self, event)
    }

    /// Runs one frame of a running machine.
    #[doc(hidden)]
    #[inline]
    fn __update(&mut self, _call: &mut impl Call<Self, C>, _dt: Self::Time) -> Outcome {
        Outcome::Stayed
    }

    /// Leaves the states that have been entered, and forgets the rest.
    #[doc(hidden)]
    fn __stop(&mut self, _call: &mut impl Call<Self, C>) {}
}

/// Drives an `async machine` from code that is generic over machines. `C` is the context, as for [`Run`].
#[expect(async_fn_in_trait, reason = "the futures are `Send` exactly when what they hold is")]
pub trait RunAsync<C: ?Sized>: Machine {
    /// Enters the initial states, unless the machine is running.
    async fn start_with(&mut self, context: &mut C, hooks: &mut impl Hooks<Self, C>) -> Outcome;

    /// Offers an event, and runs to completion.
    ///
    /// # Errors
    /// Hands the event back if no rule takes it.
    async fn send_with<'e>(
        &mut self,
        context: &mut C,
        event: Self::Event<'e>,
        hooks: &mut impl Hooks<Self, C>,
    ) -> SendResult<'e, Self>
    where
        Self: 'e;

    /// Runs one frame that lasts `dt`.
    async fn update_with(&mut self, context: &mut C, dt: Self::Time, hooks: &mut impl Hooks<Self, C>) -> Outcome;

    /// Leaves every active state, innermost first, and finishes.
    async fn stop_with(&mut self, context: &mut C, hooks: &mut impl Hooks<Self, C>) -> Outcome;

    plain_calls!(async await);
}
