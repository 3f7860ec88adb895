//! Ordinary Rust, in and around a declaration.

use std::sync::Mutex;
use std::time::Duration;

use fsm_runtime::{Status, fsm};

#[test]
fn a_path_or_a_label_is_not_the_context_of_the_same_name() {
    struct Log;
    struct Line {
        log: u8,
    }
    fsm! {
        machine Logger(log: &mut Log) {
            let level: log::Level = log::Level::Info;
            let line: Line = Line { log: 3 };
            let text: &'static str = "{log}";
            state Only;
        }
        tree Writer(log: &mut Log) {
            let level: log::Level = ::log::Level::Warn;
            check *level == log::Level::Warn;
        }
    }
    let logger = Logger::unstarted();
    assert_eq!((*logger.level(), logger.line().log, *logger.text()), (log::Level::Info, 3, "{log}"));
    assert_eq!(Writer::new().update(&mut Log, Duration::ZERO), Status::Success);
}

#[test]
fn a_sync_machine_may_hold_async_code_of_its_own() {
    async fn work(_: u8) {}
    fn count(spawned: &mut u8, _: impl AsyncFn((u8, u8))) {
        *spawned += 1;
    }
    fsm! {
        machine Spawner(spawned: &mut u8) {
            state Only {
                enter count(spawned, async |(a, _)| work(a).await), count(spawned, async move |_| { work(1).await });
                exit {
                    async fn job((a, _): (u8, u8)) { work(a).await }
                    count(spawned, job);
                    drop(async move { work(2).await });
                }
            }
        }
    }
    let spawned = &mut 0;
    Spawner::new(spawned).stop(spawned);
    assert_eq!(*spawned, 3);
}

#[test]
fn the_type_of_a_cast_may_hold_commas_and_arrows() {
    type Pair<A, B> = (A, B);
    fsm! {
        #[allow(clippy::unnecessary_cast)]
        machine Casts {
            let result: Result<u8, u8> = Ok(1_u8) as Result<u8, u8>;
            let pair: (u8, bool) = (2_u8, true) as Pair<u8, bool>;
            let add: fn(u8, u8) -> u8 = u8::wrapping_add as fn(u8, u8) -> u8;
            let boxed: Box<dyn Fn(u8) -> Result<u8, u8>> = Box::new(Ok) as Box<dyn Fn(u8) -> Result<u8, u8>>;
            let is_small: bool = 3_u8 as u32 <= 4 && 'outer: { break 'outer true };
            state Only;
        }
    }
    let casts = Casts::new();
    assert_eq!((*casts.result(), *casts.pair(), casts.add()(1, 2)), (Ok(1), (2, true), 3));
    assert_eq!((casts.boxed()(4), *casts.is_small()), (Ok(4), true));
}

#[test]
fn declared_guards_and_actions_can_be_used_inside_rust() {
    fn heal(hp: &mut i32, amount: i32) {
        *hp += amount;
    }
    fsm! {
        machine Fighter(log: &mut Vec<String>) {
            events { Hit(i32), Cry }
            let hp: i32 = 5;
            guard low = below(3);
            guard below(limit: i32) = *hp < limit;
            action hurt(damage: i32) { *hp -= damage; if low { cry } }
            action cry { raise!(Cry) }
            action heal { heal(hp, 1) }

            state Alive {
                update { if low { heal; } log.push(format!("{hp} {}", below(4))) }
                on Hit(hp) do { for _ in 0..2 { hurt(hp) } };
                on Cry if low == below(3) do { let low = "ouch"; log.push(low.to_owned()) };
            }
        }
        tree Limp(speed: &mut u8) {
            guard slow = *speed < 2;
            action hurry { *speed += 1 }
            run if slow { hurry; Status::Running } else { Status::Success };
        }
    }
    let log = &mut Vec::new();
    let mut fighter = Fighter::new(log);
    fighter.send(log, FighterEvent::Hit(2)).unwrap();
    fighter.update(log, Duration::ZERO);
    assert_eq!(*log, ["ouch", "2 true"]);

    let (mut limp, speed) = (Limp::new(), &mut 1);
    assert_eq!([(); 2].map(|()| limp.update(speed, Duration::ZERO)), [Status::Running, Status::Success]);
}

