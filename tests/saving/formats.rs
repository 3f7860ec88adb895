//! A snapshot loads the same after it has been through another format or tool.

use std::time::Duration;

use fsm_runtime::fsm;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::fixtures::{Game, fighting, in_settings};
use crate::ms;

/// What a tool makes of the JSON if it drops nulls and holds every number in a float.
fn through_a_script(value: Value, is_time: bool) -> Value {
    match value {
        Value::Object(map) => {
            let kept = map.into_iter().filter(|(_, value)| !value.is_null());
            // The type of a field decides whether it takes a float.
            let is_ours =
                |key: &str| key.contains(' ') || ["format", "tick_nanos", "left", "elapsed", "length"].contains(&key);
            kept.map(|(key, value)| (key.clone(), through_a_script(value, is_ours(&key)))).collect()
        }
        Value::Array(list) => list.into_iter().map(|item| through_a_script(item, false)).collect(),
        Value::Number(number) if is_time => number.as_f64().into(),
        other => other,
    }
}

fn everywhere<T: Serialize + DeserializeOwned>(saved: &T) -> Vec<T> {
    let mut readable = Vec::new();
    saved.serialize(&mut rmp_serde::Serializer::new(&mut readable).with_human_readable()).unwrap();
    let mut loaded = Vec::from(crate::loaded(saved));
    loaded.extend([
        toml::from_str(&toml::to_string(saved).unwrap()).unwrap(),
        ron::from_str(&ron::to_string(saved).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec(saved).unwrap()).unwrap(),
        rmp_serde::from_slice(&rmp_serde::to_vec_named(saved).unwrap()).unwrap(),
        T::deserialize(&mut rmp_serde::Deserializer::new(&readable[..]).with_human_readable()).unwrap(),
        serde_json::from_value(through_a_script(serde_json::to_value(saved).unwrap(), false)).unwrap(),
    ]);
    loaded
}

#[track_caller]
fn assert_survives<T: Serialize + DeserializeOwned + PartialEq + std::fmt::Debug>(saved: &T) {
    for (position, loaded) in everywhere(saved).iter().enumerate() {
        assert_eq!(loaded, saved, "route {position}");
    }
}

#[test]
fn every_section_survives() {
    assert_survives(&fighting());
    assert_survives(&in_settings());
    assert_survives(&Game::unstarted("Ada".to_owned()));
}

#[test]
fn none_stays_none_wherever_a_machine_holds_it() {
    fsm! {
        #[derive(Debug, PartialEq)]
        #[fsm(serde)]
        machine Hero(seed: u8) {
            let potion: Option<u8> = Some(3);
            let charm: Option<u8> = Some(seed);
            let pet: Option<u8>;

            events { Lose, Pause, Ask, Back, Resume, Gift(Option<u8>) }

            initial state Play {
                on Pause => Paused;
                on Gift(gift) do { *pet = gift };
                state Walk {
                    let stick: Option<u8> = Some(1);
                    on Lose do { (*potion, *charm, *stick) = (None, None, None) };
                }
            }
            state Paused {
                let cursor: Option<u8> = Some(0);
                defer Gift;
                on Ask do { *cursor = None } => Asking;
                on Resume => history Play;
            }
            state Asking { defer Gift; on Back => revert; }
        }
    }
    let mut hero = Hero::new(5, None);
    for event in [HeroEvent::Lose, HeroEvent::Pause, HeroEvent::Gift(None), HeroEvent::Ask] {
        hero.send(5, event).unwrap();
        assert_survives(&hero);
    }
    assert_eq!(serde_json::to_string(&hero).unwrap().matches("literal:").count(), 6);
    for mut hero in everywhere(&hero) {
        hero.send(5, HeroEvent::Back).unwrap();
        assert_eq!(hero.as_paused().unwrap().cursor, None);
        hero.send(5, HeroEvent::Resume).unwrap();
        assert_eq!(hero.as_walk().unwrap().stick, None);
    }
}

#[test]
fn none_stays_none_in_a_tree() {
    fsm! {
        #[derive(Debug, PartialEq)]
        #[fsm(serde, time = u32, tick = 1ms)]
        tree Spend {
            let coin: Option<u8> = Some(1);
            let note: Option<String> = Some("five".to_owned());
            repeat 3 {
                let tip: Option<u8> = Some(2);
                do { (*coin, *note, *tip) = (None, None, None) }
                timeout 9s { wait 1s; }
            }
        }
    }
    let mut spend = Spend::new();
    spend.update(1);
    assert_survives(&spend);
    assert_survives(&Spend::unstarted());
}

