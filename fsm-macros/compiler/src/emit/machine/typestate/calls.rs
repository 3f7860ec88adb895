//! The calls that make a typed handle or move it on. Each runs the plain machine, and gives its new state a type.

use proc_macro2::{Ident, TokenStream};
use syn::Lifetime;
use syn::visit_mut::VisitMut;

use super::{Items, Typed};
use crate::check::{Input, TypedCall};
use crate::emit::shared::doc;
use crate::model::{EventId, StateId};
use crate::plan::{generated, local, with_self_as};
use crate::syntax::ast::Header;

/// What a call gives back.
struct Landing {
    ty: TokenStream,
    /// An expression of that type, made of `machine`.
    value: TokenStream,
}

impl Typed<'_> {
    pub(super) fn constructor(&self, starts: &[StateId], items: &mut Items) -> TokenStream {
        let emitter = self.emitter;
        let Landing { ty, value } = self.landing(starts, None, "start-up", items);
        let names: Vec<_> = emitter.arguments().map(|field| emitter.member_name(field)).collect();
        let types = emitter.arguments().map(|field| &emitter.chart.scope.fields[field].syntax.ty);
        let context = &emitter.plan.scope.context;
        let head = self.head(&local("typed"), &context.generics(None));
        let [parameters, passed] = [context.parameters(), context.forwarded()];
        let wait = emitter.shared.wait();
        rust! {
            /// [`new`](Self::new), as a handle that has its state in its type.
            #head(#parameters #(#names: #types),*) -> #ty {
                let machine = Self::new(#passed #(#names),*) #wait;
                #value
            }
        }
    }

    pub(super) fn call(&self, leaf: StateId, call: &TypedCall, items: &mut Items) -> TokenStream {
        let emitter = self.emitter;
        let name =
            if let Input::Send(event) = call.input { self.names.methods[event].clone() } else { local("update") };
        let cause = format!("`{name}` in {}", emitter.quoted(leaf));
        let Landing { mut ty, value } = self.landing(&call.ends, Some((leaf, call.input)), &cause, items);
        let context = &emitter.plan.scope.context;
        let [parameters, passed] = [context.parameters(), context.forwarded()];
        let wait = emitter.shared.wait();
        let (mut about, (own, argument), body) = match call.input {
            Input::Update => {
                let time = emitter.shared.time();
                let body = rust!(machine.update(#passed argument) #wait; #value);
                ("Runs one frame that lasts `dt`.".to_owned(), (rust!(dt: #time), rust!(dt)), body)
            }
            Input::Send(event) => {
                let wrapped = self.wrapped();
                let arms = match call.may_be_refused {
                    true => rust! {
                        _fsm::Ok(_) => _fsm::Ok(#value),
                        _fsm::Err(rejected) => _fsm::Err(_fsm::Refused { handle: #wrapped, rejected }),
                    },
                    false => rust!(_fsm::Ok(_) => #value, _fsm::Err(_) => _fsm::impossible(),),
                };
                let body = rust!(let result = machine.send(#passed argument) #wait; match result { #arms });
                (format!("Sends `{}`.", emitter.chart.events[event].name), self.payload(event), body)
            }
        };
        if call.may_be_refused {
            let [event, error] = [emitter.event_type(), emitter.error_type()];
            let state = &emitter.names.state;
            ty = rust!(_fsm::Result<#ty, _fsm::Refused<Self, _fsm::Rejected<#event, #state, #error>>>);
            about += " It hands the handle and the event back if no rule takes that.";
        }
        let about = doc(about);
        let head = self.head(&name, &emitter.method_generics());
        let runs_in = self.runs_in(leaf);
        rust! {
            #about
            #head(self, #parameters #own) -> #ty {
                // Together, since a payload may be called `machine`.
                let (mut machine, argument) = (self.machine, #argument);
                // Told what the type knows, the optimiser drops every other state's rules.
                if !#runs_in { _fsm::impossible() }
                #body
            }
        }
    }

    fn head(&self, name: &Ident, generics: &TokenStream) -> TokenStream {
        let visibility = &self.header.visibility;
        let asyncness = self.emitter.shared.asyncness();
        rust!(#[inline] #visibility #asyncness fn #name #generics)
    }

    /// An event's payload as parameters, and the event made of them.
    fn payload(&self, event: EventId) -> (TokenStream, TokenStream) {
        let variant = self.emitter.chart.events[event].syntax;
        let name = |member| match member {
            syn::Member::Named(name) => generated(&name),
            syn::Member::Unnamed(_) if variant.fields.len() == 1 => local("payload"),
            syn::Member::Unnamed(position) => local(&format!("payload{}", position.index)),
        };
        let members = variant.fields.members();
        let names = Vec::from_iter(variant.fields.members().map(name));
        let types = variant.fields.iter().map(|field| {
            let mut ty = field.ty.clone();
            OneLifetime(&self.emitter.shared.plan.lifetimes).visit_type_mut(&mut ty);
            with_self_as(&self.emitter.event_type(), rust!(#ty))
        });
        let set = &self.emitter.names.event.name;
        let variant = generated(&variant.ident);
        (rust!(#(#names: #types),*), rust!(#set::#variant { #(#members: #names),* }))
    }

    /// The handle in the one end, or else a new enum of the handles in each.
    fn landing(&self, ends: &[StateId], call: Option<(StateId, Input)>, cause: &str, items: &mut Items) -> Landing {
        let emitter = self.emitter;
        let wrapped = self.wrapped();
        let paths = ends.iter().map(|&end| emitter.path(end));
        let otherwise = rust!(#[allow(unreachable_patterns)] _ => _fsm::impossible());
        if let &[end] = ends {
            let value = rust!(match machine.state() { #(#paths)* => #wrapped, #otherwise });
            return Landing { ty: self.handle(end), value };
        }
        let name = &self.names.endings[&call];
        let variants: Vec<_> = ends.iter().map(|&end| &emitter.names.states[end].variant).collect();
        let abouts = ends.iter().map(|&end| doc(format_args!("It ended in {}.", emitter.quoted(end))));
        let handles = ends.iter().map(|&end| self.handle(end));
        let Header { visibility, generics, .. } = self.header;
        let (_, arguments, bounds) = generics.split_for_impl();
        let about = doc(format_args!("Where {cause} can end."));
        items.types.extend(rust! {
            #about
            #[must_use = "the handle owns the machine"]
            #visibility enum #name #generics #bounds { #(#abouts #variants(#handles),)* }
        });
        let ty = rust!(#name #arguments);
        let machine = self.machine();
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
