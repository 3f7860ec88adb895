//! `use`, in every direction.

use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fsm_runtime::Status::{Failure, Running, Success};
use fsm_runtime::fsm;

use crate::actor::{Actor, FRAME, frame, ms};

fsm! {
    tree Fetch(me: &mut Actor) {
        do me.say("set off");
        run me.work("fetch") halt me.say("drop it");
    }

    machine Dog(me: &mut Actor) {
        events { Whistle, Throw }
        on Whistle => Sitting;
        on Throw => Fetching;

        initial state Fetching {
            use fetch: Fetch;
            enter me.say("ears up");
            exit me.say("ears down");
            done fetch => Proud;
            failed fetch => Sitting;
        }
        state Sitting;
        final state Proud { exit me.say("trot off"); }
    }

    tree Walk(me: &mut Actor) {
        selector {
            sequence { check me.is("rain"); do me.say("go home"); }
            use Dog;
        }
    }

    machine Day(me: &mut Actor) {
        events { Dusk }
        initial state Out {
            use walk: Walk;
            exit me.say("lock up");
            on Dusk => In;
        }
        final state In;
    }
}

#[test]
fn a_state_starts_its_tree_on_entry_and_halts_it_before_its_exit_hook() {
    let mut me = Actor::default();
    let mut dog = Dog::new(&mut me);
    dog.update(&mut me, FRAME);
    dog.update(&mut me, FRAME);
    assert_eq!(me.heard(), "ears up, set off, fetch, fetch");
    dog.send(&mut me, DogEvent::Throw).unwrap();
    dog.update(&mut me, FRAME);
    assert_eq!(me.heard(), "drop it, ears down, ears up, set off, fetch");
    dog.send(&mut me, DogEvent::Whistle).unwrap();
    dog.update(&mut me, FRAME);
    dog.stop(&mut me);
    assert_eq!(me.heard(), "drop it, ears down");
}

#[test]
fn done_and_failed_fire_in_the_update_that_ends_the_tree() {
    for (status, state) in [(Success, DogState::Proud), (Failure, DogState::Sitting)] {
        let mut me = Actor::default();
        me.end("fetch", status);
        let mut dog = Dog::new(&mut me);
        dog.update(&mut me, FRAME);
        assert_eq!((dog.state(), me.heard().as_str()), (state, "ears up, set off, fetch, ears down"));
    }
}

#[test]
fn a_tree_succeeds_when_its_machine_finishes_and_leaves_the_final_state() {
    let (mut walk, mut me) = (Walk::new(), Actor::default());
    for _ in 0..2 {
        me.end("fetch", Running);
        frame!(walk, me => Running, "ears up, set off, fetch");
        me.end("fetch", Success);
        frame!(walk, me => Success, "fetch, ears down, trot off");
    }
    walk.stop(&mut me);
    assert_eq!(me.heard(), "");
}

#[test]
fn halting_reaches_all_the_way_down_exactly_once() {
    let mut me = Actor::default();
    let mut day = Day::new(&mut me);
    day.update(&mut me, FRAME);
    me.set("rain", true);
    day.update(&mut me, FRAME);
    assert_eq!(me.heard(), "ears up, set off, fetch, drop it, ears down, go home");
    me.set("rain", false);
    day.update(&mut me, FRAME);
    day.send(&mut me, DayEvent::Dusk).unwrap();
    day.stop(&mut me);
    assert_eq!(me.heard(), "ears up, set off, fetch, drop it, ears down, lock up");
}

#[test]
fn a_state_forwards_events_to_its_machine_and_sees_it_finish() {
    fsm! {
        machine Lock(me: &mut Actor) {
            events { Turn }
            initial state Shut { enter me.say("shut"); on Turn => Open; }
            final state Open { exit me.say("key out"); }
        }
        machine Door(me: &mut Actor) {
            events { Key }
            initial state Locked {
                use lock: Lock;
                on Key do { lock.send(me, LockEvent::Turn).unwrap(); };
                done lock do me.say("click") => Unlocked;
            }
            final state Unlocked;
        }
    }
    let mut me = Actor::default();
    let mut door = Door::new(&mut me);
    assert_eq!((me.heard().as_str(), door.as_locked().unwrap().lock.state()), ("shut", LockState::Shut));
    door.send(&mut me, DoorEvent::Key).unwrap();
    assert_eq!((door.state(), me.heard().as_str()), (DoorState::Unlocked, "key out, click"));
}

