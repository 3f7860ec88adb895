//! Saving a machine and loading it again, beside serde's derive on a hand-written enum with the same data.

use std::time::Duration;

use fsm_runtime::fsm;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::harness::on_random;
use crate::{Sample, Tally};

const LEASE: Duration = Duration::from_secs(60);

fsm! {
    #[fsm(serde)]
    machine Locker {
        events { Rent(u8) }

        on Rent(owner) => Rented { owner };

        initial state Free;
        state Rented {
            let owner: u8;
            after 60s => Free;
        }
    }
}

#[derive(Serialize, Deserialize)]
enum ByHand {
    Free,
    Rented { owner: u8, nanos_left: u64 },
}

const OWNERS: &[u8] = &[1, 2, 3];

fn save_and_load<T: Serialize + DeserializeOwned>(value: &T) -> T {
    let mut buffer = [0; 128];
    let saved = postcard::to_slice(value, &mut buffer).expect("the buffer is large enough");
    postcard::from_bytes(std::hint::black_box(saved)).expect("it was just saved")
}

pub fn ours(ops: usize) -> Sample {
    let step = |locker: &mut Locker, tally: &mut Tally, owner| {
        let is_taken = locker.send(LockerEvent::Rent(owner)).is_ok();
        *locker = save_and_load(locker);
        locker.as_rented().inspect(|rented| tally.hit(rented.owner.into()));
        is_taken && locker.next_deadline() == Some(LEASE)
    };
    on_random(ops, OWNERS, |_| Locker::new(), step)
}

pub fn by_hand(ops: usize) -> Sample {
    let step = |locker: &mut ByHand, tally: &mut Tally, owner| {
        *locker = save_and_load(&ByHand::Rented { owner, nanos_left: LEASE.as_nanos() as u64 });
        let ByHand::Rented { owner, nanos_left } = *locker else { return false };
        tally.hit(owner.into());
        Duration::from_nanos(nanos_left) == LEASE
    };
    on_random(ops, OWNERS, |_| ByHand::Free, step)
}
