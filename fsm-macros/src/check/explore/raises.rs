//! The events that hooks and actions raise.

use super::Trial;
use super::queues::Queued;
use crate::model::{Action, Chart, Code, Hook, List, Rule, StateId, sorted};
use crate::syntax::Frequency;

/// Which states have an `enter` or `exit` hook that raises events.
pub struct Raises {
    on_entry: List<StateId, bool>,
    on_exit: List<StateId, bool>,
}

impl Raises {
    pub fn new(chart: &Chart) -> Self {
        let raises = |hook: &Option<Hook>| hook.as_ref().is_some_and(|hook| any_raises(&hook.actions));
        Self {
            on_entry: chart.states.map(|_, state| raises(&state.enter)),
            on_exit: chart.states.map(|_, state| raises(&state.exit)),
        }
    }

    /// Whether a rule's actions, or the hooks that it runs, can raise an event.
    pub fn may_follow(&self, chart: &Chart, rule: &Rule) -> bool {
        rule.effects().any(|effect| any_raises(&effect.actions))
            || rule.routes().any(|route| {
                route.entered.iter().any(|&state| self.on_entry[state])
                    || chart.lineage_below(route.source, route.domain).any(|state| self.on_exit[state])
                    || chart.changed.as_ref().is_some_and(|hook| any_raises(&hook.actions))
            })
    }
}

fn any_raises(actions: &[Action]) -> bool {
    actions.iter().any(|action| !action.code().raises.is_empty())
}

impl Trial<'_> {
    pub(super) fn run_hook(&mut self, hook: Option<&Hook>) {
        hook.iter().flat_map(|hook| &hook.actions).for_each(|action| self.run_code(action.code()));
    }

    pub(super) fn run_code(&mut self, code: &Code) {
        let are_mixed = |one: &(_, Frequency), other: &(_, Frequency)| one.1 == Frequency::Any && other.1 == one.1;
        for raises in code.raises.chunk_by(are_mixed) {
            self.cost += 1;
            match raises[0] {
                (_, Frequency::AtMostOnce) if !self.choices.flip() => {}
                (event, Frequency::Once | Frequency::AtMostOnce) => self.raise(Queued::Event(event)),
                (_, Frequency::Any) => {
                    self.raise(Queued::Repeated(sorted(raises.iter().map(|&(event, _)| event).collect())));
                }
            }
        }
    }

    pub(super) fn has_overflowed(&self) -> bool {
        self.now.raised.least_events() > self.chart.queues.raised
    }
}
