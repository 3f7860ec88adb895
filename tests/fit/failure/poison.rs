//! A `move` that is cut short.

use fsm_runtime::{Outcome, Reason, fsm};

use crate::support::{Rig, SECOND, Token};

fsm! {
    machine Pipe(rig: &mut Rig) {
        events { Upgrade }
        let starts: u32 = 0;
        enter { *starts += 1 }
        state Connected {
            let _lease: Token = rig.token("lease");
            update(_) { rig.at("update") }
            every 1s do rig.at("tick");
            initial state Plain {
                let socket: Token = rig.token("socket");
                exit { rig.at("exit") }
                on Upgrade if rig.give("guard", true) do rig.at("action")
                    => move Secure { tls: rig.give("target field", socket) };
            }
            final state Secure {
                let tls: Token;
                enter { rig.at("enter") }
            }
        }
    }
}

fn cut_short(point: &'static str) -> (Pipe, Rig) {
    let mut rig = Rig::default();
    let mut pipe = Pipe::new(&mut rig);
    rig.panic_at(point, |rig| pipe.send(rig, PipeEvent::Upgrade));
    rig.take_log();
    (pipe, rig)
}

#[test]
fn a_panic_before_or_after_the_fields_are_taken_does_not_poison() {
    for (point, state) in [("guard", PipeState::Plain), ("exit", PipeState::Plain), ("enter", PipeState::Secure)] {
        let (pipe, rig) = cut_short(point);
        assert!(!pipe.is_poisoned(), "{point}");
        assert_eq!((pipe.state(), rig.alive()), (state, vec!["lease", "socket"]));
    }
}

#[test]
fn a_poisoned_machine_says_so_and_runs_nothing() {
    let (mut pipe, mut rig) = cut_short("target field");
    assert!(pipe.is_poisoned() && pipe.as_plain().is_none() && !rig.alive().contains(&"socket"));
    assert!(!pipe.can(&mut rig, &PipeEvent::Upgrade));
    assert_eq!(pipe.send(&mut rig, PipeEvent::Upgrade).unwrap_err().reason(), Reason::Poisoned);
    assert_eq!(pipe.update(&mut rig, SECOND), Outcome::Stayed);
    assert_eq!(pipe.next_deadline(), None);
    assert!(rig.take_log().is_empty());
}

#[test]
fn start_recovers_a_poisoned_machine_and_keeps_its_own_fields() {
    let (mut pipe, mut rig) = cut_short("target field");
    assert_eq!(pipe.start(&mut rig), Outcome::Moved);
    assert!(!pipe.is_poisoned());
    assert_eq!((pipe.state(), *pipe.starts(), rig.alive()), (PipeState::Plain, 2, vec!["lease", "socket"]));
    pipe.send(&mut rig, PipeEvent::Upgrade).unwrap();
    assert_eq!(pipe.as_secure().unwrap().tls.name, "socket");
}

#[test]
fn stop_finishes_a_poisoned_machine_and_drops_what_is_left() {
    let (mut pipe, mut rig) = cut_short("target field");
    pipe.stop(&mut rig);
    assert!(pipe.is_done() && rig.alive().is_empty());
}
