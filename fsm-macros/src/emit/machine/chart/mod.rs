//! The declaration as rows of text, for the runtime's `Chart`.

mod delay;
mod manual;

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
            state.parent.map_or_else(|| self.wildcard_events(), |parent| parent.0.to_string()),
            if state.last == id { String::new() } else { state.last.0.to_string() },
            uses.collect::<Vec<_>>().join(", "),
            if id == ROOT { self.chart.header().attributes.doc() } else { state.syntax.attributes.doc() },
        ])
    }

    /// What `_` stands for, or nothing if no rule needs to know.
    fn wildcard_events(&self) -> String {
        if !self.chart.rules.iter().any(|rule| rule.events.contains(&None)) {
            return String::new();
        }
        self.chart.events.iter().map(|event| event.name.as_str()).collect::<Vec<_>>().join(" ")
    }

    /// The events of a rule's pattern, or the length of its timer if that is a literal.
    fn trigger_meaning(&self, rule: &Rule) -> String {
        if let Some(length) = rule.timer() {
            return delay::text(length, &self.chart.header().options.clock).unwrap_or_default();
        }
        let events = rule.events.iter().map(|event| event.map_or("_", |event| &self.chart.events[event].name));
        events.collect::<Vec<_>>().join(" ")
    }

    fn is_initial_child(&self, state: StateId) -> bool {
        self.chart.states[state].parent.is_some_and(|parent| self.chart.states[parent].initial == Some(state))
    }

    fn rule_row(&self, rule: &Rule) -> String {
        let syntax = rule.syntax;
        let trigger = syntax.trigger_text();
        let meaning = self.trigger_meaning(rule);
        let is_implied = trigger.split_once(' ').is_some_and(|(_, written)| written == meaning);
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
            if is_implied { String::new() } else { meaning },
            attempt_text(syntax),
            failure_of(syntax).map(|effect| actions_text(&effect.actions)).unwrap_or_default(),
            syntax.attributes.doc(),
        ])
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
