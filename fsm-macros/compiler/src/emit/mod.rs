//! Prints a plan as Rust.

/// `quote!`, with variables and labels that the user's fragments can neither see nor hide.
macro_rules! rust {
    ($($tokens:tt)*) => { quote::quote_spanned!(proc_macro2::Span::mixed_site()=> $($tokens)*) };
}

/// `rust!` for code around a fragment. An error in it is shown at `place`, rather than over the whole declaration.
macro_rules! rust_at {
    ($place:expr, $($tokens:tt)*) => {
        quote::quote_spanned!(proc_macro2::Span::mixed_site().located_at($place)=> $($tokens)*)
    };
}

mod machine;
mod record;
mod shared;
mod tree;

pub use self::machine::machine;
pub use self::tree::tree;
