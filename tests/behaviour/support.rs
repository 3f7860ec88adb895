//! A context that records what happens, and a rig that turns each call into a line of text.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fsm_runtime::hooks::{NodeOf, RejectedBy};
use fsm_runtime::{Hooks, Machine, Named, Run};

#[derive(Default)]
pub struct Log {
    lines: Vec<String>,
    flags: BTreeSet<&'static str>,
}

impl Log {
    pub fn note(&mut self, line: impl Display) {
        self.lines.push(line.to_string());
    }

    /// Notes `line` and passes `value` on, to show when an expression is evaluated.
    pub fn pass<T>(&mut self, line: impl Display, value: T) -> T {
        self.note(line);
        value
    }

    pub fn has(&self, flag: &str) -> bool {
        self.flags.contains(flag)
    }

    /// Makes exactly these flags true.
    pub fn set(&mut self, flags: &[&'static str]) {
        self.flags = flags.iter().copied().collect();
    }

    /// What was noted since the last call.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.lines).join(", ")
    }
}

/// Notes each exit as `-State`, each entry as `+State`, and each event that is not taken.
pub struct Steps;

impl<M: Machine> Hooks<M, Log> for Steps {
    fn on_exit(&mut self, log: &mut Log, state: NodeOf<M>) {
        log.note(format_args!("-{state}"));
    }

    fn on_enter(&mut self, log: &mut Log, state: NodeOf<M>) {
        log.note(format_args!("+{state}"));
    }

    fn on_reject(&mut self, log: &mut Log, rejected: &RejectedBy<'_, M>) {
        log.note(format_args!("rejected {:?}", rejected.reason()));
    }

    fn on_drop(&mut self, log: &mut Log, dropped: &RejectedBy<'_, M>) {
        log.note(format_args!("dropped {} {:?}", dropped.event().name(), dropped.reason()));
    }
}

/// A started machine. Each call gives what it noted.
pub struct Rig<M> {
    pub machine: M,
    pub log: Log,
}

impl<M: Run<Log> + Default + 'static> Rig<M> {
    pub fn new() -> Self {
        let mut rig = Self { machine: M::default(), log: Log::default() };
        rig.machine.start(&mut rig.log);
        rig.log.take();
        rig
    }

    /// A machine that has already taken `events`.
    pub fn after(events: impl IntoIterator<Item = M::Event<'static>>) -> Self {
        let mut rig = Self::new();
        for event in events {
            rig.machine.send(&mut rig.log, event).unwrap();
        }
        rig.log.take();
        rig
    }

    pub fn set(&mut self, flags: &[&'static str]) -> &mut Self {
        self.log.set(flags);
        self
    }

    pub fn send(&mut self, event: M::Event<'static>) -> String {
        // `Steps` notes a rejection.
        _ = self.machine.send_with(&mut self.log, event, &mut Steps);
        self.log.take()
    }

    pub fn update(&mut self, millis: u64) -> String
    where
        M: Machine<Time = Duration>,
    {
        self.machine.update_with(&mut self.log, ms(millis), &mut Steps);
        self.log.take()
    }

    pub fn stop(&mut self) -> String {
        self.machine.stop_with(&mut self.log, &mut Steps);
        self.log.take()
    }

    pub fn start(&mut self) -> String {
        self.machine.start_with(&mut self.log, &mut Steps);
        self.log.take()
    }

    /// The active leaves.
    pub fn states(&self) -> String {
        self.machine.states().map(|state| state.name()).collect::<Vec<_>>().join(" ")
    }
}

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Checks that `call` panics with a message that holds each of `parts`.
#[track_caller]
pub fn assert_panics<T>(parts: &[&str], call: impl FnOnce() -> T) {
    let Err(payload) = catch_unwind(AssertUnwindSafe(call)) else { panic!("the call returned") };
    let message = payload.downcast::<String>().expect("the message is formatted");
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in {message:?}");
    }
}
