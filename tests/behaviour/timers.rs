//! `after`, `every`, `next_deadline` and the types of time.

use std::time::Duration;

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, Rig, assert_panics, ms};

fsm! {
    #[derive(Debug, PartialEq)]
    machine Lights(log: &mut Log) {
        events { Again, Note }
        every 700ms do log.note("beat");
        initial state Red { after 1s => Green; on Again => Red; on Note do log.note("note"); }
        state Green { after 550ms => Amber; }
        state Amber { after 0.25s => Red; }
    }
}

#[test]
fn after_fires_once_the_state_has_been_active_that_long() {
    let mut rig = Rig::<Lights>::new();
    assert_eq!(rig.update(999), "beat");
    assert_eq!(rig.update(1), "-Red, +Green");
}

#[test]
fn due_timers_fire_in_time_order_and_left_over_time_counts_in_the_next_state() {
    let mut rig = Rig::<Lights>::new();
    assert_eq!(rig.update(2000), "beat, -Red, +Green, beat, -Green, +Amber, -Amber, +Red");
    assert_eq!(rig.update(799), "beat");
    assert_eq!(rig.update(1), "-Red, +Green, beat");
}

#[test]
fn one_long_update_ends_where_many_short_ones_do() {
    let (mut long, mut short) = (Rig::<Lights>::new(), Rig::<Lights>::new());
    let pieces: Vec<_> = (0..300).map(|_| short.update(10)).filter(|trace| !trace.is_empty()).collect();
    assert_eq!(long.update(3000), pieces.join(", "));
    assert_eq!(long.machine, short.machine);
    assert_eq!(long.states(), "Green");
}

#[test]
fn entering_again_restarts_a_timer_and_an_internal_rule_does_not() {
    for (event, state) in [(LightsEvent::Again, "Red"), (LightsEvent::Note, "Green")] {
        let mut rig = Rig::<Lights>::new();
        rig.update(900);
        rig.send(event);
        rig.update(100);
        assert_eq!(rig.states(), state);
    }
}

#[test]
fn next_deadline_is_the_time_until_the_nearest_timer() {
    let mut rig = Rig::<Lights>::new();
    for wait in [700, 300, 400, 150] {
        assert_eq!(rig.machine.next_deadline(), Some(ms(wait)));
        assert_ne!(rig.update(wait), "");
    }
    rig.stop();
    assert_eq!(rig.machine.next_deadline(), None);
}

#[test]
fn update_says_whether_a_timer_moved_the_machine() {
    let Rig { mut machine, mut log } = Rig::<Lights>::new();
    assert_eq!(machine.update(&mut log, ms(800)), Outcome::Stayed);
    assert_eq!(machine.update(&mut log, ms(200)), Outcome::Moved);
}

fsm! {
    machine Guarded(log: &mut Log) {
        initial state Wait {
            after 10ms if log.has("ready") => Next;
            after 50ms do log.note("once");
        }
        state Next {
            every 10ms if log.has("beat") do log.note("beat");
            when log.has("back") => Wait;
        }
    }
}

#[test]
fn a_due_after_whose_guard_is_false_is_tried_on_each_update() {
    let mut rig = Rig::<Guarded>::new();
    assert_eq!(rig.set(&["ready"]).update(5), "");
    assert_eq!(rig.set(&[]).update(5), "");
    assert_eq!(rig.update(20), "");
    assert_eq!(rig.set(&["ready"]).update(0), "-Wait, +Next");
}

#[test]
fn next_deadline_leaves_out_timers_that_are_already_due() {
    let mut rig = Rig::<Guarded>::new();
    rig.update(20);
    assert_eq!(rig.machine.next_deadline(), Some(ms(30)));
    rig.update(30);
    assert_eq!(rig.machine.next_deadline(), None);
}

#[test]
fn an_after_without_a_target_fires_once() {
    let mut rig = Rig::<Guarded>::new();
    assert_eq!(rig.update(200), "once");
    assert_eq!(rig.update(200), "");
}

#[test]
fn every_skips_the_periods_in_which_its_guard_is_false() {
    let mut rig = Rig::<Guarded>::new();
    assert_eq!(rig.set(&["ready"]).update(35), "-Wait, +Next");
    assert_eq!(rig.set(&["beat"]).update(4), "");
    assert_eq!(rig.update(21), "beat, beat, beat");
}

