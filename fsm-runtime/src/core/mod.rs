//! What every machine and tree needs in order to run. It imports nothing from the rest of the crate.

#![allow(missing_docs, reason = "most of it is only for generated code")]

mod blend;
mod call;
#[warn(missing_docs)]
mod chart;
mod course;
mod cursor;
mod fragment;
#[warn(missing_docs)]
pub mod hooks;
mod life;
#[warn(missing_docs)]
mod machine;
mod memory;
mod microstep;
#[warn(missing_docs)]
mod names;
mod nested;
#[warn(missing_docs)]
mod outcome;
mod panics;
mod queue;
#[warn(missing_docs)]
mod run;
mod table;
#[warn(missing_docs)]
mod time;
mod timer;
mod tree;
#[warn(missing_docs)]
mod typed;

pub use self::blend::Blend;
pub use self::call::{Alternative, Call, call};
pub use self::chart::Chart;
pub use self::course::{Course, Domain};
pub use self::cursor::Cursor;
pub use self::fragment::{attempt, by_value, fragment};
pub use self::hooks::Hooks;
pub use self::life::Life;
pub use self::machine::{Leaves, Machine, SendResult, active_leaf, leaves};
pub use self::memory::{Memory, ReturnPoint, Set};
pub use self::microstep::Microstep;
pub use self::names::{Named, NoGroup, Node, StateSet, UnknownState, parse_state};
pub use self::nested::{Immediate, Nested, Takes, bound_nested, can_fail, ready, same_tick};
pub use self::outcome::{Outcome, Reason, Rejected, Request, Status};
pub use self::panics::{impossible, missing, not_started, overflow, runaway};
pub use self::queue::{Chain, List, Queued, Raised};
pub use self::run::{Run, RunAsync};
pub use self::table::{pack, unpack};
pub use self::time::{Interval, Time};
pub use self::timer::{Earliest, Timer};
pub use self::tree::{Countdown, Frame, Lazy, Pace, Used};
pub use self::typed::Refused;
