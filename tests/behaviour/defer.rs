//! Events that wait for a later state.

use fsm_runtime::{Outcome, Reason, fsm};

use crate::support::{Log, Rig};

fsm! {
    #[fsm(queue = 3)]
    machine Printer(log: &mut Log) {
        events { Print(String), Ready, Warm, Poke, Jam, Scrap, Forward }
        on Poke do log.note("poke");
        on Jam => Jammed;
        on Scrap => Scrapped;
        on Forward do raise!(Print("raised".to_owned()));
        initial state Cold {
            defer Print;
            on Warm => Busy;
            on Ready => Open;
        }
        state Busy {
            defer Print;
            on Ready => Idle;
            after 10ms => Open;
        }
        state Idle { on Print(page) do log.note(page) => Busy; }
        state Open { on Print(page) do log.note(page); }
        state Jammed;
        final state Scrapped;
    }
}

use PrinterEvent::{Forward, Jam, Poke, Print, Ready, Scrap, Warm};

fn holding(pages: &[&str]) -> Rig<Printer> {
    Rig::after(pages.iter().map(|&page| Print(page.into())))
}

#[test]
fn send_says_that_an_event_was_deferred() {
    let Rig { mut machine, mut log } = holding(&[]);
    assert!(machine.can(&mut log, &Print("a".into())));
    assert_eq!(machine.send(&mut log, Print("a".into())).unwrap(), Outcome::Deferred);
}

#[test]
fn deferred_events_are_offered_again_oldest_first() {
    assert_eq!(holding(&["a", "b", "c"]).send(Ready), "-Cold, +Open, a, b, c");
}

#[test]
fn they_keep_their_order_while_they_are_deferred_again() {
    let mut rig = holding(&["a", "b"]);
    assert_eq!(rig.send(Warm), "-Cold, +Busy");
    assert_eq!(rig.send(Ready), "-Busy, +Idle, -Idle, a, +Busy");
    rig.send(Print("c".into()));
    assert_eq!(rig.update(10), "-Busy, +Open, b, c");
}

#[test]
fn a_full_queue_hands_the_event_back_and_keeps_the_others() {
    let mut rig = holding(&["a", "b", "c"]);
    assert!(!rig.machine.can(&mut rig.log, &Print("d".into())));
    let rejected = rig.machine.send(&mut rig.log, Print("d".into())).unwrap_err();
    assert_eq!(rejected.reason(), Reason::QueueFull);
    assert!(matches!(rejected.into_event(), Print(page) if page == "d"));
    assert_eq!(rig.send(Ready), "-Cold, +Open, a, b, c");
}

#[test]
fn a_raised_event_is_deferred_too_or_reported_if_there_is_no_room() {
    let mut rig = holding(&["a", "b"]);
    assert_eq!(rig.send(Forward), "");
    assert_eq!(rig.send(Forward), "dropped Print QueueFull");
    assert_eq!(rig.send(Ready), "-Cold, +Open, a, b, raised");
}

#[test]
fn a_deferred_event_that_the_next_state_does_not_take_is_reported() {
    let mut rig = holding(&["a", "b"]);
    assert_eq!(rig.send(Jam), "-Cold, +Jammed, dropped Print Unhandled, dropped Print Unhandled");
    assert_eq!(rig.send(Poke), "poke");
}

#[test]
fn finishing_or_stopping_reports_what_was_still_deferred() {
    assert_eq!(holding(&["a"]).send(Scrap), "-Cold, +Scrapped, dropped Print Finished");
    let mut rig = holding(&["a"]);
    assert_eq!(rig.stop(), "-Cold, dropped Print Finished");
    rig.start();
    assert_eq!(rig.send(Ready), "-Cold, +Open");
}

#[test]
fn only_a_change_of_state_offers_them_again() {
    fsm! {
        machine Latch(log: &mut Log) {
            events { Job, Poke, Again }
            state Only {
                defer Job if !log.has("open");
                on Job do log.note("job");
                on Poke do log.note("poke");
                on Again => Only;
            }
        }
    }
    let mut rig = Rig::<Latch>::after([LatchEvent::Job]);
    assert_eq!(rig.set(&["open"]).send(LatchEvent::Poke), "poke");
    assert_eq!(rig.update(1), "");
    assert_eq!(rig.send(LatchEvent::Again), "-Only, +Only, job");
}

#[test]
fn an_event_is_deferred_only_if_no_region_takes_it() {
    fsm! {
        machine Split(log: &mut Log) {
            events { Job, Next }
            parallel state Both {
                state L {
                    initial state Hold { defer Job; on Next => Free; }
                    state Free { on Job do log.note("left"); on Next => Hold; }
                }
                state R { on Job if log.has("right") do log.note("right"); }
            }
        }
    }
    let mut rig = Rig::<Split>::new();
    assert_eq!(rig.set(&["right"]).send(SplitEvent::Job), "right");
    assert_eq!(rig.set(&[]).send(SplitEvent::Job), "");
    assert_eq!(rig.send(SplitEvent::Next), "-Hold, +Free, left");
}

#[test]
fn every_event_is_taken_handed_back_or_reported() {
    for seed in 0..100 {
        let (mut random, mut rig) = (fastrand::Rng::with_seed(seed), holding(&[]));
        let (mut trace, mut sent) = (String::new(), 0);
        for _ in 0..20 {
            let page = random.bool();
            sent += usize::from(page);
            trace += &rig.send(if page { Print("page".into()) } else { random.choice([Warm, Ready, Poke]).unwrap() });
            trace += &rig.update(random.u64(..3));
        }
        trace += &rig.stop();
        let seen: usize =
            ["page", "rejected QueueFull", "dropped Print"].map(|it| trace.matches(it).count()).iter().sum();
        assert_eq!(seen, sent, "seed {seed}: {trace}");
    }
}
