//! Random rules.

use super::{Generator, pick, random_event};
use crate::chart::{Attempt, Delay, Effect, Guard, Pattern, Payload, ROOT, Rule, StateId, Target, Trigger, Way, name};
use crate::print::rule_name;

impl Generator {
    pub(super) fn add_rules(&mut self, state: StateId) {
        if self.chart.is_final(state) {
            return;
        }
        let count = if self.chart.is_leaf(state) { self.rng.usize(2..=5) } else { self.rng.usize(0..=3) };
        for _ in 0..count {
            let trigger = self.trigger(state);
            let rule = self.rule(state, trigger);
            self.chart.states[state].rules.push(rule);
        }
    }

    pub(super) fn add_bare_rules(&mut self, state: StateId) {
        let percent = if self.chart.is_leaf(state) { 80 } else { 15 };
        for event in 0..self.chart.events.len() {
            if !self.chart.is_final(state) && self.chance(percent) {
                let actions = Vec::from_iter(self.features.tally.then_some(Effect::Tally));
                let target = Target::Plain(self.way(state));
                let rule = Rule::new(Trigger::On(Pattern::Names(vec![event])));
                self.chart.states[state].rules.push(Rule { actions, target: Some(target), ..rule });
            }
        }
    }

    fn trigger(&mut self, state: StateId) -> Trigger {
        let features = self.features;
        if state != ROOT && self.can_complete(state) && self.chance(50) {
            return Trigger::Done;
        }
        match self.rng.u32(..100) {
            0..10 if features.always => Trigger::Always,
            10..24 if features.when => Trigger::When,
            24..38 if features.timers => Trigger::After(self.delay()),
            38..46 if features.timers => Trigger::Every(self.delay()),
            46..58 if features.defers => Trigger::Defer(self.names()),
            58..62 => Trigger::Ignore(self.names()),
            _ => Trigger::On(self.pattern()),
        }
    }

    fn can_complete(&self, state: StateId) -> bool {
        let mut children = self.chart.states[state].children.iter();
        if self.chart.is_parallel(state) {
            children.all(|&region| self.can_complete(region))
        } else {
            children.any(|&child| self.chart.is_final(child))
        }
    }

    fn delay(&mut self) -> Delay {
        if self.chance(35) { Delay::Expression } else { Delay::Literal(pick(&mut self.rng, &[10, 15, 20, 20, 30, 60])) }
    }

    fn names(&mut self) -> Pattern {
        let count = if self.chance(15) { 2 } else { 1 };
        Pattern::Names(self.rng.choose_multiple(0..self.chart.events.len(), count))
    }

    fn pattern(&mut self) -> Pattern {
        let event = random_event(&mut self.rng, &self.chart);
        match self.rng.u32(..100) {
            0..3 => Pattern::Any,
            3..20 if self.chart.events[event.id] == Payload::Number => Pattern::Exactly(event),
            20..70 if event.payload.is_some() => Pattern::Binding(event.id),
            _ => self.names(),
        }
    }

    fn rule(&mut self, state: StateId, trigger: Trigger) -> Rule {
        let mut rule = Rule::new(trigger);
        if matches!(rule.trigger, Trigger::Ignore(_) | Trigger::Defer(_)) {
            return rule;
        }
        let has_target =
            self.features.effects == 0 || self.chance(if matches!(rule.trigger, Trigger::Every(_)) { 40 } else { 85 });
        rule.target = has_target.then(|| self.target(state));
        let inside = |target: &StateId| self.chart.below(*target, state);
        let may_reenter = match &rule.target {
            Some(Target::Plain(way)) => way.states.iter().all(inside),
            Some(Target::History { of, or_else, .. }) => {
                inside(of) && or_else.iter().flat_map(|way| &way.states).all(inside)
            }
            _ => false,
        };
        rule.reenter = may_reenter && state != ROOT && self.chance(35);
        self.add_try_or_blend(state, &mut rule);

        let guarded = self.chance(if matches!(rule.trigger, Trigger::When) { 90 } else { 35 });
        rule.guard = (guarded && (self.features.guards || self.features.in_guards)).then(|| self.guard(2));
        let may_loop = self.may_loop(state, &rule);
        if may_loop {
            let rare = matches!(rule.trigger, Trigger::Always).then(|| self.coin());
            rule.guard = Some(self.with_coin(rule.guard.take().or(rare)));
        }

        // Only an effect changes the context's answers, so whatever may repeat at once needs one.
        let needs_action = may_loop || !has_target || matches!(rule.trigger, Trigger::After(Delay::Expression));
        if self.features.tally && matches!(rule.trigger, Trigger::On(_)) {
            rule.actions = vec![Effect::Tally];
        } else if needs_action || self.chance(self.features.effects) {
            rule.actions = self.actions("do", state);
        }
        rule
    }

