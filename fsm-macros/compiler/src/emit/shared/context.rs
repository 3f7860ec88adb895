//! Packs the context's parameters in public methods, and unpacks them for the user's fragments.

use proc_macro2::{Ident, Span, TokenStream};
use syn::spanned::Spanned;
use syn::{Lifetime, Type};

use crate::plan::Context;
use crate::syntax::ast::Parameter;

/// Where the method around a fragment has its `&mut C`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Carrier {
    /// In `_context`.
    Parameter,
    /// In `call`.
    Call,
}

impl Context<'_> {
    /// The parameters of a public method, each followed by a comma.
    pub fn parameters(&self) -> TokenStream {
        let names = self.public_names();
        let types = &self.types;
        rust!(#(#names: #types,)*)
    }

    /// A public method's parameters as the arguments of another, each followed by a comma.
    pub fn forwarded(&self) -> TokenStream {
        let names = self.public_names();
        rust!(#(#names,)*)
    }

    /// The user's names as the macro's tokens, so that passing on `_unused` is not held against the user.
    fn public_names(&self) -> impl Iterator<Item = Ident> {
        self.declared.iter().map(|parameter| {
            let mut name = parameter.name.clone();
            name.set_span(Span::call_site().located_at(name.span()));
            name
        })
    }

    /// The `&mut C` made of a public method's parameters.
    pub fn packed(&self) -> TokenStream {
        let names = self.public_names();
        match self.declared.len() {
            1 if self.is_mutable(0) => rust!(#(#names)*),
            1 => rust!(&mut { #(#names)* }),
            _ => rust!(&mut (#(#names),*)),
        }
    }

    /// The generic parameters of a method that takes the context, and an event that borrows for `lifetime`.
    pub fn generics(&self, lifetime: Option<&Lifetime>) -> TokenStream {
        let Self { lifetimes, type_parameters, .. } = self;
        let lifetime = lifetime.into_iter();
        let parameters = rust!(#(#lifetime,)* #lifetimes #type_parameters);
        if parameters.is_empty() { parameters } else { rust!(<#parameters>) }
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.declared.len()).collect()
    }

    /// Some of the parameters as they were declared, each followed by a comma.
    pub fn declared(&self, indices: &[usize], allow: &TokenStream) -> TokenStream {
        let declare = |&index: &usize| {
            let Parameter { name, ty } = &self.declared[index];
            rust!(#allow #name: #ty,)
        };
        indices.iter().map(declare).collect()
    }

    /// The names of some of the parameters, each followed by a comma.
    pub fn arguments(&self, indices: &[usize]) -> TokenStream {
        let names = indices.iter().map(|&index| &self.declared[index].name);
        rust!(#(#names,)*)
    }

    /// Brings some of the parameters into view under the user's names. Each statement gets the attribute `allow`.
    pub fn bind(&self, indices: &[usize], carrier: Carrier, allow: &TokenStream) -> TokenStream {
        let is_lone = self.declared.len() == 1;
        let is_direct = carrier == Carrier::Call && indices.len() < 2;
        let bind = |&index: &usize| {
            let Parameter { name, ty } = &self.declared[index];
            let is_copied = !matches!(self.types[index], Type::Reference(_));
            // Every use fails alike, and at the type, so rustc reports a type that is not `Copy` once.
            let place = if is_copied { ty.span() } else { Span::mixed_site() };
            let member = syn::Index { span: place, ..index.into() };
            let whole = if is_direct { rust_at!(place, call.context()) } else { rust_at!(place, _context) };
            let own = if is_lone { rust_at!(place, *#whole) } else { rust_at!(place, #whole.#member) };
            let value = match (is_copied, self.is_mutable(index)) {
                (true, _) => rust_at!(place, _fsm::by_value(&#own)),
                (_, true) if is_lone && is_direct => whole,
                (_, true) if is_lone => rust!(&mut #own),
                (_, true) => rust!(&mut *#own),
                _ => own,
            };
            rust!(#allow let #name = #value;)
        };
        let taken = (carrier == Carrier::Call && !is_direct).then(|| rust!(let _context = call.context();));
        taken.into_iter().chain(indices.iter().map(bind)).collect()
    }

    /// Statements that turn those of the parameters in view that are `&mut` into `&`.
    pub fn share(&self, indices: &[usize]) -> TokenStream {
        let names = indices.iter().filter(|&&index| self.is_mutable(index)).map(|&index| &self.declared[index].name);
        rust!(#(let #names = &*#names;)*)
    }

    fn is_mutable(&self, index: usize) -> bool {
        matches!(&self.types[index], Type::Reference(reference) if reference.mutability.is_some())
    }
}