#[test]
fn a_length_is_evaluated_on_entry_and_again_for_each_period() {
    fsm! {
        machine Slowing(log: &mut Log) {
            initial state Beating {
                let period: u64 = 10;
                every ms(*period) do { log.note(&period); *period *= 2 };
                after ms(*period * 10) => End;
            }
            final state End;
        }
    }
    let mut rig = Rig::<Slowing>::new();
    assert_eq!(rig.update(69), "10, 20");
    assert_eq!(rig.update(30), "40");
    assert_eq!(rig.update(1), "-Beating, +End");
}

#[test]
fn literals_take_every_unit() {
    fsm! {
        machine Units {
            initial state A { after 250us => B; }
            state B { after 1.5ms => C; }
            state C { after 2s => D; }
            state D { after 1.5min => E; }
            state E { after 1_000h => A; }
        }
    }
    let mut units = Units::new();
    for micros in [250, 1500, 2_000_000, 90_000_000, 3_600_000_000_000] {
        assert_eq!(units.next_deadline(), Some(Duration::from_micros(micros)));
        assert_eq!(units.update(Duration::from_micros(micros)), Outcome::Moved);
    }
}

#[test]
fn a_cycle_of_zero_length_timers_stops_at_the_limit() {
    fsm! {
        #[fsm(step_limit = 20)]
        machine Busy(period: Duration) {
            state Spinning { after period => Spinning; }
        }
    }
    // Steps that let time pass do not count against the limit.
    assert_eq!(Busy::new(ms(1)).update(ms(1), ms(100)), Outcome::Moved);
    assert_panics(&["`Busy`", "`Spinning`", "more than 20 steps with `#[fsm(step_limit = …)]`"], || {
        Busy::new(ms(0)).update(ms(0), ms(1))
    });
}

/// Declares `Clock`, which waits 7 s in `Literal` and then `length` in `Computed`, and adds up each `dt`.
macro_rules! clock {
    ($time:ident $(, $($option:tt)+)?) => {
        fsm! {
            #[fsm(time = $time $(, $($option)+)?)]
            machine Clock(total: &mut $time) {
                let length: $time;
                update(dt) { *total += dt }
                initial state Literal { after 7s => Computed; }
                state Computed { after *length => End; }
                final state End;
            }
        }
    };
}

/// Checks a type of time, given 0.7 s and 7 s in it.
macro_rules! counts_in {
    ($name:ident, ($($clock:tt)+), $frame:expr, $whole:expr) => {
        #[test]
        fn $name() {
            clock!($($clock)+);
            let total = &mut Default::default();
            let mut clock = Clock::new(total, $frame);
            assert_eq!(clock.next_deadline(), Some($whole));
            let states = [(); 11].map(|()| {
                clock.update(total, $frame);
                clock.state()
            });
            assert_eq!(states[8..], ClockState::ALL);
            assert!(*total > $whole);
        }
    };
}

counts_in!(duration_measures_time, (Duration), ms(700), ms(7000));
counts_in!(f32_measures_seconds, (f32), 0.7, 7.0);
counts_in!(f64_measures_seconds, (f64), 0.7, 7.0);
counts_in!(u32_measures_ticks, (u32, tick = 1ms), 700, 7000);
counts_in!(u64_measures_ticks, (u64, tick = 10us), 70_000, 700_000);

#[test]
fn a_negative_or_nan_frame_does_not_corrupt_a_timer() {
    clock!(f32);
    let mut clock = Clock::new(&mut 0.0, 1.0);
    for dt in [2.0, -5.0, f32::NAN, f32::NEG_INFINITY] {
        clock.update(&mut 0.0, dt);
        assert_eq!(clock.next_deadline(), Some(5.0));
    }
}

#[test]
fn the_longest_frame_saturates_instead_of_wrapping() {
    clock!(u64, tick = 1ms);
    let mut clock = Clock::new(&mut 0, 1000);
    clock.update(&mut 0, 1);
    clock.update(&mut 0, u64::MAX);
    assert!(clock.is_done());
}

#[test]
fn a_bare_whole_number_is_seconds_when_time_is_a_float() {
    fsm! {
        #[fsm(time = f32)]
        machine Egg {
            initial state Raw { after 5 => Soft; }
            state Soft { after 5.0 => Hard; }
            final state Hard;
        }
    }
    let mut egg = Egg::new();
    assert_eq!(egg.next_deadline(), Some(5.0));
    egg.update(5.0);
    assert_eq!((egg.state(), egg.next_deadline()), (EggState::Soft, Some(5.0)));
}
