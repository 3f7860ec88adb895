//! Parallel states.

use fsm_runtime::fsm;

use crate::support::{Log, Rig};

fsm! {
    machine Pair(log: &mut Log) {
        events { Enter, Aim, Both, Left, Shared, Leave, Clash, Watch, Cross, Restart, Inward }
        changed(from, to) { if log.has("changed") { log.note(format!("{from}>{to}")) } }
        initial state Off {
            on Enter => On;
            on Aim => (R2 { level: 3 }, L2);
            on Left => R2 { level: 4 };
        }
        parallel state On {
            on Shared do log.note("parent");
            on Leave => Off;
            on Inward => L2;
            state L {
                initial state L1 {
                    on Both do log.note("left") => L2;
                    on Left => L2;
                    on Clash do log.note("left") => Off;
                    on Watch => Off;
                    on Cross => R2 { level: 5 };
                    on Restart do log.note("left") => L2;
                }
                state L2;
            }
            state R {
                initial state R1 {
                    on Both | Clash do log.note("right") => R2 { level: 0 };
                    on Shared if log.has("right") do log.note("right");
                    on Watch do log.note("watched");
                    on Restart do log.note("right") => On;
                }
                state R2 { let level: u32; }
            }
        }
    }
}

fn trace(event: PairEvent) -> String {
    Rig::<Pair>::after([PairEvent::Enter]).send(event)
}

#[test]
fn states_are_entered_in_declaration_order_and_left_in_exactly_the_reverse() {
    assert_eq!(Rig::<Pair>::new().send(PairEvent::Enter), "-Off, +On, +L, +L1, +R, +R1");
    assert_eq!(trace(PairEvent::Leave), "-R1, -R, -L1, -L, -On, +Off");
}

#[test]
fn state_is_the_first_leaf_and_states_lists_them_all() {
    let machine = Rig::<Pair>::after([PairEvent::Enter, PairEvent::Left]).machine;
    assert_eq!(machine.state(), PairState::L2);
    assert_eq!(Vec::from_iter(machine.states()), [PairState::L2, PairState::R1]);
    assert!(machine.is(PairState::R1) && machine.is(PairGroup::R) && !machine.is(PairState::L1));
}

#[test]
fn a_tuple_targets_several_regions_and_the_others_take_their_initial_states() {
    let mut rig = Rig::<Pair>::new();
    assert_eq!(rig.send(PairEvent::Aim), "-Off, +On, +L, +L2, +R, +R2");
    assert_eq!(rig.machine.as_r2().unwrap().level, 3);
    assert_eq!(Rig::<Pair>::new().send(PairEvent::Left), "-Off, +On, +L, +L1, +R, +R2");
}

#[test]
fn a_transition_in_one_region_runs_nothing_in_the_others() {
    assert_eq!(trace(PairEvent::Left), "-L1, +L2");
}

#[test]
fn a_step_runs_all_exits_then_all_actions_then_all_entries() {
    let trace = Rig::<Pair>::after([PairEvent::Enter]).set(&["changed"]).send(PairEvent::Both);
    assert_eq!(trace, "-R1, -L1, left, right, +L2, +R2, L1>L2, R1>R2");
}

#[test]
fn an_ancestors_rule_is_chosen_only_if_no_region_chose_one() {
    assert_eq!(trace(PairEvent::Shared), "parent");
    assert_eq!(Rig::<Pair>::after([PairEvent::Enter]).set(&["right"]).send(PairEvent::Shared), "right");
}

#[test]
fn of_two_rules_that_would_leave_a_common_state_the_earlier_regions_wins() {
    assert_eq!(trace(PairEvent::Clash), "-R1, -R, -L1, -L, -On, left, +Off");
    assert_eq!(trace(PairEvent::Restart), "-L1, left, +L2");
}

#[test]
fn a_rule_without_a_target_runs_even_if_its_state_is_being_left() {
    assert_eq!(trace(PairEvent::Watch), "-R1, -R, -L1, -L, -On, watched, +Off");
}

