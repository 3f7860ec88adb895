//! The library of the generated crate: runs scripts on a compiled machine and reports the first disagreement.

#[path = "damage.rs"]
mod damage;

use std::any::Any;
use std::cell::Cell;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use fsm_reference::chart::Event;
use fsm_reference::{Call, Chart, Form, Probe, Report, Script, World};
use fsm_runtime::hooks::{NodeOf, RejectedBy};
use fsm_runtime::{Hooks, Machine, Named, Outcome, Reason};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const SCRIPTS_PER_CHART: u64 = 8;
const CALLS_PER_SCRIPT: usize = 60;

pub type CallResult = Result<Outcome, Reason>;

/// The methods that differ from machine to machine. All else is compiled once, which keeps the build short.
pub trait Subject {
    /// Replaces the machine with one from `new`, unless there is a listener, which that would not tell.
    fn renew(&mut self, probe: &mut Probe) -> bool;
    fn would_take(&self, probe: &mut Probe, event: Event, listener: &mut Listener) -> bool;
    fn call(&mut self, probe: &mut Probe, call: Call, listener: &mut Listener) -> CallResult;
    fn look(&self, view: &mut View);

    /// Replaces the machine with its own snapshot. Only the `Serde` form has this method and those below it.
    fn reload(&mut self) {}

    fn saved(&self) -> serde_json::Value {
        unreachable!("this form is not saved")
    }

    /// Replaces the machine, unless the snapshot is refused.
    fn load(&mut self, _saved: &serde_json::Value) -> bool {
        unreachable!("this form is not loaded")
    }
}

/// What a machine says of itself.
#[derive(Default)]
pub struct View(Report);

impl View {
    pub fn of<M: Machine<Time: Millis>>(&mut self, machine: &M) {
        for leaf in machine.states() {
            self.leaf(leaf.name());
        }
        self.status(machine.state().name(), machine.is_done(), machine.next_deadline().map(Millis::millis));
    }

    fn leaf(&mut self, name: &str) {
        self.0.leaves.push(name.to_owned());
    }

    fn status(&mut self, state: &str, is_done: bool, next_deadline: Option<u32>) {
        (self.0.state, self.0.is_done, self.0.next_deadline) = (state.to_owned(), is_done, next_deadline);
    }

    pub fn is(&mut self, state: &str, is_active: bool) {
        self.0.active.extend(is_active.then(|| number(state) as usize));
    }

    pub fn previous(&mut self, state: &str) {
        self.0.previous = Some(state.to_owned());
    }

    pub fn blend(&mut self, from: &str, t: f32) {
        self.0.blend = Some((from.to_owned(), (t * 1000.0).round() as u32));
    }
}

/// Makes an unstarted machine.
type Create = fn() -> Box<dyn Subject>;

/// Whether a machine, which is the chart of `seed`, does what the interpreter does. If not, prints how it differs.
pub fn agrees(seed: u64, form: Form, create: Create) -> bool {
    let chart = Chart::random(seed);
    let scripts =
        (0..SCRIPTS_PER_CHART).map(|number| Script::random(&chart, seed.rotate_left(8) ^ number, CALLS_PER_SCRIPT));
    let differences = scripts.filter_map(|script| {
        let damaged = || (form == Form::Serde).then(|| panic_after_damage(&chart, &script, create))?;
        difference(&chart, &script, create).or_else(damaged)
    });
    let Some((_, shortest)) = differences.min() else { return true };
    eprintln!("==== {form:?} machine; run it alone with FSM_SEED={seed} FSM_CHARTS=1");
    eprintln!("{}\n{shortest}\n", chart.declaration(form));
    false
}

