//! `assert never` and `assert can_reach`.
//!
//! The first search blurs the queues and the revert memory. Where an answer rests on a guess, the next is sharper.

use proc_macro2::TokenStream;

use super::Checker;
use super::explore::{Blur, Cause, Edge, Precision, Search, Situation, Stepper};
use super::logic::{Lowering, Proposition, Term, holds};
use crate::limits;
use crate::model::{Assert, Claim, Condition, StateId, Test};
use crate::syntax::{ast, text_of};

/// How many steps are shown at each end of a long list.
const SHOWN: usize = 20;

type Path<'s> = Vec<(&'s Edge, &'s Situation)>;

enum Question {
    Never(Proposition),
    CanReach(StateId),
}

enum Answer<'s> {
    /// As far as the search went.
    Holds,
    /// The machine can really take these steps.
    Fails(Path<'s>),
    RestsOn(Vec<Blur>),
}

impl Question {
    fn answer<'s>(&self, search: &'s Search) -> Answer<'s> {
        let real_paths = search.paths(|edge| edge.guesses.are_none());
        match self {
            Self::Never(formula) => {
                let breaks = |_, now: &Situation| !now.active.is_empty() && holds(formula, &now.active);
                if let Some(path) = real_paths.to(breaks) {
                    return Answer::Fails(path);
                }
                let Some(path) = search.paths(|_| true).to(breaks) else { return Answer::Holds };
                Answer::RestsOn(path.iter().flat_map(|(edge, _)| edge.guesses.blurs()).collect())
            }
            Self::CanReach(state) => {
                let is_goal = |now: &Situation| now.is_active(*state);
                let may_lead_there = search.leads_to(is_goal);
                if let Some(path) = real_paths.to(|node, now| now.is_at_rest() && !may_lead_there[node]) {
                    return Answer::Fails(path);
                }
                let holds_trusting = |blur| {
                    let leads_there = search.surely_leads_to(is_goal, blur);
                    search.nodes.iter().zip(leads_there).all(|(node, leads)| leads || !node.situation.is_at_rest())
                };
                if !search.is_complete() || holds_trusting(None) {
                    return Answer::Holds;
                }
                let both = [Blur::Events, Blur::Memory];
                let culprit = both.into_iter().find(|&blur| holds_trusting(Some(blur)));
                Answer::RestsOn(culprit.map_or(both.to_vec(), |blur| vec![blur]))
            }
        }
    }
}

impl Checker<'_> {
    /// `None` if it asks about more than states.
    fn formula(&self, condition: &Condition) -> Option<Proposition> {
        let mut lowering = Lowering::new(self.chart);
        let mut is_decidable = true;
        let formula = condition.map(&mut |test| {
            let proposition = lowering.test_alone(test);
            let is_open = proposition.atoms().iter().any(|term| matches!(term, Term::Unknown(_)));
            if let Some(code) = test.code().filter(|_| is_open) {
                let text = text_of(code.fragment.trees.clone());
                let fix = match test {
                    Test::Declared(call) => format!(
                        "`{}` must be a short formula of `in(State)` alone",
                        self.chart.scope.guards[call.id].syntax.name
                    ),
                    _ if self.chart.states.iter().any(|state| state.name == text) => format!("write `in({text})`"),
                    _ => "use only `in(State)`, `&&`, `||`, `!` and guards made of them".to_owned(),
                };
                self.diagnostics.error_over(code.fragment, format!("an `assert` cannot run Rust code; {fix}"));
                is_decidable = false;
            }
            proposition
        });
        is_decidable.then_some(formula)
    }

    /// `exact` is the search that the other checks made. Unless the machine `is_faultless`, what it cannot reach may be
    /// down to a mistake that is reported already.
    pub fn check_asserts(&self, stepper: &Stepper, exact: Search, budget: usize, is_faultless: bool) {
        let mut open: Vec<(&Assert, Question)> = Vec::new();
        for assert in &self.chart.asserts {
            let question = match &assert.claim {
                Claim::Never(condition) => self.formula(condition).map(Question::Never),
                Claim::CanReach(state) => is_faultless.then_some(Question::CanReach(*state)),
            };
            open.extend(question.map(|question| (assert, question)));
        }
        let mut exact = Some(exact).filter(Search::is_complete);
        let mut precision = Precision::default();
        while !open.is_empty() {
            let search = exact.take().unwrap_or_else(|| Search::whole(stepper, precision, budget));
            let mut blurs = Vec::new();
            open.retain(|(assert, question)| match question.answer(&search) {
                Answer::Fails(path) => {
                    self.report_failure(assert, &path);
                    false
                }
                _ if !search.is_complete() => {
                    self.report_undecided(assert);
                    false
                }
                Answer::Holds => false,
                Answer::RestsOn(guessed) => {
                    blurs.extend(guessed);
                    true
                }
            });
            for blur in [Blur::Events, Blur::Memory].into_iter().filter(|blur| blurs.contains(blur)) {
                precision.sharpen(blur);
            }
        }
    }

    fn report_failure(&self, assert: &Assert, path: &Path) {
        let (tokens, failure): (TokenStream, _) = match &assert.syntax.claim {
            ast::Claim::Never(guard) => (guard.trees.iter().cloned().collect(), format!("`{}` holds", guard.text())),
            ast::Claim::CanReach(name) => (quote::quote!(#name), format!("`{name}` cannot be reached")),
        };
        self.diagnostics
            .error_over(tokens, format!("this assert fails: {failure} after these steps:{}", self.steps(path)));
    }

    fn report_undecided(&self, assert: &Assert) {
        let message = format!(
            "this assert is not decided: the search stopped at its limit of {} trials; move independent \
             regions into machines of their own, or lower `queue` and `revert_depth`",
            limits::ASSERT_SEARCH
        );
        self.diagnostics.error(assert.syntax.span, message);
    }

    /// A line for each step, with the leaves that are active after it.
    fn steps(&self, path: &Path) -> String {
        let path: Vec<_> = path.iter().filter(|(edge, _)| edge.cause != Cause::Rest).collect();
        let line = |(index, (edge, after)): (usize, &&(&Edge, &Situation))| {
            let leaves = after.active.iter().filter(|&&state| self.chart.is_leaf(state));
            let leaves: Vec<String> = leaves.map(|&leaf| self.chart.states[leaf].name.to_string()).collect();
            format!("\n{}. {} => {}", index + 1, edge.cause.describe(self.chart), leaves.join(", "))
        };
        let steps = path.iter().enumerate();
        if path.len() <= 2 * SHOWN {
            return steps.map(line).collect();
        }
        let first = steps.clone().take(SHOWN).map(line);
        let last = steps.skip(path.len() - SHOWN).map(line);
        first.chain(["\n…".to_owned()]).chain(last).collect()
    }
}
