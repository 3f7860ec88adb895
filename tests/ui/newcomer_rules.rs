use fsm_runtime::fsm;

fsm! {
    machine Door(log: &mut Vec<u32>) {
        events { Open, Close, Knock, Key(char), Hit { force: u32 } }

        initial state Closed {
            on Open -> Opened;
            on Knock => Ajar,
            on Key('q') => Ajar
            on DoorEvent::Hit { .. } => DoorState::Ajar;
        }
        state Opened {
            on Close => Closed do log.push(1);
            on knock => closed;
            Open => Ajar;
            on Key Ajar;
            on Hit { log.push(2); }
        }
        state Ajar {
            on Open, Knock => Opened;
            on Key('a') || Key('b') => Opened;
            on Close when log.is_empty() => Closed;
            on Hit => Closed if log.is_empty();
            on Hit => { log.push(3); }
            on Hit => Closed { log.push(4); }
            on Hit if not log.is_empty() => Closed;
            on Hit if log.is_empty() and true => Closed;
            on Hit do raise!(DoorEvent::Open);
            on Hit do raise!();;
        }
    }
}

fn main() {}
