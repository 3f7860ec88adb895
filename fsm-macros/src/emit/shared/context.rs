//! The context parameters, and the one `context: &mut C` that carries them through private methods and hooks.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Span, TokenStream};
use syn::spanned::Spanned;
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type, TypeParamBound};

use super::{Names, snake};
use crate::syntax::ast::{Header, Parameter};

pub struct Context<'a> {
    declared: &'a [Parameter],
    /// The parameters' types, with a name for every lifetime and every `impl Trait`.
    types: Vec<Type>,
    /// Those new lifetimes, each followed by a comma.
    pub lifetimes: TokenStream,
    /// Those new type parameters with their bounds, each followed by a comma.
    pub type_parameters: TokenStream,
    /// The `C` of `Run<C>` and `Hooks<M, C>`.
    pub ty: TokenStream,
}

impl<'a> Context<'a> {
    pub fn new(header: &'a Header, event_lifetimes: &[Lifetime]) -> Self {
        let own = header.generics.lifetimes().map(|own| &own.lifetime).chain(event_lifetimes);
        let own = own.map(|lifetime| &lifetime.ident).chain(header.generics.type_params().map(|own| &own.ident));
        let mut namer = Namer {
            names: Names::without(own.map(ToString::to_string)),
            stem: String::new(),
            lifetimes: TokenStream::new(),
            type_parameters: TokenStream::new(),
        };
        let is_lone = header.context.len() == 1;
        let types: Vec<Type> = (header.context.iter())
            .map(|parameter| {
                let mut ty = unwrapped(&parameter.ty).clone();
                namer.stem = snake(&parameter.name);
                match &mut ty {
                    Type::Reference(lone) if is_lone && lone.mutability.is_some() => namer.referent(&mut lone.elem),
                    ty => namer.visit_type_mut(ty),
                }
                ty
            })
            .collect();
        let ty = match types.as_slice() {
            [Type::Reference(lone)] if lone.mutability.is_some() => {
                let referent = &lone.elem;
                rust!(#referent)
            }
            [lone] => rust!(#lone),
            types => rust!((#(#types),*)),
        };
        let Namer { lifetimes, type_parameters, .. } = namer;
        Self { declared: &header.context, types, lifetimes, type_parameters, ty }
    }

    /// The parameters of a public method, each followed by a comma.
    pub fn parameters(&self) -> TokenStream {
        let (names, types) = (self.public_names(), &self.types);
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

    /// `generics`, and the parameters that the context's types need.
    pub fn added_to(&self, generics: &syn::Generics) -> syn::Generics {
        let (lifetimes, types, mut generics) = (&self.lifetimes, &self.type_parameters, generics.clone());
        // They were parsed once already, unless a mistake is being reported.
        generics.params.extend(syn::parse2::<syn::Generics>(rust!(<#lifetimes #types>)).unwrap_or_default().params);
        generics
    }

    pub fn all(&self) -> Vec<usize> {
        (0..self.declared.len()).collect()
    }

    /// Some of the parameters as they were declared, each followed by a comma.
    pub fn declared(&self, indices: &[usize]) -> TokenStream {
        let declare = |&index: &usize| {
            let Parameter { name, ty } = &self.declared[index];
            rust!(#[allow(unused_variables)] #name: #ty,)
        };
        indices.iter().map(declare).collect()
    }

    /// The names of some of the parameters, each followed by a comma.
    pub fn arguments(&self, indices: &[usize]) -> TokenStream {
        let names = indices.iter().map(|&index| &self.declared[index].name);
        rust!(#(#names,)*)
    }

    /// Brings some of the parameters into view under the user's names.
    pub fn bind(&self, indices: &[usize]) -> TokenStream {
        let bind = |&index: &usize| {
            let (name, member) = (&self.declared[index].name, syn::Index::from(index));
            let value = match (self.declared.len(), self.is_mutable(index)) {
                // Every use fails alike, and at the type, so rustc reports a type that is not `Copy` once.
                (count, _) if !matches!(self.types[index], Type::Reference(_)) => {
                    let place = self.declared[index].ty.span();
                    let member = syn::Index { span: place, ..member };
                    let reference =
                        if count == 1 { rust_at!(place, &*_context) } else { rust_at!(place, &_context.#member) };
                    rust_at!(place, _fsm::by_value(#reference))
                }
                (1, true) => rust!(&mut *_context),
                (1, false) => rust!(*_context),
                (_, true) => rust!(&mut *_context.#member),
                (_, false) => rust!(_context.#member),
            };
            rust!(#[allow(unused_variables)] let #name = #value;)
        };
        indices.iter().map(bind).collect()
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

/// A type without its parentheses, or the invisible ones around a `$ty`.
fn unwrapped(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => unwrapped(&group.elem),
        Type::Paren(group) => unwrapped(&group.elem),
        _ => ty,
    }
}

/// Names what a parameter's type leaves out, since `Hooks<Self, C>` must repeat the type exactly.
struct Namer {
    names: Names,
    stem: String,
    lifetimes: TokenStream,
    type_parameters: TokenStream,
}

impl Namer {
    fn lifetime(&mut self) -> Lifetime {
        let lifetime = Lifetime::new(&format!("'{}", self.names.fresh(&self.stem)), Span::call_site());
        self.lifetimes.extend(rust!(#lifetime,));
        lifetime
    }

    /// A `dyn Trait` behind a reference would otherwise be tied to that one borrow.
    fn referent(&mut self, ty: &mut Type) {
        self.visit_type_mut(ty);
        if let Type::TraitObject(object) = unwrapped(ty)
            && !object.bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_)))
        {
            let lifetime = self.lifetime();
            *ty = Type::Verbatim(rust!((#object + #lifetime)));
        }
    }
}

impl VisitMut for Namer {
    fn visit_type_mut(&mut self, ty: &mut Type) {
        match ty {
            Type::Reference(reference) => {
                if reference.lifetime.as_ref().is_none_or(|lifetime| lifetime.ident == "_") {
                    reference.lifetime = Some(self.lifetime());
                }
                self.referent(&mut reference.elem);
            }
            // The name that replaces `(impl Write + ?Sized)` needs no parentheses.
            Type::Paren(group) if matches!(*group.elem, Type::ImplTrait(_)) => {
                *ty = (*group.elem).clone();
                self.visit_type_mut(ty);
            }
            Type::ImplTrait(opaque) => {
                self.visit_type_impl_trait_mut(opaque);
                let name = self.names.fresh(&format!("Impl{}", self.stem.to_upper_camel_case()));
                let bounds = &opaque.bounds;
                self.type_parameters.extend(rust!(#name: #bounds,));
                *ty = Type::Verbatim(rust!(#name));
            }
            // Its elided lifetimes are its own.
            Type::FnPtr(_) => {}
            _ => visit_mut::visit_type_mut(self, ty),
        }
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = self.lifetime();
        }
    }

    fn visit_parenthesized_generic_arguments_mut(&mut self, _: &mut syn::ParenthesizedGenericArguments) {}
}
