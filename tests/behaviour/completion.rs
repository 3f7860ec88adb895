//! Running to completion: `always`, raised events and `done`.

use fsm_runtime::{Outcome, fsm};

use crate::support::{Log, Rig, assert_panics};

#[test]
fn always_rules_come_first_then_raised_events_and_done_as_they_arose_then_deferred_events() {
    fsm! {
        #[fsm(allow(dead_end))]
        machine Order(log: &mut Log) {
            events { Go, Kept, Early, Late }
            on Kept do log.note("kept");
            on Early do log.note("early");
            on Late do log.note("late");
            changed(_, to) { if to == OrderState::End { raise!(Late) } }
            initial state Start {
                defer Kept;
                on Go do raise!(Early) => Job;
            }
            state Job {
                done do log.note("done");
                initial state One { always => Two; }
                state Two { always => End; }
                final state End;
            }
        }
    }
    let trace = Rig::<Order>::after([OrderEvent::Kept]).send(OrderEvent::Go);
    assert_eq!(trace, "-Start, +Job, +One, -One, +Two, -Two, +End, early, done, late, kept");
}

#[test]
fn a_raised_event_waits_until_the_target_is_entered() {
    fsm! {
        machine Relay(log: &mut Log) {
            events { Go, Say(&'static str) }
            initial state A {
                exit { raise!(Say("from exit")) }
                on Go do raise!(Say("from action")) => B;
                on Say do log.note("too early");
            }
            state B {
                enter { raise!(Say("from enter")) }
                on Say(text) do log.note(text);
                on Go => A;
            }
        }
    }
    assert_eq!(Rig::<Relay>::new().send(RelayEvent::Go), "-A, +B, from exit, from action, from enter");
}

#[test]
fn always_is_tried_at_start_up_and_after_each_rule_and_queued_event() {
    fsm! {
        machine Choice(log: &mut Log) {
            events { Add, Twice }
            let count: u32 = 0;
            on Add do { *count += 1 };
            on Twice do raise!(Add), raise!(Add);
            initial state Boot { always => Even; }
            state Even { always if *count % 2 == 1 => Odd; }
            state Odd { always if *count % 2 != 1 => Even; }
        }
    }
    let mut rig = Rig::<Choice>::new();
    assert_eq!(rig.states(), "Even");
    assert_eq!(rig.send(ChoiceEvent::Add), "-Even, +Odd");
    assert_eq!(rig.send(ChoiceEvent::Twice), "-Odd, +Even, -Even, +Odd");
}

#[test]
fn the_outcome_is_moved_if_any_step_of_the_call_moved() {
    fsm! {
        machine Indirect {
            events { Ask, Go }
            initial state A { on Ask do raise!(Go); on Go => B; }
            final state B;
        }
    }
    assert_eq!(Indirect::new().send(IndirectEvent::Ask), Ok(Outcome::Moved));
}

fsm! {
    machine Jobs(log: &mut Log) {
        events { Finish, Abandon, Leave }
        initial state Outer {
            done => Elsewhere;
            initial state Inner {
                done if log.has("inner") => OuterEnd;
                on Leave => Inner;
                initial state Work {
                    on Finish => InnerEnd;
                    on Abandon do raise!(Leave) => InnerEnd;
                }
                final state InnerEnd;
            }
            final state OuterEnd;
        }
        final state Elsewhere;
    }
}

#[test]
fn done_fires_when_the_final_child_is_entered() {
    let trace = Rig::<Jobs>::new().set(&["inner"]).send(JobsEvent::Finish);
    assert_eq!(trace, "-Work, +InnerEnd, -InnerEnd, -Inner, +OuterEnd, -OuterEnd, -Outer, +Elsewhere");
}

#[test]
fn only_the_completed_states_own_rules_see_done() {
    assert_eq!(Rig::<Jobs>::new().send(JobsEvent::Finish), "-Work, +InnerEnd");
}

#[test]
fn done_is_not_seen_by_a_state_that_was_left_meanwhile() {
    let trace = Rig::<Jobs>::new().set(&["inner"]).send(JobsEvent::Abandon);
    assert_eq!(trace, "-Work, +InnerEnd, -InnerEnd, -Inner, +Inner, +Work");
}

#[test]
fn a_raised_event_that_is_not_taken_is_reported() {
    fsm! {
        #[fsm(allow(unused))]
        machine Lossy(log: &mut Log) {
            events { Go, Finish, Unknown, Guarded }
            initial state A {
                on Go do raise!(Unknown), raise!(Guarded);
                on Guarded if log.has("never") => A;
                on Finish do raise!(Go) => End;
            }
            final state End;
        }
    }
    let mut rig = Rig::<Lossy>::new();
    assert_eq!(rig.send(LossyEvent::Go), "dropped Unknown Unhandled, dropped Guarded Guard");
    assert_eq!(rig.send(LossyEvent::Finish), "-A, +End, dropped Go Finished");
}

fsm! {
    #[fsm(queue = 3, step_limit = 50)]
    machine Wild(log: &mut Log) {
        events { Spin(u32), Echo, Burst(u32), Tick, Calm }
        on Calm => Quiet;
        initial state Quiet {
            on Spin(turns) => Spinning { turns };
            on Echo => Echoing;
            on Burst(count) do { for _ in 0..count { raise!(Tick) } };
            on Tick do log.note("tick");
        }
        state Spinning {
            let turns: u32;
            always if *turns > 0 do { *turns -= 1 };
        }
        state Echoing {
            on Echo do { if !log.has("silent") { raise!(Echo) } };
        }
    }
}

#[test]
fn a_chain_of_always_rules_stops_at_the_limit_and_names_the_state() {
    assert_eq!(Rig::<Wild>::new().send(WildEvent::Spin(45)), "-Quiet, +Spinning");
    assert_panics(&["`Wild`", "`Spinning`", "more than 50 steps with `#[fsm(step_limit = …)]`"], || {
        Rig::<Wild>::new().send(WildEvent::Spin(55))
    });
}

#[test]
fn a_chain_of_raised_events_stops_at_the_limit_and_the_machine_can_go_on() {
    let mut rig = Rig::<Wild>::after([WildEvent::Echo]);
    assert_panics(&["`Wild`", "`Echoing`", "more than 50 steps with `#[fsm(step_limit = …)]`"], || {
        rig.send(WildEvent::Echo)
    });
    assert_eq!(rig.send(WildEvent::Calm), "-Echoing, +Quiet");
}

#[test]
fn raising_more_than_the_queue_holds_panics_and_names_the_option() {
    assert_eq!(Rig::<Wild>::new().send(WildEvent::Burst(3)), "tick, tick, tick");
    assert_panics(&["`Wild`", "`Quiet`", "more than 3 with `#[fsm(queue = …)]`"], || {
        Rig::<Wild>::new().send(WildEvent::Burst(4))
    });
}

#[test]
fn the_limits_are_sixty_four_events_and_ten_thousand_steps_by_default() {
    fsm! {
        machine Plain(log: &mut Log) {
            events { Burst(u32), Tick }
            state Only {
                on Burst(count) do { for _ in 0..count { raise!(Tick) } };
                ignore Tick;
                always if log.has("spin") => Only;
            }
        }
    }
    assert_eq!(Rig::<Plain>::new().send(PlainEvent::Burst(64)), "");
    assert_panics(&["more than 64 with `#[fsm(queue = …)]`"], || Rig::<Plain>::new().send(PlainEvent::Burst(65)));
    assert_panics(&["`Only`", "more than 10000 steps with `#[fsm(step_limit = …)]`"], || {
        Rig::<Plain>::new().set(&["spin"]).send(PlainEvent::Tick)
    });
}

#[test]
fn completions_whose_names_run_together_stay_apart() {
    fsm! {
        machine Job { final state Over; }

        machine Boss {
            initial state Day {
                use night_job: Job;
                done night_job => DayNight;
            }
            state DayNight {
                use job: Job;
                done job => Home;
            }
            final state Home;
        }
    }
    assert_eq!(Boss::new().state(), BossState::Home);
}

#[test]
fn where_a_raise_can_repeat_sixty_four_events_fit() {
    fsm! {
        machine M(hits: &mut u32) {
            events { Blast(u32), Split(u32), Drain, Hit, Later(u32), Wait }
            let left: u32 = 0;
            initial state A {
                on Blast(n) do { for _ in 0..n { raise!(Hit) } };
                on Split(0) | Hit do { *hits += 1 };
                on Split(n) do raise!(Split(n - 1)), raise!(Split(n - 1));
                on Drain do { *left = 64 };
                always if *left > 0 do { *left -= 1; raise!(Hit) };
                on Later(n) do (0..n).for_each(|_| raise!(Hit)) => B;
            }
            state B { defer Hit; on Wait => A; }
        }
    }
    let hits = &mut 0;
    let mut machine = M::new(hits);
    for event in [MEvent::Blast(64), MEvent::Split(6), MEvent::Drain, MEvent::Later(64), MEvent::Wait] {
        machine.send(hits, event).unwrap();
    }
    assert_eq!(*hits, 4 * 64);
}
