//! The line that opens a machine or tree.

use std::iter::Peekable;

use proc_macro2::token_stream::IntoIter;
use proc_macro2::{Delimiter, Ident, Span, TokenTree};
use syn::parse::Parse;
use syn::{Generics, Result, Type, VisRestricted, Visibility, WhereClause};

use super::attributes::Attributes;
use super::cursor::Cursor;
use super::keywords::is_item_keyword;
use super::options::{Options, ReadOptions};
use super::tokens::{is_group, symbol_of};
use crate::diagnostics::{self, Diagnostics};

const KEYWORDS: [&str; 2] = ["machine", "tree"];
const RUST_ITEMS: [&str; 10] = ["const", "enum", "fn", "impl", "mod", "static", "struct", "trait", "type", "use"];

/// Everything before the body of a machine or tree.
pub struct Header {
    pub attributes: Attributes,
    pub options: Options,
    pub visibility: Visibility,
    pub asyncness: Option<Span>,
    pub is_tree: bool,
    pub name: Ident,
    pub generics: Generics,
    pub context: Vec<Parameter>,
}

pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
}

/// Reads up to the body.
pub fn parse(cursor: &mut Cursor, read_options: ReadOptions) -> Result<Header> {
    let (attributes, written) = Attributes::parse_with_options(cursor);
    let options = read_options(written, cursor.diagnostics);
    let visibility = visibility(cursor)?;
    let asyncness = cursor.eat_word("async");
    let keyword = keyword(cursor)?;
    let name = cursor.name(&format!("the {keyword}'s name"))?;
    let mut generics = generics(cursor)?;
    let context = match cursor.eat_group(Delimiter::Parenthesis) {
        Some(group) => context(cursor.inside(&group)),
        None => Vec::new(),
    };
    if cursor.word(0) == "where" {
        let length = cursor.type_length(|ahead| cursor.is_group(ahead, Delimiter::Brace));
        generics.where_clause = Some(cursor.rust(length, "a `where` clause", WhereClause::parse)?);
    }
    let stray = cursor.type_length(|ahead| cursor.is_group(ahead, Delimiter::Brace));
    if stray > 0 && cursor.is_group(stray, Delimiter::Brace) {
        cursor.diagnostics.report(cursor.expected("the context in parentheses, or the body in braces"));
        let start = cursor.position();
        cursor.skip(stray);
        cursor.note_skipped(start);
    }
    let is_tree = keyword == "tree";
    Ok(Header { attributes, options, visibility, asyncness, is_tree, name, generics, context })
}

pub fn generics(cursor: &mut Cursor) -> Result<Generics> {
    if cursor.is_punct(0, "<") {
        cursor.rust(cursor.angle_length(0), "generic parameters", Generics::parse)
    } else {
        Ok(Generics::default())
    }
}

fn visibility(cursor: &mut Cursor) -> Result<Visibility> {
    let length = match cursor.peek(0) {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::None => 1,
        _ if cursor.word(0) == "pub" => 1 + usize::from(cursor.is_group(1, Delimiter::Parenthesis)),
        _ => return Ok(Visibility::Inherited),
    };
    let mut visibility = cursor.rust(length, "a visibility", Visibility::parse)?;
    // Many generated items start with this `pub`. With the user's own span, lints would take them for the user's code.
    if let Visibility::Public(word) | Visibility::Restricted(VisRestricted { pub_token: word, .. }) = &mut visibility {
        word.span = Span::mixed_site().located_at(word.span);
    }
    Ok(visibility)
}

fn keyword(cursor: &mut Cursor) -> Result<&'static str> {
    if let Some(keyword) = KEYWORDS.into_iter().find(|keyword| cursor.eat_word(keyword).is_some()) {
        return Ok(keyword);
    }
    if is_rust_item(cursor) {
        let message = format!("`fsm!` holds only machines and trees; move this `{}` out of it", cursor.word(0));
        return Err(syn::Error::new(cursor.span(), message));
    }
    if is_item_keyword(cursor.word(0)) {
        return Err(syn::Error::new(cursor.span(), "this belongs inside a machine: `machine Name { … }`"));
    }
    let error = cursor.expected(diagnostics::list(KEYWORDS.map(|keyword| format!("{keyword} Name {{ … }}")), "or"));
    if cursor.word(0).is_empty() {
        return Err(error);
    }
    // Either the keyword is wrong or it is missing. Carry on, so that the types still exist.
    cursor.diagnostics.report(error);
    let meant = diagnostics::closest(cursor.word(0), KEYWORDS).unwrap_or(KEYWORDS[0]);
    cursor.skip(usize::from(!cursor.word(1).is_empty()));
    Ok(meant)
}

/// Whether a Rust item starts here. `use hunt: Hunt;` is none, and `struct Door { state Open; }` is meant as a machine.
fn is_rust_item(cursor: &Cursor) -> bool {
    let has_states = (1..).map_while(|ahead| cursor.peek(ahead)).any(|tree| {
        let TokenTree::Group(body) = tree else { return false };
        let body = cursor.inside(body);
        let mut places = (0..).take_while(|&ahead| body.peek(ahead).is_some());
        places.any(|ahead| body.word(ahead) == "state" && !body.word(ahead + 1).is_empty())
    });
    RUST_ITEMS.contains(&cursor.word(0)) && !has_states && !(cursor.word(0) == "use" && cursor.is_colon(2))
}

/// Reads the context parameters. One whose name is missing or taken is reported and left out.
fn context(mut cursor: Cursor) -> Vec<Parameter> {
    let mut context = Vec::<Parameter>::new();
    while !cursor.is_empty() {
        if let Some(span) = cursor.eat_word("mut") {
            cursor.diagnostics.error(span, "each fragment gets its own copy of this; to change it, take `&mut`");
        }
        if let Ok(name) = cursor.name("a name") {
            let ty = cursor.diagnostics.keep(cursor.parameter_type()).unwrap_or_else(|| {
                // Callers can still pass anything, and the fragments that mention it are left out.
                cursor.diagnostics.skip([name.to_string()]);
                cursor.skip(cursor.type_length(|ahead| cursor.is_punct(ahead, ",")));
                syn::parse_quote!(impl ::core::marker::Sized)
            });
            match context.iter().find(|first| first.name == name) {
                Some(first) => {
                    cursor.diagnostics.duplicate(first.name.span(), name.span(), format!("`{name}`"), "rename one");
                }
                None => context.push(Parameter { name, ty }),
            }
        } else {
            cursor.diagnostics.error(cursor.span(), "a context parameter is a name and a type: `body: &mut Body`");
            cursor.skip(cursor.type_length(|ahead| cursor.is_punct(ahead, ",")));
        }
        // Only a comma or a stray `;` can come next.
        if let Some(span) = cursor.eat_punct(";") {
            cursor.diagnostics.error(span, "parameters are separated by `,`, not `;`");
        }
        cursor.eat_punct(",");
    }
    context
}

/// Takes the tokens up to the end of the next body: the first block that is not a const argument. Without one, up to `;`.
pub fn declaration<'d>(trees: &mut Peekable<IntoIter>, diagnostics: &'d Diagnostics) -> Cursor<'d> {
    let mut taken = Vec::new();
    while let Some(tree) = trees.next() {
        let is_body = is_group(&tree, Delimiter::Brace) && !">,".contains(symbol_of(trees.peek()));
        let is_end = symbol_of(Some(&tree)) == ';';
        taken.push(tree);
        if is_body {
            trees.next_if(|next| symbol_of(Some(next)) == ';');
        }
        if is_body || is_end {
            break;
        }
    }
    Cursor::new(taken, Span::call_site(), diagnostics)
}
