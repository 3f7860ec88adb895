//! `#[fsm(serde)]` on machines and trees. `tests/random` saves and loads random charts at every step.

mod changes;
mod fixture_files;
mod fixtures;
mod formats;
mod refusals;
mod renaming;
mod resuming;
mod retuning;
mod retuning_trees;
mod trees;
mod types;

use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

const fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

fn by_json<New: DeserializeOwned>(old: &impl Serialize) -> Result<New, String> {
    serde_json::from_str(&serde_json::to_string(old).unwrap()).map_err(|error| error.to_string())
}

fn by_postcard<New: DeserializeOwned>(old: &impl Serialize) -> postcard::Result<New> {
    postcard::from_bytes(&postcard::to_allocvec(old).unwrap())
}

/// What `old` loads as from JSON, from JSON with its keys sorted, and from postcard.
fn loaded<New: DeserializeOwned>(old: &impl Serialize) -> [New; 3] {
    let sorted = serde_json::from_value(serde_json::to_value(old).unwrap());
    [by_json(old).unwrap(), sorted.unwrap(), by_postcard(old).unwrap()]
}

/// The message with which `old` is refused, without its position. Postcard must refuse it too.
fn refusal<New: DeserializeOwned>(old: &impl Serialize) -> String {
    assert!(by_postcard::<New>(old).is_err());
    let message = by_json::<New>(old).err().expect("it is refused");
    message.split(" at line ").next().unwrap().to_owned()
}

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/saving/fixtures");
