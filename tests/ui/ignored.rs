use fsm_runtime::fsm;

fsm! {
    tree Pause { wait 1s; }

    #[derive(Default)]
    tree Counter { let count: u32; do { *count += 1 } }

    #[derive(Default)]
    machine Required { let count: u32; state Only; }

    #[fsm(queue = 4, revert_depth = 2, step_limit = 10)]
    machine Idle {
        events { Go, Back, Quit }
        blend(_from, _t) {}
        initial state Outer {
            on Back => history Outer else Second;
            on Quit => Over;
            initial state First { on Go => Second; }
            state Second { blend(_from, _t) {} }
        }
        final state Over { update {} use pause: Pause; }
    }

    #[fsm(time = chrono::Duration)]
    machine Levels {
        #[fsm(allow(unused))]
        let count: u32 = 0;
        #[fsm(allow(unused))]
        enter {}
        state Only;
    }
}

fn main() {}
