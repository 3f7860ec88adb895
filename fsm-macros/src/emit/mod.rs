//! A plan to Rust.

/// `quote!`, with variables and labels that the user's fragments can neither see nor hide.
macro_rules! rust {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}

mod machine;
mod shared;
mod tree;

pub use self::machine::machine;
pub use self::tree::tree;
