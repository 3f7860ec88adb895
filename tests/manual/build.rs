//! Lists the pages by looking, so that a new one is tested without being registered.

use std::error::Error;
use std::fmt::Write;
use std::path::Path;
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let docs = root.join("docs");
    println!("cargo::rerun-if-changed={}", docs.display());

    let mut files = Vec::new();
    for entry in fs::read_dir(root)?.chain(fs::read_dir(docs).into_iter().flatten()) {
        files.push(entry?.path());
    }
    let mut modules = String::new();
    for page in files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        writeln!(modules, "#[doc = include_str!({page:?})] mod r#{name} {{}}")?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("pages.rs"), modules)?)
}
