//! Leaving a group, and coming back to the child that was active, with its field.

use fsm_runtime::fsm;

use crate::harness::on_random;
use crate::{Sample, Tally};

fsm! {
    machine Washer(tally: &mut Tally) {
        events { Step, Open, Close }

        initial state Running {
            on Open => Paused;

            initial state Filling {
                enter { tally.hit(0) }
                on Step => Washing { turns: 3 };
            }
            state Washing {
                let turns: u8;
                enter { tally.hit(1) }
                on Step if *turns > 0 do { *turns -= 1 };
                on Step => Spinning;
            }
            state Spinning {
                enter { tally.hit(2) }
                on Step => Filling;
            }
        }
        state Paused {
            on Close => history Running;
        }
    }
}

use WasherEvent::{Close, Open, Step};

const EVENTS: &[WasherEvent] = &[Step, Step, Open, Close, Close];

pub fn ours(ops: usize) -> Sample {
    on_random(ops, EVENTS, Washer::new, |washer, tally, event| washer.send(tally, event).is_ok())
}

#[derive(Clone, Copy)]
enum Stage {
    Filling,
    Washing { turns: u8 },
    Spinning,
}

impl Stage {
    fn enter(self, tally: &mut Tally) -> Self {
        match self {
            Self::Filling => tally.hit(0),
            Self::Washing { .. } => tally.hit(1),
            Self::Spinning => tally.hit(2),
        }
        self
    }
}

pub fn by_hand(ops: usize) -> Sample {
    let send = |(paused, stage): &mut (bool, Stage), tally: &mut Tally, event| {
        match (*paused, event, *stage) {
            (false, Step, Stage::Filling) => *stage = Stage::Washing { turns: 3 }.enter(tally),
            (false, Step, Stage::Washing { turns: 0 }) => *stage = Stage::Spinning.enter(tally),
            (false, Step, Stage::Washing { turns }) => *stage = Stage::Washing { turns: turns - 1 },
            (false, Step, Stage::Spinning) => *stage = Stage::Filling.enter(tally),
            (false, Open, _) => *paused = true,
            (true, Close, _) => (*paused, *stage) = (false, stage.enter(tally)),
            _ => return false,
        }
        true
    };
    on_random(ops, EVENTS, |tally| (false, Stage::Filling.enter(tally)), send)
}
