//! Output through the `tracing` crate.

use tracing::{debug, info, trace, warn};

use super::{Refusal, Step, StepOf};
use crate::{Hooks, Machine, Named};

/// Hooks that emit each [`Step`] as a `tracing` event with the target `fsm`: dropped events at `WARN`, changes at
/// `INFO`, rules and rejections at `DEBUG`, and exits and entries at `TRACE`.
///
/// The fields are `machine` and, where they apply, `rule`, `state`, `from`, `to`, `event` and `reason`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tracing;

impl<M: Machine, C: ?Sized> Hooks<M, C> for Tracing {
    on_each_step!(|_, step| emit::<M>(step));
}

fn emit<M: Machine>(step: StepOf<M>) {
    // The macros evaluate a field only if the event is enabled.
    let name = || M::CHART.name();
    match step {
        Step::Fired(rule) => debug!(target: "fsm", machine = name(), %rule, "rule"),
        Step::Exited(state) => trace!(target: "fsm", machine = name(), state = state.name(), "exit"),
        Step::Entered(state) => trace!(target: "fsm", machine = name(), state = state.name(), "enter"),
        Step::Changed { from, to } => {
            info!(target: "fsm", machine = name(), from = from.name(), to = to.name(), "change")
        }
        Step::Rejected(Refusal { event, state, reason }) => {
            debug!(target: "fsm", machine = name(), event, state = state.name(), ?reason, "rejected");
        }
        Step::Dropped(Refusal { event, state, reason }) => {
            warn!(target: "fsm", machine = name(), event, state = state.name(), ?reason, "dropped");
        }
    }
}
