//! The `goto` option.

use fsm_runtime::{Outcome, Reason, Request, fsm};

use crate::support::{Log, Rig, Steps, ms};

fsm! {
    #[fsm(goto)]
    machine Level(log: &mut Log) {
        validate(_, to) = !log.has(to.name());
        changed(from, to) { log.note(format!("{from}>{to}")) }
        initial state World {
            initial state Town;
            state Cave { let torches: u32 = 3; after 10ms => Town; }
            state Portal { always => Town; }
        }
        parallel state Duel {
            state Us { initial state Guarding; state Striking; }
            state Them { initial state Waiting; state Fleeing; }
        }
        final state Credits;
    }
}

use LevelState::{Cave, Credits, Fleeing, Portal, Striking, Town};

fn goto(rig: &mut Rig<Level>, state: LevelState) -> String {
    let result = rig.machine.goto_with(&mut rig.log, state, &mut Steps).map_err(|rejected| rejected.reason());
    format!("{result:?} {}", rig.log.take())
}

#[test]
fn goto_leaves_only_what_it_must_and_runs_the_hooks() {
    let rig = &mut Rig::new();
    assert_eq!(goto(rig, Cave), "Ok(Moved) -Town, +Cave, Town>Cave");
    assert_eq!(rig.machine.as_cave().unwrap().torches, 3);
    assert_eq!(rig.machine.next_deadline(), Some(ms(10)));
}

#[test]
fn asking_for_the_current_state_runs_nothing() {
    assert_eq!(goto(Rig::new().set(&["Town"]), Town), "Ok(Stayed) ");
}

#[test]
fn goto_passes_the_validator() {
    let mut rig = Rig::<Level>::new();
    rig.set(&["Cave"]);
    let rejected = rig.machine.goto(&mut rig.log, Cave).unwrap_err();
    assert_eq!((rejected.reason(), rejected.state()), (Reason::Vetoed, Town));
    assert_eq!(rejected.into_event(), Request::Goto(Cave));
}

#[test]
fn goto_runs_to_completion() {
    assert_eq!(goto(&mut Rig::new(), Portal), "Ok(Moved) -Town, +Portal, Town>Portal, -Portal, +Town, Portal>Town");
}

#[test]
fn goto_enters_other_regions_by_default_and_then_leaves_them_alone() {
    let rig = &mut Rig::new();
    assert_eq!(goto(rig, Fleeing), "Ok(Moved) -Town, -World, +Duel, +Us, +Guarding, +Them, +Fleeing, Town>Guarding");
    assert_eq!(goto(rig, Striking), "Ok(Moved) -Guarding, +Striking, Guarding>Striking");
    assert_eq!(goto(rig, Fleeing), "Ok(Stayed) ");
}

#[test]
fn a_finished_machine_refuses_goto() {
    let Rig { mut machine, mut log } = Rig::<Level>::new();
    assert_eq!(machine.goto(&mut log, Credits), Ok(Outcome::Moved));
    assert_eq!(machine.goto(&mut log, Town).unwrap_err().reason(), Reason::Finished);
}

#[test]
fn goto_starts_an_unstarted_machine_first() {
    let rig = &mut Rig { machine: Level::unstarted(), log: Log::default() };
    assert_eq!(goto(rig, Cave), "Ok(Moved) +World, +Town, -Town, +Cave, Town>Cave");
}
