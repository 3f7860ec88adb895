use fsm_runtime::fsm;

fsm! {
    machine Lamp(log: &mut Vec<u32>) {
        event { Press }

        count: u32;
        pub let level: u8 = 0;
        let mut hours: u32 = 0;
        let watts = 60;
        guard is_new { log.is_empty() }
        guard is_over(limit) = log.len() > limit;
        action note = log.push(*count);
        fn helper() {}

        initial Off {
            entry { log.push(0) }
            on exit { log.push(1) }
            On Press if is_new => Dim;
        }
        Dim {
            enter => log.push(2);
            update(dt, log) { log.push(dt.subsec_millis()) }
            if is_over(3) => Bright;
        }
        State Bright(u8) {
            on Press do note => Broken;
        }
        state final Broken;
        42;
    }

    machine Fan {
        events: { Spin; Stop Tilt(angle: u8),, }
        initial Still;
        state Still;
        transitions { Still + Spin = Spinning }
    }
}

fn main() {}
