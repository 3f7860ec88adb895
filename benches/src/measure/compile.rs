//! Times cargo on generated crates. They stay in `target/generated`, ready for a profiler.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use charts::Library;
use xshell::{Shell, cmd};

use super::{Figures, PACKAGE, Profile};
use crate::row::{Build, Crate, Job, Metric, Row};

/// A build is stopped after this many seconds, and then has no figures.
const LIMIT: &str = "120";
/// A build is repeated until its rounds have taken about this many seconds.
const BUDGET: f64 = 10.0;

pub fn measure(shell: &Shell, row: &Row, rounds: usize, figures: &mut Figures) -> Result<()> {
    for round in 0..rounds {
        for contender in &row.contenders {
            let Job::Compile(krate) = &contender.job else { bail!("{} has nothing to compile", contender.name) };
            let so_far = figures.median(contender, Metric::BuildTime, Profile::Own);
            if round > 0 && so_far.is_none_or(|seconds| seconds * round as f64 > BUDGET) {
                continue;
            }
            let name = format!("{}-{}", row.name, contender.name).replace(['/', ' '], "-").replace(['!', ','], "");
            let readings = compile(shell, &name, krate)?;
            for (metric, value) in readings.into_iter().flatten() {
                figures.record(contender, metric, Profile::Own, value);
            }
        }
    }
    Ok(())
}

fn compile(shell: &Shell, name: &str, krate: &Crate) -> Result<Option<[(Metric, f64); 3]>> {
    let root = Path::new(PACKAGE).join("target/generated");
    let _directory = shell.push_dir(shell.create_dir(root.join(name))?);
    let empty = shell.create_temp_dir()?;
    let target = if krate.build == Build::Clean { empty.path() } else { &root.join("target") };
    let arguments: &[_] = match krate.build {
        Build::Check => &["check"],
        Build::Release => &["build", "--release"],
        Build::Clean => &["build"],
    };
    let _variables = [shell.push_env("CARGO_TARGET_DIR", target), shell.push_env("CARGO_INCREMENTAL", "0")];

    let dependency = dependency(krate.library);
    let manifest =
        format!("[package]\nname = {name:?}\nedition = \"2024\"\n[workspace]\n[dependencies]\n{dependency}\n");
    shell.write_file("Cargo.toml", manifest)?;
    shell.copy_file(Path::new(PACKAGE).join("Cargo.lock"), "Cargo.lock")?;
    shell.write_file("src/lib.rs", "")?;
    let prepare = if krate.build == Build::Clean { &["fetch"] } else { arguments };
    cmd!(shell, "cargo --quiet {prepare...}").quiet().run()?;

    let module = |(index, chart)| format!("pub mod machine{index} {{\n{}}}\n", krate.library.module(chart));
    let modules: String = (krate.charts)().iter().enumerate().map(module).collect();
    shell.write_file("src/lib.rs", format!("#![allow(warnings)]\n{}{modules}", include_str!("../tally.rs")))?;
    let timed = cmd!(shell, "time -o time.txt -f '%e %U %S %M' timeout {LIMIT} cargo --quiet --offline {arguments...}");
    let output = timed.ignore_status().output()?;
    if output.status.code() == Some(124) {
        eprintln!("{name} was stopped after {LIMIT} s");
        return Ok(None);
    }
    ensure!(output.status.success(), "{name} does not compile:\n{:.3000}", String::from_utf8_lossy(&output.stderr));
    let numbers: Vec<f64> =
        shell.read_file("time.txt")?.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    let [wall, user, system, kibibytes] = numbers[..] else { bail!("`time` is not GNU time") };
    Ok(Some([(Metric::BuildTime, wall), (Metric::BuildCpu, user + system), (Metric::BuildMemory, kibibytes / 1024.0)]))
}

/// The manifest line for a library. A peer's is this package's own, so that the versions are the same.
fn dependency(library: Library) -> String {
    if library == Library::Ours {
        return format!("fsm-runtime = {{ path = {:?} }}", Path::new(PACKAGE).join("../fsm-runtime"));
    }
    let mut optional = include_str!("../../Cargo.toml").lines().filter(|line| line.contains("optional"));
    let line = optional.find(|line| library.is_peer() && line.contains(library.name()));
    line.unwrap_or_default().replace(", optional = true", "")
}
