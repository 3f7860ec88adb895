//! A loaded machine carries on as the saved one would have.

use fsm_runtime::{Status, fsm};

use crate::fixtures::{Game, in_settings};
use crate::{loaded, ms};

fsm! {
    #[fsm(serde)]
    machine Session(log: &mut Vec<&'static str>) {
        initial state Waiting {
            enter log.push("enter");
            exit log.push("exit");
            after 10s => Expired;
            every { log.push("period"); ms(4000) } do log.push("ping");
        }
        final state Expired;
    }
}

#[test]
fn a_saved_machine_keeps_its_pending_timer() {
    let mut session = Session::new(&mut Vec::new());
    session.update(&mut Vec::new(), ms(9000));
    for mut session in loaded::<Session>(&session) {
        assert_eq!(session.next_deadline(), Some(ms(1000)));
        session.update(&mut Vec::new(), ms(999));
        assert_eq!(session.state(), SessionState::Waiting);
        session.update(&mut Vec::new(), ms(1));
        assert_eq!(session.state(), SessionState::Expired);
    }
}

#[test]
fn no_hook_runs_and_no_period_is_worked_out_again() {
    let mut session = Session::new(&mut Vec::new());
    session.update(&mut Vec::new(), ms(3000));
    for mut session in loaded::<Session>(&session) {
        let mut log = Vec::new();
        session.start(&mut log);
        session.update(&mut log, ms(1000));
        assert_eq!(log, ["ping", "period"]);
    }
}

#[test]
fn an_unstarted_machine_still_enters_its_initial_state() {
    for mut session in loaded::<Session>(&Session::unstarted()) {
        let mut log = Vec::new();
        session.update(&mut log, ms(1));
        assert_eq!(log, ["enter", "period"]);
    }
}

#[test]
fn the_order_of_keys_does_not_matter() {
    assert_eq!(loaded::<Game>(&in_settings()), [in_settings(), in_settings(), in_settings()]);
}

#[test]
fn a_machine_can_be_part_of_a_larger_save() {
    #[derive(Debug, PartialEq, serde::Serialize, serde::Deserialize)]
    #[serde(tag = "kind")]
    enum Save {
        Solo { games: Vec<Game>, seed: u8 },
    }
    let save = Save::Solo { games: vec![in_settings(), crate::fixtures::fighting()], seed: 3 };
    assert_eq!(crate::by_json(&save), Ok(save));
}

#[test]
fn what_a_state_runs_is_saved_with_it_and_reported_done_once() {
    fsm! {
        #[fsm(serde)]
        machine Fuse { initial state Burning { after 1s => Out; } final state Out; }

        #[fsm(serde)]
        tree Flee { sequence { wait 3s; run(_) Status::Success; } }

        #[fsm(serde)]
        machine Bomb {
            let bangs: u32 = 0;

            initial state Lit {
                use fuse: Fuse;
                use flee: Flee;
                done fuse do { *bangs += 1 };
                done flee => Safe;
            }
            final state Safe;
        }
    }
    for format in 0..3 {
        let mut bomb = Bomb::new();
        let mut seen = Vec::new();
        for _ in 0..4 {
            bomb.update(ms(750));
            bomb = loaded::<Bomb>(&bomb).into_iter().nth(format).unwrap();
            seen.push((*bomb.bangs(), bomb.is_done()));
        }
        assert_eq!(seen, [(0, false), (1, false), (1, false), (1, true)]);
    }
}

#[test]
fn saving_and_loading_allocate_nothing() {
    let mut session = Session::new(&mut Vec::new());
    session.update(&mut Vec::new(), ms(9000));
    let counted = allocation_counter::measure(|| {
        let mut buffer = [0; 128];
        let loaded: Session = postcard::from_bytes(postcard::to_slice(&session, &mut buffer).unwrap()).unwrap();
        assert_eq!(loaded.next_deadline(), Some(ms(1000)));
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn a_state_saved_in_history_keeps_its_way_back() {
    fsm! {
        #[fsm(serde)]
        machine Hero {
            events { Hit, Pause, Resume }
            initial state Play {
                on Pause => Paused;
                initial state Walk { let hits: u8 = 0; on Hit do { *hits += 1 } => Stun; }
                state Stun { after 1s => revert; }
            }
            state Paused { on Resume => history Play; }
        }
    }
    let mut paused = Hero::new();
    paused.send(HeroEvent::Hit).unwrap();
    paused.send(HeroEvent::Pause).unwrap();
    for mut hero in loaded::<Hero>(&paused) {
        hero.send(HeroEvent::Resume).unwrap();
        hero.update(ms(1000));
        assert_eq!(hero.as_walk().unwrap().hits, 1);
    }
}
