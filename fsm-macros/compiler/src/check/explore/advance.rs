//! Moves a situation on by one step: the next thing to do in its call, or else the start of any call.

use super::choose::Chosen;
use super::situation::Sequel;
use super::{Cause, Trial, nested_signal};
use crate::lower::Stimulus;
use crate::model::{EventId, Length, ROOT, RuleId, Signal, StateId, Trigger};

impl Trial<'_> {
    /// `None` if these choices lead nowhere new.
    pub(super) fn advance(&mut self) -> Option<Cause> {
        if self.now.active.is_empty() {
            self.start();
            return Some(Cause::Start);
        }
        if self.now.is_at_rest() {
            return if self.now.is_finished(self.chart) { None } else { self.call() };
        }
        self.complete().or_else(|| self.resume())
    }

    fn call(&mut self) -> Option<Cause> {
        let chart = self.chart;
        match self.choices.pick(if chart.gotos.is_empty() && chart.undo.is_empty() { 3 } else { 4 }) {
            0 => {
                let events = self.events_with_rules();
                let event = *events.get(self.choices.pick(events.len()))?;
                self.offer(event)
            }
            1 => {
                self.now.sequel = Sequel::Decide(ROOT);
                self.resume().filter(|step| !matches!(step, Cause::Rest))
            }
            2 => self.signal(),
            _ => {
                let program = self.program;
                let (cause, transition) = match program.gotos.get(self.choices.pick(program.gotos.len() + 1)) {
                    Some((leaf, _)) if self.now.is_active(*leaf) => return None,
                    Some((leaf, transition)) => (Cause::Goto(*leaf), transition),
                    None => (Cause::Revert, &program.undo),
                };
                let taken = self.take(transition)?;
                self.step(vec![taken]);
                Some(cause)
            }
        }
    }

    fn active_rules(&self) -> impl Iterator<Item = RuleId> {
        let is_in_scope = |&&state: &&StateId| self.now.scope.is_none_or(|scope| self.chart.is_within(state, scope));
        self.now.active.iter().filter(is_in_scope).flat_map(|&state| &self.chart.states[state].rules).copied()
    }

    fn events_with_rules(&mut self) -> Vec<EventId> {
        let named = self.active_rules().flat_map(|rule| &self.chart.rules[rule].events).copied();
        let mut events = named.collect::<Option<Vec<_>>>().unwrap_or_else(|| self.chart.events.ids().collect());
        self.cost += events.len() / 8;
        events.sort_unstable();
        events.dedup();
        events
    }

    /// The next step towards completion, if the machine is not there yet.
    fn complete(&mut self) -> Option<Cause> {
        if std::mem::take(&mut self.now.tries_always) {
            let chosen = self.choose(Stimulus::Always);
            if !chosen.is_empty() {
                return Some(self.fire(chosen).0);
            }
        }
        let step = if let Some(step) = self.signal() {
            Some(step)
        } else if !self.now.raised.is_empty() {
            self.take_raised()
        } else if self.now.deferred.has_offers() {
            self.take_deferred()
        } else {
            return None;
        };
        // Dropping an event is a step too, or the ways to drop each of a full queue would multiply.
        self.now.tries_always = self.program.has_always;
        step.or(Some(Cause::Rest))
    }

    /// What a `use` runs is not known here, so it may finish or fail at any time.
    fn signal(&mut self) -> Option<Cause> {
        let rules = self.stepper.has_nested_signals.then(|| self.active_rules())?.map(|rule| &self.chart.rules[rule]);
        let awaited: Vec<_> = rules.filter_map(|rule| Some((rule.source, nested_signal(rule)?))).collect();
        let (state, signal) = awaited[self.choices.pick(awaited.len() + 1).checked_sub(1)?];
        self.fire_in(state, signal)
    }

    pub(super) fn fire_in(&mut self, state: StateId, signal: Signal) -> Option<Cause> {
        self.answers.clear();
        let chosen = self.choose_in(state, Stimulus::Signal(signal))?;
        Some(self.fire(vec![chosen]).0)
    }

    /// Goes on with the call, once the machine has run to completion.
    fn resume(&mut self) -> Option<Cause> {
        match self.now.sequel {
            Sequel::Return => Some(Cause::Rest),
            Sequel::Decide(from) => {
                self.decide_from(from).or_else(|| self.run_update_hooks()).or_else(|| self.fire_timer())
            }
            Sequel::Timers => self.fire_timer(),
            Sequel::Fire(id) => {
                self.now.sequel = if self.chart.rules[id].timer().is_some() { Sequel::Timers } else { Sequel::Return };
                let taken = self.take(&self.program.rules[id].success);
                Some(if taken.is_some() { self.fire(vec![Chosen { rule: id, taken }]).0 } else { Cause::Rest })
            }
        }
    }

    fn decide_from(&mut self, from: StateId) -> Option<Cause> {
        let chart = self.chart;
        self.answers.clear();
        let mut rest = self.now.active.partition_point(|&state| state < from)..self.now.active.len();
        let chosen = rest.find_map(|index| self.choose_in(self.now.active[index], Stimulus::When))?;
        let source = chart.rules[chosen.rule].source;
        let (step, domain) = match chosen.taken {
            Some(_) => self.fire(vec![chosen]),
            None => (Cause::Rules(vec![chosen.rule]), None),
        };
        self.now.sequel = Sequel::Decide(self.program.next_to_decide(source, domain));
        Some(step)
    }

    fn run_update_hooks(&mut self) -> Option<Cause> {
        self.now.sequel = Sequel::Timers;
        self.chart.raises.then_some(())?;
        for id in self.now.active.clone() {
            let state = &self.chart.states[id];
            let is_blending = state.blend.is_some() && self.choices.flip();
            let hook = if is_blending { &state.blend } else { &state.update };
            hook.iter().flat_map(|hook| &hook.actions).for_each(|action| self.run_code(action.code()));
        }
        (!self.now.raised.is_empty()).then_some(Cause::Hooks)
    }

    /// Fires any timer that can be next, or ends the frame.
    fn fire_timer(&mut self) -> Option<Cause> {
        let chart = self.chart;
        let logic = self.stepper.logic;
        let is_running =
            |rule: &RuleId| chart.rules[*rule].timer().is_some() && self.now.spent.binary_search(rule).is_err();
        let mut timers: Vec<RuleId> = self.active_rules().filter(is_running).collect();
        self.cost += timers.len() / 4;
        let literal = |rule: RuleId| match chart.rules[rule].timer() {
            Some(&Length::Literal(units)) => Some((units, rule)),
            _ => None,
        };
        let is_sure = |&rule: &RuleId| {
            matches!(chart.rules[rule].trigger, Trigger::After(_)) && logic.is_certain(chart, rule, None)
        };
        let mut is_overdue = false;
        // A state's timers start together, so none overtakes a shorter one that is sure to fire.
        let by_state = timers.chunk_by(|&one, &other| chart.rules[one].source == chart.rules[other].source);
        let in_turn = by_state.flat_map(|timers| {
            let first = timers.iter().copied().filter(is_sure).filter_map(literal).min();
            is_overdue |= matches!(first, Some((0, _)));
            timers.iter().copied().filter(move |&rule| first.zip(literal(rule)).is_none_or(|(first, own)| own <= first))
        });
        timers = in_turn.collect();
        if self.now.scope.is_some() {
            timers.retain(|&rule| literal(rule).is_none_or(|(units, _)| units == 0));
        }
        let Some(&timer) = timers.get(self.choices.pick(timers.len() + usize::from(!is_overdue))) else {
            self.now.sequel = Sequel::Return;
            return Some(Cause::Rest);
        };
        self.answers.clear();
        let chosen = self.consider(timer, None)?;
        Some(self.fire(vec![chosen]).0)
    }
}
