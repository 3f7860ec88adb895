use fsm_runtime::fsm;

fsm! {
    #[derive(Clone, Debug)]
    pub machine Door(log: &mut Vec<u32>) {
        events { Open, Close, Hit { force: u32 } }

        let uses: u32 = 0;

        initial state Closed {
            on Open do *uses += 1 => Opend { since: 0 };
            on Hit { force } do log.push(force) => Broken
        }
        state Opened {
            let since: u32;
            after 5 => Closed;
        }
        final Broken;
    }

    machine Bell(log) {
        Events { Ring }
        let rings = 0;
        initial Quiet { on Ring do *rings += 1, log.push(2); }
    }
}

// All of this compiles, in spite of the mistakes above.
fn main() {
    let mut log = Vec::new();
    let mut door = Door::new(&mut log);
    door.update(&mut log, std::time::Duration::ZERO);
    let _ = door.send(&mut log, DoorEvent::Hit { force: 1 });
    let _: Option<u32> = door.as_opened().map(|opened| opened.since);
    let _: u32 = *door.clone().uses();
    let _ = Bell::new(&mut log).send(&mut log, BellEvent::Ring);
    match door.state() {
        DoorState::Closed | DoorState::Opened | DoorState::Broken => println!("{door:?}"),
    }
}
