//! A rule as text, in the language's own words.

use core::fmt::{self, Debug, Display, Formatter};

use super::{ArrowKind, Branch, Chart, RuleInfo, Trigger};

/// One rule of a machine. It displays as its state and its text: `Patrol: when sees_player => Chase`.
#[derive(Clone, Copy)]
pub struct Rule {
    chart: &'static Chart,
    index: usize,
}

impl Rule {
    pub(crate) const fn new(chart: &'static Chart, index: usize) -> Self {
        Self { chart, index }
    }

    /// Its parts.
    pub fn info(&self) -> RuleInfo {
        self.chart.rule(self.index)
    }

    /// The name of the state that it is written in, or of the machine.
    pub fn source(&self) -> &'static str {
        self.chart.state(self.info().source).name
    }

    fn write_targets(&self, branch: Branch, f: &mut Formatter<'_>) -> fmt::Result {
        for (is_fallback, keyword) in [(false, " => "), (true, " else ")] {
            let arrows =
                self.info().arrows().filter(|arrow| arrow.branch == branch && arrow.is_fallback == is_fallback);
            let count = arrows.clone().count();
            for (position, arrow) in arrows.enumerate() {
                if position == 0 {
                    let reenter = if arrow.reenters && !is_fallback { "reenter " } else { "" };
                    write!(f, "{keyword}{reenter}{}", if count > 1 { "(" } else { "" })?;
                } else {
                    f.write_str(", ")?;
                }
                match arrow.kind {
                    ArrowKind::State(target) => f.write_str(self.chart.state(target).name),
                    ArrowKind::History(target) => write!(f, "history {}", self.chart.state(target).name),
                    ArrowKind::DeepHistory(target) => write!(f, "deep history {}", self.chart.state(target).name),
                    ArrowKind::Revert => f.write_str("revert"),
                }?;
            }
            if count > 1 {
                f.write_str(")")?;
            }
        }
        Ok(())
    }
}

impl Display for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rule = self.info();
        write!(f, "{}: {}", self.source(), Label(rule, Branch::Main))?;
        self.write_targets(Branch::Main, f)?;
        if rule.has_failure_branch() {
            f.write_str(" else")?;
            write_clause("do", rule.failure_actions, f)?;
            self.write_targets(Branch::Failure, f)?;
        }
        Ok(())
    }
}

impl Debug for Rule {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "`{self}`")
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        self.chart.name() == other.chart.name() && self.info() == other.info()
    }
}

impl Eq for Rule {}

impl RuleInfo {
    /// Whether its `try` has an `else` that does something.
    fn has_failure_branch(&self) -> bool {
        !self.failure_actions.is_empty() || self.arrows().any(|arrow| arrow.branch == Branch::Failure)
    }

    pub(super) fn branches(&self) -> impl Iterator<Item = Branch> + use<> {
        core::iter::once(Branch::Main).chain(self.has_failure_branch().then_some(Branch::Failure))
    }
}

/// What leads to one branch of a rule, and what that runs: all but the target.
pub(super) struct Label(pub(super) RuleInfo, pub(super) Branch);

impl Display for Label {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(rule, branch) = self;
        write!(f, "{}", rule.trigger)?;
        if rule.trigger == Trigger::When {
            write!(f, " {}", rule.guard)?;
        } else {
            write_clause("if", rule.guard, f)?;
        }
        write_clause("try", rule.attempt, f)?;
        match branch {
            Branch::Main => write_clause("do", rule.actions, f),
            Branch::Failure => f.write_str(" fails").and_then(|()| write_clause("do", rule.failure_actions, f)),
        }
    }
}

/// As written: `on Hit { damage }`, `after 1s`, `always`.
impl Display for Trigger {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (keyword, text) = match *self {
            Self::On(pattern) => ("on", pattern),
            Self::Ignore(pattern) => ("ignore", pattern),
            Self::Defer(pattern) => ("defer", pattern),
            Self::When => ("when", ""),
            Self::Otherwise => ("otherwise", ""),
            Self::After(time) => ("after", time),
            Self::Every(period) => ("every", period),
            Self::Always => ("always", ""),
            Self::Done(name) => ("done", name),
            Self::Failed(name) => ("failed", name),
        };
        if text.is_empty() { f.write_str(keyword) } else { write!(f, "{keyword} {text}") }
    }
}

fn write_clause(keyword: &str, text: &str, f: &mut Formatter<'_>) -> fmt::Result {
    if text.is_empty() { Ok(()) } else { write!(f, " {keyword} {text}") }
}