#[test]
fn done_fires_once_for_a_machine_and_each_time_for_a_tree() {
    fsm! {
        machine Fuse { initial state Lit { after 100ms => Out; } final state Out; }
        tree Beat { wait 200ms; }
        machine Watch(me: &mut Actor) {
            #[fsm(allow(dead_end))]
            state Watching {
                use fuse: Fuse();
                use beat: Beat();
                done fuse do me.say("bang");
                done beat do me.say("beat");
            }
        }
    }
    let mut me = Actor::default();
    let mut watch = Watch::new(&mut me);
    (0..5).for_each(|_| _ = watch.update(&mut me, FRAME));
    assert_eq!(me.heard(), "bang, beat, beat");
}

#[test]
fn arguments_may_be_part_of_the_context_or_fields() {
    fsm! {
        tree Add(total: &mut u32, step: u32) { run { *total += step; Running } halt *total += 100 * step; }
        tree Twice(pair: &mut (u32, u32)) {
            let step: u32 = 2;
            parallel all { use Add(&mut pair.0, 1); use Add(&mut pair.1, *step); }
        }
        machine Count(pair: &mut (u32, u32)) {
            #[fsm(allow(dead_end))]
            state Counting { let step: u32 = 3; use twice: Twice; use add: Add(&mut pair.0, *step); }
        }
    }
    let mut pair = (0, 0);
    let mut count = Count::new(&mut pair);
    count.update(&mut pair, FRAME);
    assert_eq!(pair, (4, 2));
    count.stop(&mut pair);
    assert_eq!(pair, (404, 202));
}

#[test]
fn time_left_over_from_a_timer_does_not_reach_a_use() {
    fsm! {
        tree Nap { wait 200ms; }
        machine Cat {
            initial state Yawning { after 100ms => Napping; }
            state Napping { use nap: Nap; done nap => Up; }
            final state Up;
        }
    }
    let mut cat = Cat::new();
    let states = [900, 199, 1].map(|millis| {
        cat.update(ms(millis));
        cat.state()
    });
    assert_eq!(states, [CatState::Napping, CatState::Napping, CatState::Up]);
}

#[test]
fn a_used_trees_cooldown_runs_down_while_it_is_not_reached() {
    fsm! {
        tree Strike(me: &mut Actor) { cooldown 300ms { do me.say("strike"); } }
        tree Combo(me: &mut Actor) { use Strike; }
        tree Fight(me: &mut Actor) { check me.is("near"); use Combo; }
    }
    let (mut fight, mut me) = (Fight::new(), Actor::knowing(&["near"]));
    frame!(fight, me => Success, "strike");
    me.set("near", false);
    frame!(fight, me => Failure, "");
    me.set("near", true);
    frame!(fight, me => Failure, "");
    frame!(fight, me => Success, "strike");
}

#[test]
fn coming_back_by_revert_or_history_starts_a_use_afresh() {
    fsm! {
        machine Errand(me: &mut Actor) {
            events { Pause, Back, Leave, Resume }
            initial state Busy {
                on Leave => Away;
                state Fetching { use dog: Dog; on Pause => Paused; }
            }
            state Paused { on Back => revert; }
            state Away { on Resume => history Busy; }
        }
    }
    let mut me = Actor::default();
    let mut errand = Errand::new(&mut me);
    errand.update(&mut me, FRAME);
    me.heard();
    for (away, back) in [(ErrandEvent::Pause, ErrandEvent::Back), (ErrandEvent::Leave, ErrandEvent::Resume)] {
        errand.send(&mut me, away).unwrap();
        errand.send(&mut me, back).unwrap();
        errand.update(&mut me, FRAME);
        assert_eq!(me.heard(), "drop it, ears down, ears up, set off, fetch");
    }
}

