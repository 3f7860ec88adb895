use fsm_runtime::fsm;

fsm! {
    machine Door {
        events { Open, Knock }
        initial state Closed { on Open => Opened; }
        state Opened;
    }
}

fn main() {
    compile_error!("this case is here for its warnings");
}
