//! Faults that users of other state machine libraries have reported.

use std::fmt::Write;

use fsm_runtime::{Charted, Named, Outcome, Reason, fsm, hooks};

use crate::support::{Rig, SECOND, Token, finish};

fsm! {
    machine Order(rig: &mut Rig) {
        events { Go, Raised }
        initial state First {
            enter { rig.at("enter first") }
            exit { rig.at("exit first") }
            on Go do rig.at("action"), raise!(Raised) => Second;
            on Raised do rig.at("raised in first");
        }
        state Second {
            enter { rig.at("enter second") }
            on Raised do rig.at("raised in second");
            on Go => First;
        }
    }
}

#[test]
fn the_first_states_enter_hook_runs_however_the_machine_is_started() {
    let starts: [fn(&mut Rig); 4] = [
        |rig| _ = Order::new(rig),
        |rig| _ = Order::unstarted().start(rig),
        |rig| _ = Order::unstarted().update(rig, SECOND),
        |rig| _ = Order::default().send(rig, OrderEvent::Go),
    ];
    for start in starts {
        let mut rig = Rig::default();
        start(&mut rig);
        assert_eq!(rig.take_log()[0], "enter first");
    }
}

#[test]
fn the_action_follows_the_exit_hook_and_a_raised_event_follows_the_entry() {
    let mut rig = Rig::default();
    Order::new(&mut rig).send(&mut rig, OrderEvent::Go).unwrap();
    assert_eq!(rig.take_log(), ["enter first", "exit first", "action", "enter second", "raised in second"]);
}

#[test]
fn a_childs_false_guard_does_not_hide_the_parents_rule_whether_sync_or_async() {
    macro_rules! declare {
        ($($header:tt)+) => {
            fsm! {
                $($header)+ (open: bool) {
                    events { Go }
                    initial state Parent {
                        on Go => ByParent;
                        state Child { on Go if open => ByChild; }
                    }
                    final state ByParent;
                    final state ByChild;
                }
            }
        };
    }
    declare!(machine Plain);
    declare!(async machine Waiting);
    for (open, winner) in [(false, "ByParent"), (true, "ByChild")] {
        let (mut plain, mut waiting) = (Plain::unstarted(), Waiting::unstarted());
        plain.send(open, PlainEvent::Go).unwrap();
        finish(waiting.send(open, WaitingEvent::Go)).unwrap();
        assert_eq!([plain.state().name(), waiting.state().name()], [winner; 2]);
    }
}

fsm! {
    machine Keyboard(rig: &mut Rig) {
        events { Caps }
        parallel state On {
            enter { rig.at("enter on") }
            exit { rig.at("exit on") }
            state Letters {
                initial state Lower { exit { rig.at("exit lower") } on Caps => Upper; }
                state Upper { enter { rig.at("enter upper") } on Caps => Lower; }
            }
            state Pad {
                enter { rig.at("enter pad") }
                exit { rig.at("exit pad") }
                state Digits { enter { rig.at("enter digits") } exit { rig.at("exit digits") } }
            }
        }
    }
}

#[test]
fn a_transition_in_one_region_runs_no_hooks_in_the_others() {
    let mut rig = Rig::default();
    let mut keyboard = Keyboard::new(&mut rig);
    rig.take_log();
    keyboard.send(&mut rig, KeyboardEvent::Caps).unwrap();
    assert_eq!(rig.take_log(), ["exit lower", "enter upper"]);
}

#[test]
fn a_payload_and_a_field_without_clone_move_on_and_survive_an_error() {
    fsm! {
        #[fsm(error = &'static str)]
        machine Courier(rig: &mut Rig) {
            events { Load(Token, bool) }
            initial state Empty {
                let van: Token = rig.token("van");
                on Load(parcel, fits) try fits.then_some(()).ok_or("too big") => move Loaded { van, parcel };
            }
            final state Loaded { let van: Token; let parcel: Token; }
        }
    }
    let mut rig = Rig::default();
    let (mut courier, parcel) = (Courier::new(&mut rig), rig.token("parcel"));
    let CourierEvent::Load(parcel, _) =
        courier.send(&mut rig, CourierEvent::Load(parcel, false)).unwrap_err().into_event();
    courier.send(&mut rig, CourierEvent::Load(parcel, true)).unwrap();
    let loaded = courier.as_loaded().unwrap();
    assert_eq!([loaded.van.name, loaded.parcel.name], ["van", "parcel"]);
    assert_eq!(rig.take_log(), ["van", "parcel"]);
}

