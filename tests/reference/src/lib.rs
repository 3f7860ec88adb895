//! Random charts and a plain interpreter, which the tests hold `fsm!` against.
//!
//! The interpreter follows the W3C SCXML algorithm and the manual. It shares no code with the macro or the runtime,
//! and is written to be read: it keeps sets of states and searches them afresh for every question.
//!
//! - [`Chart::random`] makes a valid chart from a seed, and [`Chart::declaration`] prints it for `fsm!`.
//! - [`Script::random`] makes calls for it, and [`Script::expected`] says what each must do.
//! - [`explore`] finds everything that a chart can do when its Rust guards may go either way.

pub mod chart;
mod generate;
mod interpreter;
mod print;
mod script;
mod search;
mod world;

pub use chart::Chart;
pub use generate::{Features, Raising};
pub use print::Form;
pub use script::{Call, Report, Script};
pub use search::{Configuration, Exploration, explore};
pub use world::{Probe, World};
