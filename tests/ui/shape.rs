use fsm_runtime::fsm;

fsm! {
    machine NoInitial {
        state Busy { let job: u32; }
        state Idle;
    }

    machine Shapes {
        events<'a> { Go, Data(&'a [u8]) }

        initial state Start {
            let seed: u32;
            defer Data;
            on Go if false => Loading;
            on Go if false => (Start, Loading);
            on Go if false => history Loading;
            on Go if false => Both { size: 1 };
        }
        state Loading { let path: String; let size: u32; }
        parallel state Both {
            let shared: u8 = 0;
            initial state Left {
                let size: u8 = 0;
                initial state Up { on Go => Down { shared: 1 }; }
                state Down;
            }
            state Right { let size: u8 = 0; }
        }
        parallel state Lonely;
        final state Parent { state Child; }
        final state End { on Go => Lonely; }
    }

    #[fsm(goto)]
    machine Console {
        initial state Menu;
        state Level { let number: u32; }
    }
}

fn main() {}