#[test]
fn machines_in_one_module_share_every_inner_name() {
    macro_rules! declare {
        ($name:ident, $value:literal) => {
            fsm! {
                machine $name {
                    events { Go }
                    guard ready = true;
                    action act {}
                    initial state Idle { on Go if ready do act => Busy { value: $value }; }
                    state Busy { let value: u8; after 1s => revert; }
                }
            }
        };
    }
    declare!(One, 1);
    declare!(Two, 2);
    let (mut one, mut two) = (One::new(), Two::new());
    one.send(OneEvent::Go).unwrap();
    two.send(TwoEvent::Go).unwrap();
    assert_eq!([one.as_busy().unwrap().value, two.as_busy().unwrap().value], [1, 2]);
}

#[test]
fn the_generated_enums_take_attributes() {
    fsm! {
        #[fsm(state_derive(Default))]
        machine Styled {
            #[derive(Clone, Debug, Default, PartialEq)]
            #[repr(u32)]
            events { Set(u8), #[default] Reset }
            initial state Off { on Set => On; }
            #[default]
            state On { on Reset => Off; }
        }
    }
    assert_eq!(StyledEvent::default(), StyledEvent::Reset);
    assert_eq!(align_of_val(&StyledEvent::Set(1)), align_of::<u32>());
    assert_eq!(StyledState::default(), StyledState::On);
}

#[test]
fn two_lifetimes_and_a_type_parameter_expand() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Join<'kept, T: Copy>(out: &mut Vec<(T, T)>) {
            events<'left, 'right> { Pair(&'left T, &'right T), Keep(&'kept T) }
            on Pair(left, right) do out.push((*left, *right));
            initial state Empty { on Keep(kept) => Keeping { kept }; }
            state Keeping { let kept: &'kept T; }
        }
    }
    let (kept, mut out) = (3, Vec::new());
    let mut join = Join::new(&mut out);
    join.send(&mut out, JoinEvent::Keep(&kept)).unwrap();
    for left in [1, 2] {
        join.send(&mut out, JoinEvent::Pair(&left, &(left * 10))).unwrap();
    }
    assert_eq!((out, *join.as_keeping().unwrap().kept), (vec![(1, 10), (2, 20)], 3));
}

#[test]
fn one_listener_sees_changes_at_every_depth() {
    let (mut keyboard, mut rig, mut entered) = (Keyboard::unstarted(), Rig::default(), Vec::new());
    let mut listener = hooks::on_enter(|_: &mut Rig, state: hooks::NodeOf<Keyboard>| entered.push(state.name()));
    keyboard.send_with(&mut rig, KeyboardEvent::Caps, &mut listener).unwrap();
    assert_eq!(entered, ["On", "Letters", "Lower", "Pad", "Digits", "Upper"]);
}

#[test]
fn reading_the_active_path_does_not_allocate() {
    let keyboard = Keyboard::new(&mut Rig::default());
    let mut text = String::with_capacity(64);
    let heap =
        allocation_counter::measure(|| write!(text, "{} {}", keyboard.path(), keyboard.states().count()).unwrap());
    assert_eq!((text.as_str(), heap.count_total), ("On > (Letters > Lower, Pad > Digits) 2", 0));
}

#[test]
fn a_timers_guard_is_tested_when_it_fires_not_when_it_was_last_true() {
    fsm! {
        machine Archer(in_range: bool) {
            initial state Aiming { after 2s if in_range => Shooting; }
            final state Shooting;
        }
    }
    let mut archer = Archer::new(true);
    let outcomes = [true, false, false, true].map(|in_range| archer.update(in_range, SECOND));
    assert_eq!(outcomes, [Outcome::Stayed, Outcome::Stayed, Outcome::Stayed, Outcome::Moved]);
}

#[test]
fn a_machine_is_plain_data_that_any_engine_can_store_and_update_on_any_thread() {
    fsm! {
        #[derive(Clone, Copy)]
        machine Spark(heat: &mut u32) {
            events { Poke }
            initial state Lit { enter { *heat += 1 } on Poke => Lit; after 1s => Out; }
            final state Out;
        }
    }
    const SPAWNED: (Spark, u32) = (Spark::unstarted(), 0);
    let mut column = [SPAWNED; 4];
    std::thread::scope(|scope| {
        for (spark, heat) in &mut column {
            scope.spawn(|| spark.update(heat, SECOND));
        }
    });
    for (mut spark, mut heat) in column {
        assert_eq!((spark.send(&mut heat, SparkEvent::Poke).unwrap_err().reason(), heat), (Reason::Finished, 1));
    }
}
