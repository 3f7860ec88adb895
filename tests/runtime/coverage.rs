use std::time::Duration;

use fsm_runtime::coverage::{Coverage, shortest_paths, shortest_paths_by};
use fsm_runtime::fsm;

fsm! {
    machine Safe(tries: &mut u32) {
        events { Wrong, Right, Pull }

        initial state Locked {
            on Wrong if *tries == 2 => Alarm;
            on Wrong do { *tries += 1 };
            on Right => Unlocked;
        }
        parallel state Unlocked {
            state Door {
                initial state Shut { on Pull => Ajar; }
                state Ajar { on Pull => Shut; }
            }
            state Lamp {
                initial state Lit { after 1s => Dark; }
                state Dark { on Right => Lit; }
            }
        }
        final state Alarm;
    }
}

use SafeEvent::{Pull, Right, Wrong};

fn replay(events: &[SafeEvent]) -> (Safe, u32) {
    let mut tries = 0;
    let mut safe = Safe::new(&mut tries);
    for &event in events {
        safe.send(&mut tries, event).ok();
    }
    (safe, tries)
}

#[test]
fn the_shortest_sequence_to_each_state_is_found_in_every_region() {
    let paths = shortest_paths(&[Wrong, Right, Pull], |events| replay(events).0);
    let expected: [(_, &[_]); 4] = [
        (SafeState::Locked, &[]),
        (SafeState::Shut, &[Right]),
        (SafeState::Ajar, &[Right, Pull]),
        (SafeState::Lit, &[Right]),
    ];
    assert_eq!(paths.iter().collect::<Vec<_>>(), expected);
    assert!(paths.unreached().eq([SafeState::Dark, SafeState::Alarm]));
}

#[test]
fn a_search_that_tells_data_apart_gets_past_a_counting_guard() {
    let search = |longest| shortest_paths_by(&[Wrong, Right, Pull], longest, replay);
    assert_eq!(search(3).to(SafeState::Alarm), Some(&[Wrong; 3][..]));
    assert_eq!(search(2).to(SafeState::Alarm), None);
}

#[test]
fn waiting_can_be_an_input() {
    let paths = shortest_paths(&[Some(Right), None], |inputs| {
        let mut safe = Safe::new(&mut 0);
        for input in inputs {
            match *input {
                Some(event) => safe.send(&mut 0, event).ok(),
                None => Some(safe.update(&mut 0, Duration::from_secs(1))),
            };
        }
        safe
    });
    assert_eq!(paths.to(SafeState::Dark), Some(&[Some(Right), None][..]));
}

#[test]
fn coverage_lists_the_rules_that_no_machine_fired() {
    let mut coverage = Coverage::<Safe>::new();
    for events in [[Wrong, Wrong, Wrong], [Right, Pull, Pull]] {
        let (mut safe, mut tries) = replay(&[]);
        for event in events {
            safe.send_with(&mut tries, event, &mut coverage).unwrap();
        }
    }
    assert!(!coverage.is_complete());
    assert_eq!(
        coverage.to_string(),
        "5 of the 7 rules of `Safe` fired\n  never fired: Lit: after 1s => Dark\n  never fired: Dark: on Right => Lit"
    );

    let (mut safe, mut tries) = replay(&[Right]);
    safe.update_with(&mut tries, Duration::from_secs(1), &mut coverage);
    safe.send_with(&mut tries, Right, &mut coverage).unwrap();
    assert!(coverage.is_complete(), "{coverage}");
}
