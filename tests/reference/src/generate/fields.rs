//! Making sure that every way into a state gives its fields a value.

use super::Generator;
use crate::chart::{Chart, Field, ROOT, Rule, RuleId, StateId, Target, Trigger, Value, Way};

impl Generator {
    pub(super) fn supply_fields(&mut self) {
        for state in entered_without_braces(&self.chart) {
            self.chart.states[state].fields.fill(Field::Starting);
        }
        for source in 0..self.chart.states.len() {
            let mut rules = std::mem::take(&mut self.chart.states[source].rules);
            for Rule { target, reenter, attempt, .. } in &mut rules {
                if let Some(
                    Target::Plain(way)
                    | Target::Revert { or_else: Some(way) }
                    | Target::History { or_else: Some(way), .. },
                ) = target
                {
                    self.supply(source, way, *reenter)
                }
                attempt.iter_mut().for_each(|attempt| self.supply(source, &mut attempt.else_way, false));
            }
            self.chart.states[source].rules = rules;
        }
    }

    /// Adds `move` only where nothing else can need the fields: no revert, no history, and no other region.
    pub(super) fn add_moves(&mut self) {
        let chart = &self.chart;
        let states = 0..chart.states.len();
        if !self.features.fields || chart.options.revert || states.clone().any(|state| chart.reverts(state)) {
            return;
        }
        let may_move = |&((source, _), rule): &(RuleId, &Rule)| {
            let Some(Target::Plain(way)) = &rule.target else { return false };
            let domain = chart.domain(source, &way.states, rule.reenter);
            let is_joint = matches!(rule.trigger, Trigger::On(_) | Trigger::Always);
            let is_needed = |state| chart.has_history(state) || is_joint && chart.is_parallel(state);
            !rule.reenter
                && !chart.lineage(source).skip(1).take_while(|&state| chart.below(state, domain)).any(is_needed)
        };
        let rules: Vec<_> = states.flat_map(|state| chart.rules_of(state)).filter(may_move).map(|(id, _)| id).collect();
        for (state, index) in rules {
            self.chart.states[state].rules[index].moves = self.chance(30);
        }
    }

    fn supply(&mut self, source: StateId, way: &mut Way, reenter: bool) {
        let chart = &self.chart;
        let entered = chart.entered(chart.domain(source, &way.states, reenter), &way.states);
        let fields = entered.into_iter().flat_map(|state| chart.fields_of(state));
        let supplies = |&(state, index): &(StateId, usize)| {
            chart.states[state].fields[index] == Field::Supplied || self.rng.u32(..100) < 30
        };
        let mut supplied: Vec<_> = fields.filter(supplies).collect();
        self.rng.shuffle(&mut supplied);
        supplied.sort_by_key(|&(owner, _)| chart.supplier(&way.states, owner));
        way.supplied = supplied.into_iter().map(|field| Value { field, statements: self.statements() }).collect();
    }
}

/// The states that start-up, `goto` or a history target can enter afresh.
fn entered_without_braces(chart: &Chart) -> Vec<StateId> {
    if chart.options.goto {
        return chart.descendants(ROOT).collect();
    }
    let mut states = chart.entered(ROOT, &[]);
    for ((source, _), rule) in (0..chart.states.len()).flat_map(|state| chart.rules_of(state)) {
        let Some(Target::History { of, deep, or_else }) = &rule.target else { continue };
        let entered = chart.entered(chart.domain(source, &[*of], rule.reenter), &[*of]);
        states.extend(entered.into_iter().filter(|&state| or_else.is_none() || !chart.below(state, *of)));
        if !deep {
            states.extend(chart.states[*of].children.iter().flat_map(|&child| chart.entered(child, &[])));
        }
    }
    states
}
