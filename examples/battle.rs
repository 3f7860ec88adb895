//! A unit in an auto-battler. Each frame, the first `when` rule that holds picks what it does.

use std::time::Duration;

use fsm_runtime::fsm;

const FRAME: Duration = Duration::from_millis(500);
const SWING: Duration = Duration::from_secs(1);
const COOLDOWN: Duration = Duration::from_secs(2);
/// Metres.
const REACH: f32 = 1.0;
/// Metres per second.
const SPEED: f32 = 2.0;

#[derive(Default)]
struct Unit {
    health: u32,
    disabled: bool,
    target: Option<Foe>,
    swing_left: Duration,
    cooldown_left: Duration,
}

struct Foe {
    distance: f32,
    health: u32,
}

fsm! {
    machine Fighter(unit: &mut Unit, log: &mut Vec<String>) {
        guard out_of_range = unit.target.as_ref().is_some_and(|foe| foe.distance > REACH);
        guard target_lives = unit.target.as_ref().is_some_and(|foe| foe.health > 0);
        action animate(clip: &str) { log.push(format!("  plays `{clip}`")) }

        // Picking the state that is already active runs no hooks, so an animation is never restarted.
        when unit.health == 0 => Dead;
        when unit.disabled => Disabled;
        when unit.target.is_none() => Idle;
        when !unit.swing_left.is_zero() => Attack;
        when out_of_range => Chase;
        when unit.cooldown_left.is_zero() && target_lives => Attack;
        otherwise => Idle;

        update(dt) { unit.cooldown_left = unit.cooldown_left.saturating_sub(dt) }

        initial state Idle {
            enter animate("idle");
        }
        state Chase {
            enter animate("run");
            update(dt) { unit.close_in(dt) }
        }
        state Attack {
            enter animate("swing"), unit.wind_up();
            update(dt) { unit.swing(dt) }
            exit { unit.swing_left = Duration::ZERO }
        }
        state Disabled {
            enter animate("dizzy");
        }
        state Dead {
            enter animate("fall");
        }
    }
}

impl Unit {
    fn close_in(&mut self, dt: Duration) {
        if let Some(foe) = &mut self.target {
            foe.distance -= SPEED * dt.as_secs_f32();
        }
    }

    fn wind_up(&mut self) {
        (self.swing_left, self.cooldown_left) = (SWING, COOLDOWN);
    }

    /// The blow lands at the end of the swing.
    fn swing(&mut self, dt: Duration) {
        self.swing_left = self.swing_left.saturating_sub(dt);
        if let Some(foe) = self.target.as_mut().filter(|_| self.swing_left.is_zero()) {
            foe.health = foe.health.saturating_sub(1);
        }
    }
}

/// What happens, its effect on the unit, and the number of frames that follow.
type Scene = (&'static str, fn(&mut Unit), u32);

fn play() -> Vec<String> {
    let script: [Scene; 7] = [
        ("nobody is near", |_| {}, 2),
        ("a foe appears", |unit| unit.target = Some(Foe { distance: 3.0, health: 2 }), 3),
        ("it steps back in mid-swing", |unit| unit.target.iter_mut().for_each(|foe| foe.distance += 1.0), 3),
        ("a spell disables the unit", |unit| unit.disabled = true, 2),
        ("the spell ends", |unit| unit.disabled = false, 2),
        ("the foe lies dead", |_| {}, 4),
        ("a trap disables and kills the unit", |unit| (unit.disabled, unit.health) = (true, 0), 2),
    ];

    let (mut unit, mut log) = (Unit { health: 5, ..Unit::default() }, vec!["the unit spawns".to_owned()]);
    let mut fighter = Fighter::new(&mut unit, &mut log);
    for (what, change, frames) in script {
        log.push(what.to_owned());
        change(&mut unit);
        let frame = |_| {
            fighter.update(&mut unit, &mut log, FRAME);
            fighter.state().name()
        };
        let states: Vec<_> = (0..frames).map(frame).collect();
        log.push(format!("  frames: {}", states.join(" ")));
    }
    log
}

fn main() {
    println!("{}", play().join("\n"));
}

#[test]
fn the_first_rule_that_holds_wins_and_staying_runs_no_hooks() {
    let expected = [
        "the unit spawns",
        "  plays `idle`",
        "nobody is near",
        "  frames: Idle Idle",
        "a foe appears",
        "  plays `run`",
        "  plays `swing`",
        "  frames: Chase Chase Attack",
        "it steps back in mid-swing",
        "  plays `run`",
        "  plays `idle`",
        "  frames: Attack Chase Idle",
        "a spell disables the unit",
        "  plays `dizzy`",
        "  frames: Disabled Disabled",
        "the spell ends",
        "  plays `swing`",
        "  frames: Attack Attack",
        "the foe lies dead",
        "  plays `idle`",
        "  frames: Idle Idle Idle Idle",
        "a trap disables and kills the unit",
        "  plays `fall`",
        "  frames: Dead Dead",
    ];
    assert_eq!(play(), expected);
}
