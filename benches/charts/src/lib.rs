//! Writes one machine as source code for every library, so that all contenders run the same rules.
//!
//! The benchmark's build script compiles the [`workloads`] in; the build-time rows write crates of their own.

mod chart;
mod shapes;
mod workloads;
mod write;

pub use chart::{Chart, Code};
pub use shapes::Shape;
pub use workloads::{Workload, workloads};
pub use write::Library;
