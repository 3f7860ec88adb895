//! The parts of `fsm-runtime` that sit on top of a machine.

mod coverage;
mod crowd;
mod debug;
mod diagrams;
mod layout;
mod ready_hooks;
mod runner;
mod scheduler;
