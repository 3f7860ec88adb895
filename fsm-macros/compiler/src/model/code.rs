//! Resolves the names in one fragment.

use proc_macro2::Ident;

use super::resolve::Resolver;
use super::{Code, Declared, FieldId, Insert, sorted};
use crate::syntax::{self, Fragment, Frequency, Mention, Usage, name_of};

/// How many raises of one fragment are followed one by one. Actions that call one another twice double the number.
const MOST_RAISES: usize = 256;

const ONLY_IN_GUARDS: &str =
    "works only as a term of a guard; move this code into a rule with that guard, or keep the fact in a field";

/// What a fragment is for, which decides what it may do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Action,
    /// It may do all that an action may, and gives a value.
    Value,
    Guard,
    StartingValue,
    Time,
    /// The arguments of a `use`.
    Arguments,
}

impl Role {
    /// What to call it, if it may not wait, raise events or run actions.
    fn restricted(self) -> Option<&'static str> {
        match self {
            Self::Action | Self::Value => None,
            Self::Guard => Some("a guard"),
            Self::StartingValue => Some("a starting value"),
            Self::Time => Some("a time"),
            Self::Arguments => Some("the arguments of `use`"),
        }
    }
}

impl<'a> Resolver<'a> {
    /// `locals` are the bindings in view, which hide fields of the same name.
    pub fn code(&mut self, fragment: &'a Fragment, locals: &[Ident], role: Role) -> Option<Code<'a>> {
        self.resolve_code(fragment, locals, role, None)
    }

    /// `outermost` is the guard or action of which the whole fragment is one call.
    pub(super) fn resolve_code(
        &mut self,
        fragment: &'a Fragment,
        locals: &[Ident],
        role: Role,
        outermost: Option<Declared>,
    ) -> Option<Code<'a>> {
        let locals: Vec<String> = locals.iter().map(name_of).collect();
        if !self.check_role(fragment, role) || !self.check_habits(fragment, &locals, role) {
            return None;
        }
        let mut code =
            Code { fragment, fields: vec![], passed: vec![], context: vec![], raises: vec![], inserts: vec![] };
        let mut is_whole = true;
        for mention in &fragment.mentions {
            if let Usage::Raise(event) = &mention.usage {
                let event = self.event(event);
                is_whole &= event.is_some();
                code.raises.extend(event.map(|event| (event, mention.frequency)));
                code.inserts.push((mention.position, Insert::Raise));
            } else if let Some(callee) = outermost.filter(|_| mention.position == 0) {
                is_whole &= self.add_call(&mut code, callee, mention, role);
            } else if locals.contains(&mention.name) {
            } else if let Some(&field) = self.fields.get(&mention.name) {
                code.fields.push(field);
            } else if let Some(index) = self.context.iter().position(|parameter| *parameter == mention.name) {
                code.context.push(index);
            } else if let Some(callee) = self.inner_callee(fragment, mention, role) {
                is_whole &= self.add_call(&mut code, callee, mention, role);
            } else {
                is_whole &= !self.diagnostics.was_skipped(&mention.name);
            }
        }
        code.passed = sorted(code.passed.iter().copied().filter(|field| !code.fields.contains(field)).collect());
        code.fields = sorted([&code.fields[..], &code.passed].concat());
        code.context = sorted(code.context);
        code.inserts.sort_unstable_by_key(|&(position, _)| position);
        let is_typed = code.context.iter().all(|&index| self.has_its_type(index));
        self.raises |= !code.raises.is_empty();
        (is_whole && is_typed && self.check_hiding(&code, &locals)).then_some(code)
    }

    /// False if the type of a context parameter could not be read, and the parser put an `impl Trait` in its place.
    fn has_its_type(&self, parameter: usize) -> bool {
        let is_stand_in = matches!(self.scope.header.context[parameter].ty, syn::Type::ImplTrait(_));
        !(is_stand_in && self.diagnostics.was_skipped(&self.context[parameter]))
    }

    /// The declared guard or action that a name inside Rust stands for. Otherwise it is Rust's to resolve.
    fn inner_callee(&self, fragment: &Fragment, mention: &Mention, role: Role) -> Option<Declared> {
        let guard = self.guards.get(&mention.name).copied().map(Declared::Guard);
        let action = self.actions.get(&mention.name).copied().map(Declared::Action);
        let action = action.filter(|_| role.restricted().is_none());
        guard.or(action)?;
        let given = match &mention.usage {
            Usage::Value => 0,
            Usage::Call(arguments) => syntax::count_arguments(arguments),
            _ => return None,
        };
        if fragment.bindings().is_some_and(|bound| bound.contains(&mention.name)) {
            return None;
        }
        // In its own body, the name is that of a function which it wraps.
        let fits =
            |callee: &Declared| self.scope.parameters(*callee).len() == given && self.resolving.last() != Some(callee);
        let guard = guard.filter(fits);
        let action = action.filter(fits);
        if guard.is_some() && action.is_some() {
            let message = format!("`{}` is both a guard and an action; rename one", mention.name);
            self.diagnostics.error(mention.span, message);
        }
        guard.or(action)
    }

