//! A chart as the text of a diagram. Nothing here allocates.

mod dot;
mod escape;
mod mermaid;
mod outline;
mod ports;
mod rank;
mod scxml;
mod sketch;

use core::fmt::{self, Display, Formatter};

use self::outline::Outline;
use super::{Charted, StateKind};

#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    Mermaid,
    Dot,
    Scxml,
}

/// A diagram of machine or tree `T`, which `Display` writes. The functions of [`Charted`] make one.
#[derive(Debug)]
#[must_use = "a diagram does nothing until it is displayed"]
pub struct Diagram<'a, T> {
    format: Format,
    marked: Option<&'a T>,
}

impl<T> Diagram<'_, T> {
    pub(super) const fn new(format: Format) -> Self {
        Self { format, marked: None }
    }

    /// The same diagram, with the active states of `value` marked.
    pub const fn marking(self, value: &T) -> Diagram<'_, T> {
        Diagram { format: self.format, marked: Some(value) }
    }
}

impl<T: Charted> Display for Diagram<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let chart = T::chart();
        let active = || self.marked.into_iter().flat_map(T::active);
        let mut marks = active();
        let outline = Outline::new(chart, &mut marks);
        match (self.format, chart.state(0).kind) {
            (Format::Mermaid, StateKind::Node) => mermaid::tree(chart, f)?,
            (Format::Mermaid, _) => mermaid::machine(outline, f)?,
            (Format::Dot, StateKind::Node) => return dot::tree(outline, f),
            (Format::Dot, _) => return dot::machine(outline, f),
            (Format::Scxml, _) => return scxml::machine(outline, f),
        }
        // Mermaid ignores a style that is written inside a group.
        active().try_for_each(|index| mermaid::mark(chart.state(index), f))
    }
}
