use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use fsm_runtime::debug::{Recorder, Step};
use fsm_runtime::{Hooks, Reason, Runner, fsm, hooks};

type Log = Vec<&'static str>;

fsm! {
    #[fsm(goto)]
    machine Lamp(log: &mut Log) {
        events { Toggle, Break, Unplug }

        initial state Powered {
            enter { log.push("enter Powered") }
            exit { log.push("exit Powered") }
            on Break do { assert!(log.is_empty(), "broken") };
            on Unplug => Unplugged;

            initial state Off {
                exit { log.push("exit Off") }
                on Toggle => On;
            }
            state On {
                exit { log.push("exit On") }
                after 1s => Off;
            }
        }
        final state Unplugged;
    }
}

#[test]
fn a_runner_passes_its_context_and_hooks_to_every_call() {
    let mut runner = Runner::with_hooks(Lamp::unstarted(), Log::new(), Recorder::<Lamp, 8>::keeping(Step::is_change));
    runner.send(LampEvent::Toggle).unwrap();
    assert_eq!(runner.send(LampEvent::Toggle).unwrap_err().reason(), Reason::Unhandled);
    runner.update(Duration::from_secs(1));
    let (lamp, log, hooks) = runner.parts_mut();
    lamp.goto_with(log, LampState::On, hooks).unwrap();

    assert_eq!(runner.state(), LampState::On);
    assert_eq!(runner.context(), &["enter Powered", "exit Off", "exit On", "exit Off"]);
    assert_eq!(runner.hooks().to_string(), "Off -> On\nOn -> Off\nOff -> On\n");
}

#[test]
fn a_boxed_validator_can_be_swapped_while_a_runner_runs() {
    let refuse: Box<dyn Hooks<Lamp, Log>> = Box::new(hooks::allow(|_, _, _| false));
    let mut runner = Runner::through(Lamp::unstarted(), Box::new(Log::new()), Some(refuse));
    assert_eq!(runner.send(LampEvent::Toggle).unwrap_err().reason(), Reason::Vetoed);
    *runner.hooks_mut() = None;
    runner.send(LampEvent::Toggle).unwrap();
    assert_eq!(runner.state(), LampState::On);
}

#[test]
fn exit_hooks_run_once_whether_a_runner_is_stopped_dropped_or_both() {
    for stops in 0..3 {
        let mut log = Log::new();
        let mut runner = Runner::through(Lamp::unstarted(), &mut log, ());
        for _ in 0..stops {
            runner.stop();
        }
        drop(runner);
        assert_eq!(log, ["enter Powered", "exit Off", "exit Powered"], "after {stops} stops");
    }
}

#[test]
fn a_restarted_runner_is_stopped_again_when_dropped() {
    let mut log = Log::new();
    let mut runner = Runner::through(Lamp::unstarted(), &mut log, ());
    runner.stop();
    runner.context_mut().clear();
    runner.start();
    drop(runner);
    assert_eq!(log, ["enter Powered", "exit Off", "exit Powered"]);
}

#[test]
fn a_running_or_finished_machine_is_adopted_as_it_is() {
    let mut running = Lamp::new(&mut Log::new());
    running.send(&mut Log::new(), LampEvent::Toggle).unwrap();
    let mut finished = Lamp::new(&mut Log::new());
    finished.send(&mut Log::new(), LampEvent::Unplug).unwrap();

    for (lamp, state) in [(running, LampState::On), (finished, LampState::Unplugged)] {
        let runner = Runner::new(lamp, Log::new());
        assert_eq!((runner.state(), runner.context().len()), (state, 0));
    }
}

#[test]
fn unwinding_past_a_runner_runs_its_exit_hooks() {
    let mut log = Log::new();
    let result =
        catch_unwind(AssertUnwindSafe(|| Runner::through(Lamp::unstarted(), &mut log, ()).send(LampEvent::Break)));
    assert!(result.is_err());
    assert_eq!(log, ["enter Powered", "exit Off", "exit Powered"]);
}

