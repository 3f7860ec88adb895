//! Tracks which names are in view while a declaration is resolved.

use std::collections::{BTreeMap, HashMap, HashSet};

use proc_macro2::Ident;

use super::fragments::Role;
use super::{ActionId, DeclaredAction, DeclaredGuard, EventId, Field, FieldId, GuardId, Scope, Start, StateId, Test};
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
                let code = self.code(&syntax.body, &parameter_names(&syntax.parameters), Role::Action);
                let id = self.scope.actions.push(DeclaredAction { syntax, owner, code, is_used: false });
                self.actions.insert(name_of(&syntax.name), id);
            }
        }
        let mut declared = Vec::new();
        for syntax in &definitions.guards {
            let first = self.guards.get(&name_of(&syntax.name)).map(|&id| &self.scope.guards[id].syntax.name);
            if self.is_new(first, &syntax.name, "guard") {
                let guard = DeclaredGuard { syntax, owner, condition: Formula::TRUE, context: vec![], is_used: false };
                let id = self.scope.guards.push(guard);
                self.guards.insert(name_of(&syntax.name), id);
                declared.push(id);
            }
        }
        for &id in &declared {
            let syntax = self.scope.guards[id].syntax;
            self.scope.guards[id].condition = self.condition(&syntax.body, &parameter_names(&syntax.parameters), None);
        }
        let mut finished = HashSet::new();
        for &id in &declared {
            self.gather_context(id, &mut Vec::new(), &mut finished);
        }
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

    /// Works out which context a guard needs, and breaks any cycle of guards.
    fn gather_context(&mut self, id: GuardId, callers: &mut Vec<GuardId>, finished: &mut HashSet<GuardId>) {
        if finished.contains(&id) {
            return;
        }
        let calls = self.scope.guards[id].condition.atoms().into_iter().filter_map(|test| match test {
            Test::Declared(call) => Some((call.id, call.name)),
            _ => None,
        });
        callers.push(id);
        for (callee, name) in calls.collect::<Vec<_>>() {
            if callers.contains(&callee) {
                self.diagnostics.error(name.span(), format!("guard `{name}` depends on itself; break the cycle"));
            } else if callers.len() == limits::NESTING {
                self.diagnostics.error(name.span(), format!("guards use one another at most {} deep", limits::NESTING));
            } else {
                self.gather_context(callee, callers, finished);
                continue;
            }
            self.scope.guards[id].condition = Formula::TRUE;
            break;
        }
        callers.pop();
        self.scope.guards[id].context = self.scope.context_of(&self.scope.guards[id].condition);
        finished.insert(id);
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
