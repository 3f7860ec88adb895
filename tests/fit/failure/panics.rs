//! A panic in each kind of fragment.

use fsm_runtime::{Outcome, fsm, hooks};

use crate::support::{Rig, SECOND, Token};

fsm! {
    #[fsm(error = ())]
    machine Lift(rig: &mut Rig) {
        events { Go(Token), Back, Echo }
        guard ready = rig.give("declared guard", true);
        action act { rig.at("declared action") }
        validate(_, _) = rig.give("validate", true);
        changed(_, _) { rig.at("changed") }

        initial state Old {
            let outer: Token = rig.token("old outer");
            enter { rig.at("old enter") }
            exit { rig.at("outer exit") }
            on Go(given) if rig.give("guard", true) && ready try rig.give("try", Ok::<_, ()>(()))
                do rig.at("action"), act, raise!(Echo) => New { given: rig.give("target field", given) };
            state OldLeaf {
                let inner: Token = rig.token("old inner");
                exit { rig.at("inner exit") }
                update(_) { rig.at("update") }
                when rig.give("when", false) => OldLeaf;
                every rig.give("period", SECOND) if rig.give("timer guard", true) do rig.at("tick");
            }
        }
        state New {
            let given: Token;
            enter { rig.at("outer enter") }
            on Back => Old;
            on Echo do rig.at("raised");
            state NewLeaf {
                let inner: Token = rig.token("new inner");
                enter { rig.at("inner enter") }
                always if rig.give("always", false) => Old;
                after 5s => Old;
                after rig.give("length", 9 * SECOND) => Old;
            }
        }
    }
}

const BEFORE_ENTRY: [&str; 10] = [
    "guard",
    "declared guard",
    "validate",
    "try",
    "inner exit",
    "outer exit",
    "action",
    "declared action",
    "target field",
    "new inner",
];
const FROM_ENTRY: [&str; 6] = ["outer enter", "inner enter", "length", "changed", "always", "raised"];

fn go(lift: &mut Lift, rig: &mut Rig) -> Outcome {
    let event = LiftEvent::Go(rig.token("given"));
    lift.send(rig, event).unwrap()
}

fn cut_short(point: &'static str) -> (Lift, Rig) {
    let mut rig = Rig::default();
    let mut lift = Lift::new(&mut rig);
    rig.panic_at(point, |rig| go(&mut lift, rig));
    rig.take_log();
    (lift, rig)
}

#[test]
fn a_panic_before_any_enter_hook_leaves_the_old_state_with_its_fields() {
    for point in BEFORE_ENTRY {
        let (lift, rig) = cut_short(point);
        assert_eq!(lift.state(), LiftState::OldLeaf, "{point}");
        assert_eq!(
            [lift.as_old().unwrap().outer.name, lift.as_old_leaf().unwrap().inner.name],
            ["old outer", "old inner"]
        );
        assert_eq!(rig.alive(), ["old inner", "old outer"], "{point}");
        assert_eq!(lift.next_deadline(), Some(SECOND), "{point}");
    }
}

#[test]
fn the_same_transition_then_runs_as_if_nothing_had_happened() {
    let mut rig = Rig::default();
    let mut lift = Lift::new(&mut rig);
    rig.take_log();
    go(&mut lift, &mut rig);
    let undisturbed = rig.take_log();
    for point in BEFORE_ENTRY {
        let (mut lift, mut rig) = cut_short(point);
        assert_eq!(go(&mut lift, &mut rig), Outcome::Moved);
        assert_eq!(rig.take_log(), undisturbed, "{point}");
    }
}

#[test]
fn a_panic_from_the_first_enter_hook_on_leaves_the_new_state_with_its_fields() {
    for point in FROM_ENTRY {
        let (mut lift, mut rig) = cut_short(point);
        assert_eq!(lift.state(), LiftState::NewLeaf, "{point}");
        assert_eq!([lift.as_new().unwrap().given.name, lift.as_new_leaf().unwrap().inner.name], ["given", "new inner"]);
        assert_eq!(rig.alive(), ["given", "new inner"], "{point}");
        lift.send(&mut rig, LiftEvent::Back).unwrap();
        assert_eq!(rig.alive(), ["old inner", "old outer"], "{point}");
    }
}

#[test]
fn the_new_states_timers_run_although_its_entry_was_cut_short() {
    for point in FROM_ENTRY {
        let (mut lift, mut rig) = cut_short(point);
        assert_eq!(lift.update(&mut rig, 4 * SECOND), Outcome::Stayed, "{point}");
        assert_eq!(lift.update(&mut rig, SECOND), Outcome::Moved, "{point}");
    }
}

