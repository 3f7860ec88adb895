use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fastrand::Rng;
use fsm_runtime::{AgentId, Crowd, Machine, Run, StateSet, fsm};

/// A hash of everything that has happened to one agent, in order.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Trace(u64);

impl Trace {
    fn note(&mut self, what: u64) {
        self.0 = (self.0 ^ what).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }
}

struct Weather {
    wind: u64,
}

fsm! {
    #[derive(Clone, Debug, PartialEq)]
    machine Bird(trace: &mut Trace, weather: &Weather) {
        events { Scare(u64), Shoot }

        initial parallel state Alive {
            exit { trace.note(1) }
            on Shoot if trace.0.is_multiple_of(4) => Dead;

            state Wings {
                on Scare(by) do trace.note(by) => Frozen;

                initial state Perched {
                    update(_dt) { trace.note(2) }
                    when (trace.0 ^ weather.wind).is_multiple_of(5) => Flying { height: trace.0 % 100 };
                }
                state Flying {
                    let height: u64;
                    update(dt) { *height += dt.as_millis() as u64; trace.note(*height) }
                    after 70ms => Perched;
                }
                state Frozen {
                    after 30ms => revert;
                }
            }
            state Voice {
                initial state Quiet {
                    when trace.0.is_multiple_of(7) => Singing;
                }
                state Singing {
                    every 10ms do trace.note(weather.wind);
                    after 45ms => Quiet;
                }
            }
        }
        final state Dead;
    }
}

/// Makes the same random calls on a crowd and on a `Vec`, and compares them after each.
fn compare_with_vec(seed: u64, size: usize, update: fn(&mut Crowd<Bird, Trace>, &Weather, Duration)) {
    let mut rng = Rng::with_seed(seed);
    let mut crowd = Crowd::new();
    let mut alone: Vec<(AgentId, Bird, Trace)> = Vec::new();
    let mut stale = Vec::new();

    for _ in 0..150 {
        let weather = &Weather { wind: rng.u64(..) };
        let event = |choice: u64| if choice.is_multiple_of(3) { BirdEvent::Shoot } else { BirdEvent::Scare(choice) };
        let choice = rng.u64(..);
        match rng.u8(..8) {
            action if action == 0 || alone.is_empty() => {
                for _ in 0..rng.usize(1..size) {
                    let mut trace = Trace(rng.u64(..));
                    let bird = if rng.bool() { Bird::new(&mut trace, weather) } else { Bird::unstarted() };
                    alone.push((crowd.spawn(bird.clone(), trace), bird, trace));
                }
            }
            1 => {
                for _ in 0..rng.usize(..=alone.len()) {
                    let (id, mut bird, mut trace) = alone.swap_remove(rng.usize(..alone.len()));
                    if rng.bool() {
                        assert_eq!(crowd.take(id), Some((bird, trace)));
                    } else {
                        bird.stop(&mut trace, weather);
                        assert_eq!(crowd.remove(id, weather), Some(trace));
                    }
                    stale.push(id);
                }
            }
            2 => {
                for (id, bird, trace) in alone.iter_mut().filter(|_| rng.u8(..4) == 0) {
                    let expected = bird.send(trace, weather, event(choice)).map_err(|rejected| rejected.reason());
                    let result = crowd.send(*id, weather, event(choice)).unwrap();
                    assert_eq!(result.map_err(|rejected| rejected.reason()), expected);
                }
            }
            3 => {
                let taken =
                    alone.iter_mut().filter_map(|(_, bird, trace)| bird.send(trace, weather, event(choice)).ok());
                assert_eq!(crowd.broadcast(weather, || event(choice)), taken.count());
            }
            _ => {
                let dt = Duration::from_millis(rng.u64(..40));
                update(&mut crowd, weather, dt);
                for (_, bird, trace) in &mut alone {
                    bird.update(trace, weather, dt);
                }
            }
        }

        alone.sort_by_key(|(id, ..)| *id);
        assert_eq!(crowd.len(), alone.len());
        assert!(crowd.iter().eq(alone.iter().map(|(id, bird, trace)| (*id, bird, trace))), "seed {seed}");
        let state = rng.choice(BirdState::ALL).unwrap();
        let in_state = alone.iter().filter(|(_, bird, _)| bird.is(state)).map(|(id, ..)| *id);
        assert_eq!(crowd.count(state), in_state.clone().count());
        assert!(crowd.in_state(state).map(|(id, ..)| id).eq(in_state));
    }
    assert!(!stale.is_empty() && stale.iter().all(|&id| !crowd.contains(id)), "seed {seed}");
}

#[test]
fn a_crowd_agrees_with_a_vec_of_machines() {
    for seed in 0..20 {
        compare_with_vec(seed, 150, |crowd, weather, dt| crowd.update(weather, dt));
    }
}

