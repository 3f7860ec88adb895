use expect_test::{Expect, expect};

use crate::syntax::{self, ast};

fn assert_lowers(source: &str, expected: Expect) {
    let items = syntax::parse(source.parse().unwrap(), crate::options::read);
    let [(Some(ast::Item::Machine(syntax)), diagnostics)] = items.as_slice() else { panic!("no machine in {source}") };
    let chart = crate::model::machine(syntax, diagnostics);
    assert_eq!(diagnostics.messages(), [""; 0]);
    expected.assert_eq(&super::machine(&chart).to_string());
}

#[test]
fn a_transition_leaves_acts_commits_and_enters() {
    let source = "machine M {
        events { Go }
        initial state Outer { exit f(); state Inner { on Go do g() => Other { x: h() }; } }
        state Other { let x: u8; after 1s do i(); }
    }";
    assert_lowers(
        source,
        expect![[r#"
        start
          Act: build
          Commit: fill
          Enter: tell Outer
          Enter: tell Inner
        Inner: on Go
          Exit: tell Inner
          Exit: tell Outer
          Exit: hook of Outer
          Act: run g()
          Act: supply h()
          Act: build
          Commit: replace
          Enter: tell Other
          Enter: arm rule 1
          Finish: tell changed
        Other: after 1s
          Act: run i()
          Act: rearm
    "#]],
    );
}

#[test]
fn each_route_has_its_own_lines_but_shares_the_actions() {
    let source = "machine M {
        events { Go }
        initial state Home { on Go => Away; }
        state Away { on Go do f() => revert else Home; }
    }";
    assert_lowers(
        source,
        expect![[r#"
        start
          Act: build
          Commit: fill
          Enter: tell Home
        Home: on Go
          Exit: tell Home
          Act: build
          Commit: remember
          Enter: tell Away
          Finish: tell changed
        Away: on Go
          Exit: tell Away (route 0)
          Exit: tell Away (route 1)
          Act: run f()
          Act: build (route 0)
          Act: build (route 1)
          Restore: restore (route 0)
          Restore: prune (route 0)
          Commit: replace (route 1)
          Commit: prune (route 1)
          Enter: below M (route 0)
          Enter: tell Home (route 1)
          Finish: tell changed
    "#]],
    );
}
