//! The calls that make a typed handle or move it on. Each runs the plain machine, and gives its new state a type.

use proc_macro2::{Ident, TokenStream};
use syn::Lifetime;
use syn::visit_mut::VisitMut;

use super::{Items, Typed};
use crate::check::{Call, Step};
use crate::emit::shared::{doc, generated, local, with_self_as};
use crate::model::{EventId, StateId};
use crate::syntax::name_of;

/// What a call gives back.
struct Landing {
    ty: TokenStream,
    /// An expression of that type, made of `machine`.
    value: TokenStream,
}

impl Typed<'_, '_> {
    /// The machine's own methods.
    pub(super) fn constructor(&self, starts: &[StateId], items: &mut Items) -> TokenStream {
        let (emitter, shared) = (self.emitter, &self.emitter.shared);
        let Landing { ty, value } = self.landing(starts, "OnStart", "start-up", items);
        let names: Vec<_> = emitter.arguments().map(|field| emitter.member_name(field)).collect();
        let types = emitter.arguments().map(|field| &emitter.chart.scope.fields[field].syntax.ty);
        let (head, passed, wait) = (self.head(&local("typed")), self.context(), shared.wait());
        let (parameters, runs_in) = (shared.context.parameters(), &self.runs_in);
        let (state, is_unstarted) = (&emitter.names.state, emitter.is_unstarted());
        rust! {
            /// [`new`](Self::new), as a handle that has its state in its type.
            #head(#parameters #(#names: #types),*) -> #ty {
                let machine = Self::new(#passed #(#names),*) #wait;
                #value
            }

            /// Whether the machine has started, and is in `state`.
            #[inline]
            fn #runs_in(&self, state: #state) -> _fsm::bool { !#is_unstarted && self.is(state) }
        }
    }

