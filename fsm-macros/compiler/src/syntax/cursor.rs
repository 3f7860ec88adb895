//! A position in one level of token trees.
//!
//! The language is read with this rather than with a `ParseStream`, so that Rust fragments stay unparsed (half-typed
//! ones reach the editor) and a mistake can be skipped at any depth.

use std::fmt::Display;

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use syn::parse::Parser;
use syn::{Error, Result};

use super::keywords::is_keyword;
use super::text::text_of;
use super::{depth, tokens};
use crate::diagnostics::Diagnostics;

pub struct Cursor<'d> {
    trees: Vec<TokenTree>,
    /// The text of each identifier, or nothing. Asking the compiler for it is slow.
    words: Vec<String>,
    at: usize,
    /// What errors point at when there are no tokens.
    outer: Span,
    pub diagnostics: &'d Diagnostics,
}

impl<'d> Cursor<'d> {
    pub fn new(tokens: impl IntoIterator<Item = TokenTree>, outer: Span, diagnostics: &'d Diagnostics) -> Self {
        let trees: Vec<TokenTree> = tokens.into_iter().filter_map(unwrap_metavariable).collect();
        let word =
            |tree: &TokenTree| if let TokenTree::Ident(ident) = tree { ident.to_string() } else { String::new() };
        Self { words: trees.iter().map(word).collect(), trees, at: 0, outer, diagnostics }
    }

    pub fn inside(&self, group: &Group) -> Self {
        Self::new(group.stream(), group.span(), self.diagnostics)
    }

