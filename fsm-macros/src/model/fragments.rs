//! Resolves the names in fragments, guards and action lists.

use std::collections::BTreeMap;

use proc_macro2::Ident;

use super::resolve::Resolver;
use super::{Action, Call, Code, Condition, FieldId, Length, Test};
use crate::syntax::{self, Atom, Formula, Fragment, ast, name_of};

/// What a fragment is for, which decides whether it may wait or raise events.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Action,
    Guard,
    StartingValue,
    Time,
    /// The arguments of a `use`.
    Arguments,
}

impl<'a> Resolver<'a> {
    /// `locals` are the bindings in view, which hide fields of the same name.
    pub fn code(&mut self, fragment: &'a Fragment, locals: &[Ident], role: Role) -> Option<Code<'a>> {
        self.check_role(fragment, role).then_some(())?;
        if let Some((receiver, member)) = fragment.self_member() {
            self.refuse_self(receiver, member);
            return None;
        }
        let is_free = |name: &str| locals.iter().all(|local| name_of(local) != name);
        // It would not compile without the declaration that was skipped.
        let is_lost = |name: &String| self.diagnostics.was_skipped(name) && is_free(name) && !self.is_declared(name);
        if fragment.mentions.iter().any(|mention| is_lost(&mention.name)) {
            return None;
        }
        let raises = fragment.raises.iter().map(|raise| Some((self.event(&raise.event)?, raise.is_certain)));
        let raises = raises.collect::<Vec<_>>().into_iter().collect::<Option<Vec<_>>>()?;
        self.raises |= !raises.is_empty();
        let mentioned = fragment.mentions.iter().filter_map(|mention| self.fields.get(&mention.name).copied());
        let mut fields: Vec<FieldId> = mentioned.filter(|&id| is_free(&self.scope.fields[id].name)).collect();
        fields.sort_unstable();
        fields.dedup();
        let is_mentioned = |&index: &usize| fragment.mentions(&self.context[index]) && is_free(&self.context[index]);
        Some(Code { fragment, fields, context: (0..self.context.len()).filter(is_mentioned).collect(), raises })
    }

    fn refuse_self(&self, receiver: &Ident, member: &Ident) {
        let name = name_of(member);
        let fix = if self.fields.contains_key(&name) {
            format!("fields are in scope by name, as references: write `{member}` or `*{member}`")
        } else if self.context.contains(&name) {
            format!("the context is in scope by name: write `{member}`")
        } else {
            "the context, and the fields declared around this code, are in scope by name".to_owned()
        };
        self.diagnostics.error(receiver.span(), format!("there is no `self` here; {fix}"));
    }

    fn is_declared(&self, name: &String) -> bool {
        // An `impl Trait` stands in for a parameter's type that could not be read.
        let is_typed = |index: usize| !matches!(self.scope.header.context[index].ty, syn::Type::ImplTrait(_));
        self.context.iter().position(|parameter| parameter == name).is_some_and(is_typed)
            || self.fields.contains_key(name)
            || self.guards.contains_key(name)
            || self.actions.contains_key(name)
    }

    fn check_role(&self, fragment: &Fragment, role: Role) -> bool {
        let what = match role {
            Role::Action => None,
            Role::Guard => Some("a guard"),
            Role::StartingValue => Some("a starting value"),
            Role::Time => Some("a time"),
            Role::Arguments => Some("the arguments of `use`"),
        };
        let is_tree = self.scope.header.is_tree;
        let (span, message) = match (fragment.awaits, fragment.raises.first(), what) {
            (Some(span), ..) if is_tree => (span, "a tree cannot `.await`; poll the work in a `run`".to_owned()),
            (_, Some(raise), _) if is_tree => {
                (raise.event.span(), "a tree has no events to raise; report through its context".to_owned())
            }
            (Some(span), _, Some(what)) => (span, format!("{what} cannot `.await`; wait in an action or in `try`")),
            (Some(span), ..) if self.scope.header.asyncness.is_none() => {
                let message = format!("`.await` needs an async machine: `async machine {}`", self.scope.header.name);
                self.diagnostics.error_once(span, message);
                return false;
            }
            (_, Some(raise), Some(what)) => {
                (raise.event.span(), format!("{what} cannot raise events; do that in an action"))
            }
            _ => return true,
        };
        self.diagnostics.error(span, message);
        false
    }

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
        let (mut in_view, before) = (locals.to_vec(), locals.len());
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
            bound.extend(in_view.drain(before..));
        }
        condition
    }

    fn test(&mut self, fragment: &'a Fragment, locals: &[Ident]) -> Option<Test<'a>> {
        let code = self.code(fragment, locals, Role::Guard)?;
        Some(match self.callee(&self.guards, "guard", fragment, locals)? {
            Callee::Declared(id, name) => {
                self.scope.guards[id].is_used = true;
                let syntax = self.scope.guards[id].syntax;
                Test::Declared(self.call(id, name, &syntax.parameters, code)?)
            }
            Callee::Function(name) => {
                self.scope.functions.push(name);
                Test::Rust(code)
            }
            Callee::Rust => Test::Rust(code),
        })
    }

    pub fn actions(&mut self, fragments: &'a [Fragment], locals: &[Ident]) -> Vec<Action<'a>> {
        fragments.iter().filter_map(|fragment| self.action(fragment, locals)).collect()
    }

    fn action(&mut self, fragment: &'a Fragment, locals: &[Ident]) -> Option<Action<'a>> {
        let code = self.code(fragment, locals, Role::Action)?;
        Some(match self.callee(&self.actions, "action", fragment, locals)? {
            Callee::Declared(id, name) => {
                self.scope.actions[id].is_used = true;
                let syntax = self.scope.actions[id].syntax;
                Action::Declared(self.call(id, name, &syntax.parameters, code)?)
            }
            Callee::Function(name) => {
                self.scope.functions.push(name);
                Action::Rust(code)
            }
            Callee::Rust => Action::Rust(code),
        })
    }

    fn callee<I: Copy>(
        &self,
        declared: &BTreeMap<String, I>,
        kind: &str,
        fragment: &'a Fragment,
        locals: &[Ident],
    ) -> Option<Callee<'a, I>> {
        let Some((name, arguments)) = fragment.as_call() else { return Some(Callee::Rust) };
        let text = name_of(name);
        if locals.iter().any(|local| name_of(local) == text) {
            return Some(Callee::Rust);
        }
        if let Some(&id) = declared.get(&text) {
            return Some(Callee::Declared(id, name));
        }
        let is_variable = self.context.contains(&text) || self.fields.contains_key(&text);
        let is_constant = !text.chars().any(char::is_lowercase) && text.chars().any(char::is_uppercase);
        if is_variable || is_constant || syntax::is_keyword(&name.to_string()) {
            return Some(Callee::Rust);
        }
        if kind == "guard" && self.events.contains_key(&text) && text.starts_with(char::is_uppercase) {
            let message =
                format!("`{name}` is an event, not a guard; a rule that waits for it starts with `on {name}`");
            self.diagnostics.error(name.span(), message);
            return None;
        }
        if arguments.is_some() {
            return Some(Callee::Function(text));
        }
        let fix = match kind {
            "guard" if self.states.contains_key(&text) => format!("to test for that state write `in({name})`"),
            "guard" => format!("declare it with `guard {name} = …;`"),
            _ => format!("declare it with `action {name} {{ … }}`, or call a function: `{name}()`"),
        };
        self.look_up(declared, kind, name, &fix).map(|id| Callee::Declared(id, name))
    }

    fn call<I>(&self, id: I, name: &'a Ident, parameters: &[ast::TypedPattern], code: Code<'a>) -> Option<Call<'a, I>> {
        let arguments = code.fragment.as_call().and_then(|(_, arguments)| arguments);
        let given = arguments.map_or(0, syntax::count_arguments);
        if given != parameters.len() {
            let names: Vec<String> = parameters.iter().map(|parameter| parameter.pattern.tokens.to_string()).collect();
            let usage = if names.is_empty() { name.to_string() } else { format!("{name}({})", names.join(", ")) };
            let plural = if parameters.len() == 1 { "" } else { "s" };
            let message = format!("`{name}` takes {} argument{plural}, not {given}; write `{usage}`", parameters.len());
            self.diagnostics.error_over(code.fragment, message);
            return None;
        }
        Some(Call { id, name, arguments, code })
    }
}

enum Callee<'a, I> {
    Declared(I, &'a Ident),
    Function(String),
    Rust,
}
