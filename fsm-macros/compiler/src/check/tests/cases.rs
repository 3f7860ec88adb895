//! What random charts do not hold: declared guards, rich patterns, certain raises, zero times and great size.

use super::{findings, findings_within};

/// Whether the last of `rules` is reported as shadowed, and no other is.
fn is_shadowed(rules: &str) -> bool {
    let messages = findings(&format!(
        "#[fsm(allow(unused))] machine M(c: &mut C) {{
            events {{ Go, Key(char), Set(bool), Pair(u8, u8), Turn {{ side: Side }} }}
            guard a = c.a();
            guard b = c.b();
            guard both = a && b;
            guard above(limit: u8) = c.level() > limit;
            state Only {{ {rules} }}
        }}"
    ));
    assert!(messages.len() <= 1 && messages.iter().all(|message| message.contains("never fires")), "{messages:?}");
    !messages.is_empty()
}

#[test]
fn guards_are_compared_as_formulas() {
    for rules in [
        "on Go if a; on Go if a && b;",
        "on Go if a; on Go if !a; on Go if b;",
        "on Go if a; on Go if both;",
        "on Go if !both; on Go if !b;",
        "on Go if above(1); on Go if above(1);",
        "when c.x > 1; when c.x > 1 && a;",
        "on Go if a && !a;",
    ] {
        assert!(is_shadowed(rules), "{rules}");
    }
}

#[test]
fn guards_that_may_differ_do_not_shadow() {
    for rules in [
        "on Go if a && b; on Go if a;",
        "on Go if above(2); on Go if above(1);",
        "on Go if c.flip(); on Go if c.flip();",
        "on Go if above(c.roll()); on Go if above(c.roll());",
        "on Pair(n, _) if n > 1; on Pair(_, n) if n > 1;",
        "when let Some(x) = c.next && x > 1; when let Some(x) = c.last && x > 1;",
        "on Go if false; on Go if false;",
        "after 1s if a; after 1s if a;",
    ] {
        assert!(!is_shadowed(rules), "{rules}");
    }
}

#[test]
fn patterns_are_compared_part_by_part() {
    for (rules, expected) in [
        ("on Key('a' | 'b'); on Key('a');", true),
        ("on Key('a'); on Key('a' | 'b');", false),
        ("on Set(true); on Set(false); on Set;", true),
        ("on Pair(1, _); on Pair(0x1, 2);", true),
        ("on Pair(1, ..); on Pair(.., 1);", false),
        ("on Pair(0..=9, _); on Pair(0..=9, 1);", true),
        ("on Pair(LOW, _); on Pair(HIGH, _);", false),
        ("on Turn { side: Side::Left }; on Turn { side: s @ Side::Left };", true),
        ("on Turn { side: Side::Left }; on Turn { side: Side::Right }; on Turn;", false),
    ] {
        assert_eq!(is_shadowed(rules), expected, "{rules}");
    }
}

#[test]
fn one_payload_matches_two_constants_but_never_two_variants() {
    let fails = |one: &str, other: &str| {
        !findings(&format!(
            "#[fsm(allow(dead_end))] machine M {{
                events {{ Go(Side) }}
                assert never in(B) && in(D);
                parallel state P {{
                    state L {{ initial state A {{ on Go({one}) if in(C) => B; }} state B; }}
                    state R {{ initial state C {{ on Go({other}) if in(A) => D; }} state D; }}
                }}
            }}"
        ))
        .is_empty()
    };
    assert!(!fails("Side::Left", "Side::Right"));
    assert!(fails("Side::LEFT", "Side::PORT"));
    assert!(fails("Side::Left", "_"));
}

/// Checks that the body is refused as endless or not, both with and without a search of whole configurations.
fn assert_endless(body: &str, expected: bool) {
    let source =
        format!("#[fsm(allow(unused, dead_end), queue = 2)] machine M {{ events {{ Go, Ping, Pong }} {body} }}");
    for messages in [findings(&source), findings_within(&source, 0)] {
        assert_eq!(messages.len(), usize::from(expected), "{body}: {messages:?}");
    }
}