    /// The actions of the rule that `state` gets next.
    fn actions(&mut self, clause: &str, state: StateId) -> Vec<Effect> {
        let label = format!("{clause} {}", rule_name((state, self.chart.states[state].rules.len())));
        let count = if self.chance(20) { 2 } else { 1 };
        (0..count).map(|_| self.effect(label.clone())).collect()
    }

    /// Whether the rule could be part of a cycle that takes no time, if it had no Rust guard.
    ///
    /// The rules that are let off never enter a final state, and those on `always` lead only forwards among siblings.
    fn may_loop(&self, state: StateId, rule: &Rule) -> bool {
        let chart = &self.chart;
        let plain = match &rule.target {
            Some(Target::Plain(way)) if rule.attempt.is_none() => {
                Some(&way.states[..]).filter(|states| !states.iter().any(|&to| chart.is_final(to)))
            }
            _ => None,
        };
        match rule.trigger {
            Trigger::Done => rule.target.is_some() && plain.is_none(),
            Trigger::Always => !plain.is_some_and(|states| {
                let later_sibling = |&to: &StateId| to > state && chart.states[to].parent == chart.states[state].parent;
                !chart.is_region(state) && states.iter().all(later_sibling)
            }),
            _ => false,
        }
    }

    fn add_try_or_blend(&mut self, state: StateId, rule: &mut Rule) {
        let Some(Target::Plain(way)) = &rule.target else { return };
        if self.features.tries && self.chance(25) {
            let else_actions = if self.chance(self.features.effects) { self.actions("else", state) } else { vec![] };
            rule.attempt = Some(Attempt { statements: self.statements(), else_actions, else_way: self.way(state) });
        } else if self.features.blends && way.states.len() == 1 && self.chance(40) {
            rule.blend = Some(pick(&mut self.rng, &[20, 40, 50, 200]));
            let target = way.states[0];
            if !self.chart.is_final(target) && self.chance(70) {
                self.chart.states[target].blend = Some(self.effect(format!("blend {}", name(target))));
            }
        }
    }

    pub(super) fn coin(&mut self) -> Guard {
        self.coins += 1;
        Guard::Coin(self.coins)
    }

    fn guard(&mut self, depth: u32) -> Guard {
        let roll = self.rng.u32(..100);
        let mut inner = || Box::new(self.guard(depth - 1));
        match roll {
            0..12 if depth > 0 => Guard::Not(inner()),
            12..22 if depth > 0 => Guard::And(inner(), inner()),
            22..32 if depth > 0 => Guard::Or(inner(), inner()),
            _ if self.features.in_guards && (!self.features.guards || self.chance(40)) => {
                Guard::In(self.rng.usize(1..self.chart.states.len()))
            }
            _ => self.coin(),
        }
    }

    fn target(&mut self, source: StateId) -> Target {
        let groups: Vec<_> = self.chart.descendants(ROOT).filter(|&state| !self.chart.is_leaf(state)).collect();
        if self.features.reverts && source != ROOT && self.chance(25) {
            let entered_by_default = self.chart.states[source].initial || self.chart.is_region(source);
            Target::Revert { or_else: (entered_by_default || self.chance(30)).then(|| self.way(source)) }
        } else if self.features.history && !groups.is_empty() && self.chance(25) {
            let of = pick(&mut self.rng, &groups);
            let inside = pick(&mut self.rng, &self.chart.descendants(of).collect::<Vec<_>>());
            let or_else = match self.rng.u32(..10) {
                0..3 => Some(Way::to(vec![inside])),
                3 => Some(self.way(source)),
                _ => None,
            };
            Target::History { of, deep: self.rng.bool(), or_else }
        } else {
            Target::Plain(self.way(source))
        }
    }

    /// Most ways stay near their source, so that regions move side by side.
    fn way(&mut self, source: StateId) -> Way {
        let near = self.chart.lineage(source).find(|&outer| !self.chart.is_leaf(outer) && self.rng.u32(..100) < 60);
        let candidates: Vec<_> = self.chart.descendants(near.unwrap_or(ROOT)).collect();
        let mut states = vec![pick(&mut self.rng, &candidates)];
        while self.chance(25) {
            let chart = &self.chart;
            let in_other_regions = |a: StateId, b: StateId| {
                let common = chart.lineage(a).find(|&outer| chart.within(b, outer));
                common.is_some_and(|common| common != a && common != b && chart.is_parallel(common))
            };
            let others: Vec<_> =
                chart.descendants(ROOT).filter(|&a| states.iter().all(|&b| in_other_regions(a, b))).collect();
            states.extend(self.rng.choice(others));
        }
        Way::to(states)
    }
}
