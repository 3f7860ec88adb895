//! Writes every contender of every generated workload to `contenders.rs`, which `src/dispatch.rs` includes.

use std::path::Path;
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let with_peers = env::var_os("CARGO_FEATURE_PEERS").is_some();
    let (mut modules, mut table) = (String::new(), String::new());
    // Each row has its own copy of its machines, so that each has one caller and is inlined on its own merits.
    for workload in charts::workloads() {
        let row = workload.name;
        let (driver, step) = if workload.per_call { ("per_call", "send") } else { ("in_loop", "send_all") };
        for library in workload.libraries.iter().filter(|library| with_peers || !library.is_peer()) {
            let module = format!("{row}_{library:?}").replace(['/', '-'], "_").to_lowercase();
            let source = library.module(&workload.chart) + &library.probes(&workload.chart);
            modules += &format!(
                "mod {module} {{
                    {source}
                    #[inline(never)]
                    fn send_all(machine: &mut Machine, tally: &mut Tally, events: &[Event]) -> usize {{
                        crate::harness::feed(machine, tally, events, send)
                    }}
                    pub fn run(ops: usize) -> crate::Sample {{
                        let events = crate::dispatch::script({row:?}, ops, EVENTS);
                        let mut tally = Tally::new();
                        let mut machine = start(&mut tally);
                        let sample = crate::harness::{driver}(&mut machine, &mut tally, &events, {step});
                        sample.ending_on(finish(&machine, &tally)).sized(SIZE)
                    }}
                }}\n"
            );
            table += &format!("({row:?}, charts::Library::{library:?}, {module}::run),\n");
        }
    }
    let source = format!("{modules} pub const ALL: &[(&str, charts::Library, crate::harness::Run)] = &[{table}];");
    println!("cargo::rerun-if-changed=build.rs");
    fs::write(Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join("contenders.rs"), source)
}
