//! `try`, with and without `else`.

use std::error::Error;
use std::num::ParseIntError;

use fsm_runtime::{Outcome, Reason, fsm};

use crate::support::{Rig, SECOND, Token};

#[derive(Debug, PartialEq)]
struct Refused;

fn open(token: &Token) -> Result<usize, Refused> {
    if token.name == "good" { Ok(token.name.len()) } else { Err(Refused) }
}

fsm! {
    #[fsm(error = Refused)]
    machine Opener(rig: &mut Rig) {
        events { Open(Token), Check(Token) }
        validate(_, _) = rig.give("validate", true);
        on Open do rig.at("parent");
        initial state Closed {
            let kept: Token = rig.token("kept");
            exit { rig.at("exit") }
            on Open(path) if rig.give("guard", true) try size = rig.give("try", open(&path))
                do rig.at("action") => move Opened { size, path, kept };
            on Check(path) try open(&path) do rig.at("checked");
            after 2s => Closed;
        }
        final state Opened {
            let size: usize;
            let path: Token;
            let kept: Token;
            enter { rig.at("enter") }
        }
    }
}

fn offer(
    event: fn(Token) -> OpenerEvent,
    name: &'static str,
) -> (Opener, Rig, fsm_runtime::SendResult<'static, Opener>) {
    let mut rig = Rig::default();
    let mut opener = Opener::new(&mut rig);
    opener.update(&mut rig, SECOND);
    let event = event(rig.token(name));
    rig.take_log();
    let result = opener.send(&mut rig, event);
    (opener, rig, result)
}

#[test]
fn try_runs_after_the_validator_and_before_anything_is_left() {
    let (opener, mut rig, result) = offer(OpenerEvent::Open, "good");
    assert_eq!(result.unwrap(), Outcome::Moved);
    assert_eq!(rig.take_log(), ["guard", "validate", "try", "exit", "action", "enter"]);
    let opened = opener.as_opened().unwrap();
    assert_eq!((opened.size, opened.path.name, opened.kept.name), (4, "good", "kept"));
}

#[test]
fn an_error_leaves_the_state_its_fields_and_its_timers_untouched() {
    let (opener, mut rig, _) = offer(OpenerEvent::Open, "bad");
    assert_eq!(rig.take_log(), ["guard", "validate", "try"]);
    assert_eq!(opener.as_closed().unwrap().kept.name, "kept");
    assert_eq!(opener.next_deadline(), Some(SECOND));
    assert!(!opener.is_poisoned());
}

#[test]
fn send_returns_the_error_with_the_whole_event() {
    let rejected = offer(OpenerEvent::Open, "bad").2.unwrap_err();
    assert_eq!(rejected.reason(), Reason::Failed);
    assert_eq!(rejected.to_string(), "`Open` was rejected in state `Closed`: its `try` failed: Refused");
    assert!(matches!(rejected.into_parts(), (OpenerEvent::Open(Token { name: "bad", .. }), Some(Refused))));
}

#[test]
fn try_needs_neither_a_binding_nor_a_target() {
    let (_, mut rig, result) = offer(OpenerEvent::Check, "good");
    assert_eq!((result.unwrap(), rig.take_log()), (Outcome::Stayed, vec!["checked"]));
    let (_, mut rig, result) = offer(OpenerEvent::Check, "bad");
    assert_eq!((result.unwrap_err().reason(), rig.take_log()), (Reason::Failed, vec![]));
}

#[test]
fn can_does_not_run_try() {
    let mut rig = Rig::default();
    let opener = Opener::new(&mut rig);
    let event = OpenerEvent::Open(rig.token("bad"));
    assert!(opener.can(&mut rig, &event));
    assert_eq!(rig.take_log(), ["kept", "bad", "guard", "validate"]);
}

#[test]
fn errors_convert_to_the_machines_type_as_with_the_question_mark() {
    fsm! {
        #[fsm(error = Box<dyn Error + Send + Sync>)]
        machine Sum(total: &mut u32) {
            events<'a> { Add(&'a [u8]), Pair(&'a str, &'a str) }
            state Adding {
                on Add(bytes) try text = str::from_utf8(bytes) do *total += text.len() as u32;
                on Pair(left, right) try (a, b) = Ok::<_, ParseIntError>((left.parse::<u32>()?, right.parse::<u32>()?))
                    do *total += a + b;
            }
        }
    }
    let mut total = 0;
    let mut sum = Sum::new(&mut total);
    let mut error = |event| sum.send(&mut total, event).err().map(|rejected| rejected.into_error().unwrap());
    assert!(error(SumEvent::Add(&[0xff])).unwrap().is::<std::str::Utf8Error>());
    assert!(error(SumEvent::Pair("1", "x")).unwrap().is::<ParseIntError>());
    assert!(error(SumEvent::Pair("1", "2")).is_none());
    assert_eq!(total, 3);
}

