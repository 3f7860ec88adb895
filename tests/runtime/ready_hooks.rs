use std::fmt::{Debug, Write};
use std::sync::{Arc, Mutex};

use fsm_runtime::debug::{Log, Recorder, Refusal, Step, Tracing};
use fsm_runtime::{Hooks, Reason, fsm};
use tracing::field::Field;
use tracing::span::{Attributes, Id, Record};

fsm! {
    machine Door {
        events { Open, Creak }

        initial state Shut {
            on Open do raise!(Creak) => Ajar;
            ignore Creak;
        }
        state Ajar {
            after 1s => Shut;
        }
    }
}

/// Causes one step of every kind.
fn open_twice(hooks: &mut impl Hooks<Door, ()>) {
    let mut door = Door::new();
    door.send_with(DoorEvent::Open, hooks).unwrap();
    door.send_with(DoorEvent::Open, hooks).unwrap_err();
}

#[test]
fn the_recorder_shows_every_step_in_order_without_allocating() {
    let mut recorder = Recorder::<Door, 16>::new();
    assert_eq!(allocation_counter::measure(|| open_twice(&mut recorder)).count_total, 0);
    let expected = [
        "rule Shut: on Open do raise!(Creak) => Ajar",
        "exit Shut",
        "enter Ajar",
        "Shut -> Ajar",
        "dropped Creak in Ajar: no rule takes it",
        "rejected Open in Ajar: no rule takes it",
    ];
    assert_eq!(recorder.to_string().lines().collect::<Vec<_>>(), expected);
}

#[test]
fn a_full_recorder_forgets_its_oldest_steps() {
    let mut recorder = Recorder::<Door, 4>::new();
    open_twice(&mut recorder);
    let refusal = |event| Refusal { event, state: DoorState::Ajar, reason: Reason::Unhandled };
    let change = Step::Changed { from: DoorState::Shut, to: DoorState::Ajar };
    assert_eq!(recorder.steps().count(), 4);
    assert!(recorder.steps().skip(1).eq([change, Step::Dropped(refusal("Creak")), Step::Rejected(refusal("Open"))]));
}

#[test]
fn a_cleared_recorder_keeps_its_filter() {
    let mut recorder = Recorder::<Door, 4>::keeping(Step::is_change);
    open_twice(&mut recorder);
    recorder.clear();
    open_twice(&mut recorder);
    assert_eq!(recorder.to_string(), "Shut -> Ajar\n");
}

/// Collects the output of `log` or `tracing`.
#[derive(Clone, Default)]
struct Lines(Arc<Mutex<Vec<String>>>);

impl log::Log for Lines {
    fn enabled(&self, _: &log::Metadata) -> bool {
        true
    }

    fn log(&self, record: &log::Record) {
        self.0.lock().unwrap().push(format!("{} {} {}", record.level(), record.target(), record.args()));
    }

    fn flush(&self) {}
}

#[test]
fn log_gets_each_step_at_its_level() {
    let lines = Lines::default();
    log::set_logger(Box::leak(Box::new(lines.clone()))).unwrap();
    log::set_max_level(log::LevelFilter::Trace);
    open_twice(&mut Log);
    let expected = [
        "DEBUG fsm Door: rule Shut: on Open do raise!(Creak) => Ajar",
        "TRACE fsm Door: exit Shut",
        "TRACE fsm Door: enter Ajar",
        "INFO fsm Door: Shut -> Ajar",
        "WARN fsm Door: dropped Creak in Ajar: no rule takes it",
        "DEBUG fsm Door: rejected Open in Ajar: no rule takes it",
    ];
    assert_eq!(*lines.0.lock().unwrap(), expected);
}

impl tracing::Subscriber for Lines {
    fn enabled(&self, metadata: &tracing::Metadata) -> bool {
        metadata.target() == "fsm"
    }

    fn event(&self, event: &tracing::Event) {
        let mut line = event.metadata().level().to_string();
        event.record(&mut |field: &Field, value: &dyn Debug| write!(line, " {field}={value:?}").unwrap());
        self.0.lock().unwrap().push(line);
    }

    fn new_span(&self, _: &Attributes) -> Id {
        Id::from_u64(1)
    }

    fn record(&self, _: &Id, _: &Record) {}
    fn record_follows_from(&self, _: &Id, _: &Id) {}
    fn enter(&self, _: &Id) {}
    fn exit(&self, _: &Id) {}
}

#[test]
fn tracing_gets_each_step_as_fields() {
    let lines = Lines::default();
    tracing::subscriber::with_default(lines.clone(), || open_twice(&mut Tracing));
    let expected = [
        r#"DEBUG message=rule machine="Door" rule=Shut: on Open do raise!(Creak) => Ajar"#,
        r#"TRACE message=exit machine="Door" state="Shut""#,
        r#"TRACE message=enter machine="Door" state="Ajar""#,
        r#"INFO message=change machine="Door" from="Shut" to="Ajar""#,
        r#"WARN message=dropped machine="Door" event="Creak" state="Ajar" reason=Unhandled"#,
        r#"DEBUG message=rejected machine="Door" event="Open" state="Ajar" reason=Unhandled"#,
    ];
    assert_eq!(*lines.0.lock().unwrap(), expected);
}
