//! A stun that returns to whatever it interrupted, with that state's field.

use fsm_runtime::fsm;

use crate::harness::on_random;
use crate::{Sample, Tally};

fsm! {
    machine Fighter(tally: &mut Tally) {
        #[derive(Clone, Copy)]
        events { See(u8), Lose, Hit, Recover }

        on Hit => Stunned;

        initial state Patrol {
            enter { tally.hit(0) }
            on See(foe) => Chase { target: foe };
        }
        state Chase {
            let target: u8;
            enter { tally.hit(usize::from(*target)) }
            on Lose => Patrol;
        }
        state Stunned {
            on Recover => revert;
        }
    }
}

use FighterEvent::{Hit, Lose, Recover, See};

const EVENTS: &[FighterEvent] = &[See(1), See(2), Lose, Hit, Recover, Recover];

pub fn ours(ops: usize) -> Sample {
    on_random(ops, EVENTS, Fighter::new, |fighter, tally, event| fighter.send(tally, event).is_ok())
}

#[derive(Clone, Copy)]
enum Task {
    Patrol,
    Chase { target: u8 },
}

impl Task {
    fn enter(self, tally: &mut Tally) -> Self {
        match self {
            Self::Patrol => tally.hit(0),
            Self::Chase { target } => tally.hit(target.into()),
        }
        self
    }
}

pub fn by_hand(ops: usize) -> Sample {
    let send = |(stunned, task): &mut (bool, Task), tally: &mut Tally, event| {
        match (*stunned, event, *task) {
            (_, Hit, _) => *stunned = true,
            (false, See(target), Task::Patrol) => *task = Task::Chase { target }.enter(tally),
            (false, Lose, Task::Chase { .. }) => *task = Task::Patrol.enter(tally),
            (true, Recover, _) => (*stunned, *task) = (false, task.enter(tally)),
            _ => return false,
        }
        true
    };
    on_random(ops, EVENTS, |tally| (false, Task::Patrol.enter(tally)), send)
}
