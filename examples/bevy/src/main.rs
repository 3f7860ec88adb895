//! Enemies as `bevy_ecs` components. A machine is plain data, so it needs no plugin and fits any version of the engine.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPool};
use fsm_runtime::fsm;

const FRAME: Duration = Duration::from_millis(100);
const SIGHT: f32 = 10.0;
const REACH: f32 = 1.0;
const SPEED: f32 = 5.0;

/// Metres from the start of a corridor.
#[derive(Component)]
struct Position(f32);

/// Where the player stands.
#[derive(Resource)]
struct Player(f32);

fsm! {
    #[derive(Component)]
    machine Enemy(position: &mut Position, player: f32) {
        events { Hit }

        guard within(range: f32) = (player - position.0).abs() <= range;

        initial state Alive {
            let health: u8 = 2;
            on Hit if *health == 1 => Dying;
            on Hit do *health -= 1 => Stunned;

            initial state Idle {
                when within(SIGHT) => Chase;
            }
            state Chase {
                when within(REACH) => Attack;
                when !within(SIGHT) => Idle;
                update(dt) { position.0 += (player - position.0).signum() * SPEED * dt.as_secs_f32() }
            }
            state Attack {
                when !within(REACH) => Chase;
            }
            state Stunned {
                after 500ms => revert;
            }
        }
        state Dying {
            after 1s => Gone;
        }
        final state Gone;
    }
}

fn think(mut enemies: Query<(&mut Enemy, &mut Position)>, player: Res<Player>) {
    enemies.par_iter_mut().for_each(|(mut enemy, mut position)| {
        enemy.update(&mut position, player.0, FRAME);
    });
}

/// The player hits every enemy that is attacking.
fn fight_back(mut enemies: Query<(&mut Enemy, &mut Position)>, player: Res<Player>) {
    for (mut enemy, mut position) in &mut enemies {
        if enemy.is(EnemyState::Attack) {
            enemy.send(&mut position, player.0, EnemyEvent::Hit).expect("a living enemy can be hit");
        }
    }
}

fn despawn(mut commands: Commands, enemies: Query<(Entity, &Enemy)>) {
    for (entity, _) in enemies.iter().filter(|(_, enemy)| enemy.is_done()) {
        commands.entity(entity).despawn();
    }
}

struct Game {
    world: World,
    schedule: Schedule,
}

impl Game {
    /// Puts the player at the start of the corridor, and an enemy at each of `positions`.
    fn new(positions: impl IntoIterator<Item = f32>) -> Self {
        ComputeTaskPool::get_or_init(TaskPool::new);
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.insert_resource(Player(0.0));
        // Spawning has no context to give. Each enemy enters its first state in its first update.
        world.spawn_batch(positions.into_iter().map(|metres| (Enemy::unstarted(), Position(metres))));
        schedule.add_systems((think, fight_back, despawn).chain());
        Self { world, schedule }
    }

    fn play(&mut self, frames: u32) {
        (0..frames).for_each(|_| self.schedule.run(&mut self.world));
    }

    fn states(&mut self) -> Vec<EnemyState> {
        self.world.query::<&Enemy>().iter(&self.world).map(Enemy::state).collect()
    }
}

fn main() {
    let mut game = Game::new((1..=1000_u16).map(|index| f32::from(index) / 50.0));
    for second in 1..=5 {
        game.play(10);
        let states = game.states();
        print!("{second} s: {} enemies", states.len());
        for state in EnemyState::ALL.into_iter().filter(|state| states.contains(state)) {
            print!(", {} {state}", states.iter().filter(|other| **other == state).count());
        }
        println!();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unstarted_enemy_starts_and_decides_in_its_first_frame() {
        let mut game = Game::new([5.0, 50.0]);
        assert_eq!(game.states(), [EnemyState::Idle; 2]);
        game.play(1);
        assert_eq!(game.states(), [EnemyState::Chase, EnemyState::Idle]);
    }

    #[test]
    fn an_enemy_closes_in_is_stunned_dies_and_is_despawned() {
        let mut game = Game::new([3.0]);
        let mut seen = Vec::new();
        for _ in 0..30 {
            game.play(1);
            seen.extend(game.states());
        }
        seen.dedup();
        assert_eq!(seen, [EnemyState::Chase, EnemyState::Stunned, EnemyState::Dying]);
        assert_eq!(game.states(), []);
    }

    #[test]
    fn an_enemy_gives_up_when_the_player_is_out_of_sight() {
        let mut game = Game::new([9.0]);
        game.play(2);
        game.world.insert_resource(Player(-20.0));
        game.play(1);
        assert_eq!(game.states(), [EnemyState::Idle]);
    }

    #[test]
    fn a_thousand_enemies_in_parallel_each_do_what_one_does_alone() {
        let places = [0.5, 4.0, 9.5, 30.0];
        let alone = places.map(|metres| {
            let mut game = Game::new([metres]);
            game.play(10);
            game.states()[0]
        });
        assert_eq!(alone, [EnemyState::Dying, EnemyState::Stunned, EnemyState::Chase, EnemyState::Idle]);
        let mut crowd = Game::new(places.repeat(250));
        crowd.play(10);
        assert_eq!(crowd.states(), alone.repeat(250));
    }
}
