//! A transition happens whole or not at all.

mod attempts;
mod cancellation;
mod panics;
mod poison;
