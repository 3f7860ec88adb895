//! What machines and trees have in common: the context, the user's fragments, and the names of generated items.

mod context;
mod declared;
mod derives;
mod format;
mod generics;
mod names;
mod nested;
mod saving;
mod splice;

use proc_macro2::{Ident, Literal, Span, TokenStream};
use syn::{Attribute, Lifetime};

pub use self::context::Context;
pub use self::derives::Derives;
pub use self::generics::{marker, narrowed, with_self_as};
pub use self::names::{Names, accessor_names, generated, local, snake};
pub use self::nested::span_of_use;
pub use self::splice::{Access, Splicer, Storage, with_comma};
use crate::model::{ActionId, FieldId, GuardId, List, ROOT, Scope, Start};
use crate::syntax::Clock;

pub struct Shared<'s, 'a> {
    pub scope: &'s Scope<'a>,
    pub context: Context<'a>,
    /// The path of the runtime's `__private` module. Inside [`Shared::hidden`] it is also `_fsm`.
    pub runtime: TokenStream,
    /// The names of private methods.
    pub methods: Names,
    /// The lifetimes that payloads borrow for, which declared guards and actions may name too.
    pub lifetimes: Vec<Lifetime>,
    /// `None` if nothing can be raised.
    pub queue: Option<Queue>,
    /// The names of the types that one call of the macro declares.
    types: &'s Names,
    guards: List<GuardId, Ident>,
    actions: List<ActionId, Ident>,
    starts: List<FieldId, Option<Ident>>,
}

/// Where `raise!` puts an event.
pub struct Queue {
    /// The enum of events.
    pub event: Ident,
    /// The type of the `raised` parameter.
    pub ty: TokenStream,
}

impl<'s, 'a> Shared<'s, 'a> {
    pub fn new(scope: &'s Scope<'a>, lifetimes: Vec<Lifetime>, types: &'s Names) -> Self {
        // The accessors of a field such as `_lock` look like private methods.
        let own_fields = scope.fields.iter().filter(|field| field.owner == ROOT);
        let methods = Names::without(own_fields.flat_map(|field| accessor_names(&field.name)));
        Self {
            scope,
            context: Context::new(scope.header, &lifetimes),
            runtime: match &scope.header.options.runtime {
                Some(path) => rust!(#path::__private),
                None => rust!(::fsm_runtime::__private),
            },
            lifetimes,
            queue: None,
            types,
            guards: scope.guards.map(|_, guard| methods.private(&snake(&guard.syntax.name))),
            actions: scope.actions.map(|_, action| methods.private(&snake(&action.syntax.name))),
            starts: scope.fields.map(|_, field| {
                let has_value = matches!(field.start, Start::Value(_));
                has_value.then(|| methods.private(&format!("starting_{}", snake(&field.syntax.name))))
            }),
            methods,
        }
    }

    /// Keeps `items`, and the `_fsm` that they use, out of the user's module.
    pub fn hidden(&self, items: &TokenStream) -> TokenStream {
        let runtime = &self.runtime;
        // A rule takes no Rust attributes, so the lint levels on the declaration cover its fragments.
        let is_level = |own: &&Attribute| ["allow", "warn", "deny"].iter().any(|level| own.path().is_ident(level));
        let levels = self.scope.header.attributes.passed.iter().filter(is_level);
        rust! {
            #(#levels)*
            // Every method takes the context as declared, whatever part of it that method needs.
            #[allow(clippy::ptr_arg, clippy::ref_option, clippy::too_many_arguments, clippy::duplicate_underscore_argument)]
            const _: () = {
                use #runtime as _fsm;
                #items
            };
        }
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

    /// A new name for a type that goes with this machine or tree, such as `DoorState`.
    pub fn type_name(&self, prefix: &str, suffix: &str) -> Ident {
        let name = crate::syntax::name_of(&self.scope.header.name);
        let mut name = self.types.fresh(&format!("{prefix}{name}{suffix}"));
        name.set_span(Span::call_site());
        name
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
