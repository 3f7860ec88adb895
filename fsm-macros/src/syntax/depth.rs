//! Refuses Rust that would overflow the stack of a recursive parser.

use proc_macro2::{Span, TokenTree};
use syn::{Error, Result};

use crate::limits;

/// For types and patterns, which also nest without brackets: `&&T`, `Vec<Vec<T>>`, `a @ b @ _`.
pub fn check(trees: &[TokenTree], outer: usize) -> Result<()> {
    // The depth just inside each open `<`.
    let mut angles = Vec::new();
    let (mut depth, mut previous) = (outer, ' ');
    for tree in trees {
        let symbol = if let TokenTree::Punct(punct) = tree { punct.as_char() } else { ' ' };
        if let TokenTree::Group(group) = tree {
            refuse(group.span_open(), depth)?;
            check(&group.stream().into_iter().collect::<Vec<_>>(), depth + 1)?;
        } else if "&*<-!@".contains(symbol) {
            refuse(tree.span(), depth)?;
            depth += 1;
            angles.extend((symbol == '<').then_some(depth));
        } else if symbol == '>' && previous != '-' {
            angles.pop();
        } else if ",;|".contains(symbol) {
            depth = angles.last().copied().unwrap_or(outer);
        }
        previous = symbol;
    }
    Ok(())
}

/// Refuses to go below `depth`, if that is the limit.
pub fn refuse(span: Span, depth: usize) -> Result<()> {
    if depth < limits::FRAGMENT_NESTING {
        return Ok(());
    }
    let message =
        format!("this nests more than {} deep; move it into a function or a type alias", limits::FRAGMENT_NESTING);
    Err(Error::new(span, message))
}
