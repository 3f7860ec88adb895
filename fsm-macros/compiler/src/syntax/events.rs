//! The `events` block.

use proc_macro2::Delimiter;
use syn::parse::Parse;
use syn::{Attribute, Error, Result, Variant};

use super::ast::Events;
use super::attributes::{self, Attributes};
use super::cursor::Cursor;
use super::header;
use crate::diagnostics::Diagnostics;

pub fn parse(cursor: &mut Cursor, attributes: Attributes) -> Result<Events> {
    let span = cursor.step(1);
    let mut generics = header::generics(cursor)?;
    let lifetimes = std::mem::take(&mut generics.params).into_iter().filter(|parameter| {
        let is_lifetime = matches!(parameter, syn::GenericParam::Lifetime(_));
        if !is_lifetime {
            cursor.diagnostics.error_over(parameter, "`events` takes only lifetimes; declare this on the machine");
        }
        is_lifetime
    });
    generics.params = lifetimes.collect();
    if let Some(span) = cursor.eat_colon().or_else(|| cursor.eat_punct("=")) {
        cursor.diagnostics.error(span, "`events` is followed directly by its braces; remove this");
    }
    let group = cursor.group(Delimiter::Brace, "the events in braces, as in `events { Open, Close }`")?;
    let mut inner = cursor.inside(&group);
    let mut variants = Vec::new();
    while !inner.is_empty() {
        if let Some(span) = inner.eat_punct(",") {
            cursor.diagnostics.error(span, "this `,` follows no event; remove it");
            continue;
        }
        let start = inner.position();
        let variant = cursor.diagnostics.keep(variant(&mut inner));
        if variant.is_none() {
            inner.note_skipped(start);
        }
        variants.extend(variant);
        inner.skip(usize::from(inner.position() == start));
    }
    cursor.end_block()?;
    Ok(Events { span, attributes, generics, variants })
}

fn variant(cursor: &mut Cursor) -> Result<Variant> {
    let mut length = 0;
    while cursor.is_punct(length, "#") {
        length += 2;
    }
    length += 1 + usize::from(cursor.is_payload(length + 1));
    if !cursor.word(length).is_empty() {
        let variant = cursor.rust(length, "an event", Variant::parse);
        cursor.diagnostics.error(cursor.previous_span(), "expected `,` after this event");
        return variant;
    }
    let length = cursor.type_length(|ahead| cursor.is_punct(ahead, ","));
    let variant = cursor.rust(length, "an event", Variant::parse).map_err(|error| {
        Error::new(
            error.span(),
            format!("{error}; an event is written `Name`, `Name(Type)` or `Name {{ field: Type }}`"),
        )
    });
    if let Some(span) = cursor.eat_punct(";") {
        cursor.diagnostics.error(span, "events are separated by `,`, not `;`");
    }
    cursor.eat_punct(",");
    let mut variant = variant?;
    keep_allowed(&mut variant.attrs, cursor.diagnostics);
    for field in &mut variant.fields {
        keep_allowed(&mut field.attrs, cursor.diagnostics);
        if let Some((_, default)) = field.default.take() {
            cursor.diagnostics.error_over(default, "a payload cannot have a default value; remove this");
        }
    }
    Ok(variant)
}

fn keep_allowed(attributes: &mut Vec<Attribute>, diagnostics: &Diagnostics) {
    attributes.retain(|attribute| {
        let is_option = attribute.path().is_ident("fsm");
        if is_option {
            diagnostics.error_over(attribute, "an event takes no options; put this on `events` or on the machine");
        }
        !is_option && attributes::allowed(attribute, diagnostics)
    });
}
