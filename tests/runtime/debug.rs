use std::time::Duration;

use fsm_runtime::fsm;

fsm! {
    #[derive(Debug)]
    machine Player(speed: &u32) {
        events { Play, Eject }
        let discs: u32;
        let rate: u32 = *speed;

        initial state Empty {
            on Play => history Loaded else Spinning { track: 1 };
        }
        parallel state Loaded {
            let title: &'static str = "Blue";
            on Eject => Empty;

            state Motor {
                state Spinning {
                    let track: u8 = 0;
                    every 3s do { *track += 1 };
                }
            }
            state Lit;
        }
    }
}

#[test]
fn debug_shows_the_active_states_their_fields_and_the_next_timer() {
    let mut player = Player::new(&33, 2);
    player.send(&33, PlayerEvent::Play).unwrap();
    player.update(&33, Duration::from_secs(4));
    assert_eq!(
        format!("{player:?}"),
        r#"Player { state: Loaded > (Motor > Spinning, Lit), discs: 2, rate: 33, title: "Blue", track: 2, next_deadline: 2s }"#
    );
}

#[test]
fn debug_leaves_out_fields_that_are_kept_only_for_history() {
    let mut player = Player::new(&33, 2);
    player.send(&33, PlayerEvent::Play).unwrap();
    player.send(&33, PlayerEvent::Eject).unwrap();
    assert_eq!(format!("{player:?}"), "Player { state: Empty, discs: 2, rate: 33 }");
}

#[test]
fn debug_tells_an_unstarted_or_stopped_machine_from_a_running_one() {
    let mut player = Player::unstarted(2);
    assert_eq!(format!("{player:?}"), "Player { state: Empty, started: false, discs: 2 }");
    player.send(&33, PlayerEvent::Play).unwrap();
    player.stop(&33);
    assert_eq!(format!("{player:?}"), "Player { state: None, discs: 2, rate: 33 }");
}

#[test]
fn debug_shows_fields_of_associated_types() {
    fsm! {
        #[derive(Debug)]
        machine Peek<I: Iterator>(items: &mut I) {
            state Holding {
                let next: Option<I::Item> = items.next();
            }
        }
    }
    assert_eq!(format!("{:?}", Peek::new(&mut (4..9))), "Peek { state: Holding, next: Some(4) }");
}