#[test]
fn try_changes_a_payload_that_is_bound_whole_and_an_error_still_hands_it_back() {
    use std::io::{self, Read};
    fsm! {
        #[fsm(error = io::Error)]
        machine Reader(source: &mut impl Read) {
            events<'a> { Fill(&'a mut [u8]), Keep { buffer: Vec<u8>, start: usize } }
            initial state Open {
                on Fill(buffer) try source.read_exact(buffer);
                on Keep { mut buffer, start: at } try source.read_exact(&mut buffer[at..]) => Full { buffer };
            }
            final state Full { let buffer: Vec<u8>; }
        }
    }
    let (source, mut buffer) = (&mut &[1_u8, 2, 3][..], [0; 2]);
    let mut reader = Reader::new(source);
    reader.send(source, ReaderEvent::Fill(&mut buffer)).unwrap();
    assert_eq!(buffer, [1, 2]);
    let event = reader.send(&mut io::empty(), ReaderEvent::Keep { buffer: vec![9, 0], start: 1 }).unwrap_err();
    reader.send(source, event.into_event()).unwrap();
    assert_eq!(reader.as_full().unwrap().buffer, [9, 3]);
}

#[test]
fn a_failed_queued_event_is_reported_to_the_hooks() {
    fsm! {
        #[fsm(error = Refused)]
        machine Relay(rig: &mut Rig) {
            events { Go, Open(Token) }
            initial state Idle {
                on Go do raise!(Open(rig.token("bad")));
                on Open(path) try open(&path) => Done;
            }
            final state Done;
        }
    }
    let (mut rig, mut dropped) = (Rig::default(), Vec::new());
    let mut hooks = fsm_runtime::hooks::on_drop(|_: &mut Rig, event, reason| dropped.push((event, reason)));
    let outcome = Relay::new(&mut rig).send_with(&mut rig, RelayEvent::Go, &mut hooks).unwrap();
    assert_eq!((outcome, dropped), (Outcome::Stayed, vec![("Open", Reason::Failed)]));
}

/// Stands for a connection attempt. Its error implements no traits.
fn dial(rig: &mut Rig, works: bool) -> Result<Token, Token> {
    if works { Ok(rig.token("link")) } else { Err(rig.token("error")) }
}

#[test]
fn else_turns_the_error_into_a_transition_with_every_trigger() {
    macro_rules! check {
        ($($trigger:tt)+) => {{
            fsm! {
                #[fsm(allow(unused, unreachable))]
                machine Dialer(rig: &mut Rig, works: bool) {
                    events { Go }
                    initial state Offline {
                        exit { rig.at("exit") }
                        $($trigger)+ try link = dial(rig, works) do rig.at("up") => Online { link }
                            else error do rig.at("down") => Backoff { error };
                        initial state Busy { after 1500ms => Finished; }
                        final state Finished;
                    }
                    final state Online { let link: Token; }
                    final state Backoff { let error: Token; }
                }
            }
            for (works, log) in [(true, ["link", "exit", "up"]), (false, ["error", "exit", "down"])] {
                let mut rig = Rig::default();
                let mut dialer = Dialer::new(&mut rig, works);
                let _ = dialer.send(&mut rig, works, DialerEvent::Go);
                dialer.update(&mut rig, works, 2 * SECOND);
                assert_eq!(rig.take_log(), log, "{}", stringify!($($trigger)+));
                let kept = dialer.as_online().map(|online| &online.link).or(dialer.as_backoff().map(|it| &it.error));
                assert_eq!(kept.unwrap().name, log[0]);
            }
        }};
    }
    check!(on Go);
    check!(when true);
    check!(after 1s);
    check!(every 1s);
    check!(always);
    check!(done);
}

