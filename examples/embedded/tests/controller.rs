//! The controller, on simulated pins.

use std::process::Command;

use motor::simulated::{Button, Motor};
use motor::{Controller, ControllerEvent, ControllerGroup, ControllerState};

struct Bench {
    controller: Controller,
    motor: Motor,
}

impl Bench {
    fn new() -> Self {
        Self { controller: Controller::unstarted(), motor: Motor { percent: 0 } }
    }

    fn hold(&mut self, is_down: bool, milliseconds: u32) {
        for _ in 0..milliseconds {
            self.controller.update(&mut Button { is_down }, &mut self.motor, 1);
        }
    }

    fn press(&mut self) {
        self.hold(true, 20);
        self.hold(false, 20);
    }
}

#[test]
fn a_contact_shorter_than_twenty_milliseconds_is_no_press() {
    let mut bench = Bench::new();
    for _ in 0..10 {
        bench.hold(true, 19);
        bench.hold(false, 1);
        assert!(bench.controller.is(ControllerState::Stopped));
    }
    bench.hold(true, 20);
    assert!(bench.controller.is(ControllerState::Ramping));
}

#[test]
fn a_bounce_on_release_is_no_second_press() {
    let mut bench = Bench::new();
    bench.hold(true, 20);
    bench.hold(false, 19);
    bench.hold(true, 100);
    assert!(bench.controller.is(ControllerGroup::Running));
}

#[test]
fn a_long_sleep_ends_where_single_ticks_do() {
    let (mut ticked, mut slept) = (Bench::new(), Bench::new());
    ticked.press();
    slept.press();
    ticked.hold(false, 140);
    slept.controller.update(&mut Button { is_down: false }, &mut slept.motor, 140);
    for bench in [ticked, slept] {
        assert_eq!((bench.motor.percent, bench.controller.next_deadline()), (75, Some(40)));
    }
}

#[test]
fn a_stall_cuts_the_power_and_locks_out_the_button() {
    let mut bench = Bench::new();
    bench.press();
    bench.hold(false, 200);
    assert_eq!(bench.motor.percent, 100);
    bench.controller.send(&mut Button { is_down: false }, &mut bench.motor, ControllerEvent::Stall).unwrap();
    bench.press();
    assert!(bench.controller.is(ControllerState::Cooling));
    assert_eq!(bench.motor.percent, 0);
    bench.hold(false, 460);
    bench.press();
    assert!(bench.controller.is(ControllerState::Ramping));
}

#[test]
fn the_program_prints_what_the_firmware_does() {
    let output = Command::new(env!("CARGO_BIN_EXE_motor")).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), include_str!("output.txt"));
}
