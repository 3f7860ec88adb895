//! The snapshot of a machine.
//!
//! Generated code counts on its slots holding a whole configuration, so loading builds one or fails.

/// An error for the format's deserializer, with a message as for `format!`.
macro_rules! refusal {
    ($($message:tt)*) => { serde::de::Error::custom(format_args!($($message)*)) };
}

mod blend;
mod deferred;
mod layout;
mod listed;
mod point;
mod snapshot;

use core::fmt::{self, Formatter};

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserializer, Serialize, Serializer};

pub use self::deferred::NoEvent;
pub use self::layout::{Keeps, Layout, Row, Slots};
pub use self::snapshot::{Loaded, Saved, Status};

/// The error for active states that an `assert never` rules out.
pub fn forbidden<E: Error>(formula: &str) -> E {
    refusal!("the active states of the snapshot break `assert never {formula}`")
}

/// A list that tells its length first, as compact formats need.
struct Sequence<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Sequence<F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut list = serializer.serialize_seq(Some(self.0().count()))?;
        self.0().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

/// What is built from a list, an item at a time.
trait Collect<'de> {
    /// Reads an item, and says whether there was one.
    fn add<A: SeqAccess<'de>>(&mut self, items: &mut A) -> Result<bool, A::Error>;
}

fn collect<'de, C: Collect<'de>, D: Deserializer<'de>>(collected: &mut C, deserializer: D) -> Result<(), D::Error> {
    struct Items<'c, C>(&'c mut C);

    impl<'de, C: Collect<'de>> Visitor<'de> for Items<'_, C> {
        type Value = ();

        fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
            while self.0.add(&mut items)? {}
            Ok(())
        }
    }

    deserializer.deserialize_seq(Items(collected))
}
