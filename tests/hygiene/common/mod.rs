//! Declarations that must expand without a warning. Most of the test is that this compiles, and passes clippy.

pub mod features;
pub mod macros;
pub mod names;
pub mod saving;
pub mod shapes;
pub mod sparse;
pub mod warnings;