#[test]
fn with_else_try_may_consume_the_payload_and_both_branches_may_move() {
    fsm! {
        machine Upload(rig: &mut Rig) {
            events { Send(Token) }
            initial state Ready {
                let socket: Token = rig.token("socket");
                on Send(body) try sent = if body.name == "good" { Ok(body) } else { Err(body) }
                    => move Sent { socket, sent } else body => move Stuck { socket, body };
            }
            final state Sent { let socket: Token; let sent: Token; }
            final state Stuck { let socket: Token; let body: Token; }
        }
    }
    for (name, state) in [("good", UploadState::Sent), ("bad", UploadState::Stuck)] {
        let mut rig = Rig::default();
        let (mut upload, event) = (Upload::new(&mut rig), UploadEvent::Send(rig.token(name)));
        assert_eq!(upload.send(&mut rig, event).unwrap(), Outcome::Moved);
        let sent = upload.as_sent().map(|fields| [fields.sent.name, fields.socket.name]);
        let held = sent.or(upload.as_stuck().map(|fields| [fields.body.name, fields.socket.name]));
        assert_eq!((upload.state(), held), (state, Some([name, "socket"])));
    }
}

#[test]
fn an_else_without_a_target_stays_and_a_periodic_rule_tries_again() {
    fsm! {
        machine Retry(rig: &mut Rig) {
            let failures: u32 = 0;
            initial state Offline {
                exit { rig.at("exit") }
                every 1s try link = dial(rig, *failures == 2) => Online { link } else _ do *failures += 1;
            }
            final state Online { let link: Token; }
        }
    }
    let mut rig = Rig::default();
    let mut retry = Retry::new(&mut rig);
    assert_eq!(retry.update(&mut rig, 2 * SECOND), Outcome::Stayed);
    assert_eq!(retry.update(&mut rig, SECOND), Outcome::Moved);
    assert_eq!(rig.take_log(), ["error", "error", "link", "exit"]);
    assert_eq!(retry.as_online().unwrap().link.name, "link");
}

#[test]
fn an_error_in_one_region_leaves_the_others_untouched_too() {
    fsm! {
        #[fsm(error = Refused)]
        machine Both(rig: &mut Rig) {
            events { Open(Token) }
            parallel state Regions {
                state Left {
                    initial state Dark { exit { rig.at("exit") } on Open => Lit; }
                    final state Lit;
                }
                state Right {
                    initial state Shut { on Open(ref path) try size = open(path) => Wide { size }; }
                    final state Wide { let size: usize; }
                }
            }
        }
    }
    let mut rig = Rig::default();
    let mut both = Both::new(&mut rig);
    let (bad, good) = (BothEvent::Open(rig.token("bad")), BothEvent::Open(rig.token("good")));
    assert_eq!(both.send(&mut rig, bad).unwrap_err().into_error(), Some(Refused));
    assert!(both.states().eq([BothState::Dark, BothState::Shut]));
    assert_eq!(rig.take_log(), ["bad", "good"]);
    both.send(&mut rig, good).unwrap();
    assert!(both.is(BothState::Lit));
    assert_eq!(both.as_wide().unwrap().size, 4);
}

fsm! {
    machine Pump { state Pumping; }

    #[fsm(error = Refused)]
    machine Plant(notes: &mut u32) {
        events { Prime, Vent(u8, u8), Note }
        use pump: Pump();
        done pump => Drained;
        on Note do *notes += 1;
        initial parallel state Working {
            state Valve { on Prime try { raise!(Note); Ok::<(), Refused>(()) } else _ => Drained; }
            state Tank {
                on Prime try Err::<(), _>(Refused);
                on Vent(0, _) | Vent(_, 0) try { *notes += 1; Err::<(), _>(Refused) };
            }
        }
        state Drained { on Prime => Working; }
    }
}

#[test]
fn what_a_try_raised_is_handled_when_the_try_of_another_region_fails() {
    let mut notes = 0;
    let mut plant = Plant::new(&mut notes);
    assert!(plant.send(&mut notes, PlantEvent::Prime).is_err());
    assert_eq!(notes, 1);
}

#[test]
fn a_try_runs_once_though_two_alternatives_match() {
    let mut notes = 0;
    let mut plant = Plant::new(&mut notes);
    assert!(plant.send(&mut notes, PlantEvent::Vent(0, 0)).is_err());
    assert_eq!(notes, 1);
}

#[test]
fn a_rejected_event_leaves_a_stopped_machine_stopped_though_a_try_can_raise() {
    let mut plant = Plant::new(&mut 0);
    plant.stop(&mut 0);
    assert_eq!(plant.send(&mut 0, PlantEvent::Prime).unwrap_err().reason(), Reason::Finished);
    assert!(plant.is_done());
}
