//! The types that a machine can hold, borrow and be given.

mod contexts;
mod fields;
mod generics;
mod moves;
mod payloads;
