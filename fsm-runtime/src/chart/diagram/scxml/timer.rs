//! A timer is an event that its state sends itself, with a delay.

use core::fmt::{self, Formatter};

use super::markup::Attribute;
use crate::chart::RuleInfo;
use crate::chart::diagram::outline::{Entry, Indent};

/// Starts the timer of `rule`, if it has one, when its state is entered, and stops it when that is left.
pub(super) fn declare(entry: &Entry, rule: RuleInfo, f: &mut Formatter<'_>) -> fmt::Result {
    let Some(time) = rule.time() else { return Ok(()) };
    let indent = Indent(entry.depth + 2);
    write!(f, "{indent}<onentry>")?;
    write_send(rule, "", time, f)?;
    write!(f, "</onentry>\n{indent}<onexit><cancel sendid=\"fsm.timer.{}\"/>", rule.index)?;
    for suffix in super::transition::legs(entry, rule).filter(|leg| leg.repeats()).map(|leg| leg.suffix()) {
        write!(f, r#"<cancel sendid="fsm.timer.{}{suffix}"/>"#, rule.index)?;
    }
    writeln!(f, "</onexit>")
}

/// `suffix` tells it from the rule's other sends, since no two ids in a document may be equal.
pub(super) fn write_send(rule: RuleInfo, suffix: &str, time: &'static str, f: &mut Formatter<'_>) -> fmt::Result {
    let number = time.strip_suffix("ms").or(time.strip_suffix('s')).unwrap_or("");
    let is_literal = !number.is_empty() && number.chars().all(|c| c.is_ascii_digit() || c == '.');
    let delay = Attribute(if is_literal { "delay" } else { "delayexpr" }, time);
    write!(f, r#"<send id="fsm.timer.{0}{suffix}" event="fsm.timer.{0}"{delay}/>"#, rule.index)
}
