//! One step: all exits, all actions, all entries.

use std::collections::{BTreeMap, BTreeSet};

use super::choose::{Choice, Jump};
use super::update::Blend;
use super::{Outcome, Queued, Run};
use crate::chart::{Effect, ROOT, StateId, Trigger, name};
use crate::print::{field_name, rule_name};

/// The fields of the states about to be entered, held apart while actions can still see the old ones.
type NewFields = BTreeMap<StateId, Vec<u32>>;

impl<'a> Run<'a> {
    pub fn enter_initial_states(&mut self) {
        self.machine.started = true;
        self.machine.active.insert(ROOT);
        let jump = self.jump(ROOT, &[]);
        let fields = self.new_fields(&jump, &[]);
        self.machine.fields.extend(fields);
        self.perform(&self.chart.states[ROOT].enter, ROOT, &[]);
        self.start_timers(ROOT);
        jump.entered.iter().for_each(|&state| self.enter(state));
        self.world.passes(&self.machine.active);
        self.machine.try_always = true;
        self.machine.next_offer = Some(0);
        self.outcome = Outcome::Moved;
    }

    /// Fires the rules together, and gives the domains of those that changed state.
    pub(super) fn fire(&mut self, chosen: Vec<Choice<'a>>) -> Vec<StateId> {
        chosen.iter().filter_map(|choice| choice.rule).for_each(|rule| self.begin_rule(rule));
        let chosen: Vec<_> = chosen.into_iter().map(|choice| self.attempt(choice)).collect();
        let jumps = || chosen.iter().flat_map(|(choice, _)| &choice.jump);

        let left: BTreeSet<_> = jumps().flat_map(|jump| &jump.left).collect();
        left.into_iter().rev().for_each(|&state| self.leave(state));

        let mut fields = NewFields::new();
        for (choice, actions) in &chosen {
            let source = choice.rule.map_or(ROOT, |(state, _)| state);
            if let Some(id) = choice.rule {
                let rule = self.chart.rule(id);
                self.perform(*actions, source, &choice.bound);
                if matches!(rule.trigger, Trigger::Every(_)) && self.machine.active.contains(&source) {
                    self.start_timer(id);
                }
            }
            if let Some(jump) = &choice.jump {
                fields.extend(self.new_fields(jump, &self.seen(source, &choice.bound)));
            }
        }

        jumps().for_each(|jump| self.update_returns(jump));
        self.machine.fields.extend(fields);
        let entered: BTreeSet<_> = jumps().flat_map(|jump| &jump.entered).collect();
        entered.into_iter().for_each(|&state| self.enter(state));
        self.forget_returns();

        jumps().for_each(|jump| self.announce(jump));
        self.world.passes(&self.machine.active);
        self.machine.try_always = true;
        jumps().map(|jump| jump.domain).collect()
    }

    /// Runs a rule's `try`, if it has one, and gives the actions that are to run.
    fn attempt(&mut self, mut choice: Choice<'a>) -> (Choice<'a>, &'a [Effect]) {
        let Some(id) = choice.rule else { return (choice, &[]) };
        let rule = self.chart.rule(id);
        let Some(attempt) = &rule.attempt else { return (choice, &rule.actions) };
        let result = self.world.attempt(&format!("try {}", rule_name(id)), &self.seen(id.0, &choice.bound));
        self.execute(&attempt.statements);
        let (Ok(value) | Err(value)) = result;
        choice.bound.push(value);
        if result.is_ok() {
            return (choice, &rule.actions);
        }
        choice.jump = Some(self.follow(id.0, &attempt.else_way, false)).filter(|jump| self.validate(jump).is_ok());
        if choice.jump.is_some() { (choice, &attempt.else_actions) } else { (choice, &[]) }
    }

    /// The supplied values come first, and see what their rule sees. A starting value sees its state's ancestors' fields.
    fn new_fields(&mut self, jump: &Jump, seen_by_rule: &[u32]) -> NewFields {
        if let Some(point) = &jump.undoes {
            return point.fields().collect();
        }
        let mut supplied = BTreeMap::new();
        for value in jump.supplied {
            let label = format!("{} supplied", field_name(value.field));
            supplied.insert(value.field, self.world.value(&label, seen_by_rule));
            self.execute(&value.statements);
        }
        let mut fields = NewFields::new();
        for &state in jump.entered.iter().filter(|state| !jump.resumed.contains(state)) {
            let outer = self.chart.scope(state).into_iter().filter(|&(owner, _)| owner != state);
            let value = |(owner, index): (StateId, usize)| {
                fields.get(&owner).unwrap_or_else(|| &self.machine.fields[&owner])[index]
            };
            let outer: Vec<_> = outer.map(value).collect();
            let values = self.chart.fields_of(state).map(|field| {
                supplied.get(&field).copied().unwrap_or_else(|| self.world.value(&field_name(field), &outer))
            });
            fields.insert(state, values.collect());
        }
        fields
    }

    pub(super) fn leave(&mut self, state: StateId) {
        self.tell(format!("on_exit {}", name(state)));
        self.perform(&self.chart.states[state].exit, state, &[]);
        self.machine.active.remove(&state);
        self.machine.timers.retain(|&(owner, _), _| owner != state);
        self.machine.queue.retain(|queued| *queued != Queued::Done(state));
    }

    fn enter(&mut self, state: StateId) {
        let parent = self.chart.states[state].parent.expect("the root is never entered");
        self.machine.active.insert(state);
        self.machine.history.insert(state, BTreeSet::new());
        let siblings = self.machine.history.entry(parent).or_default();
        siblings.retain(|_| self.chart.is_parallel(parent));
        siblings.insert(state);

        self.perform(&self.chart.states[state].enter, state, &[]);
        self.tell(format!("on_enter {}", name(state)));
        self.start_timers(state);

        if self.chart.is_final(state) {
            let complete: Vec<_> = self.chart.lineage(parent).take_while(|&outer| self.is_complete(outer)).collect();
            let waits =
                |&outer: &StateId| self.chart.rules_of(outer).any(|(_, rule)| matches!(rule.trigger, Trigger::Done));
            for done in complete.into_iter().filter(waits).map(Queued::Done) {
                self.machine.queue.retain(|queued| *queued != done);
                self.machine.queue.push_back(done);
            }
        }
    }

    fn is_complete(&self, state: StateId) -> bool {
        let mut children = self.chart.states[state].children.iter();
        if self.chart.is_parallel(state) {
            children.all(|&region| self.is_complete(region))
        } else {
            children.any(|child| self.chart.is_final(*child) && self.machine.active.contains(child))
        }
    }

    fn announce(&mut self, jump: &Jump) {
        let (from, to) = self.ends(jump);
        if let Some(statements) = &self.chart.options.changed {
            self.world.changed(&from, &to);
            self.execute(statements);
        }
        self.tell(format!("on_change {from} {to}"));
        self.machine.blend = jump.blend.map(|length| Blend {
            from: self.chart.first_leaf(&jump.left),
            target: jump.targets[0],
            start: self.machine.now,
            length,
        });
        self.machine.next_offer = Some(0);
        self.outcome = Outcome::Moved;
    }
}
