//! An `async machine`, whose actions each wait once.

use std::future::poll_fn;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fsm_runtime::fsm;

use crate::harness::on_random;
use crate::{Sample, Tally};

fsm! {
    async machine Link(tally: &mut Tally) {
        events { Dial, Data, HangUp }

        initial state Offline {
            on Dial do talk(tally, 0).await => Online;
        }
        state Online {
            exit { tally.hit(3) }
            on Data do talk(tally, 1).await;
            on HangUp do talk(tally, 2).await => Offline;
        }
    }
}

use LinkEvent::{Data, Dial, HangUp};

const EVENTS: &[LinkEvent] = &[Dial, Data, Data, HangUp];

async fn talk(tally: &mut Tally, counter: usize) {
    let mut ready = false;
    poll_fn(|_| if std::mem::replace(&mut ready, true) { Poll::Ready(()) } else { Poll::Pending }).await;
    tally.hit(counter);
}

/// Polls until ready. A real executor's parking would cost more than either contender.
fn spin<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(output) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return output;
        }
    }
}

pub fn ours(ops: usize) -> Sample {
    on_random(ops, EVENTS, |tally| spin(Link::new(tally)), |link, tally, event| spin(link.send(tally, event)).is_ok())
}

async fn send(state: &mut LinkState, tally: &mut Tally, event: LinkEvent) -> bool {
    match (*state, event) {
        (LinkState::Offline, Dial) => {
            talk(tally, 0).await;
            *state = LinkState::Online;
        }
        (LinkState::Online, Data) => talk(tally, 1).await,
        (LinkState::Online, HangUp) => {
            tally.hit(3);
            talk(tally, 2).await;
            *state = LinkState::Offline;
        }
        _ => return false,
    }
    true
}

pub fn by_hand(ops: usize) -> Sample {
    on_random(ops, EVENTS, |_| LinkState::Offline, |state, tally, event| spin(send(state, tally, event)))
}
