//! Start-up for a Cortex-M. It defines no allocator, so the program would not link if anything used `alloc`.

use cortex_m::peripheral::syst::SystClkSource;
use cortex_m_rt::{entry, exception};
use cortex_m_semihosting::debug;
use panic_semihosting as _;

const CYCLES_PER_MILLISECOND: u32 = 12_000;

#[entry]
fn main() -> ! {
    let mut timer = cortex_m::Peripherals::take().expect("nothing else takes the peripherals").SYST;
    timer.set_clock_source(SystClkSource::Core);
    timer.set_reload(CYCLES_PER_MILLISECOND - 1);
    timer.clear_current();
    timer.enable_interrupt();
    timer.enable_counter();
    loop {
        cortex_m::asm::wfi();
    }
}

#[exception]
fn SysTick() {
    if !crate::tick() {
        debug::exit(debug::EXIT_SUCCESS);
    }
}
