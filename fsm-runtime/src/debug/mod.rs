//! Ready [`Hooks`](crate::Hooks) that show what a machine does.

/// Writes the watching methods of `Hooks<M, C>` as one `$body` that sees each as a [`Step`].
macro_rules! on_each_step {
    (|$this:tt, $step:ident| $body:expr) => {
        on_each_step!(@method on_rule(rule: usize) => Step::Fired($crate::chart::Rule::new(M::CHART, rule)), $this, $step, $body);
        on_each_step!(@method on_exit(state: $crate::hooks::NodeOf<M>) => Step::Exited(state), $this, $step, $body);
        on_each_step!(@method on_enter(state: $crate::hooks::NodeOf<M>) => Step::Entered(state), $this, $step, $body);
        on_each_step!(@method on_change(from: M::State, to: M::State) => Step::Changed { from, to }, $this, $step, $body);
        on_each_step!(@method on_reject(it: &$crate::hooks::RejectedBy<'_, M>) => Step::Rejected(it.into()), $this, $step, $body);
        on_each_step!(@method on_drop(it: &$crate::hooks::RejectedBy<'_, M>) => Step::Dropped(it.into()), $this, $step, $body);
    };
    (@method $name:ident($($arg:ident: $ty:ty),+) => $value:expr, $this:tt, $step:ident, $body:expr) => {
        fn $name(&mut self, _: &mut C, $($arg: $ty),+) {
            let $this = self;
            let $step: $crate::debug::StepOf<M> = $value;
            $body
        }
    };
}

#[cfg(feature = "defmt")]
mod defmt;
#[doc(hidden)]
pub(crate) mod format;
#[cfg(feature = "log")]
mod log;
mod recorder;
mod step;
#[cfg(feature = "tracing")]
mod tracing;

#[cfg(feature = "defmt")]
pub use self::defmt::Defmt;
#[cfg(feature = "log")]
pub use self::log::Log;
pub use self::recorder::Recorder;
pub use self::step::{Refusal, Step, StepOf};
#[cfg(feature = "tracing")]
pub use self::tracing::Tracing;
