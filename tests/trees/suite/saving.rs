//! `#[fsm(serde)]` on a tree.

use fsm_runtime::Status::{Failure, Running, Success};
use fsm_runtime::fsm;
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
    let expected =
        json!({ "running": r#"run me.work("dig")"#, r#"timeout 300ms { run me.work("dig") }"#: 200_000_000 });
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
    assert!(error.contains(r#"unknown variant `run me.work("dig")`"#), "{error}");
}

#[test]
fn a_saved_time_of_any_size_saturates() {
    let mut count: Count = serde_json::from_value(json!({ "running": "wait 300ms", "wait": u64::MAX })).unwrap();
    let mut me = Actor::default();
    frame!(count, me => Running, "");
    assert!(serde_json::from_value::<Count>(json!({ "running": "wait 300ms", "wait": -5 })).is_err());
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
