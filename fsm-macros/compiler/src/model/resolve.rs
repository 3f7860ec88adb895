//! Tracks which names are in view while a declaration is resolved.

use std::collections::{BTreeMap, HashMap};

use proc_macro2::Ident;

use super::{ActionId, Declared, EventId, Field, FieldId, GuardId, Scope, Start, StateId};
use crate::diagnostics::Diagnostics;
use crate::syntax::{ast, name_of};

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
    pub(super) unresolved: Vec<Declared>,
    /// The guards and actions whose bodies are being resolved now. Each is called by the one before it.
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

    pub fn state(&self, name: &Ident) -> Option<StateId> {
        if self.scope.header.is_tree {
            self.diagnostics.error(name.span(), "a tree has no states; pass what it must know in its context");
            return None;
        }
        self.look_up(&self.states, "state", name, |text| match text {
            "Revert" | "back" | "previous" => "to return to the previous state write `revert`".to_owned(),
            "History" | "history" => "say whose history it is, as in `history Parent`".to_owned(),
            _ => format!("declare it with `state {name};`"),
        })
    }

    pub fn event(&self, name: &Ident) -> Option<EventId> {
        self.look_up(&self.events, "event", name, |text| match text {
            "done" | "failed" | "always" => format!("`{name}` is a trigger of its own, written without `on`"),
            "enter" | "exit" => format!("a hook is written `{name} {{ … }}`"),
            "update" => "a hook is written `update(dt) { … }`".to_owned(),
            other if self.guards.contains_key(other) || self.context.iter().any(|parameter| parameter == other) => {
                format!("to wait for this condition, write `when {name}`")
            }
            _ => format!("add it to `events {{ {name} }}`"),
        })
    }

    pub(super) fn look_up<I: Copy>(
        &self,
        names: &BTreeMap<String, I>,
        kind: &str,
        name: &Ident,
        fix: impl FnOnce(&str) -> String,
    ) -> Option<I> {
        let text = name_of(name);
        let found = names.get(&text).copied();
        if found.is_none() {
            self.diagnostics.unknown(kind, name, names.keys().map(String::as_str), &fix(&text));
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