    pub fn is_empty(&self) -> bool {
        self.at >= self.trees.len()
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn rewind(&mut self, position: usize) {
        self.at = position;
    }

    /// The tokens taken since `position`.
    pub fn since(&self, position: usize) -> &[TokenTree] {
        &self.trees[position..self.at]
    }

    pub fn peek(&self, ahead: usize) -> Option<&TokenTree> {
        self.trees.get(self.at + ahead)
    }

    /// The identifier or keyword `ahead` tokens on, or an empty string.
    pub fn word(&self, ahead: usize) -> &str {
        self.words.get(self.at + ahead).map_or("", String::as_str)
    }

    /// Reads the next token as the keyword that was `meant`.
    pub fn correct(&mut self, meant: &str) {
        if let Some(word) = self.words.get_mut(self.at) {
            meant.clone_into(word);
        }
    }

    pub fn is_punct(&self, ahead: usize, symbol: &str) -> bool {
        tokens::is_punct(&self.trees, self.at + ahead, symbol)
    }

    /// A `:` that is not half of a `::`.
    pub fn is_colon(&self, ahead: usize) -> bool {
        self.is_punct(ahead, ":") && !self.is_punct(ahead, "::") && (ahead == 0 || !self.is_punct(ahead - 1, "::"))
    }

    /// `=>`, or the `->` that is often written for it.
    pub fn is_arrow(&self, ahead: usize) -> bool {
        self.is_punct(ahead, "=>") || self.is_punct(ahead, "->")
    }

    /// Whether an event's `(…)` or `{ … }` could be `ahead` tokens on.
    pub fn is_payload(&self, ahead: usize) -> bool {
        self.is_group(ahead, Delimiter::Parenthesis) || self.is_group(ahead, Delimiter::Brace)
    }

    pub fn is_group(&self, ahead: usize, delimiter: Delimiter) -> bool {
        matches!(self.peek(ahead), Some(TokenTree::Group(group)) if group.delimiter() == delimiter)
    }

    /// The next token's span; at the end, the last token's.
    pub fn span(&self) -> Span {
        self.peek(0).or(self.trees.last()).map_or(self.outer, TokenTree::span)
    }

    pub fn previous_span(&self) -> Span {
        match self.at.checked_sub(1).and_then(|previous| self.trees.get(previous)) {
            Some(TokenTree::Group(group)) => group.span_close(),
            previous => previous.map_or(self.outer, TokenTree::span),
        }
    }

    pub fn skip(&mut self, count: usize) {
        self.at = (self.at + count).min(self.trees.len());
    }

    pub fn take(&mut self, count: usize) -> Vec<TokenTree> {
        let start = self.at;
        self.skip(count);
        self.since(start).to_vec()
    }

    pub fn eat_word(&mut self, word: &str) -> Option<Span> {
        (self.word(0) == word).then(|| self.step(1))
    }

    pub fn eat_punct(&mut self, symbol: &str) -> Option<Span> {
        self.is_punct(0, symbol).then(|| self.step(symbol.len()))
    }

    pub fn eat_colon(&mut self) -> Option<Span> {
        self.is_colon(0).then(|| self.step(1))
    }

    pub fn eat_group(&mut self, delimiter: Delimiter) -> Option<Group> {
        let Some(TokenTree::Group(group)) = self.peek(0) else { return None };
        let group = (group.delimiter() == delimiter).then(|| group.clone())?;
        self.skip(1);
        Some(group)
    }

    /// Skips `count` tokens, and gives the span of the first.
    pub fn step(&mut self, count: usize) -> Span {
        let span = self.span();
        self.skip(count);
        span
    }

    /// An identifier that is not a Rust keyword.
    pub fn name(&mut self, what: &str) -> Result<Ident> {
        match self.peek(0) {
            Some(TokenTree::Ident(ident)) if !is_keyword(self.word(0)) => {
                let ident = ident.clone();
                self.skip(1);
                Ok(ident)
            }
            _ => Err(self.expected(what)),
        }
    }

    pub fn punct(&mut self, symbol: &str, what: &str) -> Result<Span> {
        self.eat_punct(symbol).ok_or_else(|| self.expected(what))
    }

    pub fn group(&mut self, delimiter: Delimiter, what: &str) -> Result<Group> {
        self.eat_group(delimiter).ok_or_else(|| self.expected(what))
    }

    pub fn expected(&self, what: impl Display) -> Error {
        let found = match self.peek(0) {
            None if self.trees.is_empty() => return Error::new(self.outer, format!("expected {what}")),
            None => return Error::new(self.previous_span(), format!("expected {what} after this")),
            Some(TokenTree::Group(group)) => match group.delimiter() {
                Delimiter::Brace => "{ … }".to_owned(),
                Delimiter::Bracket => "[…]".to_owned(),
                Delimiter::Parenthesis => "(…)".to_owned(),
                Delimiter::None => group.to_string(),
            },
            Some(_) if ["=>", "->", "&&", "||", "==", "::"].iter().any(|pair| self.is_punct(0, pair)) => {
                let pair: TokenStream = self.trees[self.at..][..2].iter().cloned().collect();
                return Error::new_spanned(&pair, format!("expected {what}, found `{}`", text_of(pair.clone())));
            }
            Some(tree) => tree.to_string(),
        };
        Error::new(self.span(), format!("expected {what}, found `{found}`"))
    }

    /// How many tokens come before the first one outside `<…>` at which `ends` holds, for types and generics.
    pub fn type_length(&self, ends: impl Fn(usize) -> bool) -> usize {
        self.type_end(0, ends)
    }

    fn type_end(&self, mut ahead: usize, ends: impl Fn(usize) -> bool) -> usize {
        let mut depth = 0_usize;
        while self.peek(ahead).is_some() && !self.is_punct(ahead, ";") && (depth > 0 || !ends(ahead)) {
            if self.is_punct(ahead, "->") {
                ahead += 1;
            } else if self.is_punct(ahead, "<") {
                depth += 1;
            } else if self.is_punct(ahead, ">") {
                depth = depth.saturating_sub(1);
            }
            ahead += 1;
        }
        ahead
    }

    /// How many tokens the `<…>` that starts `ahead` tokens on has.
    pub fn angle_length(&self, ahead: usize) -> usize {
        self.type_end(ahead, |next| next > ahead) - ahead
    }

    /// Hands the next `count` tokens to syn.
    pub fn rust<P: Parser>(&mut self, count: usize, what: &str, parser: P) -> Result<P::Output> {
        if count == 0 {
            return Err(self.expected(what));
        }
        let trees = self.take(count);
        depth::check(&trees, 0)?;
        parser.parse2(trees.into_iter().collect()).map_err(|error| relocate(error, self.previous_span()))
    }

    /// The items of a comma-separated list that fills this cursor.
    pub fn separated<T>(mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.is_empty() {
            items.push(item(&mut self)?);
            if !self.is_empty() {
                self.punct(",", "`,`")?;
            }
        }
        Ok(items)
    }
}

/// Moves an error at the end of the input to `at_end`. It would otherwise point at the whole macro call.
fn relocate(error: Error, at_end: Span) -> Error {
    let message = error.to_string();
    if message.starts_with("unexpected end of input") { Error::new(at_end, message) } else { error }
}

/// Removes the invisible group that `macro_rules!` puts around a single token, and drops one that is empty.
fn unwrap_metavariable(tree: TokenTree) -> Option<TokenTree> {
    match &tree {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => {
            let mut inner = group.stream().into_iter();
            let first = inner.next()?;
            if inner.next().is_some() { Some(tree) } else { unwrap_metavariable(first) }
        }
        _ => Some(tree),
    }
}
