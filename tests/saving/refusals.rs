//! A snapshot that no machine could have written is refused, with a message that names the fault.

use fsm_runtime::fsm;
use serde_json::{Value, json};

use crate::fixtures::{Game, GameEvent, fighting, in_settings};
use crate::ms;

#[track_caller]
fn refused(game: Game, change: impl FnOnce(&mut Value), expected: &str) {
    let mut saved = serde_json::to_value(game).unwrap();
    change(&mut saved);
    let message = serde_json::from_value::<Game>(saved).unwrap_err().to_string();
    assert!(message.starts_with(expected), "{message}");
}

fn remove(map: &mut Value, key: &str) {
    map.as_object_mut().unwrap().remove(key).unwrap();
}

#[test]
fn an_unknown_state_wherever_it_is() {
    let unknown = r#"`Game` has no state `Flying`; if it was renamed, keep this name in `#[serde(alias = "…")]`"#;
    refused(fighting(), |saved| saved["active"]["Flying"] = json!({}), unknown);
    refused(fighting(), |saved| saved["blend"]["from"] = json!("Flying"), unknown);
    refused(in_settings(), |saved| saved["history"]["Flying"] = json!({}), unknown);
    refused(in_settings(), |saved| saved["revert"][0]["states"]["Flying"] = json!({}), unknown);
    refused(in_settings(), |saved| saved["revert"][0]["entered"] = json!(["Flying"]), unknown);
}

#[test]
fn states_that_exclude_each_other() {
    refused(fighting(), |saved| saved["active"]["Loud"] = json!({}), "`Loud` and `Quiet` cannot both be active");
    refused(fighting(), |saved| saved["active"]["Menu"] = json!({}), "`Playing` and `Menu` cannot both be active");
    refused(in_settings(), |saved| saved["active"]["Loud"] = json!({}), "`Loud` and `Settings` cannot both be active");
    refused(in_settings(), |saved| saved["history"]["Quiet"] = json!({}), "`Loud` and `Quiet` cannot both be in the");
    refused(
        fighting(),
        |saved| saved["history"] = json!({ "Loud": {} }),
        "`Loud` cannot be in the history while `Quiet` is active",
    );
}

#[test]
fn a_configuration_with_a_part_missing() {
    refused(fighting(), |saved| remove(saved, "active"), "`Game` is running, but the snapshot has no active state");
    refused(fighting(), |saved| remove(&mut saved["active"], "Quiet"), "the snapshot has `Sound` without any of its");
    refused(in_settings(), |saved| remove(&mut saved["history"], "Loud"), "the history has `Sound` without any of its");
    refused(in_settings(), |saved| remove(saved, "history"), "the return point from `Fighting` lacks states");
}

#[test]
fn a_return_point_that_contradicts_itself() {
    refused(
        in_settings(),
        |saved| saved["revert"][0]["within"] = json!("Menu"),
        "a return point within `Menu` has `Playing`, which is not inside that",
    );
    refused(
        in_settings(),
        |saved| saved["revert"][1]["from"] = json!("Settings"),
        "a return point is from `Settings`, which is not among its states",
    );
}

#[test]
fn a_status_that_does_not_fit() {
    refused(
        fighting(),
        |saved| saved["status"] = json!("stopped"),
        "`Game` is not running, so its snapshot cannot have",
    );
    let poisoned = |saved: &mut Value| saved["status"] = json!("poisoned");
    refused(
        Game::unstarted(String::new()),
        poisoned,
        "the snapshot is of a poisoned machine, and `Game` has no `move`",
    );
}

#[test]
fn events_that_cannot_be_kept() {
    refused(fighting(), |saved| saved["deferred"] = json!([{ "Mute": {} }]), "`Game` has no deferred event `Mute`");
    refused(
        fighting(),
        |saved| saved["deferred"] = json!([{}]),
        "invalid length 0, expected a map from the name of one",
    );
    refused(
        fighting(),
        |saved| saved["deferred"] = json!([{ "Note": {} }]),
        "the snapshot lacks the field `text` of `Note`",
    );
    refused(
        fighting(),
        |saved| saved["deferred"] = vec![json!({ "Ping": {} }); 9].into(),
        "the snapshot has more than 8 deferred events; make room for more with `#[fsm(queue = …)]`",
    );
}

#[test]
fn times_that_would_overflow() {
    refused(
        fighting(),
        |saved| saved["machine"]["every 1min @0blqs"]["left"] = json!(i64::MIN),
        "invalid value: integer",
    );
    refused(
        fighting(),
        |saved| saved["blend"]["length"] = json!(0),
        "the blend to `Fighting` cannot be at 250000000 of 0",
    );
}

#[test]
fn another_format() {
    refused(fighting(), |saved| saved["format"] = json!(3), "the snapshot has format 3, and this release");
    refused(fighting(), |saved| remove(saved, "format"), "missing field `format`");
    refused(fighting(), |saved| saved["histroy"] = json!({}), "unknown field `histroy`");
}

#[test]
fn an_entry_that_is_there_twice() {
    let saved = serde_json::to_string(&fighting()).unwrap();
    for (entry, expected) in
        [(r#""foe":8"#, "`foe` of `Fighting` is saved twice"), (r#""Quiet":{}"#, "the state `Quiet` is")]
    {
        let doubled = saved.replace(entry, &format!("{entry},{entry}"));
        let message = serde_json::from_str::<Game>(&doubled).unwrap_err().to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}

#[test]
fn states_that_an_assert_rules_out() {
    fsm! {
        #[fsm(serde)]
        machine Crossing {
            assert never in(CarsGo) && in(PeopleGo);

            parallel state On {
                state Cars {
                    initial state CarsGo { after 9s => CarsWait; }
                    state CarsWait { after 9s if in(PeopleWait) => CarsGo; }
                }
                state People {
                    initial state PeopleWait { after 1s if in(CarsWait) => PeopleGo; }
                    state PeopleGo { after 5s => PeopleWait; }
                }
            }
        }
    }
    let load = |cars: &str| {
        let saved = json!({ "format": 1, "status": "running", "active": { cars: {}, "PeopleGo": {} } });
        serde_json::from_value::<Crossing>(saved).map(|crossing| crossing.state()).map_err(|error| error.to_string())
    };
    assert_eq!(load("CarsWait"), Ok(CrossingState::CarsWait));
    assert_eq!(
        load("CarsGo").unwrap_err(),
        "the active states of the snapshot break `assert never in(CarsGo) && in(PeopleGo)`"
    );
}

#[test]
fn damaged_bytes_are_refused_or_load_as_a_machine_that_runs() {
    let mut accepted = 0;
    for game in [fighting(), in_settings()] {
        let bytes = postcard::to_allocvec(&game).unwrap();
        for position in 0..bytes.len() {
            assert!(postcard::from_bytes::<Game>(&bytes[..position]).is_err());
            for bit in 0..8 {
                let mut damaged = bytes.clone();
                damaged[position] ^= 1 << bit;
                let Ok(mut game) = postcard::from_bytes::<Game>(&damaged) else { continue };
                accepted += 1;
                for event in [GameEvent::Back, GameEvent::Back, GameEvent::Quit, GameEvent::Play] {
                    _ = game.send(event);
                    game.update(ms(300));
                }
                assert!(game.states().count() > 0);
            }
        }
    }
    assert!(accepted > 100, "{accepted}");
}