/// How many calls agree before one does not, and a description.
fn difference(chart: &Chart, script: &Script, create: Create) -> Option<(usize, String)> {
    let (expected, mut actual) = (script.expected(chart), Vec::new());
    TOKENS.set(0);
    let has_panicked = panics(|| run(chart, script, create(), &mut actual));
    let step = expected.iter().zip(&actual).take_while(|(expected, actual)| expected == actual).count();

    let calls = script.calls.iter().zip(&expected).take(step);
    let mut text: String = calls.map(|(call, then)| format!("{call} -> {} {:?}\n", then.result, then.leaves)).collect();
    if let Some(expected) = expected.get(step) {
        text += &format!("{} DIFFERS\n", script.calls[step]);
        text += &actual
            .get(step)
            .map_or(format!("it panicked; expected {expected:?}"), |actual| contrast(expected, actual));
    } else if has_panicked {
        // Where the language stops saying what happens, the machine must still go on, and drop each field once.
        let calls = script.calls.iter().skip(step).take(actual.len() + 1 - step);
        text += &format!("{}DIFFERS: it panicked", String::from_iter(calls.map(|call| format!("{call}\n"))));
    } else if TOKENS.get() == 0 {
        return None;
    } else {
        text += &format!("dropping the machine DIFFERS: it left {} tokens alive", TOKENS.get());
    }
    Some((step, text))
}

/// How many steps come before a damaged snapshot that loads makes the machine panic, and those steps.
fn panic_after_damage(chart: &Chart, script: &Script, create: Create) -> Option<(usize, String)> {
    let mut log = Vec::new();
    let has_panicked = panics(|| damage::run(chart, script, create(), &mut log));
    has_panicked.then(|| (log.len(), format!("{}\nPANICS", log.join("\n"))))
}

/// A full queue does not count: a script avoids one only for as long as the machine is where the interpreter is.
fn panics(calls: impl FnOnce()) -> bool {
    let is_overflow = |panic: &(dyn Any + Send)| {
        panic.downcast_ref::<String>().is_some_and(|text| text.contains("raised events waiting"))
    };
    catch_unwind(AssertUnwindSafe(calls)).is_err_and(|panic| !is_overflow(&*panic))
}

fn contrast(expected: &Report, actual: &Report) -> String {
    let same = expected.trace.iter().zip(&actual.trace).take_while(|(expected, actual)| expected == actual).count();
    let rest = |report: &Report| format!("{:?}", Report { trace: report.trace[same..].to_vec(), ..report.clone() });
    format!("both began {:?}\ninterpreter: {}\nmacro:       {}", &expected.trace[..same], rest(expected), rest(actual))
}

/// Runs a script, and adds a report for each call. The reports so far survive a panic.
fn run(chart: &Chart, script: &Script, mut machine: Box<dyn Subject>, reports: &mut Vec<Report>) {
    let probe = &mut Probe::new(script.seed);
    let listener = &mut Listener { vetoes: chart.options.listener_vetoes };
    for (step, &call) in script.calls.iter().enumerate() {
        probe.begin(chart.options.queue);
        let can = match call {
            Call::Send(event) => Some(machine.would_take(probe, event, listener)),
            _ => None,
        };
        probe.forget_questions();
        let is_new = step == 1 && call == Call::Start && machine.renew(probe);
        let result = if is_new { Ok(Outcome::Moved) } else { machine.call(probe, call, listener) };
        machine.reload();

        let mut view = View::default();
        machine.look(&mut view);
        reports.push(Report {
            trace: probe.take_trace(),
            can,
            result: result.map_or_else(|reason| format!("{reason:?}"), |outcome| format!("{outcome:?}")),
            tokens: (view.0.leaves.is_empty() || !chart.keeps_fields()).then(|| TOKENS.get()),
            ..view.0
        });
    }
}

/// A machine whose events can be read back.
pub trait Events: Machine + 'static {
    fn payload(event: &Self::Event<'_>) -> Option<u32>;

    fn event_of(rejected: &RejectedBy<'_, Self>) -> Event {
        Event { id: number(rejected.event().name()) as usize, payload: Self::payload(rejected.event()) }
    }
}

/// Checks that a rejected event came back as it was sent.
pub fn handed_back(returned: Event, sent: Event, reason: Reason) -> CallResult {
    assert_eq!(returned, sent);
    Err(reason)
}

/// The `n` of state `Sn` or event `En`.
pub fn number(name: &str) -> u32 {
    name[1..].parse().expect("a letter and a number")
}

/// Writes all it is told to the trace.
pub struct Listener {
    vetoes: bool,
}

impl<M: Events> Hooks<M, Probe> for Listener {
    fn allow(&mut self, probe: &mut Probe, from: M::State, to: M::State) -> bool {
        !self.vetoes || probe.permits("allow", from.name(), to.name())
    }

