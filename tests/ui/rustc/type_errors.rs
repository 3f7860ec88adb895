use fsm_runtime::fsm;

fsm! {
    machine Monster(health: &mut u32) {
        events { Hit { damage: u32 }, Heal, Rest }

        guard lethal(damage: u32) = damage >= *health;

        initial parallel state Alive {
            // Several rules leave this state and several enter it, yet each fragment is reported once.
            enter { *health = "full" }
            exit { health.drain() }
            on Rest if *health => Asleep { hours: 1.5 };
            on Heal => Alive;
            state Body { on Hit { damage } if lethal(damage > 1) => Asleep { hours: 1 }; }
            state Mind { on Hit { damage } do *health = damage as u8; }
        }
        state Asleep {
            let hours: u32;
            after *hours => Alive;
        }
    }
}

fn main() {}
