/// The states of [`Monster`] that have no children.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum MonsterState {
    Patrol,
    Chase,
    GoHome,
}
/// The events of [`Monster`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum MonsterEvent {}
/// The fields of `Monster`.
struct _MonsterFields {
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
#[allow(clippy::ptr_arg, clippy::ref_option, clippy::too_many_arguments)]
const _: () = {
    use ::fsm_runtime::__private as _fsm;
    type _Context<'at, 'report, ImplReport> = (
        &'at mut Point,
        Point,
        &'report mut ImplReport,
    );
    impl<
        'at,
        'report,
        ImplReport: FnMut(Change),
    > _fsm::Run<_Context<'at, 'report, ImplReport>> for Monster {
        #[inline]
        fn __update(
            &mut self,
            call: &mut impl _fsm::Call<Self, _Context<'at, 'report, ImplReport>>,
            elapsed: f32,
        ) -> _fsm::Outcome {
            let cursor = &mut _fsm::Cursor::new();
            match self.state {
                _MonsterSlot::Patrol => 'in_patrol: {
                    if {
                        let _context = call.context();
                        let at = &mut *_context.0;
                        let player = _fsm::by_value(&_context.1);
                        Self::_guard_sees_player(at, player)
                    } {
                        if call.allows(MonsterState::Patrol, MonsterState::Chase) {
                            call.fire(0);
                            call.exit(MonsterState::Patrol);
                            self.state = _MonsterSlot::Chase;
                            call.enter(MonsterState::Chase);
                            self._changed(
                                call.context(),
                                MonsterState::Patrol,
                                MonsterState::Chase,
                            );
                            call.changed(MonsterState::Patrol, MonsterState::Chase);
                            cursor.skip_to(4, _fsm::Moved);
                            break 'in_patrol;
                        }
                    }
                    if {
                        let at = &mut *call.context().0;
                        let waypoint = &self.fields.waypoint;
                        Self::_guard_reached(ROUTE[*waypoint], at)
                    } {
                        call.fire(1);
                        {
                            let waypoint = &mut self.fields.waypoint;
                            { *waypoint = (*waypoint + 1) % ROUTE.len() };
                        }
                        cursor.skip_to(2, _fsm::Stayed);
                    }
                }
                _MonsterSlot::Chase => {
                    if {
                        let _context = call.context();
                        let at = &mut *_context.0;
                        let player = _fsm::by_value(&_context.1);
                        at.distance(SPAWN) > LEASH
                            || !(Self::_guard_sees_player(at, player))
                    } {
                        if call.allows(MonsterState::Chase, MonsterState::GoHome) {
                            call.fire(2);
                            call.exit(MonsterState::Chase);
                            self.state = _MonsterSlot::GoHome;
                            call.enter(MonsterState::GoHome);
                            self._changed(
                                call.context(),
                                MonsterState::Chase,
                                MonsterState::GoHome,
                            );
                            call.changed(MonsterState::Chase, MonsterState::GoHome);
                            cursor.skip_to(4, _fsm::Moved);
                        }
                    }
                }
                _MonsterSlot::GoHome => {
                    if {
                        let at = &mut *call.context().0;
                        Self::_guard_reached(SPAWN, at)
                    } {
                        if call.allows(MonsterState::GoHome, MonsterState::Patrol) {
                            call.fire(3);
                            call.exit(MonsterState::GoHome);
                            self.state = _MonsterSlot::Patrol;
                            call.enter(MonsterState::Patrol);
                            self._changed(
                                call.context(),
                                MonsterState::GoHome,
                                MonsterState::Patrol,
                            );
                            call.changed(MonsterState::GoHome, MonsterState::Patrol);
                            cursor.skip_to(4, _fsm::Moved);
                        }
                    }
                }
                _ => {}
            }
            let outcome = cursor.outcome;
            match self.state {
                _MonsterSlot::Patrol => {
                    let dt = elapsed;
                    let at = &mut *call.context().0;
                    let waypoint = &mut self.fields.waypoint;
                    { at.approach(ROUTE[*waypoint], WALK * dt) };
                }
                _MonsterSlot::Chase => {
                    let dt = elapsed;
                    let _context = call.context();
                    let at = &mut *_context.0;
                    let player = _fsm::by_value(&_context.1);
                    { at.approach(player, RUN * dt) };
                }
                _MonsterSlot::GoHome => {
                    let dt = elapsed;
                    let at = &mut *call.context().0;
                    { at.approach(SPAWN, RUN * dt) };
                }
                _ => {}
            }
            outcome
        }
        #[inline]
        fn __start(
            &mut self,
            call: &mut impl _fsm::Call<Self, _Context<'at, 'report, ImplReport>>,
        ) {
            self.state = _MonsterSlot::Patrol;
            call.enter(MonsterState::Patrol);
        }
        #[inline]
        fn __stop(
            &mut self,
            call: &mut impl _fsm::Call<Self, _Context<'at, 'report, ImplReport>>,
        ) {
            if _fsm::Machine::__life(self).has_entered() {
                call.exit(self.state());
            }
            self.state = _MonsterSlot::Stopped;
        }
    }
    impl Monster {
        /// The `changed` hook.
        #[inline]
        fn _changed<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            _context: &mut _Context<'at, 'report, ImplReport>,
            left: MonsterState,
            entered: MonsterState,
        ) {
            let from = left;
            let to = entered;
            let at = &mut *_context.0;
            let report = &mut *_context.2;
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
        /// The guard `sees_player`.
        #[inline]
        fn _guard_sees_player(at: &mut Point, player: Point) -> _fsm::bool {
            at.distance(player) < SIGHT
        }
        /// The guard `reached`.
        #[inline]
        fn _guard_reached(place: Point, at: &mut Point) -> _fsm::bool {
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
        /// A machine that starts on the first `start`, `send` or `update`.
        const fn unstarted() -> Self {
            let new_waypoint = Self::_starting_waypoint();
            Self {
                state: _MonsterSlot::Unstarted,
                fields: _MonsterFields {
                    waypoint: new_waypoint,
                },
            }
        }
        /// Offers an event, and hands it back if no rule takes it.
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
        #[inline]
        fn send_with<'at, 'report, ImplReport: FnMut(Change)>(
            &mut self,
            at: &'at mut Point,
            player: Point,
            report: &'report mut ImplReport,
            event: MonsterEvent,
            listener: &mut impl _fsm::Hooks<Self, _Context<'at, 'report, ImplReport>>,
        ) -> _fsm::Result<_fsm::Outcome, _fsm::Rejected<MonsterEvent, MonsterState>> {
            _fsm::Run::send_with(self, &mut (at, player, report), event, listener)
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
            listener: &mut impl _fsm::Hooks<Self, _Context<'at, 'report, ImplReport>>,
        ) -> _fsm::Outcome {
            _fsm::Run::update_with(self, &mut (at, player, report), dt, listener)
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
            listener: &mut impl _fsm::Hooks<Self, _Context<'at, 'report, ImplReport>>,
        ) -> _fsm::Outcome {
            _fsm::Run::start_with(self, &mut (at, player, report), listener)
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
            listener: &mut impl _fsm::Hooks<Self, _Context<'at, 'report, ImplReport>>,
        ) -> _fsm::Outcome {
            _fsm::Run::stop_with(self, &mut (at, player, report), listener)
        }
        /// Whether `send` would take an event. It runs only guards and `validate`.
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
            listener: &mut impl _fsm::Hooks<Self, _Context<'at, 'report, ImplReport>>,
        ) -> _fsm::bool {
            false
        }
        /// The active leaf; with regions, the first.
        #[inline]
        fn state(&self) -> MonsterState {
            _fsm::Machine::state(self)
        }
        /// Every active leaf, in declaration order.
        #[inline]
        fn states(&self) -> _fsm::Leaves<MonsterState, 1> {
            _fsm::leaves([_fsm::active_leaf(self)])
        }
        /// Whether a state is active.
        #[inline]
        fn is(&self, state: MonsterState) -> _fsm::bool {
            _fsm::active_leaf(self) == _fsm::Some(state)
        }
        /// Whether it is in a top-level final state, or was stopped.
        #[inline]
        fn is_done(&self) -> _fsm::bool {
            _fsm::Machine::is_done(self)
        }
        /// The time until the next timer is due.
        #[inline]
        fn next_deadline(&self) -> _fsm::Option<f32> {
            _fsm::None
        }
        /// The field `waypoint`.
        #[inline]
        fn waypoint(&self) -> &usize {
            &self.fields.waypoint
        }
        /// The field `waypoint`.
        #[inline]
        fn waypoint_mut(&mut self) -> &mut usize {
            &mut self.fields.waypoint
        }
    }
    impl _fsm::Machine for Monster {
        type State = MonsterState;
        type Group = _fsm::NoGroup;
        type Event<'_event> = MonsterEvent;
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
            match self.state {
                _MonsterSlot::Patrol => MonsterState::Patrol,
                _MonsterSlot::Chase => MonsterState::Chase,
                _MonsterSlot::GoHome => MonsterState::GoHome,
                _ => MonsterState::Patrol,
            }
        }
        #[inline]
        fn __life(&self) -> _fsm::Life {
            match self.state {
                _MonsterSlot::Unstarted => _fsm::Life::Unstarted,
                _MonsterSlot::Stopped => _fsm::Life::Stopped,
                _ => _fsm::Life::Running,
            }
        }
    }
    impl _fsm::Default for Monster {
        fn default() -> Self {
            Self::unstarted()
        }
    }
    impl MonsterState {
        /// Every variant, in declaration order.
        const ALL: [Self; 3] = [Self::Patrol, Self::Chase, Self::GoHome];
        /// The name in the declaration.
        const fn name(self) -> &'static _fsm::str {
            <Self as _fsm::StateSet>::NAMES[self as _fsm::usize]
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
    impl MonsterEvent {
        /// The name in the declaration.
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
