//! The player and a crowd of monsters, with no terminal in sight.

use std::time::Duration;

use fsm_runtime::debug::{Recorder, Step};
use fsm_runtime::{AgentId, Crowd};

use crate::field::{HEIGHT, Point, WIDTH};
use crate::monster::{Body, Monster, MonsterEvent};

pub const MONSTERS: usize = 300;
const STRIDE: f32 = 2.0;
const STRIKE_RADIUS: f32 = 6.0;

pub type Steps = Recorder<Monster, 16>;

/// A monster's data in the crowd: its context, and its hooks.
pub struct Creature {
    pub body: Body,
    pub steps: Steps,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Move { dx: f32, dy: f32 },
    Strike,
    SelectNearest,
    SelectNext,
}

pub struct Game {
    pub monsters: Crowd<Monster, Creature>,
    pub player: Point,
    pub selected: AgentId,
}

impl Game {
    pub fn new(seed: u64) -> Self {
        let mut rng = fastrand::Rng::with_seed(seed);
        let spawn = |_| {
            let mut body = Body::new(Point { x: rng.f32() * WIDTH, y: rng.f32() * HEIGHT }, rng.fork());
            let steps = Steps::keeping(|step| matches!(step, Step::Fired(_) | Step::Rejected(_)));
            (Monster::new(&mut body, Point::CENTRE), Creature { body, steps })
        };
        let monsters = (0..MONSTERS).map(spawn).collect();
        Self { selected: nearest(&monsters, Point::CENTRE), monsters, player: Point::CENTRE }
    }

    pub fn update(&mut self, dt: Duration) {
        self.monsters.for_each(|monster, Creature { body, steps }| {
            monster.update_with(body, self.player, dt, steps);
        });
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Move { dx, dy } => self.player = self.player.moved(dx * STRIDE, dy * STRIDE),
            Command::Strike => self.monsters.for_each(|monster, Creature { body, steps }| {
                if body.position.distance(self.player) < STRIKE_RADIUS {
                    // A dead monster rejects the hit, which its recorder shows.
                    monster.send_with(body, self.player, MonsterEvent::Hit { damage: 1 }, steps).ok();
                }
            }),
            Command::SelectNearest => self.selected = nearest(&self.monsters, self.player),
            Command::SelectNext => {
                let ids = || self.monsters.iter().map(|(id, ..)| id);
                self.selected = ids().find(|&id| id > self.selected).or(ids().next()).unwrap_or(self.selected);
            }
        }
    }

    pub fn selection(&self) -> (&Monster, &Creature) {
        self.monsters.get(self.selected).expect("monsters are never removed")
    }

    pub fn bites(&self) -> u32 {
        self.monsters.iter().map(|(_, _, creature)| creature.body.bites).sum()
    }
}

fn nearest(monsters: &Crowd<Monster, Creature>, to: Point) -> AgentId {
    let distances = monsters.iter().map(|(id, _, creature)| (id, creature.body.position.distance(to)));
    distances.min_by(|a, b| a.1.total_cmp(&b.1)).expect("there are monsters").0
}
