//! The operations, and the transitions that are made of them.

use crate::model::{Action, Chart, Code, Hook, Length, Precondition, Route, RuleId, Signal, StateId, Target, Value};

#[derive(Clone, Copy)]
pub enum Op<'c> {
    /// Tells the listener that a state is being left.
    TellExit(StateId),
    /// Stops what the state `use`s, and runs its `exit` hook.
    ExitHook(StateId),
    /// Takes a signal out of the queue.
    Cancel(Signal),
    /// Leaves whichever states are active below this one, innermost first.
    ExitBelow(StateId),
    /// Hands the fields of a `move` to the rule's code. The machine is poisoned until `Heal`.
    Take,
    Run(&'c Action<'c>),
    /// Spends the timer of an `after`, or starts that of an `every` again.
    Rearm(RuleId),
    /// Computes the target's value at this position, if the route uses it.
    Supply(usize, &'c Value<'c>),
    /// Picks up a value that was computed before the routes parted, and that only some of them use.
    Claim(&'c Value<'c>),
    /// Computes the length of a blend.
    Measure(&'c Length<'c>),
    /// Computes the starting values of the fields that the target does not supply.
    Build,
    /// Sets the new fields aside, since other regions act before the commit.
    Stage,
    /// Makes the route's states the active ones.
    Commit(Commit),
    /// Drops the return points that no revert can come to any more.
    Prune,
    Heal,
    /// Runs the state's `enter` hook, and starts what it `use`s.
    EnterHook(StateId),
    TellEnter(StateId),
    /// Starts a rule's timer.
    Arm(RuleId),
    /// Queues `done` for this state, if it is complete.
    Complete(StateId),
    /// Enters whichever states the commit has put below this one, outermost first.
    EnterBelow(StateId),
    ChangedHook,
    TellChanged,
    /// Starts a blend towards this state, or else towards the first leaf entered.
    StartBlend(Option<StateId>),
    EndBlend,
}

/// What becomes of the states that a route leaves, and where the new ones come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Commit {
    /// None is left.
    Fill,
    /// They are dropped, unless history keeps them.
    Replace,
    /// They go into a new return point.
    Remember,
    /// They are dropped, and the new ones come from a return point.
    Restore,
}

/// Rules that fire together run one phase each before any of them runs the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// Only in this phase do the regions go in reverse order.
    Exit,
    Act,
    /// The commit of a `move`. The others ask which states are active, so the machine must be whole before them.
    Refill,
    Heal,
    /// The commit of a revert. A new return point could push out the one that it needs.
    Restore,
    Commit,
    Enter,
    Finish,
}

/// An operation in its place.
#[derive(Clone, Copy)]
pub struct Line<'c> {
    pub phase: Phase,
    /// The position of the one route that it is on, or `None` for all.
    pub route: Option<usize>,
    pub op: Op<'c>,
}

/// What a transition belongs to.
#[derive(Clone, Copy)]
pub enum Origin {
    Start,
    Rule(RuleId),
    /// The `else` of a rule's `try`.
    Failure(RuleId),
    Goto(StateId),
    Undo,
}

pub struct Transition<'c> {
    pub origin: Origin,
    pub source: StateId,
    pub target: Option<&'c Target<'c>>,
    /// It takes the first whose precondition holds.
    pub routes: &'c [Route],
    /// In order. Each of the user's fragments is in at most one.
    pub lines: Vec<Line<'c>>,
}

impl Phase {
    pub const ALL: [Self; 8] =
        [Self::Exit, Self::Act, Self::Refill, Self::Heal, Self::Restore, Self::Commit, Self::Enter, Self::Finish];
}

impl<'c> Op<'c> {
    /// The fragments that it runs itself, of those that can raise events.
    pub fn code(self, chart: &'c Chart<'c>) -> Vec<&'c Code<'c>> {
        let of_hook =
            |hook: &'c Option<Hook<'c>>| hook.iter().flat_map(|hook| &hook.actions).map(Action::code).collect();
        match self {
            Self::ExitHook(state) => of_hook(&chart.states[state].exit),
            Self::EnterHook(state) => of_hook(&chart.states[state].enter),
            Self::ChangedHook => of_hook(&chart.changed),
            Self::Run(action) => vec![action.code()],
            Self::Supply(_, value) => vec![&value.code],
            _ => Vec::new(),
        }
    }
}

impl<'c> Transition<'c> {
    pub(super) fn new(origin: Origin, source: StateId, routes: &'c [Route]) -> Self {
        Self { origin, source, target: None, routes, lines: Vec::new() }
    }

    pub fn rule(&self) -> Option<RuleId> {
        if let Origin::Rule(rule) | Origin::Failure(rule) = self.origin { Some(rule) } else { None }
    }

    /// Whether it is that of a rule without a target.
    pub fn is_internal(&self) -> bool {
        self.rule().is_some() && self.target.is_none()
    }

    /// Its route, if it has one that always applies.
    pub fn only_route(&self) -> Option<&'c Route> {
        match self.routes {
            [route] if route.precondition != Precondition::Revert => Some(route),
            _ => None,
        }
    }

    pub fn phase(&self, phase: Phase) -> &[Line<'c>] {
        let start = self.lines.partition_point(|line| line.phase < phase);
        &self.lines[start..self.lines.partition_point(|line| line.phase <= phase)]
    }

    /// The operations among `lines` that run when it takes the route at this position.
    pub fn along(&self, lines: &[Line<'c>], route: Option<usize>) -> impl Iterator<Item = Op<'c>> {
        let runs = move |line: &&Line| match line.op {
            Op::Supply(value, _) => route.is_some_and(|route| self.routes[route].uses_value(value)),
            _ => line.route.is_none() || line.route == route,
        };
        lines.iter().filter(runs).map(|line| line.op)
    }
}
