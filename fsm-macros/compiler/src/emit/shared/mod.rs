//! What machines and trees have in common: the context, and the user's fragments.

mod context;
mod declared;
mod derives;
mod format;
mod nested;
mod saving;
mod splice;

use proc_macro2::{Ident, Literal, TokenStream};
use syn::Attribute;

pub use self::context::Carrier;
pub use self::derives::Derives;
pub use self::nested::span_of_use;
pub use self::splice::{Access, Splicer, Storage, with_comma};
use crate::model::Scope;
use crate::plan::ScopePlan;
use crate::syntax::Clock;

pub struct Shared<'s> {
    pub scope: &'s Scope<'s>,
    pub plan: &'s ScopePlan<'s>,
    /// The path of the runtime's `__private` module. Inside [`Shared::hidden`] it is also `_fsm`.
    pub runtime: TokenStream,
    /// `None` if nothing can be raised.
    pub queue: Option<Queue>,
}

/// Where `raise!` puts an event.
pub struct Queue {
    /// The enum of events.
    pub event: Ident,
    /// The type of the `raised` parameter.
    pub ty: TokenStream,
}

impl<'s> Shared<'s> {
    pub fn new(scope: &'s Scope<'s>, plan: &'s ScopePlan<'s>) -> Self {
        let runtime = match &scope.header.options.runtime {
            Some(path) => rust!(#path::__private),
            None => rust!(::fsm_runtime::__private),
        };
        Self { scope, plan, runtime, queue: None }
    }

    /// Keeps `items`, and the `_fsm` that they use, out of the user's module.
    pub fn hidden(&self, items: TokenStream) -> TokenStream {
        let runtime = &self.runtime;
        let alias = &self.plan.context.alias;
        // A rule takes no Rust attributes, so the lint levels on the declaration cover its fragments.
        let is_level = |own: &&Attribute| ["allow", "warn", "deny"].iter().any(|level| own.path().is_ident(level));
        let levels = self.scope.header.attributes.passed.iter().filter(is_level);
        // Every method takes the context and the fields as declared, whatever it needs of them.
        let has_parameters = !self.scope.header.context.is_empty() || self.scope.fields.len() > 0;
        let allow =
            has_parameters.then(|| rust!(#[allow(clippy::ptr_arg, clippy::ref_option, clippy::too_many_arguments)]));
        rust!(#(#levels)* #allow const _: () = { use #runtime as _fsm; #alias #items };)
    }

    /// An `impl` block for the machine or tree. `subject` is empty, or a trait and `for`.
    pub fn implement(&self, subject: &TokenStream, items: &TokenStream) -> TokenStream {
        let name = &self.scope.header.name;
        let (generics, arguments, bounds) = self.scope.header.generics.split_for_impl();
        rust!(impl #generics #subject #name #arguments #bounds { #items })
    }

    /// A doc line for a variant or field whose `attributes` have none, where `missing_docs` would ask for one.
    pub fn missing_doc(&self, attributes: &[Attribute], text: std::fmt::Arguments) -> Option<TokenStream> {
        let is_private = matches!(self.scope.header.visibility, syn::Visibility::Inherited);
        (!is_private && !attributes.iter().any(|own| own.path().is_ident("doc"))).then(|| doc(text))
    }

    /// A public method, given from its name on.
    pub fn public(&self, about: &str, method: &TokenStream) -> TokenStream {
        let about = doc(about);
        let visibility = &self.scope.header.visibility;
        rust!(#about #[inline] #visibility fn #method)
    }

    /// The public methods that read and write something.
    pub fn accessors(
        &self,
        about: &str,
        [read, write]: &[Ident; 2],
        method: &dyn Fn(&Ident, Access) -> TokenStream,
    ) -> TokenStream {
        [method(read, Access::Read), method(write, Access::Write)].iter().map(|own| self.public(about, own)).collect()
    }

    /// `async`, in an async machine.
    pub fn asyncness(&self) -> Option<TokenStream> {
        self.scope.header.asyncness.map(|_| rust!(async))
    }

    /// `.await`, in an async machine.
    pub fn wait(&self) -> Option<TokenStream> {
        self.scope.header.asyncness.map(|_| rust!(.await))
    }

    /// The type of `dt`.
    pub fn time(&self) -> TokenStream {
        match &self.scope.header.options.clock {
            Clock::Duration => rust!(_fsm::Duration),
            Clock::Seconds(ty) | Clock::Ticks { ty, .. } => rust!(#ty),
        }
    }

    /// The length of a tick, or zero.
    pub fn tick_nanos(&self) -> Literal {
        match self.scope.header.options.clock {
            Clock::Ticks { nanos: Some(nanos), .. } => Literal::u64_unsuffixed(nanos),
            _ => Literal::u64_unsuffixed(0),
        }
    }
}

/// A doc line for a generated item.
pub fn doc(text: impl std::fmt::Display) -> TokenStream {
    let text = format!(" {text}");
    rust!(#[doc = #text])
}

/// A number without a suffix.
pub fn number(value: usize) -> Literal {
    Literal::usize_unsuffixed(value)
}
