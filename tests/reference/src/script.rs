//! Calls to make on a machine, and what each must do.

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use fastrand::Rng;

use crate::chart::{Chart, Event, Millis, Payload, ROOT, StateId, name};
use crate::generate::{pick, random_event};
use crate::interpreter::{Machine, Outcome, Run};
use crate::{Configuration, Probe};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    /// Only the questions that follow every call.
    Look,
    Start,
    Stop,
    /// `can`, and then `send`.
    Send(Event),
    Update(Millis),
    Goto(StateId),
    Revert,
}

/// All that can be observed of one call.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    pub trace: Vec<String>,
    pub can: Option<bool>,
    /// The outcome, or the reason for a rejection.
    pub result: String,
    pub state: String,
    pub leaves: Vec<String>,
    /// The leaves and groups for which `is` holds.
    pub active: BTreeSet<StateId>,
    pub is_done: bool,
    pub next_deadline: Option<Millis>,
    pub previous: Option<String>,
    /// The state that was left, and the progress in thousandths.
    pub blend: Option<(String, u32)>,
    /// How many tokens are alive, unless history or revert may be keeping some.
    pub tokens: Option<usize>,
}

/// Calls on an unstarted machine, and the seed of its [`Probe`].
#[derive(Clone, Debug)]
pub struct Script {
    pub seed: u64,
    pub calls: Vec<Call>,
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Look => write!(f, "look"),
            Self::Start => write!(f, "start"),
            Self::Stop => write!(f, "stop"),
            Self::Send(event) => write!(f, "send {event}"),
            Self::Update(dt) => write!(f, "update {dt}ms"),
            Self::Goto(state) => write!(f, "goto {}", name(*state)),
            Self::Revert => write!(f, "revert"),
        }
    }
}

impl Script {
    /// It ends short of `length` before a call that would overflow the queue, or not end.
    pub fn random(chart: &Chart, seed: u64, length: usize) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut script = Self { seed, calls: Vec::new() };
        let (mut machine, mut probe) = (Machine::new(chart), Probe::new(seed));
        while script.calls.len() < length {
            let call = match rng.u32(..100) {
                _ if script.calls.is_empty() => Call::Look,
                // A finished machine does little, so it is soon started again.
                0..50 if machine.is_done(chart) => Call::Start,
                60..90 if !machine.started => Call::Start,
                0 => Call::Start,
                1 | 2 => Call::Stop,
                3..9 if chart.options.goto => Call::Goto(pick(&mut rng, &chart.leaves())),
                9..24 if chart.options.revert => Call::Revert,
                24..50 => Call::Update(pick(&mut rng, &[0, 1, 7, 10, 10, 16, 20, 25, 30, 50, 130])),
                _ => Call::Send(random_event(&mut rng, chart)),
            };
            interpret(chart, &mut machine, &mut probe, call);
            if machine.panic.is_some() {
                break;
            }
            script.calls.push(call);
        }
        script
    }

    /// The interpreter's report on each call, up to the first revert whose result the language leaves open.
    pub fn expected(&self, chart: &Chart) -> Vec<Report> {
        let (mut machine, mut probe) = (Machine::new(chart), Probe::new(self.seed));
        let report = |&call| {
            let report = interpret(chart, &mut machine, &mut probe, call);
            (!machine.returns.is_unspecified).then_some(report)
        };
        self.calls.iter().map_while(report).collect()
    }

    /// The configurations after each step of the calls that [`Self::expected`] reports on.
    pub fn passing_configurations(&self, chart: &Chart) -> BTreeSet<Configuration> {
        let mut machine = Machine::new(chart);
        let mut probe = Probe::new(self.seed);
        let mut passed = BTreeSet::new();
        for &call in &self.calls {
            interpret(chart, &mut machine, &mut probe, call);
            if machine.returns.is_unspecified {
                break;
            }
            passed.append(&mut probe.passed);
        }
        passed
    }
}

fn interpret(chart: &Chart, machine: &mut Machine, probe: &mut Probe, call: Call) -> Report {
    probe.begin(chart.options.queue);
    let can = match call {
        Call::Send(event) => Some(Run::new(chart, &mut machine.as_reported(chart), probe).can(event)),
        _ => None,
    };
    probe.forget_questions();

    let mut run = Run::new(chart, machine, probe);
    let result = match call {
        Call::Look => Ok(Outcome::Stayed),
        Call::Start => Ok(run.start()),
        Call::Stop => Ok(run.stop()),
        Call::Send(event) => run.send(event),
        Call::Update(dt) => Ok(run.update(dt)),
        Call::Goto(leaf) => run.begin_goto(leaf).map(|()| run.complete()),
        Call::Revert => run.begin_revert().map(|()| run.complete()),
    };

    let mut active = machine.as_reported(chart).active;
    active.remove(&ROOT);
    let leaves: Vec<_> = active.iter().copied().filter(|&state| chart.is_leaf(state)).collect();
    let previous = machine.returns.newest(&machine.active).filter(|_| chart.options.revert);
    let is_done = machine.is_done(chart);
    Report {
        trace: probe.take_trace(),
        can,
        result: result.map_or_else(|reason| format!("{reason:?}"), |outcome| format!("{outcome:?}")),
        state: name(chart.first_leaf(&[leaves.clone(), chart.entered(ROOT, &[])].concat())),
        active,
        is_done,
        next_deadline: machine.next_deadline().filter(|_| !is_done),
        previous: previous.map(|point| name(chart.first_leaf(&point.states()))),
        blend: machine.blending().map(|(blend, progress)| (name(blend.from), progress)),
        tokens: (leaves.is_empty() || !chart.keeps_fields()).then(|| tokens(chart, machine)),
        leaves: leaves.into_iter().map(name).collect(),
    }
}

fn tokens(chart: &Chart, machine: &Machine) -> usize {
    let owners = (0..chart.states.len()).filter(|state| *state == ROOT || machine.active.contains(state));
    let deferred = machine.deferred.iter().filter(|event| chart.events[event.id] == Payload::Token);
    owners.flat_map(|state| chart.fields_of(state)).count() + deferred.count()
}
