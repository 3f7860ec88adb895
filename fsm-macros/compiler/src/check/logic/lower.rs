//! Turns guards into propositions, deciding which of their parts are sure to have the same value.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::{Ident, TokenTree};

use super::{Proposition, Term};
use crate::model::{Chart, Code, Condition, EventId, FieldId, GuardId, Invocation, ROOT, Rule, StateId, Test};
use crate::syntax::{Formula, Fragment, name_of, text_of};

/// How many parts of declared guards one guard expands to. Guards that use one another twice grow exponentially.
const EXPANSION: usize = 512;

pub struct Lowering<'c> {
    chart: &'c Chart<'c>,
    numbers: HashMap<Key, usize>,
    count: usize,
    expansion_left: usize,
    /// Whether calls in guards are taken to have effects.
    is_wary: bool,
    /// Goes up wherever a call may have run, so that expressions on either side of it are unrelated.
    epoch: usize,
    latest_source: StateId,
}

/// Two things with the same key have the same value.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    /// A pattern, or a part or value of a payload.
    Named(String),
    /// An expression that calls nothing, and what its names refer to.
    Text { text: String, fields: Vec<FieldId>, bindings: Option<usize>, epoch: usize },
    /// A declared guard, and the number of its arguments.
    Use(GuardId, Option<usize>),
    /// The part at some address in a use of a declared guard.
    Part(usize, usize),
}

/// The names that a condition sees besides the context and fields.
#[derive(Default)]
struct View<'v> {
    bindings: Vec<&'v Ident>,
    /// The number of the pattern or arguments that gave them their values.
    source: Option<usize>,
    is_declared_guard: bool,
}

impl<'c> Lowering<'c> {
    pub fn new(chart: &'c Chart<'c>) -> Self {
        Self {
            chart,
            numbers: HashMap::new(),
            count: 0,
            expansion_left: 0,
            is_wary: false,
            epoch: 0,
            latest_source: ROOT,
        }
    }

    pub fn wary(chart: &'c Chart<'c>) -> Self {
        let declared = chart.scope.guards.iter().map(|guard| &guard.condition);
        let mut conditions = chart.rules.iter().flat_map(|rule| &rule.guard).chain(&chart.validate).chain(declared);
        let is_wary = conditions.any(|condition| condition.atoms().into_iter().any(may_act));
        Self { is_wary, ..Self::new(chart) }
    }

    pub fn guard(&mut self, rule: &Rule) -> Proposition {
        // The guards of other states, and the validator, may run between this rule and the one before it.
        let is_apart = std::mem::replace(&mut self.latest_source, rule.source) != rule.source;
        self.note_effect(is_apart || self.chart.validate.is_some());
        let Some(guard) = &rule.guard else { return Formula::TRUE };
        let mut view = View { bindings: rule.bindings().iter().collect(), ..View::default() };
        if rule.retries_guard() {
            view.source = Some(self.fresh());
        } else if !view.bindings.is_empty() {
            view.source = Some(self.named(text_of(rule.syntax.head.clone().into_iter().skip(1))));
        }
        self.expansion_left = EXPANSION;
        self.formula(guard, &mut view)
    }

    pub fn condition(&mut self, condition: &Condition) -> Proposition {
        self.expansion_left = EXPANSION;
        self.formula(condition, &mut View::default())
    }

    pub fn test_alone(&mut self, test: &Test) -> Proposition {
        self.expansion_left = EXPANSION;
        self.test(test, &mut View::default())
    }

    /// The pattern and `guard` together, for each event that the rule matches only some payloads of.
    pub fn payloads(&mut self, rule: &Rule, guard: &Proposition) -> Vec<(EventId, Proposition)> {
        let Some(pattern) = rule.syntax.trigger.pattern() else { return Vec::new() };
        if pattern.alternatives.iter().all(|alternative| alternative.is_irrefutable) {
            return Vec::new();
        }
        let mut partial = BTreeMap::<EventId, Vec<Proposition>>::new();
        let mut whole = Vec::new();
        for (alternative, &event) in pattern.alternatives.iter().zip(&rule.events) {
            match (event, &alternative.payload) {
                (Some(event), Some(payload)) if !alternative.is_irrefutable => {
                    partial.entry(event).or_default().push(self.payload(&self.chart.events[event].name, payload));
                }
                _ => whole.push(event),
            }
        }
        partial.retain(|&event, _| !whole.contains(&None) && !whole.contains(&Some(event)));
        partial.into_iter().map(|(event, any)| (event, Formula::All(vec![Formula::Any(any), guard.clone()]))).collect()
    }

