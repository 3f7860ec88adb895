//! The generated types and methods.

use std::collections::HashSet;
use std::error::Error;
use std::sync::Mutex;

use fsm_runtime::{Outcome, Reason, fsm};

use crate::support::{Log, Rig, ms};

/// It has no derives, since no payload or field needs any.
pub struct Parcel(pub u32);

mod declared {
    use super::{Log, Parcel, fsm};

    fsm! {
        /// Declared in a module, so that the tests see only what is public.
        pub machine Courier(log: &mut Log) {
            events { Load(Parcel), Drive, Deliver, Retire }
            let delivered: u32 = 0;
            validate(_, to) = !log.has(to.name());
            initial state Working {
                enter { log.note("clock in") }
                exit { log.note("clock out") }
                on Retire => Retired { reason: "age" };
                initial state Empty {
                    enter { log.note("empty") }
                    exit { log.note("not empty") }
                    update(_) { log.note("waiting") }
                    on Load(parcel) if log.pass("weigh", parcel.0 < 10) do log.note("load") => OnRoad { parcel };
                }
                state Loaded {
                    let parcel: Parcel;
                    state OnRoad {
                        let miles: u32 = 0;
                        on Drive do { *miles += 1 };
                        on Deliver do { *delivered += parcel.0 } => Empty;
                    }
                }
            }
            final state Retired {
                let reason: &'static str;
                exit { log.note("gone") }
            }
        }
    }
}

use CourierEvent::{Deliver, Drive, Load, Retire};
use declared::{Courier, CourierEvent, CourierGroup, CourierLoadedFields, CourierState};

#[test]
fn the_state_enum_lists_names_prints_and_parses_the_leaves() {
    assert_eq!(CourierState::ALL, [CourierState::Empty, CourierState::OnRoad, CourierState::Retired]);
    assert_eq!(CourierState::ALL.map(|state| state.name()), ["Empty", "OnRoad", "Retired"]);
    assert_eq!(format!("{:>7}", CourierState::OnRoad), " OnRoad");
    assert_eq!("OnRoad".parse(), Ok(CourierState::OnRoad));
    let unknown = "Working".parse::<CourierState>().unwrap_err();
    assert_eq!(unknown.to_string(), "unknown state; expected one of: Empty OnRoad Retired");
}

#[test]
fn a_leaf_knows_its_groups() {
    assert_eq!(CourierState::ALL.map(|state| state.is(CourierGroup::Working)), [true, true, false]);
    assert_eq!(CourierState::ALL.map(|state| state.is(CourierGroup::Loaded)), [false, true, false]);
}

#[test]
fn the_group_enum_does_the_same_for_states_with_children() {
    assert_eq!(CourierGroup::ALL.map(|group| group.name()), ["Working", "Loaded"]);
    assert_eq!(CourierGroup::Loaded.to_string(), "Loaded");
    assert_eq!("Working".parse(), Ok(CourierGroup::Working));
    assert!(CourierGroup::Loaded.is(CourierGroup::Working) && !CourierGroup::Working.is(CourierGroup::Loaded));
}

#[test]
fn events_have_names_and_without_payloads_the_usual_traits() {
    fsm! {
        machine Switch {
            events { On, Off }
            state Only { on On | Off => Only; }
        }
    }
    assert_eq!([Load(Parcel(1)).name(), Drive.name()], ["Load", "Drive"]);
    let event = SwitchEvent::On;
    assert_eq!(HashSet::from([event, event, SwitchEvent::Off]).len(), 2);
    assert_eq!(format!("{event:?}"), "On");
}

#[test]
fn events_may_borrow_and_use_the_machines_generic_parameters() {
    fsm! {
        machine Sink<T: Clone>(items: &mut Vec<T>) {
            events<'a> { One(T), Many(&'a [T]) }
            state Open {
                on One(item) do items.push(item) => Open;
                on Many(slice) do items.extend_from_slice(slice);
            }
        }
    }
    let mut items = Vec::new();
    let mut sink = Sink::new(&mut items);
    sink.send(&mut items, SinkEvent::One('a')).unwrap();
    let short_lived = Vec::from(['b', 'c']);
    sink.send(&mut items, SinkEvent::Many(&short_lived)).unwrap();
    drop(short_lived);
    sink.send(&mut items, SinkEvent::One('d')).unwrap();
    assert_eq!(items, ['a', 'b', 'c', 'd']);
}