/// Notes each step, and panics in the one named `fatal`.
struct Steps {
    fatal: &'static str,
    log: Log,
}

impl Steps {
    fn take(&mut self, step: &'static str) {
        self.log.push(step);
        assert_ne!(step, self.fatal);
    }
}

fsm! {
    #[fsm(goto)]
    machine Fragile(steps: &mut Steps) {
        events { Go }

        initial state A {
            exit steps.take("exit A");
            on Go do steps.take("action") => B;
        }
        state B {
            enter steps.take("enter B");
            exit steps.take("exit B");
            on Go => A;
        }
    }
}

#[test]
fn a_panic_at_any_point_of_a_transition_or_stop_runs_no_exit_hook_twice() {
    let cases: [(_, &[_]); 4] = [
        ("exit A", &["exit A"]),
        ("action", &["exit A", "action"]),
        ("enter B", &["exit A", "action", "enter B", "exit B"]),
        ("exit B", &["exit A", "action", "enter B", "exit B"]),
    ];
    for (fatal, expected) in cases {
        let mut steps = Steps { fatal, log: Log::new() };
        let result = catch_unwind(AssertUnwindSafe(|| {
            let mut runner = Runner::through(Fragile::unstarted(), &mut steps, ());
            runner.send(FragileEvent::Go).unwrap();
            runner.stop();
        }));
        assert!(result.is_err());
        assert_eq!(steps.log, expected, "with a panic in {fatal}");
    }
}

#[test]
fn a_panic_in_a_call_on_its_parts_runs_no_exit_hook_twice() {
    let mut steps = Steps { fatal: "exit A", log: Log::new() };
    let mut runner = Runner::through(Fragile::unstarted(), &mut steps, ());
    let (fragile, context, hooks) = runner.parts_mut();
    assert!(catch_unwind(AssertUnwindSafe(|| fragile.goto_with(context, FragileState::B, hooks))).is_err());
    drop(runner);
    assert_eq!(steps.log, ["exit A"]);
}

#[test]
fn a_poisoned_machine_stays_poisoned_until_it_is_started() {
    fsm! {
        machine Parcel {
            events { Open }
            initial state Shut {
                let toy: String = String::new();
                on Open do assert!(!toy.is_empty()) => move Opened;
            }
            final state Opened;
        }
    }
    let mut parcel = Parcel::new();
    assert!(catch_unwind(AssertUnwindSafe(|| parcel.send(ParcelEvent::Open))).is_err());
    let mut runner = Runner::new(parcel, ());
    assert!(runner.machine().is_poisoned());
    runner.start();
    assert!(!runner.machine().is_poisoned());
}

#[test]
fn a_runner_that_goes_on_after_a_panic_is_stopped_when_dropped() {
    let mut steps = Steps { fatal: "exit A", log: Log::new() };
    let mut runner = Runner::through(Fragile::unstarted(), &mut steps, ());
    assert!(catch_unwind(AssertUnwindSafe(|| runner.stop())).is_err());
    *runner.context_mut() = Steps { fatal: "", log: Log::new() };
    runner.send(FragileEvent::Go).unwrap();
    drop(runner);
    assert_eq!(steps.log, ["exit A", "action", "enter B", "exit B"]);
}

#[test]
fn a_context_may_be_unsized_or_a_list() {
    fsm! {
        machine Greeter(out: &mut dyn std::fmt::Write) {
            state Only {
                exit { out.write_str("bye").unwrap() }
            }
        }
        machine Adder(sum: &mut u32, step: u32) {
            state Only {
                update(_dt) { *sum += step }
            }
        }
    }
    let mut text = String::new();
    drop(Runner::through(Greeter::unstarted(), &mut text as &mut dyn std::fmt::Write, ()));
    assert_eq!(text, "bye");

    let mut sum = 1;
    Runner::new(Adder::unstarted(), (&mut sum, 2)).update(Duration::ZERO);
    assert_eq!(sum, 3);
}
