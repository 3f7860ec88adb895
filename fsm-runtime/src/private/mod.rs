//! What generated code calls. Nothing here is stable.

mod blend;
mod format;
mod joint;
mod memory;
mod nested;
mod queue;
mod saving;
#[cfg(feature = "serde")]
pub mod snapshot;
mod table;
mod timer;
mod tree;
mod turn;
mod way;

pub use core::clone::Clone;
pub use core::cmp::{Eq, Ord, PartialEq, PartialOrd};
pub use core::convert::{From, Infallible, Into, TryFrom};
pub use core::default::Default;
pub use core::fmt::Debug;
pub use core::hash::Hash;
pub use core::iter::{IntoIterator, Iterator};
pub use core::marker::{Copy, PhantomData};
pub use core::mem::replace;
pub use core::option::Option::{self, None, Some};
pub use core::primitive::{bool, f32, str, u8, u16, u32, u64, usize};
pub use core::result::Result::{self, Err, Ok};
pub use core::str::FromStr;
pub use core::time::Duration;
pub use core::{fmt, matches};

pub use fsm_macros::fsm;

pub use self::blend::Blend;
pub use self::format::*;
pub use self::joint::Chosen;
pub use self::memory::{Memory, ReturnPoint, Set};
pub use self::nested::{Immediate, Nested, Takes, bound_nested, can_fail, ready, same_tick};
pub use self::queue::{Chain, List, Queued, Raised};
pub use self::saving::*;
pub use self::table::{pack, unpack};
pub use self::timer::{Earliest, Timer};
pub use self::tree::{Countdown, Frame, Late, Pace, Used, active_nodes};
pub use self::turn::Turn;
pub use self::way::{Alternative, Check, Domain, Way};
pub use crate::Node::{self, Group, Leaf};
pub use crate::Outcome::{self, Moved, Stayed};
pub use crate::chart::{Chart, Charted};
pub use crate::names::parse_state;
pub use crate::time::Span;
pub use crate::{
    Hooks, Machine, Named, NoGroup, Reason, Refused, Rejected, Request, Run, RunAsync, SendResult, StateSet, Status,
    Time, UnknownState,
};

/// Runs a fragment, so that `return` ends only the fragment.
#[inline(always)]
pub fn fragment<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Makes rustc report a `try` whose value is not a `Result` at that value.
#[inline(always)]
pub const fn attempt<T, E>(result: Result<T, E>) -> Result<T, E> {
    result
}

/// A context parameter that is not a reference.
#[diagnostic::on_unimplemented(
    message = "a context parameter is a reference or a `Copy` value, and `{Self}` is not `Copy`",
    label = "write `&mut {Self}`, or `&{Self}` if it is only read"
)]
pub trait ByValue: Copy {}

#[diagnostic::do_not_recommend]
impl<T: Copy> ByValue for T {}

#[inline(always)]
pub const fn by_value<T: ByValue>(parameter: &T) -> T {
    *parameter
}

/// The active leaves of a machine that can have `N` at once.
pub type Leaves<S, const N: usize> = core::iter::Flatten<core::array::IntoIter<Option<S>, N>>;

#[inline]
pub fn leaves<S, const N: usize>(lanes: [Option<S>; N]) -> Leaves<S, N> {
    lanes.into_iter().flatten()
}

/// Starts the `Debug` output of a machine or tree with what is active in it.
pub fn debug_machine<'a, 'b>(
    f: &'a mut fmt::Formatter<'b>,
    name: &str,
    machine: &impl Charted,
) -> fmt::DebugStruct<'a, 'b> {
    let mut out = f.debug_struct(name);
    match machine.active().next() {
        Some(_) => out.field("state", &format_args!("{}", machine.path())),
        None => out.field("state", &None::<()>),
    };
    out
}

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