#[test]
fn cfg_attr_switches_derives_options_and_serde_attributes() {
    fsm! {
        #[cfg_attr(test, derive(Clone, Debug), fsm(serde))]
        #[cfg_attr(not(test), derive(Missing), fsm(missing))]
        #[cfg_attr(test, cfg_attr(not(any()), fsm(goto)))]
        machine Lamp {
            #[cfg_attr(test, derive(Debug, PartialEq))]
            events { Flip, Dim(#[cfg_attr(not(test), missing)] u8) }
            initial state Off { on Flip | Dim => On; }
            #[cfg_attr(test, serde(alias = "Lit"))]
            state On { on Flip => Off; }
        }
        #[cfg_attr(test, fsm(time = f32))]
        tree Pause { wait 0.5; }
    }
    let mut lamp: Lamp = serde_json::from_str(r#"{"format":1,"status":"running","active":{"Lit":{}}}"#).unwrap();
    assert_eq!(format!("{:?} {:?}", lamp.clone(), LampEvent::Dim(1)), "Lamp { state: On } Dim(1)");
    lamp.goto(LampState::Off).unwrap();
    assert!(lamp.can(&LampEvent::Flip));
    assert_eq!(Pause::new().update(0.5), Status::Success);
}

#[test]
#[allow(non_upper_case_globals, non_camel_case_types, clippy::upper_case_acronyms)]
fn rare_names_compile() {
    static context: u8 = 1;
    static hooks: u8 = 2;
    fsm! {
        machine Door(sum: &mut u8) {
            events { name, Batch(Vec<Self>) }
            let spare: Option<Box<Self>> = None;
            initial state ALL { defer Batch; on name do { *sum += context + hooks } => OpenWide; }
            state OpenWide { let _width: u8 = 1; on Batch(events) do { *sum += events.len() as u8 } => name; }
            final state name;
        }
        machine DoorOpen { state Wide { let height: u8 = 2; } }
    }
    let sum = &mut 0;
    let mut door = Door::new(sum);
    assert_eq!(door.state().to_string(), "ALL");
    door.send(sum, DoorEvent::Batch(vec![DoorEvent::name])).unwrap();
    door.send(sum, DoorEvent::name).unwrap();
    assert_eq!((*sum, door.state().name(), door.spare().is_none()), (4, "name", true));
    assert_eq!(<DoorState as fsm_runtime::StateSet>::ALL.len(), 3);
    assert_eq!(DoorOpen::new().as_wide().unwrap().height, 2);
}

#[test]
fn default_gives_every_field_that_needs_no_context() {
    fsm! {
        machine Bag {
            let items: Vec<u8> = vec![1];
            state Only;
        }
        machine Hero(luck: u8) {
            events { Drink }
            let hour: u32 = 60 * 60;
            let potion: Option<(f32, f32)> = Some((1.0, -1.0));
            let name: String = format!("hero {hour}");
            let fate: u8 = luck;
            use bag: Bag();
            state Only {
                use pouch: Bag();
                enter assert_eq!(*pouch.items(), [1]);
                on Drink if name.is_empty();
            }
        }
    }
    const UNSTARTED: Hero = Hero::unstarted();
    assert_eq!((*UNSTARTED.hour(), *UNSTARTED.potion()), (3600, Some((1.0, -1.0))));
    let mut hero = Hero::default();
    assert_eq!((hero.name().as_str(), hero.bag().items().len()), ("hero 3600", 1));
    assert!(!hero.can(7, &HeroEvent::Drink));
    hero.name_mut().clear();
    hero.start(7);
    assert_eq!((hero.name().as_str(), *hero.fate()), ("", 7));
}

#[test]
fn a_guards_temporaries_are_dropped_before_the_transition() {
    fsm! {
        machine Worker(jobs: &Mutex<Vec<u8>>, done: &mut Vec<u8>) {
            action note(job: u8) { done.push(job + jobs.try_lock().unwrap().len() as u8) }
            initial state Idle {
                when let Some(mut job) = jobs.lock().unwrap().pop() && job > 0 do { job *= 10; note(job) } => Busy;
            }
            state Busy {
                after 1s if let Some(job) = jobs.lock().unwrap().pop() do note(job);
                every 2s if let Ok(count) = jobs.lock().map(|jobs| jobs.len()) && let 1 = count do note(0) => Idle;
            }
        }
    }
    let (jobs, done) = (&Mutex::new(vec![1, 2, 3]), &mut Vec::new());
    Worker::new(jobs, done).update(jobs, done, Duration::from_secs(2));
    assert_eq!(*done, [32, 3, 1]);
}

#[test]
fn what_a_try_gives_may_borrow_one_parameter_while_an_action_uses_another() {
    fsm! {
        #[fsm(error = std::str::Utf8Error)]
        machine Reader(input: &mut Vec<u8>, lengths: &mut Vec<usize>) {
            events { Read, Recover }
            state Only {
                on Read try text = std::str::from_utf8(input) do lengths.push(text.len());
                on Recover try text = std::str::from_utf8(input) do lengths.push(text.len()) else _ do lengths.clear();
            }
        }
    }
    let input = &mut b"ab".to_vec();
    let lengths = &mut Vec::new();
    let mut reader = Reader::new(input, lengths);
    reader.send(input, lengths, ReaderEvent::Read).unwrap();
    reader.send(input, lengths, ReaderEvent::Recover).unwrap();
    assert_eq!(*lengths, [2, 2]);
}

#[test]
fn a_rejected_event_may_outlive_what_the_machine_borrows() {
    fsm! {
        machine Echo<T> {
            events<'a> { Say(&'a str) }
            let _held: T;
            state Only { on Say(""); }
        }
    }
    let event: EchoEvent<'static> = {
        let local = 1;
        Echo::new(&local).send(EchoEvent::Say("kept")).unwrap_err().into_event()
    };
    assert!(matches!(event, EchoEvent::Say("kept")));
}

#[test]
fn a_payload_lives_until_the_transition_has_ended() {
    fsm! {
        machine Gate(permit: &std::rc::Rc<()>, counts: &mut Vec<usize>) {
            events { Pass(std::rc::Rc<()>) }
            changed(_from, _to) { counts.push(std::rc::Rc::strong_count(permit)) }
            initial state Shut { on Pass(_held) => Open; }
            final state Open;
        }
    }
    let permit = &std::rc::Rc::new(());
    let counts = &mut Vec::new();
    Gate::new(permit, counts).send(permit, counts, GateEvent::Pass(permit.clone())).unwrap();
    assert_eq!(*counts, [2]);
}

#[test]
#[deny(unreachable_code)]
#[should_panic = "gave up at 1"]
fn a_hook_that_never_returns_makes_nothing_unreachable() {
    struct Host;
    impl Host {
        fn give_up(&self, at: impl std::fmt::Debug) -> ! {
            panic!("gave up at {at:?}")
        }
    }
    fsm! {
        machine Inner { state Only; }
        machine Doomed(host: &Host, items: &mut impl Iterator<Item = impl std::fmt::Debug>) {
            update { host.give_up(0) }
            state Only { enter { host.give_up(items.next().unwrap()) } use inner: Inner(); }
        }
    }
    Doomed::new(&Host, &mut (1..));
}
