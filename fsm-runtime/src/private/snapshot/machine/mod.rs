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
use core::marker::PhantomData;

use serde::de::{Error, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
trait Collect<'de>: Default {
    type Item: Deserialize<'de>;

    fn add<E: Error>(&mut self, item: Self::Item) -> Result<(), E>;
}

fn collect<'de, C: Collect<'de>, D: Deserializer<'de>>(deserializer: D) -> Result<C, D::Error> {
    struct Items<C>(PhantomData<C>);

    impl<'de, C: Collect<'de>> Visitor<'de> for Items<C> {
        type Value = C;

        fn expecting(&self, f: &mut Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<C, A::Error> {
            let mut collected = C::default();
            while let Some(item) = items.next_element()? {
                collected.add::<A::Error>(item)?;
            }
            Ok(collected)
        }
    }

    deserializer.deserialize_seq(Items(PhantomData))
}
