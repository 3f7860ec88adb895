//! Code that raises events.

use super::{Generator, pick, random_event};
use crate::chart::{Effect, Guard, Manner, Statement, Trigger};

/// Room for all that the hooks and actions of one step can raise.
const LARGE_QUEUE: usize = 64;

/// How a random chart raises events.
#[derive(Clone, Copy, Debug)]
pub struct Raising {
    /// How many pieces of code in a hundred do.
    pub percent: u32,
    /// How many hooks and actions in a hundred call a declared action.
    pub calls: u32,
    /// The most `raise!` calls in one of them, or after one `return`.
    pub most: usize,
    pub manners: &'static [Manner],
    /// Some follow a `return`, which may be in the argument of their declared action.
    pub returns: bool,
    /// Rules may answer any event without a guard. The macro may then refuse the chart as endless.
    pub is_unguarded: bool,
}

impl Raising {
    pub const ANY: Self = Self {
        percent: 15,
        calls: 25,
        most: 2,
        manners: &[
            Manner::Plain,
            Manner::Plain,
            Manner::If,
            Manner::Loop,
            Manner::Closure,
            Manner::Macro(0),
            Manner::Macro(2),
        ],
        returns: true,
        is_unguarded: false,
    };

    /// The context decides on every event and never overfills the queue, so that can be short.
    pub const CONDITIONAL: Self =
        Self { manners: &[Manner::If, Manner::If, Manner::Loop, Manner::Closure], ..Self::ANY };
}

impl Generator {
    pub(super) fn statements(&mut self) -> Vec<Statement> {
        let Some(raising) = self.features.raises.filter(|raising| self.chance(raising.percent)) else {
            return Vec::new();
        };
        let mut statements = Vec::new();
        for _ in 0..self.rng.usize(1..=raising.most) {
            if raising.returns && self.chance(15) {
                statements.push(Statement::Return);
            }
            let event = random_event(&mut self.rng, &self.chart);
            let manner = pick(&mut self.rng, raising.manners);
            if matches!(manner, Manner::Plain | Manner::Macro(1..)) {
                self.raised_unasked.push(event);
            }
            statements.push(Statement::Raise(event, manner));
        }
        statements
    }

    /// The body of a hook, or one action.
    pub(super) fn effect(&mut self, label: String) -> Effect {
        match self.features.raises.filter(|raising| self.chance(raising.calls)) {
            Some(raising) => self.call(raising),
            None => Effect::Block { label, statements: self.statements() },
        }
    }

    /// Declares an action, and calls it.
    fn call(&mut self, raising: Raising) -> Effect {
        let body = self.statements();
        self.chart.actions.push(body);
        let mut argument = if raising.returns && self.chance(40) { vec![Statement::Return] } else { self.statements() };
        // The body's `raise!` hangs on this `return` too, and would make a second.
        if raising.most == 1 && matches!(argument[..], [Statement::Return, ..]) {
            argument.truncate(1);
        }
        Effect::Call { action: self.chart.actions.len() - 1, argument }
    }

    /// Where the context has no say in raising an event, gives it one in answering it, so that every call can end.
    pub(super) fn guard_answers(&mut self) {
        if self.raised_unasked.is_empty() || self.features.raises.is_some_and(|raising| raising.is_unguarded) {
            return;
        }
        self.chart.options.queue = LARGE_QUEUE;
        for state in 0..self.chart.states.len() {
            let mut rules = std::mem::take(&mut self.chart.states[state].rules);
            for rule in &mut rules {
                let Trigger::On(pattern) = &rule.trigger else { continue };
                if self.raised_unasked.iter().any(|&event| pattern.matches(event)) {
                    rule.guard = Some(self.with_coin(rule.guard.take()));
                    // Only an effect changes the context's answers.
                    if rule.actions.is_empty() {
                        rule.actions.push(Effect::Tally);
                    }
                }
            }
            self.chart.states[state].rules = rules;
        }
    }

    pub(super) fn with_coin(&mut self, guard: Option<Guard>) -> Guard {
        match guard {
            Some(guard) => Guard::And(Box::new(guard), Box::new(self.coin())),
            None => self.coin(),
        }
    }
}
