//! Snapshots that every later release must load. Add files to `fixtures/`, but never change one.

use fsm_runtime::fsm;

use crate::fixture_files::load;
use crate::ms;

fsm! {
    #[derive(Debug, PartialEq)]
    #[fsm(serde)]
    pub machine Game {
        let player: String;
        let motto: String = player.to_uppercase();
        let saves: u32 = 0;

        events { Play, Quit, Pause, Options, Back, Fight { foe: u32 }, Mute, Gift(u32, String), Note { text: String }, Ping }

        every 1min do { *saves += 1 };

        initial state Title {
            on Play => deep history Playing;
        }
        parallel state Playing {
            on Quit => Title;
            on Pause => Paused;

            state Body {
                initial state Exploring {
                    let steps: u32 = 0;
                    every 100ms do { *steps += 1 };
                    on Fight { foe } => Fighting { foe } over 400ms;
                }
                state Fighting {
                    let foe: u32;
                    after 100ms do { *foe += 1 };
                    after 100ms if *foe == 0 => Exploring;
                    after ms(1000 * u64::from(*foe)) => Exploring;
                    on Gift(coins, _) do { *foe += coins };
                }
            }
            state Sound {
                initial state Loud { on Mute => Quiet; }
                state Quiet { on Mute => Loud; }
            }
        }
        state Menu {
            defer Gift | Note | Ping;

            initial state Paused {
                on Options => Settings { page: 2 };
                on Back => revert;
            }
            state Settings {
                let page: u8;
                on Back => revert;
            }
        }
    }

    #[derive(Debug, PartialEq)]
    #[fsm(serde, time = u32, tick = 1ms)]
    pub machine Blink {
        initial state Lit { after 30ms => Dark; }
        final state Dark;
    }

    #[derive(Debug, PartialEq)]
    #[fsm(serde, revert, time = u32, tick = 1ms)]
    pub machine Lamp {
        events { Toggle, Blow }

        initial state Off { on Toggle => history On; }
        state On {
            on Toggle => Off;

            initial state Warming { after 50ms => Flashing; }
            state Flashing {
                use blink: Blink;
                let flashes: u32 = 0;
                done blink do { *flashes += 1 };
                on Blow => Warming;
            }
        }
    }

    #[derive(Debug, PartialEq)]
    #[fsm(serde)]
    pub machine Relay {
        events { Pass }

        initial state Holding {
            let baton: String = "baton".to_owned();
            on Pass do assert!(baton.is_empty(), "dropped") => move Passed { baton };
        }
        final state Passed { let baton: String; }
    }
}

fn game(events: impl IntoIterator<Item = GameEvent>) -> Game {
    let mut game = Game::new("Ada".to_owned());
    for event in events {
        game.send(event).unwrap();
        game.update(ms(250));
    }
    game
}

pub fn fighting() -> Game {
    game([GameEvent::Play, GameEvent::Mute, GameEvent::Fight { foe: 7 }])
}

pub fn in_settings() -> Game {
    use GameEvent::{Fight, Gift, Note, Options, Pause, Ping, Play};
    game([Play, Fight { foe: 7 }, Pause, Gift(5, "Bo".to_owned()), Options, Ping, Note { text: "héllo".to_owned() }])
}

fn lamp() -> Lamp {
    let mut lamp = Lamp::new();
    lamp.send(LampEvent::Toggle).unwrap();
    lamp.update(50);
    lamp.update(40);
    lamp.send(LampEvent::Toggle).unwrap();
    lamp
}

pub fn poisoned() -> Relay {
    let mut relay = Relay::new();
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| relay.send(RelayEvent::Pass).is_ok())).unwrap_err();
    relay
}

#[test]
fn regions_timers_and_a_blend() {
    for mut game in load("fighting", &fighting()) {
        assert_eq!(game, fighting());
        assert!(game.states().eq([GameState::Fighting, GameState::Quiet]));
        assert_eq!((game.player().as_str(), game.motto().as_str()), ("Ada", "ADA"));
        assert_eq!((game.blend(), game.next_deadline()), (Some((GameState::Exploring, 0.625)), Some(ms(6750))));
        game.update(ms(100));
        assert_eq!(game.as_fighting().unwrap().foe, 8, "a spent timer stays spent");
        game.as_fighting_mut().unwrap().foe = 0;
        game.update(ms(0));
        assert_eq!(game.state(), GameState::Exploring, "a due timer is tried again");
    }
}

#[test]
fn return_points_and_deferred_events() {
    for mut game in load("settings", &in_settings()) {
        assert_eq!(game, in_settings());
        assert_eq!(game.as_settings().unwrap().page, 2);
        game.send(GameEvent::Back).unwrap();
        assert_eq!(game.state(), GameState::Paused);
        game.send(GameEvent::Back).unwrap();
        assert_eq!(game.as_fighting().unwrap().foe, 8 + 5);
    }
}

#[test]
fn ticks_history_and_a_nested_machine() {
    for mut loaded in load("lamp", &lamp()) {
        assert_eq!(loaded, lamp());
        assert_eq!((loaded.state(), loaded.previous()), (LampState::Off, Some(LampState::Flashing)));
        loaded.send(LampEvent::Toggle).unwrap();
        assert_eq!(loaded.as_flashing().unwrap().flashes, 1);
        loaded.send(LampEvent::Blow).unwrap();
        assert_eq!(loaded.next_deadline(), Some(50));
    }
}

#[test]
fn machines_that_are_not_running() {
    let unstarted = || Game::unstarted("Ada".to_owned());
    for mut game in load("unstarted", &unstarted()) {
        assert_eq!(game, unstarted());
        game.start();
        assert_eq!(game.motto(), "ADA");
    }
    for (name, mut stopped) in [("stopped", fighting()), ("stopped-unstarted", unstarted())] {
        stopped.stop();
        for game in load(name, &stopped) {
            assert!(game == stopped && game.is_done());
        }
    }
    for mut relay in load("poisoned", &poisoned()) {
        assert!(relay.is_poisoned());
        relay.start();
        assert_eq!(relay, Relay::new());
    }
}

#[test]
fn the_spaces_in_a_trigger_do_not_matter() {
    let saved = serde_json::to_string(&fighting()).unwrap();
    let respaced = saved.replace("after ms(1000 * u64::from(*foe))", "after ms (1000*u64 :: from(* foe))");
    assert_ne!(respaced, saved);
    assert_eq!(serde_json::from_str::<Game>(&respaced).unwrap(), fighting());
}

#[test]
fn values_that_are_spelt_out() {
    fsm! {
        #[derive(Debug, PartialEq)]
        #[fsm(serde)]
        machine Record {
            let holder: Option<u8> = Some(1);
            final state Open;
        }
    }
    let mut record = Record::new();
    *record.holder_mut() = None;
    for loaded in load("literal", &record) {
        assert_eq!(loaded, record);
    }
}
