//! Output through the `log` crate.

use log::Level;

use super::Step;
use crate::{Hooks, Machine};

/// Hooks that log each [`Step`] with the target `fsm`: dropped events at `warn`, changes at `info`, rules and
/// rejections at `debug`, and exits and entries at `trace`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Log;

impl<M: Machine, C: ?Sized> Hooks<M, C> for Log {
    on_each_step!(|_, step| {
        let level = match step {
            Step::Dropped(_) => Level::Warn,
            Step::Changed { .. } => Level::Info,
            Step::Fired(_) | Step::Rejected(_) => Level::Debug,
            Step::Exited(_) | Step::Entered(_) => Level::Trace,
        };
        log::log!(target: "fsm", level, "{}: {step}", M::CHART.name());
    });
}
