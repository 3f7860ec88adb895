//! What `use` needs from a tree or machine, besides its `start`, `update` and `stop` methods.

use core::future::{Ready, ready as ready_now};

use super::Interval;
use super::{Machine, Outcome, Status, Time};

/// A tree or machine that another one runs.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine or a tree",
    label = "`use` runs only what `fsm!` declares"
)]
pub trait Nested {
    /// What its `update` returns.
    type Update;
    /// An array with an element for each parameter of its context.
    type Parameters;

    /// The length of its tick in nanoseconds, or zero.
    const TICK_NANOS: u64;

    /// Where it stands after an update that returned `update`.
    fn status(&self, update: Self::Update) -> Status;

    /// Whether it stays finished. A tree never does: it starts afresh.
    fn has_finished(&self) -> bool;

    /// The time until it needs an update.
    fn deadline(&self) -> Option<Interval>;

    /// Lets a frame pass in which the tree that runs it did not reach it.
    #[inline]
    fn rest(&mut self, _dt: impl Time) {}
}

#[diagnostic::do_not_recommend]
impl<M: Machine> Nested for M {
    type Update = Outcome;
    type Parameters = M::Parameters;

    const TICK_NANOS: u64 = M::CHART.tick_nanos();

    #[inline]
    fn status(&self, _: Outcome) -> Status {
        if self.is_done() { Status::Success } else { Status::Running }
    }

    #[inline]
    fn has_finished(&self) -> bool {
        self.is_done()
    }

    #[inline]
    fn deadline(&self) -> Option<Interval> {
        self.next_deadline().map(Time::interval)
    }
}

/// Lowers `deadline` to the time at which `nested` needs an update.
#[inline]
pub fn bound_nested<T: Nested>(nested: &T, deadline: &mut Option<Interval>) {
    Interval::lower(deadline, nested.deadline());
}

/// A tree or machine whose context has `N` parameters.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a machine or tree whose context is these {N} argument(s)",
    label = "write what it takes in parentheses after it, or `()` if it takes nothing",
    note = "without parentheses, `use` passes on the whole context"
)]
pub trait Takes<const N: usize> {
    /// Itself. An associated type that fails to resolve stops further errors.
    type Itself;
}

#[diagnostic::do_not_recommend]
impl<T: Nested<Parameters = [(); N]>, const N: usize> Takes<N> for T {
    type Itself = T;
}

#[diagnostic::on_unimplemented(
    message = "only a tree can fail, and `{Self}` is not one",
    label = "remove the `failed` rule for this; `done` fires in each of a machine's final states"
)]
pub trait CanFail {}

#[diagnostic::do_not_recommend]
impl<T: Nested<Update = Status>> CanFail for T {}

pub const fn can_fail<T: CanFail>() {}

/// Fails to compile if a tree or machine is run by one whose ticks have another length.
#[track_caller]
pub const fn same_tick(inner_nanos: u64, outer_nanos: u64) {
    assert!(inner_nanos == 0 || inner_nanos == outer_nanos, "this has a different `tick`; give both the same");
}

/// The result of a call on a tree or a sync machine.
#[diagnostic::on_unimplemented(message = "only an `async machine` can `use` an async machine", label = "this is async")]
pub trait Immediate {
    /// Itself. An associated type that fails to resolve stops further errors.
    type Result;

    fn now(self) -> Self::Result;
}

/// The result of a call on a sync or an async machine. `Kind` keeps the two implementations apart.
pub trait MaybeFuture<Kind> {
    type Future: Future;

    fn future(self) -> Self::Future;
}

pub enum Now {}
pub enum Later {}

impl<F: Future> MaybeFuture<Later> for F {
    type Future = F;

    fn future(self) -> F {
        self
    }
}

macro_rules! immediate {
    ($($result:ty),+) => {$(
        #[diagnostic::do_not_recommend]
        impl Immediate for $result {
            type Result = Self;

            #[inline]
            fn now(self) -> Self {
                self
            }
        }

        impl MaybeFuture<Now> for $result {
            type Future = Ready<Self>;

            fn future(self) -> Ready<Self> {
                ready_now(self)
            }
        }
    )+};
}

immediate!((), Outcome, Status);

/// Lets an async machine await a call on what it runs, without knowing whether that is async.
pub fn ready<Kind, T: MaybeFuture<Kind>>(result: T) -> T::Future {
    result.future()
}
