use fsm_runtime::fsm;

fsm! {
    #[fsm(typestate)]
    machine Door {
        events { Open, Close }
        initial state Closed { on Open => Ajar; }
        state Ajar { on Close => Closed; ignore Open; }
    }
}

fn closes_a_closed_door() {
    _ = Door::typed().close();
}

fn sends_what_is_ignored() {
    _ = Door::typed().open().open();
}

fn uses_a_stale_handle() {
    let door = Door::typed();
    _ = door.open();
    _ = door.open();
}

fn main() {}
