//! The one sink for errors and warnings.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt::Display;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::ext::IdentExt;

use crate::limits;

/// Passed to [`Diagnostics::skip`] when a mistake may have hidden an `allow` or `warn`.
pub const LEVELS: &str = "#levels";

/// Collects every mistake in a declaration, so that one build reports them all.
#[derive(Default)]
pub struct Diagnostics {
    errors: RefCell<Vec<syn::Error>>,
    warnings: RefCell<Vec<(Span, String)>>,
    said_once: RefCell<HashSet<String>>,
    /// The words of the declarations that could not be read.
    skipped: RefCell<HashSet<String>>,
    /// Code for the editor alone, which lets it complete a half-typed name.
    completions: RefCell<TokenStream>,
}

impl Diagnostics {
    pub fn report(&self, error: syn::Error) {
        let mut errors = self.errors.borrow_mut();
        match errors.len() {
            ..limits::MESSAGES => errors.push(error),
            limits::MESSAGES => errors.push(syn::Error::new(error.span(), too_many("errors"))),
            _ => {}
        }
    }

    pub fn error(&self, span: Span, message: impl Display) {
        self.report(syn::Error::new(span, message));
    }

    /// For a mistake that shows in many places, and is put right in one.
    pub fn error_once(&self, span: Span, message: String) {
        if self.said_once.borrow_mut().insert(message.clone()) {
            self.error(span, message);
        }
    }

    /// An error that underlines all of `tokens`.
    pub fn error_over(&self, tokens: impl ToTokens, message: impl Display) {
        self.report(syn::Error::new_spanned(tokens, message));
    }

    /// Marks both places where `what` is written.
    pub fn duplicate(&self, first: Span, second: Span, what: impl Display, fix: &str) {
        self.error(second, format!("{what} is declared twice; {fix}"));
        self.error(first, format!("{what} is first declared here"));
    }

    /// Reports a name that is not among the `candidates`, with the closest of them or else with `fix`.
    pub fn unknown<'a>(&self, kind: &str, name: &Ident, candidates: impl IntoIterator<Item = &'a str>, fix: &str) {
        let text = name.unraw().to_string();
        // Comparing every name with every other is too slow for errors that will not be shown.
        if self.was_skipped(&text) || self.errors.borrow().len() > limits::MESSAGES {
            return;
        }
        let candidates: Vec<&str> = candidates.into_iter().collect();
        if self.errors.borrow().len() < limits::COMPLETIONS {
            self.completions.borrow_mut().extend(completion(name, &candidates));
        }
        match closest(&text, candidates) {
            Some(best) => self.error(name.span(), format!("unknown {kind} `{text}`; did you mean `{best}`?")),
            None => self.error_once(name.span(), format!("unknown {kind} `{text}`; {fix}")),
        }
    }

    /// Takes note of words that may have declared something, so that what they leave missing is not reported too.
    pub fn skip(&self, words: impl IntoIterator<Item = String>) {
        self.skipped.borrow_mut().extend(words);
    }

    pub fn was_skipped(&self, word: &str) -> bool {
        self.has_errors() && self.skipped.borrow().contains(word)
    }

    pub fn warning(&self, span: Span, message: impl FnOnce() -> String) {
        let mut warnings = self.warnings.borrow_mut();
        match warnings.len() {
            ..limits::MESSAGES => warnings.push((span, message())),
            limits::MESSAGES => warnings.push((span, too_many("warnings"))),
            _ => {}
        }
    }

    /// Reports a failure, and carries on without the value.
    pub fn keep<T>(&self, result: syn::Result<T>) -> Option<T> {
        result.map_err(|error| self.report(error)).ok()
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.borrow().is_empty()
    }

    /// The errors, then the warnings.
    #[cfg(test)]
    pub fn messages(&self) -> Vec<String> {
        let errors = self.errors.borrow();
        let warnings = self.warnings.borrow();
        errors.iter().map(ToString::to_string).chain(warnings.iter().map(|(_, message)| message.clone())).collect()
    }

    pub fn into_tokens(self) -> TokenStream {
        let errors = self.errors.into_inner().into_iter().map(syn::Error::into_compile_error);
        // Stable Rust gives macros no warnings, but using a deprecated item gives one.
        let warnings = self.warnings.into_inner().into_iter().map(|(span, message)| {
            let mention = quote_spanned!(span=> fsm_warning);
            quote! {
                const _: () = {
                    #[deprecated(note = #message)]
                    const fn fsm_warning() {}
                    #mention();
                };
            }
        });
        std::iter::once(self.completions.into_inner()).chain(errors).chain(warnings).collect()
    }
}

/// Code that only rust-analyzer sees, in which it offers the `candidates` as completions of `name`.
fn completion(name: &Ident, candidates: &[&str]) -> TokenStream {
    let candidates = candidates.iter().map(|candidate| Ident::new_raw(candidate, Span::call_site()));
    quote! {
        #[allow(unexpected_cfgs)]
        const _: () = {
            #[cfg(rust_analyzer)]
            {
                #[allow(warnings)]
                mod declared { #(pub struct #candidates;)* }
                declared::#name;
            }
        };
    }
}

fn too_many(kind: &str) -> String {
    format!("there are more {kind} from here on; only the first {} are shown", limits::MESSAGES)
}

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.to_lowercase().replace('_', "");
    let name = fold(name);
    let length = name.chars().count();
    let allowed = (length / 3).max(usize::from(length > 1));
    let scored = candidates.into_iter().map(|candidate| (strsim::osa_distance(&name, &fold(candidate)), candidate));
    scored.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, best)| best)
}

/// "`a`", "`a` and `b`", "`a`, `b` and `c`", with `last` in place of "and".
pub fn list(names: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => names.concat(),
    }
}
