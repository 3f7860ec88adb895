//! A loaded tree is in a position that it could have run to, and its fields can be read.

use fsm_runtime::fsm;
use serde_json::json;

use crate::{loaded, ms, refusal};

#[test]
fn a_running_node_that_moved_to_another_parallel_is_refused() {
    fsm! {
        #[fsm(serde)]
        tree Together { parallel all { wait 1s; wait 2s; } }

        #[fsm(serde)]
        tree Apart { parallel all { wait 1s; wait 3s; } parallel all { wait 4s; wait 2s; } }
    }
    let mut together = Together::new();
    together.update(ms(1));
    assert_eq!(
        refusal::<Apart>(&together),
        "the snapshot has `running in wait 2s`, but in `Apart` the running node is not inside that node"
    );
}

#[test]
fn a_node_that_never_runs_is_refused_as_the_running_one() {
    fsm! {
        #[fsm(serde)]
        tree Chore(done: &mut bool) {
            sequence { wait 1s; parallel any { check *done; check true; } do *done = true; }
        }
    }
    let load = |node| serde_json::from_value::<Chore>(json!({ "format": 1, "tree": { "running in tree": node } }));
    assert!(load("wait 1s").is_ok());
    for node in ["do *done = true", "check *done", "sequence { wait 1s }", "parallel any { check *done }"] {
        let message = load(node).err().expect(node).to_string();
        assert!(message.starts_with(&format!("`Chore` has no node `{node}`")), "{message}");
    }
}

#[test]
fn a_skipped_field_has_its_starting_value_before_the_next_update() {
    fsm! {
        #[fsm(serde)]
        tree Walk {
            let goal: String = "home".to_owned();
            #[serde(skip)]
            let route: Vec<String> = vec![goal.clone()];
            wait 1s;
        }
    }
    let mut walk = Walk::new();
    walk.goal_mut().push('!');
    for walk in loaded::<Walk>(&walk) {
        assert_eq!(walk.route(), &["home!"]);
    }
    for mut walk in loaded::<Walk>(&Walk::unstarted()) {
        walk.start();
        assert_eq!(walk.route(), &["home"]);
    }
}

#[test]
fn a_nodes_field_may_be_named_like_the_trees_own_keys() {
    fsm! {
        #[fsm(serde)]
        tree Pair(seen: &mut (u64, bool)) {
            parallel all {
                sequence {
                    let wait: u64 = 0;
                    let running: bool = false;
                    do { (*wait, *running) = (7, true) }
                    wait 1s;
                    do *seen = (*wait, *running);
                }
                wait 2s;
            }
        }
    }
    let (mut pair, seen) = (Pair::new(), &mut (0, false));
    pair.update(seen, ms(1));
    for mut pair in loaded::<Pair>(&pair) {
        let seen = &mut (0, false);
        pair.update(seen, ms(900));
        assert_eq!(*seen, (0, false));
        pair.update(seen, ms(100));
        assert_eq!(*seen, (7, true));
    }
}
