//! What one monster does.

use std::time::Duration;

use fsm_runtime::fsm;

use crate::field::Point;

const FULL_HEALTH: u32 = 3;
const SIGHT: f32 = 10.0;
const REACH: f32 = 1.5;
const LEASH: f32 = 18.0;

fsm! {
    /// Patrols near its home, hunts the player on sight, and shakes off a hit.
    pub machine Monster(body: &mut Body, player: Point) {
        events { Hit { damage: u32 } }

        guard sees_player = body.position.distance(player) < SIGHT;
        guard in_reach = body.position.distance(player) < REACH;
        guard strayed = body.position.distance(body.home) > LEASH;
        guard at_home = body.position.distance(body.home) < 1.0;
        guard lethal(damage: u32) = damage >= body.health;

        action hurt(damage: u32) { body.health -= damage }
        action bite() { body.bites += 1 }
        action respawn() { body.position = body.home }

        initial state Alive {
            enter { body.health = FULL_HEALTH }
            on Hit { damage } if lethal(damage) => Dead;
            on Hit { damage } do hurt(damage) => Stunned;

            initial state Patrol {
                let waypoint: Point = body.pick_waypoint();
                action turn() { *waypoint = body.pick_waypoint() }
                update(dt) { body.walk(*waypoint, 1.5, dt) }
                every 3s do turn();
                when sees_player => Hunt;
            }
            state Hunt {
                when strayed || !sees_player => Return;

                initial state Chase {
                    update(dt) { body.walk(player, 4.0, dt) }
                    when in_reach => Attack;
                }
                state Attack {
                    every 1s do bite();
                    when !in_reach => Chase;
                }
            }
            state Return {
                update(dt) { body.walk(body.home, 6.0, dt) }
                when at_home => Patrol;
            }
            state Stunned {
                after 800ms => revert;
            }
        }
        state Dead {
            enter { body.health = 0 }
            after 5s do respawn() => Alive;
        }
    }
}

/// One monster's own data.
pub struct Body {
    pub position: Point,
    pub health: u32,
    pub bites: u32,
    home: Point,
    rng: fastrand::Rng,
}

impl Body {
    pub fn new(home: Point, rng: fastrand::Rng) -> Self {
        Self { position: home, health: FULL_HEALTH, bites: 0, home, rng }
    }

    fn pick_waypoint(&mut self) -> Point {
        self.home.moved(self.rng.f32() * 8.0 - 4.0, self.rng.f32() * 8.0 - 4.0)
    }

    fn walk(&mut self, to: Point, speed: f32, dt: Duration) {
        self.position = self.position.towards(to, speed * dt.as_secs_f32());
    }
}
