//! Resolves one rule.

use proc_macro2::{Delimiter, Ident};
use syn::Fields;

use super::build::Builder;
use super::code::Role;
use super::{Effect, EventId, FieldId, Kind, Rule, RuleId, Signal, StateId, Test, Trigger};
use crate::diagnostics;
use crate::syntax::{Alternative, Atom, EventPattern, ast, name_of};

impl<'a> Builder<'a> {
    /// Leaves the rule out if a mistake would make its fragments fail to compile as well.
    pub(super) fn rule(&mut self, source: StateId, syntax: &'a ast::Rule) -> Option<RuleId> {
        let pattern = syntax.trigger.pattern();
        let events = pattern.map_or(Some(Vec::new()), |pattern| self.events(pattern));
        let trigger = self.trigger(source, syntax, events.as_deref().unwrap_or_default());
        let mut locals: Vec<Ident> = pattern.map(|pattern| pattern.bindings.clone()).unwrap_or_default();
        let mut is_sound = self.names.check_bindings(&locals) & self.check_place(source, syntax);

        let guard = syntax.guard.as_ref().map(|guard| {
            let may_bind =
                matches!(syntax.trigger, ast::Trigger::When | ast::Trigger::After(_) | ast::Trigger::Every(_));
            let condition = self.names.condition(guard, &locals.clone(), may_bind.then_some(&mut locals));
            let written = guard.formula.atoms().into_iter().filter(|atom| matches!(atom, Atom::Let { .. })).count();
            is_sound &= condition.atoms().into_iter().filter(|test| matches!(test, Test::Let(..))).count() == written;
            condition
        });

        let mut attempt = None;
        let mut failure = None;
        if let Some(written) = &syntax.attempt {
            attempt = self.names.code(&written.value, &locals, Role::Value);
            is_sound &= attempt.is_some() & self.check_attempt(syntax, written);
            if let Some((pattern, effect)) = &written.failure {
                is_sound &= self.names.check_bindings(&pattern.bindings);
                failure = Some(self.effect(source, effect, &[&locals[..], &pattern.bindings].concat()));
            }
            if let Some(pattern) = &written.pattern {
                is_sound &= self.names.check_bindings(&pattern.bindings);
                locals.extend(pattern.bindings.iter().cloned());
            }
        }
        let effect = self.effect(source, &syntax.effect, &locals);
        let rule = Rule { syntax, source, trigger: trigger?, events: events?, guard, attempt, effect, failure };
        is_sound.then(|| self.chart.rules.push(rule))
    }

