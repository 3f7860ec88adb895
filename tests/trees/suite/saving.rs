//! `#[fsm(serde)]` on a tree.

use fsm_runtime::Status::{Failure, Running, Success};
use fsm_runtime::fsm;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::actor::{Actor, FRAME, frame};

fsm! {
    #[fsm(serde)]
    #[derive(Debug, PartialEq)]
    tree Guard(me: &mut Actor) {
        let rounds: u32 = 0;
        cooldown 200ms {
            repeat 2 {
                do *rounds += 1, me.say("salute");
                parallel any {
                    timeout 1s { run me.work("march") halt me.say("stand"); }
                    use Count;
                }
            }
        }
    }

    #[fsm(serde)]
    #[derive(Debug, PartialEq)]
    tree Count(me: &mut Actor) { wait 300ms; do me.say("time"); }
}

#[test]
fn a_tree_that_is_reloaded_after_every_frame_does_the_same() {
    let (mut kept, mut json, mut binary, mut me) = (Guard::new(), Guard::new(), Guard::new(), Actor::default());
    let mut statuses = Vec::new();
    for _ in 0..8 {
        let [kept_did, json_did, binary_did] =
            [&mut kept, &mut json, &mut binary].map(|tree| (tree.update(&mut me, FRAME), me.heard()));
        assert_eq!((&json_did, &binary_did), (&kept_did, &kept_did));
        json = serde_json::from_str(&serde_json::to_string(&json).unwrap()).unwrap();
        binary = postcard::from_bytes(&postcard::to_allocvec(&binary).unwrap()).unwrap();
        assert_eq!((&json, &binary), (&kept, &kept));
        statuses.push(kept_did.0);
    }
    assert_eq!((&statuses[4..], *json.rounds()), (&[Running, Success, Failure, Running][..], 3));
}

fsm! {
    #[fsm(serde)]
    tree Old(me: &mut Actor) {
        do me.say("begin");
        timeout 300ms { run me.work("dig"); }
    }

    #[fsm(serde)]
    tree Revised(me: &mut Actor) {
        selector {
            cooldown 1s { check me.is("called"); }
            sequence {
                let spade: String = "spade".to_owned();
                do me.say("stretch");
                do me.say("begin");
                timeout 300ms { run me.work("dig") halt me.say(format!("drop {spade}")); }
            }
        }
    }
}

fn old_save() -> serde_json::Value {
    let mut old = Old::new();
    old.update(&mut Actor::default(), FRAME);
    serde_json::to_value(&old).unwrap()
}

