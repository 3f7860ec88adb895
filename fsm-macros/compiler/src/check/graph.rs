//! The `unreachable` and `dead_end` checks.

use super::Checker;
use super::flow::Flow;
use crate::model::{Kind, ROOT, StateId};
use crate::syntax::Lint;

impl Checker<'_> {
    pub fn check_graph(&self, flow: &Flow) {
        let chart = self.chart;
        let mut is_aimed_at = None;
        for id in chart.descendants(ROOT) {
            let state = &chart.states[id];
            let name = &chart.states[id].name;
            // What is inside an unreachable state is not a second mistake.
            if !flow.is_entered[id] && state.parent.is_some_and(|parent| flow.is_entered[parent]) {
                self.lint_state(Lint::Unreachable, id, || {
                    let is_aimed_at = is_aimed_at.get_or_insert_with(|| {
                        let mut is_aimed_at = chart.states.map(|_, _| false);
                        let routes = chart.routes().flat_map(|route| route.built());
                        routes.for_each(|state| is_aimed_at[state] = true);
                        is_aimed_at
                    });
                    if is_aimed_at[id] {
                        format!(
                            "`{name}` is never entered: no rule that leads to it can fire; add one, or remove the state"
                        )
                    } else {
                        format!("`{name}` is never entered; add a rule that ends in `=> {name}`, or remove the state")
                    }
                });
            } else if flow.is_entered[id] && !flow.is_left[id] && state.kind == Kind::Leaf && self.has_alternative(id) {
                self.lint_state(Lint::DeadEnd, id, || {
                    let can_be_final = !chart.is_region(id) && state.rules.is_empty();
                    let or_final = if can_be_final { ", or mark it `final`" } else { "" };
                    format!("`{name}` can never be left; add a rule that leads out of it{or_final}")
                });
            }
        }
    }

    /// Whether the machine has any configuration without this state. If not, there is nowhere to leave it for.
    fn has_alternative(&self, state: StateId) -> bool {
        let mut ancestors = self.chart.lineage(state).skip(1).map(|outer| &self.chart.states[outer]);
        ancestors.any(|outer| outer.kind == Kind::Group && outer.children.len() > 1)
    }
}
