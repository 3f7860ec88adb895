//! The compiler behind `fsm!`. Depend on `fsm-runtime`, which re-exports the macro.
//!
//! It is a one-way pipeline: tokens → `syntax` → `model` → `check` → `plan` → `emit` → tokens.

mod check;
mod diagnostics;
mod emit;
mod limits;
mod model;
mod plan;
#[cfg(test)]
mod snapshots;
mod syntax;
#[cfg(test)]
mod tests;

use proc_macro2::TokenStream;

use self::diagnostics::Diagnostics;
use self::syntax::ast::Item;

/// `fsm!` compiles machines and trees to plain Rust, which needs only the crate `fsm-runtime`.
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into()).into()
}

fn expand(input: TokenStream) -> TokenStream {
    if let Some(calls) = syntax::conditions::split(&input) {
        return calls;
    }
    let items = syntax::parse(input);
    let types =
        emit::Names::without(items.iter().flat_map(|(item, _)| item).map(|item| syntax::name_of(&item.header().name)));
    let mut output = TokenStream::new();
    for (item, diagnostics) in items {
        let code = item.map(|item| compile(&item, &types, &diagnostics));
        output.extend([diagnostics.into_tokens(), code.unwrap_or_default()]);
    }
    output
}

/// Emits the types and methods even after a mistake, so that the rest of the user's crate still compiles.
fn compile(item: &Item, types: &emit::Names, diagnostics: &Diagnostics) -> TokenStream {
    match item {
        Item::Machine(syntax) => {
            let chart = model::machine(syntax, diagnostics);
            check::machine(&chart, diagnostics);
            let handle = check::typestate(&chart, diagnostics);
            emit::machine(&plan::machine(&chart), handle.as_ref(), types)
        }
        Item::Tree(syntax) => {
            let tree = model::tree::Tree::new(syntax, diagnostics);
            check::tree(&tree, diagnostics);
            emit::tree(&plan::tree::Plan::new(&tree), types)
        }
    }
}
