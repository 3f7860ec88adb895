//! Hooks and actions, and the events that they raise.

use super::{Panic, Queued, Run};
use crate::chart::{Effect, Event, Manner, StateId, Statement};
use crate::print::action_name;

impl Run<'_> {
    /// Runs a hook, or a list of actions, that is written in `state`.
    pub(super) fn perform<'e>(&mut self, effects: impl IntoIterator<Item = &'e Effect>, state: StateId, bound: &[u32]) {
        for effect in effects {
            match effect {
                Effect::Tally => self.world.effect("tally", &[]),
                Effect::Block { label, statements } => {
                    self.world.effect(label, &self.seen(state, bound));
                    for (owner, index) in self.chart.scope(state) {
                        self.machine.fields.entry(owner).or_default()[index] += 1;
                    }
                    self.execute(statements);
                }
                Effect::Call { action, argument } => {
                    if self.execute(argument) {
                        self.world.effect(&action_name(*action), &[]);
                        self.execute(&self.chart.actions[*action]);
                    }
                }
            }
        }
    }

    /// Says whether the statements ran to their end, rather than to a `return`.
    pub(super) fn execute(&mut self, statements: &[Statement]) -> bool {
        for &statement in statements {
            // Nothing after an overflow matters, and the search would try every way through it.
            if self.machine.panic.is_some() {
                return false;
            }
            match statement {
                Statement::Return if self.world.raises() => {}
                Statement::Return => return false,
                Statement::Raise(event, manner) => (0..self.times(manner)).for_each(|_| self.raise(event, manner)),
            }
        }
        true
    }

    fn times(&mut self, manner: Manner) -> u32 {
        match manner {
            Manner::Plain => 1,
            Manner::If => self.world.raises().into(),
            Manner::Loop | Manner::Closure => self.world.repeats(),
            Manner::Macro(times) => self.world.expands(times),
        }
    }

    fn raise(&mut self, event: Event, manner: Manner) {
        let waiting = self.machine.queue.iter().filter(|queued| matches!(queued, Queued::Raised(_))).count();
        if waiting < self.chart.options.queue {
            self.machine.queue.push_back(Queued::Raised(event));
        } else {
            self.machine.panic.get_or_insert(Panic::Overflow(manner));
        }
    }
}
