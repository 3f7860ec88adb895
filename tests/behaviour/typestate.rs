//! The handle whose type is the state. A `let` with a type, or a `match` without a wildcard, checks what a step gives.

use std::error::Error;
use std::num::ParseIntError;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use fsm_runtime::{Reason, Refused, fsm};

use crate::support::{Log, ms};

mod declared {
    use super::{Log, fsm};

    fsm! {
        #[fsm(typestate)]
        pub machine Door(log: &mut Log) {
            events { Open, Close, Lock { code: u32 }, Unlock(u32), Kick(u32), Knock, Scrap }
            let uses: u32 = 0;
            on Scrap => Scrapped;
            initial state Shut {
                let knocks: u32 = 0;
                on Knock do { *knocks += 1 };
                on Kick(force) if force > 5 => Ajar;
                ignore Kick;
                initial state Closed {
                    exit { log.note("unlatch") }
                    on Open do { *uses += 1 } => Ajar;
                    on Lock { code } => Locked { code };
                }
                state Locked {
                    let code: u32;
                    on Unlock(tried) if tried == *code => Closed;
                }
            }
            state Ajar {
                enter { log.note("creak") }
                on Close => Shut;
            }
            final state Scrapped;
        }
    }
}

use declared::door_state::{Ajar, Closed, Locked, Scrapped};
use declared::{Door, DoorClosedOnKick, DoorEvent, DoorState, DoorTyped};

#[test]
fn steps_chain_and_run_what_the_plain_machine_runs() {
    let log = &mut Log::default();
    let door: DoorTyped<Closed> = Door::typed(log).open(log).close(log);
    assert_eq!((door.state(), *door.uses()), (DoorState::Closed, 1));
    assert_eq!(log.take(), "unlatch, creak");
}

#[test]
fn a_state_offers_the_events_of_its_groups() {
    let log = &mut Log::default();
    let door: DoorTyped<Locked> = Door::typed(log).knock(log).lock(log, 7).knock(log);
    assert_eq!(door.as_shut().knocks, 2);
    let door: DoorTyped<Scrapped> = door.scrap(log);
    assert!(door.machine().is_done());
}

#[test]
fn fields_are_reached_without_an_option() {
    let log = &mut Log::default();
    let mut door = Door::typed(log).lock(log, 7);
    door.as_locked_mut().code += 1;
    *door.uses_mut() = 10;
    assert_eq!(*door.unlock(log, 8).unwrap().open(log).uses(), 11);
}

#[test]
fn a_refused_step_hands_back_the_handle_and_the_event() {
    let log = &mut Log::default();
    let Refused { handle, rejected } = Door::typed(log).lock(log, 7).unlock(log, 1).unwrap_err();
    assert_eq!(rejected.reason(), Reason::Guard);
    assert!(matches!(rejected.into_event(), DoorEvent::Unlock(1)));
    let error: Box<dyn Error> = handle.unlock(log, 2).unwrap_err().into();
    assert_eq!(error.to_string(), "`Unlock` was rejected in state `Locked`: its guard is false");
}

#[test]
fn a_step_with_several_ends_gives_an_enum_of_them() {
    let log = &mut Log::default();
    let ends = [1, 9].map(|force| match Door::typed(log).kick(log, force) {
        DoorClosedOnKick::Closed(door) => door.state(),
        DoorClosedOnKick::Ajar(door) => door.state(),
    });
    assert_eq!(ends, [DoorState::Closed, DoorState::Ajar]);
    let end = Door::typed(log).kick(log, 9);
    assert_eq!(format!("{end:?}"), "DoorTyped(Ajar)");
    assert_eq!(Door::from(end).state(), DoorState::Ajar);
}

#[test]
fn a_handle_converts_to_the_plain_machine_and_back() {
    let log = &mut Log::default();
    let mut door = Door::typed(log).lock(log, 7).into_machine();
    door.send(log, DoorEvent::Kick(9)).unwrap();
    let door = DoorTyped::<Locked>::try_from(door).unwrap_err();
    let Ok(door) = DoorTyped::<Ajar>::try_from(door) else { panic!("the door is ajar") };
    assert_eq!(Door::from(door.close(log)).state(), DoorState::Closed);
}

#[test]
fn a_machine_that_is_not_running_has_no_handle() {
    let log = &mut Log::default();
    let mut door = DoorTyped::<Closed>::try_from(Door::unstarted()).unwrap_err();
    door.start(log);
    door.stop(log);
    assert!(DoorTyped::<Closed>::try_from(door).is_err());
}

