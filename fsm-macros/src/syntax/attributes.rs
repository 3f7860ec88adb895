//! Outer attributes: the ones that pass through, and the `#[fsm(…)]` ones that do not.

use proc_macro2::{Delimiter, Group, Span, TokenStream};
use quote::ToTokens;
use syn::{Attribute, Expr, ExprLit, Lit, Meta};

use super::cursor::Cursor;
use super::options::{self, Level, Lint};
use crate::diagnostics::{Diagnostics, LEVELS};

#[derive(Default)]
pub struct Attributes {
    pub passed: Vec<Attribute>,
    /// The `allow`, `warn` and `deny` options, as written.
    pub levels: Vec<(Lint, Level)>,
}

impl Attributes {
    /// Reads the attributes of anything but a machine or tree.
    pub fn parse(cursor: &mut Cursor) -> Self {
        let (attributes, others) = Self::parse_with_options(cursor);
        others.iter().for_each(|option| option.refuse_inside(cursor.diagnostics));
        attributes
    }

    pub fn parse_with_options(cursor: &mut Cursor) -> (Self, Vec<options::Written>) {
        let (mut attributes, mut others) = (Self::default(), Vec::new());
        let diagnostics = cursor.diagnostics;
        while cursor.is_punct(0, "#") && cursor.is_punct(1, "!") && cursor.is_group(2, Delimiter::Bracket) {
            let message = "write this above what it is for, as `/// …` or `#[…]`";
            diagnostics.error(cursor.step(3), message);
            diagnostics.skip([LEVELS.to_owned()]);
        }
        while cursor.is_punct(0, "#") && cursor.is_group(1, Delimiter::Bracket) {
            let parsed = diagnostics.keep(cursor.rust(2, "an attribute", Attribute::parse_outer));
            diagnostics.skip(parsed.is_none().then(|| LEVELS.to_owned()));
            for attribute in parsed.into_iter().flatten().filter(|attribute| allowed(attribute, diagnostics)) {
                match &attribute.meta {
                    Meta::List(list) if list.path.is_ident("fsm") => {
                        let mut group = Group::new(Delimiter::Parenthesis, list.tokens.clone());
                        group.set_span(list.delimiter.span().join());
                        options::split(cursor.inside(&group), &mut attributes.levels, &mut others);
                    }
                    meta if meta.path().is_ident("fsm") => {
                        diagnostics.error_over(meta, "options go in parentheses: `#[fsm(option, …)]`");
                    }
                    _ => attributes.passed.push(attribute),
                }
            }
        }
        (attributes, others)
    }

    /// The doc comment, without the space that follows each `///`.
    pub fn doc(&self) -> String {
        let lines = self.docs().filter_map(|attribute| match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        });
        lines.map(|line| line.strip_prefix(' ').unwrap_or(&line).to_owned()).collect::<Vec<_>>().join("\n")
    }

    pub fn docs(&self) -> impl Iterator<Item = &Attribute> {
        self.passed.iter().filter(|attribute| attribute.path().is_ident("doc"))
    }

    /// Refuses the levels of checks, on what no check is about.
    pub fn no_levels(&self, span: Span, what: &str, diagnostics: &Diagnostics) {
        if !self.levels.is_empty() {
            diagnostics
                .error(span, format!("no check is about {what}; move its `#[fsm(…)]` to the state or the machine"));
        }
    }

    /// Refuses all but doc comments and lint levels, for items that become no Rust item of their own.
    pub fn only_docs(&self, what: &str, diagnostics: &Diagnostics) {
        for attribute in self.passed.iter().filter(|attribute| !attribute.path().is_ident("doc")) {
            diagnostics.error_over(attribute, format!("{what} takes only doc comments and `#[fsm(…)]`; remove this"));
        }
    }
}

impl ToTokens for Attributes {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.passed.iter().for_each(|attribute| attribute.to_tokens(tokens));
    }
}

/// Refuses `#[cfg]`: the checks would run on a chart that is not the one compiled.
pub fn allowed(attribute: &Attribute, diagnostics: &Diagnostics) -> bool {
    let is_cfg = attribute.path().is_ident("cfg");
    if is_cfg {
        let message = "`#[cfg]` cannot be used inside a declaration; put it on the whole `fsm!` call, \
                       or use `cfg!(…)` in a guard";
        diagnostics.error_over(attribute, message);
    }
    !is_cfg
}
