use fsm_runtime::fsm;

fsm! {
    machine Cycle {
        events { Go }
        initial state Idle { on Go => Ping; }
        state Ping { always => Pong; }
        state Pong { after 0s => Ping; }
    }

    machine Echo {
        events { Go }
        state Loud { on Go do raise!(Go); }
    }

    #[fsm(queue = 2)]
    machine Flood {
        events { Go, Drip }
        state Wet {
            on Go do raise!(Drip), raise!(Drip), raise!(Drip);
            ignore Drip;
        }
    }

    machine NeverDone {
        done do ();
        initial state Plain { done => Both; }
        parallel state Both {
            done => Nested;
            state Left { final state LeftEnd; }
            state Right { state Working; }
        }
        state Nested {
            use inner: Inner;
            done => Plain;
        }
    }

    machine Inner { state Only; }

    machine NoWayBack {
        events { Go, Back, Undo }
        on Undo => revert;
        initial state Menu { on Go => Game; on Back => revert; }
        state Game { on Go => Menu; }
    }
}

fn main() {}
