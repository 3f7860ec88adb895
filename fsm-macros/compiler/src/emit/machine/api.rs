//! The public methods that make or drive a machine. Each packs the context, and has the runtime do the rest.

use proc_macro2::TokenStream;

use super::layout::Member;
use super::{Emitter, only_if};
use crate::emit::shared::doc;
use crate::lower::Stimulus;
use crate::model::{FieldId, ROOT};
use crate::plan::{Helper, local};

/// A public method, and its `_with` form.
struct Twins<'t> {
    name: &'t str,
    about: &'t str,
    /// Its one parameter after the context, and that parameter's type.
    parameter: Option<(&'t str, TokenStream)>,
    returns: TokenStream,
    body: TokenStream,
}

impl Emitter<'_> {
    /// The fields of the machine that `new` and `unstarted` take.
    pub(super) fn arguments(&self) -> impl Iterator<Item = FieldId> {
        self.chart.states[ROOT].fields.iter().copied().filter(|&id| self.chart.scope.fields[id].is_required())
    }

    pub(super) fn api(&self) -> TokenStream {
        let packed = self.plan.scope.context.packed();
        // `drive!` takes names.
        let (bound, context) = match self.plan.drives_itself() {
            true => (rust!(let _context = #packed;), rust!(_context)),
            false => (rust!(), packed.clone()),
        };
        let plain = |name, about, body| Twins {
            name,
            about,
            parameter: None,
            returns: rust!(_fsm::Outcome),
            body: rust!(#bound #body),
        };
        let event = self.event_type();
        let mut all = vec![
            Twins {
                parameter: Some(("event", event.clone())),
                returns: self.send_result(),
                ..plain(
                    "send",
                    "Offers an event, and hands it back if no rule takes it.",
                    self.drive("send_with", &rust!(#context, event,)),
                )
            },
            Twins {
                parameter: Some(("dt", self.shared.time())),
                ..plain("update", "Runs one frame that lasts `dt`.", self.drive_update(&context))
            },
            plain(
                "start",
                "Enters the initial states, unless the machine is running.",
                self.drive("start_with", &rust!(#context,)),
            ),
            plain(
                "stop",
                "Leaves every active state, innermost first, and finishes.",
                self.drive("stop_with", &rust!(#context,)),
            ),
            Twins {
                name: "can",
                about: "Whether `send` would take an event. It runs only guards and `validate`.",
                parameter: Some(("event", rust!(&#event))),
                returns: rust!(_fsm::bool),
                body: self.can_body(&packed),
            },
        ];
        let state = &self.names.state;
        if self.chart.header().options.goto.is_present() {
            let about = "Goes straight to a state, unless that is vetoed or the machine has finished.";
            let goto = self.request_twins("goto", about, &self.invoke(Helper::Goto, rust!(state)));
            all.push(Twins { parameter: Some(("state", rust!(#state))), ..goto });
        }
        if self.chart.remembers_all() {
            let about = "Returns to the previous state, if there is one and that is not vetoed.";
            all.push(self.request_twins("revert", about, &self.invoke(Helper::Revert, rust!())));
        }
        std::iter::once(self.constructors()).chain(all.iter().map(|twins| self.twins(twins))).collect()
    }

    fn can_body(&self, context: &TokenStream) -> TokenStream {
        let is_whole = self.plan.can_needs_helper();
        if !is_whole && !self.plan.chooses_for_events() {
            return rust!(false);
        }
        let helper = self.plan.name_of(if is_whole { Helper::Can } else { Helper::Choose(Stimulus::ANY_EVENT) });
        let is_some = only_if(!is_whole, || rust!(.is_some()));
        let marker = self.marker_argument();
        rust!(self.#helper(&mut _fsm::call(#context, listener) #marker, event) #is_some)
    }

    fn request_twins<'t>(&self, name: &'t str, about: &'t str, requested: &TokenStream) -> Twins<'t> {
        let packed = self.plan.scope.context.packed();
        let woken = self.drive("__wake", &rust!(_context,));
        let body = rust! {
            let _context = #packed;
            let woken = #woken;
            let call = &mut _fsm::call(_context, listener);
            _fsm::Ok(woken.then(#requested?))
        };
        Twins { name, about, parameter: None, returns: self.request_result(), body }
    }

    fn constructors(&self) -> TokenStream {
        let fields = &self.chart.scope.fields;
        let (names, types): (Vec<_>, Vec<_>) =
            self.arguments().map(|id| (self.member_name(id), &fields[id].syntax.ty)).unzip();
        let values = self.chart.states[ROOT].fields.iter().map(|&field| {
            let variable = &self.names.values[field];
            let value = match (fields[field].is_required(), self.is_lazy(field)) {
                (true, _) => quote::ToTokens::into_token_stream(self.member_name(field)),
                (false, true) => rust!(_fsm::None),
                (false, false) => self.splicer().starting_value(field),
            };
            rust!(let #variable = #value;)
        });
        let members = self.machine_members().into_iter().map(|Member { name, value, .. }| rust!(#name: #value));
        let visibility = &self.chart.header().visibility;
        let asyncness = self.shared.asyncness();
        let wait = self.shared.wait();
        let context = &self.plan.scope.context;
        let [generics, parameters, passed] = [context.generics(None), context.parameters(), context.forwarded()];
        rust! {
            /// Enters the initial states, and runs to completion.
            #[inline]
            #visibility #asyncness fn new #generics(#parameters #(#names: #types),*) -> Self {
                let mut machine = Self::unstarted(#(#names),*);
                machine.start(#passed) #wait;
                machine
            }

            /// A machine that starts on the first `start`, `send` or `update`.
            #visibility const fn unstarted(#(#names: #types),*) -> Self {
                #(#values)*
                Self { #(#members),* }
            }
        }
    }

    fn twins(&self, twins: &Twins) -> TokenStream {
        let Twins { name, about, parameter, returns, body } = twins;
        let about = doc(about);
        let with_about = doc(format_args!("[`{name}`](Self::{name}), with hooks that watch or steer it."));
        let visibility = &self.chart.header().visibility;
        let is_question = *name == "can";
        let receiver = if is_question { rust!(&self) } else { rust!(&mut self) };
        let asyncness = self.shared.asyncness().filter(|_| !is_question);
        let wait = self.shared.wait().filter(|_| !is_question);
        let [plain, with] = [local(name), local(&format!("{name}_with"))];
        let (own, types): (Vec<_>, Vec<_>) = parameter.iter().map(|(name, ty)| (local(name), ty)).unzip();
        let context = &self.plan.scope.context;
        let [parameters, passed] = [context.parameters(), context.forwarded()];
        let takes_event = matches!(parameter, Some(("event", _)));
        let generics = if takes_event { self.method_generics() } else { context.generics(None) };
        let context = self.context_argument();
        rust! {
            #about
            #[inline]
            #visibility #asyncness fn #plain #generics(#receiver, #parameters #(#own: #types)*) -> #returns {
                self.#with(#passed #(#own,)* &mut ()) #wait
            }

            #with_about
            #[inline]
            #visibility #asyncness fn #with #generics(
                #receiver, #parameters #(#own: #types,)* listener: &mut impl _fsm::Hooks<Self #context>
            ) -> #returns {
                #body
            }
        }
    }
}
