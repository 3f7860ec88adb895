//! What an `assert` must not take for granted, and what it must decide although queues and the revert memory vary.

use super::findings;

#[derive(Debug, PartialEq)]
enum Verdict {
    Holds,
    Fails,
}
use Verdict::{Fails, Holds};

fn verdict(body: &str) -> Verdict {
    let source = format!("#[fsm(allow(unused, dead_end, unreachable, shadowed))] machine M(c: &mut C) {{ {body} }}");
    match findings(&source).as_slice() {
        [] => Holds,
        [only] if only.starts_with("this assert fails") => Fails,
        others => panic!("{others:?}\n{source}"),
    }
}

/// Whether `actions` are known to raise `Kick` exactly once, and then `Check`.
fn kicks_once(actions: &str) -> bool {
    let body = format!(
        "events {{ Go, Kick, Check }}
        assert never in(Boom);
        action kick(n: u8) {{ raise!(Kick) }}
        action kick_twice {{ kick(1); kick(2) }}
        initial state Home {{ on Go do {actions}, raise!(Check) => Waiting; }}
        state Waiting {{ on Kick => Kicked; on Check => Boom; }}
        state Kicked {{ on Kick => Boom; on Check => Over; }}
        state Over {{ }}
        state Boom;"
    );
    verdict(&body) == Holds
}

#[test]
fn a_raise_that_is_plain_to_see_is_certain() {
    for actions in [
        "raise!(Kick)",
        "kick(1)",
        "{ c.work(); { kick(1); } }",
        "{ for _ in 0..2 { c.work() } raise!(Kick) }",
        "{ match c.f() { 1 | 2 => c.g(), _ if c.a || c.b => c.h(), _ => {} } raise!(Kick) }",
        "{ let both = c.a | c.b; raise!(Kick); println!(\"{both}\"); return }",
        "println!(), raise!(Kick)",
    ] {
        assert!(kicks_once(actions), "{actions}");
    }
}

#[test]
fn a_raise_that_rust_may_skip_or_repeat_is_not() {
    for actions in [
        "twice!(raise!(Kick))",
        "raise!(Kick), twice!(kick(1))",
        "kick_twice",
        "c.each(move || raise!(Kick))",
        "kick(match c.target { Some(n) => n, None => return })",
        "{ assert!(c.a); raise!(Kick) }",
        "{ macro_rules! again { () => { raise!(Kick) } } raise!(Kick); again!(); }",
        "raise!(Kick), c.each(#[inline] |_| raise!(Kick))",
        "{ #[cfg(unix)] raise!(Kick); }",
        "{ 'early: { if c.a { break 'early } raise!(Kick) } }",
        "{ _ = async { raise!(Kick) }; }",
    ] {
        assert!(!kicks_once(actions), "{actions}");
    }
}

#[test]
fn a_value_raises_only_on_the_route_that_takes_it() {
    let body = |target: &str| {
        format!(
            "events {{ Go, Kick, Check }}
            assert never in(Boom);
            parallel state All {{
                state Left {{
                    initial state Play {{ on Go => Away; initial state A {{ state A1; }} state B; }}
                    state Away {{ on Go if in(Calm) do raise!(Check) => {target}; }}
                    state Spare {{ let n: u8; }}
                }}
                state Right {{
                    initial state Calm {{ on Check if in(Play) => Armed; }}
                    state Armed {{ on Kick => Safe; always if !in(Armed) => Safe; after 1s => Boom; }}
                    state Safe;
                    state Boom;
                }}
            }}"
        )
    };
    assert_eq!(verdict(&body("revert else Spare { n: { raise!(Kick); 0 } }")), Fails);
    assert_eq!(verdict(&body("history Play else Spare { n: { raise!(Kick); 0 } }")), Fails);
}

#[test]
fn a_call_in_a_guard_may_give_two_answers_and_change_what_others_read() {
    let body = |rules: &str| {
        format!(
            "events {{ Go }} assert never in(Boom);
            guard lucky = c.roll(); guard high = c.level > 3;
            initial state A {{ {rules} on Go => Boom; }} state Boom;"
        )
    };
    assert_eq!(verdict(&body("on Go if high; on Go if !high;")), Holds);
    assert_eq!(verdict(&body("on Go if lucky; on Go if !lucky;")), Fails);
    assert_eq!(verdict(&body("on Go if high; on Go if c.sink(); on Go if !high;")), Fails);
    assert_eq!(verdict(&body("on Go if high || lucky || !high;")), Fails);
}