    fn formula<'v>(&mut self, condition: &'v Condition, view: &mut View<'v>) -> Proposition {
        self.expansion_left = self.expansion_left.saturating_sub(usize::from(view.is_declared_guard));
        match condition {
            // The model leaves this in place of a test that has a mistake.
            Formula::All(parts) if parts.is_empty() => unknown(self.fresh()),
            Formula::All(parts) => Formula::All(parts.iter().map(|part| self.formula(part, view)).collect()),
            Formula::Any(parts) => Formula::Any(parts.iter().map(|part| self.formula(part, view)).collect()),
            Formula::Not(inner) => Formula::Not(Box::new(self.formula(inner, view))),
            Formula::Atom(test) => self.test(test, view),
        }
    }

    fn test<'v>(&mut self, test: &'v Test, view: &mut View<'v>) -> Proposition {
        match test {
            Test::In(state, _) => Formula::Atom(Term::In(*state)),
            Test::Declared(call) => self.declared(call, view),
            Test::Rust(code) => match code.fragment.trees.as_slice() {
                [TokenTree::Ident(word)] if word == "true" => Formula::TRUE,
                // It is how a rule is switched off for a while, which should not fail the build.
                [TokenTree::Ident(word)] if word == "false" => unknown(self.fresh()),
                trees => unknown(self.value(code, trees, code.calls(), view)),
            },
            Test::Let(pattern, _) => {
                self.note_effect(true);
                view.bindings.extend(&pattern.bindings);
                view.source = Some(self.fresh());
                if pattern.is_irrefutable { Formula::TRUE } else { unknown(self.fresh()) }
            }
        }
    }

    fn declared(&mut self, call: &Invocation<GuardId>, view: &View) -> Proposition {
        let arguments = call.arguments.map(|group| group.stream().into_iter().collect::<Vec<_>>());
        let arguments = arguments.filter(|trees| !trees.is_empty()).map(|trees| {
            let calls = Fragment::new(trees.clone()).map_or(true, |arguments| arguments.calls);
            let calls = calls || call.code.inserts.len() > 1;
            self.value(&call.code, &trees, calls, view)
        });
        let number = self.number(Key::Use(call.id, arguments));
        if self.expansion_left == 0 && self.is_wary {
            self.note_effect(true);
            return unknown(self.fresh());
        }
        if self.expansion_left == 0 {
            return unknown(number);
        }
        let guard = &self.chart.scope.guards[call.id];
        let bindings = guard.syntax.parameters.iter().flat_map(|parameter| &parameter.pattern.bindings).collect();
        self.formula(&guard.condition, &mut View { bindings, source: Some(number), is_declared_guard: true })
    }

    /// The number for the value of `trees`, which are all or part of `code`.
    fn value(&mut self, code: &Code, trees: &[TokenTree], calls: bool, view: &View) -> usize {
        // A block can assign, so it is no more repeatable than a call.
        let text = (!calls).then(|| text_of(trees.iter().cloned())).filter(|text| !text.contains('{'));
        match (text, view.source) {
            (Some(text), source) => {
                let is_bound = view.bindings.iter().any(|name| code.fragment.mentions(&name_of(name)));
                self.number(Key::Text {
                    text,
                    fields: code.fields.clone(),
                    bindings: source.filter(|_| is_bound),
                    epoch: self.epoch,
                })
            }
            (None, Some(source)) if view.is_declared_guard && !self.is_wary => {
                self.number(Key::Part(source, address(code)))
            }
            (None, _) => {
                self.note_effect(true);
                self.fresh()
            }
        }
    }

    fn note_effect(&mut self, is_possible: bool) {
        self.epoch += usize::from(self.is_wary && is_possible);
    }

    pub(super) fn named(&mut self, name: String) -> usize {
        self.number(Key::Named(name))
    }

    fn number(&mut self, key: Key) -> usize {
        let fresh = self.fresh();
        *self.numbers.entry(key).or_insert(fresh)
    }

    fn fresh(&mut self) -> usize {
        self.count += 1;
        self.count
    }
}

/// Whether a test calls anything but a declared guard, or holds a block.
fn may_act(test: &Test) -> bool {
    let is_group = |tree: TokenTree| matches!(tree, TokenTree::Group(_));
    match test {
        Test::In(..) => false,
        Test::Declared(call) => call.arguments.is_some_and(|arguments| arguments.stream().into_iter().any(is_group)),
        Test::Rust(code) | Test::Let(_, code) => code.calls() || text_of(code.fragment.trees.clone()).contains('{'),
    }
}

fn address(code: &Code) -> usize {
    std::ptr::from_ref(code.fragment).addr()
}

fn unknown(number: usize) -> Proposition {
    Formula::Atom(Term::Unknown(number))
}
