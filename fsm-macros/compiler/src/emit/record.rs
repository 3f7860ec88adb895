//! What the records of states, events and trees have in common: the user's values, and the loop that reads entries.

use std::collections::BTreeSet;

use proc_macro2::{Ident, Literal, TokenStream};
use syn::{Generics, Type, parse_quote};

use crate::emit::shared::number;
use crate::plan::narrowed;
use crate::syntax::ast::Header;
use crate::syntax::saving::Saving;

/// Why a field has no value when it is not saved, although a null may have been dropped in its place.
pub const NO_START: &str = "which has no starting value";
pub const IN_PAYLOAD: &str = "which is part of its payload";

/// A field of a state, of the machine, of a payload or of a tree.
pub struct Value<'v> {
    /// Tells it from every other value of the machine.
    pub id: Literal,
    pub ty: &'v Type,
    pub saving: Saving,
    /// Holds it while its record is read.
    pub variable: Ident,
    pub owner: String,
    /// Whether it gets `Default::default()` when it is not saved.
    pub needs_default: bool,
    /// Whether it is what a `use` runs.
    pub is_nested: bool,
}

/// One entry that a record may have.
pub struct Entry {
    pub names: Vec<String>,
    /// An `Option` of what was read.
    pub variable: Ident,
    /// The method of the runtime's `Reader` that reads it.
    pub read: TokenStream,
}

/// The `impl` blocks for saving, or those for loading, which ask of each generic field only what they need.
pub struct Direction {
    machine: TokenStream,
    /// Without the deserializer's lifetime, or any bound that names it.
    plain: Generics,
    generics: Generics,
}

impl Direction {
    pub fn implement(&self, name: &TokenStream, body: &TokenStream) -> TokenStream {
        let machine = &self.machine;
        let (generics, _, bounds) = self.generics.split_for_impl();
        rust! {
            #[automatically_derived]
            #[allow(unused_mut, unused_variables, clippy::all, clippy::pedantic)]
            impl #generics #name for #machine #bounds { #body }
        }
    }

    pub fn inherent(&self, body: &TokenStream) -> TokenStream {
        let machine = &self.machine;
        let (generics, _, bounds) = self.plain.split_for_impl();
        rust! {
            #[allow(private_bounds, unreachable_code, clippy::all, clippy::pedantic)]
            impl #generics #machine #bounds { #body }
        }
    }

