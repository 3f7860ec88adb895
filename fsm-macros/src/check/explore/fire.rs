//! Fires chosen rules: all exits, all actions, all entries.

use super::choose::{Chosen, Jump};
use super::queues::Queued;
use super::situation::Phase;
use super::{Step, Trial};
use crate::check::logic::{completion, holds};
use crate::model::{Code, Kind, StateId, Trigger};

impl<'t> Trial<'t> {
    /// Gives the step, and the domain of its first change of state.
    pub(super) fn fire(&mut self, mut chosen: Vec<Chosen<'t>>) -> (Step, Option<StateId>) {
        let step = Step::Rules(chosen.iter().map(|chosen| chosen.rule).collect());
        for &rule in step.rules().iter().filter(|&&rule| matches!(self.chart.rules[rule].trigger, Trigger::After(_))) {
            self.now.spent.insert(self.now.spent.partition_point(|&earlier| earlier < rule), rule);
        }
        if !chosen.iter_mut().all(|chosen| self.attempt(chosen)) {
            chosen.clear();
        }
        let code: Vec<&Code> = chosen.iter().flat_map(Chosen::code).collect();
        let jumps: Vec<_> = chosen.into_iter().filter_map(|chosen| chosen.jump).collect();
        self.transition(&jumps, &code);
        (step, jumps.first().map(|jump| jump.domain))
    }

    /// Runs a rule's `try`, and says whether the step goes on.
    fn attempt(&mut self, chosen: &mut Chosen<'t>) -> bool {
        let rule = &self.chart.rules[chosen.rule];
        let Some(code) = rule.attempt.as_ref().filter(|_| chosen.effect.is_some()) else { return true };
        self.run_code(code);
        if self.choices.flip() {
            let Some(failure) = &rule.failure else { return false };
            *chosen = self.take(chosen.rule, failure).unwrap_or(Chosen { rule: chosen.rule, effect: None, jump: None });
        }
        true
    }

    /// The jumps are in the order of their regions.
    pub(super) fn transition(&mut self, jumps: &[Jump], code: &[&Code]) {
        let (chart, stepper) = (self.chart, self.stepper);
        jumps.iter().rev().for_each(|jump| self.leave(jump));
        code.iter().for_each(|code| self.run_code(code));
        jumps.iter().flat_map(|jump| &jump.entered).for_each(|&state| self.enter(state));
        if chart.has_memory() && self.now.scope.is_none() {
            self.now.remember(stepper, jumps);
            self.now.contest(chart, jumps, self.choices);
            self.blur_memory();
        }
        for _ in jumps {
            self.run_hook(chart.changed.as_ref());
            self.now.deferred.offer_again();
        }
        self.now.tries_always = stepper.has_always;
    }

    fn leave(&mut self, jump: &Jump) {
        let chart = self.chart;
        for &id in jump.left.iter().rev() {
            let state = &chart.states[id];
            self.run_hook(state.exit.as_ref());
            if (state.has_history || state.has_deep_history) && self.now.scope.is_none() {
                let mut below = self.now.active_below(chart, id).to_vec();
                below.retain(|&inner| state.has_deep_history || chart.states[inner].parent == Some(id));
                self.now.history.insert(id, below);
            }
        }
        let stays = |state| !chart.is_below(state, jump.domain);
        self.now.active.retain(|&state| stays(state));
        self.now.spent.retain(|&rule| stays(chart.rules[rule].source));
        self.now.raised.cancel_done(|state| !stays(state));
    }

    pub(super) fn enter(&mut self, id: StateId) {
        let (chart, state) = (self.chart, &self.chart.states[id]);
        self.now.active.insert(self.now.active.partition_point(|&earlier| earlier < id), id);
        self.now.history.remove(&id);
        self.run_hook(state.enter.as_ref());
        if state.kind != Kind::Final || chart.finishes(id) {
            return;
        }
        let is_in_scope = |&outer: &StateId| self.now.scope.is_none_or(|scope| chart.is_within(outer, scope));
        for outer in chart.completed_by(id).take_while(is_in_scope).collect::<Vec<_>>() {
            if !chart.is_parallel(outer) || holds(&completion(chart, outer), &self.now.active) {
                self.now.raised.cancel_done(|state| state == outer);
                self.raise(Queued::Done(outer));
            }
        }
    }

    /// Nothing runs in a finished machine, so all that it held is forgotten.
    pub(super) fn forget_if_finished(&mut self) {
        if self.now.is_finished(self.chart) {
            let (active, scope) = (std::mem::take(&mut self.now.active), self.now.scope);
            self.now = super::Situation { active, scope, phase: Phase::Return, ..Default::default() };
        }
    }
}
