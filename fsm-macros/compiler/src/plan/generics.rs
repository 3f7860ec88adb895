//! The machine's generic parameters, on the types that go with it.

use proc_macro2::{Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::punctuated::Punctuated;
use syn::{GenericArgument, GenericParam, Generics, PathArguments, Token, TypeParamBound, WherePredicate};

use crate::syntax::words_of;

/// Only the parameters that a type with these `contents` uses, since Rust refuses any other.
pub fn narrowed(generics: &Generics, contents: impl FnOnce() -> TokenStream) -> Generics {
    let mut narrowed = generics.clone();
    if generics.params.is_empty() {
        return narrowed;
    }
    let used = words_of(contents());
    let dropped: Vec<String> = generics.params.iter().map(name).filter(|name| !used.contains(name)).collect();
    let stands = |tokens: &dyn ToTokens| !words_of(tokens.to_token_stream()).iter().any(|word| dropped.contains(word));
    narrowed.params = generics.params.iter().filter(|parameter| used.contains(&name(parameter))).cloned().collect();
    for parameter in &mut narrowed.params {
        match parameter {
            GenericParam::Lifetime(own) => own.bounds = own.bounds.iter().filter(|b| stands(b)).cloned().collect(),
            GenericParam::Type(own) => {
                narrow_bounds(&mut own.bounds, &stands);
                own.default.take_if(|(_, default)| !stands(default));
            }
            GenericParam::Const(_) => {}
        }
    }
    if let Some(clause) = &mut narrowed.where_clause {
        for predicate in &mut clause.predicates {
            if let WherePredicate::Type(own) = predicate {
                narrow_bounds(&mut own.bounds, &stands);
            }
        }
        clause.predicates = clause.predicates.iter().filter(|predicate| stands(predicate)).cloned().collect();
    }
    narrowed
}

/// Without `T`, `Iterator<Item = T>` is still `Iterator`, which a field's type may need.
fn narrow_bounds(bounds: &mut Punctuated<TypeParamBound, Token![+]>, stands: &dyn Fn(&dyn ToTokens) -> bool) {
    for bound in bounds.iter_mut() {
        if let TypeParamBound::Trait(bound) = bound
            && let Some(PathArguments::AngleBracketed(own)) =
                bound.path.segments.last_mut().map(|last| &mut last.arguments)
        {
            let is_kept = |argument: &&GenericArgument| {
                stands(argument) || !matches!(argument, GenericArgument::AssocType(_) | GenericArgument::Constraint(_))
            };
            own.args = own.args.iter().filter(is_kept).cloned().collect();
        }
    }
    *bounds = bounds.iter().filter(|bound| stands(bound)).cloned().collect();
}

/// A type with `owner` in place of each `Self`, for use where `Self` is something else.
pub fn with_self_as(owner: &TokenStream, ty: TokenStream) -> TokenStream {
    let replace = |tree| match tree {
        TokenTree::Ident(word) if word == "Self" => owner.clone(),
        TokenTree::Group(group) => {
            let mut copy = Group::new(group.delimiter(), with_self_as(owner, group.stream()));
            copy.set_span(group.span());
            copy.into_token_stream()
        }
        other => other.into_token_stream(),
    };
    ty.into_iter().map(replace).collect()
}

/// A type that uses every parameter and owns none, if one is needed.
pub fn marker(generics: &Generics, runtime: &TokenStream) -> Option<TokenStream> {
    let lifetimes = generics.lifetimes().map(|own| &own.lifetime).map(|lifetime| quote!(&#lifetime ()));
    let types = generics.type_params().map(|own| &own.ident).map(|name| quote!(*const #name));
    let parts: Vec<TokenStream> = lifetimes.chain(types).collect();
    (!parts.is_empty()).then(|| quote!(#runtime::PhantomData<fn() -> (#(#parts,)*)>))
}

fn name(parameter: &GenericParam) -> String {
    match parameter {
        GenericParam::Lifetime(own) => own.lifetime.to_string(),
        GenericParam::Type(own) => own.ident.to_string(),
        GenericParam::Const(own) => own.ident.to_string(),
    }
}
