//! A wolf whose day is a behaviour tree, run inside one state of a machine.
//!
//! The tree picks by priority each frame: flee, else hunt, else roam. The machine says when it runs at all.

use std::time::Duration;

use fsm_runtime::{Status, fsm};

fsm! {
    /// Succeeds when the wolf has eaten.
    tree Hunt(wolf: &mut Wolf) {
        guard threatened = wolf.sees_fire;

        selector {
            while threatened {
                run(dt) wolf.flee(dt) halt wolf.say("calms down");
            }
            sequence {
                check wolf.prey.is_some();
                succeed { cooldown 10s { do wolf.say("howls"); } }
                timeout 3s { run(dt) wolf.chase(dt) halt wolf.say("breaks off the chase"); }
                retry 3 { run wolf.bite(); }
                wait 1s;
                do wolf.eat();
            }
            repeat {
                do wolf.say("sniffs the air");
                wait 2s;
            }
        }
    }

    machine Life(wolf: &mut Wolf) {
        events { Dawn }

        initial state Hunting {
            use hunt: Hunt;
            enter wolf.say("wakes up hungry");
            done hunt => Sleeping;
            on Dawn => Sleeping;
        }
        state Sleeping {
            enter wolf.say("falls asleep");
            after 3s => Hunting;
        }
    }
}

const SPEED: f32 = 4.0;

/// Lives on a line, and sees only what is ahead of it.
#[derive(Default)]
struct Wolf {
    place: f32,
    prey: Option<Prey>,
    sees_fire: bool,
    clock: Duration,
    diary: Vec<String>,
}

struct Prey {
    place: f32,
    dodges: u32,
}

impl Wolf {
    fn say(&mut self, what: &str) {
        self.diary.push(format!("{:4.1} s at {:2} m: {what}", self.clock.as_secs_f32(), self.place));
    }

    fn flee(&mut self, dt: Duration) -> Status {
        self.place -= SPEED * dt.as_secs_f32();
        Status::Running
    }

    fn chase(&mut self, dt: Duration) -> Status {
        let Some(prey) = &self.prey else { return Status::Failure };
        self.place = prey.place.min(self.place + SPEED * dt.as_secs_f32());
        if self.place < prey.place { Status::Running } else { Status::Success }
    }

    fn bite(&mut self) -> Status {
        let Some(prey) = self.prey.as_mut().filter(|prey| prey.dodges > 0) else {
            self.say("bites");
            return Status::Success;
        };
        prey.dodges -= 1;
        self.say("snaps at nothing");
        Status::Failure
    }

    fn eat(&mut self) {
        self.prey = None;
        self.say("eats");
    }
}

fn night() -> Vec<String> {
    const FRAME: Duration = Duration::from_millis(500);
    let mut wolf = Wolf::default();
    let mut life = Life::new(&mut wolf);
    for frame in 0..30 {
        match frame {
            5 => wolf.prey = Some(Prey { place: 8.0, dodges: 1 }),
            7 => wolf.sees_fire = true,
            8 => wolf.sees_fire = false,
            21 => wolf.prey = Some(Prey { place: 60.0, dodges: 0 }),
            27 => _ = life.send(&mut wolf, LifeEvent::Dawn),
            _ => {}
        }
        life.update(&mut wolf, FRAME);
        wolf.clock += FRAME;
    }
    wolf.diary
}

fn main() {
    println!("{}", night().join("\n"));
}

#[test]
fn the_wolf_drops_what_it_does_for_what_matters_more() {
    let expected = [
        " 0.0 s at  0 m: wakes up hungry",
        " 0.0 s at  0 m: sniffs the air",
        " 2.0 s at  0 m: sniffs the air",
        " 2.5 s at  0 m: howls",
        " 3.5 s at  4 m: breaks off the chase",
        " 4.0 s at  2 m: calms down",
        " 5.0 s at  8 m: snaps at nothing",
        " 5.5 s at  8 m: bites",
        " 6.0 s at  8 m: eats",
        " 6.0 s at  8 m: falls asleep",
        " 9.0 s at  8 m: wakes up hungry",
        " 9.5 s at  8 m: sniffs the air",
        "10.5 s at  8 m: howls",
        "13.0 s at 20 m: breaks off the chase",
        "13.0 s at 20 m: sniffs the air",
        "13.5 s at 20 m: falls asleep",
    ];
    assert_eq!(night(), expected);
}
