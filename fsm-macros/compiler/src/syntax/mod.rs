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
mod keywords;
mod mistakes;
mod options;
mod pattern;
mod rule;
pub mod saving;
mod scan;
mod state;
mod target;
mod text;
mod time;
mod tokens;
pub mod tree;

use std::collections::HashMap;

use proc_macro2::{Delimiter, TokenStream};

pub use self::attributes::Attributes;
use self::cursor::Cursor;
pub use self::expression::count_arguments;
pub use self::fragment::Fragment;
pub use self::guard::{Atom, Formula, Guard};
pub use self::keywords::is_keyword;
pub use self::options::{Flag, Level, Lint, Options, ReadOptions, Spanned};
pub use self::pattern::{Alternative, EventPattern, Pattern, is_binding};
pub use self::scan::{Frequency, Mention, Usage};
pub use self::text::text_of;
pub use self::time::{Clock, Length};
pub use self::tokens::{name_of, words_of};
use crate::diagnostics::Diagnostics;

/// Reads every declaration in one invocation. Each comes with its own mistakes, and is `None` if nothing can be saved.
pub fn parse(input: TokenStream, read_options: ReadOptions) -> Vec<(Option<ast::Item>, Diagnostics)> {
    let mut items = Vec::new();
    let mut trees = input.into_iter().peekable();
    let mut names = HashMap::new();
    let mut was_lost = false;
    while trees.peek().is_some() {
        let diagnostics = Diagnostics::default();
        let mut cursor = header::declaration(&mut trees, &diagnostics);
        // What follows a body that closed too early, or never opened, is more of the same mistake.
        if was_lost && keywords::is_item_keyword(cursor.word(0)) {
            continue;
        }
        let item = diagnostics.keep(item(&mut cursor, read_options));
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

fn item(cursor: &mut Cursor, read_options: ReadOptions) -> syn::Result<ast::Item> {
    let header = header::parse(cursor, read_options)?;
    let keyword = if header.is_tree { "tree" } else { "machine" };
    let body = cursor.group(Delimiter::Brace, &format!("the {keyword}'s body in braces"))?;
    if !cursor.is_empty() {
        cursor.diagnostics.report(cursor.expected("the next declaration"));
    }
    Ok(match header.is_tree {
        true => ast::Item::Tree(Box::new(tree::parse(header, cursor.inside(&body)))),
        false => ast::Item::Machine(Box::new(state::machine(header, cursor.inside(&body))?)),
    })
}
