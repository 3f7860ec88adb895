//! A context whose answers a test sets, and which logs what it is asked to do.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use fsm_runtime::Status;

pub const FRAME: Duration = ms(100);

pub const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[derive(Default)]
pub struct Actor {
    log: Vec<String>,
    facts: HashSet<&'static str>,
    results: HashMap<&'static str, Status>,
}

impl Actor {
    pub fn knowing(facts: &[&'static str]) -> Self {
        Self { facts: facts.iter().copied().collect(), ..Self::default() }
    }

    pub fn set(&mut self, fact: &'static str, holds: bool) {
        _ = if holds { self.facts.insert(fact) } else { self.facts.remove(fact) };
    }

    pub fn is(&self, fact: &str) -> bool {
        self.facts.contains(fact)
    }

    pub fn say(&mut self, what: impl Into<String>) {
        self.log.push(what.into());
    }

    /// Makes [`work`](Self::work) on `task` give `status` from now on, where it gave `Running`.
    pub fn end(&mut self, task: &'static str, status: Status) {
        self.results.insert(task, status);
    }

    pub fn work(&mut self, task: &str) -> Status {
        self.say(task);
        self.results.get(task).copied().unwrap_or(Status::Running)
    }

    /// What was said since the last call.
    pub fn heard(&mut self) -> String {
        std::mem::take(&mut self.log).join(", ")
    }
}

impl fsm_trees::Journal for Actor {
    fn note(&mut self, what: &'static str) {
        self.say(what);
    }
}

/// Updates `$tree` by one [`FRAME`], and checks its status and what it said.
macro_rules! frame {
    ($tree:ident, $actor:ident => $status:expr, $heard:expr) => {
        assert_eq!(($tree.update(&mut $actor, $crate::actor::FRAME), $actor.heard().as_str()), ($status, $heard))
    };
}

pub(crate) use frame;
