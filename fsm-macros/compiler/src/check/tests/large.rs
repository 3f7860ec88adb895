//! Machines of many shapes, each with thousands of states.

use super::findings;
use crate::limits;

fn each(count: usize, text: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|n| text(n, (n + 1) % count)).collect()
}

/// A ring of states, each with `body`. In it, `{n}` is the state's number and `{next}` is the next one's.
fn ring(count: usize, body: &str) -> String {
    let state = |n: usize, next: usize| {
        let body = body.replace("{n}", &n.to_string()).replace("{next}", &next.to_string());
        format!("state S{n} {{ {body} }}")
    };
    format!("initial {}", each(count, state))
}

/// The bodies of valid machines that have about `size` states.
fn shapes(size: usize) -> Vec<(&'static str, String)> {
    let switch = |n, _| {
        format!("state R{n} {{ initial state A{n} {{ on Go => B{n}; }} state B{n} {{ always if c.f() => A{n}; }} }}")
    };
    let hub = each(size, |n, _| format!("on Key({n}) => S{n};"));
    let declared = each(size, |n, _| format!("guard ready{n} = c.x > {n}; action work{n} {{ c.f() }}"));
    vec![
        ("events", ring(size, "on Go if c.f() => S{next}; on Go => S0; on Key(1) => S0; ignore _;")),
        ("frames", ring(size, "when c.x > 1 && in(S{n}) => S0; when c.f() => S{next}; after 1s => S{next};")),
        ("always", ring(size, "always if c.f() => S{next};")),
        ("raises", ring(size, "enter { if c.f() { raise!(Go) } } on Go => S{next}; defer Key;")),
        ("reverts", ring(size, "on Go => S{next}; on Key => revert else S0;")),
        ("moves", ring(size, "let x: u8 = 0; on Go => move S{next} { x: x + 1 };")),
        ("history", ring(size / 3, "on Key => history S{next}; initial state A{n} { on Go => B{n}; } state B{n};")),
        ("done", ring(size / 3, "done => S{next}; initial state A{n} { on Go => B{n}; } final state B{n};")),
        ("regions", format!("parallel state All {{ {} }}", each(size / 3, switch))),
        ("hub", hub + &ring(size, "")),
        ("declared", declared + &ring(size, "guard own = ready{n}; on Go if own do work{n}, rest{n}(c) => S{next};")),
        (
            "unhandled",
            format!("#[fsm(deny(unhandled))] state All {{ {} }}", ring(size, "on Go => S{next}; ignore Key;")),
        ),
        ("assert", format!("assert can_reach S0; {}", ring(size, "on Go => S{next};"))),
    ]
}

fn machine(body: &str) -> String {
    format!("#[fsm(allow(unused))] machine M(c: &mut C) {{ events {{ Go, Key(u32) }} {body} }}")
}

/// A stage that recursed along the states would overflow the stack here.
#[test]
fn a_large_machine_of_any_shape_is_accepted() {
    for (name, body) in shapes(3_000) {
        assert_eq!(findings(&machine(&body)), [""; 0], "{name}");
    }
}

#[test]
fn one_fault_is_found_among_ten_thousand_states() {
    let body = ring(10_000, "on Go => S{next};").replace("on Go => S9999;", "on Go => S0;");
    let messages = findings(&machine(&body));
    assert!(matches!(messages.as_slice(), [only] if only.starts_with("`S9999` is never entered")), "{messages:?}");
}

#[test]
fn only_the_first_errors_and_warnings_are_shown() {
    let dead_ends = each(500, |n, _| format!("on Key({n}) => D{n};"));
    let states = each(500, |n, _| format!("state D{n}; state U{n};"));
    let messages = findings(&machine(&format!("initial state Hub {{ {dead_ends} }} {states}")));
    let [errors, warnings] = messages.chunks(limits::MESSAGES + 1).collect::<Vec<_>>()[..] else {
        panic!("{messages:?}")
    };
    assert!(errors[limits::MESSAGES].starts_with("there are more errors"));
    assert!(warnings[limits::MESSAGES].starts_with("there are more warnings"));
}