#[test]
#[cfg(feature = "rayon")]
fn a_crowd_on_many_threads_agrees_with_a_vec_of_machines() {
    for seed in 20..22 {
        compare_with_vec(seed, 3000, |crowd, weather, dt| crowd.par_update(weather, dt));
    }
}

/// Declares a machine that moves on to its next state in every frame.
macro_rules! ring {
    ($name:ident: $first:ident $($state:ident)*) => {
        ring!(@pair $name [initial] [$first $($state)*] [$($state)* $first]);
    };
    (@pair $name:ident [$initial:tt] [$($state:ident)*] [$($next:ident)*]) => {
        fsm! {
            machine $name(frames: &mut usize) {
                update(_dt) { *frames += 1 }
                $initial $(state $state { otherwise => $next; })*
            }
        }
    };
}

ring!(Ring1: A);
ring!(Ring3: A B C);
ring!(Ring7: A B C D E F G);
ring!(Ring8: A B C D E F G H);
ring!(Ring260:
    A0 B0 C0 D0 E0 F0 G0 H0 I0 J0 K0 L0 M0 N0 O0 P0 Q0 R0 S0 T0 U0 V0 W0 X0 Y0 Z0
    A1 B1 C1 D1 E1 F1 G1 H1 I1 J1 K1 L1 M1 N1 O1 P1 Q1 R1 S1 T1 U1 V1 W1 X1 Y1 Z1
    A2 B2 C2 D2 E2 F2 G2 H2 I2 J2 K2 L2 M2 N2 O2 P2 Q2 R2 S2 T2 U2 V2 W2 X2 Y2 Z2
    A3 B3 C3 D3 E3 F3 G3 H3 I3 J3 K3 L3 M3 N3 O3 P3 Q3 R3 S3 T3 U3 V3 W3 X3 Y3 Z3
    A4 B4 C4 D4 E4 F4 G4 H4 I4 J4 K4 L4 M4 N4 O4 P4 Q4 R4 S4 T4 U4 V4 W4 X4 Y4 Z4
    A5 B5 C5 D5 E5 F5 G5 H5 I5 J5 K5 L5 M5 N5 O5 P5 Q5 R5 S5 T5 U5 V5 W5 X5 Y5 Z5
    A6 B6 C6 D6 E6 F6 G6 H6 I6 J6 K6 L6 M6 N6 O6 P6 Q6 R6 S6 T6 U6 V6 W6 X6 Y6 Z6
    A7 B7 C7 D7 E7 F7 G7 H7 I7 J7 K7 L7 M7 N7 O7 P7 Q7 R7 S7 T7 U7 V7 W7 X7 Y7 Z7
    A8 B8 C8 D8 E8 F8 G8 H8 I8 J8 K8 L8 M8 N8 O8 P8 Q8 R8 S8 T8 U8 V8 W8 X8 Y8 Z8
    A9 B9 C9 D9 E9 F9 G9 H9 I9 J9 K9 L9 M9 N9 O9 P9 Q9 R9 S9 T9 U9 V9 W9 X9 Y9 Z9
);

#[test]
fn each_agent_gets_one_update_a_frame_however_many_states_there_are() {
    fn check<M: Run<usize, Time = Duration> + Default>() {
        let mut rng = Rng::with_seed(1);
        let mut crowd: Crowd<M, usize> = (0..2500).map(|_| (M::default(), 0)).collect();
        for id in Vec::from_iter(crowd.iter().map(|(id, ..)| id).filter(|_| rng.bool())) {
            crowd.take(id);
        }
        for _ in 0..100 {
            crowd.spawn(M::default(), 0);
        }
        let mut expected = Vec::new();
        for (_, ring, frames) in crowd.iter_mut() {
            for _ in 0..rng.usize(..300) {
                ring.update(frames, Duration::ZERO);
            }
            expected.push((*frames + 5, (*frames + 5) % <M as Machine>::State::ALL.len()));
        }
        for _ in 0..5 {
            crowd.update((), Duration::ZERO);
        }
        assert!(crowd.iter().map(|(_, ring, frames)| (*frames, ring.state().index())).eq(expected));
    }
    check::<Ring1>();
    check::<Ring3>();
    check::<Ring7>();
    check::<Ring8>();
    check::<Ring260>();
}

#[test]
fn neighbours_are_visited_state_by_state() {
    fn check<M: Run<usize, Time = Duration> + Default>() {
        let mut crowd: Crowd<M, usize> = (0..64).map(|agent| (M::default(), agent)).collect();
        crowd.for_each(|ring, agent| {
            for _ in 0..*agent {
                ring.update(&mut 0, Duration::ZERO);
            }
        });
        let mut order = Vec::new();
        crowd.for_each(|ring, _| order.push(ring.state()));
        order.dedup();
        assert_eq!(order, <M as Machine>::State::ALL);
    }
    check::<Ring3>();
    check::<Ring7>();
    check::<Ring8>();
}

