//! The rows that send events to a generated machine.

use crate::{Chart, Code, Library, Shape};

const CYCLE: &[&str] = &["Next", "Next", "Back", "Switch", "Switch", "Next", "Cross", "Cross"];

/// A chart, the libraries that run it, and how its events arrive.
pub struct Workload {
    pub name: &'static str,
    pub chart: Chart,
    pub libraries: Vec<Library>,
    /// Whether each event is a call that cannot be inlined, rather than a turn of a loop.
    pub per_call: bool,
    /// Events to repeat, in place of a random walk.
    cycle: Option<&'static [&'static str]>,
}

impl Workload {
    fn new(name: &'static str, chart: Chart) -> Self {
        let libraries = Library::ALL.into_iter().filter(|library| library.can_write(&chart)).collect();
        Self { name, chart, libraries, per_call: false, cycle: None }
    }

    fn per_call(self) -> Self {
        Self { per_call: true, ..self }
    }

    fn seeded(name: &'static str, shape: Shape, states: usize, code: Code) -> Self {
        let mut workload = Self::new(name, Chart::seeded(shape, states, code, 7)).per_call();
        workload.libraries.retain(|library| !library.is_peer());
        workload
    }

    /// The indices of the events to send.
    pub fn script(&self, length: usize) -> Vec<usize> {
        match self.cycle {
            Some(cycle) => cycle.iter().filter_map(|event| self.chart.event(event)).cycle().take(length).collect(),
            None => self.chart.walk(length),
        }
    }
}

pub fn workloads() -> Vec<Workload> {
    vec![
        Workload::new("flat/loop", Chart::tcp(Code::None)),
        Workload::new("flat/call", Chart::tcp(Code::None)).per_call(),
        Workload::new("flat/action", Chart::tcp(Code::Action)),
        Workload::new("flat/changed", Chart::tcp(Code::Changed)),
        Workload::new("flat/hooks-loop", Chart::tcp(Code::Hooks)),
        Workload::new("flat/hooks-call", Chart::tcp(Code::Hooks)).per_call(),
        Workload::new("nested/loop", Chart::three_levels()),
        Workload::new("nested/call", Chart::three_levels()).per_call(),
        Workload { cycle: Some(CYCLE), ..Workload::new("nested/cycle", Chart::three_levels()) },
        Workload::seeded("features/small", Shape::Flat, 5, Code::None),
        Workload::seeded("features/small-hooks", Shape::Flat, 5, Code::Hooks),
        Workload::seeded("features/large", Shape::Flat, 200, Code::None),
        Workload::seeded("features/large-hooks", Shape::Flat, 100, Code::Hooks),
        Workload::seeded("features/large-nested", Shape::Wide, 50, Code::Hooks),
    ]
}
