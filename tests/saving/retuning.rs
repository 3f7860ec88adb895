//! A timer whose number was changed keeps the time that has passed.

use fsm_runtime::fsm;
use serde_json::{Value, json};

use crate::{loaded, ms, refusal};

/// Declares a machine of one state, whose rules write to a log.
macro_rules! timed {
    ($name:ident($log:ident) { $($rules:tt)* }) => {
        fsm! { #[fsm(serde, allow(dead_end))] machine $name($log: &mut String) { state Only { $($rules)* } } }
    };
}

/// A machine that has run for so many seconds.
macro_rules! run {
    ($name:ident, $seconds:expr) => {{
        let log = &mut String::new();
        let mut machine = $name::new(log);
        machine.update(log, ms(1000 * $seconds));
        machine
    }};
}

/// Checks what a later declaration logs after loading, each letter with the second in which it comes.
macro_rules! assert_goes_on {
    ($machines:expr, $expected:expr) => {
        for mut machine in $machines {
            let mut heard = Vec::new();
            for second in 1..=40 {
                let mut log = String::new();
                machine.update(&mut log, ms(1000));
                heard.extend(log.chars().map(|letter| format!("{letter}{second}")));
            }
            assert_eq!(heard.join(" "), $expected);
        }
    };
}

fn format_1<T: serde::de::DeserializeOwned>(record: Value) -> Result<T, String> {
    let saved = json!({ "format": 1, "status": "running", "active": { "Only": record } });
    serde_json::from_value(saved).map_err(|error| error.to_string())
}

timed!(One(log) { after 30s do log.push('a'); });
timed!(Two(log) { after 10s do log.push('a'); after 30s do log.push('b'); });

#[test]
fn one_timer() {
    timed!(Shorter(log) { after 25s do log.push('a'); });
    timed!(Longer(log) { after 0.75min do log.push('a'); });
    timed!(Computed(log) { after ms(5000) do log.push('a'); });
    timed!(Aliased(log) { #[serde(alias = "after 30s")] after 25s do log.push('z'); });
    assert_goes_on!(loaded::<Shorter>(&run!(One, 31)), "");
    assert_goes_on!(loaded::<Longer>(&run!(One, 31)), "");
    assert_goes_on!(loaded::<Computed>(&run!(One, 31)), "");
    assert_goes_on!(loaded::<Shorter>(&run!(One, 20)), "a5");
    assert_goes_on!(loaded::<Shorter>(&run!(One, 28)), "a1");
    assert_goes_on!(loaded::<Longer>(&run!(One, 20)), "a25");
    assert_goes_on!(loaded::<Computed>(&run!(One, 20)), "a10");
    assert_goes_on!(loaded::<Aliased>(&run!(One, 20)), "z5");
}

#[test]
fn a_shortened_period_does_not_catch_up() {
    timed!(Slow(log) { every 90s do log.push('a'); });
    timed!(Fast(log) { every 25s do log.push('a'); });
    assert_goes_on!(loaded::<Fast>(&run!(Slow, 80)), "a1 a25");
}

#[test]
fn several_timers_are_known_by_what_they_do() {
    timed!(Both(log) { after 12s do log.push('a'); after 25s do log.push('b'); });
    timed!(Swapped(log) { after 30s do log.push('a'); after 10s do log.push('b'); });
    timed!(Shifted(log) { after 40s do log.push('b'); after 30s do log.push('a'); });
    timed!(Added(log) { after 10s do log.push('c'); after 11s do log.push('a'); after 31s do log.push('b'); });
    timed!(Removed(log) { after 25s do log.push('b'); });
    assert_goes_on!(loaded::<Both>(&run!(Two, 20)), "b5");
    assert_goes_on!(loaded::<Swapped>(&run!(Two, 20)), "b1");
    assert_goes_on!(loaded::<Shifted>(&run!(Two, 20)), "b20");
    assert_goes_on!(loaded::<Added>(&run!(Two, 20)), "c10 b11");
    assert_goes_on!(loaded::<Removed>(&run!(Two, 20)), "b5");
}

#[test]
fn timers_that_do_the_same_go_by_the_order_of_their_lengths() {
    timed!(Before(log) { after 10s do log.push('a'); after 20s do log.push('a'); });
    timed!(After(log) { after 30s do log.push('a'); after 20s do log.push('a'); });
    assert_goes_on!(loaded::<After>(&run!(Before, 15)), "a15");
}

#[test]
fn a_timer_that_could_be_either_of_two_is_refused() {
    timed!(Split(log) { after 20s do log.push('a'); after 40s do log.push('a'); });
    timed!(Settled(log) { #[serde(alias = "after 30s")] after 20s do log.push('a'); after 40s do log.push('a'); });
    let message = refusal::<Split>(&run!(One, 31));
    assert!(message.contains("the saved `after 30s` may or may not be `after 20s`"), "{message}");
    assert_goes_on!(loaded::<Settled>(&run!(One, 31)), "a40");
}

#[test]
fn format_1_goes_by_the_text_alone() {
    let left = json!({ "left": 5_000_000_000_u64 });
    assert_goes_on!([format_1::<One>(json!({ "after 35s": "spent" })).unwrap()], "");
    assert_goes_on!([format_1::<Two>(json!({ "after 10s": "spent", "after 25s": left })).unwrap()], "b10");
    assert_goes_on!([format_1::<Two>(json!({ "after 12s": "spent", "after 25s": left })).unwrap()], "b10");
    assert!(format_1::<Two>(json!({ "after 20s": "spent" })).err().unwrap().contains("may or may not be"));
}

#[test]
fn brackets_in_a_trigger_do_not_matter() {
    timed!(Bracketed(log) { after ms(2 * (1000 + 2000)) do log.push('a'); after ms(3 * (1000 + 2000)) do log.push('b'); });
    let record =
        json!({ "after ms(2 * 1000 + 2000)": "spent", "after ms(3 * 1000 + 2000)": { "left": 2_000_000_000 } });
    assert_goes_on!([format_1::<Bracketed>(record).unwrap()], "b2");
}

#[test]
fn ticks_are_retuned_as_ticks() {
    fsm! {
        #[fsm(serde, time = u32, tick = 10ms)] machine Before { state Only { after 100 => Only; } }
        #[fsm(serde, time = u32, tick = 10ms)] machine After { state Only { after 1.5s => Only; } }
    }
    let mut before = Before::new();
    before.update(40);
    assert_eq!(loaded::<After>(&before).map(|after| after.next_deadline()), [Some(110); 3]);
}

#[test]
fn a_timer_is_known_after_a_field_or_its_target_is_renamed() {
    timed!(Gold(log) { let gold: char = 'a'; after 1s do log.push(*gold); });
    timed!(Coins(log) {
        #[serde(alias = "gold")] let coins: char = 'x';
        after 1s do log.push('h');
        after 2s do log.push(*coins);
    });
    assert_goes_on!(loaded::<Coins>(&run!(Gold, 1)), "h1");

    fsm! {
        #[fsm(serde)] machine Before { initial state On { after 5s => Off; } final state Off; }
        #[fsm(serde)] machine After { initial state On { after 7s => Out; } #[serde(alias = "Off")] final state Out; }
    }
    let mut before = Before::new();
    before.update(ms(1000));
    assert_eq!(loaded::<After>(&before).map(|after| after.next_deadline()), [Some(ms(6000)); 3]);
}

#[test]
fn an_unrelated_timer_does_not_inherit_progress() {
    timed!(Other(log) { after 9s do log.push('z'); });
    timed!(Named(log) { #[serde(rename = "late")] after 9s do log.push('z'); });
    assert!(refusal::<Other>(&run!(One, 31)).contains("the saved `after 30s` may or may not be `after 9s`"));
    assert_goes_on!(loaded::<Named>(&run!(One, 31)), "z9");
    let overtaken = format_1::<Two>(json!({ "after 1s": "spent", "after 10s": "spent" }));
    assert!(overtaken.err().unwrap().contains("the saved `after 1s` may or may not be `after 30s`"));
}

#[test]
fn any_number_of_timers_may_be_removed() {
    timed!(Six(log) {
        after 1s do log.push('a'); after 2s do log.push('a'); after 3s do log.push('a');
        after 4s do log.push('a'); after 30s do log.push('a'); after 50s do log.push('a');
    });
    timed!(Retuned(log) { after 9s do log.push('a'); });
    assert_goes_on!(loaded::<One>(&run!(Six, 20)), "a10");
    assert!(refusal::<Retuned>(&run!(Six, 20)).contains("too many timers of `Only` have changed"));
}
