//! `send` and `send_with`, on a machine with a payload, a field and a guard. Some events are rejected.

use fsm_runtime::hooks::NodeOf;
use fsm_runtime::{Hooks, fsm};

use crate::harness::on_random;
use crate::{Sample, Tally};

fsm! {
    pub machine Vendor(tally: &mut Tally) {
        #[derive(Clone, Copy)]
        events { Coin(u32), Choose, Refund }

        initial state Idle {
            on Coin(value) => Paying { credit: value };
        }
        state Paying {
            let credit: u32;
            on Coin(value) do { *credit += value };
            on Choose if *credit >= 50 do tally.hit(0) => Idle;
            on Refund do tally.hit(1) => Idle;
        }
    }
}

pub const EVENTS: &[VendorEvent] =
    &[VendorEvent::Coin(10), VendorEvent::Coin(20), VendorEvent::Coin(50), VendorEvent::Choose, VendorEvent::Refund];

pub fn ours(ops: usize) -> Sample {
    on_random(ops, EVENTS, Vendor::new, |vendor, tally, event| vendor.send(tally, event).is_ok())
}

struct Listener;

impl Hooks<Vendor, Tally> for Listener {
    fn on_exit(&mut self, tally: &mut Tally, _: NodeOf<Vendor>) {
        tally.hit(2);
    }

    fn on_change(&mut self, tally: &mut Tally, _: VendorState, to: VendorState) {
        tally.hit(3 + to as usize);
    }
}

pub fn ours_with_hooks(ops: usize) -> Sample {
    on_random(ops, EVENTS, Vendor::new, |vendor, tally, event| vendor.send_with(tally, event, &mut Listener).is_ok())
}

pub enum Till {
    Idle,
    Paying { credit: u32 },
}

impl Till {
    pub fn send<const LISTEN: bool>(&mut self, tally: &mut Tally, event: VendorEvent) -> bool {
        *self = match (&mut *self, event) {
            (Self::Idle, VendorEvent::Coin(value)) => Self::Paying { credit: value },
            (Self::Paying { credit }, VendorEvent::Coin(value)) => {
                *credit += value;
                return true;
            }
            (Self::Paying { credit: 50.. }, VendorEvent::Choose) => {
                tally.hit(0);
                Self::Idle
            }
            (Self::Paying { .. }, VendorEvent::Refund) => {
                tally.hit(1);
                Self::Idle
            }
            _ => return false,
        };
        if LISTEN {
            tally.hit(2);
            tally.hit(if matches!(self, Self::Idle) { 3 } else { 4 });
        }
        true
    }
}

pub fn by_hand(ops: usize) -> Sample {
    on_random(ops, EVENTS, |_| Till::Idle, Till::send::<false>)
}

pub fn by_hand_with_hooks(ops: usize) -> Sample {
    on_random(ops, EVENTS, |_| Till::Idle, Till::send::<true>)
}
