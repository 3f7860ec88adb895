//! What `#[fsm(serde)]` needs, with the feature and without it.

#[cfg(feature = "serde")]
pub use serde;

#[cfg(feature = "serde")]
pub mod snapshot {
    pub use crate::snapshot::*;
}

pub use crate::__fsm_if_serde as if_serde;

/// The items in the first braces if the feature is on, and else those in the second.
#[cfg(feature = "serde")]
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_if_serde {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($on)* };
}

#[cfg(not(feature = "serde"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __fsm_if_serde {
    ({ $($on:tt)* } else { $($off:tt)* }) => { $($off)* };
}
