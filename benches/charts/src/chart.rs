//! A machine as plain data, limited to what every library can express.

use std::iter::successors;

/// The user code that a chart runs. All of it only counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Code {
    None,
    /// One action, shared by every rule.
    Action,
    /// One hook after every change of state. Libraries without such a hook use a shared action.
    Changed,
    /// A different action on every rule.
    Actions,
    /// A different action on every rule, and different enter and exit hooks on every state.
    Hooks,
}

pub(crate) struct State {
    pub name: String,
    pub parent: Option<usize>,
    /// The first is initial.
    pub children: Vec<usize>,
    pub rules: Vec<Rule>,
    /// Only `fsm!` is given charts with regions, and only to compile them.
    pub parallel: bool,
}

/// A rule's target is always a sibling of its state, because stateforward-sml cannot cross levels.
#[derive(Clone, Copy)]
pub(crate) struct Rule {
    pub id: usize,
    pub from: usize,
    pub event: usize,
    pub to: usize,
}

/// States, in declaration order, with their rules. State 0 is initial.
pub struct Chart {
    pub(crate) states: Vec<State>,
    pub(crate) events: Vec<String>,
    pub(crate) code: Code,
    rule_count: usize,
}

impl Chart {
    pub(crate) fn new(code: Code) -> Self {
        Self { states: Vec::new(), events: Vec::new(), code, rule_count: 0 }
    }

    pub(crate) fn add_state(&mut self, name: String, parent: Option<usize>) -> usize {
        let id = self.states.len();
        self.states.push(State { name, parent, children: Vec::new(), rules: Vec::new(), parallel: false });
        if let Some(parent) = parent {
            self.states[parent].children.push(id);
        }
        id
    }

    pub(crate) fn add_rule(&mut self, from: usize, event: &str, to: usize) {
        let event = self.event(event).unwrap_or_else(|| {
            self.events.push(event.to_owned());
            self.events.len() - 1
        });
        self.states[from].rules.push(Rule { id: self.rule_count, from, event, to });
        self.rule_count += 1;
    }

    pub(crate) fn event(&self, name: &str) -> Option<usize> {
        self.events.iter().position(|known| known == name)
    }

    pub(crate) fn name(&self, state: usize) -> &str {
        &self.states[state].name
    }

    pub(crate) fn ids(&self) -> std::ops::Range<usize> {
        0..self.states.len()
    }

    pub(crate) fn is_leaf(&self, state: usize) -> bool {
        self.states[state].children.is_empty()
    }

    pub(crate) fn leaves(&self) -> impl Iterator<Item = usize> {
        self.ids().filter(|&state| self.is_leaf(state))
    }

    pub(crate) fn children(&self, parent: Option<usize>) -> Vec<usize> {
        match parent {
            Some(parent) => self.states[parent].children.clone(),
            None => self.ids().filter(|&state| self.states[state].parent.is_none()).collect(),
        }
    }

    pub(crate) fn rules(&self) -> impl Iterator<Item = Rule> {
        self.states.iter().flat_map(|state| state.rules.iter().copied())
    }

    /// `state` and its ancestors, from the inside out.
    pub(crate) fn outwards(&self, state: usize) -> impl Iterator<Item = usize> {
        successors(Some(state), |&state| self.states[state].parent)
    }

    /// `state` and its initial descendants, from the outside in.
    pub(crate) fn inwards(&self, state: usize) -> impl Iterator<Item = usize> {
        successors(Some(state), |&state| self.states[state].children.first().copied())
    }

    /// The leaf that is active after entering `state`.
    pub(crate) fn landing(&self, state: usize) -> usize {
        self.inwards(state).last().unwrap_or(state)
    }

    /// The rules that can fire in `leaf`: for each event, the innermost.
    pub(crate) fn choices(&self, leaf: usize) -> Vec<Rule> {
        let mut rules: Vec<_> = self.outwards(leaf).flat_map(|state| self.states[state].rules.clone()).collect();
        rules.sort_by_key(|rule| rule.event);
        rules.dedup_by_key(|rule| rule.event);
        rules
    }

    /// The indices of `length` random events, each of which the machine takes when it arrives.
    pub(crate) fn walk(&self, length: usize) -> Vec<usize> {
        let steps = |leaf| self.choices(leaf).iter().map(|rule| (rule.event, self.landing(rule.to))).collect();
        let steps: Vec<Vec<_>> = self.ids().map(steps).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut leaf = self.landing(0);
        let step = |_| {
            let event;
            (event, leaf) = steps[leaf][random.usize(..steps[leaf].len())];
            event
        };
        (0..length).map(step).collect()
    }
}