#[test]
fn a_transition_across_regions_leaves_the_parallel_state() {
    assert_eq!(trace(PairEvent::Cross), "-R1, -R, -L1, -L, -On, +On, +L, +L1, +R, +R2");
}

#[test]
fn a_parallel_states_own_rule_leaves_every_region() {
    assert_eq!(trace(PairEvent::Inward), "-R1, -R, -L1, -L, +L, +L2, +R, +R1");
}

#[test]
fn every_guard_of_a_step_sees_the_states_before_it() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Swap(log: &mut Log) {
            events { Go }
            parallel state Both {
                state L { initial state L1 { on Go if in(R1) => L2; } state L2 { always if in(R2) => L3; } state L3; }
                state R { initial state R1 { on Go if in(L1) => R2; } state R2 { always if in(L2) => R3; } state R3; }
            }
        }
    }
    assert_eq!(Rig::<Swap>::new().send(SwapEvent::Go), "-R1, -L1, +L2, +R2, -R2, -L2, +L3, +R3");
}

#[test]
fn a_payload_that_two_regions_take_is_matched_in_place() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Shared(log: &mut Log) {
            events { Say(u32, String), Own(String) }
            parallel state Both {
                state L { on Say(count, ref text) do log.note(text.repeat(count as usize)); }
                state R {
                    on Say(count, ref text) if count > 1 do log.note(text.len());
                    on Own(text) do log.note(text + "!");
                }
            }
        }
    }
    let mut rig = Rig::<Shared>::new();
    assert_eq!(rig.send(SharedEvent::Say(2, "abc".into())), "abcabc, 3");
    assert_eq!(rig.send(SharedEvent::Own("mine".into())), "mine!");
}

#[test]
fn a_parallel_state_is_done_when_every_region_is_parallel_ones_too() {
    fsm! {
        machine Join(log: &mut Log) {
            events { A, B, C }
            initial parallel state All {
                done => End;
                state First { initial state A1 { on A => A2; } final state A2; }
                parallel state Rest {
                    done do log.note("rest done");
                    state Second { initial state B1 { on B => B2; } final state B2; }
                    state Third { initial state C1 { on C => C2; } final state C2; }
                }
            }
            final state End;
        }
    }
    use JoinEvent::{A, B, C};
    assert_eq!(Rig::<Join>::after([B]).send(C), "-C1, +C2, rest done");
    for order in [[A, B, C], [B, C, A], [C, A, B]] {
        assert!(!Rig::<Join>::after([order[0], order[1]]).machine.is_done());
        assert!(Rig::<Join>::after(order).machine.is_done());
    }
}

fsm! {
    machine Timed(log: &mut Log) {
        validate(_, to) = !log.has(to.name());
        parallel state Both {
            state L {
                update(_) { if log.has("hooks") { log.note("left") } }
                initial state L1 { when log.has("go") => L2; after 30ms => L2; }
                state L2 { when log.has("go") => L1; }
            }
            state R {
                update(_) { if log.has("hooks") { log.note("right") } }
                initial state R1 { when log.has("go") => R2; after 20ms => R2; }
                state R2 { when log.has("go") => R1; after 20ms => R1; }
            }
        }
    }
}

#[test]
fn one_when_rule_changes_state_in_each_region_before_any_update_hook() {
    assert_eq!(Rig::<Timed>::new().set(&["go", "hooks"]).update(1), "-L1, +L2, -R1, +R2, left, right");
}

#[test]
fn timers_fire_in_time_order_across_regions() {
    assert_eq!(Rig::<Timed>::new().update(45), "-R1, +R2, -L1, +L2, -R2, +R1");
}

#[test]
fn a_veto_in_one_region_does_not_stop_the_others() {
    assert_eq!(Rig::<Timed>::new().set(&["go", "L2"]).update(1), "-R1, +R2");
}
