//! Splices the user's fragments into generated methods, each with just the names that it mentions in view.
//!
//! The code expects `self`, the context and, if it raises events, `raised`.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::{Carrier, Shared};
use crate::model::{
    Action, Code, Condition, Declared, FieldId, Hook, Insert, Invocation, Length, Needs, StateId, Test,
};
use crate::plan::local;
use crate::syntax::{Formula, name_of, words_of};

/// Where a machine or tree keeps its fields.
pub trait Storage {
    /// Statements that bind each name to a reference to its field. Each gets the attribute `allow`.
    fn bind(&self, fields: &[(FieldId, Ident)], access: Access, allow: &TokenStream) -> TokenStream;

    /// The expression for `in(name)`.
    fn is_in(&self, state: StateId, name: &Ident) -> TokenStream;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl ToTokens for Access {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(if *self == Self::Read { rust!(&) } else { rust!(&mut) });
    }
}

#[derive(Clone, Copy)]
pub struct Splicer<'s> {
    pub shared: &'s Shared<'s>,
    pub carrier: Carrier,
    pub storage: &'s dyn Storage,
    /// The fields that are local variables here, because a `move` took them or their state is being built.
    pub owned: &'s [(FieldId, Ident)],
}

impl Splicer<'_> {
    pub fn actions(&self, actions: &[Action]) -> TokenStream {
        actions.iter().map(|action| self.action(action)).collect()
    }

    /// A statement that runs an action.
    pub fn action(&self, action: &Action) -> TokenStream {
        let code = action.code();
        let statements = self.statements(code);
        // After a bare `process::exit(0)`, rustc would call the rest of the rule unreachable.
        let may_diverge = code.fragment.may_diverge && !code.fragment.may_return && matches!(action, Action::Rust(_));
        if may_diverge { rust!(if true { #statements }) } else { rust!({ #statements }) }
    }

    fn statements(&self, code: &Code) -> TokenStream {
        let names = self.names(code, Access::Write);
        let body = self.rewritten(code);
        let body = if code.fragment.may_return { self.bounded(code, rust!(#body;), true) } else { body };
        rust!(#names #body;)
    }

    /// The end of a block that runs a hook, whose parameters get the values of these `variables`.
    pub fn hook(&self, hook: Option<&Hook>, variables: &[&str]) -> TokenStream {
        let Some(hook) = hook else { return TokenStream::new() };
        let bindings = hook.parameters.iter().zip(variables).map(|(pattern, variable)| {
            // So that a wrong type for the parameter is reported at the parameter.
            let variable = Ident::new(variable, Span::mixed_site().located_at(syn::spanned::Spanned::span(pattern)));
            rust!(let #pattern = #variable;)
        });
        let actions = match hook.actions.as_slice() {
            [only] => self.statements(only.code()),
            actions => self.actions(actions),
        };
        bindings.chain([actions]).collect()
    }

    /// An expression that may change fields, raise events and wait.
    pub fn value(&self, code: &Code) -> TokenStream {
        block(&self.names(code, Access::Write), self.bounded(code, self.rewritten(code), true))
    }

    /// An expression for the `Interval` of a length of time.
    pub fn length(&self, length: &Length) -> TokenStream {
        match length {
            Length::Literal(units) => {
                let units = Literal::u64_unsuffixed(*units);
                rust!(_fsm::Interval::new(#units))
            }
            Length::Expression(code) => {
                let time = self.shared.time();
                let value = self.bounded(code, self.rewritten(code), false);
                block(&self.names(code, Access::Write), rust!(<#time as _fsm::Time>::interval(#value)))
            }
        }
    }

    /// An expression for a guard without `let`.
    pub fn condition(&self, condition: &Condition) -> TokenStream {
        let names = self.bind(&Needs::of_condition(condition), Access::Read, &allow_unused(tests_of(condition)));
        let formula = self.formula(condition);
        if names.is_empty() { parenthesised(condition, &formula) } else { rust!({ #names #formula }) }
    }

    /// A statement that runs `then` if the guard holds, with what its `let`s bind in view.
    /// The context parameters in `shared` are only lent to it as `&`.
    pub fn if_holds(&self, condition: &Condition, shared: &[usize], then: TokenStream) -> TokenStream {
        let patterns = condition.atoms().into_iter().filter_map(|test| match test {
            Test::Let(pattern, _) => Some(*pattern),
            _ => None,
        });
        let patterns: Vec<_> = patterns.collect();
        if patterns.is_empty() {
            let condition = self.condition(condition);
            return rust!(if #condition { #then });
        }
        let mut bindings: Vec<&Ident> = Vec::new();
        for binding in patterns.iter().flat_map(|pattern| &pattern.bindings) {
            bindings.retain(|earlier| *earlier != binding);
            bindings.push(binding);
        }
        // Let chains would need edition 2024 in the user's crate.
        let found = rust!(break 'guard _fsm::Some((#(#bindings,)*)););
        let tests = condition.conjuncts().iter().rev().fold(found, |then, part| {
            let test = self.formula(part);
            let test = if matches!(part, Formula::Atom(Test::Let(..))) { test } else { parenthesised(part, &test) };
            rust!(if #test { #then })
        });
        let tested = tests_of(condition);
        let is_tested = |binding: &&&Ident| tested.iter().any(|code| code.fragment.mentions(&name_of(binding)));
        let used = bindings.iter().filter(is_tested);
        let has_mut = patterns.iter().any(|pattern| words_of(pattern.tokens.clone()).iter().any(|word| word == "mut"));
        let mutability = has_mut.then(|| rust!(mut));
        let rebound = bindings.iter().map(|binding| rust!(#mutability #binding));
        let names = self.bind(&Needs::of_condition(condition), Access::Read, &allow_unused(tests_of(condition)));
        let shared = self.shared.plan.context.share(shared);
        // The bindings leave the guard's statement, so that its temporaries, such as a lock, are dropped first.
        rust!({
            #names
            #shared
            #[allow(unused_mut)]
            let bound = 'guard: { #tests _fsm::None };
            if let _fsm::Some(bound) = bound {
                #[allow(unused_mut)]
                let (#(#rebound,)*) = bound;
                #(let _ = &#used;)*
                #then
            }
        })
    }

    /// Statements that bring into view the context parameters and fields that `code` needs.
    pub fn names(&self, code: &Code, access: Access) -> TokenStream {
        self.bind(&Needs::of([code]), access, &allow_unused([code]))
    }

    fn bind(&self, needs: &Needs, access: Access, allow: &TokenStream) -> TokenStream {
        let stored = |fields: &[FieldId], is_passed| {
            let stored = fields.iter().filter(|&field| self.owned.iter().all(|(owned, _)| owned != field));
            Vec::from_iter(stored.map(|&field| (field, self.variable(field, is_passed))))
        };
        let context = self.shared.plan.context.bind(&needs.context, self.carrier, allow);
        let named = stored(&needs.named, false);
        let passed = stored(&needs.passed, true);
        // One pattern cannot name a field twice, and two cannot both borrow its state to change it.
        let fields = match access {
            Access::Read => {
                TokenStream::from_iter([named, passed].map(|fields| self.storage.bind(&fields, access, allow)))
            }
            Access::Write => self.storage.bind(&[named, passed].concat(), access, allow),
        };
        rust!(#context #fields)
    }

    /// The variable that refers to a field. If that is only passed on, a binding may have taken its own name.
    pub fn variable(&self, field: FieldId, is_passed: bool) -> Ident {
        let field = &self.shared.scope.fields[field];
        if is_passed { local(&format!("field_{}", field.name)) } else { field.syntax.name.clone() }
    }

    /// The arguments for what a function from `declared.rs` `needs`, where the fields in `passed` are only passed on.
    pub(super) fn pass(&self, needs: &Needs, passed: &[FieldId]) -> TokenStream {
        let fields = needs.fields().map(|field| match self.owned.iter().find(|(owned, _)| *owned == field) {
            Some((_, name)) => rust!(&mut #name),
            None => self.variable(field, passed.contains(&field)).into_token_stream(),
        });
        let context = self.shared.plan.context.arguments(&needs.context);
        rust!(#(#fields,)* #context)
    }

    /// A call of a function that takes only what `body` needs.
    pub(super) fn call(&self, function: &Ident, body: &Code) -> TokenStream {
        let needs = Needs::of([body]);
        let passing = Needs { named: Vec::new(), passed: body.fields.clone(), context: body.context.clone() };
        let arguments = self.pass(&needs, &body.fields);
        block(&self.bind(&passing, Access::Write, &TokenStream::new()), rust!(Self::#function(#arguments)))
    }

    pub(super) fn formula(&self, condition: &Condition) -> TokenStream {
        let operand = |part: &Condition| {
            let tokens = self.formula(part);
            let is_simple = match part {
                Formula::Atom(Test::Rust(code)) => !starts_like_statement(code),
                Formula::Atom(_) | Formula::Not(_) => true,
                Formula::All(_) | Formula::Any(_) => false,
            };
            if is_simple { tokens } else { parenthesised(part, &tokens) }
        };
        match condition {
            Formula::All(parts) if parts.is_empty() => rust!(true),
            Formula::All(parts) => {
                let parts = parts.iter().map(operand);
                rust!(#(#parts)&&*)
            }
            Formula::Any(parts) => {
                let parts = parts.iter().map(operand);
                rust!(#(#parts)||*)
            }
            Formula::Not(inner) => {
                let operand = parenthesised(inner, &self.formula(inner));
                rust_at!(place_of(inner), !#operand)
            }
            Formula::Atom(Test::In(state, name)) => self.storage.is_in(*state, name),
            Formula::Atom(Test::Declared(Invocation { code, .. }) | Test::Rust(code)) => {
                self.bounded(code, self.rewritten(code), false)
            }
            Formula::Atom(Test::Let(pattern, code)) => {
                let value = self.bounded(code, self.rewritten(code), false);
                rust!(let #pattern = #value)
            }
        }
    }

    /// Keeps a `return` in `code` from ending more than `body`.
    fn bounded(&self, code: &Code, body: TokenStream, may_wait: bool) -> TokenStream {
        if !code.fragment.may_return {
            return body;
        }
        // With a second pair, rustc would tell the user to remove their braces.
        let is_block = matches!(&body.clone().into_iter().collect::<Vec<_>>()[..], [TokenTree::Group(only)] if only.delimiter() == Delimiter::Brace);
        let block = if is_block { body } else { rust!({ #body }) };
        match may_wait && self.shared.scope.header.asyncness.is_some() {
            true => rust_at!(code.fragment.span(), async #block.await),
            false => rust_at!(code.fragment.span(), _fsm::fragment(|| #block)),
        }
    }

    /// The fragment's tokens, with each `raise!` and each call of a declared guard or action written out.
    pub fn rewritten(&self, code: &Code) -> TokenStream {
        let tokens = code.fragment.to_token_stream();
        if code.inserts.is_empty() { tokens } else { self.rewrite(code, tokens, &mut 0) }
    }

    /// `position` counts the identifiers so far.
    fn rewrite(&self, code: &Code, tokens: TokenStream, position: &mut usize) -> TokenStream {
        let mut trees = tokens.into_iter();
        let mut rewritten = TokenStream::new();
        while let Some(tree) = trees.next() {
            let name = match tree {
                TokenTree::Ident(name) => name,
                TokenTree::Group(group) => {
                    let mut copy = Group::new(group.delimiter(), self.rewrite(code, group.stream(), position));
                    copy.set_span(group.span());
                    copy.to_tokens(&mut rewritten);
                    continue;
                }
                other => {
                    other.to_tokens(&mut rewritten);
                    continue;
                }
            };
            let insert = code.inserts.binary_search_by_key(position, |&(position, _)| position);
            *position += 1;
            let mut arguments = |skipped| match trees.nth(skipped) {
                Some(TokenTree::Group(group)) => self.rewrite(code, group.stream(), position),
                _ => TokenStream::new(),
            };
            rewritten.extend(match insert.map(|index| code.inserts[index].1) {
                Ok(Insert::Raise) => self.raise(&name, &arguments(1)),
                Ok(Insert::Call { callee, has_arguments }) => {
                    let arguments = if has_arguments { with_comma(arguments(0)) } else { TokenStream::new() };
                    self.declared_call(code, callee, &name, &arguments)
                }
                Err(_) => name.into_token_stream(),
            });
        }
        rewritten
    }

    fn raise(&self, keyword: &Ident, variant: &TokenStream) -> TokenStream {
        let set = self.shared.queue.as_ref().map(|queue| called(&queue.event, keyword));
        let path = quote::quote_spanned!(keyword.span()=> #set::);
        rust_at!(keyword.span(), raised.raise(#path #variant))
    }

    fn declared_call(&self, caller: &Code, callee: Declared, name: &Ident, arguments: &TokenStream) -> TokenStream {
        let scope = self.shared.scope;
        let needs = self.pass(&scope.needs(callee), &caller.passed);
        match callee {
            Declared::Guard(id) => {
                let function = called(&self.shared.plan.guards[id], name);
                let machine = scope.guards[id].tests_states.then(|| rust!(self,));
                rust_at!(name.span(), Self::#function(#machine #arguments #needs))
            }
            Declared::Action(id) => {
                let function = called(&self.shared.plan.actions[id], name);
                let wait = self.shared.wait();
                let raised = scope.actions[id].code.iter().any(raises).then(|| rust!(raised));
                rust_at!(name.span(), Self::#function(#arguments #needs #raised) #wait)
            }
        }
    }
}

pub(super) fn tests_of<'c>(condition: &'c Condition) -> Vec<&'c Code<'c>> {
    condition.atoms().into_iter().filter_map(Test::code).collect()
}

/// The attribute for the names that these fragments mention, if one might not be used after all.
pub(super) fn allow_unused<'c>(fragments: impl IntoIterator<Item = &'c Code<'c>>) -> TokenStream {
    let may_hide = fragments.into_iter().any(|code| code.fragment.may_hide_names);
    if may_hide { rust!(#[allow(unused_variables)]) } else { TokenStream::new() }
}

pub(super) fn raises(code: &Code) -> bool {
    !code.raises.is_empty()
}

/// A function's name at the user's call, so that errors point there and an editor can jump to the declaration.
fn called(function: &Ident, written: &Ident) -> Ident {
    Ident::new(&function.to_string(), written.span())
}

/// Where a condition starts.
fn place_of(condition: &Condition) -> Span {
    match condition {
        Formula::All(parts) | Formula::Any(parts) => parts.first().map_or_else(Span::call_site, place_of),
        Formula::Not(inner) => place_of(inner),
        Formula::Atom(Test::In(_, name)) => name.span(),
        Formula::Atom(Test::Declared(Invocation { code, .. }) | Test::Rust(code) | Test::Let(_, code)) => {
            code.fragment.span()
        }
    }
}

/// rustc takes parentheses for part of the expression, and would show its errors wherever they are.
fn parenthesised(condition: &Condition, tokens: &TokenStream) -> TokenStream {
    rust_at!(place_of(condition), (#tokens))
}

fn block(statements: &TokenStream, value: TokenStream) -> TokenStream {
    if statements.is_empty() { value } else { rust!({ #statements #value }) }
}

/// Whether Rust would end a statement after it, were an operator to follow.
fn starts_like_statement(code: &Code) -> bool {
    match code.fragment.trees.first() {
        Some(TokenTree::Group(group)) => group.delimiter() != Delimiter::Parenthesis,
        Some(TokenTree::Ident(word)) => ["if", "match", "loop", "const", "unsafe"].iter().any(|start| word == start),
        _ => false,
    }
}

/// A list of arguments that more can follow.
pub fn with_comma(arguments: TokenStream) -> TokenStream {
    let last = arguments.clone().into_iter().last();
    let is_closed = last.is_none_or(|last| matches!(last, TokenTree::Punct(comma) if comma.as_char() == ','));
    if is_closed { arguments } else { rust!(#arguments,) }
}
