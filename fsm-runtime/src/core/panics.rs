//! The panics of generated code, kept out of line.

use super::Machine;

/// The `else` of a pattern that the machine's own logic has already matched.
#[cold]
#[track_caller]
pub fn impossible() -> ! {
    unreachable!("fsm! generated inconsistent code; please report this")
}

/// Stands in for a value in a declaration that already fails to compile.
pub const fn missing<T>() -> T {
    unreachable!()
}

/// Reports a read of a field whose starting value has not been computed yet.
#[cold]
#[track_caller]
pub fn not_started(field: &str) -> ! {
    panic!("`{field}` gets its starting value on the first `start`, `send` or `update`, and has none yet")
}

/// Ends a call on `machine` that would never return.
#[cold]
pub fn runaway<M: Machine>(machine: &M, limit: u32) -> ! {
    panic!(
        "`{}` took {limit} steps in one call without coming to rest, and is in state `{}`: break the cycle of \
         `always` rules, raised events or zero-length timers, or allow more than {limit} steps with \
         `#[fsm(step_limit = …)]`",
        M::CHART.name(),
        machine.state(),
    )
}

/// Ends a call on `machine` that raised more events than its queue holds.
#[cold]
pub fn overflow<M: Machine>(machine: &M, capacity: usize) -> ! {
    panic!(
        "`{}` has more than {capacity} raised events waiting, and is in state `{}`: raise fewer, or make room for \
         more than {capacity} with `#[fsm(queue = …)]`",
        M::CHART.name(),
        machine.state(),
    )
}
