//! Lists the pages by looking, so that a new one is tested without being registered.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../..").canonicalize()?;
    let docs = root.join("docs");
    println!("cargo::rerun-if-changed={}", docs.display());

    let (out, readme) = (PathBuf::from(env::var("OUT_DIR")?), root.join("README.md"));
    println!("cargo::rerun-if-changed={}", readme.display());
    let text = fs::read_to_string(readme)?;
    let program = text.split("```").find_map(|block| block.strip_prefix("rust")).ok_or("the README has no program")?;
    fs::write(out.join("readme.rs"), program)?;

    let mut files = Vec::new();
    for entry in fs::read_dir(root)?.chain(fs::read_dir(docs).into_iter().flatten()) {
        files.push(entry?.path());
    }
    let mut modules = String::new();
    for page in files.iter().filter(|file| file.extension().is_some_and(|extension| extension == "md")) {
        let name = page.file_stem().unwrap_or_default().to_string_lossy().to_lowercase().replace('-', "_");
        writeln!(modules, "#[doc = include_str!({page:?})] mod r#{name} {{}}")?;
    }
    Ok(fs::write(out.join("pages.rs"), modules)?)
}