    /// `Serialize`, with the `body` of its method.
    pub fn serialize(&self, body: &TokenStream) -> TokenStream {
        let method = rust! {
            fn serialize<_S: _snapshot::Serializer>(&self, serializer: _S) -> _fsm::Result<_S::Ok, _S::Error> { #body }
        };
        [self.implement(&rust!(_snapshot::Serialize), &method), self.implement(&rust!(_snapshot::Save), &rust!())]
            .into_iter()
            .collect()
    }

    /// Likewise `Deserialize`. The `body` also has the `outer` snapshot, if this one is inside another.
    pub fn deserialize(&self, body: &TokenStream) -> TokenStream {
        let load = rust! {
            fn load<_D: _snapshot::Deserializer<'_de>>(
                deserializer: _D,
                outer: _fsm::Option<&_snapshot::Loading>,
            ) -> _fsm::Result<Self, _D::Error> { #body }
        };
        let alone = rust! {
            fn deserialize<_D: _snapshot::Deserializer<'_de>>(deserializer: _D) -> _fsm::Result<Self, _D::Error> {
                <Self as _snapshot::Load<'_de>>::load(deserializer, _fsm::None)
            }
        };
        [
            self.implement(&rust!(_snapshot::Load<'_de>), &load),
            self.implement(&rust!(_snapshot::Deserialize<'_de>), &alone),
        ]
        .into_iter()
        .collect()
    }

    /// Writes the records of a `part`, with the `arms` of a `match` on their number.
    pub fn write(&self, part: &TokenStream, arms: &TokenStream) -> TokenStream {
        let body = rust! {
            fn write<_W: _snapshot::Entries>(part: &#part, record: _fsm::usize, entries: &mut _W) -> _fsm::Result<(), _W::Error> {
                match (record, part) { #arms _ => {} }
                _fsm::Ok(())
            }
        };
        self.implement(&rust!(_snapshot::Write<#part>), &body)
    }

    /// Likewise reads them.
    pub fn read(&self, part: &TokenStream, arms: &TokenStream) -> TokenStream {
        let body = rust! {
            fn read<_A: _snapshot::MapAccess<'_de>>(
                part: &mut #part,
                record: _fsm::usize,
                mut entries: _snapshot::Reader<'_, _A>,
            ) -> _fsm::Result<(), _A::Error> {
                match record { #arms _ => entries.skip()? }
                _fsm::Ok(())
            }
        };
        self.implement(&rust!(_snapshot::Read<'_de, #part>), &body)
    }

    pub fn new(header: &Header, values: &[Value], is_loading: bool) -> Self {
        let mut plain = header.generics.clone();
        let mut bounds = Vec::new();
        let mut seen = BTreeSet::new();
        for Value { ty, saving, needs_default, is_nested, .. } in values {
            let used = narrowed(&header.generics, || rust!(#ty));
            if is_loading && *needs_default && !used.params.is_empty() {
                plain.make_where_clause().predicates.push(parse_quote!(#ty: _fsm::Default));
            }
            // Only loading depends on lifetimes, and rustc cannot choose between bounds that differ in nothing else.
            let (load, save) =
                if *is_nested { (rust!(Load), rust!(Save)) } else { (rust!(Deserialize), rust!(Serialize)) };
            let (is_wanted, bound) = match is_loading {
                true => (saving.deserialize_with.is_none() && !used.params.is_empty(), rust!(#load<'_de>)),
                false => (saving.serialize_with.is_none() && used.lifetimes().count() < used.params.len(), save),
            };
            if is_wanted && !saving.is_skipped && seen.insert(rust!(#ty).to_string()) {
                bounds.push(parse_quote!(#ty: _snapshot::#bound));
            }
        }
        let mut generics = plain.clone();
        generics.make_where_clause().predicates.extend::<Vec<syn::WherePredicate>>(bounds);
        if is_loading {
            generics.params.insert(0, parse_quote!('_de));
        }
        let name = &header.name;
        let arguments = header.generics.split_for_impl().1;
        Self { machine: rust!(#name #arguments), plain, generics }
    }
}

/// Statements that leave what a record has for each of the `entries` in its variable, and its `timers` in `stored_timers`.
pub fn read_entries(entries: &[Entry], timers: &[Vec<String>]) -> TokenStream {
    let names = entries.iter().map(|Entry { names, .. }| rust!(&[#(#names),*]));
    let (variables, reads): (Vec<_>, Vec<_>) = entries.iter().map(|entry| (&entry.variable, &entry.read)).unzip();
    let positions = (0..entries.len()).map(number);
    if entries.is_empty() && timers.is_empty() {
        return rust!(entries.skip()?;);
    }
    rust! {
        #(let mut #variables = _fsm::None;)*
        let mut stored_timers = _snapshot::Timers::new(&[#(&[#(#timers),*]),*]);
        while let _fsm::Some(key) = entries.key(&[#(#names),*], &mut stored_timers)? {
            match key { #(#positions => entries.#reads(&mut #variables)?,)* _ => _fsm::impossible() }
        }
    }
}

impl Value<'_> {
    /// A statement that writes the value behind `reference`.
    pub fn write(&self, reference: &TokenStream) -> TokenStream {
        let Self { id, ty, saving, .. } = self;
        let key = &saving.names[0];
        let literal = format!("literal:{key}");
        match saving.serialize_with {
            _ if saving.is_skipped => TokenStream::new(),
            Some(_) => {
                rust!(entries.field(#key, #literal, &_snapshot::With::<Self, &#ty, #id>(#reference, _fsm::PhantomData))?;)
            }
            None if self.is_nested => rust!(entries.nested::<#ty>(#key, #reference)?;),
            None => rust!(entries.field::<#ty>(#key, #literal, #reference)?;),
        }
    }

    pub fn entry(&self) -> Option<Entry> {
        let Self { id, ty, saving, variable, .. } = self;
        let ty = if saving.deserialize_with.is_some() { rust!(_snapshot::With<Self, #ty, #id>) } else { rust!(#ty) };
        let is_nested = self.is_nested && saving.deserialize_with.is_none();
        let read = if is_nested { rust!(nested::<#ty>) } else { rust!(value::<#ty>) };
        (!saving.is_skipped).then(|| Entry { names: saving.names.clone(), variable: variable.clone(), read })
    }

    /// A statement for a record that lacks it, by which the runtime notices a field that was renamed or moved.
    pub fn note_missing(&self, is_lazy: bool) -> Option<TokenStream> {
        let name = &self.saving.names[0];
        (!self.saving.is_skipped && !self.saving.has_default).then(|| rust!(entries.lacks(#name, #is_lazy)?;))
    }

    /// An `Option` of what the record had for it.
    pub fn found(&self) -> TokenStream {
        let Self { ty, saving, variable, .. } = self;
        match (saving.is_skipped, &saving.deserialize_with) {
            (true, _) => rust!(_fsm::None::<#ty>),
            (false, Some(_)) => rust!(#variable.map(|with| with.0)),
            (false, None) => rust!(#variable),
        }
    }

    /// An expression for its value when it is not saved. `start` is its starting value, or why that is of no use.
    pub fn fallback(&self, start: Result<TokenStream, &str>) -> TokenStream {
        let Self { ty, saving, owner, .. } = self;
        let name = &saving.names[0];
        match (&saving.default, start) {
            (Some(function), _) => rust!(#function()),
            _ if self.needs_default => rust!(<#ty as _fsm::Default>::default()),
            (None, Ok(start)) => start,
            (None, Err(reason)) => rust!(return _fsm::Err(_snapshot::missing(#name, #owner, #reason))),
        }
    }

    /// An expression for what the record had for it, or else its [`fallback`](Self::fallback).
    pub fn found_or(&self, start: Result<TokenStream, &str>) -> TokenStream {
        let variable = &self.variable;
        let null = matches!(start, Err(NO_START | IN_PAYLOAD)).then(|| rust!(#variable = entries.null();));
        let missing = self.note_missing(false).map(|note| rust!(if #variable.is_none() { #note #null }));
        let found = self.found();
        let fallback = self.fallback(start);
        rust!({ #missing match #found { _fsm::Some(value) => value, _fsm::None => #fallback } })
    }

    /// A statement that puts the value itself in its variable.
    pub fn bind(&self, start: Result<TokenStream, &str>) -> TokenStream {
        let variable = &self.variable;
        let ty = self.ty;
        let value = self.found_or(start);
        rust!(let mut #variable: #ty = #value;)
    }

    /// The calls of its `serialize_with` and `deserialize_with`.
    pub fn function_impls(&self, write: &Direction, read: &Direction) -> TokenStream {
        let Self { id, ty, saving, .. } = self;
        let written = saving.serialize_with.as_ref().map(|function| {
            let body = rust! {
                fn write_with<_S: _snapshot::Serializer>(value: &#ty, serializer: _S) -> _fsm::Result<_S::Ok, _S::Error> {
                    #function(value, serializer)
                }
            };
            write.implement(&rust!(_snapshot::WriteWith<#ty, #id>), &body)
        });
        let read = saving.deserialize_with.as_ref().map(|function| {
            let body = rust! {
                fn read_with<_D: _snapshot::Deserializer<'_de>>(deserializer: _D) -> _fsm::Result<#ty, _D::Error> {
                    #function(deserializer)
                }
            };
            read.implement(&rust!(_snapshot::ReadWith<'_de, #ty, #id>), &body)
        });
        rust!(#written #read)
    }
}

/// Whether `Default` gives a value that is not saved. A skipped field prefers its starting value.
pub fn needs_default(saving: &Saving, has_start: bool) -> bool {
    saving.default.is_none() && (saving.has_default || saving.is_skipped && !has_start)
}
