//! Tokens to a syntax tree, recovering from mistakes. Rust fragments stay as tokens, with their spans.

pub mod ast;
mod attributes;
pub mod conditions;
mod cursor;
mod definitions;
mod depth;
mod events;
mod expression;
mod fragment;
mod guard;
mod header;
mod mistakes;
mod options;
mod pattern;
mod rule;
pub mod saving;
mod scan;
mod state;
mod text;
mod time;
pub mod tree;

use std::collections::HashMap;

use proc_macro2::{Delimiter, Span, TokenStream};

pub use self::attributes::Attributes;
use self::cursor::Cursor;
pub use self::cursor::is_keyword;
pub use self::expression::count_arguments;
pub use self::fragment::{Fragment, name_of};
pub use self::guard::{Atom, Formula, Guard};
pub use self::options::{Clock, Level, Lint};
pub use self::pattern::{Alternative, EventPattern, Pattern, is_binding};
pub use self::scan::{Frequency, Mention, Usage};
pub use self::text::{text_of, words_of};
pub use self::time::Length;
use crate::diagnostics::Diagnostics;

/// Reads every declaration in one invocation. Each comes with its own mistakes, and is `None` if nothing can be saved.
pub fn parse(input: TokenStream) -> Vec<(Option<ast::Item>, Diagnostics)> {
    let mut items = Vec::new();
    let mut trees = input.into_iter().peekable();
    let (mut names, mut was_lost) = (HashMap::new(), false);
    while trees.peek().is_some() {
        let diagnostics = Diagnostics::default();
        let mut cursor = Cursor::new(declaration(&mut trees), Span::call_site(), &diagnostics);
        // What follows a body that closed too early, or never opened, is more of the same mistake.
        if was_lost && is_item_keyword(cursor.word(0)) {
            continue;
        }
        let item = diagnostics.keep(item(&mut cursor));
        was_lost = item.is_none();
        let item = item.filter(|item| {
            let name = &item.header().name;
            let first = names.insert(name_of(name), name.span());
            first
                .inspect(|&first| diagnostics.duplicate(first, name.span(), format!("`{name}`"), "rename one"))
                .is_none()
        });
        items.push((item, diagnostics));
    }
    items
}

/// Where the first declaration says that the runtime is.
fn runtime_path(input: TokenStream) -> TokenStream {
    let diagnostics = Diagnostics::default();
    let mut cursor = Cursor::new(declaration(&mut input.into_iter().peekable()), Span::call_site(), &diagnostics);
    let path = header::parse(&mut cursor).ok().and_then(|(header, _)| header.options.runtime);
    path.map_or_else(|| quote::quote!(::fsm_runtime), quote::ToTokens::into_token_stream)
}

/// The tokens up to the end of the next body: the first block that is not a const argument. Without one, up to `;`.
fn declaration(trees: &mut std::iter::Peekable<proc_macro2::token_stream::IntoIter>) -> Vec<proc_macro2::TokenTree> {
    use proc_macro2::TokenTree::{Group, Punct};
    let mut taken = Vec::new();
    while let Some(tree) = trees.next() {
        let is_block = matches!(&tree, Group(group) if group.delimiter() == Delimiter::Brace);
        let is_end = matches!(&tree, Punct(punct) if punct.as_char() == ';');
        taken.push(tree);
        if is_end {
            break;
        }
        if is_block && !matches!(trees.peek(), Some(Punct(next)) if ">,".contains(next.as_char())) {
            trees.next_if(|next| matches!(next, Punct(next) if next.as_char() == ';'));
            break;
        }
    }
    taken
}

fn item(cursor: &mut Cursor) -> syn::Result<ast::Item> {
    let (header, keyword) = header::parse(cursor)?;
    let body = cursor.group(Delimiter::Brace, &format!("the {keyword}'s body in braces"))?;
    if !cursor.is_empty() {
        cursor.diagnostics.report(cursor.expected("the next declaration"));
    }
    Ok(match header.is_tree {
        true => ast::Item::Tree(Box::new(tree::parse(header, cursor.inside(&body)))),
        false => ast::Item::Machine(Box::new(state::machine(header, cursor.inside(&body))?)),
    })
}

fn is_item_keyword(word: &str) -> bool {
    state::KEYWORDS.contains(&word) || rule::KEYWORDS.contains(&word) || ast::Definitions::KEYWORDS.contains(&word)
}
