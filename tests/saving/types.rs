//! Machines of every shape can be saved, and the attributes of their fields work as serde's do.

use std::fmt::Display;
use std::str::FromStr;

use fsm_runtime::fsm;
use serde_json::json;

use crate::loaded;

struct NotSaveable;

#[test]
fn only_the_parameters_that_are_saved_need_serde() {
    fsm! {
        #[fsm(serde)]
        machine Buffer<T, Sink, const N: usize>(sink: &mut Sink) where T: Clone {
            let items: Vec<T> = Vec::with_capacity(N);

            events<'a> { Put(T), Hold(T), Release, Peek(&'a NotSaveable) }

            initial state Open {
                on Put(item) do items.push(item);
                on Hold(item) => Holding { item };
                on Peek(&NotSaveable) do items.clear();
            }
            state Holding {
                let item: T;
                defer Put;
                on Release do items.push(item.clone()) => Open;
            }
        }
    }
    type Words = Buffer<String, NotSaveable, 4>;
    let mut buffer = Words::new(&mut NotSaveable);
    for event in [BufferEvent::Peek(&NotSaveable), BufferEvent::Hold("a".into()), BufferEvent::Put("b".into())] {
        buffer.send(&mut NotSaveable, event).unwrap();
    }
    for mut buffer in loaded::<Words>(&buffer) {
        buffer.send(&mut NotSaveable, BufferEvent::Release).unwrap();
        assert_eq!(buffer.items(), &["a", "b"]);
    }
}

#[test]
fn a_field_can_borrow_from_the_snapshot() {
    fsm! {
        #[fsm(serde, allow(dead_end))]
        machine Greeter<'a> {
            let name: &'a str;
            state Greeting { let whom: &'a str = *name; }
        }
    }
    let saved = serde_json::to_string(&Greeter::new("Ada")).unwrap();
    let greeter: Greeter = serde_json::from_str(&saved).unwrap();
    assert_eq!((*greeter.name(), greeter.as_greeting().unwrap().whom), ("Ada", "Ada"));
}

mod as_text {
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{Display, FromStr};

    pub fn serialize<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(value)
    }

    pub fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        String::deserialize(deserializer)?.parse().map_err(|_| serde::de::Error::custom("not a number"))
    }
}

#[test]
fn fields_can_be_skipped_renamed_or_converted() {
    fsm! {
        #[fsm(serde, allow(dead_end))]
        machine Meter<N: Display + FromStr + Copy, Cache>(handle: u8) {
            #[serde(with = "as_text")]
            let limit: N;
            #[serde(with = "as_text", rename = "seen")]
            let last: N = *limit;
            #[serde(skip)]
            let cache: Vec<Cache> = Vec::new();
            #[serde(skip)]
            let port: Option<u8> = Some(handle);

            events { Add(#[serde(serialize_with = "as_text::serialize", deserialize_with = "as_text::deserialize")] N) }

            state Busy {
                #[serde(skip)]
                let hits: u8 = 1;
                let r#type: Option<u8> = Some(1);
                defer Add;
            }
        }
    }
    let mut meter = Meter::<u8, NotSaveable>::new(5, 20);
    meter.cache_mut().push(NotSaveable);
    *meter.as_busy_mut().unwrap() = MeterBusyFields { hits: 9, r#type: None };
    meter.send(5, MeterEvent::Add(3)).unwrap();
    let expected = json!({
        "format": 2,
        "status": "running",
        "machine": { "limit": "20", "seen": "20" },
        "active": { "Busy": { "literal:type": "null" } },
        "deferred": [{ "Add": { "0": "3" } }],
    });
    assert_eq!(serde_json::to_value(&meter).unwrap(), expected);
    for meter in loaded::<Meter<u8, NotSaveable>>(&meter) {
        assert_eq!(serde_json::to_value(&meter).unwrap(), expected);
        assert_eq!((meter.cache().len(), *meter.port(), meter.as_busy().unwrap().hits), (0, None, 1));
    }
}

#[test]
fn enums_that_derive_serde_keep_their_own_attributes() {
    fsm! {
        #[fsm(serde, allow(dead_end), state_derive(serde::Serialize, serde::Deserialize))]
        machine Door {
            #[derive(serde::Serialize)]
            #[serde(tag = "type")]
            events { #[serde(rename = "knock", rename_all = "UPPERCASE")] Knock { times: u8 } }

            #[serde(rename = "shut", default)]
            state Closed { defer Knock; }
        }
    }
    let mut door = Door::new();
    door.send(DoorEvent::Knock { times: 2 }).unwrap();
    let enums = serde_json::to_value((door.state(), DoorEvent::Knock { times: 2 })).unwrap();
    assert_eq!(enums, json!(["shut", { "type": "knock", "TIMES": 2 }]));
    for door in loaded::<Door>(&door) {
        assert_eq!(serde_json::to_value(door).unwrap()["deferred"], json!([{ "knock": { "times": 2 } }]));
    }
}
