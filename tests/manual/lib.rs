//! One module for each page of the manual, so that `cargo test` runs its Rust blocks.

#![cfg(doctest)]

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
