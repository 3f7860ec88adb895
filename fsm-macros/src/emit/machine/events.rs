//! The public enum of events, the patterns that match it, and the private enum of those that can be deferred.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Attribute, Field, Fields, GenericParam, Lifetime, Type, Variant};

use super::method::{Method, Takes};
use super::naming::TypeName;
use super::{Emitter, only_if};
use crate::emit::shared::{Derives, doc, generated, local, with_self_as};
use crate::model::Rule;

const DERIVED_WITHOUT_PAYLOADS: [&str; 6] = ["Clone", "Copy", "Debug", "PartialEq", "Eq", "Hash"];

impl Emitter<'_, '_> {
    pub(super) fn event_enum(&self) -> TokenStream {
        let (header, events) = (self.chart.header(), self.chart.syntax.outer.events.as_ref());
        let written = events.map_or(&[][..], |events| &events.attributes.passed);
        let about = only_if(!has_doc(written), || doc(format_args!("The events of [`{}`].", header.name)));
        let is_plain = self.chart.events.iter().all(|event| event.syntax.fields.is_empty());
        let added = if is_plain { &DERIVED_WITHOUT_PAYLOADS[..] } else { &[] };
        let attributes = Derives::new(written).attributes(&[], added, &self.shared.runtime);
        let variants = self.chart.events.iter().map(|event| documented(&self.passed_to_event(event.syntax)));
        let (visibility, TypeName { name, generics }) = (&header.visibility, &self.names.event);
        let bounds = &generics.where_clause;
        rust!(#about #attributes #visibility enum #name #generics #bounds { #(#variants,)* })
    }

    pub(super) fn event_impls(&self) -> TokenStream {
        let (visibility, event) = (&self.chart.header().visibility, &self.names.event);
        let (generics, _, bounds) = event.generics.split_for_impl();
        let variants = self.chart.events.iter().map(|event| generated(&event.syntax.ident));
        let names = self.chart.events.iter().map(|event| &event.name);
        rust! {
            impl #generics #event #bounds {
                /// The name in the declaration.
                #[must_use]
                #[allow(deprecated)]
                #visibility const fn name(&self) -> &'static _fsm::str {
                    match *self { #(Self::#variants { .. } => #names,)* }
                }
            }
            impl #generics _fsm::Named for #event #bounds {
                fn name(&self) -> &'static _fsm::str {
                    self.name()
                }
            }
        }
    }

    /// The event type, with `lifetime` for every lifetime of the `events` block.
    pub(super) fn event_type_for(&self, lifetime: Option<&Lifetime>) -> TokenStream {
        let TypeName { name, generics } = &self.names.event;
        let arguments = generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(own) if self.shared.lifetimes.contains(&own.lifetime) => rust!(#lifetime),
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => rust!(#lifetime),
            GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
                rust!(#ident)
            }
        });
        if generics.params.is_empty() { rust!(#name) } else { rust!(#name<#(#arguments),*>) }
    }

    /// The event type, in a method.
    pub(super) fn event_type(&self) -> TokenStream {
        self.event_type_for(self.shared.lifetimes.first())
    }

    pub(super) fn error_type(&self) -> TokenStream {
        self.chart.header().options.error.as_ref().map_or_else(|| rust!(_fsm::Infallible), |error| rust!(#error))
    }

    /// What `send` returns.
    pub(super) fn send_result(&self) -> TokenStream {
        let (event, state) = (self.event_type(), &self.names.state);
        let error = self.chart.header().options.error.iter();
        rust!(_fsm::Result<_fsm::Outcome, _fsm::Rejected<#event, #state #(, #error)*>>)
    }

    /// A rule's pattern as written, with the enum's name added.
    pub(super) fn full_pattern(&self, rule: &Rule) -> TokenStream {
        let (binder, alternatives) =
            (rule.syntax.trigger.pattern().map(|own| &own.binder), self.alternatives(rule, true));
        if binder.is_some_and(|binder| !binder.is_empty()) { rust!(#binder (#alternatives)) } else { alternatives }
    }

    /// A pattern for the same events that binds nothing, if there is one.
    pub(super) fn bare_pattern(&self, rule: &Rule) -> Option<TokenStream> {
        let alternatives = &rule.syntax.trigger.pattern()?.alternatives;
        if rule.bindings().is_empty() {
            return Some(self.alternatives(rule, true));
        }
        alternatives.iter().all(|alternative| alternative.is_irrefutable).then(|| self.alternatives(rule, false))
    }

    /// The event, put together again from a rule's bindings, if they are all of it and `try` could change one.
    pub(super) fn reassembled(&self, rule: &Rule) -> Option<TokenStream> {
        let pattern = rule.syntax.trigger.pattern().filter(|pattern| pattern.binder.is_empty())?;
        let ([alternative], [Some(event)]) = (&pattern.alternatives[..], &rule.events[..]) else { return None };
        let (payload, variant) = (alternative.payload.as_ref()?, self.chart.events[*event].syntax);
        let is_mut = |tree: &TokenTree| matches!(tree, TokenTree::Ident(word) if word == "mut");
        let is_whole = payload.stream().into_iter().all(|tree| match tree {
            TokenTree::Ident(word) => word != "_" && word != "ref",
            TokenTree::Punct(symbol) => matches!(symbol.as_char(), ',' | ':'),
            _ => false,
        });
        let is_lent = |field: &Field| matches!(&field.ty, Type::Reference(lent) if lent.mutability.is_some());
        let may_change = payload.stream().into_iter().any(|tree| is_mut(&tree)) || variant.fields.iter().any(is_lent);
        (alternative.is_irrefutable && is_whole && may_change).then(|| {
            let values = payload.stream().into_iter().filter(|tree| !is_mut(tree)).collect();
            let (set, name) = (&self.names.event.name, generated(&variant.ident));
            let values = Group::new(payload.delimiter(), values);
            rust!(#set::#name #values)
        })
    }

    fn alternatives(&self, rule: &Rule, with_payloads: bool) -> TokenStream {
        let written = rule.syntax.trigger.pattern().into_iter().flat_map(|pattern| &pattern.alternatives);
        let alternatives = written.zip(&rule.events).map(|(alternative, event)| {
            let (Some(name), Some(event)) = (&alternative.event, event) else { return rust!(_) };
            // At the rule's keyword, so that an error points at the rule, and the editor sees only the event at its name.
            let set = Ident::new(&self.names.event.name.to_string(), rule.syntax.span);
            let path = quote::quote_spanned!(rule.syntax.span=> #set::#name);
            match (alternative.payload.as_ref().filter(|_| with_payloads), &self.chart.events[*event].syntax.fields) {
                (Some(payload), _) => rust!(#path #payload),
                (None, Fields::Unit) => path,
                (None, _) => rust!(#path { .. }),
            }
        });
        rust!(#(#alternatives)|*)
    }

    /// Runs `body` with a rule's bindings in view as a `match` arm has them, yet moves nothing out of `scrutinee`.
    /// With a `test`, it passes over the ways to match for which that is false.
    ///
    /// An arm's guard sees the bindings before they move, and this guard never lets its arm run.
    pub(super) fn peek(
        scrutinee: &TokenStream,
        pattern: &TokenStream,
        test: Option<TokenStream>,
        body: &TokenStream,
    ) -> TokenStream {
        let pattern = without_ref_mut(pattern.clone());
        let test = test.into_iter();
        rust! {
            #[allow(unreachable_code, unused_mut, unused_variables)]
            'peek: {
                match #scrutinee {
                    #pattern if #(#test &&)* { #body break 'peek } => {}
                    _ => {}
                }
            }
        }
    }

    fn deferrable(&self) -> impl Iterator<Item = &Variant> {
        self.chart.events.entries().filter(|&(id, _)| self.chart.can_defer(id)).map(|(_, event)| event.syntax)
    }

    /// Its own enum borrows nothing, and asks the machine's derives only of the payloads that are kept.
    pub(super) fn deferred_enum(&self) -> TokenStream {
        let variants = self.deferrable().map(|variant| {
            let (members, types) = (variant.fields.members(), variant.fields.iter().map(|field| &field.ty));
            let event = self.names.event.to_token_stream();
            let types = types.map(|ty| with_self_as(&event, rust!(#ty)));
            let name = generated(&variant.ident);
            match variant.fields {
                Fields::Named(_) => rust!(#name { #(#members: #types),* }),
                Fields::Unnamed(_) => rust!(#name(#(#types),*)),
                Fields::Unit => rust!(#name),
            }
        });
        let TypeName { name, generics } = &self.names.deferred;
        let (derives, bounds) = (self.derives.for_part(&[], &self.shared.runtime), &generics.where_clause);
        rust! {
            /// The events that can be deferred.
            #derives
            enum #name #generics #bounds { #(#variants,)* }
        }
    }

    /// An expression that turns `event` from one of the two enums into the other.
    fn convert(&self, from: &TypeName, to: &TypeName) -> TokenStream {
        let (from, to) = (&from.name, &to.name);
        let arms = self.deferrable().map(|variant| {
            let (name, members) = (generated(&variant.ident), variant.fields.members());
            let values = variant.fields.members().map(|member| match member {
                syn::Member::Named(name) => generated(&name),
                syn::Member::Unnamed(position) => local(&format!("payload{}", position.index)),
            });
            let payload = rust!({ #(#members: #values),* });
            rust!(#from::#name #payload => #to::#name #payload,)
        });
        rust!(match event { #(#arms)* #[allow(unreachable_patterns)] _ => _fsm::impossible() })
    }

    /// A statement that keeps `event` at position `place` among the deferred events.
    pub(super) fn defer(&self) -> TokenStream {
        let call = self.call("defer", Takes::MachineMut, rust!(event, place), || {
            let event = self.event_type_for(Some(&Lifetime::new("'_", proc_macro2::Span::call_site())));
            let kept = self.convert(&self.names.event, &self.names.deferred);
            Method::new("Keeps an event for later.", rust!(self.deferred.insert(place, #kept);))
                .taking(rust!(event: #event, place: _fsm::usize))
        });
        rust!(#call;)
    }

    /// An expression for the deferred `event` as an ordinary one.
    pub(super) fn recalled(&self) -> TokenStream {
        self.convert(&self.names.deferred, &self.names.event)
    }
}

/// The pattern with `ref` for each `ref mut`, which a guard could not write through anyway.
fn without_ref_mut(pattern: TokenStream) -> TokenStream {
    let mut follows_ref = false;
    let keep = |tree: TokenTree| {
        let is = |word| matches!(&tree, TokenTree::Ident(ident) if ident == word);
        if std::mem::replace(&mut follows_ref, is("ref")) && is("mut") {
            return None;
        }
        let TokenTree::Group(group) = &tree else { return Some(tree) };
        let mut copy = Group::new(group.delimiter(), without_ref_mut(group.stream()));
        copy.set_span(group.span());
        Some(copy.into())
    };
    pattern.into_iter().filter_map(keep).collect()
}

fn has_doc(attributes: &[Attribute]) -> bool {
    attributes.iter().any(|attribute| attribute.path().is_ident("doc"))
}

/// The variant, with a doc line wherever `missing_docs` would ask for one.
fn documented(variant: &Variant) -> TokenStream {
    let Variant { attrs, ident, fields, discriminant } = variant;
    let about = only_if(!has_doc(attrs), || doc(format_args!("The event `{ident}`.")));
    let payload = fields.iter().map(|field| {
        let about =
            field.ident.as_ref().filter(|_| !has_doc(&field.attrs)).map(|name| doc(format_args!("Its `{name}`.")));
        rust!(#about #field)
    });
    let payload = match fields {
        Fields::Named(_) => rust!({ #(#payload),* }),
        _ => rust!(#fields),
    };
    let discriminant = discriminant.as_ref().map(|(equals, value)| rust!(#equals #value));
    rust!(#about #(#attrs)* #ident #payload #discriminant)
}
