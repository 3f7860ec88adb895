//! The `goto` and `revert` calls: transitions that no rule asks for.

use proc_macro2::TokenStream;

use super::Emitter;
use super::method::Method;
use crate::lower::Transition;

impl Emitter<'_> {
    /// What `goto` and `revert` return.
    pub(super) fn request_result(&self) -> TokenStream {
        let state = &self.names.state;
        rust!(_fsm::Result<_fsm::Outcome, _fsm::Rejected<_fsm::Request<#state>, #state>>)
    }

    pub(super) fn goto(&self) -> Method {
        let (paths, grants): (Vec<_>, Vec<_>) =
            self.program.gotos.iter().map(|(leaf, transition)| (self.path(*leaf), self.grant(transition))).unzip();
        let granted =
            rust!(if self.is(state) { return _fsm::Ok(_fsm::Stayed); } match state { #(#paths => { #grants })* });
        let ty = &self.names.state;
        self.request("Goes straight to a state.", &rust!(Goto(state)), &granted).taking(rust!(state: #ty))
    }

    pub(super) fn revert(&self) -> Method {
        self.request("Undoes the latest transition.", &rust!(Revert), &self.grant(&self.program.undo))
    }

    /// A statement that runs the transition and ends `'request`, if it may.
    fn grant(&self, transition: &Transition) -> TokenStream {
        let applies = self.applies(transition);
        let moved = self.run(transition, &|_| rust!(break 'request;));
        rust!(if #applies { #moved })
    }

    fn request(&self, about: &str, request: &TokenStream, granted: &TokenStream) -> Method {
        let raised = self.declare_raised();
        let settled = self.settled(&rust!(_fsm::Moved), true);
        let body = rust! {
            #raised
            'request: {
                if _fsm::Machine::__life(self) == _fsm::Life::Running { #granted }
                return _fsm::Err(_fsm::Rejected::new(_fsm::Request::#request, self.state(), call.reason(self)));
            }
            _fsm::Ok(#settled)
        };
        Method::new(about, body).returning(self.request_result())
    }
}
