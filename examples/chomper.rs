//! A small enemy that idles, pursues and attacks, with a cross-fade between its animations.
//!
//! Damage arrives as a message. Root motion and IK are extra events that the engine sends each frame.

use fastrand::Rng;
use fsm_runtime::fsm;

fsm! {
    #[fsm(time = f32)]
    machine Chomper(body: &mut Body) {
        events { Damage(u32), RootMotion(f32), Ik }

        guard in_range = body.distance().is_some_and(|distance| distance <= 1.0);
        guard lost = body.target.is_none() || body.is_path_blocked;

        changed(from, to) { body.say(format!("{from} -> {to}")) }

        initial state Alive {
            on Damage(amount) if amount >= body.health => Dead over 1s;
            on Damage(amount) do body.hurt(amount);
            ignore RootMotion | Ik;

            initial state Idle {
                every body.pause_between_grunts() do body.say("grunts");
                when !lost => Pursuit over 500ms;
            }
            state Pursuit {
                blend(from, t) { body.say(format!("fades from {from}, {:.0}%", t * 100.0)) }
                update { body.steer() }
                on RootMotion(stride) do body.place += stride * body.heading;
                on Ik do body.looks_at = body.target;
                exit { (body.heading, body.looks_at) = (0.0, None) }

                when lost => Idle over 500ms;
                when in_range => Attack over 250ms;
            }
            state Attack {
                blend { body.say("opens its jaws") }
                every 750ms do body.say("bites");
                when !in_range => Pursuit over 250ms;
            }
        }
        final state Dead;
    }
}

struct Body {
    place: f32,
    heading: f32,
    health: u32,
    target: Option<f32>,
    looks_at: Option<f32>,
    is_path_blocked: bool,
    rng: Rng,
    clock: f32,
    log: Vec<(f32, String)>,
}

impl Body {
    fn new(seed: u64) -> Self {
        let (rng, log) = (Rng::with_seed(seed), Vec::new());
        Self {
            place: 0.0,
            heading: 0.0,
            health: 5,
            target: None,
            looks_at: None,
            is_path_blocked: false,
            rng,
            clock: 0.0,
            log,
        }
    }

    fn say(&mut self, what: impl Into<String>) {
        self.log.push((self.clock, what.into()));
    }

    fn distance(&self) -> Option<f32> {
        Some((self.target? - self.place).abs())
    }

    fn pause_between_grunts(&mut self) -> f32 {
        2.0 + 3.0 * self.rng.f32()
    }

    fn steer(&mut self) {
        self.heading = self.target.map_or(0.0, |target| (target - self.place).signum());
    }

    fn hurt(&mut self, amount: u32) {
        self.health -= amount;
        self.say(format!("flinches, {} health left", self.health));
    }
}

/// Does what an engine would, for `seconds`.
fn play(chomper: &mut Chomper, body: &mut Body, seconds: f32) {
    const DT: f32 = 0.25;
    for _ in 0..(seconds / DT) as u32 {
        chomper.update(body, DT);
        for event in [ChomperEvent::RootMotion(4.0 * DT), ChomperEvent::Ik] {
            // Only a dead chomper refuses them.
            _ = chomper.send(body, event);
        }
        body.clock += DT;
    }
}

fn encounter() -> Vec<String> {
    let mut body = Body::new(7);
    let mut chomper = Chomper::new(&mut body);
    play(&mut chomper, &mut body, 8.0);
    body.target = Some(5.0);
    play(&mut chomper, &mut body, 1.0);
    body.is_path_blocked = true;
    play(&mut chomper, &mut body, 1.0);
    body.is_path_blocked = false;
    play(&mut chomper, &mut body, 2.0);
    for _ in 0..2 {
        chomper.send(&mut body, ChomperEvent::Damage(3)).expect("it is still alive");
        play(&mut chomper, &mut body, 0.5);
    }
    body.log.iter().map(|(clock, what)| format!("{clock:5.2} s: {what}")).collect()
}

fn main() {
    println!("{}", encounter().join("\n"));
}

#[test]
fn it_pursues_gives_up_attacks_and_dies() {
    let expected = [
        " 8.00 s: Idle -> Pursuit",
        " 8.00 s: fades from Idle, 0%",
        " 8.25 s: fades from Idle, 50%",
        " 9.00 s: Pursuit -> Idle",
        "10.00 s: Idle -> Pursuit",
        "10.00 s: fades from Idle, 0%",
        "10.25 s: fades from Idle, 50%",
        "11.00 s: Pursuit -> Attack",
        "11.00 s: opens its jaws",
        "11.50 s: bites",
        "12.00 s: flinches, 2 health left",
        "12.25 s: bites",
        "12.50 s: Attack -> Dead",
    ];
    assert_eq!(encounter().iter().skip_while(|line| line.ends_with("grunts")).collect::<Vec<_>>(), expected);
}

#[test]
fn it_grunts_at_uneven_intervals_of_two_to_five_seconds() {
    let mut body = Body::new(1);
    play(&mut Chomper::new(&mut body), &mut body, 300.0);
    let pauses: Vec<f32> = body.log.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    assert!(pauses.iter().all(|pause| (2.0..=5.0).contains(pause)), "{pauses:?}");
    assert!(pauses.iter().any(|&pause| pause < 2.5) && pauses.iter().any(|&pause| pause > 4.5), "{pauses:?}");
}

#[test]
fn it_moves_and_looks_only_in_pursuit_and_gives_up_when_the_target_is_gone() {
    let mut body = Body { target: Some(-9.0), ..Body::new(1) };
    let mut chomper = Chomper::new(&mut body);
    play(&mut chomper, &mut body, 1.0);
    assert_eq!((body.place, body.looks_at), (-2.0, Some(-9.0)));
    body.target = None;
    play(&mut chomper, &mut body, 0.25);
    assert_eq!((chomper.state(), chomper.blend()), (ChomperState::Idle, Some((ChomperState::Pursuit, 0.5))));
    assert_eq!((body.place, body.looks_at), (-2.0, None));
}
