//! Builds a machine's context from an agent's data and the world.

use crate::{Outcome, Run, SendResult};

/// A machine that a [`Crowd`](super::Crowd) can call by itself, given an agent's data `D` and a world `W`.
///
/// | The machine's context | `W` |
/// | --- | --- |
/// | none, with `()` as the data | `()` |
/// | `(data: &mut D)` | `()` |
/// | `(data: &mut D, world: &World)` | `&World` |
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be called with an agent's `{D}` and the world `{W}`",
    note = "the world is `()` for the context `(&mut Data)`, and `&world` for `(&mut Data, &World)`",
    note = "for any other context, call the machine yourself in `Crowd::for_each` or after `Crowd::get_mut`"
)]
pub trait Agent<D, W>: crate::Machine {
    /// [`Run::send`], with the context put together.
    ///
    /// # Errors
    /// Hands the event back if no rule takes it.
    fn send_in<'e>(&mut self, data: &mut D, world: W, event: Self::Event<'e>) -> SendResult<'e, Self>
    where
        Self: 'e;

    /// [`Run::update`], with the context put together.
    fn update_in(&mut self, data: &mut D, world: W, dt: Self::Time) -> Outcome;

    /// [`Run::stop`], with the context put together.
    fn stop_in(&mut self, data: &mut D, world: W) -> Outcome;
}

/// Writes each method of `Agent` as a call with `$context`.
macro_rules! with_context {
    (|$data:ident, $world:tt: $ty:ty| $context:expr) => {
        #[inline]
        fn send_in<'e>(&mut self, $data: &mut D, $world: $ty, event: Self::Event<'e>) -> SendResult<'e, Self>
        where
            Self: 'e,
        {
            self.send($context, event)
        }

        #[inline]
        fn update_in(&mut self, $data: &mut D, $world: $ty, dt: Self::Time) -> Outcome {
            self.update($context, dt)
        }

        #[inline]
        fn stop_in(&mut self, $data: &mut D, $world: $ty) -> Outcome {
            self.stop($context)
        }
    };
}

impl<M: Run<D>, D> Agent<D, ()> for M {
    with_context!(|data, _: ()| data);
}

impl<'w, M: for<'d> Run<(&'d mut D, &'w W)>, D, W: ?Sized> Agent<D, &'w W> for M {
    with_context!(|data, world: &'w W| &mut (data, world));
}
