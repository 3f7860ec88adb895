//! One button starts and stops a motor. The controller works with any `embedded-hal` pins.

#![no_std]

pub mod simulated;

use core::convert::Infallible;

use embedded_hal::digital::InputPin;
use embedded_hal::pwm::SetDutyCycle;
use fsm_runtime::fsm;

fsm! {
    /// Debounces the button in one region, and drives the motor in the other.
    #[fsm(time = u32, tick = 1ms, queue = 1)]
    pub machine Controller(
        button: &mut impl InputPin<Error = Infallible>,
        motor: &mut impl SetDutyCycle<Error = Infallible>,
    ) {
        events {
            /// The button has been down for 20 ms.
            Press,
            /// The motor draws too much current.
            Stall,
        }

        guard is_down = button.is_low() == Ok(true);
        action drive(percent: u8) { let Ok(()) = motor.set_duty_cycle_percent(percent); }

        parallel state Powered {
            state Button {
                initial state Up {
                    when is_down => Closing;
                }
                state Closing {
                    when !is_down => Up;
                    after 20ms do raise!(Press) => Down;
                }
                state Down {
                    when !is_down => Opening;
                }
                state Opening {
                    when is_down => Down;
                    after 20ms => Up;
                }
            }
            state Motor {
                initial state Stopped {
                    on Press => Running;
                }
                state Running {
                    exit drive(0);
                    on Press => Stopped;
                    on Stall => Cooling;

                    initial state Ramping {
                        let percent: u8 = 0;
                        every 50ms do *percent += 25, drive(*percent);
                        always if *percent == 100 => Cruising;
                    }
                    state Cruising;
                }
                state Cooling {
                    ignore Press;
                    after 500ms => Stopped;
                }
            }
        }
    }
}
