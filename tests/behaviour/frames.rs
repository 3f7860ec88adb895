//! One `update`: `when` rules, then `update` hooks, then timers.

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, Rig, ms};

#[test]
fn an_update_decides_then_acts_then_lets_time_pass() {
    fsm! {
        machine Frame(log: &mut Log) {
            events { Raised }
            update(dt) { log.note(format!("root {dt:?}")) }
            initial state Before {
                when log.has("go") => Group;
                update(_) { log.note("before") }
            }
            state Group {
                update(dt) { raise!(Raised); log.note(format!("group {dt:?}")) }
                on Raised do log.note("raised");
                after 10ms => Before;
                state Leaf { update(dt) { log.note(format!("leaf {dt:?}")) } }
            }
        }
    }
    assert_eq!(
        Rig::<Frame>::new().set(&["go"]).update(30),
        "-Before, +Group, +Leaf, root 30ms, group 30ms, leaf 30ms, raised, -Leaf, -Group, +Before"
    );
}

#[test]
fn a_state_entered_by_an_event_from_an_update_hook_is_not_charged_for_the_frame() {
    fsm! {
        machine Late(log: &mut Log) {
            events { Go }
            initial state A { update(_) { raise!(Go) } on Go => B; }
            state B { after 10ms => A; }
        }
    }
    let mut rig = Rig::<Late>::new();
    assert_eq!(rig.update(50), "-A, +B");
    assert_eq!(rig.machine.next_deadline(), Some(ms(10)));
}

fsm! {
    machine Brain(log: &mut Log) {
        when log.has("dead") => Dead;
        initial state Alive {
            when log.has("note") do log.note("noted");
            when log.has("restart") => reenter Roam;
            when log.has("roam") do log.note("roaming") => Roam;
            when log.has("flee") => Flee;
            initial state Roam {
                initial state Look { when log.has("sees") => Chase; }
                state Chase { when log.has("sees") => Bite; }
                state Bite;
            }
            state Flee;
        }
        state Dead { when log.has("revive") => Alive; }
    }
}

#[test]
fn outer_when_rules_beat_inner_ones() {
    assert_eq!(Rig::<Brain>::new().set(&["sees", "flee", "dead"]).update(1), "-Look, -Roam, -Alive, +Dead");
    assert_eq!(Rig::<Brain>::new().set(&["sees", "flee"]).update(1), "-Look, -Roam, +Flee");
}

#[test]
fn at_most_one_when_rule_changes_state_in_a_frame() {
    let mut rig = Rig::<Brain>::new();
    assert_eq!(rig.set(&["sees"]).update(1), "-Look, +Chase");
    assert_eq!(rig.update(1), "-Chase, +Bite");
}

#[test]
fn a_winner_whose_target_is_active_runs_nothing_and_hides_the_later_rules() {
    let mut rig = Rig::<Brain>::new();
    assert_eq!(rig.set(&["roam", "flee"]).update(1), "");
    assert_eq!(rig.machine.update(&mut rig.log, ms(1)), Outcome::Stayed);
    assert_eq!(rig.set(&["flee"]).update(1), "-Look, -Roam, +Flee");
    assert_eq!(rig.set(&["roam", "flee"]).update(1), "-Flee, roaming, +Roam, +Look");
}

#[test]
fn children_are_still_checked_below_a_winner_whose_target_is_active() {
    assert_eq!(Rig::<Brain>::new().set(&["roam", "flee", "sees"]).update(1), "-Look, +Chase");
}

#[test]
fn a_when_without_a_target_hides_the_later_rules_but_not_the_children() {
    assert_eq!(Rig::<Brain>::new().set(&["note", "flee", "sees"]).update(1), "noted, -Look, +Chase");
}

#[test]
fn reenter_makes_a_when_rule_run_though_its_target_is_active() {
    assert_eq!(Rig::<Brain>::new().set(&["restart"]).update(1), "-Look, -Roam, -Alive, +Alive, +Roam, +Look");
}

#[test]
fn a_when_rule_that_targets_its_own_state_enters_it_again() {
    fsm! {
        machine Again(log: &mut Log) {
            state A { when log.has("again") => A; }
        }
    }
    assert_eq!(Rig::<Again>::new().set(&["again"]).update(1), "-A, +A");
}

#[test]
fn a_vetoed_when_rule_gives_way_to_the_next() {
    fsm! {
        machine Picky(log: &mut Log) {
            validate(_, to) = !log.has(to.name());
            when log.has("b") => B;
            otherwise => C;
            initial state A;
            state B;
            state C;
        }
    }
    assert_eq!(Rig::<Picky>::new().set(&["b", "B"]).update(1), "-A, +C");
}

#[test]
fn when_and_timer_guards_bind_with_let() {
    fsm! {
        machine Seeker(log: &mut Log, seen: Option<u32>) {
            initial state Idle {
                when let Some(foe) = seen && foe > 1 do log.note(foe) => Chase { foe };
            }
            state Chase {
                let foe: u32;
                after 5ms if let Some(next) = seen do log.note(*foe + next) => Idle;
            }
        }
    }
    let log = &mut Log::default();
    let mut seeker = Seeker::new(log, None);
    let states = [None, Some(1), Some(2), None, Some(5)].map(|seen| {
        seeker.update(log, seen, ms(3));
        seeker.state().name()
    });
    assert_eq!(states, ["Idle", "Idle", "Chase", "Chase", "Idle"]);
    assert_eq!(log.take(), "2, 7");
}

#[test]
fn when_rules_are_checked_only_by_update() {
    fsm! {
        machine Lazy(log: &mut Log) {
            events { Poke }
            initial state A { on Poke => A; otherwise => B; }
            final state B;
        }
    }
    let mut rig = Rig::<Lazy>::new();
    assert_eq!(rig.send(LazyEvent::Poke), "-A, +A");
    assert_eq!(rig.update(0), "-A, +B");
}

#[test]
fn a_when_that_falls_back_to_an_active_inner_state_does_nothing() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Guard(log: &mut Log) {
            state Watch {
                otherwise do log.note("fell back") => revert else Post;
                initial state Walk;
                state Post { when log.has("bored") => Walk; }
            }
        }
    }
    let log = &mut Log::default();
    let mut guard = Guard::new(log);
    assert_eq!(guard.update(log, ms(1)), Outcome::Moved);
    assert_eq!(guard.update(log, ms(1)), Outcome::Stayed);
    assert_eq!(log.take(), "fell back");
}

#[test]
fn a_guard_takes_nothing_out_of_a_queue_unless_its_rule_can_fire() {
    fsm! {
        machine Worker(jobs: &mut Vec<u8>, is_allowed: bool) {
            validate(_from, _to) = is_allowed;
            when let Some(job) = jobs.pop() => Busy { job };
            initial state Idle;
            state Busy { let job: u8; after 10ms => Idle; }
        }
    }
    let jobs = &mut vec![1, 2, 3];
    let mut worker = Worker::new(jobs, true);
    worker.update(jobs, false, ms(1));
    assert_eq!(*jobs, [1, 2, 3]);
    for _ in 0..3 {
        worker.update(jobs, true, ms(1));
    }
    assert_eq!((worker.as_busy().unwrap().job, jobs.len()), (3, 2));
}
