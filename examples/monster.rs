//! A monster patrols a loop of waypoints, chases a player that it sees, and goes home when it has strayed too far.

use std::fmt;

use fsm_runtime::fsm;

/// Seconds.
const FRAME: f32 = 0.125;
const SPAWN: Point = Point(0.0, 0.0);
const ROUTE: [Point; 4] = [Point(4.0, 0.0), Point(4.0, 4.0), Point(0.0, 4.0), SPAWN];
/// Metres.
const CLOSE_ENOUGH: f32 = 0.5;
const SIGHT: f32 = 5.0;
const LEASH: f32 = 10.0;
/// Metres per second.
const WALK: f32 = 2.0;
const RUN: f32 = 4.0;

fsm! {
    /// `report` hears of every change of state.
    #[fsm(time = f32)]
    machine Monster(at: &mut Point, player: Point, report: &mut impl FnMut(Change)) {
        // It belongs to the machine rather than to `Patrol`, so it outlives a chase.
        let waypoint: usize = 0;

        guard sees_player = at.distance(player) < SIGHT;
        guard reached(place: Point) = at.distance(place) < CLOSE_ENOUGH;

        changed(from, to) { report(Change { from, to, at: *at, waypoint: *waypoint }) }

        initial state Patrol {
            when sees_player => Chase;
            when reached(ROUTE[*waypoint]) do { *waypoint = (*waypoint + 1) % ROUTE.len() };
            update(dt) { at.approach(ROUTE[*waypoint], WALK * dt) }
        }
        state Chase {
            when at.distance(SPAWN) > LEASH || !sees_player => GoHome;
            update(dt) { at.approach(player, RUN * dt) }
        }
        state GoHome {
            when reached(SPAWN) => Patrol;
            update(dt) { at.approach(SPAWN, RUN * dt) }
        }
    }
}

#[derive(Clone, Copy)]
struct Point(f32, f32);

impl Point {
    fn distance(self, other: Self) -> f32 {
        (other.0 - self.0).hypot(other.1 - self.1)
    }

    /// Moves at most `step` towards `goal`.
    fn approach(&mut self, goal: Self, step: f32) {
        let share = (step / self.distance(goal)).min(1.0);
        *self = Self(self.0 + (goal.0 - self.0) * share, self.1 + (goal.1 - self.1) * share);
    }
}

struct Change {
    from: MonsterState,
    to: MonsterState,
    at: Point,
    waypoint: usize,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { from, to, at, waypoint } = self;
        write!(f, "{from} -> {to}, {:.0} m from home, next waypoint {waypoint}", at.distance(SPAWN))
    }
}

/// The player comes close after three seconds, then runs off to the east.
fn player_at(seconds: f32) -> Point {
    if seconds < 3.0 { Point(50.0, 50.0) } else { Point(7.0 + RUN * (seconds - 3.0), 3.0) }
}

/// Plays for `seconds`, and gives the waypoint that the monster is then heading for.
fn play(seconds: f32, mut report: impl FnMut(Change)) -> usize {
    let mut at = SPAWN;
    let mut monster = Monster::new(&mut at, player_at(0.0), &mut report);
    for frame in 0..(seconds / FRAME) as u16 {
        monster.update(&mut at, player_at(f32::from(frame) * FRAME), &mut report, FRAME);
    }
    *monster.waypoint()
}

fn main() {
    let waypoint = play(11.0, |change| println!("{change}"));
    println!("patrolling on towards waypoint {waypoint}");
}

#[test]
fn the_patrol_resumes_at_the_waypoint_it_had_reached() {
    let mut log = Vec::new();
    let waypoint = play(11.0, |change| log.push(change.to_string()));
    let expected = [
        "Patrol -> Chase, 4 m from home, next waypoint 1",
        "Chase -> GoHome, 10 m from home, next waypoint 1",
        "GoHome -> Patrol, 0 m from home, next waypoint 1",
    ];
    assert_eq!(log, expected);
    assert_eq!(waypoint, 2);
}

#[test]
fn the_route_is_a_loop() {
    assert_eq!([1.0, 2.5, 11.0, 12.0, 13.5].map(|seconds| play(seconds, drop)), [0, 1, 2, 3, 0]);
}

#[test]
fn nothing_is_allocated() {
    let mut changes = 0;
    let allocations = allocation_counter::measure(|| _ = play(11.0, |_| changes += 1));
    assert_eq!((changes, allocations.count_total), (3, 0));
}
