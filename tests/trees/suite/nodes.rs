//! What each node does, frame by frame.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fsm_runtime::Status::{Failure, Running, Success};
use fsm_runtime::fsm;

use crate::actor::{Actor, FRAME, frame, ms};

fsm! {
    tree Hunt(me: &mut Actor) {
        selector {
            sequence {
                check me.is("prey");
                do me.say("growl");
                run me.work("approach") halt me.say("stand");
                do me.say("bite");
                wait 200ms;
            }
            run me.work("wander") halt me.say("look up");
        }
    }
}

#[test]
fn a_losing_branch_is_halted_once_before_the_winners_first_action() {
    let (mut hunt, mut me) = (Hunt::new(), Actor::default());
    frame!(hunt, me => Running, "wander");
    frame!(hunt, me => Running, "wander");
    me.set("prey", true);
    frame!(hunt, me => Running, "look up, growl, approach");
    frame!(hunt, me => Running, "approach");
}

#[test]
fn a_sequence_halts_only_its_running_child_when_an_earlier_check_fails() {
    let (mut hunt, mut me) = (Hunt::new(), Actor::knowing(&["prey"]));
    frame!(hunt, me => Running, "growl, approach");
    me.set("prey", false);
    frame!(hunt, me => Running, "stand, wander");

    me.set("prey", true);
    me.end("approach", Success);
    frame!(hunt, me => Running, "look up, growl, approach, bite");
    me.set("prey", false);
    frame!(hunt, me => Running, "wander");
}

#[test]
fn a_finished_tree_starts_afresh() {
    let (mut hunt, mut me) = (Hunt::new(), Actor::knowing(&["prey"]));
    me.end("approach", Success);
    for _ in 0..2 {
        frame!(hunt, me => Running, "growl, approach, bite");
        assert!(hunt.is_running());
        frame!(hunt, me => Success, "");
        assert!(!hunt.is_running());
    }
}

#[test]
fn stop_halts_once_and_the_tree_then_starts_afresh() {
    let (mut hunt, mut me) = (Hunt::new(), Actor::knowing(&["prey"]));
    hunt.stop(&mut me);
    frame!(hunt, me => Running, "growl, approach");
    hunt.stop(&mut me);
    hunt.stop(&mut me);
    frame!(hunt, me => Running, "stand, growl, approach");
}

#[test]
fn a_branch_that_wins_by_checks_alone_halts_the_loser() {
    fsm! {
        tree Go(me: &mut Actor) {
            selector { check me.is("there"); run me.work("walk") halt me.say("stand"); }
        }
    }
    let (mut go, mut me) = (Go::new(), Actor::default());
    frame!(go, me => Running, "walk");
    me.set("there", true);
    frame!(go, me => Success, "stand");
    frame!(go, me => Success, "");
}

#[test]
fn a_sequence_asks_again_a_child_that_holds_only_checks() {
    fsm! {
        tree Eat(me: &mut Actor) {
            sequence {
                invert { selector { check me.is("full"); check me.is("scared"); } }
                selector { check me.is("food"); do me.say("fetch"); }
                run me.work("chew") halt me.say("spit");
            }
        }
    }
    let (mut eat, mut me) = (Eat::new(), Actor::default());
    frame!(eat, me => Running, "fetch, chew");
    frame!(eat, me => Running, "chew");
    me.set("scared", true);
    frame!(eat, me => Failure, "spit");
}

#[test]
fn sticky_nodes_do_not_look_back() {
    fsm! {
        tree Stubborn(me: &mut Actor) {
            sticky selector {
                check me.is("called");
                sticky sequence { check me.is("keen"); run me.work("dig") halt me.say("halted"); }
            }
        }
    }
    let (mut tree, mut me) = (Stubborn::new(), Actor::knowing(&["keen"]));
    frame!(tree, me => Running, "dig");
    me.set("called", true);
    me.set("keen", false);
    frame!(tree, me => Running, "dig");
    me.end("dig", Failure);
    frame!(tree, me => Failure, "dig");
    frame!(tree, me => Success, "");
}

