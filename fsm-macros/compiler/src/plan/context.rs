//! The type of the context, which carries all its parameters as one `&mut C`.

use heck::ToUpperCamelCase;
use proc_macro2::{Span, TokenStream};
use quote::quote;
use syn::visit_mut::{self, VisitMut};
use syn::{Lifetime, Type, TypeParamBound};

use super::{Namespace, narrowed, snake};
use crate::syntax::ast::{Header, Parameter};
use crate::syntax::words_of;

pub struct Context<'a> {
    pub declared: &'a [Parameter],
    /// The parameters' types, with a name for every lifetime and every `impl Trait`.
    pub types: Vec<Type>,
    /// Those new lifetimes, each followed by a comma.
    pub lifetimes: TokenStream,
    /// Those new type parameters with their bounds, each followed by a comma.
    pub type_parameters: TokenStream,
    /// The `C` of `Run<C>` and `Hooks<M, C>`.
    pub ty: TokenStream,
    /// The item that declares `ty`, if that is a short name for a tuple.
    pub alias: Option<TokenStream>,
    /// Whether its type may imply that one thing outlives another. Rust assumes that only of a parameter's type.
    pub implies_bounds: bool,
}

impl<'a> Context<'a> {
    pub fn new(header: &'a Header, event_lifetimes: &[Lifetime]) -> Self {
        let own = header.generics.lifetimes().map(|own| &own.lifetime).chain(event_lifetimes);
        let own = own.map(|lifetime| &lifetime.ident).chain(header.generics.type_params().map(|own| &own.ident));
        let mut namer = Namer {
            names: Namespace::without(own.map(ToString::to_string)),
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
                quote!(#referent)
            }
            [lone] => quote!(#lone),
            types => quote!((#(#types),*)),
        };
        let Namer { lifetimes, type_parameters, .. } = namer;
        let has_generics = !lifetimes.is_empty() || !header.generics.params.is_empty();
        let implies_bounds = has_generics && !header.context.is_empty();
        let mut context =
            Self { declared: &header.context, types, lifetimes, type_parameters, ty, alias: None, implies_bounds };
        // An alias could not use the machine's own parameters, or `Self`.
        if header.context.len() > 1
            && header.generics.params.is_empty()
            && !words_of(context.ty.clone()).iter().any(|word| word == "Self")
        {
            let generics = narrowed(&context.added_to(&header.generics), || context.ty.clone());
            let (_, arguments, _) = generics.split_for_impl();
            let tuple = std::mem::replace(&mut context.ty, quote!(_Context #arguments));
            context.alias = Some(quote!(type _Context #arguments = #tuple;));
        }
        context
    }

    /// `generics`, and the parameters that the context's types need.
    pub fn added_to(&self, generics: &syn::Generics) -> syn::Generics {
        let lifetimes = &self.lifetimes;
        let types = &self.type_parameters;
        let mut generics = generics.clone();
        // They were parsed once already, unless a mistake is being reported.
        generics.params.extend(syn::parse2::<syn::Generics>(quote!(<#lifetimes #types>)).unwrap_or_default().params);
        generics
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
    names: Namespace,
    stem: String,
    lifetimes: TokenStream,
    type_parameters: TokenStream,
}

impl Namer {
    fn lifetime(&mut self) -> Lifetime {
        let lifetime = Lifetime::new(&format!("'{}", self.names.fresh(&self.stem)), Span::call_site());
        self.lifetimes.extend(quote!(#lifetime,));
        lifetime
    }

    /// A `dyn Trait` behind a reference would otherwise be tied to that one borrow.
    fn referent(&mut self, ty: &mut Type) {
        self.visit_type_mut(ty);
        if let Type::TraitObject(object) = unwrapped(ty)
            && !object.bounds.iter().any(|bound| matches!(bound, TypeParamBound::Lifetime(_)))
        {
            let lifetime = self.lifetime();
            *ty = Type::Verbatim(quote!((#object + #lifetime)));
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
                self.type_parameters.extend(quote!(#name: #bounds,));
                *ty = Type::Verbatim(quote!(#name));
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
