//! The parts of `#[fsm(serde)]` that machines and trees have in common.

use proc_macro2::TokenStream;

use super::Shared;

impl Shared<'_, '_> {
    /// The items that `items` writes, which it is told to make saveable or not.
    ///
    /// Only the runtime knows whether its `serde` feature is on. If it is off, the user gets one error and plain items.
    pub fn saveable(&self, items: impl Fn(bool) -> TokenStream) -> TokenStream {
        let (option, runtime) = (&self.scope.header.options.serde, &self.runtime);
        if !option.is_present() {
            return items(false);
        }
        let message = "`serde` needs a feature of the runtime: `cargo add fsm-runtime --features serde`";
        let (error, on, off) =
            (syn::Error::new(option.span(), message).into_compile_error(), items(true), items(false));
        rust!(#runtime::if_serde! { { #on } else { #error #off } })
    }
}
