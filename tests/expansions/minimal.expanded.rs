/// The states of [`Switch`] that have no children.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SwitchState {
    /// The state `Off`.
    Off,
    /// The state `On`.
    On,
}
/// The events of [`Switch`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SwitchEvent {
    /// The event `Flip`.
    Flip,
}
/// What is active in `Switch`.
enum _SwitchSlot {
    Off,
    On,
    Unstarted,
    Stopped,
}
const _: () = {
    use ::fsm_runtime::__private as _fsm;
    impl Switch {
        /// The rule that takes `event`, by its number in the chart.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn _choose(
            &self,
            call: &mut impl _fsm::Call<Self>,
            event: &SwitchEvent,
        ) -> _fsm::Option<_fsm::u32> {
            match self.state {
                _SwitchSlot::Off | _SwitchSlot::Unstarted => {
                    match *event {
                        SwitchEvent::Flip if call
                            .allows(SwitchState::Off, SwitchState::On) => {
                            return _fsm::Some(0);
                        }
                        _ => {}
                    }
                }
                _SwitchSlot::On => {
                    match *event {
                        SwitchEvent::Flip if call
                            .allows(SwitchState::On, SwitchState::Off) => {
                            return _fsm::Some(1);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
            _fsm::None
        }
    }
    impl _fsm::Run<()> for Switch {
        #[inline]
        fn __send<'_event>(
            &mut self,
            call: &mut impl _fsm::Call<Self>,
            mut event: SwitchEvent,
        ) -> _fsm::SendResult<'_event, Self> {
            let _fsm::Some(rule) = self._choose(call, &event) else {
                return call.reject(self, event)
            };
            let from = call.depart(self, rule);
            match rule {
                /// `on Flip` in `Off`
                0 => {
                    self.state = _SwitchSlot::On;
                }
                /// `on Flip` in `On`
                _ => {
                    self.state = _SwitchSlot::Off;
                }
            }
            call.arrive(self, from);
            _fsm::Ok(_fsm::Moved)
        }
        #[inline]
        fn __start(&mut self, call: &mut impl _fsm::Call<Self>) {
            self.state = _SwitchSlot::Off;
            call.enter(SwitchState::Off);
        }
        #[inline]
        fn __stop(&mut self, call: &mut impl _fsm::Call<Self>) {
            if _fsm::Machine::__life(self).has_entered() {
                call.exit(self.state());
            }
            self.state = _SwitchSlot::Stopped;
        }
    }
    impl Switch {
        /// Enters the initial states, and runs to completion.
        #[inline]
        pub fn new() -> Self {
            let mut machine = Self::unstarted();
            machine.start();
            machine
        }
        /// A machine that starts on the first `start`, `send` or `update`.
        pub const fn unstarted() -> Self {
            Self {
                state: _SwitchSlot::Unstarted,
            }
        }
        /// Offers an event, and hands it back if no rule takes it.
        #[inline]
        pub fn send(
            &mut self,
            event: SwitchEvent,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<SwitchEvent, SwitchState>> {
            self.send_with(event, &mut ())
        }
        /// [`send`](Self::send), with hooks that watch or steer it.
        #[inline]
        pub fn send_with(
            &mut self,
            event: SwitchEvent,
            listener: &mut impl _fsm::Hooks<Self>,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<SwitchEvent, SwitchState>> {
            _fsm::Run::send_with(self, &mut (), event, listener)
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
            listener: &mut impl _fsm::Hooks<Self>,
        ) -> _fsm::Outcome {
            _fsm::Run::update_with(self, &mut (), dt, listener)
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
            listener: &mut impl _fsm::Hooks<Self>,
        ) -> _fsm::Outcome {
            _fsm::Run::start_with(self, &mut (), listener)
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
            listener: &mut impl _fsm::Hooks<Self>,
        ) -> _fsm::Outcome {
            _fsm::Run::stop_with(self, &mut (), listener)
        }
        /// Whether `send` would take an event. It runs only guards and `validate`.
        #[inline]
        pub fn can(&self, event: &SwitchEvent) -> _fsm::bool {
            self.can_with(event, &mut ())
        }
        /// [`can`](Self::can), with hooks that watch or steer it.
        #[inline]
        pub fn can_with(
            &self,
            event: &SwitchEvent,
            listener: &mut impl _fsm::Hooks<Self>,
        ) -> _fsm::bool {
            self._choose(&mut _fsm::call(&mut (), listener), event).is_some()
        }
        /// The active leaf; with regions, the first.
        #[inline]
        pub fn state(&self) -> SwitchState {
            _fsm::Machine::state(self)
        }
        /// Every active leaf, in declaration order.
        #[inline]
        pub fn states(&self) -> _fsm::Leaves<SwitchState, 1> {
            _fsm::leaves([_fsm::active_leaf(self)])
        }
        /// Whether a state is active.
        #[inline]
        pub fn is(&self, state: SwitchState) -> _fsm::bool {
            _fsm::active_leaf(self) == _fsm::Some(state)
        }
        /// Whether it is in a top-level final state, or was stopped.
        #[inline]
        pub fn is_done(&self) -> _fsm::bool {
            _fsm::Machine::is_done(self)
        }
        /// The time until the next timer is due.
        #[inline]
        pub fn next_deadline(&self) -> _fsm::Option<_fsm::Duration> {
            _fsm::None
        }
    }
    impl _fsm::Machine for Switch {
        type State = SwitchState;
        type Group = _fsm::NoGroup;
        type Event<'_event> = SwitchEvent;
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
            match self.state {
                _SwitchSlot::Off => SwitchState::Off,
                _SwitchSlot::On => SwitchState::On,
                _ => SwitchState::Off,
            }
        }
        #[inline]
        fn __life(&self) -> _fsm::Life {
            match self.state {
                _SwitchSlot::Unstarted => _fsm::Life::Unstarted,
                _SwitchSlot::Stopped => _fsm::Life::Stopped,
                _ => _fsm::Life::Running,
            }
        }
    }
    impl _fsm::Default for Switch {
        fn default() -> Self {
            Self::unstarted()
        }
    }
    impl SwitchState {
        /// Every variant, in declaration order.
        pub const ALL: [Self; 2] = [Self::Off, Self::On];
        /// The name in the declaration.
        pub const fn name(self) -> &'static _fsm::str {
            <Self as _fsm::StateSet>::NAMES[self as _fsm::usize]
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
    impl SwitchEvent {
        /// The name in the declaration.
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
