//! Rust fragments read as they were meant.

use std::time::Duration;

use fsm_runtime::coverage::Coverage;
use fsm_runtime::fsm;

#[test]
fn a_macro_argument_keeps_its_parentheses_in_a_rule() {
    macro_rules! declare {
        ($time:expr, $sum:expr, $either:expr) => {
            fsm! {
                machine Sums {
                    state A {
                        after 2 * $time => A;
                        every $time => A;
                        when !$either && 9 - $sum > 0 => A;
                    }
                }
            }
        };
    }
    const STEP: Duration = Duration::from_secs(1);
    const LOW: bool = false;
    const HIGH: bool = false;
    declare!(STEP + STEP, 1 + 2, LOW || HIGH);
    let rules: Vec<_> = Coverage::<Sums>::new().unfired().map(|rule| rule.to_string()).collect();
    let expected = [
        "A: after 2 * (STEP + STEP) => A",
        "A: every STEP + STEP => A",
        "A: when !(LOW || HIGH) && 9 - (1 + 2) > 0 => A",
    ];
    assert_eq!(rules, expected);
}
