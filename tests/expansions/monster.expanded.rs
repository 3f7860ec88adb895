/// The fields of `Monster`.
struct _MonsterFields {
    /// The field `waypoint`.
    waypoint: usize,
}
/// What is active in `Monster`.
enum _MonsterSlot {
    Patrol,
    Chase,
    GoHome,
    Unstarted,
    Stopped,
}
/// The states of [`Monster`] that have no children.
#[derive(
    ::fsm_runtime::__private::Clone,
    ::fsm_runtime::__private::Copy,
    ::fsm_runtime::__private::PartialEq,
    ::fsm_runtime::__private::Eq,
    ::fsm_runtime::__private::PartialOrd,
    ::fsm_runtime::__private::Ord,
    ::fsm_runtime::__private::Hash
)]
enum MonsterState {
    /// The state `Patrol`.
    Patrol,
    /// The state `Chase`.
    Chase,
    /// The state `GoHome`.
    GoHome,
}
/// The events of [`Monster`].
#[derive(
    ::fsm_runtime::__private::Clone,
    ::fsm_runtime::__private::Copy,
    ::fsm_runtime::__private::Debug,
    ::fsm_runtime::__private::PartialEq,
    ::fsm_runtime::__private::Eq,
    ::fsm_runtime::__private::Hash
)]
enum MonsterEvent {}
#[allow(
    clippy::ptr_arg,
    clippy::ref_option,
    clippy::too_many_arguments,
    clippy::duplicate_underscore_argument
)]
const _: () = {
    use ::fsm_runtime::__private as _fsm;
    impl Monster {
        /// The rule that takes `event`, or why none does.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn _choose<'at, 'report, ImplReport: FnMut(Change)>(
            &self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
            event: &MonsterEvent,
            check: &mut _fsm::Check,
        ) -> _fsm::Result<_Rule, _fsm::Reason> {
            if self.is_done() {
                return _fsm::Err(_fsm::Reason::Finished);
            }
            _fsm::Err(check.reason)
        }
        /// Chooses the rule for an event, and fires it.
        #[inline]
        fn _dispatch<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
            mut event: MonsterEvent,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<MonsterEvent, MonsterState>> {
            let check = &mut _fsm::Check::new();
            let rule = match self._choose(_context, _hooks, &event, check) {
                _fsm::Ok(rule) => rule,
                _fsm::Err(reason) => {
                    return _fsm::Err(_fsm::Rejected::new(event, self.state(), reason));
                }
            };
            match rule {}
        }
        /// Offers an event, and runs to completion.
        #[inline]
        fn _send<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
            event: MonsterEvent,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<MonsterEvent, MonsterState>> {
            let outcome = if _fsm::matches!(self.state, _MonsterSlot::Unstarted) {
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
        fn _begin<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            self.state = _MonsterSlot::Patrol;
            _hooks.on_enter(_context, _fsm::Leaf(MonsterState::Patrol));
            _fsm::Moved
        }
        /// Runs one frame.
        #[inline]
        fn _update<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
            dt: f32,
        ) -> _fsm::Outcome {
            let mut outcome = if _fsm::matches!(self.state, _MonsterSlot::Unstarted) {
                self._begin(_context, _hooks)
            } else {
                _fsm::Stayed
            };
            if self.is_done() {
                return outcome;
            }
            outcome = outcome.then(self._decide(_context, _hooks));
            match self.state {
                _MonsterSlot::Patrol => {
                    self._update_patrol(_context, dt);
                }
                _MonsterSlot::Chase => {
                    self._update_chase(_context, dt);
                }
                _MonsterSlot::GoHome => {
                    self._update_go_home(_context, dt);
                }
                _ => {}
            }
            outcome
        }
        /// Tries the `when` rules, outermost state first.
        #[inline]
        fn _decide<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            let turn = &mut _fsm::Turn::new();
            match self.state {
                _MonsterSlot::Patrol => {
                    self._when_patrol(_context, _hooks, turn);
                }
                _MonsterSlot::Chase => {
                    self._when_chase(_context, _hooks, turn);
                }
                _MonsterSlot::GoHome => {
                    self._when_go_home(_context, _hooks, turn);
                }
                _ => {}
            }
            turn.outcome
        }
        /// The `when` rules of `Patrol`.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn _when_patrol<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
            turn: &mut _fsm::Turn,
        ) {
            if !turn.reaches(1) {
                return;
            }
            if {
                #[allow(unused_variables)]
                let at = &mut *_context.0;
                #[allow(unused_variables)]
                let player = _fsm::by_value(&_context.1);
                Self::_sees_player(at, player)
            } {
                if _hooks.allow(_context, MonsterState::Patrol, MonsterState::Chase) {
                    _hooks.on_rule(_context, 0);
                    _hooks.on_exit(_context, _fsm::Leaf(MonsterState::Patrol));
                    self.state = _MonsterSlot::Chase;
                    _hooks.on_enter(_context, _fsm::Leaf(MonsterState::Chase));
                    self._changed(_context, MonsterState::Patrol, MonsterState::Chase);
                    _hooks
                        .on_change(_context, MonsterState::Patrol, MonsterState::Chase);
                    return turn.skip_to(4, _fsm::Moved);
                }
            }
            if {
                #[allow(unused_variables)]
                let at = &mut *_context.0;
                #[allow(unused_variables)]
                let waypoint = &self.fields.waypoint;
                Self::_reached(ROUTE[*waypoint], at)
            } {
                _hooks.on_rule(_context, 1);
                {
                    #[allow(unused_variables)]
                    let waypoint = &mut self.fields.waypoint;
                    { *waypoint = (*waypoint + 1) % ROUTE.len() };
                }
                return turn.skip_to(2, _fsm::Stayed);
            }
        }
        /// The `changed` hook.
        #[inline]
        fn _changed<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            from: MonsterState,
            to: MonsterState,
        ) {
            let from = from;
            let to = to;
            if true {
                #[allow(unused_variables)]
                let at = &mut *_context.0;
                #[allow(unused_variables)]
                let report = &mut *_context.2;
                #[allow(unused_variables)]
                let waypoint = &mut self.fields.waypoint;
                {
                    report(Change {
                        from,
                        to,
                        at: *at,
                        waypoint: *waypoint,
                    })
                };
            }
        }
        /// The `when` rules of `Chase`.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn _when_chase<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
            turn: &mut _fsm::Turn,
        ) {
            if !turn.reaches(2) {
                return;
            }
            if {
                #[allow(unused_variables)]
                let at = &mut *_context.0;
                #[allow(unused_variables)]
                let player = _fsm::by_value(&_context.1);
                at.distance(SPAWN) > LEASH || !(Self::_sees_player(at, player))
            } {
                if _hooks.allow(_context, MonsterState::Chase, MonsterState::GoHome) {
                    _hooks.on_rule(_context, 2);
                    _hooks.on_exit(_context, _fsm::Leaf(MonsterState::Chase));
                    self.state = _MonsterSlot::GoHome;
                    _hooks.on_enter(_context, _fsm::Leaf(MonsterState::GoHome));
                    self._changed(_context, MonsterState::Chase, MonsterState::GoHome);
                    _hooks
                        .on_change(_context, MonsterState::Chase, MonsterState::GoHome);
                    return turn.skip_to(4, _fsm::Moved);
                }
            }
        }
        /// The `when` rules of `GoHome`.
        #[cfg_attr(not(debug_assertions), inline(always))]
        fn _when_go_home<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
            turn: &mut _fsm::Turn,
        ) {
            if !turn.reaches(3) {
                return;
            }
            if {
                #[allow(unused_variables)]
                let at = &mut *_context.0;
                Self::_reached(SPAWN, at)
            } {
                if _hooks.allow(_context, MonsterState::GoHome, MonsterState::Patrol) {
                    _hooks.on_rule(_context, 3);
                    _hooks.on_exit(_context, _fsm::Leaf(MonsterState::GoHome));
                    self.state = _MonsterSlot::Patrol;
                    _hooks.on_enter(_context, _fsm::Leaf(MonsterState::Patrol));
                    self._changed(_context, MonsterState::GoHome, MonsterState::Patrol);
                    _hooks
                        .on_change(_context, MonsterState::GoHome, MonsterState::Patrol);
                    return turn.skip_to(4, _fsm::Moved);
                }
            }
        }
        /// The `update` hook of `Patrol`.
        #[inline]
        fn _update_patrol<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            dt: f32,
        ) {
            let dt = dt;
            {
                #[allow(unused_variables)]
                let at = &mut *_context.0;
                #[allow(unused_variables)]
                let waypoint = &mut self.fields.waypoint;
                { at.approach(ROUTE[*waypoint], WALK * dt) };
            }
        }
        /// The `update` hook of `Chase`.
        #[inline]
        fn _update_chase<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            dt: f32,
        ) {
            let dt = dt;
            {
                #[allow(unused_variables)]
                let at = &mut *_context.0;
                #[allow(unused_variables)]
                let player = _fsm::by_value(&_context.1);
                { at.approach(player, RUN * dt) };
            }
        }
        /// The `update` hook of `GoHome`.
        #[inline]
        fn _update_go_home<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            dt: f32,
        ) {
            let dt = dt;
            {
                #[allow(unused_variables)]
                let at = &mut *_context.0;
                { at.approach(SPAWN, RUN * dt) };
            }
        }
        /// Starts the machine, unless it is running.
        #[inline]
        fn _start<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            if self.is_done() {
                self._stop(_context, _hooks);
            } else if !_fsm::matches!(self.state, _MonsterSlot::Unstarted) {
                return _fsm::Stayed;
            }
            self._begin(_context, _hooks)
        }
        /// Leaves every active state, and forgets the rest.
        #[inline]
        fn _stop<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            let is_running = !_fsm::matches!(self.state, _MonsterSlot::Unstarted)
                && !(_fsm::matches!(self.state, _MonsterSlot::Stopped));
            if is_running {
                self._exit_below_machine(_context, _hooks);
            }
            self.state = _MonsterSlot::Stopped;
            if is_running { _fsm::Moved } else { _fsm::Stayed }
        }
        /// Leaves the states below `Monster`, innermost first.
        #[inline]
        fn _exit_below_machine<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) {
            _hooks.on_exit(_context, _fsm::Leaf(self._first_leaf_in_machine()));
        }
        /// The first leaf in `Monster`, or else its initial one.
        #[inline]
        fn _first_leaf_in_machine(&self) -> MonsterState {
            match self.state {
                _MonsterSlot::Patrol => MonsterState::Patrol,
                _MonsterSlot::Chase => MonsterState::Chase,
                _MonsterSlot::GoHome => MonsterState::GoHome,
                _ => MonsterState::Patrol,
            }
        }
        /// The guard `sees_player`.
        #[inline]
        fn _sees_player(
            #[allow(unused_variables)]
            at: &mut Point,
            #[allow(unused_variables)]
            player: Point,
        ) -> _fsm::bool {
            at.distance(player) < SIGHT
        }
        /// The guard `reached`.
        #[inline]
        fn _reached(
            place: Point,
            #[allow(unused_variables)]
            at: &mut Point,
        ) -> _fsm::bool {
            at.distance(place) < CLOSE_ENOUGH
        }
        /// The starting value of `waypoint`.
        #[inline]
        const fn _starting_waypoint() -> usize {
            0
        }
        /// Enters the initial states, and runs to completion.
        #[inline]
        fn new<'at, 'report, ImplReport: FnMut(Change)>(
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
        ) -> Self {
            let mut machine = Self::unstarted();
            machine.start(at, player, report);
            machine
        }
        /// A machine that enters its initial states on the first `start`, `send` or `update`.
        #[inline]
        #[must_use]
        const fn unstarted() -> Self {
            let new_machine_waypoint = Self::_starting_waypoint();
            Self {
                state: _MonsterSlot::Unstarted,
                fields: _MonsterFields {
                    waypoint: new_machine_waypoint,
                },
            }
        }
        /// Offers an event to the active states, and runs to completion.
        ///
        /// # Errors
        /// Hands the event back if no rule takes it.
        #[inline]
        fn send<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            event: MonsterEvent,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<MonsterEvent, MonsterState>> {
            self.send_with(at, player, report, event, &mut ())
        }
        /// [`send`](Self::send), with hooks that watch or steer it.
        ///
        /// # Errors
        /// Hands the event back if no rule takes it.
        #[inline]
        fn send_with<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            event: MonsterEvent,
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<MonsterEvent, MonsterState>> {
            let _context = &mut (at, player, report);
            self._send(_context, _hooks, event)
        }
        /// Runs one frame that lasts `dt`.
        #[inline]
        fn update<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            dt: f32,
        ) -> _fsm::Outcome {
            self.update_with(at, player, report, dt, &mut ())
        }
        /// [`update`](Self::update), with hooks that watch or steer it.
        #[inline]
        fn update_with<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            dt: f32,
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            let _context = &mut (at, player, report);
            self._update(_context, _hooks, dt)
        }
        /// Enters the initial states, unless the machine is running.
        #[inline]
        fn start<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
        ) -> _fsm::Outcome {
            self.start_with(at, player, report, &mut ())
        }
        /// [`start`](Self::start), with hooks that watch or steer it.
        #[inline]
        fn start_with<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            let _context = &mut (at, player, report);
            self._start(_context, _hooks)
        }
        /// Leaves every active state, innermost first, and finishes.
        #[inline]
        fn stop<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
        ) -> _fsm::Outcome {
            self.stop_with(at, player, report, &mut ())
        }
        /// [`stop`](Self::stop), with hooks that watch or steer it.
        #[inline]
        fn stop_with<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            let _context = &mut (at, player, report);
            self._stop(_context, _hooks)
        }
        /// Whether `send` would take an event. It runs only guards and the validator.
        #[inline]
        fn can<'at, 'report, ImplReport: FnMut(Change)>(
            &self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            event: &MonsterEvent,
        ) -> _fsm::bool {
            self.can_with(at, player, report, event, &mut ())
        }
        /// [`can`](Self::can), with hooks that watch or steer it.
        #[inline]
        fn can_with<'at, 'report, ImplReport: FnMut(Change)>(
            &self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            event: &MonsterEvent,
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::bool {
            let _context = &mut (at, player, report);
            let check = &mut _fsm::Check::new();
            self._choose(_context, _hooks, event, check).is_ok()
        }
        /// The active leaf; with regions, the first.
        #[inline]
        #[must_use]
        fn state(&self) -> MonsterState {
            self._first_leaf_in_machine()
        }
        /// Every active leaf, in declaration order.
        #[inline]
        #[must_use]
        fn states(&self) -> _fsm::Leaves<MonsterState, 1> {
            _fsm::leaves([
                (!(_fsm::matches!(self.state, _MonsterSlot::Stopped)))
                    .then(|| self.state()),
            ])
        }
        /// Whether a state is active.
        #[inline]
        #[must_use]
        fn is(&self, state: MonsterState) -> _fsm::bool {
            self.state() == state && !(_fsm::matches!(self.state, _MonsterSlot::Stopped))
        }
        /// Whether the machine is in a top-level final state, or was stopped.
        #[inline]
        #[must_use]
        fn is_done(&self) -> _fsm::bool {
            _fsm::matches!(self.state, _MonsterSlot::Stopped)
        }
        /// The time until the next timer is due.
        #[inline]
        #[must_use]
        fn next_deadline(&self) -> _fsm::Option<f32> {
            _fsm::None
        }
        /// The field `waypoint`.
        #[inline]
        #[must_use]
        fn waypoint(&self) -> &usize {
            &self.fields.waypoint
        }
        /// The field `waypoint`.
        #[inline]
        #[must_use]
        fn waypoint_mut(&mut self) -> &mut usize {
            &mut self.fields.waypoint
        }
    }
    /// Rules, numbered as in the chart.
    #[derive(_fsm::Clone, _fsm::Copy)]
    enum _Rule {}
    impl _fsm::Default for Monster {
        #[inline]
        fn default() -> Self {
            Self::unstarted()
        }
    }
    impl _fsm::Machine for Monster {
        type State = MonsterState;
        type Group = _fsm::NoGroup;
        type Event<'_event> = MonsterEvent where Self: '_event;
        type Error = _fsm::Infallible;
        type Time = f32;
        type Parameters = [(); 3];
        const CHART: &'static _fsm::Chart = &_fsm::Chart::new(
            0,
            &[
                "Monster\tgroup\t\t3\t\t`report` hears of every change of state.",
                "Patrol\tinitial leaf\t0",
                "Chase\tleaf\t0",
                "GoHome\tleaf\t0",
            ],
            &[
                "1\twhen\t2\tsees_player",
                "1\twhen\t\treached(ROUTE[*waypoint])\t{ *waypoint = (*waypoint + 1) % ROUTE.len() }",
                "2\twhen\t3\tat.distance(SPAWN) > LEASH || !sees_player",
                "3\twhen\t1\treached(SPAWN)",
            ],
        );
        #[inline]
        fn state(&self) -> MonsterState {
            self.state()
        }
        #[inline]
        fn states(&self) -> impl _fsm::Iterator<Item = MonsterState> {
            self.states()
        }
        #[inline]
        fn is_done(&self) -> _fsm::bool {
            self.is_done()
        }
        #[inline]
        fn next_deadline(&self) -> _fsm::Option<f32> {
            self.next_deadline()
        }
    }
    impl<
        'at,
        'report,
        ImplReport: FnMut(Change),
    > _fsm::Run<(&'at mut Point, Point, &'report mut ImplReport)> for Monster {
        #[inline]
        fn start_with(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            self._start(_context, _hooks)
        }
        #[inline]
        fn send_with<'_event>(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            event: <Self as _fsm::Machine>::Event<'_event>,
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::SendResult<'_event, Self>
        where
            Self: '_event,
        {
            self._send(_context, _hooks, event)
        }
        #[inline]
        fn update_with(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            dt: f32,
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            self._update(_context, _hooks, dt)
        }
        #[inline]
        fn stop_with(
            &mut self,
            _context: &mut (&'at mut Point, Point, &'report mut ImplReport),
            _hooks: &mut impl _fsm::Hooks<
                Self,
                (&'at mut Point, Point, &'report mut ImplReport),
            >,
        ) -> _fsm::Outcome {
            self._stop(_context, _hooks)
        }
    }
    impl MonsterState {
        /// Every variant, in declaration order.
        const ALL: [Self; 3] = [Self::Patrol, Self::Chase, Self::GoHome];
        /// The name in the declaration.
        #[must_use]
        const fn name(self) -> &'static _fsm::str {
            <Self as _fsm::StateSet>::NAMES[self as _fsm::usize]
        }
    }
    impl _fsm::Named for MonsterState {
        fn name(&self) -> &'static _fsm::str {
            (*self).name()
        }
    }
    impl _fsm::StateSet for MonsterState {
        const ALL: &'static [Self] = &Self::ALL;
        const NAMES: &'static [&'static _fsm::str] = &["Patrol", "Chase", "GoHome"];
        #[inline]
        fn index(self) -> _fsm::usize {
            self as _fsm::usize
        }
    }
    impl _fsm::fmt::Display for MonsterState {
        fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
            f.pad((*self).name())
        }
    }
    impl _fsm::Debug for MonsterState {
        fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
            f.write_str((*self).name())
        }
    }
    impl _fsm::FromStr for MonsterState {
        type Err = _fsm::UnknownState;
        fn from_str(text: &_fsm::str) -> _fsm::Result<Self, _fsm::UnknownState> {
            _fsm::parse_state(text)
        }
    }
    impl _fsm::From<MonsterState> for _fsm::Node<MonsterState, _fsm::NoGroup> {
        #[inline]
        fn from(state: MonsterState) -> Self {
            Self::Leaf(state)
        }
    }
    impl MonsterEvent {
        /// The name in the declaration.
        #[must_use]
        #[allow(deprecated)]
        const fn name(&self) -> &'static _fsm::str {
            match *self {}
        }
    }
    impl _fsm::Named for MonsterEvent {
        fn name(&self) -> &'static _fsm::str {
            self.name()
        }
    }
};
/// `report` hears of every change of state.
/**
 # States

 - `Patrol` (initial)
 - `Chase`
 - `GoHome`

 # Rules

 | State | Trigger | Guard | Actions | Target |
 | --- | --- | --- | --- | --- |
 | `Patrol` | `when` | `sees_player` |  | `Chase` |
 | `Patrol` | `when` | `reached(ROUTE[*waypoint])` | `{ *waypoint = (*waypoint + 1) % ROUTE.len() }` |  |
 | `Chase` | `when` | `at.distance(SPAWN) > LEASH \|\| !sees_player` |  | `GoHome` |
 | `GoHome` | `when` | `reached(SPAWN)` |  | `Patrol` |
*/
struct Monster {
    state: _MonsterSlot,
    fields: _MonsterFields,
}
