//! Splices the user's fragments into generated methods, each with just the names that it mentions in view.
//!
//! The code expects `self`, `context` and, if it raises events, `raised`.

use proc_macro2::{Delimiter, Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::ToTokens;

use super::{Shared, local};
use crate::model::{Action, Call, Code, Condition, FieldId, Length, StateId, Test};
use crate::syntax::{Formula, macro_arguments};

/// Where a machine or tree keeps its fields.
pub trait Storage {
    /// Statements that bind each name to a reference to its field.
    fn bind(&self, fields: &[(FieldId, Ident)], access: Access) -> TokenStream;

    /// The expression for `in(name)`.
    fn is_in(&self, state: StateId, name: &Ident) -> TokenStream;
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

#[derive(Clone, Copy)]
pub struct Splicer<'s, 'a> {
    pub shared: &'s Shared<'s, 'a>,
    pub storage: &'s dyn Storage,
    /// The fields that are local variables here, because a `move` took them or their state is being built.
    pub owned: &'s [(FieldId, Ident)],
}

impl Splicer<'_, '_> {
    /// Statements that run the actions in order.
    pub fn actions(&self, actions: &[Action]) -> TokenStream {
        let run = |action: &Action| match action {
            Action::Declared(call) => self.declared_action(call),
            Action::Rust(code) => {
                let (names, body) = (self.names(code, Access::Write), self.rewritten(code));
                let body = self.bounded(code, rust!(#body;), true);
                let end = code.fragment.may_return.then(|| rust!(;));
                // After a bare `process::exit(0)`, rustc would call the rest of the rule unreachable.
                let maybe = (code.fragment.may_diverge && end.is_none()).then(|| rust!(if true));
                rust!(#maybe { #names #body #end })
            }
        };
        actions.iter().map(run).collect()
    }

    /// An expression that may change fields, raise events and wait.
    pub fn value(&self, code: &Code) -> TokenStream {
        block(&self.names(code, Access::Write), self.bounded(code, self.rewritten(code), true))
    }

    /// An expression for the `Span` of a length of time.
    pub fn length(&self, length: &Length) -> TokenStream {
        match length {
            Length::Literal(units) => {
                let units = Literal::u64_unsuffixed(*units);
                rust!(_fsm::Span::new(#units))
            }
            Length::Expression(code) => {
                let (time, value) = (self.shared.time(), self.bounded(code, self.rewritten(code), false));
                block(&self.names(code, Access::Write), rust!(<#time as _fsm::Time>::span(#value)))
            }
        }
    }

    /// An expression for a guard without `let`.
    pub fn condition(&self, condition: &Condition) -> TokenStream {
        let context = self.shared.context.bind(&self.shared.scope.context_of(condition));
        let (fields, formula) = (self.guard_fields(condition), self.formula(condition));
        if context.is_empty() && fields.is_empty() {
            parenthesised(condition, &formula)
        } else {
            rust!({ #context #fields #formula })
        }
    }

    /// A statement that runs `then` if the guard holds, with what its `let`s bind in view.
    pub fn if_holds(&self, condition: &Condition, then: TokenStream) -> TokenStream {
        let binds = |part: &Condition| matches!(part, Formula::Atom(Test::Let(..)));
        if !condition.conjuncts().iter().any(binds) {
            let condition = self.condition(condition);
            return rust!(if #condition { #then });
        }
        // Let chains would need edition 2024 in the user's crate.
        let nested = condition.conjuncts().iter().rev().fold(then, |then, part| {
            let test = self.formula(part);
            let test = if binds(part) { test } else { parenthesised(part, &test) };
            rust!(if #test { #then })
        });
        let context = self.shared.context.bind(&self.shared.scope.context_of(condition));
        let fields = self.guard_fields(condition);
        rust!({ #context #fields #nested })
    }

    /// Statements that bring into view the context parameters and fields that `code` mentions.
    pub fn names(&self, code: &Code, access: Access) -> TokenStream {
        let context = self.shared.context.bind(&code.context);
        let fields = self.storage.bind(&self.stored(code.fields.iter().copied()), access);
        rust!(#context #fields)
    }

    /// A call of a function from `declared.rs` whose `body` needs fields and context, after the user's `arguments`.
    pub(super) fn call(&self, function: &Ident, arguments: Option<(&Code, TokenStream)>, body: &Code) -> TokenStream {
        let (written, arguments) = arguments.unzip();
        let (mut context, mut fields) = (body.context.clone(), Vec::new());
        if let Some(written) = written {
            context.extend(written.context.iter().filter(|index| !body.context.contains(index)));
            fields = self.stored(written.fields.iter().copied());
        }
        let passed = body.fields.iter().map(|&field| {
            if let Some((_, name)) = self.owned.iter().find(|(owned, _)| *owned == field) {
                return rust!(&mut #name);
            }
            // A binding of the rule may hide the field's own name here.
            let place = fields.iter().position(|(bound, _)| *bound == field).unwrap_or_else(|| {
                fields.push((field, local(&format!("field_{}", self.shared.scope.fields[field].name))));
                fields.len() - 1
            });
            fields[place].1.to_token_stream()
        });
        let passed: Vec<TokenStream> = passed.collect();
        let (context, fields) = (self.shared.context.bind(&context), self.storage.bind(&fields, Access::Write));
        let (needed, raised) = (self.shared.context.arguments(&body.context), raises(body).then(|| rust!(raised)));
        block(&rust!(#context #fields), rust!(Self::#function(#arguments #(#passed,)* #needed #raised)))
    }

    fn declared_action(&self, call: &Call<crate::model::ActionId>) -> TokenStream {
        let Some(body) = &self.shared.scope.actions[call.id].code else { return TokenStream::new() };
        let function = called(&self.shared.actions[call.id], call.name);
        let run = self.call(&function, Some((&call.code, self.arguments(call))), body);
        let wait = self.shared.wait();
        let run = self.bounded(&call.code, rust!(#run #wait), true);
        rust!(#run;)
    }

    /// The arguments of a call, each followed by a comma.
    fn arguments<I>(&self, call: &Call<I>) -> TokenStream {
        let written = call.arguments.map(Group::stream).unwrap_or_default();
        with_comma(if raises(&call.code) { self.with_raises(written) } else { written })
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
            Formula::Atom(Test::Declared(call)) => {
                let (function, arguments) = (called(&self.shared.guards[call.id], call.name), self.arguments(call));
                let context = self.shared.context.arguments(&self.shared.scope.guards[call.id].context);
                self.bounded(&call.code, rust!(self.#function(#arguments #context)), false)
            }
            Formula::Atom(Test::Rust(code)) => self.bounded(code, self.rewritten(code), false),
            Formula::Atom(Test::Let(pattern, code)) => {
                let value = self.bounded(code, self.rewritten(code), false);
                rust!(let #pattern = #value)
            }
        }
    }

    pub(super) fn guard_fields(&self, condition: &Condition) -> TokenStream {
        let mentioned = condition.atoms().into_iter().filter_map(Test::code).flat_map(|code| &code.fields);
        let mut fields: Vec<FieldId> = mentioned.copied().collect();
        fields.sort_unstable();
        fields.dedup();
        self.storage.bind(&self.stored(fields.into_iter()), Access::Read)
    }

    /// Those of `fields` that are not local variables, with the user's names.
    fn stored(&self, fields: impl Iterator<Item = FieldId>) -> Vec<(FieldId, Ident)> {
        let stored = fields.filter(|field| self.owned.iter().all(|(owned, _)| owned != field));
        stored.map(|field| (field, self.shared.scope.fields[field].syntax.name.clone())).collect()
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

    /// The fragment's tokens, with each `raise!` written out.
    pub fn rewritten(&self, code: &Code) -> TokenStream {
        let tokens = code.fragment.to_token_stream();
        if raises(code) { self.with_raises(tokens) } else { tokens }
    }

    fn with_raises(&self, tokens: TokenStream) -> TokenStream {
        let Some(queue) = &self.shared.queue else { return tokens };
        let (trees, event): (Vec<TokenTree>, _) = (tokens.into_iter().collect(), &queue.event);
        let (mut rest, mut rewritten) = (trees.as_slice(), TokenStream::new());
        while let [tree, tail @ ..] = rest {
            match (tree, macro_arguments(rest)) {
                (TokenTree::Ident(name), Some(arguments)) if name == "raise" => {
                    let variant = self.with_raises(arguments.stream());
                    let set = called(event, name);
                    let path = quote::quote_spanned!(name.span()=> #set::);
                    rewritten.extend(rust_at!(name.span(), raised.raise(#path #variant)));
                    rest = &rest[3..];
                    continue;
                }
                (TokenTree::Group(group), _) => {
                    let mut copy = Group::new(group.delimiter(), self.with_raises(group.stream()));
                    copy.set_span(group.span());
                    copy.to_tokens(&mut rewritten);
                }
                _ => tree.to_tokens(&mut rewritten),
            }
            rest = tail;
        }
        rewritten
    }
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
        Formula::Atom(Test::Declared(Call { code, .. }) | Test::Rust(code) | Test::Let(_, code)) => {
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
