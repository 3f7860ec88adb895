//! The reference interpreter: the calls on a machine, and running to completion.

mod choose;
mod effects;
mod fire;
mod revert;
mod update;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use self::choose::{Jump, Stimulus};
use self::revert::Returns;
use self::update::Blend;
pub(crate) use self::update::Timer;
use crate::World;
use crate::chart::{Chart, Event, Manner, ROOT, RuleId, StateId, Trigger};

/// Running to completion counts as endless after this many steps. A compiled machine's `step_limit` is higher.
const MOST_STEPS: usize = 1000;

/// All that a machine remembers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Machine {
    pub started: bool,
    /// Includes the root while the machine runs.
    pub active: BTreeSet<StateId>,
    /// For each state ever entered, its active children, or those that were active when it was last left.
    pub history: BTreeMap<StateId, BTreeSet<StateId>>,
    /// Each state's fields as they are, or as they were when it was last left.
    pub fields: BTreeMap<StateId, Vec<u32>>,
    pub returns: Returns,
    pub queue: VecDeque<Queued>,
    pub deferred: Vec<Event>,
    /// The position of the next deferred event to offer again.
    pub next_offer: Option<usize>,
    pub try_always: bool,
    pub now: u32,
    pub timers: BTreeMap<RuleId, Timer>,
    pub blend: Option<Blend>,
    /// Once this is set, the rest means nothing.
    pub panic: Option<Panic>,
}

/// Why a call would not return.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Panic {
    /// A `raise!` found the queue full.
    Overflow(Manner),
    Endless,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Queued {
    Raised(Event),
    Done(StateId),
}

/// Why something was not taken. The variants print as the runtime's do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    Unhandled,
    Guard,
    Vetoed,
    Finished,
    QueueFull,
    NoPrevious,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Moved,
    Stayed,
    Deferred,
}

/// One call on a machine.
pub(crate) struct Run<'a> {
    chart: &'a Chart,
    machine: &'a mut Machine,
    world: &'a mut dyn World,
    outcome: Outcome,
}

impl Machine {
    /// An unstarted machine. Its own fields are 0, 1 and so on.
    pub fn new(chart: &Chart) -> Self {
        let own = chart.fields_of(ROOT).map(|(_, index)| index as u32).collect();
        Self { fields: BTreeMap::from([(ROOT, own)]), ..Self::default() }
    }

    pub fn is_done(&self, chart: &Chart) -> bool {
        let finished = |&top: &StateId| chart.is_final(top) && self.active.contains(&top);
        (self.started && self.active.is_empty()) || chart.states[ROOT].children.iter().any(finished)
    }

    /// The machine as questions see it: before start-up, it is in its initial states.
    pub fn as_reported(&self, chart: &Chart) -> Self {
        let initial = || chart.entered(ROOT, &[]).into_iter().chain([ROOT]).collect();
        Self { active: if self.started { self.active.clone() } else { initial() }, ..self.clone() }
    }

    fn active_below(&self, chart: &Chart, outer: StateId) -> Vec<StateId> {
        chart.descendants(outer).filter(|state| self.active.contains(state)).collect()
    }
}

impl<'a> Run<'a> {
    pub fn new(chart: &'a Chart, machine: &'a mut Machine, world: &'a mut dyn World) -> Self {
        Self { chart, machine, world, outcome: Outcome::Stayed }
    }

    pub fn is_done(&self) -> bool {
        self.machine.is_done(self.chart)
    }

    pub fn start(&mut self) -> Outcome {
        if self.is_done() {
            self.stop();
        }
        if self.machine.active.is_empty() {
            self.enter_initial_states();
            self.complete();
        }
        self.outcome
    }

    fn start_on_first_use(&mut self) {
        if !self.machine.started {
            self.start();
        }
    }

    pub fn stop(&mut self) -> Outcome {
        for state in self.machine.active_below(self.chart, ROOT).into_iter().rev() {
            self.leave(state);
        }
        if self.machine.active.contains(&ROOT) {
            self.perform(&self.chart.states[ROOT].exit, ROOT, &[]);
            self.outcome = Outcome::Moved;
        }
        self.drop_queued_events();
        let fields = self.machine.fields.clone();
        *self.machine = Machine { started: true, fields, panic: self.machine.panic, ..Machine::default() };
        self.outcome
    }

    pub fn can(&mut self, event: Event) -> bool {
        self.choose(Stimulus::Event(event)).is_ok_and(|chosen| !self.defers(&chosen) || self.has_room_to_defer())
    }

    pub fn send(&mut self, event: Event) -> Result<Outcome, Reason> {
        self.start_on_first_use();
        let deferred = self.offer(event, self.machine.deferred.len()).inspect_err(|reason| {
            self.tell(format!("on_reject {event} {reason:?}"));
        })?;
        self.complete();
        Ok(if deferred { Outcome::Deferred } else { self.outcome })
    }

    /// Makes a jump that no rule asked for, without running to completion.
    fn request(&mut self, jump: Jump<'a>) -> Result<(), Reason> {
        self.validate(&jump)?;
        self.fire(vec![choose::Choice { rule: None, bound: Vec::new(), jump: Some(jump) }]);
        Ok(())
    }

