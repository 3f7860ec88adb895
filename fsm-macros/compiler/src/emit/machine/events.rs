//! The public enum of events, the patterns that match it, and the private enum of those that can be deferred.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::{Field, Fields, GenericParam, Lifetime, Type, Variant};

use super::method::Method;
use super::{Emitter, only_if};
use crate::emit::shared::{Derives, doc};
use crate::model::{Event, Rule};
use crate::plan::{TypeName, generated, local, with_self_as};

const DERIVED_WITHOUT_PAYLOADS: [&str; 6] = ["Clone", "Copy", "Debug", "PartialEq", "Eq", "Hash"];

impl Emitter<'_> {
    pub(super) fn event_enum(&self) -> TokenStream {
        let header = self.chart.header();
        let written = self.chart.syntax.outer.events.as_ref().map_or(&[][..], |events| &events.attributes.passed);
        let has_doc = written.iter().any(|attribute| attribute.path().is_ident("doc"));
        let about = only_if(!has_doc, || doc(format_args!("The events of [`{}`].", header.name)));
        let is_plain = self.chart.events.iter().all(|event| event.syntax.fields.is_empty());
        let added = if is_plain { &DERIVED_WITHOUT_PAYLOADS[..] } else { &[] };
        let attributes = Derives::new(written).attributes(&[], added);
        let variants = self.chart.events.iter().map(|event| self.documented(&self.passed_to_event(event.syntax)));
        let visibility = &header.visibility;
        let TypeName { name, generics } = &self.names.event;
        let bounds = &generics.where_clause;
        rust!(#about #attributes #visibility enum #name #generics #bounds { #(#variants,)* })
    }

    fn documented(&self, variant: &Variant) -> TokenStream {
        let Variant { attrs, ident, fields, discriminant } = variant;
        let about = self.shared.missing_doc(attrs, format_args!("The event `{ident}`."));
        let named = fields.iter().map(|field| {
            let about = field
                .ident
                .as_ref()
                .and_then(|name| self.shared.missing_doc(&field.attrs, format_args!("Its `{name}`.")));
            rust!(#about #field)
        });
        let payload = if let Fields::Named(_) = fields { rust!({ #(#named),* }) } else { rust!(#fields) };
        let discriminant = discriminant.as_ref().map(|(equals, value)| rust!(#equals #value));
        rust!(#about #(#attrs)* #ident #payload #discriminant)
    }

    pub(super) fn event_impls(&self) -> TokenStream {
        let visibility = &self.chart.header().visibility;
        let event = &self.names.event;
        let is_deprecated =
            |own: &Event| own.syntax.attrs.iter().any(|attribute| attribute.path().is_ident("deprecated"));
        let allow = only_if(self.chart.events.iter().any(is_deprecated), || rust!(#[allow(deprecated)]));
        let (generics, _, bounds) = event.generics.split_for_impl();
        let variants = self.chart.events.iter().map(|event| generated(&event.syntax.ident));
        let names = self.chart.events.iter().map(|event| &event.name);
        rust! {
            impl #generics #event #bounds {
                /// The name in the declaration.
                #allow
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
            GenericParam::Lifetime(own) if self.shared.plan.lifetimes.contains(&own.lifetime) => rust!(#lifetime),
            GenericParam::Lifetime(syn::LifetimeParam { lifetime, .. }) => rust!(#lifetime),
            GenericParam::Type(syn::TypeParam { ident, .. }) | GenericParam::Const(syn::ConstParam { ident, .. }) => {
                rust!(#ident)
            }
        });
        if generics.params.is_empty() { rust!(#name) } else { rust!(#name<#(#arguments),*>) }
    }

    /// The event type, in a method.
    pub(super) fn event_type(&self) -> TokenStream {
        self.event_type_for(self.shared.plan.lifetimes.first())
    }

    /// The event type, with whatever lifetime fits.
    pub(super) fn any_event_type(&self) -> TokenStream {
        self.event_type_for(Some(&Lifetime::new("'_", proc_macro2::Span::call_site())))
    }

    pub(super) fn error_type(&self) -> TokenStream {
        self.chart.header().options.error.as_ref().map_or_else(|| rust!(_fsm::Infallible), |error| rust!(#error))
    }

    /// What `send` returns.
    pub(super) fn send_result(&self) -> TokenStream {
        let event = self.event_type();
        let state = &self.names.state;
        let error = self.chart.header().options.error.iter();
        rust!(_fsm::Result<_fsm::Outcome, _fsm::Rejected<#event, #state #(, #error)*>>)
    }

    /// A rule's pattern as written, with the enum's name added.
    pub(super) fn full_pattern(&self, rule: &Rule) -> TokenStream {
        let binder = rule.syntax.trigger.pattern().map(|own| &own.binder);
        let alternatives = self.alternatives(rule, true);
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
        let payload = alternative.payload.as_ref()?;
        let variant = self.chart.events[*event].syntax;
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
            let set = &self.names.event.name;
            let name = generated(&variant.ident);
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

    fn deferrable(&self) -> impl Iterator<Item = &Variant> {
        self.chart.events.entries().filter(|&(id, _)| self.chart.can_defer(id)).map(|(_, event)| event.syntax)
    }

    /// Its own enum borrows nothing, and asks the machine's derives only of the payloads that are kept.
    pub(super) fn deferred_enum(&self) -> TokenStream {
        let variants = self.deferrable().map(|variant| {
            let members = variant.fields.members();
            let event = self.names.event.to_token_stream();
            let types = variant.fields.iter().map(|field| with_self_as(&event, field.ty.to_token_stream()));
            let name = generated(&variant.ident);
            match variant.fields {
                Fields::Named(_) => rust!(#name { #(#members: #types),* }),
                Fields::Unnamed(_) => rust!(#name(#(#types),*)),
                Fields::Unit => rust!(#name),
            }
        });
        let TypeName { name, generics } = &self.names.deferred;
        let derives = self.derives.for_part(&[]);
        let bounds = &generics.where_clause;
        rust! {
            /// The events that can be deferred.
            #derives
            enum #name #generics #bounds { #(#variants,)* }
        }
    }

    /// An expression that turns `event` from one of the two enums into the other.
    fn convert(&self, from: &TypeName, to: &TypeName) -> TokenStream {
        let [from, to] = [from, to].map(|ty| &ty.name);
        let arms = self.deferrable().map(|variant| {
            let name = generated(&variant.ident);
            let members = variant.fields.members();
            let values = variant.fields.members().map(|member| match member {
                syn::Member::Named(name) => generated(&name),
                syn::Member::Unnamed(position) => local(&format!("payload{}", position.index)),
            });
            let payload = rust!({ #(#members: #values),* });
            rust!(#from::#name #payload => #to::#name #payload,)
        });
        rust!(match event { #(#arms)* #[allow(unreachable_patterns)] _ => _fsm::impossible() })
    }

    /// It keeps `event` at position `place` among the deferred events.
    pub(super) fn defer(&self) -> Method {
        let event = self.any_event_type();
        let kept = self.convert(&self.names.event, &self.names.deferred);
        Method::new("Keeps an event for later.", rust!(self.deferred.insert(place, #kept);))
            .taking(rust!(event: #event, place: _fsm::usize))
    }

    /// An expression for the deferred `event` as an ordinary one.
    pub(super) fn recalled(&self) -> TokenStream {
        self.convert(&self.names.deferred, &self.names.event)
    }
}

/// Runs `body` with a rule's bindings in view as a `match` arm has them, yet moves nothing out of `scrutinee`.
/// With a `test`, it passes over the ways to match for which that is false.
///
/// An arm's guard sees the bindings before they move, and this guard never lets its arm run.
pub fn peek(
    scrutinee: &TokenStream,
    pattern: TokenStream,
    test: Option<TokenStream>,
    body: &TokenStream,
) -> TokenStream {
    let pattern = without_ref_mut(pattern);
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
