//! Declarations for the tests to `use` from another crate. It is `no_std`, and must document all that it exports.

#![no_std]
#![warn(missing_docs)]

use fsm_runtime::{Status, fsm};

/// Hears what the declarations here do.
pub trait Journal {
    /// Records one thing.
    fn note(&mut self, what: &'static str);
}

fsm! {
    /// Digs for a second, then succeeds.
    pub tree Dig(journal: &mut dyn Journal) {
        parallel any {
            run { journal.note("dig"); Status::Running } halt journal.note("drop spade");
            wait 1s;
        }
    }

    /// Digs, and then rests for good.
    pub machine Miner(journal: &mut dyn Journal) {
        initial state Working {
            use dig: Dig;
            enter journal.note("clock in");
            exit journal.note("clock out");
            done dig => Resting;
        }
        final state Resting;
    }
}
