//! The shared declarations in edition 2024, and one that finds the runtime without help.

#![no_std]
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, clippy::pedantic, rust_2018_idioms, unused_results)]

use ::fsm_runtime as runtime;

#[path = "../common/mod.rs"]
pub mod common;

runtime::fsm! {
    pub machine Unaided {
        events { Flip }
        initial state Off { on Flip => On; }
        state On { after 1s => revert; }
    }
}
