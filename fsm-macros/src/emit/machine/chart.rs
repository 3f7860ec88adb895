//! The declaration as text: rows for the runtime's `Chart`, and a summary for rustdoc.

use std::fmt::Write;

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Emitter;
use crate::model::{Kind, ROOT, Rule, StateId, Target};
use crate::syntax::ast::{self, TargetKind};
use crate::syntax::{Fragment, name_of, text_of};

impl Emitter<'_, '_> {
    /// The cells of each row are described where the runtime reads them.
    pub(super) fn chart_data(&self) -> TokenStream {
        let states = self.chart.states.ids().map(|state| self.state_row(state));
        let (rules, tick) = (self.chart.rules.iter().map(|rule| self.rule_row(rule)), self.shared.tick_nanos());
        rust!(_fsm::Chart::new(#tick, &[#(#states),*], &[#(#rules),*]))
    }

    fn state_row(&self, id: StateId) -> String {
        let state = &self.chart.states[id];
        let kind = match state.kind {
            Kind::Leaf => "leaf",
            Kind::Final => "final",
            Kind::Group => "group",
            Kind::Parallel => "parallel",
        };
        let uses = state.syntax.uses.iter().map(|nested| text_of(nested.field.ty.to_token_stream()));
        row([
            name_of(&state.name),
            if self.is_initial_child(id) { format!("initial {kind}") } else { kind.to_owned() },
            state.parent.map(|parent| parent.0.to_string()).unwrap_or_default(),
            if state.last == id { String::new() } else { state.last.0.to_string() },
            uses.collect::<Vec<_>>().join(", "),
            if id == ROOT { self.chart.header().attributes.doc() } else { state.syntax.attributes.doc() },
        ])
    }

    fn is_initial_child(&self, state: StateId) -> bool {
        self.chart.states[state].parent.is_some_and(|parent| self.chart.states[parent].initial == Some(state))
    }

    fn rule_row(&self, rule: &Rule) -> String {
        let (syntax, trigger) = (rule.syntax, trigger_text(rule.syntax));
        let events = rule.events.iter().map(|event| event.map_or("_", |event| &self.chart.events[event].name));
        let events = events.collect::<Vec<_>>().join(" ");
        let is_implied = trigger.split_once(' ').is_some_and(|(_, pattern)| pattern == events);
        let failure =
            rule.failure.iter().flat_map(|effect| &effect.target).flat_map(|target| arrows(target, "failure "));
        let arrows: Vec<String> =
            rule.effect.target.iter().flat_map(|target| arrows(target, "")).chain(failure).collect();
        row([
            rule.source.0.to_string(),
            trigger,
            arrows.join(","),
            guard_text(syntax),
            actions_text(&syntax.effect.actions),
            if is_implied { String::new() } else { events },
            attempt_text(syntax),
            failure_of(syntax).map(|effect| actions_text(&effect.actions)).unwrap_or_default(),
            syntax.attributes.doc(),
        ])
    }

    /// A doc attribute that lists the states and the rules.
    pub(super) fn manual(&self) -> TokenStream {
        let header = self.chart.header();
        let mut text = String::new();
        if header.attributes.docs().next().is_none() {
            text.push_str(" A state machine.\n");
        }
        text.push_str("\n # States\n\n");
        for id in self.chart.descendants(ROOT) {
            let state = &self.chart.states[id];
            let marks = [
                ("initial", self.is_initial_child(id)),
                ("parallel", state.kind == Kind::Parallel),
                ("final", state.kind == Kind::Final),
            ];
            let marks: Vec<&str> = marks.into_iter().filter(|mark| mark.1).map(|mark| mark.0).collect();
            let marks = if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) };
            let indent = "  ".repeat(self.chart.lineage(id).count() - 2);
            _ = writeln!(text, " {indent}- {}{marks}", self.quoted(id));
        }
        if self.chart.rules.len() > 0 {
            text.push_str(
                "\n # Rules\n\n | State | Trigger | Guard | Actions | Target |\n | --- | --- | --- | --- | --- |\n",
            );
        }
        for rule in self.chart.rules.iter() {
            let (syntax, state) = (rule.syntax, &self.chart.states[rule.source].name);
            let attempt = Some(attempt_text(syntax)).filter(|text| !text.is_empty()).map(|text| format!("try {text}"));
            let actions =
                attempt.into_iter().chain(Some(actions_text(&syntax.effect.actions)).filter(|text| !text.is_empty()));
            let failure = failure_of(syntax)
                .and_then(|effect| effect.target.as_ref())
                .map(|target| format!("on error {}", target_text(target)));
            let targets = syntax.effect.target.iter().map(target_text).chain(failure);
            let cells = [
                state.to_string(),
                trigger_text(syntax),
                guard_text(syntax),
                actions.collect::<Vec<_>>().join(", "),
                targets.collect::<Vec<_>>().join("; "),
            ];
            _ = writeln!(text, " | {} |", cells.map(|cell| code_cell(&cell)).join(" | "));
        }
        rust!(#[doc = #text])
    }
}

fn row<const N: usize>(cells: [String; N]) -> String {
    cells.join("\t").trim_end_matches('\t').to_owned()
}

fn arrows(target: &Target, branch: &str) -> Vec<String> {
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

fn trigger_text(rule: &ast::Rule) -> String {
    let mut trees = rule.head.clone().into_iter();
    let keyword = trees.next().map(|keyword| keyword.to_string()).unwrap_or_default();
    format!("{keyword} {}", text_of(trees)).trim_end().to_owned()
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
        text_of(rust!(#(#pattern =)* #value))
    };
    rule.attempt.as_ref().map(text).unwrap_or_default()
}

fn failure_of(rule: &ast::Rule) -> Option<&ast::Effect> {
    rule.attempt.as_ref()?.failure.as_ref().map(|(_, effect)| effect)
}

fn target_text(target: &ast::Target) -> String {
    let names =
        |states: &[ast::Destination]| states.iter().map(|state| state.name.to_string()).collect::<Vec<_>>().join(", ");
    let main = match &target.kind {
        TargetKind::States(states) => names(states),
        TargetKind::History { is_deep, of } => format!("{}history {}", if *is_deep { "deep " } else { "" }, of.name),
        TargetKind::Revert => "revert".to_owned(),
    };
    let reenter = if target.reenter.is_some() { "reenter " } else { "" };
    let fallback =
        if target.fallback.is_empty() { String::new() } else { format!(" else {}", names(&target.fallback)) };
    format!("{reenter}{main}{fallback}")
}

/// The user's text as a code span that nothing in it can end, in a table cell that nothing in it can end.
fn code_cell(text: &str) -> String {
    if text.is_empty() {
        return String::new();
    }
    let longest = text.split(|letter| letter != '`').map(str::len).max().unwrap_or(0);
    let (fence, pad) = ("`".repeat(longest + 1), if longest > 0 { " " } else { "" });
    format!("{fence}{pad}{}{pad}{fence}", text.replace('|', "\\|"))
}
