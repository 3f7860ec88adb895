//! A rule as transitions: one for each branch, and one more for an `else` that its target cannot hold.

use core::fmt::{self, Display, Formatter};
use core::iter::once;

use super::done::{self, Complete};
use super::guard::Guard;
use super::history::History;
use super::markup::{Attribute, Id, write_list};
use super::timer;
use crate::chart::diagram::escape::Xml;
use crate::chart::diagram::outline::{Entry, Indent};
use crate::chart::{Arrow, ArrowKind, Branch, RuleInfo, Trigger};

pub(super) fn write_rule(entry: &Entry, rule: RuleInfo, f: &mut Formatter<'_>) -> fmt::Result {
    // In a machine without events, `_` matches nothing, and a transition without an event would always fire.
    if rule.events().any(|event| event == "_") && entry.chart.wildcard_events().next().is_none() {
        return Ok(());
    }
    legs(entry, rule).try_for_each(|leg| leg.write(f))
}

/// The transitions of `rule`, in the order in which they are tried.
pub(super) fn legs(entry: &Entry, rule: RuleInfo) -> impl Iterator<Item = Leg<'_>> {
    rule.branches().flat_map(move |branch| {
        let first = Leg { entry, rule, branch, is_fallback: false };
        let has_else = rule.states(branch, true).next().is_some();
        let needs_second = first.history().map_or(has_else, |history| history.flag().is_some());
        once(first).chain(needs_second.then_some(Leg { is_fallback: true, ..first }))
    })
}

/// One `<transition>`.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    entry: &'a Entry,
    rule: RuleInfo,
    branch: Branch,
    is_fallback: bool,
}