#[test]
fn the_events_block_may_be_empty_or_left_out_and_any_brackets_work() {
    fsm!(machine Round { events {} initial state A { otherwise => B; } final state B; });
    fsm![machine Square { initial state A { always => B; } final state B; }];
    assert_eq!(Round::new().update(ms(1)), Outcome::Moved);
    assert!(Square::new().is_done());
}

#[test]
fn new_enters_the_initial_states_and_runs_their_hooks() {
    let log = &mut Log::default();
    assert_eq!(Courier::new(log).state(), CourierState::Empty);
    assert_eq!(log.take(), "clock in, empty");
}

#[test]
fn an_unstarted_machine_is_const_and_reports_its_initial_state() {
    static COURIER: Mutex<Courier> = Mutex::new(Courier::unstarted());
    for courier in [&*COURIER.lock().unwrap(), &Courier::default()] {
        assert_eq!(courier.state(), CourierState::Empty);
        assert!(!courier.is_done());
    }
}

#[test]
fn an_unstarted_machine_enters_on_the_first_start_send_or_update() {
    let log = &mut Log::default();
    assert_eq!(Courier::unstarted().start(log), Outcome::Moved);
    assert_eq!(log.take(), "clock in, empty");
    Courier::unstarted().update(log, ms(1));
    assert_eq!(log.take(), "clock in, empty, waiting");
    Courier::unstarted().send(log, Load(Parcel(1))).unwrap();
    assert_eq!(log.take(), "clock in, empty, weigh, not empty, load");
}

#[test]
fn send_says_whether_the_machine_moved() {
    let Rig { mut machine, mut log } = Rig::<Courier>::new();
    assert_eq!(machine.send(&mut log, Load(Parcel(1))).unwrap(), Outcome::Moved);
    assert_eq!(machine.send(&mut log, Drive).unwrap(), Outcome::Stayed);
}

#[test]
fn a_rejected_event_comes_back_whole_and_the_machine_is_unchanged() {
    let cases = [
        (vec![], 10, Reason::Guard),
        (vec![], 2, Reason::Vetoed),
        (vec![Load(Parcel(1))], 3, Reason::Unhandled),
        (vec![Retire], 4, Reason::Finished),
    ];
    for (before, weight, reason) in cases {
        let Rig { mut machine, mut log } = Rig::<Courier>::after(before);
        let state = machine.state();
        log.set(&["OnRoad"]);
        let rejected = machine.send(&mut log, Load(Parcel(weight))).unwrap_err();
        assert_eq!((rejected.reason(), rejected.state(), machine.state()), (reason, state, state));
        assert!(matches!(rejected.into_event(), Load(Parcel(back)) if back == weight));
    }
}

#[test]
fn a_rejection_and_its_reason_are_errors_whatever_the_payloads_derive() {
    let Rig { mut machine, mut log } = Rig::<Courier>::new();
    let rejected = machine.send(&mut log, Deliver).unwrap_err();
    let errors: [Box<dyn Error>; 2] = [rejected.reason().into(), rejected.into()];
    let messages = errors.map(|error| error.to_string());
    assert_eq!(messages, ["no rule takes it", "`Deliver` was rejected in state `Empty`: no rule takes it"]);
}

#[test]
fn is_answers_for_leaves_and_groups() {
    let courier = Rig::<Courier>::after([Load(Parcel(1))]).machine;
    assert!(courier.is(CourierState::OnRoad) && courier.is(CourierGroup::Loaded) && courier.is(CourierGroup::Working));
    assert!(!courier.is(CourierState::Empty));
    assert_eq!(Vec::from_iter(courier.states()), [CourierState::OnRoad]);
    assert!(!Rig::<Courier>::new().machine.is(CourierGroup::Loaded));
}

