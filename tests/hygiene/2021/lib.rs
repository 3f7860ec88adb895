//! The shared declarations in edition 2021, where the runtime is a dependency named `machines`.

#![no_std]
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic, rust_2018_idioms, unused_results)]

use ::machines as runtime;

#[path = "../common/mod.rs"]
pub mod common;
