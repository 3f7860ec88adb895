//! What machines do, seen through the generated API.

mod api;
mod choosing;
mod completion;
mod defer;
mod footprint;
mod frames;
mod goto;
mod history;
mod hooks;
mod regions;
mod revert;
mod support;
mod timers;
mod transitions;
mod typestate;
