//! What is measured, who competes, and what counts as good enough.

use charts::{Chart, Library};

use crate::harness::Run;

/// One workload of the table.
pub struct Row {
    /// `group/name`.
    pub name: String,
    pub metrics: Vec<Metric>,
    pub targets: Vec<Target>,
    /// The targets are about the first.
    pub contenders: Vec<Contender>,
    /// How many operations one timed run does.
    pub ops: usize,
}

impl Row {
    /// A row that runs code. Whatever else is asked of it, ours must not allocate.
    pub fn new(name: &str, contenders: Vec<Contender>) -> Self {
        Self {
            name: name.to_owned(),
            metrics: vec![Metric::Time, Metric::Instructions, Metric::Allocations, Metric::Size],
            targets: vec![Target::at_most(Metric::Allocations, 0.0)],
            contenders,
            ops: 1_000_000,
        }
    }

    /// A row with only these metrics, and no targets yet.
    pub fn measuring(name: &str, metrics: &[Metric], contenders: Vec<Contender>) -> Self {
        Self { metrics: metrics.to_vec(), targets: Vec::new(), ..Self::new(name, contenders) }
    }

    pub fn target(mut self, target: Target) -> Self {
        if !self.metrics.contains(&target.metric) {
            self.metrics.push(target.metric);
        }
        self.targets.push(target);
        self
    }

    pub fn is_build(&self) -> bool {
        self.name.starts_with("build/")
    }
}

pub struct Contender {
    pub name: &'static str,
    pub side: Side,
    pub job: Job,
}

impl Contender {
    pub fn ours(run: Run) -> Self {
        Self::of(Library::Ours, Job::Run(run))
    }

    pub fn by_hand(name: &'static str, run: Run) -> Self {
        Self { name, side: Side::Hand, job: Job::Run(run) }
    }

    pub fn of(library: Library, job: Job) -> Self {
        let side = match library {
            Library::Ours => Side::Ours,
            _ if library.is_peer() => Side::Peer,
            _ => Side::Hand,
        };
        Self { name: library.name(), side, job }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Ours,
    Peer,
    Hand,
}

pub enum Job {
    Run(Run),
    Compile(Crate),
}

/// A crate to generate and compile.
pub struct Crate {
    pub library: Library,
    pub charts: Box<dyn Fn() -> Vec<Chart>>,
    pub build: Build,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    /// `cargo check`, with the dependencies already built.
    Check,
    /// `cargo build --release`, with the dependencies already built.
    Release,
    /// `cargo build`, dependencies and all.
    Clean,
}

/// Less is better for all of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Metric {
    Time,
    Instructions,
    Allocations,
    Size,
    /// Peak heap use for each operation.
    Heap,
    /// The machine code that one call can reach.
    Code,
    BuildTime,
    BuildCpu,
    BuildMemory,
}

impl Metric {
    pub fn unit(self) -> &'static str {
        match self {
            Self::Time => "ns",
            Self::Instructions => "instructions",
            Self::Allocations => "allocations",
            Self::Size => "bytes of state",
            Self::Heap => "bytes per agent",
            Self::Code => "bytes of code",
            Self::BuildTime => "seconds",
            Self::BuildCpu => "CPU seconds",
            Self::BuildMemory => "peak MiB",
        }
    }
}

#[derive(Clone, Copy)]
pub struct Target {
    pub metric: Metric,
    pub goal: Goal,
}

#[derive(Clone, Copy)]
pub enum Goal {
    AtMost(f64),
    /// The best peer's figure is more than this many times ours.
    BeatPeers(f64),
    /// Ours exceeds the best peer's by at most this much.
    NearPeers(f64),
    /// Ours is at most this many times the named contender's.
    Within(f64, &'static str),
}

impl Target {
    pub fn at_most(metric: Metric, limit: f64) -> Self {
        Self { metric, goal: Goal::AtMost(limit) }
    }

    pub fn beat_peers(metric: Metric, times: f64) -> Self {
        Self { metric, goal: Goal::BeatPeers(times) }
    }

    pub fn within(metric: Metric, times: f64, of: &'static str) -> Self {
        Self { metric, goal: Goal::Within(times, of) }
    }
}
