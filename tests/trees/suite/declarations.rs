//! Guards, actions and fields in trees, and how a tree fits the Rust around it.

use std::rc::Rc;
use std::sync::Mutex;

use fsm_runtime::Status::{self, Failure, Running, Success};
use fsm_runtime::fsm;

use crate::actor::{Actor, FRAME, frame};

#[test]
fn declared_guards_and_actions_see_the_context_and_fields() {
    fsm! {
        tree Archer(me: &mut Actor) {
            let arrows: u32;
            let shots: Vec<u32> = Vec::with_capacity(*arrows as usize);
            guard has(wanted: u32) = *arrows >= wanted;
            guard ready = has(2) && !me.is("blind");
            action shoot(count: u32) { *arrows -= count; shots.push(count); me.say(format!("{arrows} left")) }

            selector {
                sequence { check ready; do shoot(2); }
                while has(1) { do shoot(1); }
            }
        }
    }
    let (mut archer, mut me) = (Archer::new(3), Actor::default());
    assert!(archer.shots().capacity() >= 3);
    frame!(archer, me => Success, "1 left");
    frame!(archer, me => Success, "0 left");
    frame!(archer, me => Failure, "");
    *archer.arrows_mut() = 2;
    frame!(archer, me => Success, "0 left");
    assert_eq!(archer.shots(), &[2, 1, 2]);
}

#[test]
fn a_starting_value_that_needs_the_context_is_computed_once_on_the_first_update() {
    fsm! {
        tree Home(place: u32) {
            let home: u32 = place;
            let twice: u32 = *home * 2;
            check place == *home;
        }
    }
    let mut home = Home::new();
    assert_eq!([4, 5, 4].map(|place| home.update(place, FRAME)), [Success, Failure, Success]);
    assert_eq!((*home.home(), *home.twice()), (4, 8));
}

#[test]
fn a_field_in_a_node_lives_while_that_node_runs() {
    fsm! {
        tree Carry(me: &mut Actor, load: &Rc<()>) {
            selector {
                sequence { check me.is("alarm"); do me.say(format!("{} holders", Rc::strong_count(load))); }
                sequence {
                    let held: Rc<()> = Rc::clone(load);
                    let steps: u32 = 0;
                    run { *steps += 1; Running } halt me.say(format!("{steps} steps, {} holders", Rc::strong_count(held)));
                }
            }
        }
    }
    let (mut carry, mut me, load) = (Carry::new(), Actor::default(), Rc::new(()));
    for alarm in [false, false, true, false, true] {
        me.set("alarm", alarm);
        carry.update(&mut me, &load, FRAME);
    }
    assert_eq!(me.heard(), "2 steps, 2 holders, 1 holders, 1 steps, 2 holders, 1 holders");
}

#[test]
fn return_ends_only_its_fragment() {
    fsm! {
        tree Early(me: &mut Actor) {
            do { if me.is("shy") { return } me.say("hello") }, me.say("wave");
            run { if me.is("shy") { return Success } Running }
            do me.say("leave");
        }
    }
    let (mut early, mut me) = (Early::new(), Actor::knowing(&["shy"]));
    frame!(early, me => Success, "wave, leave");
}

#[test]
fn a_tree_takes_generics_and_any_kind_of_context() {
    fsm! {
        tree Drain<'a, T: Clone, const N: usize>(source: &mut impl Iterator<Item = T>, sink: &mut dyn FnMut(T))
        where
            T: 'a,
        {
            let spare: &'a T;
            repeat N as u32 { do sink(source.next().unwrap_or_else(|| T::clone(spare))); }
        }
        tree Marker<T> { check size_of::<T>() == 1; }
    }
    let (mut drain, mut source, mut got) = (Drain::<_, 2>::new(&9), [1].into_iter(), Vec::new());
    let statuses = [(); 2].map(|()| drain.update(&mut source, &mut |item| got.push(item), FRAME));
    assert_eq!((statuses, got), ([Running, Success], vec![1, 9]));
    assert_eq!((Marker::<u8>::new().update(FRAME), Marker::<u16>::new().update(FRAME)), (Success, Failure));
}

#[test]
fn a_tree_on_ticks_fits_in_a_static() {
    fsm! {
        #[fsm(time = u32, tick = 10ms)]
        tree Blink(lit: &mut bool) {
            let blinks: u32 = 0;
            repeat { do *lit = !*lit, *blinks += 1; wait 20ms; }
        }
    }
    static BLINK: Mutex<Blink> = Mutex::new(Blink::unstarted());
    let (mut blink, mut lit) = (BLINK.lock().unwrap(), false);
    let seen = [1; 5].map(|ticks| {
        blink.update(&mut lit, ticks);
        lit
    });
    assert_eq!((seen, *blink.blinks()), ([true, true, false, false, true], 3));
}

#[test]
fn derives_pass_through_and_a_stopped_tree_equals_a_new_one() {
    fsm! {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        tree Busy { timeout 9s { repeat 5 { parallel all { wait 1s; do std::hint::spin_loop(); use Nap; } } } }
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        tree Nap { wait 2s; }
    }
    let mut busy = Busy::default();
    busy.update(FRAME);
    let copy = busy;
    assert_ne!(busy, Busy::new());
    busy.stop();
    assert_eq!((busy, copy.is_running()), (Busy::new(), true));
}

#[test]
fn a_users_names_do_not_collide_with_the_macros() {
    #[allow(dead_code, reason = "it only takes the name")]
    struct NamesNode;
    fsm! {
        tree Names(status: &mut Vec<u32>, frame: u32, dt: u32) {
            let running: u32 = 1;
            let wait: u32 = 2;
            let resume: u32 = 3;
            let by: u32 = 4;
            timeout 1s {
                do status.extend([frame, dt, *running, *wait, *resume, *by]);
                wait 0s;
                run(_) Status::Running halt status.push(*by);
            }
        }
    }
    impl Names {
        fn halt(&mut self, log: &mut Vec<u32>) {
            self.stop(log, 0, 0);
        }
    }
    let (mut names, mut log) = (Names::new(), Vec::new());
    names.update(&mut log, 7, 8, FRAME);
    names.halt(&mut log);
    assert_eq!(log, [7, 8, 1, 2, 3, 4, 4]);
}

#[test]
fn another_macro_can_write_a_tree() {
    macro_rules! after {
        ($name:ident, $me:ident, $time:expr, $rounds:expr, $action:expr) => {
            fsm! { tree $name($me: &mut Actor) { repeat $rounds { wait $time; do $action; } } }
        };
    }
    after!(Later, me, FRAME * 2, 1, me.say("now"));
    let (mut later, mut me) = (Later::new(), Actor::default());
    frame!(later, me => Running, "");
    frame!(later, me => Success, "now");
}
