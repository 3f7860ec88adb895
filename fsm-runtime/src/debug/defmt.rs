//! Output through the `defmt` crate, with no use of `core::fmt`.

use defmt::{debug, info, trace, warn};

use super::{Refusal, Step, StepOf};
use crate::{Hooks, Machine, Named};

/// Hooks that log each [`Step`] with `defmt`: dropped events at `warn`, changes at `info`, rules and rejections at
/// `debug`, and exits and entries at `trace`. `DEFMT_LOG=fsm_runtime=info` chooses the level.
#[derive(Clone, Copy, Debug, Default)]
pub struct Defmt;

impl<M: Machine, C: ?Sized> Hooks<M, C> for Defmt {
    on_each_step!(|_, step| emit::<M>(step));
}

fn emit<M: Machine>(step: StepOf<M>) {
    let name = || M::CHART.name();
    match step {
        Step::Fired(rule) => debug!("{=str}: rule {=usize} in {=str}", name(), rule.info().index, rule.source()),
        Step::Exited(state) => trace!("{=str}: exit {=str}", name(), state.name()),
        Step::Entered(state) => trace!("{=str}: enter {=str}", name(), state.name()),
        Step::Changed { from, to } => info!("{=str}: {=str} -> {=str}", name(), from.name(), to.name()),
        Step::Rejected(Refusal { event, state, reason }) => {
            debug!("{=str}: rejected {=str} in {=str}: {}", name(), event, state.name(), reason);
        }
        Step::Dropped(Refusal { event, state, reason }) => {
            warn!("{=str}: dropped {=str} in {=str}: {}", name(), event, state.name(), reason);
        }
    }
}
