use fsm_runtime::fsm;

fsm! {
    machine Pump(level: u32) {
        events { Start, Stop }

        initial state Idle {
            otherwise if level > 1 => Busy;
            when level > 1 if level < 9 => Busy;
            on Start if level > 1 => Busy else => Idle;
            on Start do drop(1) try check() => Busy;
            on Start do drop(1) do drop(2);
            ignore Stop => Busy;
            on Start if in Busy => Busy;
            on Start if in(Idle, Busy) => Busy;
            on Start if (level > 1 level < 9) => Busy;
            on Start if let Some(_) => Busy;
            on (Start Stop) => Busy;
            failed => Busy;
            on Start => Busy Idle;
        }
        state Busy {
            on Stop => Idle, Busy;
            on Stop => Busy.Idle;
            on Stop => if level > 1 { Idle } else { Busy };
            on Stop => self;
            on Stop => ();
            on Stop => Idle(1);
            on Stop => deep Idle;
            on Stop => ;
        }
    }
}

fn main() {}
