//! Refuses Rust that would overflow the stack of a recursive parser.

use proc_macro2::{Span, TokenTree};
use syn::{Error, Result};

use super::keywords::is_keyword;
use super::tokens::symbol_of;
use crate::limits;

/// Refuses a type or pattern that nests too deep, with brackets or without: `&&T`, `Vec<Vec<T>>`, `a @ b @ _`.
pub fn check(trees: &[TokenTree], outer: usize) -> Result<()> {
    // The depth just inside each open `<`.
    let mut angles = Vec::new();
    let mut depth = outer;
    let mut previous = ' ';
    for (index, tree) in trees.iter().enumerate() {
        let symbol = symbol_of(Some(tree));
        let is_alternative = symbol == '|' && previous == ' ' && symbol_of(trees.get(index + 1)) != '|';
        match tree {
            TokenTree::Group(group) => {
                refuse(group.span_open(), depth, limits::NESTING)?;
                check(&group.stream().into_iter().collect::<Vec<_>>(), depth + 1)?;
            }
            TokenTree::Ident(word) if !is_keyword(&word.to_string()) => {}
            TokenTree::Literal(_) => {}
            _ if ":#'".contains(symbol) => {}
            _ if symbol == '>' && previous != '-' => depth = angles.pop().map_or(depth, |inside| inside - 1),
            _ if ",;".contains(symbol) || is_alternative => depth = angles.last().copied().unwrap_or(outer),
            _ => {
                refuse(tree.span(), depth, limits::NESTING)?;
                depth += 1;
                angles.extend((symbol == '<').then_some(depth));
            }
        }
        previous = symbol;
    }
    Ok(())
}

/// Fails if `depth` has reached the `limit`.
pub fn refuse(span: Span, depth: usize, limit: usize) -> Result<()> {
    if depth < limit {
        return Ok(());
    }
    Err(Error::new(span, format!("this nests more than {limit} deep; move it into a function or a type alias")))
}
