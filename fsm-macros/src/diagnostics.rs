//! The one sink for errors and warnings.

use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

/// Collects every mistake in a declaration, so that one build reports them all.
#[derive(Default)]
pub struct Diagnostics {
    errors: RefCell<Vec<syn::Error>>,
    warnings: RefCell<Vec<(Span, String)>>,
}

impl Diagnostics {
    pub fn report(&self, error: syn::Error) {
        self.errors.borrow_mut().push(error);
    }

    pub fn error(&self, span: Span, message: impl Display) {
        self.report(syn::Error::new(span, message));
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

    pub fn warning(&self, span: Span, message: impl Display) {
        self.warnings.borrow_mut().push((span, message.to_string()));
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
        let (errors, warnings) = (self.errors.borrow(), self.warnings.borrow());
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
        errors.chain(warnings).collect()
    }
}

/// The candidate that `name` is most likely a misspelling of.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let fold = |text: &str| text.to_lowercase().replace('_', "");
    let name = fold(name);
    let allowed = (name.chars().count() / 3).max(1);
    let scored = candidates.into_iter().map(|candidate| (strsim::osa_distance(&name, &fold(candidate)), candidate));
    scored.filter(|&(distance, _)| distance <= allowed).min_by_key(|&(distance, _)| distance).map(|(_, best)| best)
}

/// "unknown `kind` `name`", followed by the closest candidate or else by `fix`.
pub fn unknown<'a>(kind: &str, name: &str, candidates: impl IntoIterator<Item = &'a str>, fix: &str) -> String {
    match closest(name, candidates) {
        Some(best) => format!("unknown {kind} `{name}`; did you mean `{best}`?"),
        None => format!("unknown {kind} `{name}`; {fix}"),
    }
}

/// "`a`", "`a` and `b`", "`a`, `b` and `c`", with `last` in place of "and".
pub fn list(names: impl IntoIterator<Item = impl Display>, last: &str) -> String {
    let names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => names.concat(),
    }
}