#[test]
fn the_other_values_that_json_writes_as_null_survive() {
    #[derive(Debug, PartialEq, Serialize, serde::Deserialize)]
    struct Target(Option<u8>);

    fsm! {
        #[derive(Debug, PartialEq)]
        #[fsm(serde)]
        machine Odd {
            let nested: Option<Option<u8>>;
            let flag: Option<()>;
            let target: Target;
            let nearest: f32;
            let floor: Option<f64>;
            final state Only;
        }
    }
    assert_survives(&Odd::new(Some(None), Some(()), Target(None), f32::INFINITY, Some(f64::NEG_INFINITY)));
    for odd in everywhere(&Odd::new(None, None, Target(Some(1)), f32::NAN, None)) {
        assert!(odd.nearest().is_nan());
    }
}

#[test]
fn an_added_option_still_gets_its_starting_value() {
    fsm! {
        #[fsm(serde)] machine Old { let potion: Option<u8> = None; final state Only; }
        #[fsm(serde)] machine Later { let potion: Option<u8> = Some(3); let shield: Option<u8> = Some(4); final state Only; }
    }
    let new: Later = toml::from_str(&toml::to_string(&Old::new()).unwrap()).unwrap();
    assert_eq!((*new.potion(), *new.shield()), (None, Some(4)));
}

#[test]
fn format_1_loads_from_toml_and_ron() {
    fsm! { #[fsm(serde)] machine Pet { let owner: Option<u8>; final state Only; } }
    let from_toml: Pet = toml::from_str("format = 1\nstatus = 'running'\n[machine]\n[active.Only]").unwrap();
    assert_eq!(*from_toml.owner(), None);
    let from_ron: Pet =
        ron::from_str(r#"(format:1,status:running,machine:{"owner":Some(2)},active:{"Only":{}})"#).unwrap();
    assert_eq!(*from_ron.owner(), Some(2));
}

#[test]
fn the_longest_times_survive_rounding() {
    fsm! {
        #[derive(Debug, PartialEq)]
        #[fsm(serde)]
        machine Slow {
            events { Go }
            initial state Here { on Go => There over Duration::MAX; }
            state There { after Duration::MAX => Here; }
        }

        #[derive(Debug, PartialEq)]
        #[fsm(serde)]
        tree Patient { timeout Duration::MAX { wait Duration::MAX; } }
    }
    let mut slow = Slow::new();
    slow.send(SlowEvent::Go).unwrap();
    assert_survives(&slow);
    for rounded in ["4611686018427388000", "4.6116860184274e18"] {
        let saved = serde_json::to_string(&slow).unwrap().replace("4611686018427387899", rounded);
        assert_eq!(serde_json::from_str::<Slow>(&saved).unwrap(), slow);
    }
    let mut patient = Patient::new();
    patient.update(ms(0));
    assert_survives(&patient);
}

#[test]
fn a_fraction_of_a_nanosecond_is_refused() {
    let mut saved = serde_json::to_value(fighting()).unwrap();
    saved["blend"]["elapsed"] = json!(0.25);
    let message = serde_json::from_value::<Game>(saved).unwrap_err().to_string();
    assert!(message.contains("`0.25`, expected a whole number"), "{message}");
}

#[test]
fn a_null_is_read_as_text_only_if_it_was_written_as_text() {
    /// Remembers whether it was read from text.
    struct Witness(bool);

    impl Serialize for Witness {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.serialize_unit()
        }
    }

    impl<'de> serde::Deserialize<'de> for Witness {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            let is_text = deserializer.is_human_readable();
            <()>::deserialize(deserializer).map(|()| Self(is_text))
        }
    }

    fsm! { #[fsm(serde)] machine Court { let witness: Witness; final state Only; } }
    let loaded = crate::loaded::<Court>(&Court::new(Witness(false)));
    assert_eq!(loaded.map(|court| court.witness().0), [true, true, false]);
}

#[test]
fn both_formats_load_without_deserialize_any() {
    fn load<T: DeserializeOwned>(saved: &[u8]) -> T {
        serde_json_core::from_slice_escaped(saved, &mut [0; 128]).unwrap().0
    }
    fsm! {
        #[derive(Debug, PartialEq)]
        #[fsm(serde, time = u32, tick = 1ms)]
        machine Pump { let owner: Option<u8> = None; state On { use job: Job; after 3s => On; } }

        #[derive(Debug, PartialEq)]
        #[fsm(serde, time = u32, tick = 1ms)]
        tree Job { repeat 3 { wait 2s; } }
    }
    let (mut pump, mut buffer) = (Pump::new(), [0; 512]);
    pump.update(500);
    let length = serde_json_core::to_slice(&pump, &mut buffer).unwrap();
    assert_eq!(load::<Pump>(&buffer[..length]), pump);
    let format_1 = br#"{"format":1,"tick_nanos":1000000,"status":"running","machine":{"owner":null},"active":{"On":{
        "job":{"format":1,"tick_nanos":1000000,
            "tree":{"running in tree":"wait 2s","wait in tree":1500,"repeat 3 { wait 2s }":3}},
        "after 3s":{"left":2500}}}}"#;
    assert_eq!(load::<Pump>(format_1), pump);
}
