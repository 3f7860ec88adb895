//! A declaration as text: the rows of the runtime's `Chart`, and the rustdoc of the user's machine.

mod delay;
mod rows;
mod rustdoc;
mod target;

use quote::quote;

pub use self::rows::{node_row, rule_row, state_row};
pub use self::rustdoc::rustdoc;
use crate::model::{Chart, Field, RuleId, StateId};
use crate::syntax::{Fragment, ast, text_of};

fn is_initial_child(chart: &Chart, state: StateId) -> bool {
    chart.states[state].parent.is_some_and(|parent| chart.states[parent].initial == Some(state))
}

fn guard_text(rule: &ast::Rule) -> String {
    rule.guard.as_ref().map(crate::syntax::Guard::text).unwrap_or_default()
}

fn actions_text(actions: &[Fragment]) -> String {
    actions.iter().map(|action| text_of(action.trees.iter().cloned())).collect::<Vec<_>>().join(", ")
}

fn attempt_text(rule: &ast::Rule) -> String {
    let text = |ast::Attempt { pattern, value, .. }: &ast::Attempt| {
        let pattern = pattern.iter();
        text_of(quote!(#(#pattern =)* #value))
    };
    rule.attempt.as_ref().map(text).unwrap_or_default()
}

fn failure_of(rule: &ast::Rule) -> Option<&ast::Effect> {
    rule.attempt.as_ref()?.failure.as_ref().map(|(_, effect)| effect)
}

/// The user's text as a code span that nothing in it can end.
fn code(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let pad = if longest > 0 { " " } else { "" };
    format!("{fence}{pad}{text}{pad}{fence}")
}

/// A rule's state and events. It quotes no fragment, since those change as the user types.
pub fn rule_title(chart: &Chart, id: RuleId) -> String {
    let rule = &chart.rules[id];
    let events = rule.events.iter().map(|event| event.map_or("_", |event| &chart.events[event].name));
    let keyword = rule.syntax.head.clone().into_iter().next().map(|keyword| keyword.to_string());
    let trigger = format!("{} {}", keyword.unwrap_or_default(), events.collect::<Vec<_>>().join(" | "));
    format!("`{}` in `{}`", trigger.trim_end(), chart.states[rule.source].name)
}

/// The docs of a field's accessors.
pub fn field_doc(field: &Field) -> String {
    let written = field.syntax.attributes.doc().replace('\n', "\n ");
    if written.is_empty() { format!("The field `{}`.", field.name) } else { written }
}
