//! What generated code calls. Nothing here is stable.

pub use core::clone::Clone;
pub use core::convert::{From, Infallible, Into, TryFrom};
pub use core::default::Default;
pub use core::fmt::Debug;
pub use core::iter::{IntoIterator, Iterator};
pub use core::marker::PhantomData;
pub use core::mem::replace;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f32, str, u8, u16, u32, u64, usize};
pub use core::result::Result::{self, Err, Ok};
pub use core::str::FromStr;
pub use core::time::Duration;
pub use core::{fmt, matches};

pub use fsm_macros::fsm;

pub use crate::__fsm_drive as drive;
pub use crate::chart::Charted;
pub use crate::chart::active::{active_nodes, debug_machine};
pub use crate::core::Node::{Group, Leaf};
pub use crate::core::Outcome::{Moved, Stayed};
pub use crate::core::*;
pub use crate::debug::format::*;
pub use crate::saving::*;
