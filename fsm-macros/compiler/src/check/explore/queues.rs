//! The raised and deferred events of a situation.
//!
//! Past the search's precision a queue is blurred: only which events it may hold is kept, and each is then guessed.

use super::{Blur, Cause, Trial};
use crate::check::logic::{is_decisive, value_in};
use crate::model::{EventId, Signal, StateId, Trigger, sorted};

/// How many more raised events than deferred ones are followed exactly. They are few, and often count on their order.
const MORE_RAISED: usize = 4;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Queued {
    Event(EventId),
    Done(StateId),
    /// Any number of these, in any order, as a loop raises them.
    Repeated(Vec<EventId>),
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Raised {
    exact: Vec<Queued>,
    /// What may wait behind those, in order.
    blurred: Vec<Queued>,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub(super) struct Deferred {
    exact: Vec<EventId>,
    /// How many of the newest are still to be offered again. In a blurred queue, 1 stands for any number.
    offers_left: usize,
    /// What it may hold, in order. If this has any, `exact` has none.
    blurred: Vec<EventId>,
}

impl Raised {
    pub fn is_empty(&self) -> bool {
        self.exact.is_empty() && self.blurred.is_empty()
    }

    pub fn len(&self) -> usize {
        self.exact.len() + self.blurred.len()
    }

    pub fn has_events(&self) -> bool {
        self.exact.iter().chain(&self.blurred).any(|queued| !matches!(queued, Queued::Done(_)))
    }

    /// How many events are sure to wait.
    pub fn least_events(&self) -> usize {
        self.exact.iter().filter(|queued| matches!(queued, Queued::Event(_))).count()
    }

    pub fn cancel_done(&mut self, state: StateId) {
        for queue in [&mut self.exact, &mut self.blurred] {
            queue.retain(|queued| *queued != Queued::Done(state));
        }
    }
}

impl Deferred {
    pub fn has_offers(&self) -> bool {
        self.offers_left > 0
    }

    /// Begins a round of offers, from the oldest.
    pub fn offer_again(&mut self) {
        self.offers_left = if self.blurred.is_empty() { self.exact.len() } else { 1 };
    }
}

impl Trial<'_> {
    pub(super) fn raise(&mut self, queued: Queued) {
        let raised = &mut self.now.raised;
        if matches!(queued, Queued::Repeated(_)) && raised.blurred.is_empty() && raised.exact.last() == Some(&queued) {
            return;
        }
        if raised.blurred.is_empty() && raised.exact.len() < self.precision.events.saturating_add(MORE_RAISED) {
            return raised.exact.push(queued);
        }
        match queued {
            Queued::Repeated(events) => raised.blurred.extend(events.into_iter().map(Queued::Event)),
            single => raised.blurred.push(single),
        }
        raised.blurred = sorted(std::mem::take(&mut raised.blurred));
        self.guesses.fills = true;
    }

    /// Handles the oldest of what is raised. `None` if nothing fires.
    pub(super) fn take_raised(&mut self) -> Option<Cause> {
        let queued = match self.now.raised.exact.first() {
            Some(Queued::Repeated(events)) => match self.choices.pick(events.len() + 1).checked_sub(1) {
                Some(index) => Queued::Event(events[index]),
                None => self.now.raised.exact.remove(0),
            },
            Some(_) => self.now.raised.exact.remove(0),
            None => {
                let Some(index) = self.guess(Blur::Events, self.now.raised.blurred.len() + 1).checked_sub(1) else {
                    self.now.raised.blurred.clear();
                    return None;
                };
                self.guesses.drains = true;
                self.now.raised.blurred[index].clone()
            }
        };
        match queued {
            Queued::Event(event) => self.offer(event),
            Queued::Done(state) => self.fire_in(state, Signal::Done(state)),
            Queued::Repeated(_) => None,
        }
    }

    /// Offers a new event to the active states.
    pub(super) fn offer(&mut self, event: EventId) -> Option<Cause> {
        let chosen = self.choose_for(event);
        if self.defers(&chosen) {
            self.defer(event)?;
        }
        (!chosen.is_empty()).then(|| self.fire(chosen).0)
    }

    /// `None` if there is no room.
    fn defer(&mut self, event: EventId) -> Option<()> {
        let deferred = &mut self.now.deferred;
        if deferred.exact.len() == self.chart.queues.deferred {
            return None;
        }
        if deferred.blurred.is_empty() && deferred.exact.len() < self.precision.events {
            // One that joins the end during a round of offers is part of that round.
            deferred.offers_left += usize::from(deferred.has_offers());
            deferred.exact.push(event);
            return Some(());
        }
        // Taking in all that could be sent here next keeps the number of sets small.
        let mut events = self.deferrable();
        let deferred = &mut self.now.deferred;
        events.extend(deferred.exact.drain(..).chain(deferred.blurred.drain(..)));
        deferred.blurred = sorted(events);
        deferred.offers_left = deferred.offers_left.min(1);
        self.guesses.fills = true;
        Some(())
    }

    /// Offers the next deferred event again. `None` if nothing fires.
    pub(super) fn take_deferred(&mut self) -> Option<Cause> {
        if !self.now.deferred.blurred.is_empty() {
            return self.take_blurred();
        }
        let deferred = &mut self.now.deferred;
        let place = deferred.exact.len() - deferred.offers_left;
        deferred.offers_left -= 1;
        let event = deferred.exact[place];
        let chosen = self.choose_for(event);
        if !self.defers(&chosen) {
            self.now.deferred.exact.remove(place);
        }
        (!chosen.is_empty()).then(|| self.fire(chosen).0)
    }

    fn take_blurred(&mut self) -> Option<Cause> {
        let Some(index) = self.guess(Blur::Events, self.now.deferred.blurred.len() + 1).checked_sub(1) else {
            // The round is over, so whatever is left has been deferred again here.
            let deferrable = self.deferrable();
            let is_empty = !self.now.deferred.blurred.iter().any(|event| deferrable.contains(event));
            self.now.deferred =
                Deferred { blurred: if is_empty { Vec::new() } else { deferrable }, ..Deferred::default() };
            return None;
        };
        let chosen = self.choose_for(self.now.deferred.blurred[index]);
        self.guesses.changes_nothing = self.defers(&chosen);
        self.guesses.drains = !self.guesses.changes_nothing;
        (!chosen.is_empty()).then(|| self.fire(chosen).0)
    }

    /// The events that the active states may defer, in order.
    fn deferrable(&mut self) -> Vec<EventId> {
        let chart = self.chart;
        let logic = self.stepper.logic;
        let value = |rule, event| value_in(logic.condition(rule, Some(event)), &|state| self.now.is_active(state));
        let mut events = Vec::new();
        for &state in &self.now.active {
            for (id, rule) in chart.rules_of(state).filter(|(_, rule)| matches!(rule.trigger, Trigger::Defer)) {
                let inner = self.now.active_below(chart, state).iter().flat_map(|&inner| chart.rules_of(inner));
                let asked_first: Vec<_> = inner.chain(chart.rules_of(state).filter(|&(other, _)| other < id)).collect();
                let is_beaten = |event| {
                    let mut rivals = asked_first.iter().filter(|(_, rival)| rival.matches(event));
                    rivals.any(|&(other, rival)| value(other, event) == Some(true) && is_decisive(chart, rival))
                };
                let matched = chart.events.ids().filter(|&event| rule.matches(event));
                events.extend(matched.filter(|&event| value(id, event) != Some(false) && !is_beaten(event)));
            }
        }
        self.cost += events.len();
        sorted(events)
    }
}
