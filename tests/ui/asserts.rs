use fsm_runtime::fsm;

fsm! {
    #[fsm(allow(dead_end))]
    machine Lift(overloaded: bool) {
        events { Call, Arrive, Fault }
        guard heavy = overloaded;

        assert never in(Moving) && in(Open);
        assert can_reach Parked;
        assert never in(Moving) && overloaded;
        assert never heavy;

        parallel state Running {
            state Car {
                initial state Parked { on Call if in(Shut) => Moving; }
                state Moving { on Arrive => Parked; on Fault => Jammed; }
                state Jammed;
            }
            state Doors {
                initial state Open { after 5s => Shut; }
                state Shut { on Fault => Open; on Call if overloaded => Open; }
            }
        }
    }

    machine TooLarge {
        assert can_reach On0;
        parallel state All {
            state R0 { initial state Off0 { when flip() => On0; } state On0 { when flip() => Off0; } }
            state R1 { initial state Off1 { when flip() => On1; } state On1 { when flip() => Off1; } }
            state R2 { initial state Off2 { when flip() => On2; } state On2 { when flip() => Off2; } }
            state R3 { initial state Off3 { when flip() => On3; } state On3 { when flip() => Off3; } }
            state R4 { initial state Off4 { when flip() => On4; } state On4 { when flip() => Off4; } }
            state R5 { initial state Off5 { when flip() => On5; } state On5 { when flip() => Off5; } }
            state R6 { initial state Off6 { when flip() => On6; } state On6 { when flip() => Off6; } }
            state R7 { initial state Off7 { when flip() => On7; } state On7 { when flip() => Off7; } }
            state R8 { initial state Off8 { when flip() => On8; } state On8 { when flip() => Off8; } }
            state R9 { initial state Off9 { when flip() => On9; } state On9 { when flip() => Off9; } }
            state R10 { initial state Off10 { when flip() => On10; } state On10 { when flip() => Off10; } }
            state R11 { initial state Off11 { when flip() => On11; } state On11 { when flip() => Off11; } }
            state R12 { initial state Off12 { when flip() => On12; } state On12 { when flip() => Off12; } }
            state R13 { initial state Off13 { when flip() => On13; } state On13 { when flip() => Off13; } }
        }
    }
}

fn flip() -> bool {
    true
}

fn main() {}
