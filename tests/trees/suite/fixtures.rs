//! Snapshots that every later release must load. Add files to `fixtures/`, but never change one.

use fsm_runtime::Status::{Failure, Running, Success};
use fsm_runtime::fsm;

use crate::fixture_files::load;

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

#[test]
fn every_kind_of_progress() {
    let mut patrol = Patrol::new("Ada".to_owned());
    patrol.update(150);
    for mut loaded in load("patrolling", &patrol) {
        assert_eq!(loaded, patrol);
        assert_eq!([50, 199, 1, 1].map(|dt| loaded.update(dt)), [Running, Running, Success, Failure]);
    }
}

#[test]
fn a_tree_that_has_not_started() {
    let unstarted = Patrol::unstarted("Ada".to_owned());
    let loaded = load("unstarted", &unstarted);
    // Format 1 does not tell a field that awaits its value from one that was added, so loading computes it.
    let computed = Patrol::new("Ada".to_owned());
    assert_eq!(loaded.each_ref(), [&computed, &computed, &unstarted, &unstarted]);
    for mut patrol in loaded {
        assert_eq!((patrol.update(1), patrol.shouted().as_str()), (Running, "ADA"));
    }
}
