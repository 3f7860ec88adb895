//! `over`, `blend()` and the `blend` hook.

use fsm_runtime::fsm;

use self::GaitState::{Idle, Run, Walk};
use crate::actor::{Actor, FRAME, ms};

fsm! {
    machine Gait(me: &mut Actor) {
        events { Walk, Run(u64), Freeze, Wave }
        on Walk => Walk over 400ms;
        on Run(millis) => Run over ms(millis);
        on Freeze => Idle;
        on Wave do me.say("wave");

        initial state Idle {
            exit me.say("leave idle");
            after 1s => Walk over 400ms;
        }
        state Walk {
            enter me.say("enter walk");
            blend(from, t) { me.say(format!("{from} {t}")) }
            update { me.say("walk") }
        }
        state Run {
            update { me.say("run") }
        }
    }
}

fn walking() -> (Gait, Actor) {
    let mut me = Actor::default();
    let mut gait = Gait::new(&mut me);
    assert_eq!(gait.blend(), None);
    gait.send(&mut me, GaitEvent::Walk).unwrap();
    (gait, me)
}

#[test]
fn the_state_changes_at_once_and_the_blend_hook_stands_in_for_update() {
    let (mut gait, mut me) = walking();
    assert_eq!((gait.state(), me.heard().as_str()), (Walk, "leave idle, enter walk"));
    let progress = [(); 5].map(|()| {
        let before = gait.blend();
        gait.update(&mut me, FRAME);
        before
    });
    assert_eq!(progress, [Some((Idle, 0.0)), Some((Idle, 0.25)), Some((Idle, 0.5)), Some((Idle, 0.75)), None]);
    assert_eq!(me.heard(), "Idle 0, Idle 0.25, Idle 0.5, Idle 0.75, walk");
}

#[test]
fn a_state_without_a_blend_hook_updates_as_usual() {
    let (mut gait, mut me) = walking();
    gait.send(&mut me, GaitEvent::Run(200)).unwrap();
    me.heard();
    gait.update(&mut me, FRAME);
    assert_eq!((gait.blend(), me.heard().as_str()), (Some((Walk, 0.5)), "run"));
}

#[test]
fn a_new_transition_replaces_the_blend_and_an_internal_rule_does_not() {
    let (mut gait, mut me) = walking();
    gait.update(&mut me, FRAME);
    gait.send(&mut me, GaitEvent::Wave).unwrap();
    assert_eq!(gait.blend(), Some((Idle, 0.25)));
    gait.send(&mut me, GaitEvent::Run(200)).unwrap();
    assert_eq!(gait.blend(), Some((Walk, 0.0)));
    gait.send(&mut me, GaitEvent::Freeze).unwrap();
    assert_eq!(gait.blend(), None);
}

#[test]
fn a_blend_of_no_length_is_over_at_once() {
    let (mut gait, mut me) = walking();
    gait.send(&mut me, GaitEvent::Run(0)).unwrap();
    assert_eq!((gait.state(), gait.blend()), (Run, None));
}

#[test]
fn time_left_over_from_a_timer_counts_in_its_blend() {
    for (millis, blend) in [(1000, Some((Idle, 0.0))), (1100, Some((Idle, 0.25))), (1400, None)] {
        let mut me = Actor::default();
        let mut gait = Gait::new(&mut me);
        gait.update(&mut me, ms(millis));
        assert_eq!((gait.state(), gait.blend()), (Walk, blend));
    }
}

#[test]
fn stopping_ends_the_blend() {
    let (mut gait, mut me) = walking();
    gait.stop(&mut me);
    assert_eq!(gait.blend(), None);
}

#[test]
fn a_group_can_be_the_target_and_its_children_still_update() {
    fsm! {
        #[fsm(time = f32)]
        machine Bird(me: &mut Actor) {
            initial state Perched { when me.is("cat") => Flying over 1s; }
            state Flying {
                let height: f32 = 0.0;
                blend(_, t, dt) { *height += dt; me.say(format!("rise {t} to {height}")) }
                update { me.say("soar") }
                when !me.is("cat") => Perched;
                state Flapping { update { me.say("flap") } }
            }
        }
    }
    let mut me = Actor::knowing(&["cat"]);
    let mut bird = Bird::new(&mut me);
    (0..3).for_each(|_| _ = bird.update(&mut me, 0.5));
    assert_eq!(me.heard(), "rise 0 to 0.5, flap, rise 0.5 to 1, flap, soar, flap");
}