#[test]
fn nodes_are_saved_by_their_text_and_timers_with_what_is_left() {
    let tree = json!({ "running in tree": r#"run me.work("dig") @002fp"#, r#"timeout 300ms { run me.work("dig") } @002fp"#: 200_000_000 });
    let expected = json!({ "format": 2, "tree": tree });
    assert_eq!(old_save(), expected);
}

#[test]
fn a_save_survives_new_nodes_and_fields() {
    let (mut new, mut me): (Revised, _) = (serde_json::from_value(old_save()).unwrap(), Actor::default());
    frame!(new, me => Running, "dig");
    frame!(new, me => Failure, "dig, drop spade");

    serde_json::from_value::<Revised>(old_save()).unwrap().stop(&mut me);
    assert_eq!(me.heard(), "drop spade");
}

#[test]
fn a_running_node_that_is_gone_is_an_error_that_names_it() {
    let error = serde_json::from_value::<Count>(old_save()).unwrap_err().to_string();
    assert!(error.contains(r#"`Count` has no node `run me.work("dig")`"#), "{error}");
}

#[test]
fn a_saved_time_of_any_size_saturates() {
    let waiting = |left| json!({ "format": 1, "tree": { "running in tree": "wait 300ms", "wait in tree": left } });
    let mut count: Count = serde_json::from_value(waiting(json!(u64::MAX))).unwrap();
    let mut me = Actor::default();
    frame!(count, me => Running, "");
    assert!(serde_json::from_value::<Count>(waiting(json!(-5))).is_err());
}

#[test]
fn a_field_that_became_none_is_not_computed_again() {
    fsm! {
        #[fsm(serde)]
        tree Spend<T: Clone>(coin: &T) {
            let purse: Option<T> = Some(coin.clone());
            #[serde(skip)]
            let cache: Vec<u8> = vec![1];
            run if purse.take().is_some() && cache.pop().is_some() { Success } else { Failure };
        }
    }
    let mut spend = Spend::new();
    assert_eq!(spend.update(&'c', FRAME), Success);
    let mut spend: Spend<char> = serde_json::from_str(&serde_json::to_string(&spend).unwrap()).unwrap();
    assert_eq!((spend.update(&'c', FRAME), spend.cache().len()), (Failure, 1));
}

/// What another tree makes of the save, from JSON and from postcard.
fn reload<T: DeserializeOwned>(tree: &impl Serialize) -> [T; 2] {
    let (json, bytes) = (serde_json::to_string(tree).unwrap(), postcard::to_allocvec(tree).unwrap());
    [serde_json::from_str(&json).unwrap(), postcard::from_bytes(&bytes).unwrap()]
}

#[track_caller]
fn assert_refused<T: DeserializeOwned>(tree: &impl Serialize, message: &str) {
    assert!(postcard::from_bytes::<T>(&postcard::to_allocvec(tree).unwrap()).is_err());
    let error = serde_json::from_str::<T>(&serde_json::to_string(tree).unwrap()).err().unwrap().to_string();
    assert!(error.contains(message), "{error}");
}

fsm! {
    #[fsm(serde)] tree Fire(me: &mut Actor) { cooldown 200ms { do me.say("fire"); } }
    #[fsm(serde)] tree Aim(me: &mut Actor) { cooldown 200ms { do me.say("aim"); do me.say("fire"); } }
    #[fsm(serde)] tree Throw(me: &mut Actor) { cooldown 200ms { do me.say("throw"); } }
    #[fsm(serde)]
    tree Either(me: &mut Actor) {
        cooldown 200ms { do me.say("aim"); do me.say("fire"); }
        cooldown 200ms { do me.say("duck"); do me.say("fire"); }
    }
}

fn cooling() -> Fire {
    let mut fire = Fire::new();
    fire.update(&mut Actor::default(), FRAME);
    fire
}

#[test]
fn a_cooldown_keeps_its_time_when_it_gets_another_first_leaf() {
    for mut aim in reload::<Aim>(&cooling()) {
        let mut me = Actor::default();
        frame!(aim, me => Failure, "");
        frame!(aim, me => Success, "aim, fire");
    }
}

#[test]
fn progress_without_one_place_to_go_is_refused_by_name() {
    assert_refused::<Throw>(&cooling(), r#"`cooldown 200ms { do me.say("fire") }`"#);
    assert_refused::<Either>(&cooling(), r#"`cooldown 200ms { do me.say("fire") }`"#);
}

#[test]
fn an_idle_node_may_be_removed() {
    for mut throw in reload::<Throw>(&Fire::new()) {
        let mut me = Actor::default();
        frame!(throw, me => Success, "throw");
    }
}

#[test]
fn a_running_node_that_left_its_decorator_or_entered_a_parallel_is_refused() {
    fsm! {
        #[fsm(serde)] tree Before { timeout 9s { wait 1ms; wait 5s; } }
        #[fsm(serde)] tree Outside { timeout 9s { wait 1ms; } wait 5s; }
        #[fsm(serde)] tree Forked { timeout 9s { wait 1ms; parallel all { wait 5s; wait 6s; } } }
    }
    let mut before = Before::new();
    before.update(FRAME);
    assert_refused::<Outside>(
        &before,
        "has `timeout 9s { wait 1ms }`, but in `Outside` the running node is not inside",
    );
    assert_refused::<Forked>(&before, "`Forked` has no node `wait 5s`");
}

#[test]
fn another_format_or_clock_is_refused() {
    fsm! { #[fsm(serde, time = u32, tick = 1ms)] tree Ticking { wait 300ms; } }
    assert_refused::<Count>(&Ticking::new(), "counts time in ticks of 1000000 ns, and `Count` in nanoseconds");
    for (save, message) in [(json!({ "format": 3, "tree": {} }), "has format 3"), (json!({ "tree": {} }), "`format`")] {
        let error = serde_json::from_value::<Count>(save).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn fields_take_the_attributes_of_a_machines_fields() {
    fsm! {
        #[fsm(serde)] tree Before { let coins: u8; wait 1s; }
        #[fsm(serde)] tree Lacking { let gems: u8; wait 1s; }
        #[fsm(serde)]
        tree After(name: &str) {
            #[serde(alias = "coins")] let gold: u8;
            #[serde(default)] let title: String = name.to_owned();
            wait 1s;
        }
    }
    assert_refused::<Lacking>(&Before::new(7), "unknown field `coins` of `Lacking`, and lacks `gems`");
    for after in reload::<After>(&Before::new(7)) {
        assert_eq!((*after.gold(), after.title().as_str()), (7, ""));
    }
    for mut unstarted in reload::<After>(&After::new(7)) {
        unstarted.start("Ada");
        assert_eq!(unstarted.title(), "Ada");
    }
}
