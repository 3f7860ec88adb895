//! Entering and leaving states: the user's hooks, and all that goes with them.

use proc_macro2::{Ident, TokenStream};

use super::method::{Method, Takes};
use super::rules::MOST_UNSPLIT;
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::local;
use crate::model::{Hook, Kind, ROOT, Signal, StateId};

impl Emitter<'_, '_> {
    /// Statements that finish entering a state whose variant is in place. `name` is the token to link to it.
    pub(super) fn enter(&self, state: StateId, name: Option<&Ident>) -> TokenStream {
        let (hook, timers) = (self.enter_hook(state), self.start_timers(state));
        let node = self.node(state, &name.map_or_else(|| self.path(state), |name| self.path_with(state, name)));
        let told = only_if(state != ROOT, || rust!(_hooks.on_enter(_context, #node);));
        let completions = only_if(self.chart.states[state].kind == Kind::Final, || self.completions(state));
        rust!(#hook #told #timers #completions)
    }

    /// Statements that leave a state, but keep its variant in place.
    pub(super) fn exit(&self, state: StateId) -> TokenStream {
        let node = self.node(state, &self.path(state));
        let (told, hook) = (only_if(state != ROOT, || rust!(_hooks.on_exit(_context, #node);)), self.exit_hook(state));
        let signals = self.signals_of(state).map(|signal| self.signal_name(signal));
        rust!(#told #hook #(raised.cancel(&_Signal::#signals);)*)
    }

    /// A statement that enters whatever the slots below `state` hold.
    pub(super) fn enter_below(&self, state: StateId) -> TokenStream {
        let call = self.call_for(("enter_below", state.0), self.snake(state), Takes::Step, rust!(), || {
            let enter = |child| {
                let (own, below) =
                    (self.enter(child, None), only_if(!self.chart.is_leaf(child), || self.enter_below(child)));
                rust!(#own #below)
            };
            let is_quiet = |child: StateId| {
                let declared = &self.chart.states[child];
                declared.kind == Kind::Leaf && declared.enter.is_none() && !self.holds_data(child)
            };
            let body = self.pass_children(&self.chart.states[state].children, "enter", is_quiet, enter);
            Method::new(format!("Enters the states below {}, outermost first.", self.quoted(state)), body)
        });
        rust!(#call;)
    }

    /// A statement that leaves every active state below `state`.
    pub(super) fn exit_below(&self, state: StateId) -> TokenStream {
        let call = self.call_for(("exit_below", state.0), self.snake(state), Takes::Step, rust!(), || {
            let exit = |child| {
                let (below, own) = (only_if(!self.chart.is_leaf(child), || self.exit_below(child)), self.exit(child));
                rust!(#below #own)
            };
            let is_quiet = |child: StateId| {
                let declared = &self.chart.states[child];
                self.chart.is_leaf(child) && declared.exit.is_none() && declared.uses.is_empty()
            };
            let mut children = self.chart.states[state].children.clone();
            if self.chart.is_parallel(state) {
                children.reverse();
            }
            let body = self.pass_children(&children, "exit", is_quiet, exit);
            Method::new(format!("Leaves the states below {}, innermost first.", self.quoted(state)), body)
        });
        rust!(#call;)
    }

    /// Runs `code` for the active ones of a state's `children`. Leaves that only tell the listener share one arm.
    fn pass_children(
        &self,
        children: &[StateId],
        kind: &'static str,
        is_quiet: impl Fn(StateId) -> bool,
        code: impl Fn(StateId) -> TokenStream,
    ) -> TokenStream {
        let others = children.iter().filter(|&&child| !is_quiet(child)).count();
        let group = self.chart.states[children[0]].parent.filter(|&parent| !self.chart.is_parallel(parent));
        let Some(group) = group.filter(|_| others < children.len() && others <= MOST_UNSPLIT) else {
            return self.visit(&Walk::new(kind, Takes::Step), children, &code);
        };
        let (listener, leaf) = (local(&format!("on_{kind}")), self.first_leaf_below(group));
        let quiet = rust!(_hooks.#listener(_context, _fsm::Leaf(#leaf)););
        self.match_child(
            children,
            |child| only_if(!is_quiet(child), || code(child)),
            |child| self.pattern(child),
            &quiet,
        )
    }

    fn enter_hook(&self, state: StateId) -> TokenStream {
        let declared = &self.chart.states[state];
        self.own_hook("enter", state, declared.enter.is_some(), || {
            let (own, nested) = (self.hook_body(declared.enter.as_ref(), &[]), self.start_nested(state));
            rust!(#own #nested)
        })
    }

    fn exit_hook(&self, state: StateId) -> TokenStream {
        let declared = &self.chart.states[state];
        self.own_hook("exit", state, declared.exit.is_some(), || {
            let (nested, own) = (self.stop_nested(state), self.hook_body(declared.exit.as_ref(), &[]));
            rust!(#nested #own)
        })
    }

    fn own_hook(
        &self,
        kind: &'static str,
        state: StateId,
        is_written: bool,
        body: impl FnOnce() -> TokenStream,
    ) -> TokenStream {
        only_if(is_written || !self.chart.states[state].uses.is_empty(), || {
            let call = self.call_for((kind, state.0), self.snake(state), Takes::Action, rust!(), || {
                Method::new(format!("The `{kind}` hook of {}.", self.quoted(state)), body())
            });
            rust!(#call;)
        })
    }

    /// A hook's actions, after its parameters are bound to `values`.
    pub(super) fn hook_body(&self, hook: Option<&Hook>, values: &[TokenStream]) -> TokenStream {
        let Some(hook) = hook else { return TokenStream::new() };
        let bindings = hook.parameters.iter().zip(values).map(|(pattern, value)| {
            // So that a wrong type for the parameter is reported at the parameter.
            let place = syn::spanned::Spanned::span(pattern);
            let value = value.clone().into_iter().map(|mut tree| {
                tree.set_span(tree.span().located_at(place));
                tree
            });
            rust!(let #pattern = #(#value)*;)
        });
        let actions = self.splicer().actions(&hook.actions);
        rust!(#(#bindings)* #actions)
    }

    /// Statements that announce a finished transition.
    pub(super) fn announce(&self, from: &TokenStream, to: &TokenStream) -> TokenStream {
        let changed = only_if(self.chart.changed.is_some(), || {
            let call = self.call("changed", Takes::Action, rust!(#from, #to), || {
                let state = &self.names.state;
                Method::new(
                    "The `changed` hook.",
                    self.hook_body(self.chart.changed.as_ref(), &[rust!(from), rust!(to)]),
                )
                .taking(rust!(from: #state, to: #state))
            });
            rust!(#call;)
        });
        rust!(#changed _hooks.on_change(_context, #from, #to);)
    }

    /// rustc should check the user's hooks even where nothing runs them.
    pub(super) fn write_unreached_hooks(&self) {
        for state in self.chart.states.ids() {
            self.enter_hook(state);
            self.start_timers(state);
        }
        self.announce(&rust!(), &rust!());
        self.permits(&rust!(), &rust!());
    }

    /// Statements that queue `done` for the states that a final state completes.
    fn completions(&self, final_state: StateId) -> TokenStream {
        let awaited =
            self.chart.completed_by(final_state).filter(|&state| self.plan.signals.contains(&Signal::Done(state)));
        let signal = |state| {
            let name = self.signal_name(Signal::Done(state));
            let signal = rust!(raised.signal(_Signal::#name););
            if !self.chart.is_parallel(state) {
                return signal;
            }
            let is_complete = self.is_complete(state);
            rust!(if #is_complete { #signal })
        };
        awaited.map(signal).collect()
    }

    fn is_complete(&self, state: StateId) -> TokenStream {
        let declared = &self.chart.states[state];
        if declared.kind != Kind::Parallel {
            let finals = declared.children.iter().filter(|&&child| self.chart.states[child].kind == Kind::Final);
            let (finals, is_final) =
                (finals.map(|&child| self.holds(&rust!(self.state), child)), declared.kind == Kind::Final);
            return rust!((#is_final #(|| #finals)*));
        }
        self.call_for(("is_complete", state.0), self.snake(state), Takes::Machine, rust!(), || {
            let regions = declared.children.iter().map(|&region| self.is_complete(region));
            Method::new(format!("Whether every region of {} is complete.", self.quoted(state)), rust!(#(#regions)&&*))
                .returning(rust!(_fsm::bool))
        })
    }
}
