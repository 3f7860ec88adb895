//! Turns payload patterns into propositions, so that `Key('a')` and `Key('b')` are known to exclude each other.

use proc_macro2::Group;
use quote::{ToTokens, quote};
use syn::parse::Parser;
use syn::{Lit, Pat, Path};

use super::{Lowering, Proposition, Term};
use crate::syntax::{Formula, is_binding, name_of, text_of};

impl Lowering<'_> {
    pub(super) fn payload(&mut self, event: &str, payload: &Group) -> Proposition {
        match Pat::parse_single.parse2(quote!(Event #payload)) {
            Ok(pattern) => self.parts(&pattern, event),
            Err(_) => self.opaque(payload, event),
        }
    }

    /// `place` names the part of the event that the pattern is matched against.
    fn pattern(&mut self, pattern: &Pat, place: &str) -> Proposition {
        let found = match pattern {
            Pat::Wild(_) | Pat::Rest(_) => return Formula::TRUE,
            Pat::Ident(name) if is_binding(name) => {
                return name.subpat.as_ref().map_or(Formula::TRUE, |(_, inner)| self.pattern(inner, place));
            }
            Pat::Paren(inner) => return self.pattern(&inner.pat, place),
            Pat::Reference(inner) => return self.pattern(&inner.pat, place),
            Pat::Or(any) => return Formula::Any(any.cases.iter().map(|case| self.pattern(case, place)).collect()),
            Pat::Tuple(_) => return self.parts(pattern, place),
            Pat::Lit(literal) => return self.literal(&literal.lit, place),
            Pat::Ident(name) => variant(&name.ident.clone().into()),
            Pat::Path(unit) => variant(&unit.path),
            Pat::TupleStruct(tuple) => variant(&tuple.path),
            Pat::Struct(named) => variant(&named.path),
            _ => None,
        };
        let Some(Variant { family, name }) = found else { return self.opaque(pattern, place) };
        let place = format!("{place} in {family}");
        Formula::All(vec![self.is(&place, &name), self.parts(pattern, &format!("{place} as {name}"))])
    }

    fn parts(&mut self, pattern: &Pat, place: &str) -> Proposition {
        let parts: Vec<(String, &Pat)> = match pattern {
            Pat::Struct(named) => {
                named.fields.iter().map(|field| (field.member.to_token_stream().to_string(), &*field.pat)).collect()
            }
            Pat::Tuple(syn::PatTuple { elems, .. }) | Pat::TupleStruct(syn::PatTupleStruct { elems, .. }) => {
                let rest = elems.iter().position(|part| matches!(part, Pat::Rest(_))).unwrap_or(elems.len());
                let name = |index| if index < rest { format!("{index}") } else { format!("-{}", elems.len() - index) };
                elems.iter().enumerate().map(|(index, part)| (name(index), part)).collect()
            }
            _ => Vec::new(),
        };
        Formula::All(parts.into_iter().map(|(name, part)| self.pattern(part, &format!("{place}.{name}"))).collect())
    }

    fn literal(&mut self, literal: &Lit, place: &str) -> Proposition {
        match literal {
            Lit::Bool(flag) if flag.value => self.is(place, "true"),
            Lit::Bool(_) => Formula::Not(Box::new(self.is(place, "true"))),
            Lit::Int(number) => self.is(place, number.base10_digits()),
            Lit::Byte(byte) => self.is(place, &byte.value().to_string()),
            Lit::Char(letter) => self.is(place, &letter.value().to_string()),
            Lit::Str(text) => self.is(place, &text.value()),
            _ => self.opaque(literal, place),
        }
    }

    fn is(&mut self, place: &str, value: &str) -> Proposition {
        Formula::Atom(Term::Is { place: self.named(place.to_owned()), value: self.named(value.to_owned()) })
    }

    fn opaque(&mut self, pattern: impl ToTokens, place: &str) -> Proposition {
        Formula::Atom(Term::Unknown(self.named(format!("{place} is {}", text_of(pattern.into_token_stream())))))
    }
}

/// Two variants are known to differ only within one family. Others may be the same one under two names.
struct Variant {
    family: String,
    name: String,
}

/// Two constants may be equal, and only the naming convention tells them from variants.
fn variant(path: &Path) -> Option<Variant> {
    let mut words: Vec<String> = path.segments.iter().map(|segment| name_of(&segment.ident)).collect();
    let name = words.pop().filter(|name| name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase))?;
    let family = match name.as_str() {
        _ if !words.is_empty() => words.join("::"),
        "Some" | "None" | "Ok" | "Err" => String::new(),
        _ => name.clone(),
    };
    Some(Variant { family, name })
}
