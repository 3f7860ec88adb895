//! `assert never` and `assert can_reach`.

use proc_macro2::TokenStream;

use super::Checker;
use super::explore::{Search, Situation, Step};
use super::logic::{Lowering, Proposition, Term, holds};
use crate::limits;
use crate::model::{Claim, Condition, Test};
use crate::syntax::ast;

/// How many steps are shown at each end of a long list.
const SHOWN: usize = 20;

impl Checker<'_> {
    /// `None` if it asks about more than states.
    fn formula(&self, condition: &Condition) -> Option<Proposition> {
        let mut lowering = Lowering::new(self.chart);
        let mut is_decidable = true;
        let formula = condition.map(&mut |test| {
            let proposition = lowering.test_alone(test);
            let is_open = proposition.atoms().iter().any(|term| matches!(term, Term::Unknown(_)));
            if let Some(code) = test.code().filter(|_| is_open) {
                let fix = match test {
                    Test::Declared(call) => format!("`{}` must be a short formula of `in(State)` alone", call.name),
                    _ => "use only `in(State)`, `&&`, `||`, `!` and guards made of them".to_owned(),
                };
                self.diagnostics.error_over(code.fragment, format!("an `assert` cannot run Rust code; {fix}"));
                is_decidable = false;
            }
            proposition
        });
        is_decidable.then_some(formula)
    }

    /// Unless the machine `is_faultless`, what it cannot reach may be down to a mistake that is reported already.
    pub fn check_asserts(&self, search: &Search, is_faultless: bool) {
        for assert in &self.chart.asserts {
            let (tokens, text): (TokenStream, _) = match &assert.syntax.claim {
                ast::Claim::Never(guard) => (guard.trees.iter().cloned().collect(), guard.text()),
                ast::Claim::CanReach(name) => (quote::quote!(#name), name.to_string()),
            };
            let failure = match &assert.claim {
                Claim::Never(condition) => {
                    let Some(formula) = self.formula(condition) else { continue };
                    let node = search.nearest(|_, now| !now.active.is_empty() && holds(&formula, &now.active));
                    node.map(|node| format!("`{text}` holds after these steps:{}", self.steps(search, node)))
                }
                Claim::CanReach(_) if !is_faultless => continue,
                Claim::CanReach(state) => {
                    let leads_there = search.leads_to(|situation| situation.is_active(*state));
                    let node = search.nearest(|node, situation| situation.is_at_rest() && !leads_there[node]);
                    node.map(|node| {
                        format!("`{text}` cannot be reached after these steps:{}", self.steps(search, node))
                    })
                }
            };
            if let Some(message) = failure {
                self.diagnostics.error_over(tokens, format!("this assert fails: {message}"));
            } else if !search.is_complete() {
                let message = format!(
                    "this assert is not decided: the search stopped at its limit of {} trials; move independent \
                     regions into machines of their own, or lower `queue` and `revert_depth`",
                    limits::ASSERT_SEARCH
                );
                self.diagnostics.error(assert.syntax.span, message);
            }
        }
    }

    /// The shortest way to a node, with a line for each step and the leaves that are active after it.
    fn steps(&self, search: &Search, node: usize) -> String {
        let path = search.path_to(node);
        let line = |(index, (step, after)): (usize, &(&Step, &Situation))| {
            let leaves = after.active.iter().filter(|&&state| self.chart.is_leaf(state));
            let leaves: Vec<String> = leaves.map(|&leaf| self.chart.states[leaf].name.to_string()).collect();
            format!("\n{}. {} => {}", index + 1, step.describe(self.chart), leaves.join(", "))
        };
        let steps = path.iter().enumerate();
        if path.len() <= 2 * SHOWN {
            return steps.map(line).collect();
        }
        let (first, last) = (steps.clone().take(SHOWN).map(line), steps.skip(path.len() - SHOWN).map(line));
        first.chain(["\n…".to_owned()]).chain(last).collect()
    }
}
