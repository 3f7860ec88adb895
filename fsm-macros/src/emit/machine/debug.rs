//! `#[derive(Debug)]` on a machine, which shows the active states and their fields rather than the slots.

use proc_macro2::TokenStream;

use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Access, Storage, local};
use crate::model::{FieldId, ROOT};
use crate::syntax::{name_of, text_of};

impl Emitter<'_, '_> {
    pub(super) fn debug_impl(&self) -> TokenStream {
        only_if(self.derives.has("Debug"), || {
            let header = self.chart.header();
            let (name, text, generics) = (&header.name, name_of(&header.name), self.debug_generics());
            let (generics, arguments, bounds) = generics.split_for_impl();
            let fields = |state| self.chart.states[state].fields.iter().map(|&field| self.debug_field(field)).collect();
            let (own, below): (TokenStream, _) =
                (fields(ROOT), self.outside_in(&Walk::default(), &|state| only_if(state != ROOT, || fields(state))));
            let (is_empty, is_unstarted) = (self.is_empty(), self.is_unstarted());
            rust! {
                impl #generics _fsm::Debug for #name #arguments #bounds {
                    fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
                        let mut out = _fsm::debug_machine(f, #text, self);
                        if #is_unstarted { out.field("started", &false); }
                        #own
                        if !#is_empty { #below }
                        if let _fsm::Some(time) = self.next_deadline() { out.field("next_deadline", &time); }
                        out.finish()
                    }
                }
            }
        })
    }

    /// Bounds each type parameter, and each field whose type is associated with one, as the standard derive does.
    fn debug_generics(&self) -> syn::Generics {
        let mut generics = self.chart.header().generics.clone();
        generics.type_params_mut().for_each(|own| own.bounds.push(syn::parse_quote!(_fsm::Debug)));
        let prefixes: Vec<String> = generics.type_params().map(|own| format!("{}::", own.ident)).collect();
        for ty in self.chart.scope.fields.iter().map(|field| &field.syntax.ty) {
            if prefixes.iter().any(|prefix| text_of(rust!(#ty)).contains(prefix)) {
                generics.make_where_clause().predicates.push(syn::parse_quote!(#ty: _fsm::Debug));
            }
        }
        generics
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
