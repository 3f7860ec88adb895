//! The figures that do not depend on the machine's load. Valgrind also counts the allocations, because a counting
//! allocator would slow down the contenders that allocate.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

use super::{agree, parse};
use crate::row::{Contender, Metric, Row};

const OPS: u32 = 20_000;

pub fn measure(
    shell: &Shell,
    program: &Path,
    row: &Row,
    mut record: impl FnMut(&Contender, Metric, f64),
) -> Result<()> {
    let scratch = shell.create_temp_dir()?;
    let (out, row_name) = (scratch.path().join("out"), &row.name);
    let mut checksums = Vec::new();
    if row.metrics.contains(&Metric::Instructions) {
        let symbols = cmd!(shell, "nm --print-size {program}").read()?;
        let mut names = symbols.lines().filter_map(|line| line.rsplit(' ').next());
        let measured = names.find(|name| name.contains("7harness8measured")).context("the program is stripped")?;
        let contenders = row.contenders.iter().map(|contender| contender.name);
        let samples = cmd!(shell, "valgrind --quiet --tool=callgrind --demangle=no --compress-strings=no")
            .args([format!("--toggle-collect={measured}"), format!("--dump-after={measured}")])
            .arg(format!("--callgrind-out-file={}", out.display()))
            .arg(program)
            .args(["--once", row_name, &OPS.to_string()])
            .args(contenders)
            .read()?;
        for ((contender, sample), part) in row.contenders.iter().zip(samples.lines()).zip(1..) {
            let (sample, profile) = (parse(sample)?, shell.read_file(out.with_extension(format!("{part}")))?);
            record(contender, Metric::Instructions, number_after(&profile, "totals:")? / sample.ops as f64);
            record(contender, Metric::Allocations, allocations(&profile) / sample.ops as f64);
            record(contender, Metric::Size, sample.size as f64);
            if row.metrics.contains(&Metric::Code) {
                record(contender, Metric::Code, code_bytes(shell, program, &symbols, &profile)?);
            }
            checksums.push((contender.name, sample.checksum));
        }
    }
    for contender in row.contenders.iter().filter(|_| row.metrics.contains(&Metric::Heap)) {
        let name = contender.name;
        let output = cmd!(shell, "valgrind --tool=massif --peak-inaccuracy=0 --massif-out-file={out}")
            .args(["--quiet".as_ref(), program])
            .args(["--once", row_name, &OPS.to_string(), name])
            .read()?;
        let (sample, snapshots) = (parse(&output)?, shell.read_file(&out)?);
        let peak = snapshots.lines().filter_map(|line| number_after(line, "mem_heap_B=").ok()).fold(0.0, f64::max);
        record(contender, Metric::Heap, peak / sample.ops as f64);
        checksums.push((name, sample.checksum));
    }
    agree(row, &checksums)
}

fn number_after(text: &str, label: &str) -> Result<f64> {
    let number = text.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(number.with_context(|| format!("valgrind gave no `{label}`"))?.parse()?)
}

/// The callee and the number of calls, for each place that made a call.
fn calls(profile: &str) -> impl Iterator<Item = (&str, f64)> {
    let sites = profile.split("\ncfn=").skip(1);
    sites.filter_map(|site| Some((site.lines().next()?, number_after(site, "calls=").ok()?)))
}

fn allocations(profile: &str) -> f64 {
    let allocators =
        calls(profile).filter(|(callee, _)| ["malloc", "calloc", "realloc", "posix_memalign"].contains(callee));
    allocators.fold(0.0, |total, (_, count)| total + count)
}

/// The size of the functions that run for every event, and of all that they lead to by name, apart from panics.
fn code_bytes(shell: &Shell, program: &Path, symbols: &str, profile: &str) -> Result<f64> {
    let every_time = calls(profile).filter(|&(_, count)| count >= f64::from(OPS));
    let mut pending: Vec<_> = every_time.map(|(callee, _)| callee.to_owned()).collect();
    let (mut seen, mut total) = (BTreeSet::new(), 0);
    while let Some(function) = pending.pop() {
        if function.contains("9panicking") || !seen.insert(function.clone()) {
            continue;
        }
        let fields =
            symbols.lines().map(|line| Vec::from_iter(line.split(' '))).find(|line| line.last() == Some(&&*function));
        let Some([_, size, "t" | "T", _]) = fields.as_deref() else { continue };
        total += u32::from_str_radix(size, 16)?;
        let listing = cmd!(shell, "objdump --disassemble={function} {program}").read()?;
        pending.extend(listing.split('<').filter_map(|rest| Some(rest.split_once('>')?.0.to_owned())));
    }
    Ok(total.into())
}
