//! How long generated crates take to compile.

use charts::{Chart, Code, Library, Shape};

use crate::row::Metric::{BuildCpu, BuildMemory, BuildTime};
use crate::row::{Build, Contender, Crate, Job, Row, Side, Target};

pub fn rows() -> impl Iterator<Item = Row> {
    let large = || flat(1, 1000, Code::None);
    let small = || vec![Chart::tcp(Code::Hooks)];
    let statig = Library::Statig.name();
    let compared = [
        compare("check", Build::Check, large).target(Target::beat_peers(BuildTime, 1.0)),
        compare("release", Build::Release, large).target(Target::beat_peers(BuildTime, 1.0)),
        compare("many", Build::Check, || flat(200, 5, Code::Actions)).target(Target::within(BuildTime, 1.3, statig)),
        beside_statig("medium", || flat(50, 30, Code::Actions))
            .target(Target::within(BuildTime, 1.3, statig))
            .target(Target::within(BuildMemory, 1.3, statig)),
        beside_statig("actions", || flat(1, 1000, Code::Actions)).target(Target::within(BuildTime, 1.0, statig)),
        compare("clean", Build::Clean, small).target(Target::within(BuildTime, 1.0, Library::Sml.name())),
    ];
    let shapes = [Shape::Flat, Shape::Deep, Shape::Wide, Shape::Regions].map(|shape| (shape, Code::None));
    compared.into_iter().chain(shapes.map(scale)).chain([scale((Shape::Flat, Code::Hooks))])
}

fn flat(machines: u64, states: usize, code: Code) -> Vec<Chart> {
    (1..=machines).map(|seed| Chart::seeded(Shape::Flat, states, code, seed)).collect()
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

/// The other peers take minutes over charts of this size.
fn beside_statig(name: &str, charts: fn() -> Vec<Chart>) -> Row {
    let mut row = compare(name, Build::Check, charts);
    row.contenders.retain(|contender| contender.side != Side::Peer || contender.name == Library::Statig.name());
    row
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
