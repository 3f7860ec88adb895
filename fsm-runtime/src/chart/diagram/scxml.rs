//! W3C SCXML. What the standard has no word for goes in attributes of the `fsm` namespace.

use core::fmt::{self, Display, Formatter};
use core::iter::once;

use super::escape::Xml;
use super::outline::{Bracket, Entry, Indent, Outline};
use super::ports::Port;
use crate::chart::{Arrow, ArrowKind, Branch, Chart, RuleInfo, StateKind, Trigger};

pub(super) fn machine(outline: Outline<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(f, r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:fsm="urn:fsm-runtime" version="1.0""#)?;
    writeln!(f, "{}>", Attribute("name", outline.chart.name()))?;
    outline.walk(|bracket| match bracket {
        Bracket::Open(entry) => open(entry, f),
        Bracket::Close(entry) => close(entry, f),
    })?;
    writeln!(f, "</scxml>")
}

fn element(entry: &Entry) -> &'static str {
    match entry.state.kind {
        StateKind::Final => "final",
        StateKind::Parallel => "parallel",
        _ => "state",
    }
}

/// The machine's body is a state of its own, because `<scxml>` cannot hold transitions.
fn open(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    let (id, indent) = (Id(entry.chart, entry.state.index), Indent(entry.depth + 2));
    write!(f, r#"{}<{} id="{id}""#, Indent(entry.depth + 1), element(entry))?;
    let entered_children = || entry.entered_children().map(|child| Id(entry.chart, child.index));
    if entry.state.kind == StateKind::Group {
        write_list("initial", entered_children(), f)?;
    }
    let active = Attribute("fsm:active", if entry.is_active { "true" } else { "" });
    writeln!(f, "{active}{}{}>", Attribute("fsm:use", entry.state.uses), Attribute("fsm:doc", entry.state.doc))?;
    for port in entry.ports() {
        let depth = match port {
            Port::History => "shallow",
            Port::DeepHistory => "deep",
            Port::Again => continue,
        };
        write!(f, r#"{indent}<history id="{id}.{depth}" type="{depth}"><transition"#)?;
        write_list("target", entered_children(), f)?;
        writeln!(f, "/></history>")?;
    }
    for rule in entry.rules() {
        if let Trigger::After(time) | Trigger::Every(time) = rule.trigger {
            let first = StartTimer { rule: rule.index, suffix: "", time };
            write!(f, "{indent}<onentry>{first}</onentry>\n{indent}<onexit>")?;
            for send in once(first).chain(rule.branches().filter_map(|branch| next_period(entry, rule, branch))) {
                write!(f, r#"<cancel sendid="fsm.timer.{}{}"/>"#, send.rule, send.suffix)?;
            }
            writeln!(f, "</onexit>")?;
        }
        rule.branches().try_for_each(|branch| write_transition(entry, rule, branch, f))?;
    }
    Ok(())
}

fn close(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    // Only a final child of `<scxml>` itself ends an SCXML session.
    if entry.depth == 0 && entry.children().any(|child| child.kind == StateKind::Final) {
        writeln!(f, r#"    <transition event="done.state.{}" target="fsm.finished"/>"#, Id(entry.chart, 0))?;
        return writeln!(f, "  </state>\n  <final id=\"fsm.finished\"/>");
    }
    writeln!(f, "{}</{}>", Indent(entry.depth + 1), element(entry))
}

fn write_transition(entry: &Entry, rule: RuleInfo, branch: Branch, f: &mut Formatter<'_>) -> fmt::Result {
    write!(f, "{}<transition", Indent(entry.depth + 2))?;
    write_trigger(entry, rule, f)?;
    let (attempt, actions) = match branch {
        Branch::Main => ("fsm:try", rule.actions),
        Branch::Failure => ("fsm:failed", rule.failure_actions),
    };
    write!(f, "{}{}", Attribute("cond", rule.guard), Attribute(attempt, rule.attempt))?;

    let arrows = |is_fallback| rule.arrows().filter(move |a| a.branch == branch && a.is_fallback == is_fallback);
    write_list("target", arrows(false).filter_map(|arrow| Target::of(entry.chart, arrow)), f)?;
    if arrows(false).any(|arrow| arrow.kind == ArrowKind::Revert) {
        f.write_str(r#" fsm:revert="true""#)?;
    }
    write_list("fsm:else", arrows(true).filter_map(|arrow| Target::of(entry.chart, arrow)), f)?;
    if arrows(false).next().is_some() && stays_inside(entry, rule, branch) {
        f.write_str(r#" type="internal""#)?;
    }

    let repeat = next_period(entry, rule, branch);
    if actions.is_empty() && repeat.is_none() {
        return writeln!(f, "/>");
    }
    f.write_str(">")?;
    if !actions.is_empty() {
        write!(f, "<script>{}</script>", Xml(actions))?;
    }
    repeat.map_or(Ok(()), |repeat| repeat.fmt(f))?;
    writeln!(f, "</transition>")
}

/// Whether the rule's own state is not left.
fn stays_inside(entry: &Entry, rule: RuleInfo, branch: Branch) -> bool {
    let mut arrows = rule.arrows().filter(|arrow| arrow.branch == branch && !arrow.is_fallback);
    arrows.all(|arrow| Target::of(entry.chart, arrow).is_some_and(|to| to.is_below(entry) && !arrow.reenters))
}

/// An `every` that stays in its state starts its next period itself.
fn next_period(entry: &Entry, rule: RuleInfo, branch: Branch) -> Option<StartTimer> {
    let Trigger::Every(time) = rule.trigger else { return None };
    let suffix = if branch == Branch::Main { ".next" } else { ".retry" };
    stays_inside(entry, rule, branch).then_some(StartTimer { rule: rule.index, suffix, time })
}

fn write_trigger(entry: &Entry, rule: RuleInfo, f: &mut Formatter<'_>) -> fmt::Result {
    match rule.trigger {
        Trigger::On(pattern) | Trigger::Ignore(pattern) | Trigger::Defer(pattern) => {
            write_list("event", rule.events().map(|event| Xml(if event == "_" { "*" } else { event })), f)?;
            if !rule.events().eq([pattern]) {
                Attribute("fsm:pattern", pattern).fmt(f)?;
            }
            if matches!(rule.trigger, Trigger::Defer(_)) { f.write_str(r#" fsm:defer="true""#) } else { Ok(()) }
        }
        Trigger::When | Trigger::Otherwise => f.write_str(r#" event="fsm.update""#),
        Trigger::After(_) | Trigger::Every(_) => write!(f, r#" event="fsm.timer.{}""#, rule.index),
        Trigger::Always => Ok(()),
        Trigger::Done("") => write!(f, r#" event="done.state.{}""#, Id(entry.chart, entry.state.index)),
        Trigger::Done(name) => write!(f, r#" event="done.invoke.{}""#, Xml(name)),
        Trigger::Failed(name) => write!(f, r#" event="error.invoke.{}""#, Xml(name)),
    }
}

/// Writes an attribute that lists `items`, unless there are none.
fn write_list(name: &str, mut items: impl Iterator<Item = impl Display>, f: &mut Formatter<'_>) -> fmt::Result {
    let Some(first) = items.next() else { return Ok(()) };
    write!(f, r#" {name}="{first}"#)?;
    items.try_for_each(|item| write!(f, " {item}"))?;
    f.write_str("\"")
}

/// An attribute, or nothing if its value is empty.
struct Attribute(&'static str, &'static str);

impl Display for Attribute {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_list(self.0, Some(Xml(self.1)).filter(|value| !value.0.is_empty()).into_iter(), f)
    }
}

/// The id of a state. Made-up ids have a dot, which no Rust name has.
struct Id(&'static Chart, usize);

impl Display for Id {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let name = self.0.state(self.1).name;
        if self.1 == 0 { f.write_str("fsm.machine") } else { Xml(name.trim_start_matches("r#")).fmt(f) }
    }
}

/// The id of a state, or of its history.
struct Target {
    state: Id,
    suffix: &'static str,
}

impl Target {
    fn of(chart: &'static Chart, arrow: Arrow) -> Option<Self> {
        let (state, suffix) = match arrow.kind {
            ArrowKind::State(state) => (state, ""),
            ArrowKind::History(state) => (state, ".shallow"),
            ArrowKind::DeepHistory(state) => (state, ".deep"),
            ArrowKind::Revert => return None,
        };
        Some(Self { state: Id(chart, state), suffix })
    }

    fn is_below(&self, entry: &Entry) -> bool {
        self.state.1 != entry.state.index && entry.state.contains(self.state.1)
    }
}

impl Display for Target {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.state, self.suffix)
    }
}

/// A `<send>` that starts the timer of a rule.
struct StartTimer {
    rule: usize,
    /// Tells it from the rule's other sends, since no two ids in a document may be equal.
    suffix: &'static str,
    time: &'static str,
}

impl Display for StartTimer {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { rule, suffix, time } = *self;
        write!(f, r#"<send id="fsm.timer.{rule}{suffix}" event="fsm.timer.{rule}""#)?;
        // SCXML knows only `ms` and `s`.
        let units = [
            ("us", 1.0, 1e3, "ms"),
            ("ms", 1.0, 1.0, "ms"),
            ("s", 1.0, 1.0, "s"),
            ("min", 60.0, 1.0, "s"),
            ("h", 3600.0, 1.0, "s"),
        ];
        let literal = units.into_iter().find_map(|(written, times, over, unit)| {
            let number =
                time.strip_suffix(written).filter(|number| number.starts_with(|c: char| c.is_ascii_digit()))?;
            Some((parse_number(number)? * times / over, unit))
        });
        match literal {
            Some((number, unit)) => write!(f, r#" delay="{number}{unit}"/>"#),
            None => write!(f, "{}/>", Attribute("delayexpr", time)),
        }
    }
}

/// Reads a decimal literal, which may hold underscores.
fn parse_number(text: &str) -> Option<f64> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let digits = |text: &'_ str, start| {
        let mut digits = text.chars().filter(|&c| c != '_');
        digits.try_fold(start, |(value, scale): (f64, f64), c| {
            Some((value * 10.0 + f64::from(c.to_digit(10)?), scale * 10.0))
        })
    };
    let (value, scale) = digits(fraction, (digits(whole, (0.0, 1.0))?.0, 1.0))?;
    Some(value / scale)
}
