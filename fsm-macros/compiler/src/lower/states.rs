//! Entering and leaving one state.

use super::{Op, Program};
use crate::model::{FieldId, Kind, ROOT, Signal, StateId};

impl<'c> Program<'c> {
    pub(super) fn entry(&self, id: StateId) -> Vec<Op<'c>> {
        let state = &self.chart.states[id];
        let mut ops = Vec::new();
        ops.extend((state.enter.is_some() || !state.uses.is_empty()).then_some(Op::EnterHook(id)));
        ops.extend((id != ROOT).then_some(Op::TellEnter(id)));
        ops.extend(self.timers[id].iter().copied().map(Op::Arm));
        if state.kind == Kind::Final {
            let is_awaited = |&outer: &StateId| self.signals.contains(&Signal::Done(outer));
            ops.extend(self.chart.completed_by(id).filter(is_awaited).map(Op::Complete));
        }
        ops
    }

    pub(super) fn exit(&self, id: StateId) -> Vec<Op<'c>> {
        let state = &self.chart.states[id];
        let mut ops = Vec::new();
        ops.extend((id != ROOT).then_some(Op::TellExit(id)));
        ops.extend((state.exit.is_some() || !state.uses.is_empty()).then_some(Op::ExitHook(id)));
        let nested =
            state.uses.iter().flat_map(|nested| [Signal::Finished(nested.field), Signal::Failed(nested.field)]);
        ops.extend(nested.chain([Signal::Done(id)]).filter(|signal| self.signals.contains(signal)).map(Op::Cancel));
        ops
    }

    /// The `use`s of a state that a `done` rule waits for.
    pub fn awaited(&self, state: StateId) -> impl Iterator<Item = FieldId> {
        let fields = self.chart.states[state].uses.iter().map(|nested| nested.field);
        fields.filter(|&field| self.signals.contains(&Signal::Finished(field)))
    }
}