    pub fn begin_goto(&mut self, leaf: StateId) -> Result<(), Reason> {
        self.start_on_first_use();
        if self.is_done() {
            return Err(Reason::Finished);
        }
        if self.machine.active.contains(&leaf) {
            return Ok(());
        }
        let is_domain = |outer: &StateId| self.machine.active.contains(outer) && !self.chart.is_parallel(*outer);
        let domain = self.chart.lineage(leaf).find(is_domain).unwrap_or(ROOT);
        self.request(self.jump(domain, &[leaf]))
    }

    pub fn begin_revert(&mut self) -> Result<(), Reason> {
        self.start_on_first_use();
        if self.is_done() {
            return Err(Reason::Finished);
        }
        let point = self.machine.returns.newest(&self.machine.active).ok_or(Reason::NoPrevious)?;
        self.request(self.jump_back(point))
    }

    /// Runs to completion.
    pub fn complete(&mut self) -> Outcome {
        for _ in 0..MOST_STEPS {
            if self.machine.panic.is_some() || !self.step() {
                return self.outcome;
            }
        }
        self.machine.panic = Some(Panic::Endless);
        self.outcome
    }

    /// Does the next piece of pending work, and says whether there was any.
    pub fn step(&mut self) -> bool {
        if self.is_done() {
            self.drop_queued_events();
            return false;
        }
        if std::mem::take(&mut self.machine.try_always) {
            if let Ok(chosen) = self.choose(Stimulus::Always) {
                self.fire(chosen);
            }
            return true;
        }
        if let Some(queued) = self.machine.queue.pop_front() {
            match queued {
                Queued::Raised(event) => _ = self.offer_or_drop(event, self.machine.deferred.len()),
                Queued::Done(state) => {
                    if let Ok(choice) = self.choose_in(state, Stimulus::Done, Reason::Unhandled) {
                        self.fire(vec![choice]);
                    }
                }
            }
        } else if let Some(place) = self.machine.next_offer.take_if(|place| *place < self.machine.deferred.len()) {
            let event = self.machine.deferred.remove(place);
            let kept = self.offer_or_drop(event, place);
            // A change of state has already gone back to the oldest.
            self.machine.next_offer.get_or_insert(place + usize::from(kept));
        } else {
            self.machine.next_offer = None;
            return false;
        }
        self.machine.try_always = true;
        true
    }

    /// Offers an event to the active states, and says whether they deferred it, to position `place`.
    pub fn offer(&mut self, event: Event, place: usize) -> Result<bool, Reason> {
        let chosen = self.choose(Stimulus::Event(event))?;
        if !self.defers(&chosen) {
            self.fire(chosen);
            return Ok(false);
        }
        if !self.has_room_to_defer() {
            return Err(Reason::QueueFull);
        }
        chosen.iter().filter_map(|choice| choice.rule).for_each(|rule| self.begin_rule(rule));
        self.machine.deferred.insert(place, event);
        self.machine.try_always = true;
        Ok(true)
    }

    fn offer_or_drop(&mut self, event: Event, place: usize) -> bool {
        self.offer(event, place).inspect_err(|&reason| self.drop_event(event, reason)).unwrap_or(false)
    }

    fn defers(&self, chosen: &[choose::Choice]) -> bool {
        let triggers = || chosen.iter().filter_map(|choice| choice.rule).map(|rule| &self.chart.rule(rule).trigger);
        triggers().any(|trigger| matches!(trigger, Trigger::Defer(_)))
            && !triggers().any(|trigger| matches!(trigger, Trigger::On(_)))
    }

    fn has_room_to_defer(&self) -> bool {
        self.machine.deferred.len() < self.chart.options.queue
    }

    fn drop_queued_events(&mut self) {
        while let Some(queued) = self.machine.queue.pop_front() {
            if let Queued::Raised(event) = queued {
                self.drop_event(event, Reason::Finished);
            }
        }
        for event in std::mem::take(&mut self.machine.deferred) {
            self.drop_event(event, Reason::Finished);
        }
    }

    fn drop_event(&mut self, event: Event, reason: Reason) {
        self.tell(format!("on_drop {event} {reason:?}"));
    }

    fn begin_rule(&mut self, (state, index): RuleId) {
        self.world.fires((state, index));
        let earlier: usize = self.chart.states[..state].iter().map(|state| state.rules.len()).sum();
        self.tell(format!("on_rule {}", earlier + index));
    }

    /// Tells the listener, if there is one.
    fn tell(&mut self, line: String) {
        if self.chart.options.listener {
            self.world.note(line);
        }
    }

    /// What a fragment written in `state` sees: the fields around it, then `bound`.
    fn seen(&self, state: StateId, bound: &[u32]) -> Vec<u32> {
        let fields = self.chart.scope(state).into_iter().map(|(owner, index)| self.machine.fields[&owner][index]);
        fields.chain(bound.iter().copied()).collect()
    }
}
