//! The `typestate` option: a handle that wraps the plain machine, and has its state in its type.

mod steps;

use proc_macro2::{Ident, TokenStream};
use syn::{GenericParam, Generics};

use super::Emitter;
use super::queries::Accessors;
use crate::check::Handle;
use crate::emit::shared::{Names, doc, snake};
use crate::model::{EventId, List, ROOT, StateId};

struct Typed<'t, 'a> {
    emitter: &'t Emitter<'t, 'a>,
    /// The handle's struct.
    name: Ident,
    /// The module of the types that stand for the leaves.
    module: Ident,
    /// The handle's type parameter for its state.
    parameter: Ident,
    /// The machine's private method that says whether it has started and is in a given leaf.
    runs_in: Ident,
    accessors: Accessors,
    methods: List<EventId, Ident>,
}

/// Code, sorted by whether the user's module can name it.
#[derive(Default)]
struct Items {
    types: TokenStream,
    hidden: TokenStream,
}

impl Emitter<'_, '_> {
    pub(super) fn typestate(&self, handle: &Handle) -> TokenStream {
        let typed = Typed::new(self);
        let mut items = Items { types: typed.types(), hidden: typed.common_impls() };
        let (machine, constructor) = (typed.machine(), typed.constructor(&handle.starts, &mut items));
        items.hidden.extend(typed.impl_block(&machine, &constructor));
        for (leaf, steps) in &handle.states {
            let mut methods: TokenStream = steps.iter().map(|step| typed.step(*leaf, step, &mut items)).collect();
            methods.extend(self.chart.lineage_below(*leaf, ROOT).map(|state| typed.state_accessors(state)));
            items.hidden.extend([typed.impl_block(&typed.handle(*leaf), &methods), typed.conversion(*leaf)]);
        }
        let (types, hidden) = (items.types, self.shared.hidden(&items.hidden));
        rust!(#types #hidden)
    }
}

impl<'t, 'a> Typed<'t, 'a> {
    fn new(emitter: &'t Emitter<'t, 'a>) -> Self {
        let (chart, accessors) = (emitter.chart, emitter.accessors());
        let pairs = accessors.states.iter().flatten().chain(accessors.fields.iter().map(|(_, pair)| pair));
        let own = ["machine", "into_machine", "state", "update"].map(str::to_owned);
        let names = Names::without(pairs.flatten().map(ToString::to_string).chain(own));
        let methods = chart.events.map(|_, event| {
            let wanted = snake(&event.syntax.ident);
            names.fresh(&if names.is_taken(&wanted) { format!("{wanted}_event") } else { wanted })
        });
        let parameters = chart.header().generics.type_params().map(|own| own.ident.to_string());
        Self {
            emitter,
            name: emitter.shared.type_name("", "Typed"),
            module: Ident::new(&format!("{}_state", snake(&chart.header().name)), proc_macro2::Span::call_site()),
            parameter: Names::without(parameters).fresh("_State"),
            runs_in: emitter.shared.methods.private("runs_in"),
            accessors,
            methods,
        }
    }

    fn machine(&self) -> TokenStream {
        let header = self.emitter.chart.header();
        let (name, (_, arguments, _)) = (&header.name, header.generics.split_for_impl());
        rust!(#name #arguments)
    }

    /// The machine's generic parameters, with the state's after the lifetimes.
    fn generics(&self) -> Generics {
        let mut generics = self.emitter.chart.header().generics.clone();
        generics.params.insert(generics.lifetimes().count(), GenericParam::Type(self.parameter.clone().into()));
        generics
    }

    /// The type of the handle in `leaf`.
    fn handle(&self, leaf: StateId) -> TokenStream {
        let (name, module, state) = (&self.name, &self.module, &self.emitter.names.states[leaf].variant);
        let generics = &self.emitter.chart.header().generics;
        let lifetimes = generics.lifetimes().map(|own| &own.lifetime);
        let others = generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Lifetime(_) => None,
            GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
                Some(ident)
            }
        });
        rust!(#name<#(#lifetimes,)* #module::#state #(, #others)*>)
    }

