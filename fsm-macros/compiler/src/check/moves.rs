//! A `move` must not take a field that something else still needs.

use super::{Checker, rule_text};
use crate::model::{FieldId, List, Route, Rule, Trigger};

impl Checker<'_> {
    pub fn check_moves(&self) {
        let chart = self.chart;
        let mut readers = None;
        for rule in chart.rules.iter() {
            for target in rule.targets() {
                let Some(span) = target.syntax.moves else { continue };
                for &field in &target.moved {
                    let readers = readers.get_or_insert_with(|| self.internal_readers());
                    let restorer = target.routes.iter().find_map(|route| self.restorer(route, field));
                    let name = &chart.scope.fields[field].name;
                    let problem = restorer.map(|restorer| format!("{restorer} must restore it"));
                    let Some(problem) = problem.or_else(|| self.rival_use(rule, field, readers)) else { continue };
                    let fix = "remove `move`, and clone it or `take()` it from an `Option`";
                    self.diagnostics.error(span, format!("this moves `{name}`, but {problem}; {fix}"));
                }
            }
        }
    }

    /// What brings a field back after a route has left its state.
    fn restorer(&self, route: &Route, field: FieldId) -> Option<String> {
        let chart = self.chart;
        if chart.is_remembered(route) {
            return Some(match chart.interruptions(route).first() {
                Some(&state) => format!("the `revert` in `{}`", chart.states[state].name),
                None => "`#[fsm(revert)]`".to_owned(),
            });
        }
        let ancestors_left = chart.lineage_below(chart.scope.fields[field].owner, route.domain).skip(1);
        ancestors_left.map(|state| &chart.states[state]).enumerate().find_map(|(level, state)| match level {
            0 if state.has_history => Some(format!("`history {}`", state.name)),
            _ if state.has_deep_history => Some(format!("`deep history {}`", state.name)),
            // A return point counts on everything below a state with history staying in place.
            _ => (state.has_history && chart.has_memory()).then(|| format!("a `revert` into `{}`", state.name)),
        })
    }

    /// How another region's rule, in the same step, uses the moved field or one that goes with it.
    fn rival_use(&self, rule: &Rule, moved: FieldId, readers: &List<FieldId, Vec<&Rule>>) -> Option<String> {
        let chart = self.chart;
        let owner = self.chart.scope.fields[moved].owner;
        if !chart.is_below(chart.region_of(rule.source), owner) {
            return None;
        }
        // A `move` takes the field's whole state apart, with all that is below it.
        let states = std::iter::once(owner).chain(chart.descendants(owner));
        states.flat_map(|state| &chart.states[state].fields).find_map(|&field| {
            let comes_after = |other: &Rule| field == moved || rule.source < other.source;
            let other = readers[field].iter().find(|other| comes_after(other) && self.fire_together(rule, other))?;
            let used = match field == moved {
                true => "it".to_owned(),
                false => format!("`{}`, which the `move` drops, later", chart.scope.fields[field].name),
            };
            Some(format!(
                "`{}` in `{}` uses {used} in the same step",
                rule_text(other),
                chart.states[other.source].name
            ))
        })
    }

    /// For each field, the rules that use it without a target. Those run even when another region leaves their state.
    fn internal_readers(&self) -> List<FieldId, Vec<&Rule<'_>>> {
        let scope = &self.chart.scope;
        let mut readers = scope.fields.map(|_, _| Vec::new());
        for rule in self.chart.rules.iter() {
            let actions = rule.effects().filter(|effect| effect.target.is_none()).flat_map(|effect| &effect.actions);
            for &field in actions.flat_map(|action| &action.code().fields) {
                readers[field].push(rule);
            }
        }
        readers
    }

    fn fire_together(&self, one: &Rule, other: &Rule) -> bool {
        let share_trigger = match (&one.trigger, &other.trigger) {
            (Trigger::Always, Trigger::Always) => true,
            (Trigger::On, Trigger::On) => one.events.iter().any(|event| event.is_none_or(|event| other.matches(event))),
            _ => false,
        };
        share_trigger && self.chart.are_orthogonal(one.source, other.source)
    }
}
