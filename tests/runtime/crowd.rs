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
ring!(Ring12: A B C D E F G H I J K L);
ring!(Ring35: A B C D E F G H I J K L M N O P Q R S T U V W X Y Z Aa Bb Cc Dd Ee Ff Gg Hh Ii);

#[test]
fn each_agent_gets_one_update_a_frame_however_many_states_there_are() {
    fn check<M: Run<usize, Time = Duration> + Default>() {
        let mut rng = Rng::with_seed(1);
        let mut crowd: Crowd<M, usize> = (0..300).map(|_| (M::default(), 0)).collect();
        let mut expected = Vec::new();
        for (_, ring, frames) in crowd.iter_mut() {
            for _ in 0..rng.usize(..70) {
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
    check::<Ring12>();
    check::<Ring35>();
}

#[test]
fn neighbours_are_visited_state_by_state() {
    let mut crowd: Crowd<Ring3, usize> = (0..64).map(|agent| (Ring3::unstarted(), agent)).collect();
    crowd.for_each(|ring, agent| {
        for _ in 0..*agent % 3 {
            ring.update(&mut 0, Duration::ZERO);
        }
    });
    let mut order = Vec::new();
    crowd.for_each(|ring, _| order.push(ring.state()));
    order.dedup();
    assert_eq!(order, Ring3State::ALL);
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
