#![deny(deprecated)]

use fsm_runtime::fsm;

fn act() {}

fsm! {
    tree Unreachable(ready: bool) {
        guard is_idle = !ready;

        sticky sequence {
            selector {
                sequence { do act(); wait 1s; }
                check ready;
            }
            parallel any { do act(); wait 2s; }
            parallel all { invert { do act(); } wait 3s; }
            #[fsm(allow(unreachable))]
            check ready;
        }
    }

    tree Endless(ready: bool) {
        repeat { check ready; }
        do act();
    }

    tree Reachable(ready: bool) {
        selector {
            timeout 1s { wait 2s; }
            cooldown 1s { do act(); }
            while ready { do act(); }
            parallel any { repeat { do act(); } wait 1s; }
        }
    }
}

fn main() {}
