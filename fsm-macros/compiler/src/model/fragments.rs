//! Resolves guards, action lists and times.

use std::collections::BTreeMap;

use proc_macro2::Ident;

use super::code::Role;
use super::resolve::Resolver;
use super::{Action, Condition, Declared, Invocation, Length, Test};
use crate::syntax::{self, Atom, Formula, Fragment, name_of};

impl<'a> Resolver<'a> {
    pub fn length(&mut self, length: &'a syntax::Length, locals: &[Ident]) -> Length<'a> {
        let code = length.fragment().and_then(|fragment| self.code(fragment, locals, Role::Time));
        code.map_or(Length::Literal(length.units().unwrap_or(1)), Length::Expression)
    }

    /// The guard may bind with `let` only if there is a list, `bound`, to add the names to.
    pub fn condition(
        &mut self,
        guard: &'a syntax::Guard,
        locals: &[Ident],
        bound: Option<&mut Vec<Ident>>,
    ) -> Condition<'a> {
        let mut in_view = locals.to_vec();
        let may_bind = bound.is_some();
        let condition = guard.formula.map(&mut |atom| {
            let test = match atom {
                Atom::In(name) => self.state(name).map(|state| Test::In(state, name)),
                Atom::Rust(fragment) => self.test(fragment, &in_view),
                Atom::Let { span, pattern, value } => {
                    let is_conjunct =
                        |part: &Formula<Atom>| matches!(part, Formula::Atom(found) if std::ptr::eq(found, atom));
                    let message = if may_bind {
                        "`let` joins a guard only with `&&`, outside any `!`, `||` or parentheses"
                    } else {
                        "only the guard of a `when`, `after` or `every` rule can bind with `let`; use `matches!` here"
                    };
                    if !may_bind || !guard.formula.conjuncts().iter().any(is_conjunct) {
                        self.diagnostics.error(*span, message);
                        return Formula::TRUE;
                    }
                    let code =
                        self.code(value, &in_view, Role::Guard).filter(|_| self.check_bindings(&pattern.bindings));
                    in_view.extend(pattern.bindings.iter().cloned());
                    code.map(|code| Test::Let(pattern, code))
                }
            };
            test.map_or(Formula::TRUE, Formula::Atom)
        });
        if let Some(bound) = bound {
            bound.extend(in_view.drain(locals.len()..));
        }
        condition
    }

    fn test(&mut self, fragment: &'a Fragment, locals: &[Ident]) -> Option<Test<'a>> {
        match self.callee(|names| &names.guards, "guard", fragment, locals)? {
            Some((id, name)) => self.call(id, Declared::Guard(id), name, fragment, locals).map(Test::Declared),
            None => self.code(fragment, locals, Role::Guard).map(Test::Rust),
        }
    }

    pub fn actions(&mut self, fragments: &'a [Fragment], locals: &[Ident]) -> Vec<Action<'a>> {
        fragments.iter().filter_map(|fragment| self.action(fragment, locals)).collect()
    }

    fn action(&mut self, fragment: &'a Fragment, locals: &[Ident]) -> Option<Action<'a>> {
        match self.callee(|names| &names.actions, "action", fragment, locals)? {
            Some((id, name)) => self.call(id, Declared::Action(id), name, fragment, locals).map(Action::Declared),
            None => self.code(fragment, locals, Role::Action).map(Action::Rust),
        }
    }

    /// The declared guard or action that the whole fragment calls: `Some(None)` for plain Rust, `None` after a mistake.
    fn callee<I: Copy>(
        &mut self,
        declared: fn(&Self) -> &BTreeMap<String, I>,
        kind: &str,
        fragment: &'a Fragment,
        locals: &[Ident],
    ) -> Option<Option<(I, &'a Ident)>> {
        let Some((name, arguments)) = fragment.as_call() else { return Some(None) };
        let text = name_of(name);
        if locals.iter().any(|local| name_of(local) == text) {
            return Some(None);
        }
        if let Some(&id) = declared(self).get(&text) {
            return Some(Some((id, name)));
        }
        let is_variable = self.context.contains(&text) || self.fields.contains_key(&text);
        let is_constant = !text.chars().any(char::is_lowercase) && text.chars().any(char::is_uppercase);
        if is_variable || is_constant || syntax::is_keyword(&name.to_string()) {
            return Some(None);
        }
        if kind == "guard" && self.events.contains_key(&text) && text.starts_with(char::is_uppercase) {
            let message =
                format!("`{name}` is an event, not a guard; a rule that waits for it starts with `on {name}`");
            self.diagnostics.error(name.span(), message);
            return None;
        }
        if self.diagnostics.was_skipped(&text) {
            return None;
        }
        if kind == "action" && self.guards.contains_key(&text) && arguments.is_none() {
            self.diagnostics.error(name.span(), format!("`{name}` is a guard, not an action; write `if {name}`"));
            return None;
        }
        if arguments.is_some() {
            self.scope.functions.push(text);
            return Some(None);
        }
        let fix = match kind {
            "guard" if self.states.contains_key(&text) => format!("to test for that state write `in({name})`"),
            "guard" => format!("declare it with `guard {name} = …;`"),
            _ => format!("declare it with `action {name} {{ … }}`, or call a function: `{name}()`"),
        };
        self.look_up(declared(self), kind, name, |_| fix).map(|id| Some((id, name)))
    }

    fn call<I>(
        &mut self,
        id: I,
        callee: Declared,
        name: &'a Ident,
        fragment: &'a Fragment,
        locals: &[Ident],
    ) -> Option<Invocation<'a, I>> {
        let role = if matches!(callee, Declared::Guard(_)) { Role::Guard } else { Role::Action };
        let code = self.resolve_code(fragment, locals, role, Some(callee))?;
        let arguments = fragment.as_call().and_then(|(_, arguments)| arguments);
        let given = arguments.map_or(0, syntax::count_arguments);
        let parameters = self.scope.parameters(callee);
        if given != parameters.len() {
            let names: Vec<String> = parameters.iter().map(|parameter| parameter.pattern.tokens.to_string()).collect();
            let usage = if names.is_empty() { name.to_string() } else { format!("{name}({})", names.join(", ")) };
            let plural = if parameters.len() == 1 { "" } else { "s" };
            let message = format!("`{name}` takes {} argument{plural}, not {given}; write `{usage}`", parameters.len());
            self.diagnostics.error_over(fragment, message);
            return None;
        }
        Some(Invocation { id, arguments, code })
    }
}
