//! rust-analyzer completes by expanding twice, once with a marker at the cursor, and comparing the same offset.

/// The expansion up to the first token that is `word`, which is put in place of the `@` in `source`.
fn before(source: &str, word: &str) -> String {
    let expansion = crate::expand(source.replace('@', word).parse().unwrap()).to_string();
    let is_in_string = |end: usize| expansion[..end].replace("\\\"", "").matches('"').count() % 2 == 1;
    let (end, _) = expansion.match_indices(word).find(|&(end, _)| !is_in_string(end)).expect(source);
    expansion[..end].to_owned()
}

#[test]
fn nothing_before_a_half_typed_name_depends_on_it() {
    let machine = |item| {
        format!(
            "machine M(body: &mut Body) {{ events {{ Go }} initial state A {{ {item} }} state B {{ let x: u8 = 0; }} }}"
        )
    };
    let tree =
        |node| format!("tree T(body: &mut Body) {{ selector {{ check body.sees(); timeout 1s {{ {node} }} }} }}");
    let in_machines = [
        "on Go do body.@ => B;",
        "on Go if body.@ => B;",
        "on Go => B { x: body.@ };",
        "when body.@ => B;",
        "after body.@ => B;",
        "enter { body.@ } on Go => B;",
        "on Go => @;",
        "on @ => B;",
    ];
    let in_trees = ["check body.@;", "do body.@;", "run(dt) body.@;", "run(dt) body.go() halt body.@;"];
    for source in in_machines.map(machine).into_iter().chain(in_trees.map(tree)) {
        assert!(before(&source, "typed") == before(&source, "typed_and_marked"), "{source}");
    }
}
