//! Pins that stand in for a board's, so that the example runs on a desktop and in an emulator.

use core::convert::Infallible;

use embedded_hal::{digital, pwm};

/// A button that pulls its pin low.
pub struct Button {
    pub is_down: bool,
}

impl digital::ErrorType for Button {
    type Error = Infallible;
}

impl digital::InputPin for Button {
    fn is_high(&mut self) -> Result<bool, Infallible> {
        Ok(!self.is_down)
    }

    fn is_low(&mut self) -> Result<bool, Infallible> {
        Ok(self.is_down)
    }
}

/// A PWM output.
pub struct Motor {
    pub percent: u16,
}

impl pwm::ErrorType for Motor {
    type Error = Infallible;
}

impl pwm::SetDutyCycle for Motor {
    fn max_duty_cycle(&self) -> u16 {
        100
    }

    fn set_duty_cycle(&mut self, duty: u16) -> Result<(), Infallible> {
        self.percent = duty;
        Ok(())
    }
}
