//! Rust patterns, and the event patterns that leave out the enum's name.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Pat, PatIdent, Result};

use super::cursor::Cursor;
use super::tokens::{holds, name_of, symbol_of};

const NOT_AN_EVENT: &str = "this is a condition, not an event; write `when …`, or `on Event if …`";

pub struct Pattern {
    pub tokens: TokenStream,
    pub bindings: Vec<Ident>,
    /// Whether it is sure to match.
    pub is_irrefutable: bool,
}

/// `[name @] A { x } | B`
pub struct EventPattern {
    /// The tokens up to and including `@`.
    pub binder: TokenStream,
    pub alternatives: Vec<Alternative>,
    pub bindings: Vec<Ident>,
}

pub struct Alternative {
    pub span: Span,
    /// `None` for `_`.
    pub event: Option<Ident>,
    pub payload: Option<Group>,
    /// The fields that a payload in braces names.
    pub members: Vec<Ident>,
    /// Whether it matches every payload.
    pub is_irrefutable: bool,
    /// Whether there is a `|` inside its payload.
    pub has_alternatives: bool,
}

impl Pattern {
    pub fn parse(cursor: &mut Cursor, length: usize) -> Result<Self> {
        if cursor.word(0) == "let" {
            return Err(syn::Error::new(cursor.span(), "this binds without `let`; remove it"));
        }
        refuse_type(cursor, length)?;
        let mut pattern = cursor.rust(length, "a pattern", Pat::parse_multi_with_leading_vert)?;
        let bindings = bindings(&mut pattern);
        Ok(Self { tokens: pattern.to_token_stream(), bindings, is_irrefutable: is_irrefutable(&pattern) })
    }

    /// The pattern of a parameter, up to its `:` or `,`.
    pub fn parse_parameter(cursor: &mut Cursor) -> Result<Self> {
        let length = cursor.type_length(|ahead| cursor.is_colon(ahead) || cursor.is_punct(ahead, ","));
        Self::parse(cursor, length)
    }

    /// The pattern before a `=`, which is taken too.
    pub fn parse_before_equals(cursor: &mut Cursor) -> Result<Self> {
        let length = length_before_equals(cursor).ok_or_else(|| cursor.expected("`pattern = value`"))?;
        let pattern = Self::parse(cursor, length)?;
        cursor.skip(1);
        Ok(pattern)
    }
}

impl ToTokens for Pattern {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.tokens.to_tokens(tokens);
    }
}

/// Refuses a `: Type` among the next `length` tokens.
fn refuse_type(cursor: &Cursor, length: usize) -> Result<()> {
    let colon = (0..length).find(|&ahead| cursor.is_colon(ahead)).and_then(|ahead| cursor.peek(ahead));
    colon.map_or(Ok(()), |colon| Err(syn::Error::new(colon.span(), "a pattern takes no type; remove it")))
}

/// How many tokens come before a lone `=` in this clause.
pub fn length_before_equals(cursor: &Cursor) -> Option<usize> {
    let mut ahead = 0;
    loop {
        let is = |symbol| cursor.is_punct(ahead, symbol);
        if cursor.peek(ahead).is_none() || is(";") || is("=>") || matches!(cursor.word(ahead), "do" | "else" | "if") {
            return None;
        }
        ahead += match () {
            () if is("..=") => 3,
            () if is("==") || is("!=") || is("<=") || is(">=") => 2,
            () if is("=") => return Some(ahead),
            () => 1,
        };
    }
}

impl EventPattern {
    pub fn parse(cursor: &mut Cursor) -> Result<Self> {
        let mut pattern = Self { binder: TokenStream::new(), alternatives: Vec::new(), bindings: Vec::new() };
        let modifiers = (0..2).take_while(|&ahead| matches!(cursor.word(ahead), "ref" | "mut")).count();
        if cursor.is_punct(modifiers + 1, "@") {
            let start = cursor.position();
            cursor.skip(modifiers);
            pattern.bindings.push(cursor.name("a name for the event")?);
            cursor.skip(1);
            pattern.binder = cursor.since(start).iter().cloned().collect();
        }
        if let Some(group) = cursor.eat_group(Delimiter::Parenthesis).or_else(|| cursor.eat_group(Delimiter::None)) {
            let mut inner = cursor.inside(&group);
            pattern.alternatives(&mut inner)?;
            if !inner.is_empty() {
                return Err(inner.expected("`|`"));
            }
        } else {
            pattern.alternatives(cursor)?;
        }
        Ok(pattern)
    }

    fn alternatives(&mut self, cursor: &mut Cursor) -> Result<()> {
        cursor.eat_punct("|");
        loop {
            self.alternative(cursor)?;
            if let Some(span) = cursor.eat_punct("||") {
                cursor.diagnostics.error(span, "separate events with a single `|`");
            } else if cursor.word(0) == "or"
                || cursor.is_punct(0, ",") && cursor.word(1).starts_with(char::is_uppercase)
            {
                let span = cursor.step(1);
                cursor.diagnostics.error(span, "separate events with `|`");
            } else if cursor.eat_punct("|").is_none() {
                return Ok(());
            }
        }
    }

