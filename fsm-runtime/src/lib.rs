//! State machines, statecharts and behaviour trees, declared inline and checked at compile time.
//!
//! Write a machine with [`fsm!`], whose page sums up the language. It becomes a small struct that needs no heap and
//! reads no clock.
//!
//! ```
//! use fsm_runtime::{Reason, fsm};
//! use std::time::Duration;
//!
//! fsm! {
//!     machine Turnstile(takings: &mut u32) {
//!         events { Pay(u32), Push }
//!
//!         initial state Locked {
//!             on Pay(coins) if coins >= 2 do { *takings += coins } => Open;
//!         }
//!         state Open {
//!             on Push => Locked;
//!             after 10s => Locked;
//!         }
//!     }
//! }
//!
//! let mut takings = 0;
//! let mut gate = Turnstile::new(&mut takings);
//! assert_eq!(gate.send(&mut takings, TurnstileEvent::Push).unwrap_err().reason(), Reason::Unhandled);
//!
//! gate.send(&mut takings, TurnstileEvent::Pay(2)).unwrap();
//! assert_eq!((gate.state(), takings), (TurnstileState::Open, 2));
//!
//! gate.update(&mut takings, Duration::from_secs(10));
//! assert_eq!(gate.state(), TurnstileState::Locked);
//! ```
//!
//! # Around a machine
//!
//! | To | Use |
//! | --- | --- |
//! | Tell what a call did | [`Outcome`], [`Rejected`], [`Status`] |
//! | Watch or veto transitions | [`Hooks`], or the closures of [`hooks`] |
//! | Record or log them | [`debug`] |
//! | Draw a machine, or print its active states | [`Charted`] |
//! | Keep a machine with its context, and stop it on drop | [`Runner`] |
//! | Be generic over machines | [`Machine`], [`Run`], [`RunAsync`] |
//!
//! # Features
//!
//! None is on by default, and the crate is `no_std`.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `alloc` | `Scheduler` for runners of different types, `Crowd` for very many agents, and `coverage` for tests |
//! | `rayon` | `Crowd::par_update`, which uses all cores and needs `std` |
//! | `serde` | `#[fsm(serde)]`, which saves and loads a running machine or tree |
//! | `log`, `tracing`, `defmt` | The hooks `debug::Log`, `debug::Tracing` and `debug::Defmt` |

#![no_std]
#![warn(missing_docs)]

#[cfg(feature = "alloc")]
extern crate alloc;

mod core;

pub mod chart;
#[cfg(feature = "alloc")]
pub mod coverage;
#[cfg(feature = "alloc")]
mod crowd;
pub mod debug;
mod runner;
#[doc(hidden)]
mod saving;
#[cfg(feature = "alloc")]
mod scheduler;
#[cfg(feature = "serde")]
#[doc(hidden)]
mod snapshot;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

#[doc = include_str!("macro.md")]
pub use fsm_macros::fsm;

pub use self::chart::Charted;
pub use self::core::{
    Hooks, Machine, Named, NoGroup, Node, Outcome, Reason, Refused, Rejected, Request, Run, RunAsync, SendResult,
    StateSet, Status, Time, UnknownState, hooks,
};
#[cfg(feature = "alloc")]
pub use self::crowd::{Agent, AgentId, Crowd};
pub use self::runner::Runner;
#[cfg(feature = "alloc")]
pub use self::scheduler::{Handle, Scheduler};
