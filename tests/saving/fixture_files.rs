//! Reads the saved fixtures of machines and of trees.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// Loads the fixture `name` of each format, as JSON and as postcard. `value` must save as those of the latest.
pub fn load<T: Serialize + DeserializeOwned>(name: &str, value: &T) -> [T; 4] {
    let read = |format: u8, extension: &str| {
        std::fs::read(format!("{}/{format}-{name}.{extension}", crate::FIXTURES)).unwrap()
    };
    let json = |format| serde_json::from_slice(&read(format, "json")).unwrap();
    let compact = |format| postcard::from_bytes(&read(format, "postcard")).unwrap();
    assert_eq!(
        serde_json::to_value(value).unwrap(),
        serde_json::from_slice::<serde_json::Value>(&read(2, "json")).unwrap()
    );
    assert_eq!(postcard::to_allocvec(value).unwrap(), read(2, "postcard"));
    [json(1), compact(1), json(2), compact(2)]
}