    pub(super) fn step(&self, leaf: StateId, step: &Step, items: &mut Items) -> TokenStream {
        let (emitter, shared) = (self.emitter, &self.emitter.shared);
        let (name, cause) = match step.call {
            Call::Send(event) => (self.methods[event].clone(), emitter.chart.events[event].name.as_str()),
            Call::Update => (local("update"), "Update"),
        };
        let suffix = format!("{}On{cause}", name_of(&emitter.chart.states[leaf].name));
        let Landing { mut ty, value } =
            self.landing(&step.ends, &suffix, &format!("`{name}` in {}", emitter.quoted(leaf)), items);
        let (passed, wait, time) = (self.context(), shared.wait(), shared.time());
        let (mut about, own, argument, body) = match step.call {
            Call::Update => {
                let body = rust!(machine.update(#passed argument) #wait; #value);
                (doc("Runs one frame that lasts `dt`."), rust!(dt: #time), rust!(dt), body)
            }
            Call::Send(event) => {
                let ((own, event), wrapped) = (self.payload(event), self.wrapped());
                let arms = match step.may_be_refused {
                    true => rust! {
                        _fsm::Ok(_) => _fsm::Ok(#value),
                        _fsm::Err(rejected) => _fsm::Err(_fsm::Refused { handle: #wrapped, rejected }),
                    },
                    false => rust!(_fsm::Ok(_) => #value, _fsm::Err(_) => _fsm::impossible(),),
                };
                let body = rust!(let result = machine.send(#passed argument) #wait; match result { #arms });
                (doc(format_args!("Sends `{cause}`.")), own, event, body)
            }
        };
        if step.may_be_refused {
            let (event, state, error) = (emitter.event_type(), &emitter.names.state, emitter.error_type());
            ty = rust!(_fsm::Result<#ty, _fsm::Refused<Self, _fsm::Rejected<#event, #state, #error>>>);
            about.extend(["", "# Errors", "Hands the handle and the event back if no rule takes it."].map(doc));
        }
        let (head, parameters) = (self.head(&name), shared.context.parameters());
        let (runs_in, state) = (&self.runs_in, emitter.path(leaf));
        rust! {
            #about
            #head(self, #parameters #own) -> #ty {
                // Together, since a payload may be called `machine`.
                let (mut machine, argument) = (self.machine, #argument);
                // Told what the type knows, the optimiser drops every other state's rules.
                if !machine.#runs_in(#state) { _fsm::impossible() }
                #body
            }
        }
    }

    fn head(&self, name: &Ident) -> TokenStream {
        let (visibility, asyncness) = (&self.emitter.chart.header().visibility, self.emitter.shared.asyncness());
        let generics = self.emitter.method_generics();
        rust!(#[inline] #visibility #asyncness fn #name #generics)
    }

    fn context(&self) -> TokenStream {
        let context = &self.emitter.shared.context;
        context.forwarded()
    }

    /// An event's payload as parameters, and the event made of them.
    fn payload(&self, event: EventId) -> (TokenStream, TokenStream) {
        let variant = self.emitter.chart.events[event].syntax;
        let name = |member| match member {
            syn::Member::Named(name) => generated(&name),
            syn::Member::Unnamed(_) if variant.fields.len() == 1 => local("payload"),
            syn::Member::Unnamed(position) => local(&format!("payload{}", position.index)),
        };
        let (members, names) = (variant.fields.members(), Vec::from_iter(variant.fields.members().map(name)));
        let types = variant.fields.iter().map(|field| {
            let mut ty = field.ty.clone();
            OneLifetime(&self.emitter.shared.lifetimes).visit_type_mut(&mut ty);
            with_self_as(&self.emitter.event_type(), rust!(#ty))
        });
        let (set, variant) = (&self.emitter.names.event.name, generated(&variant.ident));
        (rust!(#(#names: #types),*), rust!(#set::#variant { #(#members: #names),* }))
    }

    /// The handle in the one end, or else a new enum of the handles in each.
    fn landing(&self, ends: &[StateId], suffix: &str, cause: &str, items: &mut Items) -> Landing {
        let (emitter, header, wrapped) = (self.emitter, self.emitter.chart.header(), self.wrapped());
        let paths = ends.iter().map(|&end| emitter.path(end));
        let otherwise = rust!(#[allow(unreachable_patterns)] _ => _fsm::impossible());
        if let &[end] = ends {
            let value = rust!(match machine.state() { #(#paths)* => #wrapped, #otherwise });
            return Landing { ty: self.handle(end), value };
        }
        let name = emitter.shared.type_name("", suffix);
        let variants: Vec<_> = ends.iter().map(|&end| &emitter.names.states[end].variant).collect();
        let (abouts, handles): (Vec<_>, Vec<_>) = ends
            .iter()
            .map(|&end| (doc(format_args!("It ended in {}.", emitter.quoted(end))), self.handle(end)))
            .unzip();
        let (visibility, generics, (_, arguments, bounds)) =
            (&header.visibility, &header.generics, header.generics.split_for_impl());
        let about = doc(format_args!("Where {cause} can end."));
        items.types.extend(rust! {
            #about
            #[must_use = "the handle owns the machine"]
            #visibility enum #name #generics #bounds { #(#abouts #variants(#handles),)* }
        });
        let (ty, machine) = (rust!(#name #arguments), self.machine());
        let unwrap = rust! {
            #[inline]
            fn from(end: #ty) -> Self {
                match end { #(#name::#variants(handle) => handle.machine,)* }
            }
        };
        let debug = rust! {
            fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
                match self { #(Self::#variants(handle) => _fsm::Debug::fmt(handle, f),)* }
            }
        };
        items.hidden.extend([
            self.impl_block(&rust!(_fsm::From<#ty> for #machine), &unwrap),
            self.impl_block(&rust!(_fsm::Debug for #ty), &debug),
        ]);
        Landing { ty, value: rust!(match machine.state() { #(#paths => #name::#variants(#wrapped),)* #otherwise }) }
    }
}

/// Replaces each lifetime of the `events` block with the first, as `send` does.
struct OneLifetime<'l>(&'l [Lifetime]);

impl VisitMut for OneLifetime<'_> {
    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if self.0.contains(lifetime) {
            lifetime.clone_from(&self.0[0]);
        }
    }
}
