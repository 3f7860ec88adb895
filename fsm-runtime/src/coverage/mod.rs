//! For your own tests: how to reach each state, and which rules a test never fired.

mod paths;
mod rules;

pub use paths::{Paths, shortest_paths, shortest_paths_by};
pub use rules::Coverage;
