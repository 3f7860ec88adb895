//! Sorts the derives in a list of attributes, so that each reaches the types that need it.

use proc_macro2::TokenStream;
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token};

use crate::plan::local;

/// The standard derives that need every part of a type to have them too.
const STRUCTURAL: [&str; 7] = ["Clone", "Copy", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

pub struct Derives<'a> {
    paths: Vec<Path>,
    others: Vec<&'a Attribute>,
}

impl<'a> Derives<'a> {
    pub fn new(attributes: &'a [Attribute]) -> Self {
        let mut derives = Self { paths: Vec::new(), others: Vec::new() };
        for attribute in attributes {
            let is_derive = attribute.path().is_ident("derive");
            match is_derive.then(|| attribute.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)) {
                Some(Ok(paths)) => derives.paths.extend(paths),
                _ => derives.others.push(attribute),
            }
        }
        derives
    }

    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub fn find(&self, name: &str) -> Option<&Path> {
        self.paths.iter().find(|path| is_named(path, name))
    }

    /// The attributes, without the derives in `implemented`, and with the standard ones in `added`.
    pub fn attributes(&self, implemented: &[&str], added: &[&str]) -> TokenStream {
        let kept = self.paths.iter().filter(|path| !implemented.iter().any(|name| is_named(path, name)));
        let added = added.iter().filter(|name| !self.has(name)).map(|name| standard(name));
        let derive = derive(kept.map(|path| rust!(#path)).chain(added));
        let others = &self.others;
        rust!(#derive #(#others)*)
    }

    /// The derives for a part of the type: the structural ones that it has, and those in `added`.
    pub fn for_part(&self, added: &[&str]) -> TokenStream {
        let inherited = STRUCTURAL.iter().filter(|name| self.has(name) && !added.contains(name));
        derive(inherited.chain(added).map(|name| standard(name)))
    }
}

fn is_named(path: &Path, name: &str) -> bool {
    path.segments.last().is_some_and(|last| last.ident == name)
}

/// The compiler's own derives are in scope even without the prelude.
fn standard(name: &str) -> TokenStream {
    quote::ToTokens::into_token_stream(local(name))
}

fn derive(paths: impl Iterator<Item = TokenStream>) -> TokenStream {
    let paths: Vec<TokenStream> = paths.collect();
    if paths.is_empty() { TokenStream::new() } else { rust!(#[derive(#(#paths),*)]) }
}
