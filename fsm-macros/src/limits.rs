//! The sizes past which a declaration is refused.

/// How deep states, tree nodes and the parentheses of a guard may nest.
pub const NESTING: usize = 64;
/// How deep the brackets of a Rust fragment may nest.
pub const FRAGMENT_NESTING: usize = 256;
/// How many states a machine may have. Their indices must fit in a `u16`.
pub const STATES: usize = 20_000;
/// How many rules a machine may have.
pub const RULES: usize = 100_000;
/// The largest `queue` and `revert_depth`.
pub const CAPACITY: usize = 4096;
