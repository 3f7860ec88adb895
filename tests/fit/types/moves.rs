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

fsm! {
    machine Notebook {
        events { Pause, Resume, Undo, Save }
        initial state Playing { on Pause => Paused; }
        state Paused {
            on Resume => revert;
            initial state Editing {
                let text: String = String::from("draft");
                on Undo => revert else Editing;
                on Save => move Saved { text };
            }
            state Saved { let text: String; }
        }
    }
}

#[test]
fn a_move_out_of_a_reverting_state_keeps_the_return_point_of_its_parent() {
    let mut notebook = Notebook::new();
    notebook.send(NotebookEvent::Pause).unwrap();
    notebook.send(NotebookEvent::Save).unwrap();
    assert_eq!(notebook.as_saved().unwrap().text, "draft");
    notebook.send(NotebookEvent::Resume).unwrap();
    assert_eq!(notebook.state(), NotebookState::Playing);

    notebook.send(NotebookEvent::Pause).unwrap();
    notebook.send(NotebookEvent::Undo).unwrap();
    assert_eq!(notebook.state(), NotebookState::Playing);
}

fsm! {
    machine Knight {
        events { Block, Hit, Recover }
        parallel state Body {
            state Legs {
                initial state Walking { on Hit => Staggering; }
                state Staggering { on Recover => revert; }
            }
            state Arms {
                initial state Lowered { on Block => Raised; }
                state Raised {
                    let dents: Vec<u8> = Vec::new();
                    on Hit do dents.push(1) => move Raised { dents };
                    on Recover => revert;
                }
            }
        }
    }
}

#[test]
fn a_move_in_a_joint_step_loses_no_return_point_of_either_region() {
    let mut knight = Knight::new();
    knight.send(KnightEvent::Block).unwrap();
    knight.send(KnightEvent::Hit).unwrap();
    assert_eq!(knight.as_raised().unwrap().dents, [1]);
    knight.send(KnightEvent::Recover).unwrap();
    assert!(knight.states().eq([KnightState::Walking, KnightState::Lowered]));
}

fsm! {
    machine Slide(shown: &mut Vec<String>) {
        events { Next, Close }
        initial state First {
            let title: String = String::from("first");
            let seconds: u32 = 2;
            on Next => move Second { context: title } over SECOND * seconds;
        }
        state Second {
            let context: String;
            action archive { shown.push(std::mem::take(context)) }
            on Close do archive => move Closed;
        }
        final state Closed;
    }
}

#[test]
fn the_length_of_a_blend_reads_a_field_of_the_state_that_is_moved_from() {
    let mut slide = Slide::new(&mut Vec::new());
    slide.send(&mut Vec::new(), SlideEvent::Next).unwrap();
    slide.update(&mut Vec::new(), SECOND);
    assert_eq!(slide.blend(), Some((SlideState::First, 0.5)));
}

#[test]
fn a_moved_field_that_only_a_declared_action_uses_may_have_any_name() {
    let mut shown = Vec::new();
    let mut slide = Slide::new(&mut shown);
    slide.send(&mut shown, SlideEvent::Next).unwrap();
    slide.send(&mut shown, SlideEvent::Close).unwrap();
    assert_eq!(shown, ["first"]);
}

#[test]
fn a_move_from_around_the_regions_keeps_their_actions_in_order() {
    fsm! {
        machine Post(log: &mut Vec<String>) {
            events { Send }
            initial parallel state Writing {
                let letter: String = String::from("letter");
                let stamp: String = String::from("stamp");
                state Tongue {
                    state Licking { on Send do log.push(stamp.clone()); }
                }
                state Hand {
                    state Holding { on Send do log.push(letter.clone()) => move Sent { letter }; }
                }
                state Eye {
                    state Watching { on Send do log.push("seen".into()); }
                }
            }
            final state Sent { let letter: String; }
        }
    }
    let mut log = Vec::new();
    let mut post = Post::new(&mut log);
    post.send(&mut log, PostEvent::Send).unwrap();
    assert_eq!(log, ["stamp", "letter", "seen"]);
    assert_eq!(post.as_sent().unwrap().letter, "letter");
}
