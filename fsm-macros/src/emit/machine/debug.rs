//! `#[derive(Debug)]` on a machine, which shows the active states and their fields rather than the slots.

use proc_macro2::TokenStream;

use super::{Emitter, only_if};
use crate::emit::shared::{Access, Storage, local};
use crate::model::{FieldId, ROOT};
use crate::syntax::name_of;

impl Emitter<'_, '_> {
    pub(super) fn debug_impl(&self) -> TokenStream {
        only_if(self.derives.has("Debug"), || {
            let header = self.chart.header();
            let (name, text, mut generics) = (&header.name, name_of(&header.name), header.generics.clone());
            generics.type_params_mut().for_each(|own| own.bounds.push(syn::parse_quote!(_fsm::Debug)));
            let (generics, arguments, bounds) = generics.split_for_impl();
            let fields = |state| self.chart.states[state].fields.iter().map(|&field| self.debug_field(field)).collect();
            let (own, below): (TokenStream, _) =
                (fields(ROOT), self.outside_in(&|state| only_if(state != ROOT, || fields(state))));
            let is_empty = self.is_empty();
            rust! {
                impl #generics _fsm::Debug for #name #arguments #bounds {
                    fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
                        let mut out = _fsm::debug_machine(f, #text, self);
                        #own
                        if !#is_empty { #below }
                        out.finish()
                    }
                }
            }
        })
    }

    fn debug_field(&self, field: FieldId) -> TokenStream {
        let (name, member) = (&self.chart.scope.fields[field].name, self.member_name(field));
        if self.is_late(field) {
            return rust!(if let _fsm::Some(value) = &self.fields.#member { out.field(#name, value); });
        }
        let bound = self.bind(&[(field, local("value"))], Access::Read);
        rust!(#bound out.field(#name, value);)
    }
}