    fn alternative(&mut self, cursor: &mut Cursor) -> Result<()> {
        let mut alternative = Alternative {
            span: cursor.span(),
            event: None,
            payload: None,
            members: Vec::new(),
            is_irrefutable: true,
            has_alternatives: false,
        };
        if cursor.eat_word("_").is_none() {
            if cursor.is_punct(0, "!") || cursor.is_punct(0, "*") || cursor.word(0) == "in" {
                return Err(syn::Error::new(cursor.span(), NOT_AN_EVENT));
            }
            let start = skip_enum_name(cursor, "event");
            let event = cursor.name("an event")?;
            if cursor.is_punct(0, "&&") && name_of(&event).starts_with(char::is_uppercase) {
                return Err(syn::Error::new(cursor.span(), format!("a guard follows `if`: `on {event} if …`")));
            }
            if [".", "<", ">", "==", "!=", "&&"].iter().any(|operator| cursor.is_punct(0, operator)) {
                return Err(syn::Error::new(event.span(), NOT_AN_EVENT));
            }
            alternative.span = event.span();
            alternative.event = Some(event);
            // A block straight after a name is more likely a payload than an action without its `do`.
            alternative.payload =
                cursor.eat_group(Delimiter::Parenthesis).or_else(|| cursor.eat_group(Delimiter::Brace));
            if let Some(payload) = &alternative.payload {
                let is_block = payload.delimiter() == Delimiter::Brace;
                if !is_block {
                    refuse_type(&cursor.inside(payload), payload.stream().into_iter().count())?;
                }
                cursor.rewind(start);
                let mut pattern = cursor.rust(2, "a pattern", Pat::parse_single).map_err(|error| {
                    let message = "this is not a pattern; if it holds actions, write `do` before it";
                    if is_block { syn::Error::new(payload.span(), message) } else { error }
                })?;
                alternative.is_irrefutable = match &pattern {
                    Pat::Struct(payload) => {
                        let named = payload.fields.iter().filter_map(|field| match &field.member {
                            syn::Member::Named(name) => Some(name.clone()),
                            syn::Member::Unnamed(_) => None,
                        });
                        alternative.members = named.collect();
                        payload.fields.iter().all(|field| is_irrefutable(&field.pat))
                    }
                    Pat::TupleStruct(payload) => payload.elems.iter().all(is_irrefutable),
                    _ => false,
                };
                alternative.has_alternatives = holds(&payload.clone().into(), |tree| symbol_of(Some(tree)) == '|');
                if self.alternatives.is_empty() {
                    self.bindings.extend(bindings(&mut pattern));
                }
            }
        }
        self.alternatives.push(alternative);
        Ok(())
    }
}

/// Reports and skips the `Enum::` of `Enum::Name`, and gives the position of the name.
pub fn skip_enum_name(cursor: &mut Cursor, kind: &str) -> usize {
    let start = cursor.position();
    while !cursor.word(0).is_empty() && cursor.is_punct(1, "::") {
        cursor.skip(3);
    }
    if cursor.position() > start {
        let prefix: TokenStream = cursor.since(start).iter().cloned().collect();
        let name = cursor.peek(0).map(TokenTree::to_string).unwrap_or_default();
        cursor.diagnostics.error_over(prefix, format!("write the {kind} by its name alone: `{name}`"));
    }
    cursor.position()
}

/// Rust cannot tell a binding from a constant by syntax, so this goes by the naming convention.
pub fn is_binding(pattern: &PatIdent) -> bool {
    !name_of(&pattern.ident).starts_with(char::is_uppercase)
}

fn is_irrefutable(pattern: &Pat) -> bool {
    match pattern {
        Pat::Wild(_) | Pat::Rest(_) => true,
        Pat::Ident(name) => is_binding(name) && name.subpat.as_ref().is_none_or(|(_, inner)| is_irrefutable(inner)),
        Pat::Paren(inner) => is_irrefutable(&inner.pat),
        Pat::Reference(inner) => is_irrefutable(&inner.pat),
        Pat::Tuple(tuple) => tuple.elems.iter().all(is_irrefutable),
        _ => false,
    }
}

fn bindings(pattern: &mut Pat) -> Vec<Ident> {
    let mut found = Bindings::default();
    found.visit_pat_mut(pattern);
    found.0
}

pub fn bindings_in(expression: &mut syn::Expr) -> Vec<Ident> {
    let mut found = Bindings::default();
    found.visit_expr_mut(expression);
    found.0
}

#[derive(Default)]
struct Bindings(Vec<Ident>);

impl VisitMut for Bindings {
    fn visit_pat_ident_mut(&mut self, pattern: &mut PatIdent) {
        if is_binding(pattern) && !self.0.contains(&pattern.ident) {
            self.0.push(pattern.ident.clone());
        }
        visit_mut::visit_pat_ident_mut(self, pattern);
    }

    fn visit_signature_mut(&mut self, signature: &mut syn::Signature) {
        self.0.push(signature.ident.clone());
    }
}
