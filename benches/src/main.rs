//! Measures `fsm!` beside its peers and hand-written code, and prints Markdown.

mod builds;
mod crowd;
mod dispatch;
mod features;
mod harness;
mod measure;
mod report;
mod row;
mod tally;
mod tree;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::harness::Sample;
use crate::measure::Meter;
use crate::row::{Metric, Row, Side};
use crate::tally::Tally;

/// Measures fsm! beside its peers and hand-written code. Needs Linux with valgrind, binutils and GNU time.
#[derive(Parser)]
struct Options {
    /// Rows to run, by the start of their names (`flat`, `features/revert`); `run` is all but `build`. Default: all
    rows: Vec<String>,
    /// List the rows and their contenders
    #[arg(long)]
    list: bool,
    /// Only check that the contenders' checksums agree; needs no other tools
    #[arg(long)]
    check: bool,
    /// Leave out the peers
    #[arg(long)]
    no_peers: bool,
    /// Leave out the peers and the hand-written code
    #[arg(long)]
    ours: bool,
    /// Also make a build with fat LTO, and measure the two in turn
    #[arg(long)]
    lto: bool,
    /// Take no run-time timings, only the figures that a busy machine does not change
    #[arg(long)]
    counts: bool,
    /// Timed runs of each contender; the median is reported
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Run contenders once, for a profiler, and print their raw samples
    #[arg(long, num_args = 3.., value_names = ["ROW", "OPS", "CONTENDER"])]
    once: Vec<String>,
}

impl Options {
    fn select(&self, mut rows: Vec<Row>) -> Result<Vec<Row>> {
        let names = |name: &str, row: &Row| row.name.starts_with(name) || (name == "run" && !row.is_build());
        for name in &self.rows {
            ensure!(rows.iter().any(|row| names(name, row)), "no row's name starts with `{name}`; try --list");
        }
        rows.retain(|row| self.rows.is_empty() || self.rows.iter().any(|name| names(name, row)));
        for row in &mut rows {
            row.metrics.retain(|&metric| !(self.counts && metric == Metric::Time));
            row.contenders.retain(|contender| match contender.side {
                Side::Ours => true,
                Side::Peer => !self.ours && !self.no_peers,
                Side::Hand => !self.ours,
            });
        }
        rows.retain(|row| !row.metrics.is_empty());
        Ok(rows)
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let mut rows: Vec<_> = dispatch::rows().chain(crowd::rows()).chain([tree::row()]).chain(features::rows()).collect();
    rows.sort_by_key(|row| row.name.starts_with("features/"));
    rows.extend(builds::rows());
    if let [row, ops, contenders @ ..] = &options.once[..] {
        return measure::once(&rows, row, ops.parse()?, contenders);
    }
    let rows = options.select(rows)?;
    if options.list {
        for row in &rows {
            println!("{}: {}", row.name, Vec::from_iter(row.contenders.iter().map(|each| each.name)).join("; "));
        }
    } else if options.check {
        for row in rows.iter().filter(|row| !row.is_build()) {
            measure::check(row)?;
            println!("{}: {} contenders agree", row.name, row.contenders.len());
        }
    } else {
        let meter = Meter::new(options.lto, options.rounds.into())?;
        let mut summary = String::new();
        for row in &rows {
            let figures = meter.measure(row)?;
            println!("{}", report::details(row, &figures));
            summary += &report::summary(row, &figures);
        }
        print!("{}{summary}", report::SUMMARY_HEAD);
    }
    Ok(())
}
