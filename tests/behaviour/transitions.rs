//! What one transition leaves and enters, and in which order.

use std::rc::Rc;

use fsm_runtime::fsm;

use crate::support::{Log, Rig};

fsm! {
    machine Tree(log: &mut Log) {
        events { Internal, Sibling, Itself, Parent, Inward, Reenter, Group, Cousin, Away, FromRoot }
        on FromRoot => A1;
        initial state Top {
            initial state A {
                on Inward => A2;
                on Reenter => reenter A2;
                on Group => A;
                initial state A1 {
                    on Internal do log.note("action");
                    on Sibling => A2;
                    on Itself => A1;
                    on Parent => A;
                    on Cousin => B2;
                    on Away => Far;
                }
                state A2;
            }
            state B {
                initial state B1;
                state B2 { on Sibling => B1; }
            }
        }
        state Far { state Farther { state Farthest; } }
    }
}

fn trace(event: TreeEvent) -> String {
    Rig::<Tree>::new().send(event)
}

#[test]
fn a_rule_without_a_target_leaves_nothing() {
    assert_eq!(trace(TreeEvent::Internal), "action");
}

#[test]
fn a_target_inside_the_rules_state_leaves_everything_below_that_state() {
    assert_eq!(trace(TreeEvent::Inward), "-A1, +A2");
    assert_eq!(Rig::<Tree>::after([TreeEvent::Inward]).send(TreeEvent::Inward), "-A2, +A2");
    assert_eq!(trace(TreeEvent::FromRoot), "-A1, -A, -Top, +Top, +A, +A1");
}

#[test]
fn reenter_leaves_the_rules_own_state_too() {
    assert_eq!(trace(TreeEvent::Reenter), "-A1, -A, +A, +A2");
}

#[test]
fn any_other_target_leaves_everything_below_the_nearest_common_ancestor() {
    assert_eq!(trace(TreeEvent::Sibling), "-A1, +A2");
    assert_eq!(trace(TreeEvent::Cousin), "-A1, -A, +B, +B2");
    assert_eq!(trace(TreeEvent::Away), "-A1, -A, -Top, +Far, +Farther, +Farthest");
}

#[test]
fn targeting_the_rules_own_state_or_an_ancestor_leaves_and_enters_it() {
    assert_eq!(trace(TreeEvent::Itself), "-A1, +A1");
    assert_eq!(trace(TreeEvent::Parent), "-A1, -A, +A, +A1");
    assert_eq!(Rig::<Tree>::after([TreeEvent::Sibling]).send(TreeEvent::Group), "-A2, -A, +A, +A1");
}

#[test]
fn the_parts_of_a_transition_run_in_order() {
    fsm! {
        #[fsm(error = (), allow(dead_end))]
        machine Whole(log: &mut Log) {
            events { Go }
            validate(_, _) = log.pass("validate", true);
            changed(from, to) { log.note(format!("changed {from} {to}")) }
            initial state Outer {
                let outer: u32 = 1;
                exit { log.note("exit Outer") }
                state Inner {
                    let inner: u32 = 2;
                    exit { *inner += 1; log.note("exit Inner") }
                    on Go if log.pass("guard", true)
                        try tried = log.pass("try", Ok::<u32, ()>(4))
                        do log.note(format!("action {outer} {inner}")), log.note("next action")
                        => Target { given: log.pass("given", tried + *inner) };
                }
            }
            state Group {
                enter { log.note("enter Group") }
                state Target {
                    let given: u32;
                    let own: u32 = log.pass("own", 9);
                    enter { log.note(format!("enter Target {given} {own}")) }
                }
            }
        }
    }
    let log = &mut Log::default();
    Whole::new(log).send(log, WholeEvent::Go).unwrap();
    assert_eq!(
        log.take(),
        "guard, validate, try, exit Inner, exit Outer, action 1 3, next action, given, own, \
         enter Group, enter Target 7 9, changed Inner Target"
    );
}

#[test]
fn changed_runs_after_every_transition_with_a_target_and_no_other() {
    fsm! {
        machine Watched(log: &mut Log) {
            events { Again, Stay, Go }
            changed(from, to) { log.note(format!("{from}>{to}")) }
            initial state A { on Again => A; on Stay do log.note("stay"); on Go => Group; }
            state Group { state B { always => A; } }
        }
    }
    let log = &mut Log::default();
    let mut machine = Watched::new(log);
    for event in [WatchedEvent::Again, WatchedEvent::Stay, WatchedEvent::Go] {
        machine.send(log, event).unwrap();
    }
    machine.stop(log);
    assert_eq!(log.take(), "A>A, stay, A>B, B>A");
}

#[test]
fn return_ends_the_fragment_and_not_the_transition() {
    fsm! {
        machine Early(log: &mut Log) {
            events { Go }
            state A {
                exit { if !log.has("late") { return } log.note("late exit") }
                on Go do { if !log.has("late") { return } log.note("late action") }, log.note("next") => A;
            }
        }
    }
    assert_eq!(Rig::<Early>::new().send(EarlyEvent::Go), "-A, next, +A");
}

#[test]
fn a_starting_value_is_computed_on_each_entry_unless_it_is_supplied() {
    fsm! {
        machine Count(log: &mut Log) {
            events { Again, Supply, Add }
            state A {
                let count: u32 = log.pass("computed", 1);
                enter { log.note(count) }
                on Add do { *count += 1; log.note(count) };
                on Again => A;
                on Supply => A { count: *count * 10 };
            }
        }
    }
    let mut rig = Rig::<Count>::new();
    assert_eq!(rig.send(CountEvent::Add), "2");
    assert_eq!(rig.send(CountEvent::Supply), "-A, 20, +A");
    assert_eq!(rig.send(CountEvent::Again), "-A, computed, 1, +A");
}

#[test]
fn a_groups_fields_outlive_its_children_and_are_dropped_with_it() {
    fsm! {
        machine Holder {
            events { Hold(Rc<()>), Next, Release }
            initial state Empty {
                on Hold(token) => First { _outer: Rc::clone(&token), _inner: token };
            }
            state Holding {
                let _outer: Rc<()>;
                on Release => Empty;
                initial state First { let _inner: Rc<()>; on Next => Second; }
                state Second;
            }
        }
    }
    let (token, mut holder) = (Rc::new(()), Holder::new());
    for (event, held) in [(HolderEvent::Hold(Rc::clone(&token)), 2), (HolderEvent::Next, 1), (HolderEvent::Release, 0)]
    {
        holder.send(event).unwrap();
        assert_eq!(Rc::strong_count(&token) - 1, held);
    }
}
