//! One call on a machine: its context, its listener, and what it has found out so far.

use super::hooks::RejectedBy;
use super::{Course, Hooks, Interval, Life, Machine, Node, Reason, Rejected, SendResult};

/// What generated code does with a call. It is a trait so that a signature names the context only once.
pub trait Call<M: Machine, C: ?Sized = ()> {
    type Listener: Hooks<M, C>;

    fn context(&mut self) -> &mut C;

    fn notes(&mut self) -> &mut Notes;

    fn listener(&mut self) -> (&mut Self::Listener, &mut C);

    /// A new call with the same context and listener, for code that is seldom run and may not be inlined.
    /// This one can then stay in registers.
    #[inline(always)]
    fn fork(&mut self) -> NewCall<'_, C, Self::Listener> {
        let (hooks, context) = self.listener();
        call(context, hooks)
    }

    /// Whether the listener lets a transition happen.
    #[inline(always)]
    fn allows(&mut self, from: M::State, to: M::State) -> bool {
        let (hooks, context) = self.listener();
        hooks.allow(context, from, to) || self.refuse(Reason::Vetoed)
    }

    /// Notes that a guard is false, and gives that.
    #[inline(always)]
    fn guard_failed(&mut self) -> bool {
        self.refuse(Reason::Guard)
    }

    /// The same, for one of the ways in which a pattern matches.
    #[inline(always)]
    fn alternative_failed(&mut self) -> bool {
        self.notes().alternative.0 += 1;
        self.guard_failed()
    }

    /// Passes on the course of a transition, and notes if it has none.
    #[inline(always)]
    fn found(&mut self, course: Option<Course<M::State>>) -> Option<Course<M::State>> {
        if course.is_none() {
            self.refuse(Reason::NoPrevious);
        }
        course
    }

    /// Notes why a rule does not apply, and gives `false`.
    #[inline(always)]
    fn refuse(&mut self, reason: Reason) -> bool {
        self.notes().reason = reason;
        false
    }

    /// This and the next five only tell the listener.
    #[inline(always)]
    fn fire(&mut self, rule: u32) {
        let (hooks, context) = self.listener();
        hooks.on_rule(context, rule as usize);
    }

    #[inline(always)]
    fn exit(&mut self, leaf: M::State) {
        let (hooks, context) = self.listener();
        hooks.on_exit(context, Node::Leaf(leaf));
    }

    #[inline(always)]
    fn exit_group(&mut self, group: M::Group) {
        let (hooks, context) = self.listener();
        hooks.on_exit(context, Node::Group(group));
    }

    #[inline(always)]
    fn enter(&mut self, leaf: M::State) {
        let (hooks, context) = self.listener();
        hooks.on_enter(context, Node::Leaf(leaf));
    }

    #[inline(always)]
    fn enter_group(&mut self, group: M::Group) {
        let (hooks, context) = self.listener();
        hooks.on_enter(context, Node::Group(group));
    }

    #[inline(always)]
    fn changed(&mut self, from: M::State, to: M::State) {
        let (hooks, context) = self.listener();
        hooks.on_change(context, from, to);
    }

    /// Begins a rule that leaves the only active leaf, and gives that.
    #[inline(always)]
    fn depart(&mut self, machine: &M, rule: u32) -> M::State {
        self.fire(rule);
        self.exit(machine.state());
        machine.state()
    }

    /// Ends such a rule, in a machine without a `changed` hook.
    #[inline(always)]
    fn arrive(&mut self, machine: &M, from: M::State) {
        self.enter(machine.state());
        self.changed(from, machine.state());
    }

    /// Goes on to an event that has waited, and which nobody can be handed back.
    #[inline(always)]
    fn take_queued(&mut self) {
        let notes = self.notes();
        notes.reason = Reason::Unhandled;
        notes.is_queued = true;
    }

    /// Why no rule applied.
    #[inline(always)]
    fn reason(&mut self, machine: &M) -> Reason {
        if machine.is_done() {
            return Reason::Finished;
        }
        if machine.__life() == Life::Poisoned { Reason::Poisoned } else { self.notes().reason }
    }

    /// Gives up on an event that no rule takes.
    #[inline(always)]
    fn reject<'e>(&mut self, machine: &M, event: M::Event<'e>) -> SendResult<'e, M>
    where
        M: 'e,
    {
        let rejected = Rejected::new(event, machine.state(), self.reason(machine));
        self.report(&rejected);
        Err(rejected)
    }

    /// Drops an event that still waits when the machine finishes.
    #[inline]
    fn discard(&mut self, machine: &M, event: M::Event<'_>) {
        let (hooks, context) = self.listener();
        hooks.on_drop(context, &Rejected::new(event, machine.state(), Reason::Finished));
    }

    #[inline(always)]
    fn report(&mut self, rejected: &RejectedBy<'_, M>) {
        let is_queued = self.notes().is_queued;
        let (hooks, context) = self.listener();
        if is_queued {
            hooks.on_drop(context, rejected);
        } else {
            hooks.on_reject(context, rejected);
        }
    }
}

pub struct Notes {
    /// Why the latest rule did not apply.
    pub reason: Reason,
    /// The way to match its pattern that the chosen rule's guard accepted.
    pub alternative: Alternative,
    /// How long before the end of the frame the current step happens.
    pub late: Interval,
    is_queued: bool,
}

/// One of the ways in which a pattern matches, counted from the first.
#[derive(Clone, Copy)]
pub struct Alternative(u32);

impl Alternative {
    pub const FIRST: Self = Self(0);

    /// As the guard of a `match` arm, this holds only for that way.
    #[inline(always)]
    pub const fn is_next(&mut self) -> bool {
        self.0 = self.0.wrapping_sub(1);
        self.0 == u32::MAX
    }
}

pub struct NewCall<'c, C: ?Sized, H> {
    context: &'c mut C,
    hooks: &'c mut H,
    notes: Notes,
}

#[inline(always)]
pub const fn call<'c, C: ?Sized, H>(context: &'c mut C, hooks: &'c mut H) -> NewCall<'c, C, H> {
    let notes =
        Notes { reason: Reason::Unhandled, alternative: Alternative::FIRST, late: Interval::ZERO, is_queued: false };
    NewCall { context, hooks, notes }
}

impl<M: Machine, C: ?Sized, H: Hooks<M, C>> Call<M, C> for NewCall<'_, C, H> {
    type Listener = H;

    #[inline(always)]
    fn context(&mut self) -> &mut C {
        self.context
    }

    #[inline(always)]
    fn notes(&mut self) -> &mut Notes {
        &mut self.notes
    }

    #[inline(always)]
    fn listener(&mut self) -> (&mut H, &mut C) {
        (self.hooks, self.context)
    }
}
