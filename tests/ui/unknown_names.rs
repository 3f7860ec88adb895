use fsm_runtime::fsm;

fsm! {
    machine Monster(health: &mut u32) {
        events { Hit { damage: u32 }, Key(char), Respawn }

        guard is_weak = *health < 10;
        guard lethal(damage: u32) = damage >= *health;
        action heal { *health = 100 }

        initial state Patrol {
            on Hitt => Chase { target: 1 };
            on Hit { damag } do *health -= damag;
            on Key('a') => Chse;
            on Key('b') => Chase { targte: 1 };
            on Key('c') => Chase { target: 1, speed: 2 };
            on Key('d') if is_week do hael;
            on Key('e') if is_hungry do eat;
            on Key('f') if Chase;
            on Key('g') if lethal;
            on Key('h') => Sleep;
            on Key('i') => Revert;
            on Key('j') => history;
            on Roar do raise!(Respwan);
            done hunt => Patrol;
        }
        state Chase {
            let target: u32;
            // Declaring these two puts both places right, so they are reported once.
            on Roar => Sleep;
            on Hit(damage) => Patrol;
            on Hit { force } => Patrol;
            on Key { letter } => Patrol;
            on Respawn(at) => Patrol;
        }
    }
}

fn main() {}
