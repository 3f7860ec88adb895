//! The outermost level of a snapshot, as far as machines and trees share it.

use core::fmt::{self, Display, Formatter};

use serde::de::Error;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const VERSION: u32 = 1;

/// The version of the format. It comes first, so that a compact format can tell how to read the rest.
pub struct Format;

impl<'de> Deserialize<'de> for Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match u32::deserialize(deserializer)? {
            VERSION => Ok(Self),
            other => Err(Error::custom(format_args!(
                "the snapshot has format {other}, and this release of fsm-runtime reads format {VERSION}"
            ))),
        }
    }
}

/// Writes the sections of a snapshot.
pub struct Sections<S: Serializer> {
    out: S::SerializeStruct,
    is_terse: bool,
}

impl<S: Serializer> Sections<S> {
    /// Writes `format` and `tick_nanos`. `empty` says of each section to come whether it has nothing in it.
    pub fn begin(serializer: S, tick_nanos: Option<u64>, empty: &[bool]) -> Result<Self, S::Error> {
        // A compact format goes by position, so it needs even the empty sections.
        let is_terse = serializer.is_human_readable();
        let all = [false, tick_nanos.is_none()].into_iter().chain(empty.iter().copied());
        let count = all.filter(|&is_empty| !(is_terse && is_empty)).count();
        let mut sections = Self { out: serializer.serialize_struct("Snapshot", count)?, is_terse };
        sections.add("format", &VERSION, false)?;
        sections.add("tick_nanos", &tick_nanos, tick_nanos.is_none())?;
        Ok(sections)
    }

    pub fn add(&mut self, key: &'static str, value: &impl Serialize, is_empty: bool) -> Result<(), S::Error> {
        if self.is_terse && is_empty { self.out.skip_field(key) } else { self.out.serialize_field(key, value) }
    }

    pub fn end(self) -> Result<S::Ok, S::Error> {
        self.out.end()
    }
}

/// Refuses a snapshot whose times are in another unit. `None` is for nanoseconds, and zero for ticks of no set length.
pub fn same_clock<E: Error>(name: &str, saved: Option<u64>, own: Option<u64>) -> Result<(), E> {
    if saved == own {
        return Ok(());
    }
    Err(E::custom(format_args!("the snapshot counts time in {}, and `{name}` in {}", Unit(saved), Unit(own))))
}

struct Unit(Option<u64>);

impl Display for Unit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            None => f.write_str("nanoseconds"),
            Some(0) => f.write_str("ticks"),
            Some(nanos) => write!(f, "ticks of {nanos} ns"),
        }
    }
}
