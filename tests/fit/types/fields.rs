//! How long fields live.

use fsm_runtime::fsm;

use crate::support::{Rig, Token};

fsm! {
    #[fsm(revert_depth = 1, queue = 1)]
    machine Keeper(rig: &mut Rig) {
        events { Next, Again, Park, Resume, Reset, Stun, Back, Later(Token), End }
        let whole: Token = rig.token("machine");

        initial state Work {
            let _outer: Token = rig.token("work");
            defer Later;
            on Park => Parked;
            on Stun => Stunned;
            initial state First {
                let _inner: Token = rig.token("first");
                on Again => First;
                on Next => Second;
            }
            state Second {
                let inner: Token = rig.token("second");
                on End => Ended;
            }
        }
        state Parked {
            on Resume => deep history Work;
            on Reset => Work;
        }
        state Stunned {
            on Back => revert;
            on Reset => Work;
        }
        final state Ended { let result: Token = rig.token("result"); }
    }
}

fn after(events: impl IntoIterator<Item = KeeperEvent>) -> (Keeper, Rig) {
    let mut rig = Rig::default();
    let mut keeper = Keeper::new(&mut rig);
    for event in events {
        keeper.send(&mut rig, event).unwrap();
    }
    (keeper, rig)
}

use KeeperEvent::{Again, Back, End, Later, Next, Park, Reset, Resume, Stun};

#[test]
fn leaving_a_state_drops_its_fields_and_no_others() {
    let (_keeper, mut rig) = after([Again, Next]);
    assert_eq!(rig.take_log(), ["machine", "work", "first", "first", "second"]);
    assert_eq!(rig.alive(), ["machine", "second", "work"]);
}

#[test]
fn history_and_revert_hand_back_the_same_values() {
    for events in [[Next, Park, Resume], [Next, Stun, Back]] {
        let (keeper, mut rig) = after(events);
        assert_eq!(keeper.as_second().unwrap().inner.name, "second");
        assert_eq!(rig.take_log().iter().filter(|made| **made == "second").count(), 1);
        assert_eq!(rig.alive().iter().filter(|alive| **alive == "second").count(), 1);
    }
}

#[test]
fn remembered_fields_do_not_pile_up() {
    let lap = || [Next, Park, Reset, Stun, Reset];
    let (_once, one_lap) = after(lap());
    let (_often, many_laps) = after((0..20).flat_map(|_| lap()));
    assert_eq!(many_laps.alive(), one_lap.alive());
}

#[test]
fn stop_drops_all_but_the_machines_own_fields() {
    let (mut keeper, mut rig) = after([Next, Park, Reset, Stun, Reset]);
    let later = Later(rig.token("deferred"));
    keeper.send(&mut rig, later).unwrap();
    keeper.stop(&mut rig);
    assert_eq!(rig.alive(), ["machine"]);
    assert_eq!(keeper.whole().name, "machine");
}

#[test]
fn a_final_state_keeps_its_fields_until_stop() {
    let (mut keeper, mut rig) = after([Next, End]);
    assert_eq!(keeper.as_ended().unwrap().result.name, "result");
    keeper.stop(&mut rig);
    assert_eq!(rig.alive(), ["machine"]);
}

#[test]
fn dropping_a_machine_drops_everything_it_holds() {
    let (mut keeper, mut rig) = after([Next, Park, Reset, Stun, Reset]);
    let later = Later(rig.token("deferred"));
    keeper.send(&mut rig, later).unwrap();
    drop(keeper);
    assert!(rig.alive().is_empty());
}

#[test]
fn a_lock_is_held_exactly_while_its_state_is_active() {
    use std::sync::{Mutex, MutexGuard};
    fsm! {
        machine Holder<'a>(shared: &'a Mutex<u32>) {
            events { Take, Release }
            initial state Free { on Take => Holding; }
            state Holding {
                let guard: MutexGuard<'a, u32> = shared.lock().unwrap();
                enter { **guard += 1 }
                on Release => Released;
            }
            final state Released { enter { *shared.try_lock().unwrap() += 10 } }
        }
    }
    let shared = Mutex::new(0);
    let mut holder = Holder::new(&shared);
    holder.send(&shared, HolderEvent::Take).unwrap();
    assert!(shared.try_lock().is_err());
    holder.send(&shared, HolderEvent::Release).unwrap();
    assert_eq!(*shared.lock().unwrap(), 11);
}

fsm! {
    machine Vault {
        events { Lock }
        let _lock: u8 = 0;
        action lock { *_lock += 1 }
        state Door {
            use hinge: VaultDoor;
            state Shut { on Lock do lock; }
        }
    }

    machine VaultDoor { state Oiled; }
}

#[test]
fn names_that_resemble_the_private_ones_do_not_collide_with_them() {
    let mut vault = Vault::new();
    vault.send(VaultEvent::Lock).unwrap();
    assert_eq!(*vault._lock(), 1);
    assert!(vault.as_door().unwrap().hinge.is(VaultDoorState::Oiled));
}
