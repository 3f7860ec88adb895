//! The outermost level of a snapshot, as far as machines and trees share it.

use core::fmt::{self, Display, Formatter};

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serializer};

use super::number::Whole;
use super::sections::Sections;

const VERSION: u32 = 2;

/// Writes `format` and `tick_nanos`. `empty` says of each section to come whether it has nothing in it.
#[inline]
pub(super) fn begin<S: Serializer>(
    serializer: S,
    tick_nanos: Option<u64>,
    empty: &[bool],
) -> Result<Sections<S>, S::Error> {
    let filled = 1 + usize::from(tick_nanos.is_some()) + empty.iter().filter(|&&is_empty| !is_empty).count();
    let mut sections = Sections::new(serializer, 2 + empty.len(), filled)?;
    sections.add("format", &VERSION, false)?;
    sections.add("tick_nanos", &tick_nanos, tick_nanos.is_none())?;
    Ok(sections)
}

/// Reads the version of the format. It comes first, so that a compact format can tell how to read the rest.
#[inline]
pub(super) fn read_format<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
    match Whole::<u32>::deserialize(deserializer)?.0 {
        1..=VERSION => Ok(()),
        other => Err(Error::custom(format_args!(
            "the snapshot has format {other}, and this release of fsm-runtime reads formats 1 to {VERSION}"
        ))),
    }
}

#[inline]
pub(super) fn read_tick_nanos<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
    Ok(Option::<Whole<u64>>::deserialize(deserializer)?.map(|nanos| nanos.0))
}

/// Refuses a snapshot whose times are in another unit. `None` is for nanoseconds, and zero for ticks of no set length.
pub(super) fn same_clock<E: Error>(name: &str, saved: Option<u64>, own: Option<u64>) -> Result<(), E> {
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
