//! What users read when they make a mistake. `TRYBUILD=overwrite cargo test --test diagnostics` records new messages.

#[test]
fn each_mistake_is_reported_once_at_its_token() {
    trybuild::TestCases::new().compile_fail("tests/ui/*.rs");
}

#[rustversion::attr(not(stable(1.95)), ignore = "these quote the wording of rustc 1.95")]
#[test]
fn rustc_reports_a_mistake_inside_the_users_own_code() {
    trybuild::TestCases::new().compile_fail("tests/ui/rustc/*.rs");
}

#[test]
fn the_unsafe_crossing_is_the_example_without_one_guard() {
    let declaration = |source: &'static str| &source[source.find("fsm! {").unwrap()..source.find("\n}\n").unwrap()];
    let example = declaration(include_str!("../examples/crossing.rs"));
    let copy = declaration(include_str!("ui/crossing_without_a_guard.rs"));
    assert_eq!(example.replace("if is_clear => MainGreen", "=> MainGreen"), copy);
}
