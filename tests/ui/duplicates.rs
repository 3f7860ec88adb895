use fsm_runtime::fsm;

fsm! {
    machine Twice(level: u8) {
        events { Go, Go }
        events { Stop }
        validate = true;
        validate = false;

        let level: u8 = 0;
        guard ready = true;
        guard ready = false;
        action work {}
        action work {}

        initial state A {
            enter {}
            enter {}
            on Go => B { size: 1, size: 2 };
        }
        initial state B { let size: u8; }
        state A;
    }
}

fn main() {}
