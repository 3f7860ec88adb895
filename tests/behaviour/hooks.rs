//! Watching and steering a machine from outside.

use fsm_runtime::hooks::{self, NodeOf, RejectedBy};
use fsm_runtime::{Hooks, Machine, Outcome, Reason, fsm};

use crate::support::{Log, Rig, Steps, ms};

fsm! {
    machine Door(log: &mut Log) {
        events { Open, Knock, Close }
        validate(_, _) = log.pass("validate", !log.has("veto"));
        changed(_, _) { log.note("changed") }
        initial state Shut {
            exit { log.note("exit") }
            on Open if log.pass("guard", true) do log.note("action") => Ajar;
            on Knock do log.note("knock");
            after 10ms => Ajar;
        }
        state Passable {
            state Ajar { enter { log.note("enter") } on Close => Shut; }
        }
    }

    machine Lamp(log: &mut Log) {
        events { Flip }
        initial state Dark { on Flip => Lit; }
        state Lit { on Flip => Dark; }
    }
}

/// Notes every call that it gets.
struct Everything;

impl<M: Machine> Hooks<M, Log> for Everything {
    fn allow(&mut self, log: &mut Log, from: M::State, to: M::State) -> bool {
        log.pass(format!("allow {from} {to}"), true)
    }

    fn on_rule(&mut self, log: &mut Log, rule: usize) {
        log.note(format!("on_rule {rule}"));
    }

    fn on_exit(&mut self, log: &mut Log, state: NodeOf<M>) {
        log.note(format!("on_exit {state}"));
    }

    fn on_enter(&mut self, log: &mut Log, state: NodeOf<M>) {
        log.note(format!("on_enter {state}"));
    }

    fn on_change(&mut self, log: &mut Log, from: M::State, to: M::State) {
        log.note(format!("on_change {from} {to}"));
    }

    fn on_reject(&mut self, log: &mut Log, rejected: &RejectedBy<'_, M>) {
        log.note(format!("on_reject {}", rejected.reason()));
    }
}

fn watch(flags: &[&'static str], event: DoorEvent) -> String {
    let Rig { mut machine, mut log } = Rig::<Door>::new();
    log.set(flags);
    _ = machine.send_with(&mut log, event, &mut Everything);
    log.take()
}

#[test]
fn hooks_interleave_with_the_machines_own_in_a_fixed_order() {
    assert_eq!(
        watch(&[], DoorEvent::Open),
        "guard, validate, allow Shut Ajar, on_rule 0, on_exit Shut, exit, action, \
         on_enter Passable, enter, on_enter Ajar, changed, on_change Shut Ajar"
    );
}

#[test]
fn a_rule_without_a_target_is_seen_but_cannot_be_vetoed() {
    assert_eq!(watch(&[], DoorEvent::Knock), "on_rule 1, knock");
}

#[test]
fn hooks_see_a_rejection_and_are_not_asked_after_the_validator_refuses() {
    assert_eq!(watch(&[], DoorEvent::Close), "on_reject no rule takes it");
    assert_eq!(watch(&["veto"], DoorEvent::Open), "guard, validate, on_reject the transition was vetoed");
}

#[test]
fn starting_and_stopping_are_entries_and_exits_but_not_changes() {
    let (mut lamp, log) = (Lamp::unstarted(), &mut Log::default());
    lamp.start_with(log, &mut Everything);
    lamp.stop_with(log, &mut Everything);
    assert_eq!(log.take(), "on_enter Dark, on_exit Dark");
}

#[test]
fn a_closure_vetoes_events_and_timers_for_as_long_as_it_is_passed() {
    let Rig { mut machine, mut log } = Rig::<Door>::new();
    let mut locked = hooks::allow(|_: &mut Log, _, to| to != DoorState::Ajar);
    assert_eq!(machine.send_with(&mut log, DoorEvent::Open, &mut locked).unwrap_err().reason(), Reason::Vetoed);
    assert_eq!(machine.update_with(&mut log, ms(10), &mut locked), Outcome::Stayed);
    assert_eq!(machine.update(&mut log, ms(0)), Outcome::Moved);
}

#[test]
fn can_with_asks_the_hooks() {
    let Rig { machine, mut log } = Rig::<Lamp>::new();
    assert!(!machine.can_with(&mut log, &LampEvent::Flip, &mut hooks::allow(|_: &mut Log, _, _| false)));
    assert!(machine.can_with(&mut log, &LampEvent::Flip, &mut Everything));
    assert_eq!(log.take(), "allow Dark Lit");
}

#[test]
fn a_tuple_calls_its_members_in_order() {
    let Rig { mut machine, mut log } = Rig::<Lamp>::new();
    let entered = hooks::on_enter(|log: &mut Log, state: NodeOf<Lamp>| log.note(format!("then {state}")));
    machine.send_with(&mut log, LampEvent::Flip, &mut (Steps, entered)).unwrap();
    assert_eq!(log.take(), "-Dark, +Lit, then Lit");
}

#[test]
fn a_boxed_listener_can_be_swapped_while_the_program_runs() {
    let Rig { mut machine, mut log } = Rig::<Lamp>::new();
    let change = hooks::on_change(|log: &mut Log, from: LampState, to: LampState| log.note(format!("{from}>{to}")));
    let listeners: [Box<dyn Hooks<Lamp, Log>>; 3] = [Box::new(Steps), Box::new(()), Box::new(change)];
    for mut listener in listeners {
        machine.send_with(&mut log, LampEvent::Flip, &mut listener).unwrap();
    }
    assert_eq!(log.take(), "-Dark, +Lit, Dark>Lit");
}

#[test]
fn one_listener_watches_machines_of_different_types() {
    struct Changes(Vec<String>);
    impl<M: Machine, C> Hooks<M, C> for Changes {
        fn on_change(&mut self, _: &mut C, _: M::State, to: M::State) {
            self.0.push(format!("{} {to}", M::CHART.name()));
        }
    }
    let (log, mut changes) = (&mut Log::default(), Changes(Vec::new()));
    Lamp::new(log).send_with(log, LampEvent::Flip, &mut changes).unwrap();
    Door::new(log).update_with(log, ms(10), &mut changes);
    assert_eq!(changes.0, ["Lamp Lit", "Door Ajar"]);
}
