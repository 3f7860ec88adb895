//! Names for generated items, which collide neither with each other nor with the user's.

mod machine;
mod tree;

use std::collections::HashMap;

use heck::ToSnakeCase;
use proc_macro2::{Ident, Span};

pub use self::machine::{MachineNames, TypeName, TypedNames};
pub use self::tree::TreeNames;
use crate::syntax::{is_keyword, name_of};

/// It holds the number to try next for each name that is taken.
#[derive(Default)]
pub struct Namespace(HashMap<String, usize>);

impl Namespace {
    pub fn without(taken: impl IntoIterator<Item = String>) -> Self {
        Self(taken.into_iter().map(|name| (name, 2)).collect())
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// `wanted`, with a number after it if that is taken.
    pub fn fresh(&mut self, wanted: &str) -> Ident {
        let taken = &mut self.0;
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
    pub fn accessors(&mut self, field: &Ident) -> [Ident; 2] {
        let name = name_of(field);
        if accessor_names(&name).iter().any(|name| self.is_taken(name)) {
            return accessor_names(&format!("{name}_field")).map(|name| self.fresh(&name));
        }
        let [_, write] = accessor_names(&name).map(|name| self.fresh(&name));
        [generated(field), write]
    }

    /// A name for a type that goes with the machine or tree `owner`, such as `DoorState`.
    pub fn type_name(&mut self, prefix: &str, owner: &Ident, suffix: &str) -> Ident {
        let mut name = self.fresh(&format!("{prefix}{}{suffix}", name_of(owner)));
        name.set_span(Span::call_site());
        name
    }
}

/// What the methods that read and write `stem` are called, unless that is taken.
fn accessor_names(stem: &str) -> [String; 2] {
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
