//! `#[derive(defmt::Format)]` on a machine or tree, which shows what is active rather than how that is stored.

use proc_macro2::TokenStream;
use syn::Generics;

use super::{Derives, Shared};

impl Shared<'_> {
    /// The statements in `fields` write the fields to `f`.
    pub fn format_impl(&self, generics: &Generics, fields: &TokenStream) -> TokenStream {
        let header = self.scope.header;
        let derives = Derives::new(&header.attributes.passed);
        let Some(derive) = derives.find("Format") else { return TokenStream::new() };
        let message = "`Format` needs a feature of the runtime: `cargo add fsm-runtime --features defmt`";
        let error = syn::Error::new_spanned(derive, message).into_compile_error();
        let name = &header.name;
        let (generics, arguments, bounds) = generics.split_for_impl();
        let runtime = &self.runtime;
        rust!(#runtime::if_defmt! {{
            impl #generics #derive for #name #arguments #bounds {
                fn format(&self, f: _fsm::Formatter<'_>) {
                    _fsm::format_machine(f, self, || { #fields });
                }
            }
        } else { #error }})
    }
}
