//! One frame: `when` rules, update hooks, timers. The machine has a clock, and each timer is a moment on it.

use std::cmp::Reverse;

use super::{Machine, Outcome, Run};
use crate::chart::{Delay, Millis, ROOT, RuleId, StateId, Trigger};
use crate::print::{least_delay, rule_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Timer {
    Due(Millis),
    /// An `after` that came due in this frame but did not apply.
    Waiting,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Blend {
    pub from: StateId,
    pub target: StateId,
    pub start: Millis,
    pub length: Millis,
}

impl Machine {
    pub fn next_deadline(&self) -> Option<Millis> {
        let remaining = |timer: &Timer| match *timer {
            Timer::Due(due) => Some(due.saturating_sub(self.now)),
            Timer::Waiting => None,
        };
        self.timers.values().filter_map(remaining).min()
    }

    /// The blend that is under way, and its progress in thousandths.
    pub fn blending(&self) -> Option<(Blend, u32)> {
        let progress = |blend: Blend| (blend, (self.now - blend.start) * 1000 / blend.length);
        self.blend.map(progress).filter(|&(_, progress)| progress < 1000)
    }
}

impl Run<'_> {
    pub fn update(&mut self, dt: Millis) -> Outcome {
        self.start_on_first_use();
        let mut next = ROOT;
        while next < self.chart.states.len() {
            next = self.visit(next);
            self.complete();
        }
        self.run_update_hooks(dt);
        if self.is_done() {
            return self.outcome;
        }

        // What the hooks raised happens at the end of the frame, so the states that it enters are charged nothing.
        let (start, end) = (self.machine.now, self.machine.now + dt);
        self.machine.now = end;
        self.complete();

        for timer in self.machine.timers.values_mut().filter(|timer| **timer == Timer::Waiting) {
            *timer = Timer::Due(start);
        }
        while let Some((due, id)) = self.earliest_timer().filter(|&(due, _)| due <= end && !self.is_done()) {
            if self.machine.panic.is_some() {
                break;
            }
            self.machine.now = due;
            self.ring(id);
            self.complete();
        }
        self.machine.now = end;
        self.outcome
    }

    /// Tries the `when` rules of one state, and gives the state that the walk goes on to.
    pub fn visit(&mut self, state: StateId) -> StateId {
        if self.is_done() || !self.machine.active.contains(&state) {
            return state + 1;
        }
        let chart = self.chart;
        for (id, _) in chart.rules_of(state).filter(|(_, rule)| matches!(rule.trigger, Trigger::When)) {
            let Ok(choice) = self.consider(id, None) else { continue };
            let active = &self.machine.active;
            if choice.jump.iter().any(|jump| jump.domain == state && jump.targets.iter().all(|to| active.contains(to)))
                && !chart.rule(id).reenter
            {
                self.world.fires(id);
                break;
            }
            let Ok(choice) = self.approve(choice) else { continue };
            let Some(&domain) = self.fire(vec![choice]).first() else { break };
            let region = chart.lineage(domain).find(|&outer| chart.is_region(outer)).unwrap_or(ROOT);
            return region + chart.descendants(region).count() + 1;
        }
        state + 1
    }

    pub fn run_update_hooks(&mut self, dt: Millis) {
        if self.is_done() {
            return;
        }
        for id in self.machine.active.clone() {
            let state = &self.chart.states[id];
            match self.machine.blending().filter(|(blend, _)| blend.target == id && state.blend.is_some()) {
                Some((blend, progress)) => self.perform(&state.blend, id, &[blend.from as u32, progress]),
                None => self.perform(&state.update, id, &[dt]),
            }
        }
    }

    /// Ties go to inner states before outer, regions in order, then as written.
    fn earliest_timer(&self) -> Option<(Millis, RuleId)> {
        let running = self.machine.timers.iter().filter_map(|(&id, timer)| match *timer {
            Timer::Due(due) => Some((due, id)),
            Timer::Waiting => None,
        });
        running.min_by_key(|&(due, (state, index))| {
            (due, state + self.chart.descendants(state).count(), Reverse(state), index)
        })
    }

    /// Fires the rule of a timer that is due, if it applies.
    pub fn ring(&mut self, id: RuleId) {
        match self.consider(id, None).and_then(|choice| self.approve(choice)) {
            Ok(choice) => {
                self.machine.timers.remove(&id);
                self.fire(vec![choice]);
            }
            Err(_) if matches!(self.chart.rule(id).trigger, Trigger::Every(_)) => self.start_timer(id),
            Err(_) => _ = self.machine.timers.insert(id, Timer::Waiting),
        }
    }

    pub(super) fn start_timers(&mut self, state: StateId) {
        self.chart.rules_of(state).for_each(|(id, _)| self.start_timer(id));
    }

    pub(super) fn start_timer(&mut self, id: RuleId) {
        let trigger = &self.chart.rule(id).trigger;
        let (Trigger::After(delay) | Trigger::Every(delay)) = trigger else { return };
        let length = match *delay {
            Delay::Literal(length) => length,
            Delay::Expression => self.world.delay(&rule_name(id), least_delay(trigger), &self.seen(id.0, &[])),
        };
        self.machine.timers.insert(id, Timer::Due(self.machine.now + length));
    }
}