#[test]
fn a_states_fields_can_be_reached_while_it_is_active() {
    let mut rig = Rig::<Courier>::after([Load(Parcel(1)), Drive, Drive]);
    assert_eq!(rig.machine.as_on_road().unwrap().miles, 2);
    let loaded: &mut CourierLoadedFields = rig.machine.as_loaded_mut().unwrap();
    loaded.parcel = Parcel(5);
    *rig.machine.delivered_mut() = 100;
    rig.send(Deliver);
    assert_eq!(*rig.machine.delivered(), 105);
    assert!(rig.machine.as_loaded().is_none() && rig.machine.as_on_road_mut().is_none());
}

#[test]
fn a_machine_field_without_a_starting_value_is_an_argument_after_the_context() {
    fsm! {
        machine Meter(total: &mut u32, factor: u32) {
            let rate: u32;
            let doubled: u32 = 2 * factor;
            let unit: u32;
            state Running { enter { *total += *rate * *doubled + *unit } after 1s => Running; }
        }
    }
    let mut total = 0;
    assert_eq!(*Meter::new(&mut total, 5, 3, 1).doubled(), 10);
    assert_eq!(total, 31);
    const IDLE: Meter = Meter::unstarted(4, 2);
    let mut meter = IDLE;
    assert_eq!(*meter.rate(), 4);
    meter.start(&mut total, 1);
    assert_eq!(total, 41);
}

#[test]
fn can_runs_only_guards_and_the_validator() {
    let Rig { machine, mut log } = Rig::<Courier>::new();
    assert!(machine.can(&mut log, &Load(Parcel(1))));
    assert_eq!(log.take(), "weigh");
    assert!(!machine.can(&mut log, &Load(Parcel(10))) && !machine.can(&mut log, &Drive));
    log.set(&["OnRoad"]);
    assert!(!machine.can(&mut log, &Load(Parcel(1))));
}

#[test]
fn a_top_level_final_state_finishes_the_machine_and_keeps_its_fields_until_stop() {
    let mut rig = Rig::<Courier>::after([Retire]);
    assert!(rig.machine.is_done() && rig.machine.is(CourierState::Retired));
    assert_eq!(rig.machine.as_retired().unwrap().reason, "age");
    assert!(!rig.machine.can(&mut rig.log, &Retire));
    assert_eq!(rig.update(1), "");
    assert_eq!(rig.stop(), "-Retired, gone");
    assert!(rig.machine.as_retired().is_none());
}

#[test]
fn stop_leaves_every_state_innermost_first_and_only_once() {
    let mut rig = Rig::<Courier>::new();
    assert_eq!(rig.stop(), "-Empty, not empty, -Working, clock out");
    assert!(rig.machine.is_done() && !rig.machine.is(CourierState::Empty));
    assert_eq!(rig.states(), "");
    assert_eq!([rig.stop(), rig.update(1), rig.send(Retire)], ["", "", "rejected Finished"]);
}

#[test]
fn start_begins_again_and_keeps_the_machines_own_fields() {
    let mut rig = Rig::<Courier>::after([Load(Parcel(4)), Deliver]);
    assert_eq!(rig.start(), "");
    rig.send(Retire);
    assert_eq!(rig.start(), "-Retired, gone, clock in, +Working, empty, +Empty");
    assert!(!rig.machine.is_done());
    assert_eq!(*rig.machine.delivered(), 4);
}

#[test]
fn attributes_pass_through_to_the_generated_items() {
    fsm! {
        #[derive(Clone, Debug, PartialEq)]
        #[fsm(state_derive(Default))]
        machine Tally {
            #[derive(Clone, Debug, PartialEq)]
            events { Add(u32) }
            #[default]
            state Counting { let sum: u32 = 0; on Add(more) => Counting { sum: *sum + more }; }
        }
    }
    let (mut tally, event) = (Tally::new(), TallyEvent::Add(2));
    let before = tally.clone();
    assert_eq!(tally, before);
    tally.send(event.clone()).unwrap();
    assert_ne!(tally, before);
    assert_eq!(format!("{event:?}"), "Add(2)");
    assert_eq!(TallyState::default(), TallyState::Counting);
}
