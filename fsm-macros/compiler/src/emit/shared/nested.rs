//! Calls on what a `use` runs. The macro cannot see that type, so it arranges for rustc to report a mismatch at the `use`.

use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::Type;
use syn::spanned::Spanned;

use super::{Shared, Splicer, number, with_comma};
use crate::model::Code;
use crate::plan::local;
use crate::syntax::{Clock, count_arguments};

impl Splicer<'_> {
    /// A call of `start`, `update` or `stop` on the `&mut` in `nested`, with the `written` arguments or the context.
    pub fn call_nested(&self, ty: &Type, method: &str, written: Option<&Code>) -> TokenStream {
        let at_use = |mut name: Ident| {
            name.set_span(name.span().located_at(ty.span()));
            name
        };
        let header = self.shared.scope.header;
        let context = header.context.iter().map(|parameter| at_use(parameter.name.clone()));
        let arguments = written.map_or_else(|| rust!(#(#context,)*), |code| with_comma(self.rewritten(code)));
        let dt = (method == "update").then(|| at_use(local("elapsed")));
        let method = at_use(local(method));
        let count = match written {
            Some(code) => count_arguments(&Group::new(Delimiter::Parenthesis, code.fragment.to_token_stream())),
            None => header.context.len(),
        };
        let count = number(count);
        let call =
            quote_spanned!(span_of_use(ty)=> <#ty as _fsm::Takes<#count>>::Itself::#method(nested, #arguments #dt));
        match header.asyncness {
            Some(_) => rust!(_fsm::ready(#call).await),
            // A future would otherwise be dropped without a word.
            None if dt.is_some() => quote_spanned!(span_of_use(ty)=> _fsm::Immediate::now(#call)),
            None => call,
        }
    }
}

impl Shared<'_> {
    /// Refuses to compile if `ty` counts ticks of another length.
    pub fn same_tick(&self, ty: &Type) -> Option<TokenStream> {
        let Clock::Ticks { nanos: Some(_), .. } = self.scope.header.options.clock else { return None };
        let nanos = self.tick_nanos();
        let check = quote_spanned!(ty.span()=> _fsm::same_tick(<#ty as _fsm::Nested>::TICK_NANOS, #nanos));
        Some(rust!(const { #check };))
    }
}

/// For the macro's own code, whose errors belong at `ty`.
pub fn span_of_use(ty: &Type) -> Span {
    Span::mixed_site().located_at(ty.span())
}
