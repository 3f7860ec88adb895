//! Ids and attributes.

use core::fmt::{self, Display, Formatter};

use crate::chart::Chart;
use crate::chart::diagram::escape::Xml;

/// Writes an attribute that lists `items`, unless there are none.
pub(super) fn write_list(
    name: &str,
    mut items: impl Iterator<Item = impl Display>,
    f: &mut Formatter<'_>,
) -> fmt::Result {
    let Some(first) = items.next() else { return Ok(()) };
    write!(f, r#" {name}="{first}"#)?;
    items.try_for_each(|item| write!(f, " {item}"))?;
    f.write_str("\"")
}

/// An attribute, or nothing if its value is empty.
pub(super) struct Attribute(pub(super) &'static str, pub(super) &'static str);

impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_list(self.0, Some(Xml(self.1)).filter(|value| !value.0.is_empty()).into_iter(), f)
    }
}

/// The id of a state. Made-up ids have a dot, which no Rust name has.
pub(super) struct Id(pub(super) &'static Chart, pub(super) usize);

impl Display for Id {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.0.state(self.1).name;
        if self.1 == 0 { f.write_str("fsm.machine") } else { Xml(name.trim_start_matches("r#")).fmt(f) }
    }
}