#[test]
fn a_call_that_cannot_return_is_refused_once() {
    for body in [
        "initial state A { always => B; } state B { always => A; }",
        "initial state A { on Go => B; } state B { always do f(); }",
        "initial state A { after 0s => B; } state B { after 0ms => A; }",
        "state A { on Go do raise!(Ping); on Ping do raise!(Go); }",
        "initial state A { on Go => B; } state B { enter { raise!(Ping) } on Ping => B; }",
        "initial state A { on Go => B; } state B { enter { if f() { g() } raise!(Ping) } on Ping => B; }",
        "state A { on Go do raise!(Ping), raise!(Ping), raise!(Ping); ignore Ping; }",
        "state A { on Go do raise!(Go), raise!(Go); }",
        "state A { done => A; initial state B { always => C; } final state C; }",
    ] {
        assert_endless(body, true);
    }
}

#[test]
fn a_cycle_with_a_way_out_is_accepted() {
    for body in [
        "initial state A { always => B; } state B { always if f() => A; }",
        "initial state A { always => B; } state B { always if f() => C; always => A; } state C;",
        "initial state A { after 0s => B; } state B { after 1ms => A; }",
        "initial state A { otherwise => B; } state B { otherwise => A; }",
        "state A { on Go do { if f() { raise!(Go) } }; }",
        "state A { on Go do { if f() { return; } raise!(Go) }; }",
        "state A { on Go do { for _ in f() { raise!(Ping) } }; on Ping do raise!(Pong), raise!(Pong); }",
        "validate = f(); initial state A { always => B; } state B { always => A; }",
    ] {
        assert_endless(body, false);
    }
}

/// Independent switches, which have two to the power of `count` configurations.
fn switches(count: usize, extra: &str) -> String {
    let events: String = (0..count).map(|n| format!("E{n},")).collect();
    let region = |n| {
        format!("state R{n} {{ initial state Off{n} {{ on E{n} => On{n}; }} state On{n} {{ on E{n} => Off{n}; }} }}")
    };
    let regions: String = (0..count).map(region).collect();
    format!("machine M {{ events {{ {events} }} parallel state All {{ {regions} }} {extra} }}")
}

#[test]
fn a_product_of_regions_too_large_to_search_is_still_checked() {
    assert_eq!(findings(&switches(40, "")), [""; 0]);
    let messages = findings(&switches(300, "").replace("=> On7;", "=> Off7;"));
    assert!(messages[0].starts_with("`On7` is never entered"), "{messages:?}");
}

#[test]
fn an_assert_that_is_not_decided_is_an_error() {
    for claim in ["never in(On0) && in(Off0)", "can_reach On0"] {
        let messages = findings_within(&switches(20, &format!("assert {claim};")), 5_000);
        assert!(matches!(messages.as_slice(), [only] if only.contains("not decided")), "{messages:?}");
    }
}

#[test]
fn a_near_violation_is_found_even_if_the_search_is_cut_short() {
    let messages = findings_within(&switches(20, "assert never in(On0) && in(On1);"), 5_000);
    assert!(messages[0].starts_with("this assert fails"), "{messages:?}");
}

#[test]
fn the_ways_to_reject_deferred_events_do_not_multiply() {
    let source = "machine M {
        events { Go, Job }
        validate = f();
        assert can_reach A;
        initial state A { defer Job; on Go => B; }
        state B { on Job if g() => A; on Job if h() => A; on Job if i() => A; }
    }";
    assert_eq!(findings_within(source, 5_000), [""; 0]);
}

#[test]
fn a_move_cannot_take_what_a_revert_expects_below_a_history() {
    let machine = |back: &str| {
        findings(&format!(
            "machine M {{
                events {{ Go, Back, Leave }}
                initial state Game {{
                    on Back => Menu;
                    initial state Level {{ state Area {{ state Room {{ let key: u8 = 0; on Leave do drop(key) => move Map; }} }} }}
                    state Map {{ on Go => Level; }}
                }}
                state Menu {{ on Go => history Level; on Back => {back}; }}
            }}"
        ))
    };
    assert_eq!(machine("Game"), [""; 0]);
    let messages = machine("revert");
    assert!(matches!(&messages[..], [only] if only.contains("a `revert` into `Level` must restore")), "{messages:?}");
}

