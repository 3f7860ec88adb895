//! Tracks which names are in view while a declaration is resolved.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::Ident;

use super::code::Role;
use super::{
    ActionId, Declared, DeclaredAction, DeclaredGuard, EventId, Field, FieldId, GuardId, Scope, Start, StateId,
};
use crate::diagnostics::Diagnostics;
use crate::limits;
use crate::syntax::{Formula, ast, name_of};

pub struct Resolver<'a> {
    pub scope: Scope<'a>,
    pub diagnostics: &'a Diagnostics,
    // Ordered, so that suggestions are the same on every build.
    pub states: BTreeMap<String, StateId>,
    pub events: BTreeMap<String, EventId>,
    /// Whether any fragment calls `raise!`.
    pub raises: bool,
    pub(super) context: Vec<String>,
    /// What the enclosing states declare.
    pub(super) fields: HashMap<String, FieldId>,
    pub(super) guards: BTreeMap<String, GuardId>,
    pub(super) actions: BTreeMap<String, ActionId>,
    /// The declared guards and actions whose bodies are still to be resolved.
    unresolved: Vec<Declared>,
    /// Those being resolved, each for the sake of the one before.
    pub(super) resolving: Vec<Declared>,
}

impl<'a> Resolver<'a> {
    pub fn new(header: &'a ast::Header, diagnostics: &'a Diagnostics) -> Self {
        Self {
            scope: Scope::new(header),
            diagnostics,
            states: BTreeMap::new(),
            events: BTreeMap::new(),
            raises: false,
            context: header.context.iter().map(|parameter| name_of(&parameter.name)).collect(),
            fields: HashMap::new(),
            guards: BTreeMap::new(),
            actions: BTreeMap::new(),
            unresolved: Vec::new(),
            resolving: Vec::new(),
        }
    }

    /// Numbers a body's fields and brings them into view, leaving out those whose name is taken.
    pub fn declare_fields(&mut self, owner: StateId, lets: &'a [ast::Field], uses: &'a [ast::Use]) -> Vec<FieldId> {
        let lets = lets.iter().map(|field| (field, Start::Missing));
        let mut declared = Vec::new();
        for (syntax, start) in lets.chain(uses.iter().map(|nested| (&nested.field, Start::Nested))) {
            let name = name_of(&syntax.name);
            let parameter = self.context.iter().position(|parameter| *parameter == name);
            let first = parameter.map(|index| &self.scope.header.context[index].name);
            if let Some(first) = first.or(self.fields.get(&name).map(|&id| &self.scope.fields[id].syntax.name)) {
                self.diagnostics.duplicate(first.span(), syntax.name.span(), format!("`{name}`"), "rename one");
                continue;
            }
            let id = self.scope.fields.push(Field { syntax, name: name.clone(), owner, start });
            self.fields.insert(name, id);
            declared.push(id);
        }
        declared
    }

    pub fn hide_fields(&mut self, fields: &[FieldId]) {
        for &field in fields {
            self.fields.remove(&self.scope.fields[field].name);
        }
    }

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
        let parameters = parameter_names(self.scope.parameters(declared));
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

    pub fn close(&mut self, owner: StateId, fields: &[FieldId], definitions: &ast::Definitions) {
        self.hide_fields(fields);
        for name in definitions.guards.iter().map(|guard| name_of(&guard.name)) {
            if self.guards.get(&name).is_some_and(|&id| self.scope.guards[id].owner == owner) {
                self.guards.remove(&name);
            }
        }
        for name in definitions.actions.iter().map(|action| name_of(&action.name)) {
            if self.actions.get(&name).is_some_and(|&id| self.scope.actions[id].owner == owner) {
                self.actions.remove(&name);
            }
        }
    }

    pub fn finish(self) -> Scope<'a> {
        self.scope
    }

    fn is_new(&self, first: Option<&Ident>, name: &Ident, kind: &str) -> bool {
        if let Some(first) = first {
            self.diagnostics.duplicate(first.span(), name.span(), format!("{kind} `{name}`"), "rename one");
        }
        first.is_none()
    }

    pub fn state(&self, name: &Ident) -> Option<StateId> {
        if self.scope.header.is_tree {
            self.diagnostics.error(name.span(), "a tree has no states; pass what it must know in its context");
            return None;
        }
        let text = name_of(name);
        self.states.get(&text).copied().or_else(|| {
            let fix = match text.as_str() {
                "Revert" | "back" | "previous" => "to return to the previous state write `revert`".to_owned(),
                "History" | "history" => "say whose history it is, as in `history Parent`".to_owned(),
                _ => format!("declare it with `state {name};`"),
            };
            self.look_up(&self.states, "state", name, &fix)
        })
    }

    pub fn event(&self, name: &Ident) -> Option<EventId> {
        let fix = match name_of(name).as_str() {
            "done" | "failed" | "always" => format!("`{name}` is a trigger of its own, written without `on`"),
            "enter" | "exit" => format!("a hook is written `{name} {{ … }}`"),
            "update" => "a hook is written `update(dt) { … }`".to_owned(),
            other if self.guards.contains_key(other) || self.context.iter().any(|parameter| parameter == other) => {
                format!("to wait for this condition, write `when {name}`")
            }
            _ => format!("add it to `events {{ {name} }}`"),
        };
        self.look_up(&self.events, "event", name, &fix)
    }

    pub fn field(&self, name: &Ident) -> Option<FieldId> {
        self.fields.get(&name_of(name)).copied()
    }

    pub(super) fn look_up<I: Copy>(
        &self,
        names: &BTreeMap<String, I>,
        kind: &str,
        name: &Ident,
        fix: &str,
    ) -> Option<I> {
        let found = names.get(&name_of(name)).copied();
        if found.is_none() {
            self.diagnostics.unknown(kind, name, names.keys().map(String::as_str), fix);
        }
        found
    }

    /// Refuses bindings that would hide the context from the generated code. Says whether there were none.
    pub fn check_bindings(&self, bindings: &[Ident]) -> bool {
        let hiding: Vec<&Ident> = bindings.iter().filter(|name| self.context.contains(&name_of(name))).collect();
        for name in &hiding {
            self.diagnostics
                .error(name.span(), format!("this hides the context parameter `{name}`; bind another name"));
        }
        hiding.is_empty()
    }
}

fn parameter_names(parameters: &[ast::TypedPattern]) -> Vec<Ident> {
    parameters.iter().flat_map(|parameter| parameter.pattern.bindings.iter().cloned()).collect()
}
