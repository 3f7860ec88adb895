//! One `update` for runners of different types.

use alloc::rc::{Rc, Weak};
use alloc::vec::Vec;
use core::borrow;
use core::cell::{Cell, Ref, RefCell, RefMut};
use core::fmt::{self, Debug, Formatter};
use core::time::Duration;

use crate::core::Interval;
use crate::{Hooks, Run, Runner, Time};

/// Updates [`Runner`]s of any types, in the order in which they were added.
///
/// `'a` bounds what the runners borrow, and `T` is their type of `dt`. Every method takes `&self`, so a machine that
/// shares the scheduler through an `Rc` can add runners or pause it from an action.
pub struct Scheduler<'a, T: Time = Duration> {
    runners: RefCell<Vec<Weak<dyn Scheduled<T> + 'a>>>,
    /// Whether a frame has met a runner whose handle is gone.
    has_dropped: Cell<bool>,
    frame: Frame<T>,
    /// The time of the updates that panicked before their own frame began.
    unspent: Cell<T>,
    is_paused: Cell<bool>,
    time_scale: Cell<f64>,
    /// The fraction of a nanosecond or tick that scaling has left over.
    carry: Cell<f64>,
}

/// The runners `next..end` are still owed a frame of `dt`.
struct Frame<T> {
    next: Cell<usize>,
    end: Cell<usize>,
    dt: Cell<T>,
}

impl<T> Frame<T> {
    fn is_finished(&self) -> bool {
        self.next.get() >= self.end.get()
    }
}

impl<'a, T: Time> Scheduler<'a, T> {
    /// An empty scheduler, running at normal speed.
    pub const fn new() -> Self {
        Self {
            runners: RefCell::new(Vec::new()),
            has_dropped: Cell::new(false),
            frame: Frame { next: Cell::new(0), end: Cell::new(0), dt: Cell::new(T::ZERO) },
            unspent: Cell::new(T::ZERO),
            is_paused: Cell::new(false),
            time_scale: Cell::new(1.0),
            carry: Cell::new(0.0),
        }
    }

    /// Updates `runner` for as long as the handle lives. A runner added during an update joins the next one.
    pub fn add<M, C, H, P>(&self, runner: Runner<M, C, H, P>) -> Handle<Runner<M, C, H, P>>
    where
        M: Run<C, Time = T> + 'a,
        C: ?Sized + 'a,
        H: Hooks<M, C> + 'a,
        P: borrow::BorrowMut<C> + 'a,
    {
        let runner = Rc::new(RefCell::new(runner));
        let scheduled = Rc::downgrade(&runner);
        self.runners.borrow_mut().push(scheduled);
        Handle(runner)
    }

    /// Gives every runner one frame of `dt` times the time scale, unless the scheduler is paused.
    ///
    /// If a runner panics, none is lost: the next update first gives the later runners the frame that they missed.
    ///
    /// # Panics
    /// If a runner is borrowed through its [`Handle`].
    pub fn update(&self, dt: T) {
        if self.is_paused() {
            return self.prune();
        }
        let dt = sum(self.unspent.get(), self.scale(dt));
        self.unspent.set(dt);
        self.finish_frame();
        self.unspent.set(T::ZERO);
        if self.has_dropped.take() {
            self.prune();
        }
        self.frame.next.set(0);
        self.frame.end.set(self.runners.borrow().len());
        self.frame.dt.set(dt);
        self.finish_frame();
    }

    fn prune(&self) {
        // An unfinished frame goes by position.
        if self.frame.is_finished() {
            self.runners.borrow_mut().retain(|runner| runner.strong_count() > 0);
        }
    }

    fn finish_frame(&self) {
        let Frame { next, dt, .. } = &self.frame;
        while !self.frame.is_finished() {
            let index = next.replace(next.get() + 1);
            // The list must not be borrowed while user code runs, since that may add to it.
            let runner = self.runners.borrow()[index].upgrade();
            match runner {
                Some(runner) => runner.update(dt.get()),
                None => self.has_dropped.set(true),
            }
        }
    }

    fn scale(&self, dt: T) -> T {
        if self.time_scale() == 1.0 {
            return dt;
        }
        let exact = dt.frame().0 as f64 * self.time_scale() + self.carry.get();
        let whole = exact as u64;
        self.carry.set(if whole == u64::MAX { 0.0 } else { exact - whole as f64 });
        T::from_interval(Interval::new(whole))
    }

    /// Makes later updates do nothing. Events can still be sent through the handles.
    pub fn pause(&self) {
        self.is_paused.set(true);
    }

    /// Ends a [`pause`](Self::pause). The time that passed meanwhile is not made up.
    pub fn resume(&self) {
        self.is_paused.set(false);
    }

    /// Whether it is paused.
    pub fn is_paused(&self) -> bool {
        self.is_paused.get()
    }

    /// Multiplies the `dt` of later updates by `factor`. Fractions of a tick carry over to the next frame.
    ///
    /// A negative, infinite or NaN factor counts as zero.
    pub fn set_time_scale(&self, factor: f64) {
        self.time_scale.set(if factor.is_finite() { factor.max(0.0) } else { 0.0 });
    }

    /// The factor from [`set_time_scale`](Self::set_time_scale), at first 1.
    pub fn time_scale(&self) -> f64 {
        self.time_scale.get()
    }

    /// The number of runners.
    pub fn len(&self) -> usize {
        self.runners.borrow().iter().filter(|runner| runner.strong_count() > 0).count()
    }

    /// Whether it has no runners.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

fn sum<T: Time>(unspent: T, dt: T) -> T {
    // Going through whole units would round a float.
    if unspent == T::ZERO { dt } else { T::from_interval(Interval::new((unspent.frame().0 + dt.frame().0) as u64)) }
}

impl<T: Time> Default for Scheduler<'_, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Time> Debug for Scheduler<'_, T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scheduler")
            .field("len", &self.len())
            .field("is_paused", &self.is_paused())
            .field("time_scale", &self.time_scale())
            .finish()
    }
}

/// Owns a runner `R` that a [`Scheduler`] updates.
///
/// Dropping it stops the runner and removes it. If that happens in the runner's own update, it stops as soon as that
/// update returns.
#[derive(Debug)]
#[must_use = "dropping the handle stops the runner and removes it"]
pub struct Handle<R>(Rc<RefCell<R>>);

impl<R> Handle<R> {
    /// The runner.
    ///
    /// # Panics
    /// While the runner is being updated, or is borrowed with [`borrow_mut`](Self::borrow_mut).
    #[track_caller]
    pub fn borrow(&self) -> Ref<'_, R> {
        self.0.borrow()
    }

    /// The runner, to send it events or change its context.
    ///
    /// # Panics
    /// While the runner is being updated, or is borrowed.
    #[track_caller]
    pub fn borrow_mut(&self) -> RefMut<'_, R> {
        self.0.borrow_mut()
    }
}

/// A runner with its types erased.
trait Scheduled<T> {
    fn update(&self, dt: T);
}

impl<M: Run<C>, C: ?Sized, H: Hooks<M, C>, P: borrow::BorrowMut<C>> Scheduled<M::Time> for RefCell<Runner<M, C, H, P>> {
    fn update(&self, dt: M::Time) {
        let Ok(mut runner) = self.try_borrow_mut() else {
            panic!("the scheduler cannot update `{}` while it is borrowed through its handle", M::CHART.name());
        };
        runner.update(dt);
    }
}
