//! A player's animation state, decided each frame: first as a flat machine, then as a hierarchy with history.

use std::time::Duration;

use fsm_runtime::fsm;

const FRAME: Duration = Duration::from_millis(16);
/// Metres per second.
const RUNNING_SPEED: f32 = 4.0;

/// What the physics engine reports.
#[derive(Clone, Copy)]
struct Body {
    speed: f32,
    climb: f32,
    grounded: bool,
    health: u32,
}

const STANDING: Body = Body { speed: 0.0, climb: 0.0, grounded: true, health: 10 };
const WALKING: Body = Body { speed: 1.5, ..STANDING };
const RUNNING: Body = Body { speed: 6.0, ..STANDING };
const RISING: Body = Body { climb: 3.0, grounded: false, ..WALKING };
const FALLING: Body = Body { climb: -3.0, ..RISING };

fsm! {
    /// The first rule that holds picks the state.
    machine Simple(body: &Body) {
        when !body.grounded => Jump;
        when body.speed > 0.0 => Walk;
        otherwise => Idle;

        initial state Idle;
        state Walk;
        state Jump;
    }

    /// A rule on a group serves every state in it, and outer `when` rules beat inner ones.
    machine Player(body: &Body) {
        events { Draw, Sheathe, Swing, Block }

        guard rising = body.climb > 0.0;

        when body.health == 0 => Die;

        initial state Grounded {
            when !body.grounded && rising => Jump;
            when !body.grounded => Fall;
            when body.speed > RUNNING_SPEED => Run;
            when body.speed > 0.0 => Walk;
            otherwise => Idle;
            // The player takes up the stance they had last time.
            on Draw => history Combat;

            initial state Idle;
            state Walk;
            state Run;
        }
        state InAir {
            when body.grounded => Grounded;

            initial state Jump {
                when !rising => Fall;
            }
            state Fall;
        }
        state Combat {
            when !body.grounded => Fall;
            on Sheathe => Grounded;

            initial state Attack {
                on Block => Defend;
            }
            state Defend {
                on Swing => Attack;
            }
        }
        final state Die;
    }
}

fn play_simple() -> Vec<String> {
    let mut player = Simple::new(&STANDING);
    let frames = [("stands", STANDING), ("walks", WALKING), ("jumps", RISING), ("lands", WALKING), ("stops", STANDING)];
    let play = |(what, body)| {
        player.update(&body, FRAME);
        format!("{what}: {}", player.state())
    };
    frames.into_iter().map(play).collect()
}

/// One thing that happens to the player.
enum Input {
    Frame(Body),
    Button(PlayerEvent),
}

fn play_hierarchy() -> Vec<String> {
    use Input::{Button, Frame};
    let script = [
        ("runs", Frame(RUNNING)),
        ("jumps", Frame(RISING)),
        ("draws in the air", Button(PlayerEvent::Draw)),
        ("passes the top", Frame(FALLING)),
        ("lands", Frame(STANDING)),
        ("draws", Button(PlayerEvent::Draw)),
        ("blocks", Button(PlayerEvent::Block)),
        ("sheathes", Button(PlayerEvent::Sheathe)),
        ("walks", Frame(WALKING)),
        ("draws again", Button(PlayerEvent::Draw)),
        ("swings", Button(PlayerEvent::Swing)),
        ("is knocked off a ledge", Frame(FALLING)),
        ("lands too hard", Frame(Body { health: 0, ..STANDING })),
    ];

    let mut body = STANDING;
    let mut player = Player::new(&body);
    let mut log = Vec::new();
    for (what, input) in script {
        let result = match input {
            Frame(next) => {
                body = next;
                Ok(player.update(&body, FRAME))
            }
            Button(event) => player.send(&body, event),
        };
        log.push(match result {
            Ok(_) => format!("{what}: {}", player.state()),
            Err(rejected) => format!("{what}: {rejected}"),
        });
    }
    log
}

fn main() {
    println!("Flat\n  {}", play_simple().join("\n  "));
    println!("Hierarchy\n  {}", play_hierarchy().join("\n  "));
}

#[test]
fn speed_and_ground_contact_pick_the_state() {
    assert_eq!(play_simple(), ["stands: Idle", "walks: Walk", "jumps: Jump", "lands: Walk", "stops: Idle"]);
}

#[test]
fn groups_share_rules_and_combat_resumes_its_stance() {
    let expected = [
        "runs: Run",
        "jumps: Jump",
        "draws in the air: `Draw` was rejected in state `Jump`: no rule takes it",
        "passes the top: Fall",
        "lands: Idle",
        "draws: Attack",
        "blocks: Defend",
        "sheathes: Idle",
        "walks: Walk",
        "draws again: Defend",
        "swings: Attack",
        "is knocked off a ledge: Fall",
        "lands too hard: Die",
    ];
    assert_eq!(play_hierarchy(), expected);
}
