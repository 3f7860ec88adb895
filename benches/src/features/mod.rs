//! Each feature of the language beside what one would write by hand, called out of line on random inputs.

mod asynchronous;
mod history;
mod raise;
mod regions;
mod revert;
mod runner;
mod saving;
mod scheduler;
mod send;
mod typestate;
mod update;

use crate::harness::Run;
use crate::row::{Contender, Row};

pub fn rows() -> impl Iterator<Item = Row> {
    let pairs: Vec<(_, Run, Run)> = vec![
        ("send", send::ours, send::by_hand),
        ("send-with", send::ours_with_hooks, send::by_hand_with_hooks),
        ("typestate", typestate::ours, typestate::by_hand),
        ("runner", runner::ours, runner::by_hand),
        ("scheduler", scheduler::ours, scheduler::by_hand),
        ("update", update::ours, update::by_hand),
        ("regions", regions::ours, regions::by_hand),
        ("history", history::ours, history::by_hand),
        ("revert", revert::ours, revert::by_hand),
        ("raise", raise::ours, raise::by_hand),
        ("saving", saving::ours, saving::by_hand),
        ("async", asynchronous::ours, asynchronous::by_hand),
    ];
    pairs.into_iter().map(|(name, ours, by_hand)| {
        Row::new(&format!("features/{name}"), vec![Contender::ours(ours), Contender::by_hand("by hand", by_hand)])
    })
}
