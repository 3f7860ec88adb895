//! A tree keeps its place and its progress when numbers change, and when nodes that read the same are added.

use fsm_runtime::{Status, fsm};
use serde_json::json;

use crate::{loaded, ms, refusal};

macro_rules! tree {
    ($name:ident($log:ident) { $($nodes:tt)* }) => {
        fsm! { #[fsm(serde)] tree $name($log: &mut String) { $($nodes)* } }
    };
}

/// A tree that has run for so many frames of a second.
macro_rules! run {
    ($name:ident, $frames:expr) => {{
        let mut tree = $name::new();
        for _ in 0..$frames {
            tree.update(&mut String::new(), ms(1000));
        }
        tree
    }};
}

/// Checks the log from loading until the tree finishes, which has a dot for each frame that ends with it running.
macro_rules! assert_goes_on {
    ($trees:expr, $expected:expr) => {
        for mut tree in $trees {
            let mut log = String::new();
            while tree.update(&mut log, ms(1000)) == Status::Running {
                log.push('.');
            }
            assert_eq!(log, $expected);
        }
    };
}

tree!(Steps(log) { do log.push('a'); wait 3s; do log.push('b'); });

#[test]
fn a_wait_keeps_the_time_that_has_passed() {
    tree!(Longer(log) { do log.push('a'); wait 5000ms; do log.push('b'); });
    tree!(Shorter(log) { do log.push('a'); wait 0.5s; do log.push('b'); });
    assert_goes_on!(loaded::<Longer>(&run!(Steps, 1)), "...b");
    assert_goes_on!(loaded::<Shorter>(&run!(Steps, 1)), "b");
}

#[test]
fn a_wait_is_not_taken_for_another_that_got_its_length() {
    tree!(Before(log) { wait 1s; do log.push('a'); wait 3s; do log.push('b'); });
    tree!(After(log) { wait 3s; do log.push('a'); wait 4s; do log.push('b'); });
    assert_goes_on!(loaded::<After>(&run!(Before, 2)), "..b");
}

#[test]
fn decorators_keep_their_progress() {
    tree!(Limited(log) { timeout 3s { run { log.push('r'); Status::Running }; } });
    tree!(Looser(log) { timeout 5s { run { log.push('r'); Status::Running }; } });
    assert_goes_on!(loaded::<Looser>(&run!(Limited, 2)), "r.r.r");

    tree!(Cool(log) { selector { cooldown 9s { do log.push('c'); } wait 9s; } });
    tree!(Cooler(log) { selector { cooldown 4s { do log.push('c'); } wait 9s; } });
    assert_goes_on!(loaded::<Cooler>(&run!(Cool, 2)), "..c");

    tree!(Tries(log) { retry 3 { invert { do log.push('t'); } } });
    tree!(MoreTries(log) { retry 4 { invert { do log.push('t'); } } });
    assert_goes_on!(loaded::<MoreTries>(&run!(Tries, 2)), "t.t");
}

#[test]
fn a_count_may_outgrow_its_byte_or_fall_below_the_rounds_done() {
    tree!(Many(log) { repeat 200 { do log.push('r'); } });
    tree!(More(log) { repeat 300 { do log.push('r'); } });
    tree!(Few(log) { repeat 2 { do log.push('r'); } });
    assert_goes_on!(loaded::<More>(&run!(Many, 5)), ["r"; 295].join("."));
    assert_goes_on!(loaded::<Many>(&run!(More, 5)), ["r"; 195].join("."));
    assert_goes_on!(loaded::<Few>(&run!(Many, 5)), "r");
}

#[test]
fn numbers_inside_nodes_may_change() {
    macro_rules! counting {
        ($name:ident, $step:literal, $time:tt) => {
            tree!($name(log) {
                parallel all {
                    timeout 9s {
                        let sum: i32 = 0;
                        run { *sum += $step; *log += &sum.to_string(); if *sum < 6 { Status::Running } else { Status::Success } };
                    }
                    wait $time;
                }
            });
        };
    }
    counting!(Before, 1, 3s);
    counting!(After, 2, 5s);
    assert_goes_on!(loaded::<After>(&run!(Before, 2)), "4.6.");
}

#[test]
fn a_second_wait_of_the_same_length_repeats_and_skips_nothing() {
    tree!(Earlier(log) { wait 3s; do log.push('a'); wait 3s; do log.push('b'); });
    tree!(Later(log) { do log.push('a'); wait 3s; do log.push('b'); wait 3s; do log.push('c'); });
    tree!(Beside(log) { do log.push('a'); wait 3s; wait 3s; do log.push('b'); });
    tree!(Retuned(log) { wait 3s; do log.push('a'); wait 4s; do log.push('b'); });
    assert_goes_on!(loaded::<Earlier>(&run!(Steps, 1)), ".b");
    assert_goes_on!(loaded::<Later>(&run!(Steps, 1)), ".b...c");
    assert_goes_on!(loaded::<Beside>(&run!(Steps, 1)), "....b");
    assert_goes_on!(loaded::<Retuned>(&run!(Steps, 1)), "..b");
    assert_goes_on!(loaded::<Steps>(&run!(Earlier, 4)), ".b");
}

#[test]
fn a_wait_that_could_be_either_of_two_or_is_gone_is_refused() {
    tree!(Split(log) { do log.push('a'); wait 3s; do log.push('x'); wait 3s; do log.push('b'); });
    assert!(refusal::<Split>(&run!(Steps, 1)).contains("`wait 3s`; several nodes could be meant"));

    tree!(Longer(log) { do log.push('a'); wait 1s; do log.push('b'); wait 2s; do log.push('c'); });
    assert!(refusal::<Steps>(&run!(Longer, 2)).contains("`wait 2s`; it was running, and has been removed"));
}

#[test]
fn format_1_goes_by_the_text_alone() {
    tree!(Spaced(log) { let n: u64 = 1; timeout 9s { check *n > 0; wait ms(2 * (*n + 2)); wait ms(3 * (*n + 2)); do log.push('b'); } });
    let load = |tree| json!({ "format": 1, "tree": tree });
    let retuned = load(json!({ "running in tree": "wait 2s", "wait in tree": 1_000_000_000 }));
    assert_goes_on!([serde_json::from_value::<Steps>(retuned).unwrap()], ".b");
    let respaced = load(json!({
        "n": 1,
        "running in tree": "wait ms(3 * *n + 2)",
        "wait in tree": 2_000_000_000,
        "timeout 9s { check * n > 0 }": 5_000_000_000_u64,
    }));
    assert_goes_on!([serde_json::from_value::<Spaced>(respaced).unwrap()], ".b");
}

#[test]
fn a_node_is_known_after_a_field_is_renamed() {
    tree!(Gold(log) { let gold: char = 'g'; wait 2s; do log.push(*gold); });
    tree!(Coins(log) { #[serde(alias = "gold")] let coins: char = 'x'; wait 3s; do log.push(*coins); wait 2s; });
    assert_goes_on!(loaded::<Coins>(&run!(Gold, 1)), ".g..");

    tree!(Timed(log) { let a: u8 = 1; let b: u8 = 2; timeout 5s { do *log += &format!("a{a}{}", *b); wait 3s; } });
    tree!(Renamed(log) {
        #[serde(alias = "a")] let c: u8 = 1;
        #[serde(alias = "b")] let d: u8 = 2;
        timeout 5s { do *log += &format!("a{c}{}", *d); wait 3s; }
    });
    assert_goes_on!(loaded::<Renamed>(&run!(Timed, 1)), ".");
}

#[test]
fn a_wait_in_another_place_is_not_taken_for_the_running_one() {
    tree!(Moved(log) { do log.push('a'); do log.push('b'); wait 5s; do log.push('c'); });
    assert!(refusal::<Moved>(&run!(Steps, 1)).contains("`wait 3s`; it was running"));

    tree!(Twice(log) { wait 2s; do log.push('a'); wait 2s; do log.push('b'); });
    tree!(Once(log) { wait 2s; do log.push('a'); do log.push('b'); });
    assert!(refusal::<Once>(&run!(Twice, 3)).contains("`wait 2s #2`; it was running"));
    let format_1 = json!({ "format": 1, "tree": { "running in tree": "wait 2s #2", "wait in tree": 1 } });
    assert!(serde_json::from_value::<Once>(format_1).err().unwrap().to_string().contains("it was running"));

    tree!(Echo(log) { do log.push('a'); wait 2s; do log.push('a'); wait 2s; do log.push('b'); });
    tree!(Hasty(log) { do log.push('a'); wait 2s; do log.push('a'); do log.push('b'); });
    assert!(refusal::<Hasty>(&run!(Echo, 3)).contains("`wait 2s #2`; it was running"));
}

#[test]
fn a_wait_may_be_tuned_along_with_both_neighbours() {
    tree!(Before(log) { do *log += &1.to_string(); wait 3s; do *log += &2.to_string(); });
    tree!(After(log) { do *log += &3.to_string(); wait 4s; do *log += &4.to_string(); });
    assert_goes_on!(loaded::<After>(&run!(Before, 1)), "..4");
}

#[test]
fn a_time_that_becomes_an_expression_keeps_what_was_left() {
    const PAUSE: std::time::Duration = ms(9000);
    tree!(Named(log) { do log.push('a'); wait PAUSE; do log.push('b'); });
    assert_goes_on!(loaded::<Named>(&run!(Steps, 1)), ".b");

    tree!(Limited(log) { timeout 3s { wait 8s; do log.push('b'); } });
    tree!(Loose(log) { timeout PAUSE { wait PAUSE; do log.push('b'); } });
    assert_goes_on!(loaded::<Loose>(&run!(Limited, 1)), ".");
}

#[test]
fn a_wait_that_was_split_and_retuned_is_refused_as_ambiguous() {
    tree!(Split(log) { do log.push('a'); wait 1s; do log.push('x'); wait 2s; do log.push('b'); });
    assert!(refusal::<Split>(&run!(Steps, 1)).contains("`wait 3s`; several nodes could be meant"));
}
