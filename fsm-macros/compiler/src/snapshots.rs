//! The expansions that the manual shows. `UPDATE_EXPECT=1 cargo test -p fsm-compiler` rewrites them.

use std::fs;
use std::path::Path;

/// Compares what the `fsm!` calls in `source` expand to with the file `snapshot`.
fn assert_expands(source: &str, snapshot: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let items = syn::parse_file(&fs::read_to_string(root.join(source)).unwrap()).unwrap().items;
    let calls = items.into_iter().filter_map(|item| match item {
        syn::Item::Macro(call) if call.mac.path.is_ident("fsm") => Some(call.mac.tokens),
        _ => None,
    });
    let expansion = prettyplease::unparse(&syn::parse2(calls.map(crate::expand).collect()).unwrap());
    expect_test::expect_file![root.join("tests/expansions").join(snapshot)].assert_eq(&expansion);
}

#[test]
fn the_minimal_machine_expands_as_shown() {
    assert_expands("tests/expansions/minimal.rs", "minimal.expanded.rs");
}

#[test]
fn the_monster_expands_as_shown() {
    assert_expands("examples/monster.rs", "monster.expanded.rs");
}
