use std::any::Any;
use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::time::Duration;

use fsm_runtime::{Handle, Runner, Scheduler, fsm};

struct Task {
    name: &'static str,
    log: Rc<RefCell<Vec<String>>>,
    on_update: Box<dyn FnMut()>,
}

fsm! {
    machine Worker(task: &mut Task) {
        state Working {
            update(dt) {
                (task.on_update)();
                task.log.borrow_mut().push(format!("{} {}", task.name, dt.as_millis()));
            }
            exit { task.log.borrow_mut().push(format!("{} exit", task.name)) }
        }
    }

    #[fsm(time = u32, tick = 1ms)]
    machine Clock(ticks: &mut u32) {
        state Counting {
            update(dt) { *ticks += dt }
        }
    }
}

#[derive(Clone, Default)]
struct Office {
    scheduler: Rc<Scheduler<'static>>,
    log: Rc<RefCell<Vec<String>>>,
}

impl Office {
    fn hire(&self, name: &'static str, on_update: impl FnMut() + 'static) -> Handle<Runner<Worker, Task>> {
        let task = Task { name, log: self.log.clone(), on_update: Box::new(on_update) };
        self.scheduler.add(Runner::new(Worker::unstarted(), task))
    }

    fn frame(&self, millis: u64) -> Vec<String> {
        self.scheduler.update(Duration::from_millis(millis));
        self.log.take()
    }
}

/// Somewhere to keep a handle, so that an update can drop it.
type Shelf = Rc<RefCell<Option<Box<dyn Any>>>>;

#[test]
fn runners_are_updated_in_the_order_added_until_their_handles_drop() {
    let office = Office::default();
    let [_a, b, _c] = ["a", "b", "c"].map(|name| office.hire(name, || ()));
    assert_eq!(office.frame(1), ["a 1", "b 1", "c 1"]);

    drop(b);
    assert_eq!((office.log.take(), office.scheduler.len()), (vec!["b exit".into()], 2));
    let _d = office.hire("d", || ());
    assert_eq!(office.frame(2), ["a 2", "c 2", "d 2"]);
}

#[test]
fn any_runner_can_be_removed_during_an_update() {
    let cases = [
        ("a", vec!["a 1", "a exit", "b 1", "c 1"], ["b 2", "c 2"]),
        ("b", vec!["a 1", "b 1", "b exit", "c 1"], ["a 2", "c 2"]),
        ("c", vec!["a 1", "c exit", "b 1"], ["a 2", "b 2"]),
    ];
    for (victim, first, second) in cases {
        let (office, shelf) = (Office::default(), Shelf::default());
        let mut kept = Vec::new();
        for name in ["a", "b", "c"] {
            let reach = shelf.clone();
            let handle = office.hire(name, move || drop(reach.borrow_mut().take_if(|_| name == "b")));
            if name == victim { *shelf.borrow_mut() = Some(Box::new(handle)) } else { kept.push(handle) }
        }
        assert_eq!(office.frame(1), first);
        assert_eq!(office.frame(2), second);
    }
}

#[test]
fn a_runner_added_during_an_update_joins_the_next() {
    let office = Office::default();
    let (same_office, mut child) = (office.clone(), None);
    let _parent = office.hire("parent", move || {
        child.get_or_insert_with(|| same_office.hire("child", || ()));
    });
    assert_eq!(office.frame(1), ["parent 1"]);
    assert_eq!(office.frame(2), ["parent 2", "child 2"]);
}

#[test]
fn a_runner_that_keeps_panicking_costs_the_others_no_frame() {
    let office = Office::default();
    let (_a, faulty, _c) = (office.hire("a", || ()), office.hire("b", || panic!("faulty")), office.hire("c", || ()));
    for millis in [1, 2] {
        assert!(catch_unwind(AssertUnwindSafe(|| office.frame(millis))).is_err());
    }
    drop(faulty);
    assert_eq!(office.frame(3), ["a 1", "c 1", "a 2", "b exit", "c 2", "a 3", "c 3"]);
}

#[test]
fn two_runners_that_keep_panicking_cost_the_others_no_time() {
    let office = Office::default();
    let _a = office.hire("a", || ());
    let faulty = ["b", "c"].map(|name| office.hire(name, || panic!("faulty")));
    for millis in [1, 2] {
        assert!(catch_unwind(AssertUnwindSafe(|| office.frame(millis))).is_err());
    }
    drop(faulty);
    assert_eq!(office.frame(4), ["a 1", "b exit", "c exit", "a 6"]);
    assert_eq!(office.frame(8), ["a 8"]);
}

#[test]
fn a_missed_frame_waits_for_the_end_of_a_pause() {
    let office = Office::default();
    let (faulty, _b) = (office.hire("a", || panic!("faulty")), office.hire("b", || ()));
    assert!(catch_unwind(AssertUnwindSafe(|| office.frame(1))).is_err());
    drop(faulty);
    office.scheduler.pause();
    assert_eq!(office.frame(2), ["a exit"]);
    office.scheduler.resume();
    assert_eq!(office.frame(3), ["b 1", "b 3"]);
}

#[test]
fn a_paused_scheduler_lets_no_time_pass() {
    let office = Office::default();
    let _a = office.hire("a", || ());
    office.scheduler.pause();
    assert!(office.frame(5).is_empty());
    office.scheduler.resume();
    assert_eq!(office.frame(1), ["a 1"]);
}

#[test]
fn the_time_scale_multiplies_dt_and_nonsense_counts_as_zero() {
    let office = Office::default();
    let _a = office.hire("a", || ());
    for (scale, seen) in [(0.5, "a 5"), (-1.0, "a 0"), (f64::NAN, "a 0"), (f64::INFINITY, "a 0"), (3.0, "a 30")] {
        office.scheduler.set_time_scale(scale);
        assert_eq!(office.frame(10), [seen]);
    }
}

#[test]
fn fractions_of_a_tick_add_up() {
    let scheduler = Scheduler::new();
    let clock = scheduler.add(Runner::new(Clock::unstarted(), 0));
    scheduler.set_time_scale(0.25);
    for _ in 0..100 {
        scheduler.update(1);
    }
    assert_eq!(*clock.borrow().context(), 25);
}

#[test]
fn a_handle_keeps_its_runner_after_the_scheduler_is_gone() {
    let office = Office::default();
    let (handle, log) = (office.hire("a", || ()), office.log.clone());
    drop(office);
    handle.borrow_mut().update(Duration::from_millis(1));
    drop(handle);
    assert_eq!(log.take(), ["a 1", "a exit"]);
}

#[test]
#[should_panic(expected = "cannot update `Worker` while it is borrowed")]
fn updating_a_borrowed_runner_names_its_machine() {
    let office = Office::default();
    let handle = office.hire("a", || ());
    let _borrowed = handle.borrow();
    office.frame(1);
}
