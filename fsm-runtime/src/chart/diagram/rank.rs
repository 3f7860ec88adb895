//! Numbers the rules of a state among which the first that applies wins.

use core::fmt::{self, Display, Formatter};

use crate::chart::{Chart, RuleInfo, Trigger};

/// Displays as the place of the rule at an index among its rivals, such as `(2) `, or as nothing if it has none.
pub(super) struct Rank(pub(super) &'static Chart, pub(super) usize);

impl Display for Rank {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self(chart, index) = *self;
        let rule = chart.rule(index);
        let siblings = siblings(chart, rule);
        // From the end, where a rule that takes everything stands.
        let has_rival = |rule: &RuleInfo| siblings.clone().rev().any(|other| are_rivals(rule, &other));
        if !has_rival(&rule) {
            return Ok(());
        }
        // Each event has a count of its own, unless a rule for several would then need several numbers.
        let counts_events_together = siblings.clone().any(|other| takes_several(&other) && has_rival(&other));
        let counts_with = |other: &RuleInfo| {
            let both_take_events = rule.pattern().is_some() && other.pattern().is_some();
            counts_events_together && both_take_events || share_occasion(&rule, other)
        };
        let earlier = siblings.clone().take_while(|other| other.index < rule.index);
        write!(f, "({}) ", earlier.filter(counts_with).filter(has_rival).count() + 1)
    }
}

/// The rules of the state that `rule` is written in.
fn siblings(chart: &'static Chart, rule: RuleInfo) -> impl DoubleEndedIterator<Item = RuleInfo> + Clone {
    let is_sibling = |&index: &usize| chart.rule(index).source == rule.source;
    let first = (0..rule.index).rev().take_while(is_sibling).last().unwrap_or(rule.index);
    let last = (rule.index..chart.rules().len()).take_while(is_sibling).last().unwrap_or(rule.index);
    (first..=last).map(|index| chart.rule(index))
}

fn takes_several(rule: &RuleInfo) -> bool {
    rule.events().any(|event| event == "_" || Some(event) != rule.events().next())
}

fn are_rivals(one: &RuleInfo, other: &RuleInfo) -> bool {
    let patterns = one.pattern().zip(other.pattern());
    one.index != other.index
        && share_occasion(one, other)
        && !patterns.is_some_and(|(one, other)| differ_in_a_value(one, other))
}

/// Whether one event, frame or instant tries both rules.
fn share_occasion(one: &RuleInfo, other: &RuleInfo) -> bool {
    match (one.trigger, other.trigger) {
        (Trigger::When | Trigger::Otherwise, Trigger::When | Trigger::Otherwise) => true,
        (Trigger::After(_) | Trigger::Every(_), _) => one.time() == other.time(),
        (Trigger::Always | Trigger::Done(_) | Trigger::Failed(_), _) => one.trigger == other.trigger,
        _ => one.events().any(|one| other.events().any(|other| one == other || one == "_" || other == "_")),
    }
}

/// Whether the patterns are alike up to a literal or variant, as `Key('a')` and `Key('b')` are, so that nothing
/// matches both.
fn differ_in_a_value(one: &'static str, other: &'static str) -> bool {
    let is_plain = |pattern: &str| !pattern.contains('|') && !pattern.contains("..,");
    let words = |pattern: &'static str| pattern.split(['(', ')', '[', ']', '{', '}', ',', ' ']).map(without_path);
    let difference = words(one).zip(words(other)).find(|(one, other)| one != other);
    is_plain(one) && is_plain(other) && difference.is_some_and(|(one, other)| is_value(one) && is_value(other))
}

fn without_path(word: &str) -> &str {
    word.rsplit_once("::").filter(|_| !word.contains("..")).map_or(word, |(_, name)| name)
}

/// Ranges, bindings and constants are not, since they may overlap with another.
fn is_value(word: &str) -> bool {
    let is_literal = word.starts_with(|c: char| c.is_ascii_digit() || "-'\"".contains(c));
    let is_variant = word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase);
    (is_literal || is_variant || matches!(word, "true" | "false")) && !word.contains("..")
}
