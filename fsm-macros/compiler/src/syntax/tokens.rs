//! Small questions about tokens.

use proc_macro2::{Delimiter, Ident, Spacing, TokenTree};

/// An identifier's text, without `r#`.
pub fn name_of(ident: &Ident) -> String {
    let text = ident.to_string();
    if let Some(name) = text.strip_prefix("r#") { name.to_owned() } else { text }
}

/// The character of a punctuation token, or else a space.
pub fn symbol_of(tree: Option<&TokenTree>) -> char {
    if let Some(TokenTree::Punct(punct)) = tree { punct.as_char() } else { ' ' }
}

pub fn is_group(tree: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(tree, TokenTree::Group(group) if group.delimiter() == delimiter)
}

/// Whether the operator `symbol` is at `start`. The parser asks this constantly and unoptimised, hence the bare loop.
pub fn is_punct(trees: &[TokenTree], start: usize, symbol: &str) -> bool {
    let mut index = start;
    let mut wanted = symbol.as_bytes();
    while let [first, rest @ ..] = wanted {
        if index >= trees.len() {
            return false;
        }
        let TokenTree::Punct(punct) = &trees[index] else { return false };
        if punct.as_char() != *first as char || !rest.is_empty() && punct.spacing() == Spacing::Alone {
            return false;
        }
        index += 1;
        wanted = rest;
    }
    true
}

/// Whether `tree`, or a token at any depth in it, is `wanted`.
pub fn holds(tree: &TokenTree, wanted: fn(&TokenTree) -> bool) -> bool {
    wanted(tree)
        || matches!(tree, TokenTree::Group(group) if group.stream().into_iter().any(|inner| holds(&inner, wanted)))
}

/// Every identifier and lifetime in `tokens`, at any depth.
pub fn words_of(tokens: proc_macro2::TokenStream) -> Vec<String> {
    let mut words = Vec::new();
    let mut is_lifetime = false;
    let mut pending = vec![tokens.into_iter()];
    while let Some(trees) = pending.last_mut() {
        let Some(tree) = trees.next() else {
            pending.pop();
            continue;
        };
        match &tree {
            TokenTree::Ident(ident) => words.push(if is_lifetime { format!("'{ident}") } else { ident.to_string() }),
            TokenTree::Group(group) => pending.push(group.stream().into_iter()),
            _ => {}
        }
        is_lifetime = symbol_of(Some(&tree)) == '\'';
    }
    words
}
