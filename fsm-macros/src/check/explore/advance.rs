//! Moves a situation on by one step: the next thing to do in its call, or else the start of any call.

use super::choose::Stimulus;
use super::situation::Phase;
use super::{Step, Trial, nested_signal};
use crate::model::{EventId, Length, ROOT, RuleId, Signal, StateId, Trigger};

impl Trial<'_> {
    /// `None` if these choices lead nowhere new.
    pub(super) fn advance(&mut self) -> Option<Step> {
        if self.now.active.is_empty() {
            self.enter(ROOT);
            self.chart.start.entered.iter().for_each(|&state| self.enter(state));
            self.now.tries_always = self.stepper.has_always;
            return Some(Step::Start);
        }
        if self.now.is_at_rest() {
            return if self.now.is_finished(self.chart) { None } else { self.call() };
        }
        self.complete().or_else(|| self.resume())
    }

    fn call(&mut self) -> Option<Step> {
        let chart = self.chart;
        match self.choices.pick(if chart.gotos.is_empty() && chart.undo.is_empty() { 3 } else { 4 }) {
            0 => {
                let events = self.events_with_rules();
                let event = *events.get(self.choices.pick(events.len()))?;
                self.offer(event)
            }
            1 => {
                self.now.phase = Phase::Walk(ROOT);
                self.resume().filter(|step| !matches!(step, Step::Rest))
            }
            2 => self.signal(),
            _ => {
                let (step, routes) = match chart.gotos.get(self.choices.pick(chart.gotos.len() + 1)) {
                    Some((leaf, _)) if self.now.is_active(*leaf) => return None,
                    Some((leaf, routes)) => (Step::Goto(*leaf), routes),
                    None => (Step::Revert, &chart.undo),
                };
                let jump = routes.iter().find_map(|route| self.follow(ROOT, route))?;
                self.is_allowed().then(|| self.transition(&[jump], &[]))?;
                Some(step)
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
    fn complete(&mut self) -> Option<Step> {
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
        self.now.tries_always = self.stepper.has_always;
        step.or(Some(Step::Rest))
    }

    /// What a `use` runs is not known here, so it may finish or fail at any time.
    fn signal(&mut self) -> Option<Step> {
        let rules = self.stepper.has_nested_signals.then(|| self.active_rules())?.map(|rule| &self.chart.rules[rule]);
        let awaited: Vec<_> = rules.filter_map(|rule| Some((rule.source, nested_signal(rule)?))).collect();
        let (state, signal) = awaited[self.choices.pick(awaited.len() + 1).checked_sub(1)?];
        self.fire_in(state, signal)
    }

    pub(super) fn fire_in(&mut self, state: StateId, signal: Signal) -> Option<Step> {
        self.answers.clear();
        let chosen = self.choose_in(state, Stimulus::Signal(signal))?;
        Some(self.fire(vec![chosen]).0)
    }

    /// Goes on with the call, once the machine has run to completion.
    fn resume(&mut self) -> Option<Step> {
        match self.now.phase {
            Phase::Return => Some(Step::Rest),
            Phase::Walk(from) => self.walk(from).or_else(|| self.run_update_hooks()).or_else(|| self.ring()),
            Phase::Timers => self.ring(),
            Phase::Fire(id) => {
                let rule = &self.chart.rules[id];
                self.now.phase = if rule.timer().is_some() { Phase::Timers } else { Phase::Return };
                Some(self.take(id, &rule.effect).map_or(Step::Rest, |chosen| self.fire(vec![chosen]).0))
            }
        }
    }

    fn walk(&mut self, from: StateId) -> Option<Step> {
        let chart = self.chart;
        self.answers.clear();
        let mut rest = self.now.active.partition_point(|&state| state < from)..self.now.active.len();
        let chosen = rest.find_map(|index| self.choose_in(self.now.active[index], Stimulus::When))?;
        let source = chart.rules[chosen.rule].source;
        let (step, domain) = match chosen.effect {
            Some(_) => self.fire(vec![chosen]),
            None => (Step::Rules(vec![chosen.rule]), None),
        };
        let last_passed = domain.map_or(source, |domain| chart.states[chart.region_of(domain)].last);
        self.now.phase = Phase::Walk(StateId(last_passed.0 + 1));
        Some(step)
    }

    fn run_update_hooks(&mut self) -> Option<Step> {
        self.now.phase = Phase::Timers;
        self.chart.raises.then_some(())?;
        for id in self.now.active.clone() {
            let state = &self.chart.states[id];
            let is_blending = state.blend.is_some() && self.choices.flip();
            self.run_hook(if is_blending { &state.blend } else { &state.update }.as_ref());
        }
        (!self.now.raised.is_empty()).then_some(Step::Hooks)
    }

    /// Fires any timer that can be next, or ends the frame.
    fn ring(&mut self) -> Option<Step> {
        let (chart, logic) = (self.chart, self.stepper.logic);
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
            self.now.phase = Phase::Return;
            return Some(Step::Rest);
        };
        self.answers.clear();
        let chosen = self.consider(timer, None)?;
        Some(self.fire(vec![chosen]).0)
    }
}
