//! Choosing rules, and working out what each would leave and enter.

use super::revert::Point;
use super::{Reason, Run};
use crate::chart::{Event, Guard, Pattern, ROOT, RuleId, StateId, Target, Trigger, Value, Way, name};

#[derive(Clone, Copy)]
pub(super) enum Stimulus {
    Event(Event),
    Always,
    Done,
}

pub(super) struct Choice<'a> {
    /// `None` for the `goto` and `revert` calls.
    pub rule: Option<RuleId>,
    /// What the pattern and the `try` bound.
    pub bound: Vec<u32>,
    pub jump: Option<Jump<'a>>,
}

/// A change of state. Its lists are in declaration order.
pub(super) struct Jump<'a> {
    pub domain: StateId,
    pub targets: Vec<StateId>,
    pub left: Vec<StateId>,
    pub entered: Vec<StateId>,
    /// The entered states that get their fields from history.
    pub resumed: Vec<StateId>,
    pub supplied: &'a [Value],
    pub undoes: Option<Point>,
    pub blend: Option<u32>,
}

impl<'a> Run<'a> {
    /// Chooses in all regions together, and settles conflicts.
    pub(super) fn choose(&mut self, stimulus: Stimulus) -> Result<Vec<Choice<'a>>, Reason> {
        if self.is_done() {
            return Err(Reason::Finished);
        }
        let mut reason = Reason::Unhandled;
        let (mut winners, mut taken) = (Vec::new(), Vec::new());
        for choice in self.choose_from(ROOT, stimulus, &mut reason) {
            let left = self.may_leave(&choice);
            if !left.iter().any(|state| taken.contains(state)) {
                taken.extend(left);
                winners.push(choice);
            }
        }
        if winners.is_empty() { Err(reason) } else { Ok(winners) }
    }

    /// Conflicts are settled before any `try` runs, so both of its ends count.
    fn may_leave(&self, choice: &Choice) -> Vec<StateId> {
        let else_jump = |id: RuleId| Some(self.follow(id.0, &self.chart.rule(id).attempt.as_ref()?.else_way, false));
        let failure = choice.rule.and_then(else_jump);
        choice.jump.iter().chain(&failure).flat_map(|jump| jump.left.clone()).collect()
    }

    fn choose_from(&mut self, state: StateId, stimulus: Stimulus, reason: &mut Reason) -> Vec<Choice<'a>> {
        let mut chosen = Vec::new();
        for child in &self.chart.states[state].children {
            if self.machine.active.contains(child) {
                chosen.extend(self.choose_from(*child, stimulus, reason));
            }
        }
        if chosen.is_empty() {
            match self.choose_in(state, stimulus, *reason) {
                Ok(choice) => chosen.push(choice),
                Err(latest) => *reason = latest,
            }
        }
        chosen
    }

    /// The first of a state's own rules that applies. Failing that, why the last match did not, or else `reason`.
    pub(super) fn choose_in(
        &mut self,
        state: StateId,
        stimulus: Stimulus,
        mut reason: Reason,
    ) -> Result<Choice<'a>, Reason> {
        for (id, rule) in self.chart.rules_of(state) {
            let bound = match (&rule.trigger, stimulus) {
                (Trigger::On(pattern) | Trigger::Ignore(pattern) | Trigger::Defer(pattern), Stimulus::Event(event))
                    if pattern.matches(event) =>
                {
                    event.payload.filter(|_| matches!(pattern, Pattern::Binding(_)))
                }
                (Trigger::Always, Stimulus::Always) | (Trigger::Done, Stimulus::Done) => None,
                _ => continue,
            };
            match self.consider(id, bound).and_then(|choice| self.approve(choice)) {
                Ok(choice) => return Ok(choice),
                Err(latest) => reason = latest,
            }
        }
        Err(reason)
    }

    /// Tests a rule's guard and finds where it leads.
    pub(super) fn consider(&mut self, id: RuleId, bound: Option<u32>) -> Result<Choice<'a>, Reason> {
        let (source, rule) = (id.0, self.chart.rule(id));
        let bound = Vec::from_iter(bound);
        // Before start-up only the machine's own fields exist, and a guard that reads any other counts as true.
        let lacks_fields = !self.machine.started && self.chart.scope(source).iter().any(|&(owner, _)| owner != ROOT);
        let guard = rule.guard.as_ref().filter(|guard| !(lacks_fields && guard.has_coin()));
        if guard.is_some_and(|guard| !self.holds(guard, source, &bound)) {
            return Err(Reason::Guard);
        }
        let jump = rule.target.as_ref().map(|target| self.resolve(source, target, rule.reenter)).transpose()?;
        Ok(Choice { rule: Some(id), bound, jump: jump.map(|jump| Jump { blend: rule.blend, ..jump }) })
    }

    pub(super) fn approve(&mut self, choice: Choice<'a>) -> Result<Choice<'a>, Reason> {
        choice.jump.iter().try_for_each(|jump| self.validate(jump))?;
        Ok(choice)
    }

    pub(super) fn validate(&mut self, jump: &Jump) -> Result<(), Reason> {
        let (from, to) = self.ends(jump);
        let options = &self.chart.options;
        let judges = [("validate", options.validate), ("allow", options.listener_vetoes)];
        let permitted = judges.into_iter().all(|(who, present)| !present || self.world.permits(who, &from, &to));
        if permitted { Ok(()) } else { Err(Reason::Vetoed) }
    }

    /// The names of the first leaf left and the first leaf entered.
    pub(super) fn ends(&self, jump: &Jump) -> (String, String) {
        (name(self.chart.first_leaf(&jump.left)), name(self.chart.first_leaf(&jump.entered)))
    }

    fn holds(&mut self, guard: &Guard, source: StateId, bound: &[u32]) -> bool {
        match guard {
            Guard::Coin(coin) => self.world.guard(*coin, &self.seen(source, bound)),
            Guard::In(state) => self.machine.active.contains(state),
            Guard::Not(inner) => !self.holds(inner, source, bound),
            Guard::And(left, right) => self.holds(left, source, bound) && self.holds(right, source, bound),
            Guard::Or(left, right) => self.holds(left, source, bound) || self.holds(right, source, bound),
        }
    }

    fn resolve(&self, source: StateId, target: &'a Target, reenter: bool) -> Result<Jump<'a>, Reason> {
        match target {
            Target::Plain(way) => Ok(self.follow(source, way, reenter)),
            Target::Revert { or_else } => match self.machine.returns.of(source) {
                Some(point) => Ok(self.jump_back(point)),
                None => or_else.as_ref().map(|way| self.follow(source, way, reenter)).ok_or(Reason::NoPrevious),
            },
            Target::History { of, or_else: Some(way), .. } if !self.machine.history.contains_key(of) => {
                Ok(self.follow(source, way, reenter))
            }
            &Target::History { of, deep, .. } => {
                let resumed = self.remembered(of, deep);
                let domain = self.chart.domain(source, &[of], reenter);
                let jump = self.jump(domain, &[&[of], &resumed[..]].concat());
                Ok(Jump { targets: vec![of], resumed, ..jump })
            }
        }
    }

    pub(super) fn remembered(&self, state: StateId, deep: bool) -> Vec<StateId> {
        let children = self.machine.history.get(&state).into_iter().flatten().copied();
        children
            .flat_map(|child| [vec![child], if deep { self.remembered(child, deep) } else { vec![] }])
            .flatten()
            .collect()
    }

    pub(super) fn follow(&self, source: StateId, way: &'a Way, reenter: bool) -> Jump<'a> {
        Jump { supplied: &way.supplied, ..self.jump(self.chart.domain(source, &way.states, reenter), &way.states) }
    }

    pub(super) fn jump_back(&self, point: &Point) -> Jump<'a> {
        Jump { undoes: Some(point.clone()), ..self.jump(point.domain, &point.states()) }
    }

    pub(super) fn jump(&self, domain: StateId, targets: &[StateId]) -> Jump<'a> {
        Jump {
            domain,
            targets: targets.to_vec(),
            left: self.machine.active_below(self.chart, domain),
            entered: self.chart.entered(domain, targets),
            resumed: Vec::new(),
            supplied: &[],
            undoes: None,
            blend: None,
        }
    }
}
