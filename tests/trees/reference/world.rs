//! What the leaves of a random tree talk to, and the log that they leave.

use std::cell::RefCell;

use fastrand::Rng;
use fsm_runtime::Status;

/// Something that the node with this id did.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entry {
    Checked(usize, bool),
    Did(usize),
    Ran { id: usize, tenths: u32, status: Status },
    Halted(usize),
    Asked(usize, u32),
    Made(usize),
    Dropped(usize),
    Entered(usize),
    Left(usize),
    Stopped(usize),
}

// A field's `Drop` has no other way to reach the log.
thread_local!(static LOG: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) });

pub fn note(entry: Entry) {
    LOG.with_borrow_mut(|log| log.push(entry));
}

pub fn take_log() -> Vec<Entry> {
    LOG.take()
}

/// Two worlds with one seed give the same answers, as long as they are asked the same questions.
pub struct World(pub Rng);

impl World {
    pub fn check(&mut self, id: usize) -> bool {
        // Some checks mostly hold and others mostly fail, so that both sequences and selectors get far.
        let holds = (self.0.u8(..5) == 0) == id.is_multiple_of(2);
        note(Entry::Checked(id, holds));
        holds
    }

    pub fn run(&mut self, id: usize, tenths: u32) -> Status {
        let status = [Status::Success, Status::Failure, Status::Running][self.0.usize(..5).min(2)];
        note(Entry::Ran { id, tenths, status });
        status
    }

    pub fn amount(&mut self, id: usize) -> u32 {
        let amount = self.0.u32(..5);
        note(Entry::Asked(id, amount));
        amount
    }
}

pub struct Token(usize);

impl Token {
    pub fn new(id: usize) -> Self {
        note(Entry::Made(id));
        Self(id)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        note(Entry::Dropped(self.0));
    }
}
