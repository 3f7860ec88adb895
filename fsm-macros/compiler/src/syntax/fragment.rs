//! A piece of the user's Rust.

use std::cell::OnceCell;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr::{Binary, Cast, Closure, Range, RawAddr, Reference, Unary};
use syn::Result;

use super::pattern::bindings_in;
use super::scan::{Facts, Mention, Usage};
use super::tokens::{holds, is_group, name_of};

#[derive(Clone)]
pub struct Fragment {
    pub trees: Vec<TokenTree>,
    facts: Facts,
    bindings: Box<OnceCell<Option<Vec<String>>>>,
}

impl std::ops::Deref for Fragment {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.facts
    }
}

impl Fragment {
    pub fn new(trees: Vec<TokenTree>) -> Result<Self> {
        let facts = Facts::of(&trees)?;
        let trees = if facts.has_metavariable { trees.into_iter().map(with_precedence).collect() } else { trees };
        Ok(Self { trees, facts, bindings: Box::default() })
    }

    pub fn span(&self) -> Span {
        self.trees.first().map_or_else(Span::call_site, TokenTree::span)
    }

    /// The names that may be variables, or declared guards and actions.
    pub fn names(&self) -> impl Iterator<Item = &Mention> {
        self.mentions.iter().filter(|mention| !matches!(mention.usage, Usage::Raise(_)))
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.names().any(|mention| mention.name == name)
    }

    /// The events that it raises itself.
    pub fn raises(&self) -> impl Iterator<Item = &Ident> {
        self.mentions.iter().filter_map(|mention| match &mention.usage {
            Usage::Raise(event) => Some(event),
            _ => None,
        })
    }

    /// The names that its own patterns bind. `None` if it is not valid Rust, as while it is being typed.
    pub fn bindings(&self) -> Option<&[String]> {
        let parse = || Some(bindings_in(&mut syn::parse2(quote::quote!((#self))).ok()?).iter().map(name_of).collect());
        self.bindings.get_or_init(parse).as_deref()
    }

    /// Whether a `const fn` is sure to be able to evaluate it.
    pub fn is_plain_data(&self) -> bool {
        is_plain_data(&self.trees)
    }

    /// The name and arguments, if the whole fragment is `name` or `name(…)`.
    pub fn as_call(&self) -> Option<(&Ident, Option<&Group>)> {
        match self.trees.as_slice() {
            [TokenTree::Ident(name)] => Some((name, None)),
            [TokenTree::Ident(name), TokenTree::Group(arguments)]
                if arguments.delimiter() == Delimiter::Parenthesis =>
            {
                Some((name, Some(arguments)))
            }
            _ => None,
        }
    }
}

impl ToTokens for Fragment {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.trees.iter().cloned());
    }
}

/// Paths, arithmetic on literals, and tuples, arrays, structs and options of those.
fn is_plain_data(trees: &[TokenTree]) -> bool {
    let is_separator = |tree: &TokenTree| matches!(tree, TokenTree::Punct(punct) if ",;:".contains(punct.as_char()));
    let holds_plain_data = |group: &Group| is_plain_data(&Vec::from_iter(group.stream()));
    trees.split(is_separator).all(|value| match value {
        [] | [TokenTree::Ident(_)] => true,
        [TokenTree::Group(parts)] => holds_plain_data(parts),
        [TokenTree::Ident(name), TokenTree::Group(parts)] => {
            let is_variant = ["Some", "Ok", "Err"].iter().any(|variant| name == variant);
            let is_struct = parts.delimiter() == Delimiter::Brace && name.to_string().starts_with(char::is_uppercase);
            (is_variant || is_struct) && holds_plain_data(parts)
        }
        _ => value.iter().cloned().all(is_arithmetic),
    })
}

/// An operator on anything but literals may be overloaded, and then is not `const`.
fn is_arithmetic(tree: TokenTree) -> bool {
    match tree {
        TokenTree::Literal(_) => true,
        TokenTree::Punct(operator) => "+-*/%".contains(operator.as_char()),
        TokenTree::Group(inner) => inner.stream().into_iter().all(is_arithmetic),
        TokenTree::Ident(_) => false,
    }
}

/// Puts parentheses around a `$expr` that needs them: rustc ignores its invisible ones in what a macro returns.
fn with_precedence(tree: TokenTree) -> TokenTree {
    let TokenTree::Group(group) = &tree else { return tree };
    let is_loose = group.delimiter() == Delimiter::None
        && matches!(
            syn::parse2(group.stream()),
            Ok(Binary(_) | Cast(_) | Closure(_) | Range(_) | RawAddr(_) | Reference(_) | Unary(_))
        );
    // Rebuilding a group would lose the spans of its two delimiters.
    if !is_loose && !group.stream().into_iter().any(|inner| holds(&inner, |it| is_group(it, Delimiter::None))) {
        return tree;
    }
    let delimiter = if is_loose { Delimiter::Parenthesis } else { group.delimiter() };
    let mut copy = Group::new(delimiter, group.stream().into_iter().map(with_precedence).collect());
    copy.set_span(if is_loose { Span::call_site().located_at(group.span()) } else { group.span() });
    copy.into()
}
