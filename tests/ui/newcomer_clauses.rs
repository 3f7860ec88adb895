use fsm_runtime::fsm;

fsm! {
    machine Clauses(log: &mut Vec<u32>) {
        events { Go, Key(u8), Text(String) }

        initial state Idle {
            on update(dt) { log.push(dt.subsec_millis()) }
            on Go => log.push(1);
            on Go => ring();
            on Go => println!("go");
            on Go after 1s => Busy;
            on Go => Busy after 1s;
            on Go && log.is_empty() => Busy;
            on Key(code: u8) => Busy;
        }
        state Busy {
            on Text(text) try let n = text.parse::<u8>() => Idle else _ => Busy;
            on Text(text) try n: u8 = text.parse() => Idle else _ => Busy;
            on Text(text) try text.parse::<u8>() => Idle else Busy;
            on Text(text) try text.parse::<u8>() => Idle else => Busy;
            on Go => revert else Idle do log.push(2);
        }
        parallel { state Left; state Right; }
    }

    machine Advice {
        events { Go, Tick }
        initial state Idle {
            on Go do println!("go");
            on Go => Running;
        }
        state Running { on Tick do println!("tick"); }
    }

    machine Keywords {
        initial state Outer {
            on done => Over;
            on enter do println!("in");
            final state Inner;
        }
        final state Over;
    }
}

fsm! {
    use std::fmt;
    machine First { state Only; }

    const LIMIT: u8 = 3;
    struct Body { x: u8, y: u8 }
    enum Side { Left, Right(u8) }
    machine Second {
        //! A comment in the wrong place.
        state Only;
    }
}

// The machines are still there.
fn main() {
    let _ = (First::new(), Second::new().is(SecondState::Only));
}
