//! `next_deadline` sees what a state runs with `use`.

use std::time::Duration;

use fsm_runtime::{Run, fsm};

/// Sleeps as the manual's loop does, and gives each sleep in milliseconds. It gives up after 20.
fn sleeps<M: Run<(), Time = Duration> + Default>() -> Vec<u128> {
    let (mut machine, mut sleeps) = (M::default(), Vec::new());
    machine.start(&mut ());
    while let Some(sleep) = machine.next_deadline().filter(|_| sleeps.len() < 20) {
        sleeps.push(sleep.as_millis());
        machine.update(&mut (), sleep);
    }
    sleeps
}

macro_rules! user_of {
    ($inner:ident $(, $failed:ident)?) => {{
        fsm! {
            machine User {
                initial state Waiting { use inner: $inner; done inner => Over; $($failed inner => Over;)? }
                final state Over;
            }
        }
        sleeps::<User>()
    }};
}

fsm! {
    machine Fuse { initial state Lit { after 1s => Short; } state Short { after 20ms => Out; } final state Out; }
    tree Steps { wait 1s; wait Duration::from_millis(30); }
    tree Rounds { repeat 2 { wait 5ms; } }
    tree Attempts { retry 3 { check 1 > 2; } }
    tree Limited { timeout 1500ms { repeat { use Fuse; } } }
}

#[test]
fn a_caller_that_sleeps_wakes_for_each_timer_of_what_is_used() {
    assert_eq!(user_of!(Fuse), [1000, 20]);
    assert_eq!(user_of!(Steps), [0, 1000, 30]);
    assert_eq!(user_of!(Rounds), [0, 5, 0, 5]);
    assert_eq!(user_of!(Attempts, failed), [0, 0, 0]);
    assert_eq!(user_of!(Limited, failed), [0, 1000, 20, 0, 480]);
}

#[test]
fn a_tree_that_starts_afresh_is_woken_only_while_it_gets_anywhere() {
    fsm! {
        tree Twice { let left: u8 = 2; check *left > 0; sticky sequence { wait 1s; do { *left -= 1 } } }
        machine User { state Only { use twice: Twice; } }
    }
    assert_eq!(sleeps::<User>(), [0, 1000, 0, 1000, 0]);
}
