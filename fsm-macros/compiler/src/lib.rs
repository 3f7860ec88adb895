//! The compiler behind `fsm!`. Depend on `fsm-runtime`, which re-exports the macro.
//!
//! It is a one-way pipeline: tokens → `syntax` → `model` → `lower` → `check` → `plan` → `emit` → tokens.

#[cfg(test)]
extern crate self as fsm_compiler;

mod check;
mod describe;
mod diagnostics;
mod emit;
mod limits;
mod lower;
mod model;
#[cfg(test)]
#[path = "../../src/options.rs"]
mod options;
mod plan;
#[cfg(test)]
mod snapshots;
mod syntax;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;

pub use self::diagnostics::{Diagnostics, closest};
use self::syntax::ast::Item;
pub use self::syntax::{Clock, Flag, Options, ReadOptions, Spanned};

#[cfg(test)]
fn expand(input: TokenStream) -> TokenStream {
    compile(input, options::read)
}

/// The code and the messages for one call of `fsm!`.
pub fn compile(input: TokenStream, read_options: ReadOptions) -> TokenStream {
    if let Some(calls) = syntax::conditions::split(&input, read_options) {
        return calls;
    }
    let items = syntax::parse(input, read_options);
    let mut types = plan::Namespace::without(
        items.iter().flat_map(|(item, _)| item).map(|item| syntax::name_of(&item.header().name)),
    );
    let mut output = TokenStream::new();
    for (item, diagnostics) in items {
        let code = item.map(|item| compile_item(&item, &mut types, &diagnostics));
        output.extend([diagnostics.into_tokens(), code.unwrap_or_default()]);
    }
    output
}

/// Emits the types and methods even after a mistake, so that the rest of the user's crate still compiles.
fn compile_item(item: &Item, types: &mut plan::Namespace, diagnostics: &Diagnostics) -> TokenStream {
    match item {
        Item::Machine(syntax) => {
            let chart = model::machine(syntax, diagnostics);
            let program = lower::machine(&chart);
            check::machine(&program, diagnostics);
            let handle = check::typestate(&program, diagnostics);
            emit::machine(&plan::machine(&program, handle, types))
        }
        Item::Tree(syntax) => {
            let tree = model::tree::Tree::new(syntax, diagnostics);
            check::tree(&tree, diagnostics);
            let plan = plan::tree::Plan::new(&tree);
            let scope = plan::ScopePlan::new(&tree.scope, Vec::new());
            emit::tree(&plan, &scope, &plan::TreeNames::new(&plan, &scope, types))
        }
    }
}
