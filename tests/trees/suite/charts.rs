//! A tree as data, as a path and as a diagram.

use fsm_runtime::{Charted, fsm};

use crate::actor::{Actor, FRAME};

fsm! {
    /// Keeps watch.
    tree Sentry(me: &mut Actor) {
        selector {
            /// Only by night.
            while !me.is("day") {
                parallel all {
                    run(_) me.work("look") halt me.say("blink");
                    wait 200ms;
                }
            }
            check !me.is("awake");
        }
    }
}

#[test]
fn the_chart_lists_each_node_as_it_was_written() {
    let nodes: Vec<_> = Sentry::chart().states().map(|node| (node.name, node.parent, node.last, node.doc)).collect();
    let expected = [
        ("Sentry", None, 6, "Keeps watch."),
        ("selector", Some(0), 6, ""),
        ("while !me.is(\"day\")", Some(1), 5, "Only by night."),
        ("parallel all", Some(2), 5, ""),
        ("run(_) me.work(\"look\")", Some(3), 4, ""),
        ("wait 200ms", Some(3), 5, ""),
        ("check !me.is(\"awake\")", Some(1), 6, ""),
    ];
    assert_eq!(nodes, expected);
}

#[test]
fn the_path_follows_the_running_nodes() {
    let (mut sentry, mut me) = (Sentry::new(), Actor::default());
    assert_eq!(sentry.path().to_string(), "");
    sentry.update(&mut me, FRAME);
    let outer = r#"selector > while !me.is("day") > parallel all"#;
    assert_eq!(sentry.path().to_string(), format!(r#"{outer} > (run(_) me.work("look"), wait 200ms)"#));
    sentry.update(&mut me, FRAME);
    assert_eq!(sentry.active().collect::<Vec<_>>(), [0, 1, 2, 3, 4]);
    sentry.stop(&mut me);
    assert_eq!(sentry.active().count(), 0);
}

#[test]
fn diagrams_join_each_node_to_its_parent_and_mark_the_running_ones() {
    let mut sentry = Sentry::new();
    sentry.update(&mut Actor::default(), FRAME * 2);
    let mermaid = Sentry::mermaid().marking(&sentry).to_string();
    assert!(mermaid.starts_with("flowchart TD\n  s0(\"Sentry\")\n  s0 --> s1(\"selector\")\n"), "{mermaid}");
    assert!(mermaid.contains("s3 --> s5(\"wait 200ms\")"), "{mermaid}");
    assert!(mermaid.contains("style s4 ") && !mermaid.contains("style s5 "), "{mermaid}");
    let dot = Sentry::dot().to_string();
    assert!(dot.contains(r#"s6 [label="check !me.is(\"awake\")"]"#) && dot.contains("s1 -> s6;"), "{dot}");
}

#[test]
#[expect(clippy::op_ref, reason = "a guard that starts with `&` is what is tested")]
fn a_node_keeps_its_keyword_apart_from_a_prefix_operator() {
    fsm! {
        tree Prefixes(on: &bool, n: &u32, x: f32, time: &std::time::Duration, status: &fsm_runtime::Status) {
            check *on;
            check -x > 0.0;
            check &x == &1.0;
            check (x + 1.0) > 2.0;
            wait *time;
            repeat *n { run *status; }
            timeout *time { run(_) *status; }
        }
    }
    let names: Vec<_> = Prefixes::chart().states().skip(2).map(|node| node.name).collect();
    let expected = [
        "check *on",
        "check -x > 0.0",
        "check &x == &1.0",
        "check (x + 1.0) > 2.0",
        "wait *time",
        "repeat *n",
        "run *status",
        "timeout *time",
        "run(_) *status",
    ];
    assert_eq!(names, expected);
}

#[test]
fn a_macro_argument_keeps_its_parentheses_in_a_node() {
    macro_rules! declare {
        ($sum:expr) => {
            fsm! {
                tree Sums {
                    check $sum * 2 > 5;
                    retry $sum { check 2 * $sum > 5; }
                }
            }
        };
    }
    declare!(1 + 2);
    let names: Vec<_> = Sums::chart().states().skip(2).map(|node| node.name).collect();
    assert_eq!(names, ["check (1 + 2) * 2 > 5", "retry 1 + 2", "check 2 * (1 + 2) > 5"]);
}
