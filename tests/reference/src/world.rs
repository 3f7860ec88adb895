//! What a chart's Rust fragments do.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::Configuration;
use crate::chart::{Millis, RuleId};

/// The most times that a loop or closure raises its event.
pub(crate) const MOST_REPEATS: u32 = 3;

/// The context of a chart. `seen` holds the fields and bindings that the calling fragment can see.
pub trait World {
    /// Answers a question that the declaration leaves to Rust, with `true` about `percent` times in a hundred.
    fn decide(&mut self, question: &str, percent: u32) -> bool;

    /// A number below `bound`, for a field or a timer.
    fn number(&mut self, question: &str, bound: u32) -> u32;

    /// Adds a line to the trace, and changes nothing else.
    fn note(&mut self, line: String);

    /// An action or hook ran.
    fn effect(&mut self, label: &str, seen: &[u32]);

    /// Whether the code enters an `if` that raises an event, or goes on past a `return`.
    fn raises(&mut self) -> bool;

    /// How often a loop or closure raises its event this time.
    fn repeats(&mut self) -> u32 {
        (0..MOST_REPEATS).take_while(|_| self.raises()).count() as u32
    }

    /// How often a macro that is written to run its argument `times` times counts as running it.
    fn expands(&mut self, times: u32) -> u32 {
        times
    }

    /// The interpreter is about to fire a rule.
    fn fires(&mut self, _rule: RuleId) {}

    /// The interpreter has finished a step, and these states are active.
    fn passes(&mut self, _active: &Configuration) {}

    fn guard(&mut self, coin: u32, seen: &[u32]) -> bool {
        self.ask(format!("guard {coin} {seen:?}"), 55)
    }

    /// `who` is the validator or the listener.
    fn permits(&mut self, who: &str, from: &str, to: &str) -> bool {
        self.ask(format!("{who} {from} {to}"), 80)
    }

    /// The `changed` hook ran.
    fn changed(&mut self, from: &str, to: &str) {
        self.effect(&format!("changed {from} {to}"), &[]);
    }

    fn ask(&mut self, question: String, percent: u32) -> bool {
        let answer = self.decide(&question, percent);
        self.note(format!("{question}: {answer}"));
        answer
    }

    /// The expression of a `try`.
    fn attempt(&mut self, label: &str, seen: &[u32]) -> Result<u32, u32> {
        self.effect(label, seen);
        let number = self.number(label, 100);
        if self.decide(label, 60) { Ok(number) } else { Err(number) }
    }

    /// The value of a field.
    fn value(&mut self, label: &str, seen: &[u32]) -> u32 {
        let value = self.number(label, 100_000);
        self.note(format!("let {label} {seen:?}: {value}"));
        value
    }

    /// The length of a timer. Round lengths make ties common.
    fn delay(&mut self, label: &str, least: Millis, seen: &[u32]) -> Millis {
        least + 10 * self.number(&format!("{label} {seen:?}"), 6)
    }
}

/// The context that the interpreter and a compiled machine both run in.
///
/// An answer depends on the seed, the question and the number of effects so far. Asking changes nothing, so `can` and
/// the `send` that follows it get the same answers.
#[derive(Debug)]
pub struct Probe {
    seed: u64,
    calls: u32,
    effects: u32,
    raises_left: usize,
    trace: Vec<String>,
    pub(crate) passed: BTreeSet<Configuration>,
}

/// After this many effects in one call every answer is `false`, which ends any chain of guarded rules.
const PATIENCE: u32 = 300;
const LONGEST_TRACE: usize = 100_000;

impl Probe {
    pub fn new(seed: u64) -> Self {
        Self { seed, calls: 0, effects: 0, raises_left: 0, trace: Vec::new(), passed: BTreeSet::new() }
    }

    /// Begins a call on a machine whose queue holds `queue` events.
    pub fn begin(&mut self, queue: usize) {
        self.calls += 1;
        self.effects = 0;
        self.raises_left = queue;
    }

    /// Takes the lines written so far.
    pub fn take_trace(&mut self) -> Vec<String> {
        std::mem::take(&mut self.trace)
    }

    /// Forgets the guards and validators that were asked, keeping any other lines.
    pub fn forget_questions(&mut self) {
        self.trace.retain(|line| !line.ends_with(": true") && !line.ends_with(": false"));
    }
}

impl World for Probe {
    fn decide(&mut self, question: &str, percent: u32) -> bool {
        self.effects < PATIENCE && self.number(&format!("{question}?"), 100) < percent
    }

    fn number(&mut self, question: &str, bound: u32) -> u32 {
        let mut hasher = DefaultHasher::new();
        (self.seed, self.calls, self.effects, question).hash(&mut hasher);
        (hasher.finish() % u64::from(bound)) as u32
    }

    fn note(&mut self, line: String) {
        assert!(self.trace.len() < LONGEST_TRACE, "the call does not end");
        self.trace.push(line);
    }

    fn effect(&mut self, label: &str, seen: &[u32]) {
        self.effects += 1;
        self.note(if seen.is_empty() { label.to_owned() } else { format!("{label} {seen:?}") });
    }

    /// Only code that can have effects asks this, so it can count as one. That gives each `raise!` its own answer.
    fn raises(&mut self) -> bool {
        self.effects += 1;
        let raises = self.raises_left > 0 && self.ask("raises".to_owned(), 60);
        self.raises_left -= usize::from(raises);
        raises
    }

    fn passes(&mut self, active: &Configuration) {
        self.passed.insert(active.clone());
    }
}
