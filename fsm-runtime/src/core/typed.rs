//! What the handle of a machine with the `typestate` option gives back when a step is refused.

use core::error::Error;
use core::fmt::{self, Debug, Display, Formatter};

/// A step that a typed handle `H` did not take. `R` is the machine's [`Rejected`](crate::Rejected).
pub struct Refused<H, R> {
    /// The handle, in the state that it was in.
    pub handle: H,
    /// The event, and why it was not taken.
    pub rejected: R,
}

impl<H, R: Debug> Debug for Refused<H, R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.rejected.fmt(f)
    }
}

impl<H, R: Display> Display for Refused<H, R> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.rejected.fmt(f)
    }
}

impl<H, R: Error> Error for Refused<H, R> {}

#[cfg(feature = "defmt")]
impl<H, R: defmt::Format> defmt::Format for Refused<H, R> {
    fn format(&self, f: defmt::Formatter<'_>) {
        self.rejected.format(f);
    }
}
