use fsm_runtime::fsm;

fsm! {
    #[fsm(eror = String, fast, queue = "many", goto, goto, allow(dead_ends, everything), deny)]
    machine Names {
        events { Go }
        #[fsm(revert)]
        state A { on Go try Ok::<(), String>(()); }
    }

    #[fsm(queue = 0, revert_depth = 5000, step_limit = 0, time = u8)]
    machine Ranges { state A { every 5 do (); } }

    #[fsm(tick = 1ms)]
    #[fsm]
    machine Seconds { state A; }

    #[fsm(time = u32, tick = 0ms)]
    machine Ticks { state A; }

    // The rule is not reported as well.
    #[fsm(allow(shadowd))]
    machine Levels { state A { otherwise; otherwise; } }
}

fn main() {}
