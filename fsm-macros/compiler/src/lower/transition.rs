//! The order of effects: exits, actions, new values, the commit, entries, `changed`.

use super::{Commit, Line, Op, Origin, Phase, Program, Sharing, Transition};
use crate::model::{Action, Effect, Precondition, ROOT, Route, StateId};

impl<'c> Program<'c> {
    pub(super) fn start_lines(&self) -> Vec<Line<'c>> {
        let mut start = Transition::new(Origin::Start, ROOT, self.start.routes);
        start.on_each_route(Phase::Act, |_| vec![Op::Build]);
        start.on_each_route(Phase::Commit, |_| vec![Op::Commit(Commit::Fill)]);
        start.on_each_route(Phase::Enter, |route| [&self.entries[ROOT][..], &self.entries_along(route)].concat());
        start.lines
    }

    /// A transition that a call asks for, and no rule.
    pub(super) fn request(&self, origin: Origin, routes: &'c [Route]) -> Transition<'c> {
        self.filled(Transition::new(origin, ROOT, routes), &[], Sharing::Alone)
    }

    pub(super) fn effect(&self, origin: Origin, effect: &'c Effect<'c>, sharing: Sharing) -> Transition<'c> {
        let target = effect.target.as_ref();
        let mut transition = Transition::new(origin, ROOT, target.map_or(&[], |target| &target.routes));
        transition.target = target;
        transition.source = transition.rule().map_or(ROOT, |rule| self.chart.rules[rule].source);
        self.filled(transition, &effect.actions, sharing)
    }

    fn filled(&self, mut transition: Transition<'c>, actions: &'c [Action<'c>], sharing: Sharing) -> Transition<'c> {
        let chart = self.chart;
        let source = transition.source;
        let moves_fields = transition.target.is_some_and(|target| !target.moved.is_empty());
        let rearm = transition.rule().filter(|&rule| chart.rules[rule].timer().is_some()).map(Op::Rearm);

        transition.on_each_route(Phase::Exit, |route| self.exits_along(route));
        transition.on_all(Phase::Act, moves_fields.then_some(Op::Take));
        transition.on_all(Phase::Act, actions.iter().map(Op::Run));
        if transition.is_internal() {
            transition.on_all(Phase::Act, rearm);
            return transition;
        }
        transition
            .on_each_route(Phase::Act, |route| Vec::from_iter(rearm.filter(|_| !chart.is_below(source, route.domain))));
        transition.add_values(sharing);
        self.add_commit(&mut transition, moves_fields);
        transition.on_each_route(Phase::Enter, |route| self.entries_along(route));
        self.add_finish(&mut transition);
        transition
    }

    fn exits_along(&self, route: &Route) -> Vec<Op<'c>> {
        let chart = self.chart;
        // Which states are active is not known below the source, nor in the regions beside it.
        let known = chart.lineage(route.source).take_while(|&state| chart.is_within(state, route.domain));
        let innermost = known.filter(|&state| chart.is_parallel(state)).last().unwrap_or(route.source);
        let below = (!chart.is_leaf(innermost)).then_some(Op::ExitBelow(innermost));
        let own = chart.lineage_below(innermost, route.domain).flat_map(|state| &self.exits[state]);
        below.into_iter().chain(own.copied()).collect()
    }

    fn entries_along(&self, route: &Route) -> Vec<Op<'c>> {
        let mut ops =
            Vec::from_iter((route.restored_below == Some(route.domain)).then_some(Op::EnterBelow(route.domain)));
        let mut covered = None;
        for &state in &route.entered {
            if covered.is_some_and(|covered| self.chart.is_within(state, covered)) {
                continue;
            }
            ops.extend(&self.entries[state]);
            // Otherwise every way into a parallel state would list all its regions.
            if self.chart.is_parallel(state) || route.restored_below == Some(state) {
                ops.push(Op::EnterBelow(state));
                covered = Some(state);
            }
        }
        ops
    }

    fn add_commit(&self, transition: &mut Transition<'c>, moves_fields: bool) {
        let commit = |route: &Route, is_revert: bool| {
            let commit = match route.precondition {
                Precondition::Revert => Commit::Restore,
                _ if self.chart.is_remembered(route) => Commit::Remember,
                _ => Commit::Replace,
            };
            if (commit == Commit::Restore) != is_revert {
                return Vec::new();
            }
            let prune = (!moves_fields && self.may_strand_points(route)).then_some(Op::Prune);
            std::iter::once(Op::Commit(commit)).chain(prune).collect()
        };
        if moves_fields {
            transition.on_each_route(Phase::Refill, |route| commit(route, false));
            transition.on_all(Phase::Heal, [Op::Heal]);
            transition.on_each_route(Phase::Restore, |route| commit(route, true));
            // Pruning asks which states are active, so it waits until the machine is whole.
            transition.on_each_route(Phase::Enter, |route| {
                Vec::from_iter(self.may_strand_points(route).then_some(Op::Prune))
            });
        } else {
            transition.on_each_route(Phase::Restore, |route| commit(route, true));
            transition.on_each_route(Phase::Commit, |route| commit(route, false));
        }
    }

    /// Whether a route can cut off return points. One that adds a point drops those as it does so.
    fn may_strand_points(&self, route: &Route) -> bool {
        let chart = self.chart;
        let may_lose = |&state: &StateId| {
            chart.may_leave(route, state) || chart.keepers(state).any(|owner| chart.may_enter(route, owner))
        };
        !chart.remembers_all()
            && chart.reverting[chart.reverting_below(route.domain)].iter().any(may_lose)
            && !chart.is_remembered(route)
    }

    fn add_finish(&self, transition: &mut Transition<'c>) {
        transition.on_all(Phase::Finish, self.chart.changed.as_ref().map(|_| Op::ChangedHook));
        transition.on_all(Phase::Finish, [Op::TellChanged]);
        match transition.target.filter(|target| target.over.is_some()) {
            Some(target) => transition.on_each_route(Phase::Finish, |route| {
                vec![Op::StartBlend(route.targets.first().or(target.states.first()).copied())]
            }),
            None => transition.on_all(Phase::Finish, self.has_blend.then_some(Op::EndBlend)),
        }
    }
}

