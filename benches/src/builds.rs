//! How long generated crates take to compile.

use charts::{Chart, Code, Library, Shape};

use crate::row::Metric::{BuildCpu, BuildMemory, BuildTime};
use crate::row::{Build, Contender, Crate, Job, Row, Target};

pub fn rows() -> impl Iterator<Item = Row> {
    let large = || vec![Chart::seeded(Shape::Flat, 1000, Code::None, 1)];
    let many = || (0..200).map(|seed| Chart::seeded(Shape::Flat, 5, Code::Action, seed)).collect();
    let small = || vec![Chart::tcp(Code::Hooks)];
    let compared = [
        compare("check", Build::Check, large).target(Target::beat_peers(BuildTime, 1.0)),
        compare("release", Build::Release, large).target(Target::beat_peers(BuildTime, 1.0)),
        compare("many", Build::Check, many),
        compare("clean", Build::Clean, small).target(Target::within(BuildTime, 1.0, Library::Sml.name())),
    ];
    let shapes = [Shape::Flat, Shape::Deep, Shape::Wide, Shape::Regions].map(|shape| (shape, Code::None));
    compared.into_iter().chain(shapes.map(scale)).chain([scale((Shape::Flat, Code::Hooks))])
}

fn row(name: &str, contenders: Vec<Contender>) -> Row {
    Row::measuring(&format!("build/{name}"), &[BuildTime, BuildCpu, BuildMemory], contenders)
}

fn compare(name: &str, build: Build, charts: fn() -> Vec<Chart>) -> Row {
    let entered = |&library: &Library| match library {
        Library::Ours | Library::Match => true,
        _ => library.is_peer() && cfg!(feature = "peers"),
    };
    let contender = |library| Contender::of(library, Job::Compile(Crate { library, charts: Box::new(charts), build }));
    row(name, Library::ALL.into_iter().filter(entered).map(contender).collect())
}

/// Ten times the states may cost 15 times as much: that allows for noise and caches, but not for a square.
fn scale((shape, code): (Shape, Code)) -> Row {
    let contender = |(name, states)| {
        let charts = Box::new(move || vec![Chart::seeded(shape, states, code, 1)]);
        let job = Job::Compile(Crate { library: Library::Ours, charts, build: Build::Check });
        Contender { name, ..Contender::of(Library::Ours, job) }
    };
    let sizes = [("10,000 states", 10_000), ("1,000 states", 1000), ("100 states", 100)];
    let hooks = if code == Code::Hooks { "-hooks" } else { "" };
    row(&format!("scale-{shape:?}{hooks}").to_lowercase(), sizes.map(contender).into())
        .target(Target::within(BuildTime, 15.0, "1,000 states"))
        .target(Target::within(BuildMemory, 15.0, "1,000 states"))
}
