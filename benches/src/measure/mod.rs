//! Takes a row's figures. Every run is a process of its own, so that two builds can take turns.

mod compile;
mod valgrind;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use xshell::{Shell, cmd};

use crate::Sample;
use crate::row::{Contender, Job, Metric, Row};

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

/// A build of this program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Profile {
    /// The one that is running.
    Own,
    Lto,
}

/// Every reading taken for a row, by contender's name.
#[derive(Default)]
pub struct Figures(HashMap<(&'static str, Metric, Profile), Vec<f64>>);

impl Figures {
    pub fn record(&mut self, contender: &Contender, metric: Metric, profile: Profile, value: f64) {
        self.0.entry((contender.name, metric, profile)).or_default().push(value);
    }

    pub fn median(&self, contender: &Contender, metric: Metric, profile: Profile) -> Option<f64> {
        let mut values = self.0.get(&(contender.name, metric, profile))?.clone();
        values.sort_by(f64::total_cmp);
        Some(values[values.len() / 2])
    }
}

pub struct Meter {
    shell: Shell,
    programs: Vec<(Profile, PathBuf)>,
    rounds: usize,
}

impl Meter {
    pub fn new(lto: bool, rounds: usize) -> Result<Self> {
        ensure!(!cfg!(debug_assertions), "a debug build measures nothing useful; add --release");
        let shell = Shell::new()?;
        let mut programs = vec![(Profile::Own, std::env::current_exe()?)];
        shell.change_dir(PACKAGE);
        if lto {
            let features = (!cfg!(feature = "peers")).then_some("--no-default-features");
            cmd!(shell, "cargo build --profile lto --target-dir target {features...}").run()?;
            programs.push((Profile::Lto, Path::new(PACKAGE).join("target/lto").join(env!("CARGO_PKG_NAME"))));
        }
        Ok(Self { shell, programs, rounds })
    }

    pub fn measure(&self, row: &Row) -> Result<Figures> {
        let mut figures = Figures::default();
        if row.is_build() {
            compile::measure(&self.shell, row, self.rounds, &mut figures)?;
            return Ok(figures);
        }
        if row.metrics.contains(&Metric::Time) {
            self.time(row, &mut figures)?;
        }
        for (profile, program) in &self.programs {
            let record = |contender: &Contender, metric, value| figures.record(contender, metric, *profile, value);
            valgrind::measure(&self.shell, program, row, record)?;
        }
        Ok(figures)
    }

    fn time(&self, row: &Row, figures: &mut Figures) -> Result<()> {
        let (row_name, ops) = (&row.name, row.ops.to_string());
        let mut checksums = Vec::new();
        for _ in 0..self.rounds {
            for contender in &row.contenders {
                for (profile, program) in &self.programs {
                    let name = contender.name;
                    let sample = parse(&cmd!(self.shell, "{program} --once {row_name} {ops} {name}").read()?)?;
                    let nanos = sample.elapsed.as_nanos() as f64;
                    figures.record(contender, Metric::Time, *profile, nanos / sample.ops as f64);
                    checksums.push((name, sample.checksum));
                }
            }
        }
        agree(row, &checksums)
    }
}

/// Runs the named contenders in this process, and prints a line for each that [`parse`] reads.
pub fn once(rows: &[Row], row: &str, ops: usize, names: &[String]) -> Result<()> {
    let row = rows.iter().find(|known| known.name == row).context("no such row; try --list")?;
    for name in names {
        let contender = row.contenders.iter().find(|known| known.name == name).context("no such contender")?;
        let Sample { elapsed, ops, size, checksum } = run(contender, ops)?;
        println!("{} ns {ops} operations {size} bytes {checksum} checksum", elapsed.as_nanos());
    }
    Ok(())
}

fn parse(line: &str) -> Result<Sample> {
    let numbers: Vec<u64> = line.split(' ').step_by(2).map(str::parse).collect::<Result<_, _>>()?;
    let [nanos, ops, size, checksum] = numbers[..] else { bail!("`{line}` is not a sample") };
    Ok(Sample { elapsed: std::time::Duration::from_nanos(nanos), ops: ops as usize, size: size as usize, checksum })
}

fn run(contender: &Contender, ops: usize) -> Result<Sample> {
    let Job::Run(run) = contender.job else { bail!("a build row has nothing to run") };
    Ok(run(ops))
}

/// Compares checksums after runs of several lengths, since a machine with no actions shows only its last state.
pub fn check(row: &Row) -> Result<()> {
    [5, 42, 1001, row.ops / 10].into_iter().try_for_each(|ops| {
        let checksums = row.contenders.iter().map(|contender| Ok((contender.name, run(contender, ops)?.checksum)));
        agree(row, &checksums.collect::<Result<Vec<_>>>()?)
    })
}

fn agree(row: &Row, checksums: &[(&str, u64)]) -> Result<()> {
    let same = checksums.windows(2).all(|pair| pair[0].1 == pair[1].1);
    ensure!(same, "the checksums of {} differ: {checksums:x?}", row.name);
    Ok(())
}
