//! Calls that are sure never to return, or to overflow the queue.

use std::collections::{BTreeSet, HashSet};

use super::Checker;
use super::explore::{Cause, Edge, Search, Stepper};
use super::flow::Flow;
use crate::limits;
use crate::lower::Op;
use crate::model::{Length, List, Rule, RuleId, StateId, Trigger};

/// How many trials the search is given for each rule that may begin such a call.
const TRIALS_PER_RULE: usize = 32;
/// How many of a cycle's rules a message names.
const NAMED: usize = 8;

impl Checker<'_> {
    /// `whole` sees how regions act on one another, but only in small machines. So each rule is also followed alone.
    pub fn check_endless(&self, stepper: &Stepper, flow: &Flow, whole: &Search) {
        let mut reported = BTreeSet::new();
        self.report_traps(whole, &mut reported);
        if !whole.is_complete() {
            let suspects = self.suspects(flow);
            let budget = limits::LINT_SEARCH + TRIALS_PER_RULE * suspects.len();
            self.report_traps(&Search::after_each(stepper, &suspects, budget), &mut reported);
        }
    }

    /// The rules that fire by themselves or raise events, in regions that nothing else can interrupt.
    fn suspects(&self, flow: &Flow) -> Vec<RuleId> {
        let chart = self.chart;
        let is_spontaneous = |rule: &Rule| {
            matches!(rule.trigger, Trigger::Always | Trigger::Signal(_) | Trigger::After(Length::Literal(0)))
        };
        let may_queue = chart.raises || self.program.defers;
        let mut interrupts: List<StateId, bool> = chart.states.map(|_, _| false);
        let interrupters = chart.rules.iter().filter(|rule| is_spontaneous(rule) || may_queue && rule.takes_events());
        for route in interrupters.flat_map(Rule::routes) {
            interrupts[route.source] = true;
            for state in chart.lineage_below(route.source, route.domain).filter(|&state| chart.is_parallel(state)) {
                interrupts[state] = true;
            }
        }
        let is_suspect = |&id: &RuleId| {
            let rule = &chart.rules[id];
            flow.is_live[id]
                && (is_spontaneous(rule) || chart.raises && self.may_raise(id))
                && flow.is_entered[chart.initial_leaf(rule.source)]
                && !chart.lineage(chart.region_of(rule.source)).skip(1).any(|outer| interrupts[outer])
        };
        chart.rules.ids().filter(is_suspect).collect()
    }

    fn may_raise(&self, rule: RuleId) -> bool {
        let mut ops = self.program.rules[rule].transitions().flat_map(|own| &own.lines).map(|line| line.op);
        ops.any(|op| matches!(op, Op::EnterBelow(_)) || op.code(self.chart).iter().any(|code| !code.raises.is_empty()))
    }

    /// Follows each step after which the machine cannot come to rest, until it repeats or overflows.
    fn report_traps(&self, search: &Search, reported: &mut BTreeSet<Option<RuleId>>) {
        let mut is_seen = search.leads_to(|situation| situation.is_at_rest());
        let mut doomed = Vec::new();
        for node in &search.nodes {
            let (safe, traps): (Vec<_>, Vec<_>) =
                node.edges.iter().partition(|edge| edge.next.is_some_and(|next| is_seen[next]));
            let safe: HashSet<&Cause> = safe.iter().filter(|_| !traps.is_empty()).map(|edge| &edge.cause).collect();
            // Rust code may well keep the queue shorter than the search assumes, so only this proves an overflow.
            let is_sure = |step| node.is_closed && !node.situation.has_queued_events() && !safe.contains(step);
            doomed.extend(traps.into_iter().map(|edge| (is_sure(&edge.cause), edge)));
        }
        doomed.sort_by_key(|&(is_sure, _)| !is_sure);
        for (is_sure, Edge { cause: first, next: start, .. }) in doomed {
            let mut trail = Vec::new();
            let mut next = *start;
            while let Some(node) = next.filter(|&node| !std::mem::replace(&mut is_seen[node], true)) {
                let Some(Edge { cause: step, next: target, .. }) = search.nodes[node].edges.first() else { break };
                trail.push((node, step));
                next = *target;
            }
            if next.is_none() && is_sure {
                self.report_overflow(trail.last().map_or(first, |&(_, last)| last), reported);
            }
            let cycle = trail.iter().skip_while(|&&(node, _)| Some(node) != next);
            self.report_cycle(cycle.flat_map(|(_, step)| step.rules()).copied().collect(), reported);
        }
    }

    fn report_cycle(&self, mut rules: Vec<RuleId>, reported: &mut BTreeSet<Option<RuleId>>) {
        let Some(first) = (0..rules.len()).min_by_key(|&index| rules[index]) else { return };
        rules.rotate_left(first);
        let is_new = rules.iter().all(|&rule| !reported.contains(&Some(rule)));
        let mut seen = BTreeSet::new();
        rules.retain(|&rule| seen.insert(rule));
        reported.extend(seen.into_iter().map(Some));
        if !is_new {
            return;
        }
        let mut names: Vec<String> =
            rules.iter().take(NAMED).map(|&rule| Cause::Rules(vec![rule]).describe(self.chart)).collect();
        names.extend((rules.len() > NAMED).then(|| format!("{} more", rules.len() - NAMED)));
        let message = match names.as_slice() {
            [only] => format!("{only} fires again and again, so the call never returns; give it a guard or a way out"),
            _ => format!("these rules fire in an endless cycle: {}; give one of them a guard", names.join(", then ")),
        };
        self.diagnostics.error(self.chart.rules[rules[0]].syntax.span, message);
    }

    fn report_overflow(&self, step: &Cause, reported: &mut BTreeSet<Option<RuleId>>) {
        let header = self.chart.header();
        let rule = step.rules().first().copied();
        if reported.insert(rule) {
            let message = format!(
                "{} overflows the queue, which holds {}; raise fewer events, or enlarge it with `#[fsm(queue = …)]`",
                step.describe(self.chart),
                self.chart.queues.raised,
            );
            self.diagnostics.error(rule.map_or(header.name.span(), |rule| self.chart.rules[rule].syntax.span), message);
        }
    }
}
