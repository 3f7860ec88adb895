//! The snapshots of machines and trees.
//! Every later release must read the formats in `docs/saving.md` and `docs/trees.md`.
//!
//! Generated code only moves values in and out of records. The format, and what makes a snapshot valid, are here.

mod header;
mod machine;
mod record;
mod timer;
mod tree;

pub use core::mem::swap;

pub use serde::de::{Error, MapAccess};
pub use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub use self::header::{Format, Sections, same_clock};
pub use self::machine::{Keeps, Layout, Loaded, NoEvent, Row, Saved, Slots, Status, forbidden};
pub use self::record::{
    Entries, Lookup, Names, Read, ReadWith, Reader, Reading, With, Write, WriteWith, Writing, missing,
};
pub use self::tree::{Running, Tree, load_tree, save_tree, stranded};
