use fsm_runtime::fsm;

fsm! {
    machine Unreachable {
        events { Go }
        initial state Idle { on Go => End; }
        final state End;
        state Lost { on Go => AlsoLost; }
        state AlsoLost { initial state Inside; state AlsoInside; }
    }

    machine Shadowed(a: bool, b: bool) {
        events { One, Two, Three, Four }
        initial state Outer {
            on Four => Other;
            when a => Other;
            state Inner {
                on One if a => Other;
                on One if a && b => Inner;
                on Two if a => Other;
                on Two if !a => Inner;
                ignore Two;
                on Three if in(Other) => Other;
                ignore Four;
                when a && b => Inner;
            }
        }
        state Other {
            after 1s => Outer;
            after 2s => Other;
        }
    }

    #[fsm(deny(dead_end, unused, unhandled))]
    machine Strict {
        events { Go, Stop, Spare }
        guard ready = true;
        action reset(to: u8) { drop(to) }
        initial state Idle { on Go do resets(1) => Stuck; }
        #[fsm(allow(unhandled))]
        state Stuck { ignore Stop; }
    }
}

fn resets(_: u8) {}

fn main() {}