    fn on_rule(&mut self, probe: &mut Probe, rule: usize) {
        tell(probe, "on_rule", &[&rule]);
    }

    fn on_exit(&mut self, probe: &mut Probe, state: NodeOf<M>) {
        tell(probe, "on_exit", &[&state.name()]);
    }

    fn on_enter(&mut self, probe: &mut Probe, state: NodeOf<M>) {
        tell(probe, "on_enter", &[&state.name()]);
    }

    fn on_change(&mut self, probe: &mut Probe, from: M::State, to: M::State) {
        tell(probe, "on_change", &[&from.name(), &to.name()]);
    }

    fn on_reject(&mut self, probe: &mut Probe, rejected: &RejectedBy<'_, M>) {
        tell_why(probe, "on_reject", M::event_of(rejected), rejected.reason());
    }

    fn on_drop(&mut self, probe: &mut Probe, dropped: &RejectedBy<'_, M>) {
        tell_why(probe, "on_drop", M::event_of(dropped), dropped.reason());
    }
}

fn tell(probe: &mut Probe, hook: &str, arguments: &[&dyn Display]) {
    probe.note(arguments.iter().fold(hook.to_owned(), |line, argument| format!("{line} {argument}")));
}

fn tell_why(probe: &mut Probe, hook: &str, event: Event, reason: Reason) {
    probe.note(format!("{hook} {event} {reason:?}"));
}

thread_local! {
    /// How many tokens are alive.
    static TOKENS: Cell<usize> = const { Cell::new(0) };
}

/// A field or payload that is not `Clone`, `Default` or `Debug`.
#[derive(Serialize, Deserialize)]
#[serde(from = "u32")]
pub struct Token(u32);

impl Token {
    pub fn new(value: u32) -> Self {
        TOKENS.set(TOKENS.get() + 1);
        Self(value)
    }

    pub fn get(&self) -> u32 {
        self.0
    }

    pub fn bump(&mut self) {
        self.0 += 1;
    }
}

impl From<u32> for Token {
    fn from(value: u32) -> Self {
        Self::new(value)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        TOKENS.set(TOKENS.get() - 1);
    }
}

/// A type for `dt`, converted to and from whole milliseconds.
pub trait Millis {
    fn of_millis(millis: u32) -> Self;
    fn millis(self) -> u32;
}

impl Millis for Duration {
    fn of_millis(millis: u32) -> Self {
        Self::from_millis(millis.into())
    }

    fn millis(self) -> u32 {
        self.as_millis() as u32
    }
}

impl Millis for f64 {
    fn of_millis(millis: u32) -> Self {
        Self::from(millis) / 1000.0
    }

    fn millis(self) -> u32 {
        (self * 1000.0).round() as u32
    }
}

impl Millis for u32 {
    fn of_millis(millis: u32) -> Self {
        millis
    }

    fn millis(self) -> u32 {
        self
    }
}

/// A user's macro, which hides from `fsm!` how often it runs `$code`.
#[macro_export]
macro_rules! repeat {
    ($times:literal, $code:expr) => {
        for _ in 0..$times {
            $code
        }
    };
}

/// A future that is pending once.
pub struct Pause(bool);

pub fn pause() -> Pause {
    Pause(false)
}

impl Future for Pause {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, _: &mut Context<'_>) -> Poll<()> {
        if std::mem::replace(&mut self.0, true) { Poll::Ready(()) } else { Poll::Pending }
    }
}

pub fn block_on<T>(mut future: Pin<&mut dyn Future<Output = T>>) -> T {
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

/// Passes a machine through JSON, and then through postcard.
pub fn save_and_load<M: Serialize + DeserializeOwned>(machine: &M) -> M {
    let json = serde_json::to_string(machine).expect("the machine saves as JSON");
    let loaded: M = serde_json::from_str(&json).unwrap_or_else(|error| panic!("{json} does not load: {error}"));
    let bytes = postcard::to_allocvec(&loaded).expect("the machine saves with postcard");
    let loaded: M =
        postcard::from_bytes(&bytes).unwrap_or_else(|error| panic!("{json} does not load from postcard: {error}"));
    assert_eq!(serde_json::to_string(&loaded).expect("it saves again"), json);
    loaded
}
