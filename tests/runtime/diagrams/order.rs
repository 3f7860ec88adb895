//! Competing rules are numbered.

use fsm_runtime::{Charted, fsm};

/// The texts of the rules, from the Mermaid diagram of a machine whose rules are all arrows or all notes.
fn labels<M: Charted>() -> Vec<String> {
    let text = M::mermaid().to_string().replace("#39;", "'").replace("#95;", "_").replace("#124;", "|");
    text.lines().filter_map(|line| Some(line.split_once(" : ")?.1.to_owned())).collect()
}

#[test]
fn each_list_of_competing_rules_has_its_own_count() {
    fsm! {
        machine Lists(a: bool, b: bool) {
            #[allow(dead_code)]
            events { Go, Halt, Alone }
            initial state A {
                when a => B;
                on Go if a => B;
                on Halt if a => B;
                on Alone => B;
                on Go => A;
                on Halt => A;
                otherwise => A;
                after 1s if a => B;
                after 1000ms if b => A;
                every 3s if b => B;
            }
            state B {
                when a => A;
                always if a => A;
                always if b => A;
            }
        }
    }
    let expected = [
        "(1) when a",
        "(1) on Go if a",
        "(1) on Halt if a",
        "on Alone",
        "(2) on Go",
        "(2) on Halt",
        "(2) otherwise",
        "(1) after 1s if a",
        "(2) after 1000ms if b",
        "every 3s if b",
        "when a",
        "(1) always if a",
        "(2) always if b",
    ];
    assert_eq!(labels::<Lists>(), expected);
    let dot = Lists::dot().to_string();
    assert!(expected.iter().all(|label| dot.contains(&format!("label=\"{label}\""))), "{dot}");
}

#[test]
fn a_rule_for_several_events_joins_their_counts() {
    fsm! {
        machine Joined(a: bool) {
            #[allow(dead_code)]
            events { Go, Halt, Other }
            state A {
                ignore Go if a;
                ignore Halt if a;
                ignore Go | Halt;
                ignore _;
            }
        }
    }
    assert_eq!(
        labels::<Joined>(),
        ["(1) ignore Go if a", "(2) ignore Halt if a", "(3) ignore Go | Halt", "(4) ignore _"]
    );
}

#[test]
fn patterns_that_exclude_each_other_are_not_numbered() {
    fsm! {
        machine Keys {
            #[allow(dead_code)]
            events { Key(char), Flag(bool), Size(u8) }
            state A {
                on Key('a') => A;
                on Key('b') => A;
                on Flag(true) => A;
                on Flag(false) => A;
                on Size(3) => A;
                on Size(1..=5) => A;
            }
        }
    }
    let expected =
        ["on Key('a')", "on Key('b')", "on Flag(true)", "on Flag(false)", "(1) on Size(3)", "(2) on Size(1..=5)"];
    assert_eq!(labels::<Keys>(), expected);
}
