//! The `shadowed` check: rules that others always beat.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use super::logic::{Demand, is_decisive, is_plainly_true, is_possible};
use super::unhandled::Handlers;
use super::{Checker, rule_text};
use crate::model::{EventId, Length, List, Rule, RuleId, Signal, StateId, Trigger};
use crate::syntax::{Level, Lint};

/// How many guarded rules each rule is compared with, which keeps the check linear.
const RIVALS: usize = 32;

/// Rules compete if they are asked together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Contest {
    /// `None` holds the rules that match every event.
    Event(Option<EventId>),
    When,
    Always,
    Signal(Signal),
}

/// The rules of one state so far that win if their condition holds.
type Earlier = BTreeMap<Contest, Vec<RuleId>>;

#[derive(PartialEq)]
enum Loss {
    /// Its own guard cannot hold.
    Impossible,
    To(RuleId),
    /// That rule would lose to this one in turn.
    ToEqual(RuleId),
    ToSeveral,
    ToChildren,
    /// That rule leaves the state first.
    TooLate(RuleId),
}

struct Shadows<'s, 'c> {
    checker: &'s Checker<'c>,
    certain: OnceCell<Handlers<'c>>,
    /// The first few `when` rules of each state.
    whens: List<StateId, Vec<RuleId>>,
    /// Whether actions can run between a state's `when` rules and its children's.
    has_internal_when: bool,
}

impl Checker<'_> {
    /// Gives the rules that never fire and that the user has chosen to keep.
    pub fn check_shadowed(&self) -> List<RuleId, bool> {
        let chart = self.chart;
        let is_when = |rule: &Rule| matches!(rule.trigger, Trigger::When);
        let whens = |state| chart.rules_of(state).filter(|(_, rule)| is_when(rule)).map(|(id, _)| id).take(RIVALS);
        let shadows = Shadows {
            checker: self,
            certain: OnceCell::new(),
            whens: chart.states.map(|state, _| whens(state).collect()),
            has_internal_when: chart
                .rules
                .iter()
                .any(|rule| is_when(rule) && rule.effects().any(|effect| effect.target.is_none())),
        };
        let mut is_dead = chart.rules.map(|_, _| false);
        for state in chart.states.ids() {
            for (id, loss) in shadows.losses(state) {
                let rule = &chart.rules[id];
                let level = self.level(Lint::Shadowed, state, Some(&rule.syntax.attributes));
                self.lint(Lint::Shadowed, level, rule.syntax.span, || shadows.explain(rule, &loss));
                is_dead[id] = level != Level::Deny;
            }
        }
        is_dead
    }
}

impl Shadows<'_, '_> {
    fn losses(&self, state: StateId) -> Vec<(RuleId, Loss)> {
        let Checker { chart, logic, .. } = self.checker;
        let mut earlier = Earlier::new();
        let mut losses = Vec::new();
        if !self.whens[state].is_empty() {
            earlier.insert(Contest::When, self.outer_whens(state));
        }
        let exit = self.first_exit(state);
        for (id, rule) in chart.rules_of(state) {
            let contests = contests(rule);
            let too_late =
                exit.filter(|&(due, exit)| is_later(rule, id, due, exit)).map(|(_, exit)| Loss::TooLate(exit));
            losses.extend(too_late.or_else(|| self.loss(id, &contests, &earlier)).map(|loss| (id, loss)));
            for contest in contests.into_iter().filter(|_| is_decisive(chart, rule)) {
                let rivals = earlier.entry(contest).or_default();
                if is_plainly_true(logic.condition(id, contest.event())) {
                    *rivals = vec![id];
                } else if rivals.len() < RIVALS {
                    rivals.push(id);
                }
            }
        }
        losses
    }

    /// Why a rule loses each of its contests, if it does.
    fn loss(&self, id: RuleId, contests: &[Contest], earlier: &Earlier) -> Option<Loss> {
        if !self.can_win(id, None, &[]) {
            return Some(Loss::Impossible);
        }
        let mut losses = Vec::new();
        for &contest in contests {
            if contest == Contest::Event(None) {
                for event in self.checker.chart.events.ids() {
                    losses.push(self.loss_in(id, Contest::Event(Some(event)), earlier)?);
                }
            } else {
                losses.push(self.loss_in(id, contest, earlier)?);
            }
        }
        match losses.into_iter().reduce(|one, other| if one == other { one } else { Loss::ToSeveral })? {
            Loss::To(rival) if self.could_beat(id, contests, rival) => Some(Loss::ToEqual(rival)),
            loss => Some(loss),
        }
    }

    /// Whether a rule would win each contest of a `rival` in its own state, if it came first.
    fn could_beat(&self, id: RuleId, own: &[Contest], rival: RuleId) -> bool {
        let chart = self.checker.chart;
        let wins = |contest: Contest| own.contains(&contest) && !self.can_win(rival, contest.event(), &[id]);
        chart.rules[id].source == chart.rules[rival].source
            && is_decisive(chart, &chart.rules[id])
            && contests(&chart.rules[rival]).into_iter().all(wins)
    }

