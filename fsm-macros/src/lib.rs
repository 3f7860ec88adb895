//! The `fsm!` macro. Depend on `fsm-runtime`, which re-exports it.
//!
//! Only the options are read here. The rest is in `fsm-compiler`, which needs no darling and so builds beside it.

mod options;

/// `fsm!` compiles machines and trees to plain Rust, which needs only the crate `fsm-runtime`.
#[proc_macro]
pub fn fsm(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    fsm_compiler::compile(input.into(), options::read).into()
}
