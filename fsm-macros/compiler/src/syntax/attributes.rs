//! Outer attributes: the ones that pass through, and the `#[fsm(…)]` ones that do not.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Expr, ExprLit, Lit, Meta, Result};

use super::cursor::Cursor;
use super::depth;
use super::options::{Level, Lint};
use crate::diagnostics::{self, Diagnostics, LEVELS};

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
        for (name, _) in others {
            let message = format!("`{name}` does not apply here; options go above `machine` or `tree`");
            cursor.diagnostics.error(name.span(), message);
        }
        attributes
    }

    /// Also gives each option other than a level: its name, and the tokens after that.
    pub fn parse_with_options(cursor: &mut Cursor) -> (Self, Vec<(Ident, TokenStream)>) {
        let mut attributes = Self::default();
        let mut others = Vec::new();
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
                        attributes.split_options(cursor.inside(&group), &mut others);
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

    /// Reads the levels in one `#[fsm(…)]`, and adds its other options to `others`.
    fn split_options(&mut self, mut cursor: Cursor, others: &mut Vec<(Ident, TokenStream)>) {
        let diagnostics = cursor.diagnostics;
        while !cursor.is_empty() {
            let trees = cursor.take(cursor.type_length(|ahead| cursor.is_punct(ahead, ",")).max(1));
            let option = Cursor::new(trees.clone(), cursor.previous_span(), diagnostics);
            match (&trees[0], diagnostics::closest(option.word(0), ["allow", "warn", "deny"])) {
                (_, Some(level)) => {
                    let before = self.levels.len();
                    diagnostics.keep(self.read_level(option, level));
                    diagnostics.skip((level != "deny" && self.levels.len() == before).then(|| LEVELS.to_owned()));
                }
                (TokenTree::Ident(name), None) => {
                    let value =
                        diagnostics.keep(depth::check(&trees, 0)).map(|()| trees[1..].iter().cloned().collect());
                    others.extend(value.map(|value| (name.clone(), value)));
                }
                _ => diagnostics.report(option.expected("an option")),
            }
            cursor.eat_punct(",");
        }
    }

    /// Reads `allow(…)`, `warn(…)` or `deny(…)`, whichever was `meant`.
    fn read_level(&mut self, mut cursor: Cursor, meant: &str) -> Result<()> {
        if cursor.eat_word(meant).is_none() {
            let message = format!("unknown option `{}`; did you mean `{meant}`?", cursor.word(0));
            return Err(syn::Error::new(cursor.span(), message));
        }
        let level = match meant {
            "allow" => Level::Allow,
            "warn" => Level::Warn,
            _ => Level::Deny,
        };
        let checks =
            cursor.group(Delimiter::Parenthesis, &format!("checks in parentheses, as in `{meant}(dead_end)`"))?;
        for check in cursor.inside(&checks).separated(|cursor| cursor.name("the name of a check"))? {
            if let Some(lint) = Lint::ALL.into_iter().find(|lint| check == lint.name()) {
                self.levels.push((lint, level));
            } else {
                let names = Lint::ALL.map(Lint::name);
                let fix = format!("the checks are {}", diagnostics::list(names, "and"));
                cursor.diagnostics.unknown("check", &check, names, &fix);
            }
        }
        if cursor.is_empty() { Ok(()) } else { Err(cursor.expected("`,`")) }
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

    /// Refuses `allow`, `warn` and `deny` on an item that no check reports on.
    pub fn no_levels(&self, span: Span, what: &str, diagnostics: &Diagnostics) {
        if !self.levels.is_empty() {
            diagnostics
                .error(span, format!("no check is about {what}; move its `#[fsm(…)]` to the state or the machine"));
        }
    }

    pub fn nothing_but_docs(&self, span: Span, what: &str, diagnostics: &Diagnostics) {
        only_docs(&self.passed, what, diagnostics);
        self.no_levels(span, what, diagnostics);
    }
}

/// Refuses all but doc comments, on items that become no Rust item of their own.
pub fn only_docs<'a>(passed: impl IntoIterator<Item = &'a Attribute>, what: &str, diagnostics: &Diagnostics) {
    for attribute in passed.into_iter().filter(|attribute| !attribute.path().is_ident("doc")) {
        diagnostics.error_over(attribute, format!("{what} takes only doc comments and `#[fsm(…)]`; remove this"));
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
