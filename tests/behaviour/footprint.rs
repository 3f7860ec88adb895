//! What a machine costs in memory.

#![expect(dead_code, reason = "most of these machines are measured, not run")]

use fsm_runtime::{Outcome, fsm, hooks};

use crate::support::ms;

#[test]
fn a_flat_machine_without_fields_or_timers_is_one_byte() {
    fsm! {
        machine Turnstile(coins: &mut u32) {
            events { Coin(u32), Push }
            validate(_, _) = *coins < 100;
            initial state Locked { on Coin(value) if value > 0 do { *coins += value } => Unlocked; }
            state Unlocked { on Push => Locked; when *coins > 50 => Full; }
            final state Full;
        }
    }
    assert_eq!(size_of::<Turnstile>(), 1);
    assert_eq!(size_of::<Option<Turnstile>>(), 1);
}

#[test]
fn raised_events_take_no_room_between_calls() {
    fsm! {
        machine Relay {
            events { Go, Pass([u8; 64]) }
            initial state A { on Go do raise!(Pass([0; 64])) => B; }
            state B { on Pass => A; }
        }
    }
    assert_eq!(size_of::<Relay>(), 1);
}

#[test]
fn a_machine_that_never_reverts_stores_only_its_largest_state() {
    fsm! {
        machine Forgetful {
            events { Go }
            initial state A { let bytes: [u8; 32] = [0; 32]; on Go => B; }
            state B { let bytes: [u8; 16] = [0; 16]; on Go => A; }
        }
    }
    assert_eq!(size_of::<Forgetful>(), 33);
}

#[test]
fn the_revert_memory_is_only_as_deep_as_the_longest_chain() {
    fsm! {
        machine Once {
            events { Go }
            initial state A { let bytes: [u8; 100] = [0; 100]; on Go => B; }
            state B { on Go => revert; }
        }
    }
    assert!(size_of::<Once>() < 300, "{} bytes", size_of::<Once>());
}

#[test]
fn regions_add_up_instead_of_multiplying() {
    fsm! {
        machine Three {
            events { Go }
            parallel state All {
                state A { initial state A1 { on Go => A2; } state A2 { on Go => A1; } }
                state B { initial state B1 { on Go => B2; } state B2 { on Go => B1; } }
                state C { initial state C1 { on Go => C2; } state C2 { on Go => C1; } }
            }
        }
    }
    assert!(size_of::<Three>() <= 4, "{} bytes", size_of::<Three>());
}

#[test]
fn no_call_allocates() {
    fsm! {
        #[fsm(goto, revert)]
        machine Busy(work: &mut u32) {
            events { Job(u32), Go, Hit, Ping, Never }
            on Ping do { *work += 1 };
            initial state Waiting { defer Job; on Go do raise!(Ping) => deep history Working; }
            parallel state Working {
                on Hit => Stunned;
                state Hands {
                    initial state Free { on Job(size) => Holding { size }; }
                    state Holding { let size: u32 = 0; update(_) { *work += *size } after 5ms => Free; }
                }
                state Heart { every 2ms do raise!(Ping); on Never if *work == 0 => Waiting; }
            }
            state Stunned { after 1ms => revert; }
        }
    }
    let (mut work, mut changes) = (0, 0);
    let allocations = allocation_counter::measure(|| {
        let work = &mut work;
        let listener = &mut hooks::on_change(|_: &mut u32, _: BusyState, _| changes += 1);
        let mut busy = Busy::new(work);
        assert_eq!(busy.send(work, BusyEvent::Job(100)).unwrap(), Outcome::Deferred);
        busy.send_with(work, BusyEvent::Go, listener).unwrap();
        busy.send(work, BusyEvent::Never).unwrap_err();
        busy.send_with(work, BusyEvent::Hit, listener).unwrap();
        busy.update_with(work, ms(1), listener);
        busy.update_with(work, ms(6), listener);
        assert_eq!(busy.states().count(), 2);
        busy.goto(work, BusyState::Waiting).unwrap();
        busy.revert(work).unwrap();
        busy.stop(work);
    });
    assert_eq!((work, changes), (104, 5));
    assert_eq!(allocations.count_total, 0);
}
