//! The runtime's core stands alone.

use std::fs;

#[test]
fn the_core_names_no_optional_part() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/fsm-runtime/src/core")).unwrap();
    let sources: Vec<String> = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    assert!(sources.len() > 10);
    for line in sources.iter().flat_map(|source| source.lines()).filter(|line| !line.trim_start().starts_with("//")) {
        // The `drive!` macro runs in the user's crate, and reaches the core through its public paths.
        let line = line.replace("$crate::", "");
        assert!(!line.contains("crate::") && !line.contains("super::super"), "{line}");
    }
}
