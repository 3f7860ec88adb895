//! The snapshots of machines and trees.
//! Every later release must read the formats in `docs/saving.md` and `docs/trees.md`.
//!
//! Generated code only moves values in and out of records. The format, and what makes a snapshot valid, are here.

mod header;
mod key;
mod literal;
mod loading;
mod lookup;
mod machine;
mod meaning;
mod nested;
mod nodes;
mod number;
mod reader;
mod record;
mod sections;
mod timer;
mod timers;
mod tree;

pub use core::mem::swap;

pub use serde::de::{Error, MapAccess};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::loading::Loading;
pub use self::machine::{Keeps, Layout, Loaded, NoEvent, Row, Saved, Slots, Status, forbidden};
pub use self::nested::{Load, Save};
pub use self::reader::{Reader, missing};
pub use self::record::{Entries, Names, Read, ReadWith, With, Write, WriteWith, Writing};
pub use self::timers::Timers;
pub use self::tree::{Running, Tree, load_tree, save_tree, stranded};
