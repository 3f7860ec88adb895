//! `move` targets.

use std::sync::mpsc;

use fsm_runtime::{Reason, fsm};

use crate::support::{Rig, SECOND, Token};

struct Tls(Token);

fsm! {
    machine Session(rig: &mut Rig, closed: &mut Vec<Token>) {
        events { Upgrade { allowed: bool }, Renew, Close }
        initial state Connected {
            let lease: Token = rig.token("lease");
            initial state Plain {
                let socket: Token = rig.token("socket");
                let scratch: Token = rig.token("scratch");
                exit { rig.at(socket.name) }
                on Upgrade { allowed } if allowed && socket.name == "socket"
                    do { lease.name = "lease" } => move Secure { tls: Tls(socket) };
            }
            state Secure {
                let tls: Tls;
                on Renew => move Secure { tls };
                on Close do closed.push(tls.0) => move Lingering { lease };
            }
        }
        state Lingering {
            let lease: Token;
            after 1s do closed.push(lease) => move Gone;
        }
        final state Gone;
    }
}

fn secure() -> (Session, Rig, Vec<Token>) {
    let (mut rig, mut closed) = (Rig::default(), Vec::new());
    let mut session = Session::new(&mut rig, &mut closed);
    session.send(&mut rig, &mut closed, SessionEvent::Upgrade { allowed: true }).unwrap();
    (session, rig, closed)
}

#[test]
fn a_move_hands_a_field_on_after_the_exit_hook_and_drops_the_rest() {
    let (session, mut rig, _) = secure();
    assert_eq!(session.as_secure().unwrap().tls.0.name, "socket");
    assert_eq!(rig.take_log(), ["lease", "socket", "scratch", "socket"]);
    assert_eq!(rig.alive(), ["lease", "socket"]);
}

#[test]
fn a_move_whose_guard_is_false_takes_nothing() {
    let (mut rig, mut closed) = (Rig::default(), Vec::new());
    let mut session = Session::new(&mut rig, &mut closed);
    let rejected = session.send(&mut rig, &mut closed, SessionEvent::Upgrade { allowed: false }).unwrap_err();
    assert_eq!(rejected.reason(), Reason::Guard);
    assert_eq!(session.as_plain().unwrap().scratch.name, "scratch");
}

#[test]
fn a_state_moves_a_field_to_itself() {
    let (mut session, mut rig, mut closed) = secure();
    session.send(&mut rig, &mut closed, SessionEvent::Renew).unwrap();
    assert_eq!(session.as_secure().unwrap().tls.0.name, "socket");
    assert_eq!(rig.alive(), ["lease", "socket"]);
}

#[test]
fn a_move_owns_the_fields_of_every_enclosing_state_that_is_left() {
    let (mut session, mut rig, mut closed) = secure();
    session.send(&mut rig, &mut closed, SessionEvent::Close).unwrap();
    session.update(&mut rig, &mut closed, SECOND);
    assert_eq!(closed.iter().map(|token| token.name).collect::<Vec<_>>(), ["socket", "lease"]);
    assert!(session.is_done());
}

#[test]
fn an_owned_field_can_be_changed_before_it_is_handed_on() {
    fsm! {
        machine Batch {
            events { Last(u8, mpsc::Sender<Vec<u8>>) }
            initial state Filling {
                let items: Vec<u8> = vec![1];
                on Last(item, reply) do items.push(item), reply.send(items).unwrap() => move Sent;
            }
            final state Sent;
        }
    }
    let (reply, replies) = mpsc::channel();
    Batch::new().send(BatchEvent::Last(2, reply)).unwrap();
    assert_eq!(replies.try_recv(), Ok(vec![1, 2]));
}

#[test]
fn each_region_moves_its_own_field_in_one_step() {
    fsm! {
        machine Pair(rig: &mut Rig) {
            events { Step }
            parallel state Both {
                state Left {
                    initial state LeftOld { let item: Token = rig.token("left"); on Step => move LeftNew { item }; }
                    final state LeftNew { let item: Token; }
                }
                state Right {
                    initial state RightOld { let item: Token = rig.token("right"); on Step => move RightNew { item }; }
                    final state RightNew { let item: Token; }
                }
            }
        }
    }
    let mut rig = Rig::default();
    let mut pair = Pair::new(&mut rig);
    pair.send(&mut rig, PairEvent::Step).unwrap();
    assert_eq!([pair.as_left_new().unwrap().item.name, pair.as_right_new().unwrap().item.name], ["left", "right"]);
}
