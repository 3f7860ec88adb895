//! The parts of `#[fsm(serde)]` that machines and trees have in common.

use proc_macro2::TokenStream;
use syn::Attribute;

use super::Shared;
use crate::syntax::Clock;
use crate::syntax::saving::is_serde;

impl Shared<'_> {
    /// The items that `items` writes, which it is told to make saveable or not.
    ///
    /// Only the runtime knows whether its `serde` feature is on. If it is off, the user gets one error and plain items.
    pub fn saveable(&self, items: impl Fn(bool) -> TokenStream) -> TokenStream {
        let option = &self.scope.header.options.serde;
        if !option.is_present() {
            return items(false);
        }
        let message = "`serde` needs a feature of the runtime: `cargo add fsm-runtime --features serde`";
        let error = syn::Error::new(option.span(), message).into_compile_error();
        let [on, off] = [true, false].map(items);
        let runtime = &self.runtime;
        rust!(#runtime::if_serde! { { #on } else { #error #off } })
    }

    /// The attributes for an item, less those that only the snapshot reads. It may be `derived` by serde too.
    pub fn passed(&self, attributes: &[Attribute], derived: bool) -> Vec<Attribute> {
        let keeps_serde = derived || !self.scope.header.options.serde.is_present();
        attributes.iter().filter(|attribute| keeps_serde || !is_serde(attribute)).cloned().collect()
    }

    /// The `tick_nanos` of a snapshot, which has none unless it counts ticks.
    pub fn saved_tick_nanos(&self) -> TokenStream {
        let Clock::Ticks { .. } = self.scope.header.options.clock else { return rust!(_fsm::None) };
        let nanos = self.tick_nanos();
        rust!(_fsm::Some(#nanos))
    }
}
