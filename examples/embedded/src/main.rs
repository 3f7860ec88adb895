//! Plays two seconds of button presses, on a desktop or from a Cortex-M's timer interrupt.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod cortex;

use core::cell::RefCell;
use core::ops::Range;

#[cfg(target_os = "none")]
use cortex_m_semihosting::hprintln as println;
use critical_section::Mutex;
use motor::simulated::{Button, Motor};
use motor::{Controller, ControllerEvent};

/// The milliseconds in which the contact is closed. The short ones are bounces.
const CONTACT: [Range<u32>; 7] = [100..103, 105..109, 112..200, 204..207, 700..760, 1200..1260, 1600..1660];
const STALL: u32 = 500;
const END: u32 = 2000;

struct Board {
    now: u32,
    controller: Controller,
    motor: Motor,
}

static BOARD: Mutex<RefCell<Board>> =
    Mutex::new(RefCell::new(Board { now: 0, controller: Controller::unstarted(), motor: Motor { percent: 0 } }));

/// Lets one millisecond pass, and says whether the run goes on.
fn tick() -> bool {
    critical_section::with(|section| {
        let Board { now, controller, motor } = &mut *BOARD.borrow_ref_mut(section);
        let button = &mut Button { is_down: CONTACT.iter().any(|closed| closed.contains(now)) };
        let before = (controller.states().last(), motor.percent);

        if *now == STALL {
            // A motor that is not running cannot stall, so a rejection needs no handling.
            _ = controller.send(button, motor, ControllerEvent::Stall);
        }
        controller.update(button, motor, 1);
        *now += 1;

        let after = (controller.states().last(), motor.percent);
        if let (Some(state), percent) = after
            && after != before
        {
            println!("{} ms: {} at {}%", now, state, percent);
        }
        *now < END
    })
}

#[cfg(not(target_os = "none"))]
fn main() {
    while tick() {}
}