    fn loss_in(&self, id: RuleId, contest: Contest, earlier: &Earlier) -> Option<Loss> {
        let Checker { chart, logic, is_whole, .. } = self.checker;
        let event = contest.event();
        let source = chart.rules[id].source;
        let wildcards = event.and_then(|_| earlier.get(&Contest::Event(None)));
        let rivals: Vec<RuleId> = earlier.get(&contest).into_iter().chain(wildcards).flatten().copied().collect();
        if !rivals.is_empty() && !self.can_win(id, event, &rivals) {
            let alone = rivals.iter().find(|&&rival| !self.can_win(id, event, &[rival]));
            return Some(alone.map_or(Loss::ToSeveral, |&rival| Loss::To(rival)));
        }
        let event = event.filter(|_| *is_whole && !chart.is_leaf(source))?;
        let certain =
            self.certain.get_or_init(|| Handlers::new(chart, |rule, event| logic.is_certain(chart, rule, event)));
        certain.takes_below(source, event).then_some(Loss::ToChildren)
    }

    fn can_win(&self, id: RuleId, event: Option<EventId>, rivals: &[RuleId]) -> bool {
        let Checker { chart, logic, .. } = self.checker;
        let own = logic.condition(id, event);
        if rivals.is_empty() && is_plainly_true(own) {
            return true;
        }
        let mut demands: Vec<Demand> = vec![(own, true)];
        demands.extend(rivals.iter().map(|&rival| (logic.condition(rival, event), false)));
        is_possible(chart, &demands, chart.rules[id].source, |_| None)
    }

    /// The ancestors' `when` rules that change state, and so end the walk before it comes to `state`.
    fn outer_whens(&self, state: StateId) -> Vec<RuleId> {
        let chart = self.checker.chart;
        let ends_walk = |&id: &RuleId| {
            let rule = &chart.rules[id];
            let is_apart = |&held: &StateId| !chart.overlap(held, state) && !chart.are_orthogonal(held, state);
            let mut holds = self.checker.program.rules[id].holds.iter();
            is_decisive(chart, rule) && holds.all(|hold| hold.targets.iter().any(is_apart))
        };
        // Actions can change what a guard reads, and so can an earlier region.
        let ancestors =
            chart.lineage(state).skip(1).take_while(|&outer| !self.has_internal_when && !chart.is_parallel(outer));
        ancestors.flat_map(|outer| self.whens[outer].iter().copied().take_while(ends_walk)).take(RIVALS).collect()
    }

    /// The rule that is sure to leave `state` soonest, and when: `None` for `always`.
    fn first_exit(&self, state: StateId) -> Option<(Option<u64>, RuleId)> {
        let Checker { chart, logic, is_whole, .. } = self.checker;
        let exits = chart.rules_of(state).filter_map(|(id, rule)| {
            let due = match rule.timer() {
                // A time with a mistake in it has a stand-in length.
                Some(Length::Literal(units)) if *is_whole => Some(*units),
                None if matches!(rule.trigger, Trigger::Always) => None,
                _ => return None,
            };
            let leaves = rule.effects().all(|effect| effect.target.is_some())
                && rule
                    .routes()
                    .all(|route| route.domain != state && (due.is_some() || !chart.may_enter(route, state)));
            (leaves && logic.is_certain(chart, id, None)).then_some((due, id))
        });
        exits.min()
    }

    fn explain(&self, rule: &Rule, loss: &Loss) -> String {
        let chart = self.checker.chart;
        let state = &chart.states[rule.source].name;
        let reason = match *loss {
            Loss::Impossible => format!("its guard cannot hold in `{state}`; correct the guard"),
            Loss::To(rival) if chart.rules[rival].source != rule.source => format!(
                "`{}` in `{}` is tried first, as `when` goes from the outside in; narrow that guard",
                rule_text(&chart.rules[rival]),
                chart.states[chart.rules[rival].source].name
            ),
            Loss::To(rival) => {
                format!("`{}` always wins first; move that one down", rule_text(&chart.rules[rival]))
            }
            Loss::ToEqual(rival) => {
                format!("an earlier `{}` covers the same cases; merge the two", rule_text(&chart.rules[rival]))
            }
            Loss::ToSeveral => "the rules that are tried before it cover every case; narrow one of them".to_owned(),
            Loss::ToChildren => format!("the states inside `{state}` always take the event first; guard their rules"),
            Loss::TooLate(exit) => {
                format!("`{}` leaves `{state}` first; guard that one", rule_text(&chart.rules[exit]))
            }
        };
        format!("this rule never fires: {reason}, or remove this rule")
    }
}

impl Contest {
    fn event(self) -> Option<EventId> {
        if let Self::Event(event) = self { event } else { None }
    }
}

/// Each timer is asked alone, so it has none.
fn contests(rule: &Rule) -> Vec<Contest> {
    match rule.trigger {
        Trigger::On | Trigger::Ignore | Trigger::Defer => rule.events.iter().copied().map(Contest::Event).collect(),
        Trigger::When => vec![Contest::When],
        Trigger::Always => vec![Contest::Always],
        Trigger::Signal(signal) => vec![Contest::Signal(signal)],
        Trigger::After(_) | Trigger::Every(_) => Vec::new(),
    }
}

/// Whether a rule's turn comes only after that of `exit`, which is `due` at some time or at once.
fn is_later(rule: &Rule, id: RuleId, due: Option<u64>, exit: RuleId) -> bool {
    match (due, rule.timer()) {
        (None, _) => !matches!(rule.trigger, Trigger::Always),
        (Some(due), Some(&Length::Literal(units))) => (due, exit) < (units, id),
        (Some(_), _) => false,
    }
}
