//! The public methods that make or drive a machine. Each packs the context and calls a private one.

use proc_macro2::TokenStream;

use super::layout::Member;
use super::{Emitter, only_if};
use crate::emit::shared::{doc, local};
use crate::model::{FieldId, ROOT};

/// A public method, and its `_with` form.
struct Call<'c> {
    name: &'c str,
    about: &'c str,
    /// Its one parameter after the context, and that parameter's type.
    parameter: Option<(&'c str, TokenStream)>,
    returns: TokenStream,
    /// When it gives an error.
    errors: Option<&'c str>,
    body: TokenStream,
}

impl Emitter<'_, '_> {
    /// The fields of the machine that `new` and `unstarted` take.
    pub(super) fn arguments(&self) -> impl Iterator<Item = FieldId> {
        self.chart.states[ROOT].fields.iter().copied().filter(|&id| self.chart.scope.fields[id].is_required())
    }

    pub(super) fn constructors(&self) -> TokenStream {
        let (visibility, context) = (&self.chart.header().visibility, &self.shared.context);
        let arguments: Vec<FieldId> = self.arguments().collect();
        let names: Vec<_> = arguments.iter().map(|&field| self.member_name(field)).collect();
        let types: Vec<_> = arguments.iter().map(|&field| &self.chart.scope.fields[field].syntax.ty).collect();
        let values = self.chart.states[ROOT].fields.iter().map(|&field| {
            let (variable, name) = (&self.names.values[field], self.member_name(field));
            let value = match (self.chart.scope.fields[field].is_required(), self.is_late(field)) {
                (true, _) => rust!(#name),
                (false, true) => rust!(_fsm::None),
                (false, false) => self.splicer().starting_value(field),
            };
            rust!(let #variable = #value;)
        });
        let members = self.machine_members().into_iter().map(|Member { name, value, .. }| rust!(#name: #value));
        let (asyncness, wait, generics) = (self.shared.asyncness(), self.shared.wait(), self.method_generics());
        let (parameters, passed) = (context.parameters(), context.forwarded());
        rust! {
            /// Enters the initial states, and runs to completion.
            #[inline]
            #visibility #asyncness fn new #generics(#parameters #(#names: #types),*) -> Self {
                let mut machine = Self::unstarted(#(#names),*);
                machine.start(#passed) #wait;
                machine
            }

            /// A machine that enters its initial states on the first `start`, `send` or `update`.
            #[inline]
            #[must_use]
            #visibility const fn unstarted(#(#names: #types),*) -> Self {
                #(#values)*
                Self { #(#members),* }
            }
        }
    }

    pub(super) fn calls(&self) -> TokenStream {
        let (options, state) = (&self.chart.header().options, &self.names.state);
        let plain = |name, about, body| Call {
            name,
            about,
            parameter: None,
            returns: rust!(_fsm::Outcome),
            errors: None,
            body,
        };
        let request = |call| Call {
            returns: self.request_result(),
            errors: Some("If the transition is vetoed or has nowhere to go, or the machine has finished."),
            ..call
        };
        let mut calls = vec![
            Call {
                parameter: Some(("event", self.event_type())),
                returns: self.send_result(),
                errors: Some("Hands the event back if no rule takes it."),
                ..plain("send", "Offers an event to the active states, and runs to completion.", self.send())
            },
            Call {
                parameter: Some(("dt", self.shared.time())),
                ..plain("update", "Runs one frame that lasts `dt`.", self.update())
            },
            plain("start", "Enters the initial states, unless the machine is running.", self.start()),
            plain("stop", "Leaves every active state, innermost first, and finishes.", self.stop()),
        ];
        if options.goto.is_present() {
            let goto = plain("goto", "Goes straight to a state, through the validator and the hooks.", self.goto());
            calls.push(request(Call { parameter: Some(("state", rust!(#state))), ..goto }));
        }
        if options.revert.is_present() {
            calls.push(request(plain("revert", "Returns to the previous state.", self.revert())));
        }
        let (receiver, asyncness, wait) = (rust!(&mut self), self.shared.asyncness(), self.shared.wait());
        let mut calls: TokenStream =
            calls.iter().map(|call| self.both_forms(call, &rust!(#asyncness), &receiver, &rust!(#wait))).collect();
        let event = self.event_type();
        let can = Call {
            parameter: Some(("event", rust!(&#event))),
            returns: rust!(_fsm::bool),
            ..plain("can", "Whether `send` would take an event. It runs only guards and the validator.", self.can())
        };
        calls.extend(self.both_forms(&can, &rust!(), &rust!(&self), &rust!()));
        calls
    }

    fn both_forms(
        &self,
        call: &Call,
        asyncness: &TokenStream,
        receiver: &TokenStream,
        wait: &TokenStream,
    ) -> TokenStream {
        let Call { name, about, parameter, returns, errors, body } = call;
        let (visibility, context) = (&self.chart.header().visibility, &self.shared.context);
        let (about, with_about) =
            (doc(about), doc(format_args!("[`{name}`](Self::{name}), with hooks that watch or steer it.")));
        let errors =
            only_if(errors.is_some(), || ["", "# Errors", errors.unwrap_or_default()].into_iter().map(doc).collect());
        let (plain, with) = (local(name), local(&format!("{name}_with")));
        let (own, types): (Vec<_>, Vec<_>) = parameter.iter().map(|(name, ty)| (local(name), ty)).unzip();
        let (generics, parameters, hooks) = (self.method_generics(), context.parameters(), self.hooks_parameter());
        let (passed, packed) = (context.forwarded(), context.packed());
        rust! {
            #about
            #errors
            #[inline]
            #visibility #asyncness fn #plain #generics(#receiver, #parameters #(#own: #types)*) -> #returns {
                self.#with(#passed #(#own,)* &mut ()) #wait
            }

            #with_about
            #errors
            #[inline]
            #visibility #asyncness fn #with #generics(#receiver, #parameters #(#own: #types,)* #hooks) -> #returns {
                let _context = #packed;
                #body
            }
        }
    }
}
