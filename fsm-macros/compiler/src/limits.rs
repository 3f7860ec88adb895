//! The sizes past which a declaration is refused.

/// How deep states, tree nodes, types, patterns and the parentheses of a guard may nest.
pub const NESTING: usize = 64;
/// How deep the brackets of a Rust fragment may nest.
pub const FRAGMENT_NESTING: usize = 256;
/// How many states a machine may have. Their indices must fit in a `u16`.
pub const STATES: usize = 20_000;
/// How many nodes a tree may have.
pub const NODES: usize = 20_000;
/// How many rules a machine may have.
pub const RULES: usize = 100_000;
/// The largest `queue` and `revert_depth`.
pub const CAPACITY: usize = 4096;
/// How many steps and guards each search for an `assert` may try.
pub const ASSERT_SEARCH: usize = 1_000_000;
/// The same for the search that sharpens the other checks.
pub const LINT_SEARCH: usize = 4_000;
/// How many states a machine may have and still get that search.
pub const SMALL_MACHINE: usize = 128;
/// How many configurations it may have.
pub const SMALL_PRODUCT: usize = 256;
/// How many errors, and how many warnings, one declaration shows.
pub const MESSAGES: usize = 100;
/// How many different conditions of `#[cfg_attr]` one call may have.
pub const CONDITIONS: usize = 32;
/// After how many errors the editor is no longer offered names to complete with.
pub const COMPLETIONS: usize = 8;
/// How many results the steps of a typed handle may have in all.
pub const TYPED_ENDS: usize = 20_000;