    /// Adds what `callee` needs and raises to `code`. Says whether the call can be made.
    fn add_call(&mut self, code: &mut Code, callee: Declared, mention: &Mention, role: Role) -> bool {
        if !self.prepare_call(callee, &mention.name, mention.span) {
            return false;
        }
        match callee {
            Declared::Guard(id) if self.scope.guards[id].tests_states && role != Role::Guard => {
                let message = format!("`{}` tests `in(…)`, which {ONLY_IN_GUARDS}", mention.name);
                self.diagnostics.error(mention.span, message);
                return false;
            }
            Declared::Guard(_) => {}
            Declared::Action(id) => {
                let Some(body) = &self.scope.actions[id].code else { return false };
                code.raises.extend(body.raises.iter().map(|&(event, own)| (event, own.max(mention.frequency))));
                if code.raises.len() > MOST_RAISES {
                    code.raises = sorted(code.raises.iter().map(|&(event, _)| (event, Frequency::Any)).collect());
                }
            }
        }
        let needs = self.scope.needs(callee);
        code.passed.extend(needs.fields());
        code.context.extend(needs.context);
        let has_arguments = matches!(mention.usage, Usage::Call(_));
        code.inserts.push((mention.position, Insert::Call { callee, has_arguments }));
        true
    }

    /// Refuses a variable that hides a field or parameter which a callee needs. Says whether there was none.
    fn check_hiding(&self, code: &Code, locals: &[String]) -> bool {
        let mut passed_by_name: Vec<&String> = Vec::new();
        for callee in code.callees() {
            let needs = self.scope.needs(callee);
            let is_named = |field: &FieldId| !code.passed.contains(field);
            passed_by_name.extend(needs.fields().filter(is_named).map(|field| &self.scope.fields[field].name));
            passed_by_name.extend(needs.context.iter().map(|&index| &self.context[index]));
        }
        // Most are a bare name, which is not worth parsing.
        let may_bind = !passed_by_name.is_empty() && !matches!(code.fragment.as_call(), Some((_, None)));
        let bound = if may_bind { code.fragment.bindings().unwrap_or_default() } else { &[] };
        let hidden = passed_by_name.into_iter().find(|name| bound.contains(name) || locals.contains(name));
        if let Some(name) = hidden {
            let span = code.fragment.names().find(|own| own.name == *name).map_or(code.fragment.span(), |own| own.span);
            let message = format!("this hides `{name}` from a guard or action that needs it; bind another name");
            self.diagnostics.error(span, message);
        }
        hidden.is_none()
    }

    /// Reports what newcomers write that Rust would explain badly. Says whether there was nothing.
    fn check_habits(&self, fragment: &Fragment, locals: &[String], role: Role) -> bool {
        let is_free = |name: &String| {
            !locals.contains(name)
                && !self.context.contains(name)
                && !self.fields.contains_key(name)
                && !self.guards.contains_key(name)
                && !self.actions.contains_key(name)
                && fragment.bindings().is_some_and(|bound| !bound.contains(name))
        };
        let habit = |mention: &Mention| match (mention.name.as_str(), &mention.usage) {
            ("dt", Usage::Value | Usage::Formatted) if is_free(&mention.name) => {
                let place = if self.scope.header.is_tree { "`run(dt) …`" } else { "`update(dt) { … }`" };
                Some((
                    mention.span,
                    format!("there is no `dt` here; the length of the frame is in scope only in {place}"),
                ))
            }
            ("raise", Usage::Call(arguments)) => {
                let first = arguments.stream().into_iter().next()?.to_string();
                let message = format!("`raise!` is a macro; write `raise!({})`", syntax::text_of(arguments.stream()));
                (self.events.contains_key(&first) && is_free(&mention.name)).then_some((mention.span, message))
            }
            _ => None,
        };
        let (span, message) = if let Some((receiver, member)) = fragment.self_member.as_deref() {
            (receiver.span(), self.no_self(member))
        } else if let Some(span) = fragment.state_test {
            (span, format!("`in(…)` {ONLY_IN_GUARDS}"))
        } else if let Some(span) = fragment.question_mark.filter(|_| role == Role::Action) {
            let fix = if self.scope.header.is_tree {
                "handle the error here, or give `Status::Failure` from a `run`"
            } else {
                "move this step into a rule's `try`, as in `on Event try EXPR => Next else error => Failed`"
            };
            (span, format!("an action or hook cannot fail, so it has no `?`; {fix}"))
        } else if let Some(found) = fragment.mentions.iter().find_map(habit) {
            found
        } else {
            return true;
        };
        self.diagnostics.error(span, message);
        false
    }

    fn no_self(&self, member: &Ident) -> String {
        let name = name_of(member);
        let fix = if self.fields.contains_key(&name) {
            format!("fields are in scope by name, as references: write `{member}` or `*{member}`")
        } else if self.context.contains(&name) {
            format!("the context is in scope by name: write `{member}`")
        } else {
            "the context, and the fields declared around this code, are in scope by name".to_owned()
        };
        format!("there is no `self` here; {fix}")
    }

    fn check_role(&self, fragment: &Fragment, role: Role) -> bool {
        let is_tree = self.scope.header.is_tree;
        let (span, message) = match (fragment.awaits, fragment.raises().next(), role.restricted()) {
            (Some(span), ..) if is_tree => (span, "a tree cannot `.await`; poll the work in a `run`".to_owned()),
            (_, Some(event), _) if is_tree => {
                (event.span(), "a tree has no events to raise; report through its context".to_owned())
            }
            (Some(span), _, Some(what)) => (span, format!("{what} cannot `.await`; wait in an action or in `try`")),
            (Some(span), ..) if self.scope.header.asyncness.is_none() => {
                let message = format!("`.await` needs an async machine: `async machine {}`", self.scope.header.name);
                self.diagnostics.error_once(span, message);
                return false;
            }
            (_, Some(event), Some(what)) => (event.span(), format!("{what} cannot raise events; do that in an action")),
            _ => return true,
        };
        self.diagnostics.error(span, message);
        false
    }
}
