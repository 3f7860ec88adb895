//! `update`, with a `when` rule, update hooks and both kinds of timer.

use std::time::Duration;

use fsm_runtime::fsm;

use crate::harness::on_random;
use crate::{Sample, Tally};

fsm! {
    machine Sentry(tally: &mut Tally, alarm: bool) {
        initial state Patrol {
            when alarm => Chase;
            update(_dt) { tally.hit(0) }
            every 100ms do tally.hit(1);
        }
        state Chase {
            update(_dt) { tally.hit(2) }
            after 250ms => Rest;
        }
        state Rest {
            after 50ms do tally.hit(3) => Patrol;
        }
    }
}

/// Whether the alarm sounds, and the frame's length in milliseconds.
type Frame = (bool, u8);

fn frames() -> Vec<Frame> {
    (0..20).map(|index| (index == 0, 14 + index % 5)).collect()
}

pub fn ours(ops: usize) -> Sample {
    let frame = |sentry: &mut Sentry, tally: &mut Tally, (alarm, millis): Frame| {
        sentry.update(tally, alarm, Duration::from_millis(millis.into()));
        true
    };
    on_random(ops, &frames(), |tally| Sentry::new(tally, false), frame)
}

pub fn by_hand(ops: usize) -> Sample {
    use SentryState::{Chase, Patrol, Rest};
    let frame = |(state, elapsed): &mut (SentryState, Duration), tally: &mut Tally, (alarm, millis): Frame| {
        if *state == Patrol && alarm {
            (*state, *elapsed) = (Chase, Duration::ZERO);
        }
        match state {
            Patrol => tally.hit(0),
            Chase => tally.hit(2),
            Rest => {}
        }
        *elapsed += Duration::from_millis(millis.into());
        loop {
            let (millis, counter, next) = match state {
                Patrol => (100, Some(1), Patrol),
                Chase => (250, None, Rest),
                Rest => (50, Some(3), Patrol),
            };
            let Some(left) = elapsed.checked_sub(Duration::from_millis(millis)) else { return true };
            counter.into_iter().for_each(|counter| tally.hit(counter));
            (*state, *elapsed) = (next, left);
        }
    };
    on_random(ops, &frames(), |_| (Patrol, Duration::ZERO), frame)
}