#[test]
fn parallel_all_waits_for_every_child_and_halts_the_rest_on_a_failure() {
    fsm! {
        tree Both(me: &mut Actor) {
            parallel all {
                run me.work("aim") halt me.say("lower");
                run me.work("walk") halt me.say("stand");
                run me.work("sing") halt me.say("hush");
            }
        }
    }
    let (mut both, mut me) = (Both::new(), Actor::default());
    me.end("aim", Success);
    frame!(both, me => Running, "aim, walk, sing");
    frame!(both, me => Running, "walk, sing");
    me.end("walk", Failure);
    frame!(both, me => Failure, "walk, hush");

    me.end("walk", Success);
    frame!(both, me => Running, "aim, walk, sing");
    me.end("sing", Success);
    frame!(both, me => Success, "sing");
}

#[test]
fn parallel_any_keeps_asking_its_checks() {
    fsm! {
        tree Until(me: &mut Actor) {
            parallel any { check me.is("there"); run me.work("walk") halt me.say("stand"); }
        }
    }
    let (mut until, mut me) = (Until::new(), Actor::default());
    frame!(until, me => Running, "walk");
    me.set("there", true);
    frame!(until, me => Success, "stand");
    me.set("there", false);
    me.end("walk", Failure);
    frame!(until, me => Failure, "walk");
}

#[test]
fn repeat_and_retry_start_an_instant_child_once_per_update() {
    fsm! {
        tree Knock(me: &mut Actor) { repeat 2 { do me.say("knock"); } }
        tree Pick(me: &mut Actor) { retry 3 { run me.work("pick"); } }
        tree Hum(me: &mut Actor) { repeat { check me.is("glad"); do me.say("hum"); } }
    }
    let (mut knock, mut pick, mut hum, mut me) = (Knock::new(), Pick::new(), Hum::new(), Actor::knowing(&["glad"]));
    me.end("pick", Failure);
    for _ in 0..2 {
        frame!(knock, me => Running, "knock");
        frame!(knock, me => Success, "knock");
        frame!(pick, me => Running, "pick");
        frame!(pick, me => Running, "pick");
        frame!(pick, me => Failure, "pick");
        frame!(hum, me => Running, "hum");
    }
    me.set("glad", false);
    frame!(hum, me => Failure, "");
}

#[test]
fn counts_may_be_large_or_computed() {
    fsm! {
        tree Many { repeat 300 { do std::hint::spin_loop(); } }
        tree Some(count: u32) { repeat count { do std::hint::spin_loop(); } }
    }
    let mut many = Many::new();
    assert_eq!((1..).find(|_| many.update(FRAME) == Success), Option::Some(300));
    let mut some = Some::new();
    assert_eq!([0, 2, 9].map(|count| some.update(count, FRAME)), [Success, Running, Success]);
}

#[test]
fn while_tests_its_guard_even_if_its_body_never_waits() {
    fsm! {
        tree Drum(me: &mut Actor) { while me.is("awake") { repeat { do me.say("beat"); } } }
        tree Hold(me: &mut Actor) { while me.is("awake") { run me.work("hold") halt me.say("drop"); } }
    }
    let (mut drum, mut hold, mut me) = (Drum::new(), Hold::new(), Actor::knowing(&["awake"]));
    frame!(drum, me => Running, "beat");
    frame!(hold, me => Running, "hold");
    me.set("awake", false);
    frame!(drum, me => Failure, "");
    frame!(hold, me => Failure, "drop");
    frame!(hold, me => Failure, "");
}

#[test]
fn timeout_gives_its_child_exactly_its_time() {
    fsm! {
        tree Search(me: &mut Actor) { timeout 200ms { run me.work("search") halt me.say("give up"); } }
        tree TooSlow { timeout 1s { wait 2s; } }
        tree InTime { timeout 1s { wait 1s; } }
    }
    let (mut search, mut me) = (Search::new(), Actor::default());
    for _ in 0..2 {
        frame!(search, me => Running, "search");
        frame!(search, me => Failure, "search, give up");
    }
    assert_eq!(TooSlow::new().update(ms(5000)), Failure);
    assert_eq!(InTime::new().update(ms(5000)), Success);
}

