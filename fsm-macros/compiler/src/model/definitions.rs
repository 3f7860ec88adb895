//! Resolves the starting values, guards and actions that one body declares.

use proc_macro2::Ident;

use super::code::Role;
use super::resolve::Resolver;
use super::{Declared, DeclaredAction, DeclaredGuard, FieldId, Start, StateId};
use crate::limits;
use crate::syntax::{Formula, ast, name_of};

impl<'a> Resolver<'a> {
    /// Resolves a body's starting values, guards and actions, which stay in view until [`Self::close`].
    pub fn open(&mut self, owner: StateId, fields: &[FieldId], definitions: &'a ast::Definitions) {
        for &id in fields {
            // A starting value sees only the fields before it.
            let start = self.scope.fields[id].syntax.start.as_ref();
            if let Some(code) = start.and_then(|start| self.code(start, &[], Role::StartingValue)) {
                self.scope.fields[id].start = Start::Value(code);
            }
            self.fields.insert(self.scope.fields[id].name.clone(), id);
        }
        for syntax in &definitions.actions {
            let first = self.actions.get(&name_of(&syntax.name)).map(|&id| &self.scope.actions[id].syntax.name);
            if self.is_new(first, &syntax.name, "action") {
                let id = self.scope.actions.push(DeclaredAction { syntax, owner, code: None, is_used: false });
                self.unresolved.push(Declared::Action(id));
                self.actions.insert(name_of(&syntax.name), id);
            }
        }
        for syntax in &definitions.guards {
            let first = self.guards.get(&name_of(&syntax.name)).map(|&id| &self.scope.guards[id].syntax.name);
            if self.is_new(first, &syntax.name, "guard") {
                let guard =
                    DeclaredGuard { syntax, owner, condition: Formula::TRUE, tests_states: false, is_used: false };
                let id = self.scope.guards.push(guard);
                self.guards.insert(name_of(&syntax.name), id);
                self.unresolved.push(Declared::Guard(id));
            }
        }
        self.unresolved.reverse();
        while let Some(declared) = self.unresolved.pop() {
            self.resolve_body(declared);
        }
    }

    fn resolve_body(&mut self, declared: Declared) {
        let parameters = self.scope.parameters(declared).iter();
        let parameters: Vec<Ident> = parameters.flat_map(|own| own.pattern.bindings.iter().cloned()).collect();
        self.resolving.push(declared);
        match declared {
            Declared::Guard(id) => {
                let condition = self.condition(&self.scope.guards[id].syntax.body, &parameters, None);
                self.scope.guards[id].tests_states = self.scope.tests_states(&condition);
                self.scope.guards[id].condition = condition;
            }
            Declared::Action(id) => {
                let code = self.code(&self.scope.actions[id].syntax.body, &parameters, Role::Action);
                self.scope.actions[id].code = code;
            }
        }
        self.resolving.pop();
    }

    /// Takes note of a call, and resolves the callee so that its needs are known. Says whether that could be done.
    pub(super) fn prepare_call(&mut self, callee: Declared, name: &str, span: proc_macro2::Span) -> bool {
        let (kind, is_used) = match callee {
            Declared::Guard(id) => ("guard", &mut self.scope.guards[id].is_used),
            Declared::Action(id) => ("action", &mut self.scope.actions[id].is_used),
        };
        *is_used = true;
        if self.resolving.contains(&callee) {
            self.diagnostics.error(span, format!("{kind} `{name}` depends on itself; break the cycle"));
            return false;
        }
        let Some(place) = self.unresolved.iter().rposition(|&other| other == callee) else { return true };
        if self.resolving.len() == limits::NESTING {
            self.diagnostics.error(span, format!("{kind}s use one another at most {} deep", limits::NESTING));
            return false;
        }
        self.unresolved.remove(place);
        self.resolve_body(callee);
        true
    }

    fn is_new(&self, first: Option<&Ident>, name: &Ident, kind: &str) -> bool {
        if let Some(first) = first {
            self.diagnostics.duplicate(first.span(), name.span(), format!("{kind} `{name}`"), "rename one");
        }
        first.is_none()
    }

    pub fn close(&mut self, owner: StateId, fields: &[FieldId]) {
        self.hide_fields(fields);
        self.guards.retain(|_, id| self.scope.guards[*id].owner != owner);
        self.actions.retain(|_, id| self.scope.actions[*id].owner != owner);
    }
}
