//! An event that raises another, which raises a third. By hand that is a loop with one waiting event.

use fsm_runtime::fsm;

use crate::harness::on_random;
use crate::{Sample, Tally};

fsm! {
    machine Order(tally: &mut Tally) {
        events { Place, Approve, Pack, Deliver }

        initial state Open {
            on Place do tally.hit(0), raise!(Approve) => Placed;
        }
        state Placed {
            on Approve do tally.hit(1), raise!(Pack) => Approved;
        }
        state Approved {
            on Pack do tally.hit(2) => Packed;
        }
        state Packed {
            on Deliver do tally.hit(3) => Open;
        }
    }
}

use OrderEvent::{Approve, Deliver, Pack, Place};

const EVENTS: &[OrderEvent] = &[Place, Deliver];

pub fn ours(ops: usize) -> Sample {
    on_random(ops, EVENTS, Order::new, |order, tally, event| order.send(tally, event).is_ok())
}

pub fn by_hand(ops: usize) -> Sample {
    use OrderState::{Approved, Open, Packed, Placed};
    let send = |state: &mut OrderState, tally: &mut Tally, event| {
        let (mut waiting, mut taken) = (Some(event), false);
        while let Some(event) = waiting {
            let counter;
            (counter, waiting, *state) = match (*state, event) {
                (Open, Place) => (0, Some(Approve), Placed),
                (Placed, Approve) => (1, Some(Pack), Approved),
                (Approved, Pack) => (2, None, Packed),
                (Packed, Deliver) => (3, None, Open),
                _ => break,
            };
            tally.hit(counter);
            taken = true;
        }
        taken
    };
    on_random(ops, EVENTS, |_| Open, send)
}
