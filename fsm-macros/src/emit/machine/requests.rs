//! The `goto` and `revert` calls: transitions that no rule asks for.

use proc_macro2::TokenStream;

use super::method::{Key, Method, Takes};
use super::transition::Transition;
use super::{Emitter, only_if};
use crate::model::{ROOT, Route};

impl Emitter<'_, '_> {
    /// What `goto` and `revert` return.
    pub(super) fn request_result(&self) -> TokenStream {
        let state = &self.names.state;
        rust!(_fsm::Result<_fsm::Outcome, _fsm::Rejected<_fsm::Request<#state>, #state>>)
    }

    /// A call that goes to the leaf `state`.
    pub(super) fn goto(&self) -> TokenStream {
        self.call("goto", Takes::Call, rust!(state), || {
            let arms = self.chart.gotos.iter().map(|(leaf, routes)| {
                let (path, moved) = (self.path(*leaf), self.grant(("way_to", leaf.0), self.snake(*leaf), routes));
                rust!(#path => { #moved })
            });
            let granted = rust!(if self.is(state) { return _fsm::Ok(outcome); } match state { #(#arms)* });
            let ty = &self.names.state;
            self.request("Goes straight to a state.", &rust!(Goto(state)), &granted).taking(rust!(state: #ty))
        })
    }

    pub(super) fn revert(&self) -> TokenStream {
        self.call("revert", Takes::Call, rust!(), || {
            self.request(
                "Undoes the latest transition.",
                &rust!(Revert),
                &self.grant(("way_back", 0), "", &self.chart.undo),
            )
        })
    }

    /// A statement that takes one of `routes` and ends `'request`, if it may.
    fn grant(&self, key: Key, name: &str, routes: &[Route]) -> TokenStream {
        let name = Box::new(|| name.to_owned());
        let transition =
            Transition { key, name, rule: None, source: ROOT, actions: &[], target: None, routes, is_internal: false };
        let (applies, moved) = (self.applies(&transition, true), self.run(&transition, &|_| rust!(break 'request;)));
        rust!(if #applies { #moved })
    }

    fn request(&self, about: &str, request: &TokenStream, granted: &TokenStream) -> Method {
        let (woken, steps, settled) = (self.wake(), self.begin_steps(), self.settle(&rust!(_fsm::Moved), true));
        let poisoned =
            only_if(self.plan.can_poison, || rust!(if self.poisoned { check.reason = _fsm::Reason::Poisoned; } else));
        let body = rust! {
            let outcome = #woken;
            #steps
            'request: {
                let mut check = _fsm::Check::new();
                #poisoned if self.is_done() { check.reason = _fsm::Reason::Finished; } else { #granted }
                return _fsm::Err(_fsm::Rejected::new(_fsm::Request::#request, self.state(), check.reason));
            }
            _fsm::Ok(#settled)
        };
        Method::new(about, body).returning(self.request_result())
    }
}
