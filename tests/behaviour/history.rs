//! `history` and `deep history`.

use fsm_runtime::fsm;

use crate::support::{Log, Rig, ms};

fsm! {
    machine Deck(log: &mut Log) {
        events { Shallow, Deep, OrRadio, Fresh, Next, Off, Reload }
        initial state Standby {
            on Shallow => history On;
            on Deep => deep history On;
            on OrRadio => history On else Radio { station: 88 };
            on Fresh => On;
        }
        state On {
            on Off => Standby;
            on Reload => reenter deep history On;
            initial state Menu { on Next => Disc { disc: 2 }; }
            state Disc {
                let disc: u32;
                initial state Loading { on Next => Playing { track: 5 }; }
                state Playing {
                    let track: u32;
                    enter { log.note(format!("disc {disc} track {track}")) }
                    on Next => Radio { station: 101 };
                    after 100ms => Loading;
                }
            }
            state Radio { let station: u32; enter { log.note(station) } }
        }
    }
}

use DeckEvent::{Deep, Fresh, Next, Off, OrRadio, Reload, Shallow};

#[test]
fn the_first_time_history_takes_its_else_or_the_initial_state() {
    assert_eq!(Rig::<Deck>::new().send(Shallow), "-Standby, +On, +Menu");
    assert_eq!(Rig::<Deck>::new().send(Deep), "-Standby, +On, +Menu");
    assert_eq!(Rig::<Deck>::new().send(OrRadio), "-Standby, +On, 88, +Radio");
}

#[test]
fn history_enters_the_child_that_was_active_with_its_fields() {
    assert_eq!(Rig::<Deck>::after([Fresh, Next, Next, Next, Off]).send(OrRadio), "-Standby, +On, 101, +Radio");
}

#[test]
fn shallow_history_starts_afresh_below_that_child() {
    let mut rig = Rig::<Deck>::after([Fresh, Next, Next, Off]);
    assert_eq!(rig.send(Shallow), "-Standby, +On, +Disc, +Loading");
    assert_eq!(rig.machine.as_disc().unwrap().disc, 2);
}

#[test]
fn deep_history_enters_the_leaf_and_its_timers_start_again() {
    let mut rig = Rig::<Deck>::after([Fresh, Next, Next]);
    rig.update(60);
    rig.send(Off);
    assert_eq!(rig.send(Deep), "-Standby, +On, +Disc, disc 2 track 5, +Playing");
    assert_eq!(rig.machine.next_deadline(), Some(ms(100)));
}

#[test]
fn a_parked_state_is_not_active() {
    let mut rig = Rig::<Deck>::after([Fresh, Next, Next, Off]);
    assert!(rig.machine.as_playing().is_none() && !rig.machine.is(DeckGroup::Disc));
    assert_eq!(rig.machine.next_deadline(), None);
    assert_eq!(rig.update(500), "");
    assert_eq!(rig.send(Next), "rejected Unhandled");
}

#[test]
fn history_may_be_recorded_by_the_transition_that_uses_it() {
    let trace = Rig::<Deck>::after([Fresh, Next, Next]).send(Reload);
    assert_eq!(trace, "-Playing, -Disc, -On, +On, +Disc, disc 2 track 5, +Playing");
}

#[test]
fn a_plain_target_ignores_history_and_replaces_it() {
    let mut rig = Rig::<Deck>::after([Fresh, Next, Off]);
    assert_eq!(rig.send(Fresh), "-Standby, +On, +Menu");
    rig.send(Off);
    assert_eq!(rig.send(Deep), "-Standby, +On, +Menu");
}

#[test]
fn stop_forgets_history() {
    let mut rig = Rig::<Deck>::after([Fresh, Next, Off]);
    rig.stop();
    rig.start();
    assert_eq!(rig.send(OrRadio), "-Standby, +On, 88, +Radio");
}

#[test]
fn deep_history_restores_every_region() {
    fsm! {
        machine Editor(log: &mut Log) {
            events { Bold, Wrap, Leave, Deep, Shallow }
            initial parallel state Editing {
                on Leave => Away;
                state Weight { initial state Light { on Bold => Heavy; } state Heavy; }
                state Lines { initial state Long { on Wrap => Wrapped; } state Wrapped; }
            }
            state Away { on Deep => deep history Editing; on Shallow => history Editing; }
        }
    }
    use EditorEvent::*;
    assert_eq!(Rig::<Editor>::after([Bold, Wrap, Leave, Deep]).states(), "Heavy Wrapped");
    assert_eq!(Rig::<Editor>::after([Wrap, Leave, Deep]).states(), "Light Wrapped");
    assert_eq!(Rig::<Editor>::after([Bold, Wrap, Leave, Shallow]).states(), "Light Long");
}

#[test]
fn only_the_values_of_the_route_taken_are_computed_and_as_written() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine M(log: &mut Log) {
            events { Go, Leave }
            initial state Out {
                on Go => history Play { _inner: log.pass("inner", 1), _own: log.pass("own", 2) }
                    else Spare { _spare: log.pass("spare", 3) };
            }
            state Spare { let _spare: u8; on Go => Play { _own: 0, _inner: 0 }; }
            state Play {
                let _own: u8;
                on Leave => Out;
                initial state A { state Deep { let _inner: u8; on Go => B; } }
                state B;
            }
        }
    }
    assert_eq!(Rig::<M>::new().send(MEvent::Go), "-Out, spare, +Spare");
    let mut rig = Rig::<M>::after([MEvent::Go, MEvent::Go, MEvent::Leave]);
    assert_eq!(rig.send(MEvent::Go), "-Out, inner, own, +Play, +A, +Deep");
}
