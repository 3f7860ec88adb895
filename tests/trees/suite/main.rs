//! Behaviour trees, `use` and blends, as a user meets them.

#[path = "../../saving/fixture_files.rs"]
mod fixture_files;
#[path = "../reference/interpreter.rs"]
mod interpreter;
#[path = "../reference/shape.rs"]
mod shape;
#[path = "../reference/world.rs"]
mod world;

mod actor;
mod blends;
mod charts;
mod deadlines;
mod declarations;
mod fixtures;
mod nested;
mod nodes;
mod random;
mod saving;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");
