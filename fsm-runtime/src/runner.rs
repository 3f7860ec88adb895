//! A machine together with its context and hooks.

use core::borrow::BorrowMut;
use core::fmt::{self, Debug, Formatter};
use core::marker::PhantomData;

use crate::hooks::NodeOf;
use crate::{Hooks, Machine, Node, Outcome, Run, SendResult};

/// Owns a machine `M`, its context `C` and its hooks `H`, and stops the machine when dropped.
///
/// The exit hooks run exactly once, whether it is stopped, dropped, or both. If its last call panicked part of the way
/// out of a state, dropping it runs none, since some have run already.
///
/// `P` is how it holds the context: by value, unless it was made with [`through`](Self::through).
pub struct Runner<M: Run<C>, C: ?Sized, H: Hooks<M, C> = (), P: BorrowMut<C> = C> {
    machine: M,
    context: P,
    hooks: (Leaving<M::State>, H),
    context_type: PhantomData<fn(&mut C)>,
}

impl<M: Run<C>, C> Runner<M, C> {
    /// Takes `machine` and `context`, and starts the machine if it is unstarted.
    pub fn new(machine: M, context: C) -> Self {
        Self::through(machine, context, ())
    }
}

impl<M: Run<C>, C, H: Hooks<M, C>> Runner<M, C, H> {
    /// [`new`](Self::new), with hooks that see every call.
    pub fn with_hooks(machine: M, context: C, hooks: H) -> Self {
        Self::through(machine, context, hooks)
    }
}

impl<M: Run<C>, C: ?Sized, H: Hooks<M, C>, P: BorrowMut<C>> Runner<M, C, H, P> {
    /// [`with_hooks`](Self::with_hooks), for a context behind a `pointer` such as `&mut Body` or `Box<dyn Screen>`.
    pub fn through(machine: M, pointer: P, hooks: H) -> Self {
        let mut runner = Self { machine, context: pointer, hooks: (Leaving(None), hooks), context_type: PhantomData };
        // `start` would also restart a machine that is done, or poisoned and so without states.
        if !runner.machine.is_done() && runner.machine.states().next().is_some() {
            runner.start();
        }
        runner
    }

    /// Enters the initial states, unless the machine is running.
    pub fn start(&mut self) -> Outcome {
        self.call(|machine, context, hooks| machine.start_with(context, hooks))
    }

    /// Offers an event, and runs to completion.
    ///
    /// # Errors
    /// Hands the event back if no rule takes it.
    pub fn send<'e>(&mut self, event: M::Event<'e>) -> SendResult<'e, M>
    where
        M: 'e,
    {
        self.call(|machine, context, hooks| machine.send_with(context, event, hooks))
    }

    /// Runs one frame that lasts `dt`.
    pub fn update(&mut self, dt: M::Time) -> Outcome {
        self.call(|machine, context, hooks| machine.update_with(context, dt, hooks))
    }

    /// Leaves every active state, innermost first, and finishes.
    pub fn stop(&mut self) -> Outcome {
        self.call(|machine, context, hooks| machine.stop_with(context, hooks))
    }

    /// The active leaf; with regions, the first.
    pub fn state(&self) -> M::State {
        self.machine.state()
    }

    /// The machine.
    pub const fn machine(&self) -> &M {
        &self.machine
    }

    /// The context.
    pub fn context(&self) -> &C {
        self.context.borrow()
    }

    /// The context, to change between calls.
    pub fn context_mut(&mut self) -> &mut C {
        self.context.borrow_mut()
    }

    /// The hooks.
    pub const fn hooks(&self) -> &H {
        &self.hooks.1
    }

    /// The hooks, to change or swap between calls.
    pub const fn hooks_mut(&mut self) -> &mut H {
        &mut self.hooks.1
    }

    /// The machine, the context and the hooks at once, for calls such as `goto_with` and `can`.
    ///
    /// Pass the hooks on even if `H` is `()`: they tell the runner whether a panic came on the way out of a state.
    pub fn parts_mut(&mut self) -> (&mut M, &mut C, &mut impl Hooks<M, C>) {
        (&mut self.machine, self.context.borrow_mut(), &mut self.hooks)
    }

    #[inline]
    fn call<R>(&mut self, call: impl FnOnce(&mut M, &mut C, &mut (Leaving<M::State>, H)) -> R) -> R {
        let result = call(&mut self.machine, self.context.borrow_mut(), &mut self.hooks);
        self.hooks.0 = Leaving(None);
        result
    }
}

/// The leaf that is being left. Only a panic leaves it active after a call.
struct Leaving<S>(Option<S>);

impl<M: Machine, C: ?Sized> Hooks<M, C> for Leaving<M::State> {
    fn on_exit(&mut self, _: &mut C, state: NodeOf<M>) {
        if let Node::Leaf(leaf) = state {
            self.0 = Some(leaf);
        }
    }

    fn on_enter(&mut self, _: &mut C, _: NodeOf<M>) {
        self.0 = None;
    }
}

impl<M: Run<C>, C: ?Sized, H: Hooks<M, C>, P: BorrowMut<C>> Drop for Runner<M, C, H, P> {
    fn drop(&mut self) {
        let (Leaving(leaving), _) = self.hooks;
        // Running an exit hook again could also repeat its panic, which would abort the program.
        if !self.machine.states().any(|active| Some(active) == leaving) {
            self.stop();
        }
    }
}

impl<M: Run<C>, C: ?Sized, H: Hooks<M, C>, P: BorrowMut<C>> Debug for Runner<M, C, H, P> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runner")
            .field("machine", &M::CHART.name())
            .field("state", &self.state())
            .finish_non_exhaustive()
    }
}
