//! How each kind of target reads.

use super::code;
use crate::model;
use crate::syntax::ast::{Destination, Target, TargetKind};

/// The arrows of a diagram, as the runtime's `Arrow` reads them.
pub fn arrows(target: &model::Target, branch: &str) -> Vec<String> {
    let reenter = if target.syntax.reenter.is_some() { "reenter " } else { "" };
    let kind = match target.syntax.kind {
        TargetKind::States(_) => "",
        TargetKind::History { is_deep: false, .. } => "history ",
        TargetKind::History { is_deep: true, .. } => "deep ",
        TargetKind::Revert => "revert",
    };
    let mut arrows: Vec<String> =
        target.states.iter().map(|state| format!("{branch}{reenter}{kind}{}", state.0)).collect();
    if arrows.is_empty() {
        arrows.push(format!("{branch}{kind}"));
    }
    arrows.extend(target.fallback.iter().map(|state| format!("{branch}else {reenter}{}", state.0)));
    arrows
}

/// A cell of the table in rustdoc.
pub fn target_cell(target: Option<&Target>) -> String {
    let Some(target) = target else { return String::new() };
    let main = match &target.kind {
        TargetKind::States(states) => names(states),
        TargetKind::History { is_deep, of } => format!("{}history {}", if *is_deep { "deep " } else { "" }, of.name),
        TargetKind::Revert => "revert".to_owned(),
    };
    let moves = target.moves.map_or("", |_| "move ");
    let reenter = target.reenter.map_or("", |_| "reenter ");
    let fallback =
        if target.fallback.is_empty() { String::new() } else { format!(" else {}", names(&target.fallback)) };
    code(&format!("{moves}{reenter}{main}{fallback}")) + target.over.as_ref().map_or("", |_| ", blended")
}

fn names(states: &[Destination]) -> String {
    let names = states.iter().map(|state| state.name.to_string()).collect::<Vec<_>>().join(", ");
    if states.len() > 1 { format!("({names})") } else { names }
}
