//! Interprets the operations of the rules that were chosen.

use super::choose::{Chosen, Jump, Taken};
use super::queues::Queued;
use super::situation::Sequel;
use super::{Cause, Trial};
use crate::check::logic::{completion, holds};
use crate::lower::{Op, Phase};
use crate::model::{Code, ROOT, Signal, StateId, Trigger, sorted};
use crate::syntax::Frequency;

impl<'t> Trial<'t> {
    pub(super) fn start(&mut self) {
        let transition = &self.program.start;
        self.now.active.push(ROOT);
        let jump = self.follow(transition, 0);
        self.interpret(&[Taken { transition, jump }]);
    }

    /// Gives the step, and the domain of its first change of state.
    pub(super) fn fire(&mut self, mut chosen: Vec<Chosen<'t>>) -> (Cause, Option<StateId>) {
        let cause = Cause::Rules(chosen.iter().map(|chosen| chosen.rule).collect());
        for &rule in cause.rules().iter().filter(|&&rule| matches!(self.chart.rules[rule].trigger, Trigger::After(_))) {
            self.now.spent.insert(self.now.spent.partition_point(|&earlier| earlier < rule), rule);
        }
        if !chosen.iter_mut().all(|chosen| self.attempt(chosen)) {
            chosen.clear();
        }
        let domain = self.step(chosen.into_iter().filter_map(|chosen| chosen.taken).collect());
        (cause, domain)
    }

    /// Runs a rule's `try`, and says whether the step goes on.
    fn attempt(&mut self, chosen: &mut Chosen<'t>) -> bool {
        let attempt = self.chart.rules[chosen.rule].attempt.as_ref();
        let Some(code) = attempt.filter(|_| chosen.taken.is_some()) else { return true };
        self.run_code(code);
        if self.choices.flip() {
            let Some(failure) = &self.program.rules[chosen.rule].failure else { return false };
            chosen.taken = self.take(failure);
        }
        true
    }

    /// Runs transitions that are in the order of their regions, and gives the domain of the first that moves.
    pub(super) fn step(&mut self, taken: Vec<Taken<'t>>) -> Option<StateId> {
        self.interpret(&taken);
        let jumps: Vec<Jump> = taken.into_iter().filter_map(|taken| taken.jump).collect();
        if self.chart.has_memory() && self.now.scope.is_none() {
            self.now.remember(self.stepper, &jumps);
            self.now.contest(self.chart, &jumps, self.choices);
            self.blur_memory();
        }
        jumps.first().map(|jump| jump.domain)
    }

    fn interpret(&mut self, taken: &[Taken<'t>]) {
        for phase in Phase::ALL {
            for index in 0..taken.len() {
                let Taken { transition, jump } =
                    &taken[if phase == Phase::Exit { taken.len() - 1 - index } else { index }];
                for op in transition.along(transition.phase(phase), jump.as_ref().map(|jump| jump.route)) {
                    self.apply(op, jump.as_ref());
                }
            }
        }
        self.now.tries_always = self.program.has_always;
    }

    fn apply(&mut self, op: Op<'t>, jump: Option<&Jump>) {
        let program = self.program;
        match op {
            Op::ExitBelow(state) => {
                let below = self.now.active_below(self.chart, state).to_vec();
                below.iter().rev().flat_map(|&state| &program.exits[state]).for_each(|&op| self.apply(op, jump));
            }
            Op::EnterBelow(state) => {
                let below = self.now.active_below(self.chart, state).to_vec();
                below.iter().flat_map(|&state| &program.entries[state]).for_each(|&op| self.apply(op, jump));
            }
            Op::Commit(_) => jump.into_iter().for_each(|jump| self.commit(jump)),
            Op::Cancel(Signal::Done(state)) => self.now.raised.cancel_done(state),
            Op::Complete(state) => self.queue_done(state),
            Op::TellChanged => self.now.deferred.offer_again(),
            _ => op.code(self.chart).into_iter().for_each(|code| self.run_code(code)),
        }
    }

    fn commit(&mut self, jump: &Jump) {
        let chart = self.chart;
        for &id in &jump.left {
            let state = &chart.states[id];
            if (state.has_history || state.has_deep_history) && self.now.scope.is_none() {
                let mut below = self.now.active_below(chart, id).to_vec();
                below.retain(|&inner| state.has_deep_history || chart.states[inner].parent == Some(id));
                self.now.history.insert(id, below);
            }
        }
        let stays = |state| !chart.is_below(state, jump.domain);
        self.now.spent.retain(|&rule| stays(chart.rules[rule].source));
        self.now.active.retain(|&state| stays(state));
        self.now.active.extend(&jump.entered);
        self.now.active.sort_unstable();
        for state in &jump.entered {
            self.now.history.remove(state);
        }
    }

    fn queue_done(&mut self, state: StateId) {
        let is_in_scope = self.now.scope.is_none_or(|scope| self.chart.is_within(state, scope));
        if is_in_scope && holds(&completion(self.chart, state), &self.now.active) {
            self.now.raised.cancel_done(state);
            self.raise(Queued::Done(state));
        }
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

    /// Nothing runs in a finished machine, so all that it held is forgotten.
    pub(super) fn forget_if_finished(&mut self) {
        if self.now.is_finished(self.chart) {
            let active = std::mem::take(&mut self.now.active);
            self.now = super::Situation { active, scope: self.now.scope, sequel: Sequel::Return, ..Default::default() };
        }
    }
}