#[test]
fn a_stale_id_never_reaches_a_later_agent_in_its_slot() {
    let weather = &Weather { wind: 0 };
    let mut crowd = Crowd::new();
    let mut ids = HashSet::new();
    for round in 0..1100 {
        let id = crowd.spawn(Bird::unstarted(), Trace(round));
        assert!(ids.insert(id));
        assert_eq!(crowd.remove(id, weather), Some(Trace(round)));
    }
    let live = crowd.spawn(Bird::unstarted(), Trace(7));
    for id in ids {
        assert!(crowd.get(id).is_none() && crowd.get_mut(id).is_none() && crowd.take(id).is_none());
        assert!(crowd.send(id, weather, BirdEvent::Shoot).is_none());
    }
    assert_eq!(crowd.get(live), Some((&Bird::unstarted(), &Trace(7))));
}

#[test]
fn a_panic_in_one_agent_leaves_the_crowd_whole() {
    let mut crowd: Crowd<Ring3, usize> = (0..100).map(|_| (Ring3::unstarted(), 0)).collect();
    let mut visits = 0;
    let result = catch_unwind(AssertUnwindSafe(|| {
        crowd.for_each(|ring, frames| {
            ring.update(frames, Duration::ZERO);
            visits += 1;
            assert!(visits < 40);
        });
    }));
    assert!(result.is_err());
    crowd.update((), Duration::ZERO);
    assert_eq!(Ring3State::ALL.map(|state| crowd.count(state)), [0, 60, 40]);
}

#[test]
fn any_context_works_through_a_closure() {
    fsm! {
        machine Miner(gold: &mut u32, seam: &mut u32, rate: u32) {
            state Digging {
                update(_dt) { *seam -= rate; *gold += rate }
            }
        }
        machine Blinker {
            initial state Dark { after 1s => Lit; }
            state Lit { after 1s => Dark; }
        }
    }
    let mut miners: Crowd<Miner, u32> = (0..10).map(|_| (Miner::unstarted(), 0)).collect();
    let mut seam = 100;
    miners.for_each(|miner, gold| {
        miner.update(gold, &mut seam, 3, Duration::ZERO);
    });
    assert_eq!((seam, miners.iter().map(|(_, _, gold)| gold).sum()), (70, 30));

    let mut blinkers: Crowd<Blinker> = (0..10).map(|_| (Blinker::new(), ())).collect();
    blinkers.update((), Duration::from_secs(1));
    assert_eq!(blinkers.count(BlinkerState::Lit), 10);
}

#[test]
fn a_crowd_costs_under_a_byte_per_agent_even_with_reuse_and_updates_without_allocating() {
    const AGENTS: usize = 10_000;
    let mut crowd: Crowd<Ring3, usize> = Crowd::new();
    let held = allocation_counter::measure(|| {
        crowd = (0..AGENTS).map(|_| (Ring3::unstarted(), 0)).collect();
        for mut id in crowd.iter().map(|(id, ..)| id).collect::<Vec<_>>() {
            for _ in 0..15 {
                crowd.take(id);
                id = crowd.spawn(Ring3::unstarted(), 0);
            }
        }
    });
    assert!(held.bytes_current as usize <= AGENTS * (size_of::<(Ring3, usize)>() + 1), "{held:?}");
    assert_eq!(allocation_counter::measure(|| crowd.update((), Duration::ZERO)).count_total, 0);
}

#[test]
fn a_crowd_with_many_states_costs_a_byte_per_agent_and_updates_without_allocating() {
    const AGENTS: usize = 10_000;
    let mut crowd: Crowd<Ring8, usize> = Crowd::new();
    let held = allocation_counter::measure(|| crowd = (0..AGENTS).map(|_| (Ring8::unstarted(), 0)).collect());
    assert_eq!(held.bytes_current as usize, AGENTS * (size_of::<(Ring8, usize)>() + 1));
    assert_eq!(allocation_counter::measure(|| crowd.update((), Duration::ZERO)).count_total, 0);
}

#[test]
fn a_crowd_that_reuses_slots_as_it_grows_reallocates_only_when_it_doubles() {
    let mut crowd: Crowd<Ring3, usize> = Crowd::new();
    let counted = allocation_counter::measure(|| {
        for _ in 0..100_000 {
            let id = crowd.spawn(Ring3::unstarted(), 0);
            crowd.take(id);
            crowd.spawn(Ring3::unstarted(), 0);
        }
    });
    assert!(counted.count_total < 60, "{counted:?}");
}