    /// An expression for a handle around `machine`.
    fn wrapped(&self) -> TokenStream {
        let name = &self.name;
        rust!(#name { machine, state: _fsm::PhantomData })
    }

    /// `subject` is a type, or `Trait for Type`.
    fn impl_block(&self, subject: &TokenStream, body: &TokenStream) -> TokenStream {
        let (generics, _, bounds) = self.emitter.chart.header().generics.split_for_impl();
        rust!(#[allow(clippy::ptr_arg)] impl #generics #subject #bounds { #body })
    }

    fn types(&self) -> TokenStream {
        let (emitter, header) = (self.emitter, self.emitter.chart.header());
        let markers = emitter.chart.leaves().map(|leaf| {
            let about = doc(format_args!("The state {}, as a type.", emitter.quoted(leaf)));
            let name = &emitter.names.states[leaf].variant;
            rust!(#about pub enum #name {})
        });
        let Self { name, module, parameter, .. } = self;
        let (visibility, runtime, machine) = (&header.visibility, &emitter.shared.runtime, self.machine());
        let (generics, bounds) = (self.generics(), &header.generics.where_clause);
        let about_module = doc(format_args!("The states of `{name}`."));
        let about = doc(format_args!("A running [`{}`] whose state is a type from [`{module}`].", header.name));
        rust! {
            #about_module
            #visibility mod #module { #(#markers)* }

            #about
            #[must_use = "the handle owns the machine"]
            #visibility struct #name #generics #bounds {
                machine: #machine,
                state: #runtime::PhantomData<#parameter>,
            }
        }
    }

    /// What the handle has in every state.
    fn common_impls(&self) -> TokenStream {
        let (emitter, name, machine) = (self.emitter, &self.name, self.machine());
        let (visibility, state, text) = (&emitter.chart.header().visibility, &emitter.names.state, name.to_string());
        let fields = self.accessors.fields.iter().map(|(id, pair)| {
            let field = &emitter.chart.scope.fields[*id];
            let ty = &field.syntax.ty;
            self.forwarded(pair, &format!("The field `{}`.", field.name), &rust!(#ty), |value| value)
        });
        let generics = self.generics();
        let (generics, arguments, bounds) = generics.split_for_impl();
        rust! {
            impl #generics #name #arguments #bounds {
                /// The plain machine, to look at.
                #[inline]
                #[must_use]
                #visibility const fn machine(&self) -> &#machine { &self.machine }

                /// The plain machine, which takes any event.
                #[inline]
                #[must_use]
                #visibility fn into_machine(self) -> #machine { self.machine }

                /// The state in the handle's type, as a value.
                #[inline]
                #[must_use]
                #visibility fn state(&self) -> #state { self.machine.state() }

                #(#fields)*
            }
            impl #generics _fsm::From<#name #arguments> for #machine #bounds {
                #[inline]
                fn from(handle: #name #arguments) -> Self { handle.machine }
            }
            impl #generics _fsm::Debug for #name #arguments #bounds {
                fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
                    f.debug_tuple(#text).field(&self.machine.state()).finish()
                }
            }
        }
    }

    /// The type proves that the state is active, so these give no `Option`.
    fn state_accessors(&self, state: StateId) -> TokenStream {
        let (Some(pair), Some(ty)) = (&self.accessors.states[state], &self.emitter.names.states[state].fields) else {
            return TokenStream::new();
        };
        let about = format!("The fields of {}.", self.emitter.quoted(state));
        self.forwarded(pair, &about, &rust!(#ty), |fields| rust!(#fields.unwrap_or_else(|| _fsm::impossible())))
    }

    /// A pair of the machine's accessors, under the same names.
    fn forwarded(
        &self,
        pair: &[Ident; 2],
        about: &str,
        ty: &TokenStream,
        finish: impl Fn(TokenStream) -> TokenStream,
    ) -> TokenStream {
        let forward = |(name, borrow): (&Ident, TokenStream)| {
            let body = finish(rust!(self.machine.#name()));
            self.emitter.query(about, &rust!(#name(#borrow self) -> #borrow #ty), &body)
        };
        pair.iter().zip([rust!(&), rust!(&mut)]).map(forward).collect()
    }

    fn conversion(&self, leaf: StateId) -> TokenStream {
        let (machine, handle, wrapped) = (self.machine(), self.handle(leaf), self.wrapped());
        let (runs_in, state) = (&self.runs_in, self.emitter.path(leaf));
        let body = rust! {
            type Error = #machine;

            /// Hands the machine back unless it has started and is in this state.
            #[inline]
            fn try_from(machine: #machine) -> _fsm::Result<Self, #machine> {
                if machine.#runs_in(#state) { _fsm::Ok(#wrapped) } else { _fsm::Err(machine) }
            }
        };
        self.impl_block(&rust!(_fsm::TryFrom<#machine> for #handle), &body)
    }
}