#[test]
fn trees_and_machines_from_another_crate_can_be_used() {
    fsm! {
        tree Shift(me: &mut Actor) { use fsm_trees::Dig; use fsm_trees::Miner; }
        machine Mine(me: &mut Actor) {
            initial state Surface { use dig: fsm_trees::Dig; done dig => Below; }
            state Below { use miner: fsm_trees::Miner; done miner => Closed; }
            final state Closed;
        }
    }
    let expected = "dig, drop spade, clock in, dig, drop spade, clock out";
    let mut me = Actor::default();
    assert_eq!((Shift::new().update(&mut me, ms(1000)), me.heard().as_str()), (Success, expected));
    let mut mine = Mine::new(&mut me);
    mine.update(&mut me, ms(1000));
    mine.update(&mut me, ms(1000));
    assert_eq!((mine.is_done(), me.heard().as_str()), (true, expected));
}

#[test]
fn an_async_machine_uses_trees_and_both_kinds_of_machine() {
    fsm! {
        async machine Radio(me: &mut Actor) {
            #[fsm(allow(dead_end))]
            state On { enter me.say(async { "tune" }.await); exit me.say(async { "mute" }.await); }
        }
        async machine Park(me: &mut Actor) {
            #[fsm(allow(dead_end))]
            state Open { use radio: Radio; use fetch: Fetch; use dog: Dog; }
        }
    }
    let mut me = Actor::default();
    let visit = async {
        let mut park = Park::new(&mut me).await;
        park.update(&mut me, FRAME).await;
        park.stop(&mut me).await;
    };
    assert_eq!(pin!(visit).poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(()));
    assert_eq!(me.heard(), "tune, ears up, set off, fetch, set off, fetch, drop it, ears down, drop it, mute");
}

#[test]
fn a_use_in_the_machines_body_or_in_a_region_runs_until_that_is_left() {
    fsm! {
        machine Hum(me: &mut Actor) {
            #[fsm(allow(dead_end))]
            state On { enter me.say("hum"); exit me.say("hush"); }
        }
        #[fsm(allow(dead_end))]
        machine Pack(me: &mut Actor) {
            events { Call }
            use hum: Hum;
            enter me.say("gather");
            exit me.say("scatter");
            parallel state Out {
                state Young { initial state Playing { use fetch: Fetch; on Call => Home; } state Home; }
                state Old { use dog: Dog; }
            }
        }
    }
    let mut me = Actor::default();
    let mut pack = Pack::new(&mut me);
    pack.update(&mut me, FRAME);
    assert_eq!(me.heard(), "gather, hum, ears up, set off, fetch, set off, fetch");
    pack.send(&mut me, PackEvent::Call).unwrap();
    pack.update(&mut me, FRAME);
    assert_eq!(me.heard(), "drop it, fetch");
    pack.stop(&mut me);
    pack.start(&mut me);
    assert_eq!(me.heard(), "drop it, ears down, hush, scatter, gather, hum, ears up");
}

#[test]
fn a_machine_that_finishes_as_it_starts_is_done_at_once() {
    fsm! {
        machine Instant(me: &mut Actor) {
            initial state Begin { enter me.say("begin"); always => End; }
            final state End { exit me.say("end"); }
        }
        machine Outer(me: &mut Actor) {
            initial state Waiting { use instant: Instant; done instant => Over; }
            final state Over;
        }
        tree Twice(me: &mut Actor) { use Instant; use Instant; }
    }
    let (mut twice, mut me) = (Twice::new(), Actor::default());
    assert_eq!((Outer::new(&mut me).is_done(), me.heard().as_str()), (true, "begin, end"));
    frame!(twice, me => Success, "begin, end, begin, end");
}

#[test]
fn a_tree_is_not_updated_in_the_frame_in_which_its_state_is_left() {
    fsm! {
        machine Leash(me: &mut Actor) {
            initial state Loose { use fetch: Fetch; when me.is("road") => Held; }
            state Held { when !me.is("road") => Loose; }
        }
    }
    let mut me = Actor::default();
    let mut leash = Leash::new(&mut me);
    let heard = [false, true, false].map(|is_road| {
        me.set("road", is_road);
        leash.update(&mut me, FRAME);
        me.heard()
    });
    assert_eq!(heard, ["set off, fetch", "drop it", "set off, fetch"]);
}