fn server(claim: &str) -> String {
    format!(
        "events {{ Dial, Up, Down, Done, Quit, Get, Put, List, Delete }}
        assert {claim};
        initial state Offline {{ defer Get | Put | List | Delete; on Dial => Connecting; }}
        state Connecting {{ defer Get | Put | List | Delete; on Up => Idle; on Down => Offline; }}
        state Idle {{ on Get | Put | List | Delete => Busy; on Quit => Closing; }}
        state Busy {{ defer Get | Put | List | Delete; on Done => Idle; }}
        state Closing {{ enter raise!(Down); on Down => Offline; on Get => Lazy; }}
        state Lazy;"
    )
}

#[test]
fn a_queue_of_deferred_events_is_known_to_run_out() {
    assert_eq!(verdict(&server("can_reach Closing")), Holds);
    assert_eq!(verdict(&server("never in(Lazy)")), Holds);
}

#[test]
fn a_fault_that_needs_several_deferred_events_in_order_is_found() {
    let body = |claim| {
        format!(
            "events {{ Open, A, B, C, D }}
            assert {claim};
            initial state Shut {{ defer A | B | C | D; on Open => First; }}
            state First {{ on B => Second; on Open => Shut; }}
            state Second {{ on A => Third; on Open => Shut; }}
            state Third {{ on C => Boom; on Open => Shut; }}
            state Boom;"
        )
    };
    assert_eq!(verdict(&body("never in(Boom)")), Fails);
    assert_eq!(verdict(&body("can_reach Shut")), Fails);
}

/// Sixty states: a ring of levels that defer six events, a stun, and six screens that all lead to one another.
fn game(claim: &str) -> String {
    let level = |n: usize| {
        let rule = if n % 4 == 3 { "on Jump | Fire | Use | Talk | Drop | Save;" } else { "" };
        format!("state L{n} {{ on Next => L{}; {rule} }}", (n + 1) % 50)
    };
    let screens = (0..6).map(|n| format!("state Screen{n} {{ on Back => revert; }}"));
    let to_screens = (0..6).map(|n| format!("on Show({n}) => Screen{n};"));
    format!(
        "events {{ Next, Hit, Back, Quit, Show(u8), Jump, Fire, Use, Talk, Drop, Save }}
        assert {claim};
        {}
        initial state Play {{
            defer Jump | Fire | Use | Talk | Drop | Save;
            on Hit => Stunned;
            initial {}
            state Stunned {{ after 1s => revert; }}
        }}
        state Menu {{ on Quit => Play; initial state Hub; {} }}
        state Secret;",
        String::from_iter(to_screens),
        String::from_iter((0..50).map(level)),
        String::from_iter(screens),
    )
}

#[test]
fn sixty_states_with_deferred_events_and_reverts_are_decided() {
    assert_eq!(verdict(&game("can_reach L49")), Holds);
    assert_eq!(verdict(&game("never in(Secret)")), Holds);
    assert_eq!(verdict(&game("never in(L40)")), Fails);
    assert_eq!(verdict(&game("can_reach Secret")), Fails);
}

#[test]
fn a_way_back_is_known_as_far_as_the_proof_needs() {
    let body = |claim| {
        format!(
            "events {{ In, Back }}
            assert {claim};
            initial state Home {{ on In => One; }}
            state One {{ on In => Two; on Back => revert else Lost; }}
            state Two {{ on In => Three; on Back => revert else Lost; }}
            state Three {{ on Back => revert else Lost; }}
            state Lost;"
        )
    };
    assert_eq!(verdict(&body("never in(Lost)")), Holds);
    assert_eq!(verdict(&body("can_reach Home")), Holds);
}

#[test]
fn the_right_side_of_an_assignment_may_raise_before_the_left() {
    for assignment in ["c.a[{ x(); 0 }] = { y(); 1 }", "c.a[{ x; 0 }] = { y; 1 }", "*c.at(raise!(X)) = raise!(Y)"] {
        let body = format!(
            "events {{ X, Y, End }}
            action x {{ raise!(X) }}
            action y {{ raise!(Y) }}
            assert never in(Bad);
            initial state A {{ enter {{ {assignment}; raise!(End) }} on X | End => Good; on Y => Odd; }}
            state Odd {{ on X => Bad; on End => Good; }}
            state Good;
            state Bad;"
        );
        assert_eq!(verdict(&body), Fails, "{assignment}");
    }
}

#[test]
fn patterns_exclude_each_other_only_under_the_same_path() {
    let both = |one: &str, other: &str| {
        verdict(&format!(
            "events {{ T(K), Stop }}
            assert never in(A2) && in(B2);
            parallel state All {{
                state A {{ initial state A1 {{ on T({one}) if in(B1) => A2; }} state A2; }}
                state B {{ initial state B1 {{ on T({other}) if in(A1) => B2; }} state B2; }}
            }}"
        ))
    };
    assert_eq!(both("K::Big", "K::Small"), Holds);
    assert_eq!(both("Some(_)", "None"), Holds);
    assert_eq!(both("K::Big", "Large"), Fails);
    assert_eq!(both("Big", "Large"), Fails);
}
