//! How many raised and deferred events can wait.

use std::collections::BTreeSet;

use super::{Action, Chart, EventId, Hook, Queues, Route, Rule, StateId, Trigger};
use crate::limits;
use crate::syntax::Frequency;

/// The size of a queue that the `queue` option does not set.
const SMALL: usize = 8;
/// The least size where the macro cannot tell that `SMALL` is enough.
const LARGE: usize = 64;

impl<'a> Chart<'a> {
    pub(super) fn size_queues(&self) -> Queues {
        if let Some(&size) = self.header().options.queue.as_deref() {
            return Queues { raised: size, deferred: size };
        }
        let events: BTreeSet<EventId> = self.all_raises().map(|&(event, _)| event).collect();
        let raised = if self.raises { self.raised_size(&events) } else { SMALL };
        // A burst of raised events may all be deferred.
        let deferred = if events.into_iter().any(|event| self.can_defer(event)) { raised } else { SMALL };
        Queues { raised, deferred }
    }

    fn raised_size(&self, events: &BTreeSet<EventId>) -> usize {
        let has_raises = |&state: &StateId| hooks(self, state).into_iter().any(|hook| count_in(hook) > 0);
        let raising: Vec<StateId> = self.states.ids().filter(has_raises).collect();
        // Counting along each route would take too long, so all that could run is added up.
        if raising.len() > LARGE {
            return self.all_raises().count().min(limits::CAPACITY);
        }
        let per_rule: Vec<(&Rule, usize)> =
            self.rules.iter().map(|rule| (rule, self.count_of(rule, &raising))).collect();
        let is_shared_step = self.groups().any(|state| self.is_parallel(state));
        let most_of = |counts: &dyn Fn(&Rule) -> bool| {
            let counts = per_rule.iter().filter(|(rule, _)| counts(rule)).map(|&(_, count)| count);
            if is_shared_step { counts.sum() } else { counts.max().unwrap_or(0) }
        };
        let in_hooks: usize = raising.iter().flat_map(|&state| hooks(self, state)).map(count_in).sum();
        let at_once = most_of(&|_| true).max(in_hooks + count_in(&self.changed));

        let grows = self.all_raises().any(|&(_, frequency)| frequency == Frequency::Any)
            // These fire without taking an event out of the queue.
            || most_of(&|rule| matches!(rule.trigger, Trigger::Always | Trigger::Signal(_))) > 0
            || events.iter().any(|&event| most_of(&|rule| rule.matches(event)) > 1);
        if grows || at_once > SMALL { at_once.clamp(LARGE, limits::CAPACITY) } else { SMALL }
    }

    /// The most raises that run when a rule fires. `raising` are the states whose hooks have any.
    fn count_of(&self, rule: &Rule, raising: &[StateId]) -> usize {
        let along = |route: &Route| {
            let left = raising.iter().filter(|&&state| self.may_leave(route, state));
            let entered = raising.iter().filter(|&&state| self.may_enter(route, state));
            let exits: usize = left.map(|&state| count_in(&self.states[state].exit)).sum();
            let entries: usize = entered.map(|&state| count_in(&self.states[state].enter)).sum();
            exits + entries + count_in(&self.changed)
        };
        let own: usize = rule.code().map(|code| code.raises.len()).sum();
        own + rule.routes().map(along).max().unwrap_or(0)
    }

    fn all_raises(&self) -> impl Iterator<Item = &(EventId, Frequency)> {
        let hooks = self.states.ids().flat_map(|state| hooks(self, state)).chain([&self.changed]).flatten();
        let in_hooks = hooks.flat_map(|hook| &hook.actions).map(Action::code);
        in_hooks.chain(self.rules.iter().flat_map(Rule::code)).flat_map(|code| &code.raises)
    }
}

fn hooks<'c, 'a>(chart: &'c Chart<'a>, state: StateId) -> [&'c Option<Hook<'a>>; 4] {
    let state = &chart.states[state];
    [&state.enter, &state.exit, &state.update, &state.blend]
}

fn count_in(hook: &Option<Hook>) -> usize {
    hook.iter().flat_map(|hook| &hook.actions).map(|action| action.code().raises.len()).sum()
}
