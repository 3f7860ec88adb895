//! Watching and steering a machine from outside its declaration.

use super::{Machine, Named, Node, Reason, Rejected};

/// A leaf or group of machine `M`.
pub type NodeOf<M> = Node<<M as Machine>::State, <M as Machine>::Group>;

/// An event that machine `M` did not take.
pub type RejectedBy<'e, M> = Rejected<<M as Machine>::Event<'e>, <M as Machine>::State, <M as Machine>::Error>;

/// Watches or steers machine `M`, whose context is `C` (see [`Run`](crate::Run)).
///
/// Pass one to `send_with`, `update_with` or any other `_with` method. `()` does nothing and costs nothing, a tuple
/// calls its members in order, and the functions in [this module](self) adapt closures.
///
/// One transition calls [`allow`](Self::allow), [`on_rule`](Self::on_rule), [`on_exit`](Self::on_exit) for each state
/// left, [`on_enter`](Self::on_enter) for each state entered, then [`on_change`](Self::on_change).
#[expect(unused_variables, reason = "the names document the parameters")]
pub trait Hooks<M: Machine, C: ?Sized = ()> {
    /// Whether a transition may happen. It is asked after the machine's own `validate`.
    #[inline]
    fn allow(&mut self, context: &mut C, from: M::State, to: M::State) -> bool {
        true
    }

    /// A rule is about to fire. `rule` is its index in [`Chart::rules`](crate::chart::Chart::rules).
    #[inline]
    fn on_rule(&mut self, context: &mut C, rule: usize) {}

    /// A state is being left. Its own `exit` hook runs next.
    #[inline]
    fn on_exit(&mut self, context: &mut C, state: NodeOf<M>) {}

    /// A state was entered, and its own `enter` hook has run.
    #[inline]
    fn on_enter(&mut self, context: &mut C, state: NodeOf<M>) {}

    /// A transition is complete. `from` and `to` are the first leaves, in declaration order, that it left and entered.
    #[inline]
    fn on_change(&mut self, context: &mut C, from: M::State, to: M::State) {}

    /// `send` is about to hand an event back.
    #[inline]
    fn on_reject(&mut self, context: &mut C, rejected: &RejectedBy<'_, M>) {}

    /// A raised or deferred event was not taken, and is about to be dropped.
    #[inline]
    fn on_drop(&mut self, context: &mut C, dropped: &RejectedBy<'_, M>) {}
}

impl<M: Machine, C: ?Sized> Hooks<M, C> for () {}

/// Writes every method of `Hooks` as a call to each of the hooks that `$members` lists.
macro_rules! forward {
    ($this:ident => $($members:expr),+) => {
        #[inline]
        fn allow(&mut self, context: &mut C, from: M::State, to: M::State) -> bool {
            let $this = self;
            $($members.is_none_or(|hooks| hooks.allow(context, from, to)))&&+
        }
        forward!(@each on_rule(rule: usize), $this => $($members),+);
        forward!(@each on_exit(state: NodeOf<M>), $this => $($members),+);
        forward!(@each on_enter(state: NodeOf<M>), $this => $($members),+);
        forward!(@each on_reject(rejected: &RejectedBy<'_, M>), $this => $($members),+);
        forward!(@each on_drop(dropped: &RejectedBy<'_, M>), $this => $($members),+);
        #[inline]
        fn on_change(&mut self, context: &mut C, from: M::State, to: M::State) {
            let $this = self;
            $(if let Some(hooks) = $members { hooks.on_change(context, from, to); })+
        }
    };
    (@each $method:ident($arg:ident: $ty:ty), $this:ident => $($members:expr),+) => {
        #[inline]
        fn $method(&mut self, context: &mut C, $arg: $ty) {
            let $this = self;
            $(if let Some(hooks) = $members { hooks.$method(context, $arg); })+
        }
    };
}

impl<M: Machine, C: ?Sized, H: Hooks<M, C> + ?Sized> Hooks<M, C> for &mut H {
    forward!(this => Some(&mut **this));
}

#[cfg(feature = "alloc")]
impl<M: Machine, C: ?Sized, H: Hooks<M, C> + ?Sized> Hooks<M, C> for alloc::boxed::Box<H> {
    forward!(this => Some(&mut **this));
}

impl<M: Machine, C: ?Sized, H: Hooks<M, C>> Hooks<M, C> for Option<H> {
    forward!(this => this.as_mut());
}

macro_rules! tuple {
    ($($name:ident $index:tt),+) => {
        impl<M: Machine, C: ?Sized, $($name: Hooks<M, C>),+> Hooks<M, C> for ($($name,)+) {
            forward!(this => $(Some(&mut this.$index)),+);
        }
    };
}

tuple!(H0 0, H1 1);
tuple!(H0 0, H1 1, H2 2);
tuple!(H0 0, H1 1, H2 2, H3 3);

/// Declares a function that turns a closure into `Hooks` with one method.
macro_rules! adapter {
    ($method:ident -> $adapter:ident, <$($param:ident),+>, ($($arg:ident: $loose:ty as $exact:ty),+) $(-> $result:ty)?) => {
        #[doc = concat!("The hooks that [`", stringify!($method), "`] returns.")]
        #[derive(Clone, Copy, Debug)]
        pub struct $adapter<F>(F);

        #[doc = concat!("Hooks that call `closure` for [`Hooks::", stringify!($method), "`].")]
        pub const fn $method<C: ?Sized, $($param,)+ F>(closure: F) -> $adapter<F>
        where
            F: FnMut(&mut C, $($loose),+) $(-> $result)?,
        {
            $adapter(closure)
        }

        impl<M: Machine, C: ?Sized, F> Hooks<M, C> for $adapter<F>
        where
            F: FnMut(&mut C, $($exact),+) $(-> $result)?,
        {
            #[inline]
            fn $method(&mut self, context: &mut C, $($arg: $exact),+) $(-> $result)? {
                (self.0)(context, $($arg),+)
            }
        }
    };
}

adapter!(allow -> Allow, <S>, (from: S as M::State, to: S as M::State) -> bool);
adapter!(on_change -> OnChange, <S>, (from: S as M::State, to: S as M::State));
adapter!(on_enter -> OnEnter, <S, G>, (state: Node<S, G> as NodeOf<M>));
adapter!(on_exit -> OnExit, <S, G>, (state: Node<S, G> as NodeOf<M>));

/// The hooks that [`on_drop`] returns.
#[derive(Clone, Copy, Debug)]
pub struct OnDrop<F>(F);

/// Hooks that call `closure` for [`Hooks::on_drop`], with the event's name and the reason.
pub const fn on_drop<C: ?Sized, F: FnMut(&mut C, &'static str, Reason)>(closure: F) -> OnDrop<F> {
    OnDrop(closure)
}

impl<M: Machine, C: ?Sized, F: FnMut(&mut C, &'static str, Reason)> Hooks<M, C> for OnDrop<F> {
    fn on_drop(&mut self, context: &mut C, dropped: &RejectedBy<'_, M>) {
        (self.0)(context, Named::name(dropped.event()), dropped.reason());
    }
}
