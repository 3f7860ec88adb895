//! State machines, statecharts and behaviour trees, declared inline and checked at compile time.

#![no_std]
#![warn(missing_docs)]

#[cfg(feature = "alloc")]
extern crate alloc;

pub mod chart;
#[cfg(feature = "alloc")]
pub mod coverage;
#[cfg(feature = "alloc")]
mod crowd;
pub mod debug;
pub mod hooks;
mod machine;
mod names;
mod outcome;
mod runner;
#[cfg(feature = "alloc")]
mod scheduler;
mod time;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

pub use chart::Charted;
#[cfg(feature = "alloc")]
pub use crowd::{Agent, AgentId, Crowd};
pub use fsm_macros::fsm;
pub use hooks::Hooks;
pub use machine::{Machine, Run, RunAsync, SendResult};
pub use names::{Named, NoGroup, Node, StateSet, UnknownState};
pub use outcome::{Outcome, Reason, Rejected, Request, Status};
pub use runner::Runner;
#[cfg(feature = "alloc")]
pub use scheduler::{Handle, Scheduler};
pub use time::Time;