#[test]
fn a_panic_in_a_frame_leaves_the_timers_running() {
    for point in ["when", "update", "timer guard", "tick", "period"] {
        let mut rig = Rig::default();
        let mut lift = Lift::new(&mut rig);
        rig.panic_at(point, |rig| lift.update(rig, SECOND));
        lift.update(&mut rig, SECOND);
        rig.take_log();
        lift.update(&mut rig, 3 * SECOND);
        assert_eq!(rig.take_log().iter().filter(|point| **point == "tick").count(), 3, "{point}");
    }
}

#[test]
fn a_panic_while_starting_leaves_a_machine_that_starts_or_has_started() {
    for point in ["old outer", "old inner", "old enter"] {
        let (mut lift, mut rig) = (Lift::unstarted(), Rig::default());
        rig.panic_at(point, |rig| lift.start(rig));
        lift.start(&mut rig);
        assert_eq!(rig.alive(), ["old inner", "old outer"], "{point}");
        assert_eq!(rig.take_log().iter().filter(|point| **point == "old enter").count(), 1, "{point}");
        assert_eq!(go(&mut lift, &mut rig), Outcome::Moved);
    }
}

#[test]
fn a_panic_while_stopping_leaves_a_machine_that_can_be_stopped() {
    let mut rig = Rig::default();
    let mut lift = Lift::new(&mut rig);
    rig.panic_at("outer exit", |rig| lift.stop(rig));
    assert!(lift.is(LiftState::OldLeaf) && !lift.is_done());
    lift.stop(&mut rig);
    assert!(lift.is_done() && rig.alive().is_empty());
}

#[test]
fn a_panic_in_a_listener_is_like_one_in_a_hook() {
    for (point, state) in [("on_exit", LiftState::OldLeaf), ("on_enter", LiftState::NewLeaf)] {
        let mut rig = Rig::default();
        let mut lift = Lift::new(&mut rig);
        let mut listeners = (
            hooks::on_exit(|rig: &mut Rig, _| rig.at("on_exit")),
            hooks::on_enter(|rig: &mut Rig, _| rig.at("on_enter")),
        );
        let event = LiftEvent::Go(rig.token("given"));
        rig.panic_at(point, |rig| lift.send_with(rig, event, &mut listeners));
        assert_eq!((lift.state(), rig.alive().len()), (state, 2));
    }
}

#[test]
fn a_panic_in_one_regions_action_leaves_every_region_where_it_was() {
    fsm! {
        machine Pair(rig: &mut Rig) {
            events { Go }
            parallel state Both {
                state Left {
                    initial state LeftOld { on Go do rig.at("left action") => LeftNew; }
                    final state LeftNew { let _item: Token = rig.token("left field"); enter { rig.at("left enter") } }
                }
                state Right {
                    initial state RightOld { on Go do rig.at("right action") => RightNew; }
                    final state RightNew { let _item: Token = rig.token("right field"); enter { rig.at("right enter") } }
                }
            }
        }
    }
    use PairState::{LeftNew, LeftOld, RightNew, RightOld};
    let (old, new) = ([LeftOld, RightOld], [LeftNew, RightNew]);
    for (point, states) in [("right action", old), ("right field", old), ("left enter", new), ("right enter", new)] {
        let mut rig = Rig::default();
        let mut pair = Pair::new(&mut rig);
        rig.panic_at(point, |rig| pair.send(rig, PairEvent::Go));
        assert_eq!(pair.states().collect::<Vec<_>>(), states, "{point}");
    }
}

#[test]
fn a_panic_on_the_way_back_keeps_what_revert_and_history_remember() {
    fsm! {
        machine Walker(rig: &mut Rig) {
            events { Next, Stun, Park, Back }
            initial state Work {
                on Stun => Stunned;
                on Park => Parked;
                initial state First { on Next => Second { item: rig.token("item") }; }
                state Second { let item: Token; }
            }
            state Stunned { exit { rig.at("exit") } on Back do rig.at("action") => revert; }
            state Parked { exit { rig.at("exit") } on Back do rig.at("action") => history Work; }
        }
    }
    for (away, point) in
        [WalkerEvent::Stun, WalkerEvent::Park].into_iter().flat_map(|it| [(it, "exit"), (it, "action")])
    {
        let mut rig = Rig::default();
        let mut walker = Walker::new(&mut rig);
        walker.send(&mut rig, WalkerEvent::Next).unwrap();
        walker.send(&mut rig, away).unwrap();
        rig.panic_at(point, |rig| walker.send(rig, WalkerEvent::Back));
        walker.send(&mut rig, WalkerEvent::Back).unwrap();
        assert_eq!(walker.as_second().unwrap().item.name, "item");
    }
}
