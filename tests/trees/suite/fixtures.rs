//! Snapshots that every later release must load. Add files to `fixtures/`, but never change one.

use fsm_runtime::Status::{Failure, Running, Success};
use fsm_runtime::fsm;

fsm! {
    #[derive(Debug, PartialEq)]
    #[fsm(serde, time = u32, tick = 1ms)]
    tree Patrol {
        let name: String;
        let shouted: String = name.to_uppercase();
        let laps: u32 = 0;

        cooldown 1s { do *laps += 1; }
        repeat 2 {
            let steps: u32 = 0;
            parallel all {
                do *steps += 1;
                timeout 500ms { wait 100ms; wait 100ms; }
                use Look;
            }
        }
    }

    #[derive(Debug, PartialEq)]
    #[fsm(serde, time = u32, tick = 1ms)]
    tree Look { wait 180ms; }
}

/// Loads the fixture `name` in both formats. While the format is 1, `tree` must also save as those very files.
fn load(name: &str, tree: &Patrol) -> [Patrol; 2] {
    let path = |extension| format!("{}/fixtures/{name}.{extension}", env!("CARGO_MANIFEST_DIR"));
    let (json, bytes) = (std::fs::read_to_string(path("json")).unwrap(), std::fs::read(path("postcard")).unwrap());
    let saved = (serde_json::to_value(tree).unwrap(), postcard::to_allocvec(tree).unwrap());
    assert_eq!((saved.0, &saved.1), (json.parse::<serde_json::Value>().unwrap(), &bytes));
    let loaded = [serde_json::from_str(&json).unwrap(), postcard::from_bytes(&bytes).unwrap()];
    assert_eq!(loaded.each_ref(), [tree; 2]);
    loaded
}

#[test]
fn every_kind_of_progress() {
    let mut patrol = Patrol::new("Ada".to_owned());
    patrol.update(150);
    for mut patrol in load("1-patrolling", &patrol) {
        assert_eq!([50, 199, 1, 1].map(|dt| patrol.update(dt)), [Running, Running, Success, Failure]);
    }
}

#[test]
fn a_tree_that_has_not_started() {
    for mut patrol in load("1-unstarted", &Patrol::unstarted("Ada".to_owned())) {
        assert_eq!((patrol.update(1), patrol.shouted().as_str()), (Running, "ADA"));
    }
}
