//! Which states take which events, and the `unhandled` check.

use std::collections::HashSet;

use super::Checker;
use crate::diagnostics::list;
use crate::model::{Chart, EventId, Kind, ROOT, RuleId, StateId};
use crate::syntax::{Level, Lint};

pub struct Handlers<'c> {
    chart: &'c Chart<'c>,
    /// `None` stands for every event.
    taken: HashSet<(StateId, Option<EventId>)>,
}

impl<'c> Handlers<'c> {
    /// Counts the rules for which `counts` holds.
    pub fn new(chart: &'c Chart<'c>, counts: impl Fn(RuleId, Option<EventId>) -> bool) -> Self {
        let mut taken = HashSet::new();
        for (id, rule) in chart.rules.entries() {
            taken.extend(rule.events.iter().filter(|&&event| counts(id, event)).map(|&event| (rule.source, event)));
        }
        Self { chart, taken }
    }

    fn takes(&self, state: StateId, event: EventId) -> bool {
        self.taken.contains(&(state, Some(event))) || self.taken.contains(&(state, None))
    }

    fn takes_within(&self, state: StateId, event: EventId) -> bool {
        self.takes(state, event) || self.takes_below(state, event)
    }

    /// Whether a descendant takes the event, whichever are active.
    pub fn takes_below(&self, state: StateId, event: EventId) -> bool {
        let mut children = self.chart.states[state].children.iter();
        let takes = |&child: &StateId| self.takes_within(child, event);
        match self.chart.states[state].kind {
            Kind::Leaf | Kind::Final => false,
            Kind::Group => children.all(takes),
            Kind::Parallel => children.any(takes),
        }
    }

    fn mentions_within(&self, state: StateId, event: EventId) -> bool {
        let can_have_rules = |&inner: &StateId| self.chart.states[inner].kind != Kind::Final;
        self.chart.descendants(state).chain([state]).filter(can_have_rules).any(|inner| self.takes(inner, event))
    }
}

impl Checker<'_> {
    pub fn check_unhandled(&self) {
        let chart = self.chart;
        if chart.leaves().all(|leaf| self.level(Lint::Unhandled, leaf, None) == Level::Allow) {
            return;
        }
        let mut handlers = Handlers::new(chart, |_, _| true);
        // A final state can have no rules, so none are asked of it.
        handlers
            .taken
            .extend(chart.leaves().filter(|&leaf| chart.states[leaf].kind == Kind::Final).map(|leaf| (leaf, None)));
        self.report_unhandled(&handlers, ROOT, chart.events.ids().collect());
    }

    fn report_unhandled(&self, handlers: &Handlers, id: StateId, mut missing: Vec<EventId>) {
        let chart = self.chart;
        let state = &self.chart.states[id];
        missing.retain(|&event| !handlers.takes_within(id, event));
        if missing.is_empty() {
            return;
        }
        if chart.is_leaf(id) {
            return self.lint_state(Lint::Unhandled, id, || {
                let names: Vec<&str> = missing.iter().map(|&event| chart.events[event].name.as_str()).collect();
                let state = &state.name;
                let events = list(&names, "or");
                let pattern = names.join(" | ");
                format!("`{state}` does not handle {events}; add a rule, or write `ignore {pattern};`")
            });
        }
        // An event that some regions deal with is no concern of the others.
        let is_claimed = |&event: &EventId| chart.is_parallel(id) && handlers.mentions_within(id, event);
        let claimed: HashSet<EventId> = missing.iter().copied().filter(is_claimed).collect();
        for &child in &state.children {
            let concerns = |event: &EventId| !claimed.contains(event) || handlers.mentions_within(child, *event);
            self.report_unhandled(handlers, child, missing.iter().copied().filter(concerns).collect());
        }
    }
}
