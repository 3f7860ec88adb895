//! The `#[serde(…)]` attributes that a machine with the `serde` option reads itself.

use proc_macro2::Span;
use syn::meta::ParseNestedMeta;
use syn::punctuated::Punctuated;
use syn::{Attribute, ExprPath, LitStr, Meta, Result, Token};

use crate::diagnostics::list;

/// What the attributes are on.
#[derive(Clone, Copy)]
pub enum Subject {
    State,
    Event,
    Timer,
    Field,
}

#[derive(Default)]
pub struct Saving {
    /// The name that it is saved under, then its aliases.
    pub names: Vec<String>,
    pub is_renamed: bool,
    pub is_skipped: bool,
    pub has_default: bool,
    /// The function in `default = "…"`.
    pub default: Option<ExprPath>,
    pub serialize_with: Option<ExprPath>,
    pub deserialize_with: Option<ExprPath>,
    /// Each key that was understood, and where it is.
    pub keys: Vec<(&'static str, Span)>,
    pub errors: Vec<syn::Error>,
}

impl Subject {
    fn keys(self) -> (&'static str, &'static [&'static str]) {
        match self {
            Self::State => ("a state", &["alias", "rename", "default"]),
            Self::Event => ("an event", &["alias", "rename"]),
            Self::Timer => ("a timer", &["alias", "rename"]),
            Self::Field => {
                ("a field", &["alias", "rename", "default", "skip", "with", "serialize_with", "deserialize_with"])
            }
        }
    }
}

pub fn is_serde(attribute: &Attribute) -> bool {
    attribute.path().is_ident("serde")
}

/// Whether it is the path of one of serde's two derives.
pub fn is_serde_derive(path: &syn::Path) -> bool {
    path.segments.last().is_some_and(|last| last.ident == "Serialize" || last.ident == "Deserialize")
}

/// The serde derives among `attributes`.
pub fn serde_derives(attributes: &[Attribute]) -> impl Iterator<Item = syn::Path> {
    let derives = attributes.iter().filter(|attribute| attribute.path().is_ident("derive"));
    let lists = derives.flat_map(|derive| derive.parse_args_with(Punctuated::<syn::Path, Token![,]>::parse_terminated));
    lists.flatten().filter(is_serde_derive)
}

/// A `#[serde(…)]` attribute without `default`, which serde's own derive refuses on a variant.
pub fn without_default(attribute: &Attribute) -> Attribute {
    let Ok(items) = attribute.parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated) else {
        return attribute.clone();
    };
    let path = attribute.path();
    let others = items.iter().filter(|item| !item.path().is_ident("default"));
    syn::parse_quote!(#[#path(#(#others),*)])
}

impl Saving {
    pub fn parse(name: String, attributes: &[Attribute], subject: Subject) -> Self {
        let mut saving = Self { names: vec![name], ..Self::default() };
        for attribute in attributes.iter().filter(|attribute| is_serde(attribute)) {
            let parsed = attribute.parse_nested_meta(|item| saving.add(&item, subject));
            saving.errors.extend(parsed.err());
        }
        saving
    }

    fn add(&mut self, item: &ParseNestedMeta, subject: Subject) -> Result<()> {
        let (what, keys) = subject.keys();
        let text = || item.value()?.parse::<LitStr>();
        let function = |module: &ExprPath, name: &str| {
            let mut function = module.clone();
            function.path.segments.push(syn::Ident::new(name, syn::spanned::Spanned::span(module)).into());
            Some(function)
        };
        let key = keys.iter().copied().find(|key| item.path.is_ident(key) && !item.input.peek(syn::token::Paren));
        self.keys.extend(key.map(|key| (key, syn::spanned::Spanned::span(&item.path))));
        match key {
            Some("alias") => self.names.push(text()?.value()),
            Some("rename") => {
                self.names[0] = text()?.value();
                self.is_renamed = true;
            }
            Some("skip") => self.is_skipped = true,
            Some("default") => {
                self.has_default = true;
                if item.input.peek(Token![=]) {
                    self.default = Some(text()?.parse()?);
                }
            }
            Some("with") => {
                let module = text()?.parse()?;
                self.serialize_with = function(&module, "serialize");
                self.deserialize_with = function(&module, "deserialize");
            }
            Some("serialize_with") => self.serialize_with = Some(text()?.parse()?),
            Some("deserialize_with") => self.deserialize_with = Some(text()?.parse()?),
            _ => {
                self.errors.push(item.error(format!("in a snapshot, {what} takes only {}", list(keys, "and"))));
                while !item.input.is_empty() && !item.input.peek(Token![,]) {
                    item.input.parse::<proc_macro2::TokenTree>()?;
                }
            }
        }
        Ok(())
    }
}
