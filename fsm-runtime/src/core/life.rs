//! How far a machine is between start-up and `stop`.

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Life {
    Unstarted,
    Running,
    /// It is in a top-level final state.
    Finished,
    Stopped,
    /// A `move` was cut short.
    Poisoned,
}

impl Life {
    /// Whether any state has been entered, and not yet left.
    #[inline]
    pub const fn has_entered(self) -> bool {
        matches!(self, Self::Running | Self::Finished)
    }
}
