//! Declares random trees, for the real macro to compile.
//!
//! `FSM_SEED=1000 FSM_TREES=500 cargo test -p fsm-trees` runs other trees, and more of them.

#[path = "reference/print.rs"]
mod print;
#[path = "reference/shape.rs"]
mod shape;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

fn setting(name: &str, default: u64) -> Result<u64, Box<dyn Error>> {
    println!("cargo::rerun-if-env-changed={name}");
    Ok(env::var(name).map_or(Ok(default), |text| text.parse())?)
}

fn main() -> Result<(), Box<dyn Error>> {
    let (first, count) = (setting("FSM_SEED", 0)?, setting("FSM_TREES", 90)?);
    let (mut modules, mut calls) = (String::new(), String::new());
    for seed in first..first + count {
        let declarations = print::declarations(&shape::Node::random(seed), seed);
        modules += &format!("mod seed_{seed} {{\nuse super::*;\nfsm! {{\n{declarations}}}\nsubject!(Tree0);\n}}\n");
        calls += &format!("agrees::<seed_{seed}::Tree0>({seed}, {declarations:?});\n");
    }
    let source = format!("{modules}fn check_all() {{\n{calls}}}\n");
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("random.rs"), source)?)
}
