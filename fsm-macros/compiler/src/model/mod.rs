//! Resolves names into a chart with typed indices, and holds the semantics of transitions.
//!
//! A chart is well formed even if its declaration is not: what cannot be resolved is reported and left out.

mod build;
mod chart;
mod code;
mod definitions;
mod fragments;
mod hierarchy;
mod ids;
mod queues;
mod resolve;
mod revert;
mod route;
mod routing;
mod rules;
mod saving;
mod scope;
mod targets;
pub mod tree;

pub use self::build::machine;
pub use self::chart::*;
pub use self::ids::*;
pub use self::route::{Precondition, Route};
pub use self::scope::*;