#[test]
fn the_else_of_a_try_beats_a_later_region_even_when_the_try_succeeds() {
    for rule in ["on Go try f() => B else _ => Out;", "on Go try f() else _ => Out; when g() => B;"] {
        let messages = findings(&format!(
            "#[fsm(allow(dead_end))] machine M {{
                events {{ Go }}
                initial parallel state P {{
                    state L {{ initial state A {{ {rule} }} state B; }}
                    state R {{ initial state C {{ on Go if in(A) => D; }} state D; }}
                }}
                state Out;
            }}"
        ));
        assert!(matches!(&messages[..], [only] if only.starts_with("`D` is never entered")), "{messages:?}");
    }
}

#[test]
fn an_assert_sees_the_rule_that_the_else_of_a_try_beats() {
    let messages = findings(
        "#[fsm(allow(dead_end, unreachable))] machine M {
            events { Go }
            assert never in(B) && in(C);
            initial parallel state P {
                state L { initial state A { on Go try f() => B else _ => Out; } state B; }
                state R { initial state C { on Go => D; } state D; }
            }
            state Out;
        }",
    );
    assert!(matches!(&messages[..], [only] if only.starts_with("this assert fails")), "{messages:?}");
}

#[test]
fn a_revert_may_find_other_states_once_history_has_taken_their_fields() {
    let fails = |field: &str| {
        let messages = findings(&format!(
            "#[fsm(allow(dead_end))] machine M {{
                events {{ Go, Back, Next }}
                assert never in(Two) && in(Third);
                parallel state All {{
                    state Game {{
                        initial state Play {{
                            on Back if in(Second) => revert else Menu;
                            initial state One {{ {field} on Go if in(First) => Menu; on Next if in(Second) => Two; }}
                            state Two;
                        }}
                        state Menu {{ on Go if in(Second) => history Play; on Back if in(Third) => revert; }}
                    }}
                    state Round {{
                        initial state First {{ on Next if in(Menu) => Second; }}
                        state Second {{ on Next if in(Menu) => Third; }}
                        state Third;
                    }}
                }}
            }}"
        ));
        messages.iter().any(|message| message.starts_with("this assert fails"))
    };
    assert!(fails("let x: u8 = 0;"));
    assert!(!fails(""));
}

#[test]
fn a_period_of_zero_is_refused_however_it_is_written() {
    for period in ["0", "0.0", "0.0s", "0f32"] {
        let messages = findings(&format!("#[fsm(time = f32)] machine M {{ state A {{ every {period} do f(); }} }}"));
        assert!(matches!(&messages[..], [only] if only.starts_with("a period of zero")), "{period}: {messages:?}");
    }
}

#[test]
fn the_search_pays_for_guards_that_are_hard_to_compare() {
    let keys = |range: std::ops::Range<u32>| range.map(|key| key.to_string()).collect::<Vec<_>>().join(" | ");
    let source = format!(
        "machine M {{ events {{ Key(u32) }} assert can_reach A; state A {{ on Key({}); on Key({}); on Key; }} }}",
        keys(0..100),
        keys(50..150)
    );
    assert!(matches!(&findings_within(&source, 100)[..], [only] if only.contains("not decided")));
    assert_eq!(findings(&source), [""; 0]);
}

#[test]
fn the_else_of_a_try_beats_a_later_region_even_with_nowhere_to_return_to() {
    let messages = findings(
        "#[fsm(allow(dead_end), revert_depth = 1)] machine M {
            events { Go, Next }
            initial state Start { on Go => A; }
            parallel state P {
                state L { state A { on Go try f() else _ => revert; } }
                state R { initial state X { on Next => Y; } state Y { on Go => Z; on Next => revert; } state Z; }
            }
        }",
    );
    assert!(matches!(&messages[..], [only] if only.starts_with("`Z` is never entered")), "{messages:?}");
}

#[test]
fn history_takes_nothing_from_a_revert_once_the_state_is_entered_afresh() {
    let source = "machine M {
        events { Go, Back }
        assert can_reach Full;
        when in(Full) && f() => Other;
        initial state Group {
            initial state Full { let x: u8 = 0; }
            state Other { on Go => deep history Group; on Back => revert; }
        }
    }";
    assert_eq!(findings(source), [""; 0]);
}
