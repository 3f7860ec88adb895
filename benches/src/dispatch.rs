//! Sending events to the machines that the `charts` crate generates.

use crate::row::Metric::{Code, Instructions, Size, Time};
use crate::row::{Contender, Job, Row, Target};

#[allow(unused, clippy::all, reason = "one template serves charts with and without user code")]
mod generated {
    include!(concat!(env!("OUT_DIR"), "/contenders.rs"));
}

pub fn rows() -> impl Iterator<Item = Row> {
    charts::workloads().into_iter().map(|workload| {
        let contenders = generated::ALL.iter().filter(|(row, ..)| *row == workload.name);
        let contenders = contenders.map(|&(_, library, run)| Contender::of(library, Job::Run(run)));
        targets(workload.name).into_iter().fold(Row::new(workload.name, contenders.collect()), Row::target)
    })
}

fn targets(row: &str) -> Vec<Target> {
    let near_match = |times| Target::within(Instructions, times, "match");
    match row {
        "flat/loop" => vec![Target::beat_peers(Time, 5.0), Target::at_most(Size, 1.0)],
        "flat/call" => vec![Target::beat_peers(Time, 2.0)],
        "flat/action" | "flat/changed" => vec![Target::beat_peers(Time, 3.0)],
        "flat/hooks-loop" => vec![near_match(1.1)],
        "flat/hooks-call" => vec![near_match(1.1), Target::beat_peers(Code, 1.0)],
        "nested/loop" | "nested/call" => vec![Target::beat_peers(Instructions, 4.0), near_match(1.2)],
        "nested/cycle" => vec![Target::beat_peers(Time, 2.0)],
        _ => Vec::new(),
    }
}

/// The events of a row, in a contender's own event type.
fn script<E: Copy>(row: &str, length: usize, events: &[E]) -> Vec<E> {
    let workload = charts::workloads().into_iter().find(|workload| workload.name == row);
    workload.expect("the build script names only workloads").script(length).iter().map(|&event| events[event]).collect()
}
