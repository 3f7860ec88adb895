//! Machines among the types, failures and executors of real programs.

mod asynchronous;
mod failure;
mod ordinary;
mod reported;
mod support;
mod types;
