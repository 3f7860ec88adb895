//! The events that hooks and actions raise.

use super::Trial;
use super::situation::Queued;
use crate::model::{Action, Chart, Code, Effect, Hook, List, Rule, StateId};

/// Which states have an `enter` or `exit` hook that raises events.
pub struct Raises {
    on_entry: List<StateId, bool>,
    on_exit: List<StateId, bool>,
}

impl Raises {
    pub fn new(chart: &Chart) -> Self {
        let raises = |hook: &Option<Hook>| hook.as_ref().is_some_and(|hook| any_raises(chart, &hook.actions));
        Self {
            on_entry: chart.states.map(|_, state| raises(&state.enter)),
            on_exit: chart.states.map(|_, state| raises(&state.exit)),
        }
    }

    /// Whether a rule's actions, or the hooks that it runs, can raise an event.
    pub fn may_follow(&self, chart: &Chart, rule: &Rule) -> bool {
        rule.effects().any(|effect| any_raises(chart, &effect.actions))
            || rule.routes().any(|route| {
                route.entered.iter().any(|&state| self.on_entry[state])
                    || chart.lineage_below(route.source, route.domain).any(|state| self.on_exit[state])
                    || chart.changed.as_ref().is_some_and(|hook| any_raises(chart, &hook.actions))
            })
    }
}

fn any_raises(chart: &Chart, actions: &[Action]) -> bool {
    actions.iter().flat_map(|action| chart.scope.code_of(action)).any(|code| !code.raises.is_empty())
}

impl Trial<'_> {
    pub(super) fn run_hook(&mut self, hook: Option<&Hook>) {
        if let Some(hook) = hook {
            self.run_actions(&hook.actions);
        }
    }

    pub(super) fn run_effect(&mut self, effect: &Effect) {
        self.run_actions(&effect.actions);
        effect.target.iter().flat_map(|target| &target.values).for_each(|value| self.run_code(&value.code));
    }

    fn run_actions(&mut self, actions: &[Action]) {
        let scope = &self.chart.scope;
        actions.iter().flat_map(|action| scope.code_of(action)).for_each(|code| self.run_code(code));
    }

    pub(super) fn run_code(&mut self, code: &Code) {
        let may_repeat = code.fragment.may_repeat;
        for &(event, is_certain) in &code.raises {
            self.cost += 1;
            if is_certain || !may_repeat && self.choices.flip() {
                self.now.queue.push(Queued::Event(event));
            }
            // The raises in a loop come in any number and order.
            while !is_certain && may_repeat && !self.has_overflowed() && self.choices.flip() {
                let uncertain: Vec<_> = code.raises.iter().filter(|(_, is_certain)| !is_certain).collect();
                self.now.queue.push(Queued::Event(uncertain[self.choices.pick(uncertain.len())].0));
            }
        }
    }

    pub(super) fn has_overflowed(&self) -> bool {
        let events = self.now.queue.iter().filter(|queued| matches!(queued, Queued::Event(_)));
        events.count() > self.chart.header().options.queue()
    }
}