#[test]
fn a_handle_is_no_larger_than_the_machine_and_does_not_allocate() {
    let log = &mut Log::default();
    assert_eq!(size_of::<DoorTyped<Closed>>(), size_of::<Door>());
    let allocations = allocation_counter::measure(|| _ = Door::typed(log).knock(log).kick(log, 0));
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn the_type_follows_always_and_done_rules() {
    fsm! {
        #[fsm(typestate)]
        machine Job(is_urgent: bool) {
            events { Finish }
            initial state Boot { always if is_urgent => Rushing; always => Running; }
            state Running {
                done => Report;
                initial state Working { on Finish => Finished; }
                final state Finished;
            }
            state Rushing { on Finish if in(Rushing) => Report; }
            state Report { always => End; }
            final state End;
        }
    }
    for is_urgent in [false, true] {
        let (started_in, end): (_, JobTyped<job_state::End>) = match Job::typed(is_urgent) {
            JobOnStart::Working(job) => (job.state(), job.finish(is_urgent)),
            JobOnStart::Rushing(job) => (job.state(), job.finish(is_urgent)),
        };
        assert_eq!((started_in == JobState::Rushing, end.state()), (is_urgent, JobState::End));
    }
}

#[test]
fn the_type_allows_for_raised_and_deferred_events() {
    fsm! {
        #[fsm(typestate)]
        machine Mail(is_eager: bool) {
            events { Post, Connect, Check }
            initial state Offline { defer Post; on Connect => Online; }
            state Online { on Post => Sent; on Check do { if is_eager { raise!(Post) } }; }
            final state Sent;
        }
    }
    let waiting: MailTyped<mail_state::Offline> = Mail::typed(false).post(false).unwrap();
    assert!(matches!(waiting.connect(false), MailOfflineOnConnect::Sent(_)));
    let MailOfflineOnConnect::Online(mail) = Mail::typed(false).connect(false) else { panic!("nothing was deferred") };
    let MailOnlineOnCheck::Online(mail) = mail.check(false) else { panic!("nothing was raised") };
    assert!(matches!(mail.check(true), MailOnlineOnCheck::Sent(_)));
}

#[test]
fn revert_and_history_end_only_where_they_can() {
    fsm! {
        #[fsm(typestate)]
        machine Game {
            events { Next, Pause, Back, Quit }
            initial state Title { on Next => history Playing; }
            state Playing {
                on Quit => Title;
                initial state First { on Next => Second; }
                state Second { on Pause => Paused; }
            }
            state Paused { on Back => revert; }
        }
    }
    let GameTitleOnNext::First(first) = Game::typed().next() else { panic!("there is no history yet") };
    let second: GameTyped<game_state::Second> = first.next().pause().back().unwrap();
    let resumed = match second.quit().next() {
        GameTitleOnNext::First(_) => "first",
        GameTitleOnNext::Second(_) => "second",
    };
    assert_eq!(resumed, "second");
}

#[test]
fn update_is_a_step_too() {
    fsm! {
        #[fsm(typestate)]
        machine Kettle {
            events { Start }
            initial state Off { on Start => Heating; }
            state Heating { after 10ms => Off; }
        }
    }
    let off: KettleTyped<kettle_state::Off> = Kettle::typed().update(ms(50));
    let KettleHeatingOnUpdate::Heating(kettle) = off.start().update(ms(9)) else { panic!("it is too early") };
    assert!(matches!(kettle.update(ms(1)), KettleHeatingOnUpdate::Off(_)));
}

#[test]
fn a_failed_try_and_a_veto_are_refusals() {
    fsm! {
        #[fsm(typestate, error = ParseIntError)]
        machine Parser(log: &mut Log) {
            events<'a, 'b> { Read(&'a str, &'b str) }
            validate(_, _) = !log.has("veto");
            initial state Empty { on Read(high, low) try value = [high, low].concat().parse() => Full { value }; }
            final state Full { let value: u32; }
        }
    }
    let log = &mut Log::default();
    let failed =
        Parser::typed(log).read(log, "4", &String::from("x")).map_err(|it| (it.handle, it.rejected.into_error()));
    let Err((parser, Some(_))) = failed else { panic!("`4x` is no number") };
    log.set(&["veto"]);
    let Refused { handle, rejected } = parser.read(log, "4", "2").unwrap_err();
    assert_eq!(rejected.reason(), Reason::Vetoed);
    log.set(&[]);
    assert_eq!(handle.read(log, "4", "2").unwrap().as_full().value, 42);
}

#[test]
fn generic_machines_move_payloads_through_a_handle() {
    fsm! {
        #[fsm(typestate)]
        machine Slot<'n, T, const LIMIT: usize>(out: &mut impl Extend<T>) where T: AsRef<str> {
            events { Put(T), Take }
            let name: &'n str;
            initial state Empty { on Put(item) if item.as_ref().len() <= LIMIT => Full { item }; ignore Put; }
            state Full { let item: T; on Take do out.extend([item]) => move Empty; }
        }
    }
    let out = &mut Vec::new();
    let empty: SlotTyped<slot_state::Empty, String, 3> = Slot::typed(out, "tray");
    let SlotEmptyOnPut::Full(full) = empty.put(out, "cup".to_owned()) else { panic!("it fits") };
    assert_eq!(*full.take(out).name(), "tray");
    assert_eq!(out, &["cup"]);
}

#[test]
fn the_steps_of_an_async_machine_are_async() {
    fsm! {
        #[fsm(typestate)]
        async machine Link(log: &mut Log) {
            events { Dial }
            initial state Down { on Dial do log.note(async { "dialled" }.await) => Up; }
            final state Up;
        }
    }
    let log = &mut Log::default();
    let dial = async { Link::typed(log).await.dial(log).await.state() };
    assert_eq!(pin!(dial).poll(&mut Context::from_waker(Waker::noop())), Poll::Ready(LinkState::Up));
    assert_eq!(log.take(), "dialled");
}

#[test]
fn names_that_are_taken_get_a_suffix_and_payloads_may_have_any_name() {
    fsm! {
        #[fsm(typestate)]
        machine Odd(log: &mut Log) {
            events { Move { machine: u32, log: u32, r#type: u32 }, State, Count, Clone, Idle }
            let count: u32 = 0;
            state Only {
                on Move { machine, log: second, r#type } do { *count += machine + second + r#type };
                on State | Count | Clone do log.note("named") => Only;
                on Idle;
            }
        }
    }
    let log = &mut Log::default();
    assert_eq!(*Odd::typed(log).move_(log, 1, 2, 3).state_event(log).count_event(log).clone(log).idle(log).count(), 6);
    assert_eq!(log.take(), "named, named, named");
}
