//! Machines with different contexts share one scheduler, which runs only during a battle.

use std::cell::RefCell;
use std::time::Duration;

use fsm_runtime::{Runner, Scheduler, fsm};

const FRAME: Duration = Duration::from_millis(250);

/// What has happened so far, in order.
#[derive(Default)]
struct Journal(RefCell<Vec<String>>);

impl Journal {
    fn note(&self, line: impl Into<String>) {
        self.0.borrow_mut().push(line.into());
    }
}

struct Turret {
    shells: u32,
}

fsm! {
    /// Lets time pass for the other machines only during a battle.
    machine Flow(scheduler: &Scheduler<'_>, journal: &Journal) {
        events { Fight, Retreat }

        initial state Lobby {
            enter { scheduler.pause(); journal.note("flow: lobby") }
            on Fight => Battle;
        }
        state Battle {
            enter { scheduler.resume(); journal.note("flow: battle") }
            on Retreat => Lobby;
        }
    }

    /// Fires twice a second while it has shells.
    machine Gunner(turret: &mut Turret, journal: &Journal) {
        events { Resupply(u32) }

        action fire() {
            turret.shells -= 1;
            journal.note(format!("gunner: fires, {} left", turret.shells));
        }

        state Deployed {
            exit { journal.note("gunner: packs up") }
            on Resupply(shells) do { turret.shells += shells } => Firing;

            initial state Firing {
                every 500ms do fire();
                always if turret.shells == 0 => Empty;
            }
            state Empty {
                enter { journal.note("gunner: out of shells") }
            }
        }
    }

    /// Changes every second.
    machine Weather(journal: &Journal) {
        initial state Clear {
            after 1s => Rain;
        }
        state Rain {
            enter { journal.note("weather: rain starts") }
            exit { journal.note("weather: rain stops") }
            after 1s => Clear;
        }
    }
}

fn play(journal: &Journal) {
    let mut turret = Turret { shells: 2 };
    let scheduler = Scheduler::new();
    let run_for = |seconds: u32| (0..seconds * 4).for_each(|_| scheduler.update(FRAME));

    // The flow is not scheduled itself, since it must work while the others are paused.
    let mut flow = Runner::new(Flow::unstarted(), (&scheduler, journal));
    let gunner = scheduler.add(Runner::new(Gunner::unstarted(), (&mut turret, journal)));
    let _weather = scheduler.add(Runner::new(Weather::unstarted(), journal));
    run_for(10);

    flow.send(FlowEvent::Fight).expect("the lobby leads to a battle");
    run_for(1);
    gunner.borrow_mut().send(GunnerEvent::Resupply(5)).expect("a gunner always takes shells");
    run_for(1);

    drop(gunner);
    journal.note(format!("machines scheduled: {}", scheduler.len()));
    run_for(1);

    flow.send(FlowEvent::Retreat).expect("a battle leads to the lobby");
    run_for(10);
    journal.note("game over");
}

fn main() {
    let journal = Journal::default();
    play(&journal);
    println!("{}", journal.0.take().join("\n"));
}

#[test]
fn time_passes_only_in_battle_and_dropped_machines_exit_once() {
    let journal = Journal::default();
    play(&journal);
    let expected = [
        "flow: lobby",
        "flow: battle",
        "gunner: fires, 1 left",
        "gunner: fires, 0 left",
        "gunner: out of shells",
        "weather: rain starts",
        "gunner: fires, 4 left",
        "gunner: fires, 3 left",
        "weather: rain stops",
        "gunner: packs up",
        "machines scheduled: 1",
        "weather: rain starts",
        "flow: lobby",
        "game over",
        "weather: rain stops",
    ];
    assert_eq!(journal.0.take(), expected);
}