#[test]
fn waits_in_a_row_count_each_moment_once() {
    fsm! {
        tree Waits { wait 250ms; wait 250ms; wait 500ms; }
    }
    for step in [1, 7, 100, 300, 999, 1000, 4000] {
        let mut waits = Waits::new();
        let frames = (1..).find(|_| waits.update(ms(step)) == Success);
        assert_eq!(frames, Some(1000_u64.div_ceil(step)), "frames of {step} ms");
    }
}

#[test]
fn cooldown_runs_down_while_other_branches_run_and_outlives_a_stop() {
    fsm! {
        tree Fight(me: &mut Actor) {
            selector {
                sequence { check me.is("near"); cooldown 300ms { do me.say("strike"); } }
                do me.say("circle");
            }
        }
    }
    let (mut fight, mut me) = (Fight::new(), Actor::knowing(&["near"]));
    frame!(fight, me => Success, "strike");
    fight.stop(&mut me);
    frame!(fight, me => Success, "circle");
    me.set("near", false);
    frame!(fight, me => Success, "circle");
    me.set("near", true);
    frame!(fight, me => Success, "strike");
}

#[test]
fn a_halted_child_starts_no_cooldown() {
    fsm! {
        tree Cast(me: &mut Actor) { cooldown 1h { run me.work("cast"); } }
    }
    let (mut cast, mut me) = (Cast::new(), Actor::default());
    frame!(cast, me => Running, "cast");
    cast.stop(&mut me);
    me.end("cast", Failure);
    frame!(cast, me => Failure, "cast");
    frame!(cast, me => Failure, "");
}

#[test]
fn odd_frames_never_corrupt_a_wait() {
    fsm! {
        #[fsm(time = f32)]
        tree Seconds { wait 7s; }
        tree Long { cooldown Duration::MAX { wait Duration::MAX; } }
    }
    let mut seconds = Seconds::new();
    assert_eq!([f32::NAN, -5.0, f32::INFINITY].map(|dt| seconds.update(dt)), [Running; 3]);
    assert_eq!((1..).find(|_| seconds.update(0.7) == Success), Some(10));
    let mut long = Long::new();
    let frames = [FRAME, Duration::MAX, FRAME, Duration::MAX, Duration::MAX];
    assert_eq!(frames.map(|dt| long.update(dt)), [Running, Success, Failure, Success, Success]);
}

#[test]
fn a_tree_goes_on_after_a_panic_and_halts_nothing_twice() {
    fsm! {
        tree Fragile(me: &mut Actor) {
            do me.say("begin");
            parallel all {
                run { assert!(!me.is("slip")); me.work("left") } halt me.say("halt left"), assert!(!me.is("trip"));
                run me.work("right") halt me.say("halt right");
            }
        }
    }
    let (mut tree, mut me) = (Fragile::new(), Actor::knowing(&["slip", "trip"]));
    assert!(catch_unwind(AssertUnwindSafe(|| tree.update(&mut me, FRAME))).is_err());
    me.set("slip", false);
    frame!(tree, me => Running, "begin, left, right");
    assert!(catch_unwind(AssertUnwindSafe(|| tree.stop(&mut me))).is_err());
    tree.stop(&mut me);
    assert_eq!(me.heard(), "halt left, halt right");
}

#[test]
fn a_tree_is_a_few_bytes_and_never_allocates() {
    fsm! {
        tree Choose(senses: u8, deeds: &mut u32) {
            selector {
                sequence { check senses & 1 == 1; run { *deeds += 1; Running } halt *deeds += 10; }
                sequence { check senses & 2 == 2; do *deeds += 100; run Running; }
                run Running;
            }
        }
    }
    assert_eq!((size_of::<Choose>(), size_of::<Hunt>()), (1, 16));
    let mut deeds = 0;
    let allocations = allocation_counter::measure(|| {
        let mut choose = Choose::new();
        (0..4).for_each(|senses| _ = choose.update(senses, &mut deeds, FRAME));
    });
    assert_eq!((allocations.count_total, deeds), (0, 112));
}
