//! `#[derive(Debug)]` and `#[derive(Format)]` on a machine show the active states and their fields, not the slots.

use proc_macro2::TokenStream;

use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Access, Storage};
use crate::model::{FieldId, ROOT};
use crate::plan::local;
use crate::syntax::{name_of, text_of};

/// Gives a statement that shows `value`, given its name.
type Show<'s> = &'s dyn Fn(&str) -> TokenStream;

impl Emitter<'_> {
    pub(super) fn debug_impl(&self) -> TokenStream {
        only_if(self.derives.has("Debug"), || {
            let name = &self.chart.header().name;
            let text = name_of(name);
            let generics = self.bounded_generics(&rust!(_fsm::Debug));
            let (generics, arguments, bounds) = generics.split_for_impl();
            let fields = self.show_fields(&|name| rust!(out.field(#name, value);));
            let is_unstarted = self.is_unstarted();
            rust! {
                impl #generics _fsm::Debug for #name #arguments #bounds {
                    fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
                        let mut out = _fsm::debug_machine(f, #text, self);
                        if #is_unstarted { out.field("started", &false); }
                        #fields
                        if let _fsm::Some(time) = self.next_deadline() { out.field("next_deadline", &time); }
                        out.finish()
                    }
                }
            }
        })
    }

    pub(super) fn format_impl(&self) -> TokenStream {
        only_if(self.derives.has("Format"), || {
            let fields = self.show_fields(&|name| rust!(_fsm::format_field(f, #name, value);));
            self.shared.format_impl(&self.bounded_generics(&rust!(_fsm::Format)), &fields)
        })
    }

    /// Bounds each type parameter, and each field whose type is associated with one, as the standard derive does.
    fn bounded_generics(&self, bound: &TokenStream) -> syn::Generics {
        let mut generics = self.chart.header().generics.clone();
        generics.type_params_mut().for_each(|own| own.bounds.push(syn::parse_quote!(#bound)));
        let prefixes: Vec<String> = generics.type_params().map(|own| format!("{}::", own.ident)).collect();
        for ty in self.chart.scope.fields.iter().map(|field| &field.syntax.ty) {
            if prefixes.iter().any(|prefix| text_of(rust!(#ty)).contains(prefix)) {
                generics.make_where_clause().predicates.push(syn::parse_quote!(#ty: #bound));
            }
        }
        generics
    }

    fn show_fields(&self, show: Show) -> TokenStream {
        let fields =
            |state| self.chart.states[state].fields.iter().map(|&field| self.show_field(field, show)).collect();
        let own: TokenStream = fields(ROOT);
        let below =
            self.outside_in(&Walk::default(), &|state| only_if(state != ROOT, || fields(state)), &mut Vec::new());
        let is_empty = self.is_empty();
        rust!(#own if !#is_empty { #below })
    }

    fn show_field(&self, field: FieldId, show: Show) -> TokenStream {
        let shown = show(&self.chart.scope.fields[field].name);
        if self.is_lazy(field) {
            let member = self.member_name(field);
            return rust!(if let _fsm::Some(value) = &self.fields.#member { #shown });
        }
        let bound = self.bind(&[(field, local("value"))], Access::Read, &TokenStream::new());
        rust!(#bound #shown)
    }
}