impl Leg<'_> {
    /// An `every` that stays in its state starts its next period itself.
    pub(super) fn repeats(self) -> bool {
        matches!(self.rule.trigger, Trigger::Every(_)) && self.stays_inside()
    }

    /// Tells it from the rule's other transitions.
    pub(super) const fn suffix(self) -> &'static str {
        match (self.branch, self.is_fallback) {
            (Branch::Main, false) => ".next",
            (Branch::Main, true) => ".next.else",
            (Branch::Failure, false) => ".retry",
            (Branch::Failure, true) => ".retry.else",
        }
    }

    fn arrows(self) -> impl Iterator<Item = Arrow> {
        self.rule.arrows().filter(move |arrow| arrow.branch == self.branch && arrow.is_fallback == self.is_fallback)
    }

    fn history(self) -> Option<History> {
        History::of(self.entry.chart, self.rule, self.branch).filter(|_| !self.is_fallback)
    }

    fn reverts(self) -> bool {
        self.arrows().any(|arrow| arrow.kind == ArrowKind::Revert)
    }

    /// SCXML cannot compute a target, so a `revert` never has a way back, and without an `else` its rule does not
    /// apply. Left enabled, it would swallow its event, or under `always` fire for ever.
    fn is_disabled(self) -> bool {
        let main = Self { branch: Branch::Main, is_fallback: false, ..self };
        self.reverts() || main.reverts() && self.rule.states(Branch::Main, true).next().is_none()
    }

    /// Whether the rule's own state is not left.
    fn stays_inside(self) -> bool {
        let source = self.entry.state;
        self.arrows().all(|arrow| match arrow.kind {
            ArrowKind::State(target) | ArrowKind::History(target) | ArrowKind::DeepHistory(target) => {
                target != source.index && source.contains(target) && !arrow.reenters
            }
            ArrowKind::Revert => false,
        })
    }

    fn write(self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}<transition", Indent(self.entry.depth + 2))?;
        self.write_trigger(f)?;
        self.write_condition(f)?;
        let (attempt, actions) = match self.branch {
            Branch::Main => ("fsm:try", self.rule.actions),
            Branch::Failure => ("fsm:failed", self.rule.failure_actions),
        };
        Attribute(attempt, self.rule.attempt).fmt(f)?;
        self.write_target(f)?;
        let relay = self.history().and_then(History::relay);
        if actions.is_empty() && relay.is_none() && !self.repeats() {
            return writeln!(f, "/>");
        }
        f.write_str(">")?;
        if !actions.is_empty() {
            write!(f, "<script>{}</script>", Xml(actions))?;
        }
        if let Some(relay) = relay {
            write!(f, r#"<raise event="{relay}"/>"#)?;
        }
        if let Some(period) = self.rule.time().filter(|_| self.repeats()) {
            timer::write_send(self.rule, self.suffix(), period, f)?;
        }
        writeln!(f, "</transition>")
    }

    fn write_trigger(self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.rule.trigger {
            Trigger::On(pattern) | Trigger::Ignore(pattern) => self.write_events(pattern, f),
            Trigger::Defer(pattern) => {
                self.write_events(pattern, f)?;
                f.write_str(r#" fsm:defer="true""#)
            }
            Trigger::When | Trigger::Otherwise => f.write_str(r#" event="fsm.update""#),
            Trigger::After(_) | Trigger::Every(_) => write!(f, r#" event="fsm.timer.{}""#, self.rule.index),
            Trigger::Always => Ok(()),
            Trigger::Done("") => {
                f.write_str(r#" event=""#)?;
                done::write_events(self.entry.chart, self.entry.state, f)?;
                f.write_str("\"")
            }
            Trigger::Done(name) => write!(f, r#" event="done.invoke.{}""#, Xml(name.trim_start_matches("r#"))),
            Trigger::Failed(name) => write!(f, r#" event="error.invoke.{}""#, Xml(name.trim_start_matches("r#"))),
        }
    }

    fn write_events(self, pattern: &'static str, f: &mut Formatter<'_>) -> fmt::Result {
        // SCXML's `*` would take timers, updates and completions too.
        if self.rule.events().any(|event| event == "_") {
            write_list("event", self.entry.chart.wildcard_events().map(Xml), f)?;
        } else {
            write_list("event", self.rule.events().map(Xml), f)?;
        }
        let is_spelt_out = pattern != "_" && self.rule.events().eq([pattern]);
        if is_spelt_out { Ok(()) } else { Attribute("fsm:pattern", pattern).fmt(f) }
    }

    fn write_condition(self, f: &mut Formatter<'_>) -> fmt::Result {
        let Entry { chart, state, .. } = *self.entry;
        if self.is_disabled() {
            return write!(f, r#" cond="false"{}"#, Attribute("fsm:guard", self.rule.guard));
        }
        let checks_regions = self.rule.trigger == Trigger::Done("") && done::is_nested(chart, state);
        let complete = checks_regions.then_some(Complete(chart, state));
        let was_left = self.history().and_then(History::flag);
        let guard = (!self.rule.guard.is_empty()).then_some(Guard(self.rule.guard));
        write_conjunction([term(&complete), term(&was_left), term(&guard)].into_iter().flatten(), f)
    }

    fn write_target(self, f: &mut Formatter<'_>) -> fmt::Result {
        let ids = |is_fallback| self.rule.states(self.branch, is_fallback).map(|state| Id(self.entry.chart, state));
        match self.history() {
            Some(history) if history.relay().is_some() => {}
            Some(history) => write!(f, r#" target="{history}""#)?,
            None if self.reverts() => f.write_str(r#" fsm:revert="true""#)?,
            None => write_list("target", ids(self.is_fallback), f)?,
        }
        if !self.is_fallback {
            write_list("fsm:else", ids(true), f)?;
        }
        if self.arrows().next().is_some() && self.stays_inside() { f.write_str(r#" type="internal""#) } else { Ok(()) }
    }
}

fn term(term: &Option<impl Display>) -> Option<&dyn Display> {
    term.as_ref().map(|term| term as &dyn Display)
}

/// Writes a `cond` that holds if all of `terms` do, unless there are none.
fn write_conjunction<'a>(mut terms: impl Iterator<Item = &'a dyn Display>, f: &mut Formatter<'_>) -> fmt::Result {
    let Some(first) = terms.next() else { return Ok(()) };
    write!(f, r#" cond="{}"#, Xml(first))?;
    terms.try_for_each(|term| write!(f, " &amp;&amp; ({})", Xml(term)))?;
    f.write_str("\"")
}
