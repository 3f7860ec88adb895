//! A hit stuns a character, who then carries on with whatever they were doing. A listener sees each change.

use std::time::Duration;

use fsm_runtime::{Hooks, fsm, hooks::RejectedBy};

struct Stats {
    health: u32,
}

fsm! {
    machine Character(stats: &mut Stats) {
        events { Walk { metres: u32 }, Cast, Hit { damage: u32 }, Respawn, Heal }

        // One line holds for every rule, including those that are added later.
        validate(_, to) = stats.health > 0 || to == CharacterState::Dead;

        on Heal do { stats.health = 10 };

        initial state Alive {
            on Hit { damage } do { stats.health = stats.health.saturating_sub(damage) } => Stunned;
            when stats.health == 0 => Dead;

            initial state Idle {
                on Walk { metres } => Walking { left: metres };
                on Cast => Casting;
            }
            state Walking {
                let left: u32;
                every 1s do { *left -= 1 };
                always if *left == 0 => Idle;
            }
            state Casting {
                after 2s => Idle;
            }
            state Stunned {
                after 500ms => revert;
            }
        }
        state Dead {
            on Respawn => Alive;
        }
    }
}

/// Watches from outside the declaration, as a HUD or an analytics system would.
#[derive(Default)]
struct Listener(Vec<String>);

impl Hooks<Character, Stats> for Listener {
    fn on_change(&mut self, stats: &mut Stats, from: CharacterState, to: CharacterState) {
        self.0.push(format!("{from} -> {to} with {} health", stats.health));
    }

    fn on_reject(&mut self, _: &mut Stats, rejected: &RejectedBy<'_, Character>) {
        self.0.push(rejected.to_string());
    }
}

fn play() -> Vec<String> {
    use CharacterEvent::{Cast, Heal, Hit, Respawn, Walk};
    // Each event is followed by this many milliseconds of play.
    let script = [
        (Walk { metres: 3 }, 1000),
        (Hit { damage: 2 }, 250),
        (Hit { damage: 2 }, 500),
        (Cast, 2000),
        (Cast, 250),
        (Hit { damage: 1 }, 500),
        (Hit { damage: 9 }, 500),
        (Respawn, 0),
        (Heal, 0),
        (Respawn, 0),
    ];

    let (mut stats, mut listener) = (Stats { health: 10 }, Listener::default());
    let mut character = Character::new(&mut stats);
    for (event, millis) in script {
        // The listener reports what is rejected.
        _ = character.send_with(&mut stats, event, &mut listener);
        character.update_with(&mut stats, Duration::from_millis(millis), &mut listener);
        if let Some(walking) = character.as_walking() {
            listener.0.push(format!("{} m to go", walking.left));
        }
    }
    listener.0
}

fn main() {
    println!("{}", play().join("\n"));
}

#[test]
fn a_stun_returns_to_what_it_interrupted_and_the_dead_stay_dead() {
    let expected = [
        "Idle -> Walking with 10 health",
        "2 m to go",
        "Walking -> Stunned with 8 health",
        "Stunned -> Stunned with 6 health",
        "Stunned -> Walking with 6 health",
        "2 m to go",
        "`Cast` was rejected in state `Walking`: no rule takes it",
        "Walking -> Idle with 6 health",
        "Idle -> Casting with 6 health",
        "Casting -> Stunned with 5 health",
        "Stunned -> Casting with 5 health",
        "Casting -> Stunned with 0 health",
        "Stunned -> Dead with 0 health",
        "`Respawn` was rejected in state `Dead`: the transition was vetoed",
        "Dead -> Idle with 10 health",
    ];
    assert_eq!(play(), expected);
}
