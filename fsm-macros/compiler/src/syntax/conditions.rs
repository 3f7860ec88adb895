//! `#[cfg_attr(…)]`. A macro cannot evaluate a condition, so it calls itself once for each answer, and rustc keeps one.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

use super::header;
use super::options::ReadOptions;
use super::text::text_of;
use super::tokens::symbol_of;
use crate::diagnostics::Diagnostics;
use crate::limits;

/// The calls that stand in for `input`, if it has a `cfg_attr`.
pub fn split(input: &TokenStream, read_options: ReadOptions) -> Option<TokenStream> {
    // The compiler prints tokens far faster than the macro can walk them.
    input.to_string().contains("cfg_attr").then_some(())?;
    let mut conditions = Vec::new();
    rewrite(input.clone(), limits::FRAGMENT_NESTING, &mut |condition, _| {
        conditions.push(condition.clone());
        None
    });
    let first = conditions.first()?;
    let texts: std::collections::HashSet<String> = conditions.iter().cloned().map(text_of).collect();
    if texts.len() > limits::CONDITIONS {
        let message = format!("one `fsm!` call has at most {} conditions of `cfg_attr`; split it", limits::CONDITIONS);
        return Some(syn::Error::new_spanned(first, message).into_compile_error());
    }
    let text = text_of(first.clone());
    let [on, off] = [true, false].map(|holds| {
        let decided = rewrite(input.clone(), limits::FRAGMENT_NESTING, &mut |condition, attributes| {
            let kept = attributes.iter().filter(|_| holds);
            (text_of(condition.clone()) == text).then(|| quote!(#(#[#kept])*))
        });
        let runtime = runtime_path(decided.clone(), read_options);
        quote!(#runtime::__private::fsm! { #decided })
    });
    Some(quote!(#[cfg(#first)] #on #[cfg(not(#first))] #off))
}

type Replace<'r> = &'r mut dyn FnMut(&TokenStream, &[TokenStream]) -> Option<TokenStream>;

/// Replaces each `#[cfg_attr(condition, attributes…)]` for which `replace` gives tokens.
/// What nests deeper than `depth` is left for the parser to refuse.
fn rewrite(tokens: TokenStream, depth: usize, replace: Replace) -> TokenStream {
    let mut rewritten: Vec<TokenTree> = Vec::new();
    for tree in tokens {
        let follows = |symbol| symbol_of(rewritten.last()) == symbol;
        let group = match &tree {
            // The arguments of the user's macros are their own affair.
            TokenTree::Group(group) if depth > 0 && !follows('!') => group,
            _ => {
                rewritten.push(tree);
                continue;
            }
        };
        let parts = parts_of(group).filter(|_| follows('#'));
        if let Some(replaced) = parts.and_then(|parts| replace(parts.first()?, &parts[1..])) {
            rewritten.pop();
            rewritten.extend(replaced);
        } else if group.to_string().contains("cfg_attr") {
            let mut copy = Group::new(group.delimiter(), rewrite(group.stream(), depth - 1, replace));
            copy.set_span(group.span());
            rewritten.push(copy.into());
        } else {
            rewritten.push(tree);
        }
    }
    rewritten.into_iter().collect()
}

/// The condition and the attributes, if `brackets` holds a `cfg_attr`.
fn parts_of(brackets: &Group) -> Option<Vec<TokenStream>> {
    let mut trees = Vec::from_iter(brackets.stream());
    // A `$meta` of a `macro_rules!` comes in an invisible group.
    while let [TokenTree::Group(inner)] = trees.as_slice() {
        trees = Vec::from_iter(inner.stream());
    }
    let [TokenTree::Ident(name), TokenTree::Group(arguments)] = trees.as_slice() else { return None };
    (brackets.delimiter() == Delimiter::Bracket && name == "cfg_attr").then_some(())?;
    let arguments = Vec::from_iter(arguments.stream());
    let parts = arguments.split(|tree| symbol_of(Some(tree)) == ',');
    Some(parts.filter(|part| !part.is_empty()).map(|part| part.iter().cloned().collect()).collect())
}

/// Where the first declaration says that the runtime is.
fn runtime_path(input: TokenStream, read_options: ReadOptions) -> TokenStream {
    let diagnostics = Diagnostics::default();
    let mut cursor = header::declaration(&mut input.into_iter().peekable(), &diagnostics);
    let path = header::parse(&mut cursor, read_options).ok().and_then(|header| header.options.runtime);
    path.map_or_else(|| quote!(::fsm_runtime), |path| quote!(#path))
}