impl<'c> Transition<'c> {
    fn on_all(&mut self, phase: Phase, ops: impl IntoIterator<Item = Op<'c>>) {
        self.lines.extend(ops.into_iter().map(|op| Line { phase, route: None, op }));
    }

    fn on_each_route(&mut self, phase: Phase, ops: impl Fn(&Route) -> Vec<Op<'c>>) {
        for (position, route) in self.routes.iter().enumerate() {
            self.lines.extend(ops(route).into_iter().map(|op| Line { phase, route: Some(position), op }));
        }
    }

    /// The target's values as written, and then the starting values.
    fn add_values(&mut self, sharing: Sharing) {
        let routes = self.routes;
        let values = self.target.map_or(&[][..], |target| &target.values);
        let users = |index: usize| routes.iter().filter(|route| route.uses_value(index)).count();
        // A value's code is written once, so the routes part only after the last that several of them use.
        let shared = (0..values.len()).rfind(|&index| users(index) > 1).map_or(0, |last| last + 1);
        self.on_all(Phase::Act, values.iter().enumerate().take(shared).map(|(index, value)| Op::Supply(index, value)));
        self.on_all(Phase::Act, self.target.and_then(|target| target.over.as_ref()).map(Op::Measure));
        self.on_each_route(Phase::Act, |route| {
            let mut ops = Vec::new();
            for (index, value) in values.iter().enumerate().filter(|&(index, _)| route.uses_value(index)) {
                if index >= shared {
                    ops.push(Op::Supply(index, value));
                } else if users(index) < routes.len() {
                    ops.push(Op::Claim(value));
                }
            }
            ops.push(Op::Build);
            ops.extend((sharing != Sharing::Alone).then_some(Op::Stage));
            ops
        });
    }
}
