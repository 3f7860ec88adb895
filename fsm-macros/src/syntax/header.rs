//! The line that opens a machine or tree.

use proc_macro2::{Delimiter, TokenTree};
use syn::parse::Parse;
use syn::{Error, Generics, Result, Visibility, WhereClause};

use super::ast::{Header, Parameter};
use super::attributes::Attributes;
use super::cursor::Cursor;
use super::options::Options;
use crate::diagnostics;

/// Reads up to the body, and gives which of `keywords` opened the declaration.
pub fn parse(cursor: &mut Cursor, keywords: &[&'static str]) -> Result<(Header, &'static str)> {
    let (attributes, written) = Attributes::parse_with_options(cursor);
    let options = Options::new(written, cursor.diagnostics);
    let visibility = visibility(cursor)?;
    let asyncness = cursor.eat_word("async");
    let keyword = keyword(cursor, keywords)?;
    let name = cursor.name(&format!("the {keyword}'s name"))?;
    let mut generics = generics(cursor)?;
    let context = match cursor.eat_group(Delimiter::Parenthesis) {
        Some(group) => cursor.inside(&group).separated(parameter)?,
        None => Vec::new(),
    };
    if cursor.word(0) == "where" {
        let length = cursor.type_length(|ahead| cursor.is_group(ahead, Delimiter::Brace));
        generics.where_clause = Some(cursor.rust(length, "a `where` clause", WhereClause::parse)?);
    }
    let is_tree = keyword == "tree";
    Ok((Header { attributes, options, visibility, asyncness, is_tree, name, generics, context }, keyword))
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
    cursor.rust(length, "a visibility", Visibility::parse)
}

fn keyword(cursor: &mut Cursor, keywords: &[&'static str]) -> Result<&'static str> {
    if let Some(keyword) = keywords.iter().find(|keyword| cursor.eat_word(keyword).is_some()) {
        return Ok(keyword);
    }
    let error =
        cursor.expected(diagnostics::list(keywords.iter().map(|keyword| format!("{keyword} Name {{ … }}")), "or"));
    if cursor.word(0).is_empty() {
        return Err(error);
    }
    // Either the keyword is wrong or it is missing. Carry on, so that the types still exist.
    cursor.diagnostics.report(error);
    let meant = diagnostics::closest(cursor.word(0), keywords.iter().copied()).unwrap_or(keywords[0]);
    cursor.skip(usize::from(!cursor.word(1).is_empty()));
    Ok(meant)
}

fn parameter(cursor: &mut Cursor) -> Result<Parameter> {
    if let Some(span) = cursor.eat_word("mut") {
        cursor.diagnostics.error(span, "each fragment gets its own copy of this; to change it, take `&mut`");
    }
    let unnamed =
        |error: Error| Error::new(error.span(), "a context parameter is a name and a type: `body: &mut Body`");
    let name = cursor.name("a name").map_err(unnamed)?;
    cursor.punct(":", "a type").map_err(unnamed)?;
    Ok(Parameter { name, ty: cursor.type_before_comma()? })
}
