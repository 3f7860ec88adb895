//! Three regions: an event for each, one that they take together, and a guard on another region's state.

use fsm_runtime::fsm;

use crate::harness::on_random;
use crate::{Sample, Tally};

fsm! {
    machine Keyboard(tally: &mut Tally) {
        events { CapsLock, NumLock, Insert, Key, Reset }

        initial parallel state Plugged {
            state Caps {
                initial state Lower { on CapsLock => Upper; }
                state Upper {
                    enter { tally.hit(0) }
                    on CapsLock | Reset => Lower;
                }
            }
            state Pad {
                initial state Arrows { on NumLock => Digits; }
                state Digits {
                    enter { tally.hit(1) }
                    on NumLock | Reset => Arrows;
                }
            }
            state Mode {
                initial state Inserting {
                    on Insert => Replacing;
                    on Key if in(Upper) do tally.hit(2);
                }
                state Replacing {
                    exit { tally.hit(3) }
                    on Insert | Reset => Inserting;
                }
            }
        }
    }
}

use KeyboardEvent::{CapsLock, Insert, Key, NumLock, Reset};

const EVENTS: &[KeyboardEvent] = &[CapsLock, NumLock, Insert, Key, Reset];

pub fn ours(ops: usize) -> Sample {
    on_random(ops, EVENTS, Keyboard::new, |keyboard, tally, event| keyboard.send(tally, event).is_ok())
}

#[derive(Default)]
struct Locks {
    upper: bool,
    digits: bool,
    replacing: bool,
}

impl Locks {
    fn send(&mut self, tally: &mut Tally, event: KeyboardEvent) -> bool {
        match event {
            CapsLock if self.upper => self.upper = false,
            CapsLock => {
                self.upper = true;
                tally.hit(0);
            }
            NumLock if self.digits => self.digits = false,
            NumLock => {
                self.digits = true;
                tally.hit(1);
            }
            Insert if self.replacing => {
                tally.hit(3);
                self.replacing = false;
            }
            Insert => self.replacing = true,
            Key if self.upper && !self.replacing => tally.hit(2),
            Reset if self.upper || self.digits || self.replacing => {
                if self.replacing {
                    tally.hit(3);
                }
                *self = Self::default();
            }
            Key | Reset => return false,
        }
        true
    }
}

pub fn by_hand(ops: usize) -> Sample {
    on_random(ops, EVENTS, |_| Locks::default(), Locks::send)
}
