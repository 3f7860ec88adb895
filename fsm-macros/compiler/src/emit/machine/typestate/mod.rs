//! The `typestate` option: a handle that wraps the plain machine, and has its state in its type.

mod calls;

use proc_macro2::{Ident, TokenStream};
use syn::{GenericParam, Generics};

use super::Emitter;
use crate::emit::shared::{Access, doc};
use crate::model::{ROOT, StateId};
use crate::plan::TypedNames;
use crate::syntax::ast::Header;

struct Typed<'t> {
    emitter: &'t Emitter<'t>,
    header: &'t Header,
    names: &'t TypedNames,
}

/// Code, sorted by whether the user's module can name it.
#[derive(Default)]
struct Items {
    types: TokenStream,
    hidden: TokenStream,
}

impl Emitter<'_> {
    pub(super) fn typestate(&self) -> TokenStream {
        let Some((handle, names)) = &self.plan.typed else { return TokenStream::new() };
        let typed = Typed { emitter: self, header: self.chart.header(), names };
        let mut items = Items { types: typed.types(), hidden: typed.common_impls() };
        let constructor = typed.constructor(&handle.starts, &mut items);
        items.hidden.extend(self.inherent(&constructor));
        for (leaf, calls) in &handle.states {
            let mut methods: TokenStream = calls.iter().map(|call| typed.call(*leaf, call, &mut items)).collect();
            methods.extend(self.chart.lineage_below(*leaf, ROOT).filter_map(|state| typed.state_accessors(state)));
            items.hidden.extend([typed.impl_block(&typed.handle(*leaf), &methods), typed.conversion(*leaf)]);
        }
        TokenStream::from_iter([items.types, self.shared.hidden(items.hidden)])
    }
}

impl Typed<'_> {
    fn machine(&self) -> TokenStream {
        let name = &self.header.name;
        let (_, arguments, _) = self.header.generics.split_for_impl();
        rust!(#name #arguments)
    }

    /// The machine's generic parameters, with the state's after the lifetimes.
    fn generics(&self) -> Generics {
        let mut generics = self.header.generics.clone();
        generics.params.insert(generics.lifetimes().count(), GenericParam::Type(self.names.parameter.clone().into()));
        generics
    }

    /// The type of the handle in `leaf`.
    fn handle(&self, leaf: StateId) -> TokenStream {
        let TypedNames { handle: name, module, .. } = self.names;
        let state = &self.emitter.names.states[leaf].variant;
        let generics = &self.header.generics;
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
        let name = &self.names.handle;
        rust!(#name { machine, state: _fsm::PhantomData })
    }

    /// `subject` is a type, or `Trait for Type`.
    fn impl_block(&self, subject: &TokenStream, body: &TokenStream) -> TokenStream {
        let (generics, _, bounds) = self.header.generics.split_for_impl();
        rust!(impl #generics #subject #bounds { #body })
    }

    fn types(&self) -> TokenStream {
        let Self { emitter, header, names } = self;
        let markers = emitter.chart.leaves().map(|leaf| {
            let about = doc(format_args!("The state {}, as a type.", emitter.quoted(leaf)));
            let name = &emitter.names.states[leaf].variant;
            rust!(#about pub enum #name {})
        });
        let TypedNames { handle: name, module, parameter, .. } = names;
        let visibility = &header.visibility;
        let runtime = &emitter.shared.runtime;
        let machine = self.machine();
        let generics = self.generics();
        let bounds = &generics.where_clause;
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
        let emitter = self.emitter;
        let name = &self.names.handle;
        let text = name.to_string();
        let machine = self.machine();
        let visibility = &self.header.visibility;
        let state = &emitter.names.state;
        let fields = emitter.names.accessors.iter().map(|(id, pair)| {
            let field = &emitter.chart.scope.fields[*id];
            let ty = &field.syntax.ty;
            let forward =
                |name: &Ident, borrow: Access| rust!(#name(#borrow self) -> #borrow #ty { self.machine.#name() });
            emitter.shared.accessors(&format!("The field `{}`.", field.name), pair, &forward)
        });
        let generics = self.generics();
        let (generics, arguments, bounds) = generics.split_for_impl();
        rust! {
            impl #generics #name #arguments #bounds {
                /// The plain machine, to look at.
                #[inline]
                #visibility const fn machine(&self) -> &#machine { &self.machine }

                /// The plain machine, which takes any event.
                #[inline]
                #visibility fn into_machine(self) -> #machine { self.machine }

                /// The state in the handle's type, as a value.
                #[inline]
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
    fn state_accessors(&self, state: StateId) -> Option<TokenStream> {
        let names = &self.emitter.names.states[state];
        let (pair, ty) = names.accessors.as_ref().zip(names.fields.as_ref())?;
        Some(self.emitter.shared.accessors(&format!("The fields of {}.", self.emitter.quoted(state)), pair, &|name, borrow| {
            rust!(#name(#borrow self) -> #borrow #ty { self.machine.#name().unwrap_or_else(|| _fsm::impossible()) })
        }))
    }

    /// Whether `machine` has started, and is in `leaf`.
    fn runs_in(&self, leaf: StateId) -> TokenStream {
        let state = self.emitter.path(leaf);
        rust!((_fsm::Machine::__life(&machine).has_entered() && machine.is(#state)))
    }

    fn conversion(&self, leaf: StateId) -> TokenStream {
        let machine = self.machine();
        let handle = self.handle(leaf);
        let wrapped = self.wrapped();
        let runs_in = self.runs_in(leaf);
        let body = rust! {
            type Error = #machine;

            /// Hands the machine back unless it has started and is in this state.
            #[inline]
            fn try_from(machine: #machine) -> _fsm::Result<Self, #machine> {
                if #runs_in { _fsm::Ok(#wrapped) } else { _fsm::Err(machine) }
            }
        };
        self.impl_block(&rust!(_fsm::TryFrom<#machine> for #handle), &body)
    }
}