    fn effect(&mut self, source: StateId, syntax: &'a ast::Effect, locals: &[Ident]) -> Effect<'a> {
        let actions = self.names.actions(&syntax.actions, locals);
        Effect { actions, target: syntax.target.as_ref().and_then(|target| self.target(source, target, locals)) }
    }

    fn events(&self, pattern: &EventPattern) -> Option<Vec<Option<EventId>>> {
        let events = pattern.alternatives.iter().map(|alternative| {
            let Some(name) = &alternative.event else { return Some(None) };
            let event = self.names.event(name)?;
            let fields = &self.chart.events[event].syntax.fields;
            let declared: Vec<String> = fields.iter().filter_map(|field| field.ident.as_ref().map(name_of)).collect();
            self.check_payload(name, alternative, fields, &declared).then_some(())?;
            let unknown: Vec<&Ident> =
                alternative.members.iter().filter(|member| !declared.contains(&name_of(member))).collect();
            for member in &unknown {
                let fix = format!("`{name}` has {}", diagnostics::list(&declared, "and"));
                self.diagnostics.unknown("field", member, declared.iter().map(String::as_str), &fix);
            }
            unknown.is_empty().then_some(Some(event))
        });
        // Collected twice, so that the first mistake does not hide the later ones.
        events.collect::<Vec<_>>().into_iter().collect()
    }

    /// Whether a pattern's brackets are of the kind that the event was declared with.
    fn check_payload(&self, name: &Ident, alternative: &Alternative, fields: &Fields, names: &[String]) -> bool {
        let Some(payload) = &alternative.payload else { return true };
        let is_tuple = payload.delimiter() == Delimiter::Parenthesis;
        let message = match fields {
            Fields::Unnamed(_) if is_tuple => return true,
            Fields::Named(_) if !is_tuple && !fields.is_empty() => return true,
            _ if !is_tuple && alternative.members.is_empty() => return true,
            _ if fields.is_empty() => format!("`{name}` has no payload; write `{name}` alone, and actions after `do`"),
            Fields::Unnamed(_) => format!("`{name}` has no named fields; write `{name}(…)`"),
            _ => {
                format!("`{name}` has named fields; write `{name} {{ {} }}`", names.join(", "))
            }
        };
        self.diagnostics.error(payload.span(), message);
        false
    }

    fn trigger(&mut self, source: StateId, syntax: &'a ast::Rule, events: &[Option<EventId>]) -> Option<Trigger<'a>> {
        Some(match &syntax.trigger {
            ast::Trigger::On(_) => Trigger::On,
            ast::Trigger::Ignore(_) => Trigger::Ignore,
            ast::Trigger::Defer(pattern) => self.check_deferrable(pattern, events).then_some(Trigger::Defer)?,
            ast::Trigger::When => Trigger::When,
            ast::Trigger::After(length) => Trigger::After(self.names.length(length, &[])),
            ast::Trigger::Every(length) => Trigger::Every(self.names.length(length, &[])),
            ast::Trigger::Always => Trigger::Always,
            ast::Trigger::Done(None) => Trigger::Signal(Signal::Done(source)),
            ast::Trigger::Done(Some(name)) => Trigger::Signal(Signal::Finished(self.nested(source, name)?)),
            ast::Trigger::Failed(name) => Trigger::Signal(Signal::Failed(self.nested(source, name)?)),
        })
    }

    fn nested(&self, source: StateId, name: &Ident) -> Option<FieldId> {
        let state = &self.chart.states[source];
        let uses = state.uses.iter().map(|nested| (nested.field, self.names.scope.fields[nested.field].name.as_str()));
        let found = uses.clone().find(|&(_, declared)| declared == name_of(name));
        if found.is_none() {
            let fix = format!("only the state that has `use {name}: …;` can wait for it");
            self.diagnostics.unknown("`use`", name, uses.map(|(_, name)| name), &fix);
        }
        found.map(|(field, _)| field)
    }

    fn check_deferrable(&self, pattern: &EventPattern, events: &[Option<EventId>]) -> bool {
        let mut is_deferrable = true;
        for (alternative, named) in pattern.alternatives.iter().zip(events) {
            let mut matched = self.chart.events.entries().filter(|&(id, _)| named.is_none_or(|named| named == id));
            if let Some((_, event)) = matched.find(|(_, event)| event.borrows) {
                let message = format!(
                    "`{}` borrows its payload, so it cannot be kept for later; make the payload owned",
                    event.name
                );
                self.diagnostics.error(alternative.span, message);
                is_deferrable = false;
            }
        }
        is_deferrable
    }

    fn check_place(&self, source: StateId, syntax: &ast::Rule) -> bool {
        let state = &self.chart.states[source];
        if state.kind == Kind::Final {
            let message =
                format!("a final state has no rules; move this to the parent of `{}`, or remove `final`", state.name);
            self.diagnostics.error(syntax.span, message);
        }
        state.kind != Kind::Final
    }

    fn check_attempt(&self, rule: &ast::Rule, attempt: &ast::Attempt) -> bool {
        let message = if attempt.failure.is_some() {
            return true;
        } else if !matches!(rule.trigger, ast::Trigger::On(_)) {
            "only `send` can return an error, so this `try` needs an `else`: `… else error => State`"
        } else if self.diagnostics.was_skipped("#error") {
            return false;
        } else if self.chart.header().options.error.is_none() {
            "say what happens if this fails: add `else error => State`, or `#[fsm(error = Type)]` to return it from `send`"
        } else {
            return true;
        };
        self.diagnostics.error(attempt.span, message);
        false
    }
}
