//! A round trip of four typed steps, beside the same steps on hand-written marker types.

use fsm_runtime::fsm;

use crate::harness::on_random;
use crate::{Sample, Tally};

fsm! {
    #[fsm(typestate)]
    machine Parcel(tally: &mut Tally) {
        events { Fill(u8), Seal, Post, Open }

        initial state Empty { on Fill(weight) => Filled { weight }; }
        state Filled {
            let weight: u8;
            on Seal do tally.hit(usize::from(*weight)) => Sealed;
        }
        state Sealed { on Post do tally.hit(0) => Posted; }
        state Posted { on Open => Empty; }
    }
}

const WEIGHTS: &[u8] = &[1, 2, 3];

pub fn ours(ops: usize) -> Sample {
    let trip = |(): &mut (), tally: &mut Tally, weight| {
        Parcel::typed(tally).fill(tally, weight).seal(tally).post(tally).open(tally).state() == ParcelState::Empty
    };
    on_random(ops, WEIGHTS, |_| (), trip)
}

struct Filled(u8);
struct Sealed;

impl Filled {
    fn seal(self, tally: &mut Tally) -> Sealed {
        tally.hit(self.0.into());
        Sealed
    }
}

impl Sealed {
    fn post(self, tally: &mut Tally) {
        tally.hit(0);
    }
}

pub fn by_hand(ops: usize) -> Sample {
    let trip = |(): &mut (), tally: &mut Tally, weight| {
        Filled(weight).seal(tally).post(tally);
        true
    };
    on_random(ops, WEIGHTS, |_| (), trip)
}
