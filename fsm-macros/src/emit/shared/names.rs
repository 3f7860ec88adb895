//! Names for generated items, which collide neither with each other nor with the user's.

use std::cell::RefCell;
use std::collections::HashMap;

use heck::ToSnakeCase;
use proc_macro2::{Ident, Span};

use crate::syntax::{is_keyword, name_of};

/// One namespace. It holds the number to try next for each name that is taken.
#[derive(Default)]
pub struct Names(RefCell<HashMap<String, usize>>);

impl Names {
    pub fn without(taken: impl IntoIterator<Item = String>) -> Self {
        Self(RefCell::new(taken.into_iter().map(|name| (name, 2)).collect()))
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.0.borrow().contains_key(name)
    }

    /// `wanted`, with a number after it if that is taken.
    pub fn fresh(&self, wanted: &str) -> Ident {
        let mut taken = self.0.borrow_mut();
        let mut name = if is_keyword(wanted) { format!("{wanted}_") } else { wanted.to_owned() };
        while taken.contains_key(&name) {
            let next = taken.entry(wanted.to_owned()).or_insert(2);
            name = format!("{wanted}{next}");
            *next += 1;
        }
        let ident = local(&name);
        taken.insert(name, 2);
        ident
    }

    /// The names of the methods that read and write a field. If either is taken, both have `_field` after the name.
    pub fn accessors(&self, field: &Ident) -> [Ident; 2] {
        let name = name_of(field);
        if accessor_names(&name).iter().any(|name| self.is_taken(name)) {
            return accessor_names(&format!("{name}_field")).map(|name| self.fresh(&name));
        }
        let [_, write] = accessor_names(&name).map(|name| self.fresh(&name));
        [generated(field), write]
    }

    /// A name for a private method. The underscore leaves the plain names to the user's own `impl` blocks.
    pub fn private(&self, wanted: &str) -> Ident {
        self.fresh(&format!("_{wanted}"))
    }
}

/// What the methods that read and write `stem` are called, unless that is taken.
pub fn accessor_names(stem: &str) -> [String; 2] {
    [stem.to_owned(), format!("{stem}_mut")]
}

/// A variable that the user's fragments cannot see.
pub fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// The user's name on an item that they never see, so that lints and editors leave their token alone.
pub fn generated(name: &Ident) -> Ident {
    let mut name = name.clone();
    name.set_span(Span::mixed_site());
    name
}

/// A name in snake case, which can start an identifier.
pub fn snake(name: &Ident) -> String {
    let text = name_of(name).to_snake_case();
    if text.starts_with(char::is_alphabetic) { text } else { format!("n{text}") }
}
