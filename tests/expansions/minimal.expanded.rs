/// What is active in `Switch`.
enum _SwitchSlot {
    Off,
    On,
    Unstarted,
    Stopped,
}
/// The states of [`Switch`] that have no children.
#[derive(
    ::fsm_runtime::__private::Clone,
    ::fsm_runtime::__private::Copy,
    ::fsm_runtime::__private::PartialEq,
    ::fsm_runtime::__private::Eq,
    ::fsm_runtime::__private::PartialOrd,
    ::fsm_runtime::__private::Ord,
    ::fsm_runtime::__private::Hash
)]
pub enum SwitchState {
    /// The state `Off`.
    Off,
    /// The state `On`.
    On,
}
/// The events of [`Switch`].
#[derive(
    ::fsm_runtime::__private::Clone,
    ::fsm_runtime::__private::Copy,
    ::fsm_runtime::__private::Debug,
    ::fsm_runtime::__private::PartialEq,
    ::fsm_runtime::__private::Eq,
    ::fsm_runtime::__private::Hash
)]
pub enum SwitchEvent {
    /// The event `Flip`.
    Flip,
}
#[allow(
    clippy::ptr_arg,
    clippy::ref_option,
    clippy::too_many_arguments,
    clippy::duplicate_underscore_argument
)]
const _: () = {
    use ::fsm_runtime::__private as _fsm;
    impl Switch {
        /// The rule that takes `event`, or why none does.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn _choose(
            &self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
            event: &SwitchEvent,
            check: &mut _fsm::Check,
        ) -> _fsm::Result<_Rule, _fsm::Reason> {
            match self.state {
                _SwitchSlot::Off | _SwitchSlot::Unstarted => {
                    match *event {
                        SwitchEvent::Flip if check
                            .allowed(
                                _hooks.allow(_context, SwitchState::Off, SwitchState::On),
                            ) => {
                            return _fsm::Ok(_Rule::OffOnFlip);
                        }
                        _ => {}
                    }
                }
                _SwitchSlot::On => {
                    match *event {
                        SwitchEvent::Flip if check
                            .allowed(
                                _hooks.allow(_context, SwitchState::On, SwitchState::Off),
                            ) => {
                            return _fsm::Ok(_Rule::OnOnFlip);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
            if self.is_done() {
                return _fsm::Err(_fsm::Reason::Finished);
            }
            _fsm::Err(check.reason)
        }
        /// Chooses the rule for an event, and fires it.
        #[inline]
        fn _dispatch(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
            mut event: SwitchEvent,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<SwitchEvent, SwitchState>> {
            let check = &mut _fsm::Check::new();
            let rule = match self._choose(_context, _hooks, &event, check) {
                _fsm::Ok(rule) => rule,
                _fsm::Err(reason) => {
                    return _fsm::Err(_fsm::Rejected::new(event, self.state(), reason));
                }
            };
            _hooks.on_rule(_context, rule as _fsm::usize);
            _fsm::Ok(
                match rule {
                    _Rule::OffOnFlip => {
                        _hooks.on_exit(_context, _fsm::Leaf(SwitchState::Off));
                        self.state = _SwitchSlot::On;
                        _hooks.on_enter(_context, _fsm::Leaf(SwitchState::On));
                        _hooks.on_change(_context, SwitchState::Off, SwitchState::On);
                        _fsm::Moved
                    }
                    _Rule::OnOnFlip => {
                        _hooks.on_exit(_context, _fsm::Leaf(SwitchState::On));
                        self.state = _SwitchSlot::Off;
                        _hooks.on_enter(_context, _fsm::Leaf(SwitchState::Off));
                        _hooks.on_change(_context, SwitchState::On, SwitchState::Off);
                        _fsm::Moved
                    }
                },
            )
        }
        /// Offers an event, and runs to completion.
        #[inline]
        fn _send(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
            event: SwitchEvent,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<SwitchEvent, SwitchState>> {
            let outcome = if _fsm::matches!(self.state, _SwitchSlot::Unstarted) {
                self._begin(_context, _hooks)
            } else {
                _fsm::Stayed
            };
            match self._dispatch(_context, _hooks, event) {
                _fsm::Ok(step) => _fsm::Ok(outcome.then(step)),
                _fsm::Err(rejected) => {
                    _hooks.on_reject(_context, &rejected);
                    _fsm::Err(rejected)
                }
            }
        }
        /// Enters the initial states.
        #[inline]
        fn _begin(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            self.state = _SwitchSlot::Off;
            _hooks.on_enter(_context, _fsm::Leaf(SwitchState::Off));
            _fsm::Moved
        }
        /// Runs one frame.
        #[inline]
        fn _update(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
            dt: _fsm::Duration,
        ) -> _fsm::Outcome {
            if _fsm::matches!(self.state, _SwitchSlot::Unstarted) {
                self._begin(_context, _hooks)
            } else {
                _fsm::Stayed
            }
        }
        /// Starts the machine, unless it is running.
        #[inline]
        fn _start(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            if self.is_done() {
                self._stop(_context, _hooks);
            } else if !_fsm::matches!(self.state, _SwitchSlot::Unstarted) {
                return _fsm::Stayed;
            }
            self._begin(_context, _hooks)
        }
        /// Leaves every active state, and forgets the rest.
        #[inline]
        fn _stop(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            let is_running = !_fsm::matches!(self.state, _SwitchSlot::Unstarted)
                && !(_fsm::matches!(self.state, _SwitchSlot::Stopped));
            if is_running {
                self._exit_below_machine(_context, _hooks);
            }
            self.state = _SwitchSlot::Stopped;
            if is_running { _fsm::Moved } else { _fsm::Stayed }
        }
        /// Leaves the states below `Switch`, innermost first.
        #[inline]
        fn _exit_below_machine(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) {
            _hooks.on_exit(_context, _fsm::Leaf(self._first_leaf_in_machine()));
        }
        /// The first leaf in `Switch`, or else its initial one.
        #[inline]
        fn _first_leaf_in_machine(&self) -> SwitchState {
            match self.state {
                _SwitchSlot::Off => SwitchState::Off,
                _SwitchSlot::On => SwitchState::On,
                _ => SwitchState::Off,
            }
        }
        /// Enters the initial states, and runs to completion.
        #[inline]
        pub fn new() -> Self {
            let mut machine = Self::unstarted();
            machine.start();
            machine
        }
        /// A machine that enters its initial states on the first `start`, `send` or `update`.
        #[inline]
        #[must_use]
        pub const fn unstarted() -> Self {
            Self {
                state: _SwitchSlot::Unstarted,
            }
        }
        /// Offers an event to the active states, and runs to completion.
        ///
        /// # Errors
        /// Hands the event back if no rule takes it.
        #[inline]
        pub fn send(
            &mut self,
            event: SwitchEvent,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<SwitchEvent, SwitchState>> {
            self.send_with(event, &mut ())
        }
        /// [`send`](Self::send), with hooks that watch or steer it.
        ///
        /// # Errors
        /// Hands the event back if no rule takes it.
        #[inline]
        pub fn send_with(
            &mut self,
            event: SwitchEvent,
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<SwitchEvent, SwitchState>> {
            let _context = &mut ();
            self._send(_context, _hooks, event)
        }
        /// Runs one frame that lasts `dt`.
        #[inline]
        pub fn update(&mut self, dt: _fsm::Duration) -> _fsm::Outcome {
            self.update_with(dt, &mut ())
        }
        /// [`update`](Self::update), with hooks that watch or steer it.
        #[inline]
        pub fn update_with(
            &mut self,
            dt: _fsm::Duration,
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            let _context = &mut ();
            self._update(_context, _hooks, dt)
        }
        /// Enters the initial states, unless the machine is running.
        #[inline]
        pub fn start(&mut self) -> _fsm::Outcome {
            self.start_with(&mut ())
        }
        /// [`start`](Self::start), with hooks that watch or steer it.
        #[inline]
        pub fn start_with(
            &mut self,
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            let _context = &mut ();
            self._start(_context, _hooks)
        }
        /// Leaves every active state, innermost first, and finishes.
        #[inline]
        pub fn stop(&mut self) -> _fsm::Outcome {
            self.stop_with(&mut ())
        }
        /// [`stop`](Self::stop), with hooks that watch or steer it.
        #[inline]
        pub fn stop_with(
            &mut self,
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            let _context = &mut ();
            self._stop(_context, _hooks)
        }
        /// Whether `send` would take an event. It runs only guards and the validator.
        #[inline]
        pub fn can(&self, event: &SwitchEvent) -> _fsm::bool {
            self.can_with(event, &mut ())
        }
        /// [`can`](Self::can), with hooks that watch or steer it.
        #[inline]
        pub fn can_with(
            &self,
            event: &SwitchEvent,
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::bool {
            let _context = &mut ();
            let check = &mut _fsm::Check::new();
            self._choose(_context, _hooks, event, check).is_ok()
        }
        /// The active leaf; with regions, the first.
        #[inline]
        #[must_use]
        pub fn state(&self) -> SwitchState {
            self._first_leaf_in_machine()
        }
        /// Every active leaf, in declaration order.
        #[inline]
        #[must_use]
        pub fn states(&self) -> _fsm::Leaves<SwitchState, 1> {
            _fsm::leaves([
                (!(_fsm::matches!(self.state, _SwitchSlot::Stopped)))
                    .then(|| self.state()),
            ])
        }
        /// Whether a state is active.
        #[inline]
        #[must_use]
        pub fn is(&self, state: SwitchState) -> _fsm::bool {
            self.state() == state && !(_fsm::matches!(self.state, _SwitchSlot::Stopped))
        }
        /// Whether the machine is in a top-level final state, or was stopped.
        #[inline]
        #[must_use]
        pub fn is_done(&self) -> _fsm::bool {
            _fsm::matches!(self.state, _SwitchSlot::Stopped)
        }
        /// The time until the next timer is due.
        #[inline]
        #[must_use]
        pub fn next_deadline(&self) -> _fsm::Option<_fsm::Duration> {
            _fsm::None
        }
    }
    /// Rules, numbered as in the chart.
    #[derive(_fsm::Clone, _fsm::Copy)]
    enum _Rule {
        OffOnFlip = 0,
        OnOnFlip = 1,
    }
    impl _fsm::Default for Switch {
        #[inline]
        fn default() -> Self {
            Self::unstarted()
        }
    }
    impl _fsm::Machine for Switch {
        type State = SwitchState;
        type Group = _fsm::NoGroup;
        type Event<'_event> = SwitchEvent where Self: '_event;
        type Error = _fsm::Infallible;
        type Time = _fsm::Duration;
        type Parameters = [(); 0];
        const CHART: &'static _fsm::Chart = &_fsm::Chart::new(
            0,
            &["Switch\tgroup\t\t2", "Off\tinitial leaf\t0", "On\tleaf\t0"],
            &["1\ton Flip\t2", "2\ton Flip\t1"],
        );
        #[inline]
        fn state(&self) -> SwitchState {
            self.state()
        }
        #[inline]
        fn states(&self) -> impl _fsm::Iterator<Item = SwitchState> {
            self.states()
        }
        #[inline]
        fn is_done(&self) -> _fsm::bool {
            self.is_done()
        }
        #[inline]
        fn next_deadline(&self) -> _fsm::Option<_fsm::Duration> {
            self.next_deadline()
        }
    }
    impl _fsm::Run<()> for Switch {
        #[inline]
        fn start_with(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            self._start(_context, _hooks)
        }
        #[inline]
        fn send_with<'_event>(
            &mut self,
            _context: &mut (),
            event: <Self as _fsm::Machine>::Event<'_event>,
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::SendResult<'_event, Self>
        where
            Self: '_event,
        {
            self._send(_context, _hooks, event)
        }
        #[inline]
        fn update_with(
            &mut self,
            _context: &mut (),
            dt: _fsm::Duration,
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            self._update(_context, _hooks, dt)
        }
        #[inline]
        fn stop_with(
            &mut self,
            _context: &mut (),
            _hooks: &mut impl _fsm::Hooks<Self, ()>,
        ) -> _fsm::Outcome {
            self._stop(_context, _hooks)
        }
    }
    impl SwitchState {
        /// Every variant, in declaration order.
        pub const ALL: [Self; 2] = [Self::Off, Self::On];
        /// The name in the declaration.
        #[must_use]
        pub const fn name(self) -> &'static _fsm::str {
            <Self as _fsm::StateSet>::NAMES[self as _fsm::usize]
        }
    }
    impl _fsm::Named for SwitchState {
        fn name(&self) -> &'static _fsm::str {
            (*self).name()
        }
    }
    impl _fsm::StateSet for SwitchState {
        const ALL: &'static [Self] = &Self::ALL;
        const NAMES: &'static [&'static _fsm::str] = &["Off", "On"];
        #[inline]
        fn index(self) -> _fsm::usize {
            self as _fsm::usize
        }
    }
    impl _fsm::fmt::Display for SwitchState {
        fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
            f.pad((*self).name())
        }
    }
    impl _fsm::Debug for SwitchState {
        fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
            f.write_str((*self).name())
        }
    }
    impl _fsm::FromStr for SwitchState {
        type Err = _fsm::UnknownState;
        fn from_str(text: &_fsm::str) -> _fsm::Result<Self, _fsm::UnknownState> {
            _fsm::parse_state(text)
        }
    }
    impl _fsm::From<SwitchState> for _fsm::Node<SwitchState, _fsm::NoGroup> {
        #[inline]
        fn from(state: SwitchState) -> Self {
            Self::Leaf(state)
        }
    }
    impl SwitchEvent {
        /// The name in the declaration.
        #[must_use]
        #[allow(deprecated)]
        pub const fn name(&self) -> &'static _fsm::str {
            match *self {
                Self::Flip { .. } => "Flip",
            }
        }
    }
    impl _fsm::Named for SwitchEvent {
        fn name(&self) -> &'static _fsm::str {
            self.name()
        }
    }
};
/** A state machine.

 # States

 - `Off` (initial)
 - `On`

 # Rules

 | State | Trigger | Target |
 | --- | --- | --- |
 | `Off` | `on Flip` | `On` |
 | `On` | `on Flip` | `Off` |
*/
pub struct Switch {
    state: _SwitchSlot,
}
