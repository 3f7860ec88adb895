//! The signatures of private methods, and the calls of them.

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, only_if};
use crate::emit::shared::doc;
use crate::plan::Helper;

/// The methods that hold parts of others, in a large machine.
pub type Pieces = Vec<TokenStream>;

/// What a method takes before its own parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    Machine,
    MachineMut,
    /// `&self` and the call: it runs guards.
    Question,
    /// `&mut self` and the call: it runs fragments that neither wait nor raise.
    Call,
    /// `&mut self`, the context and the queue: it runs a hook.
    Hook,
    /// `&mut self` and the call, and it may wait: it runs to completion.
    WholeCall,
    /// The same and the queue: all that a step needs.
    Step,
}

#[derive(Default)]
pub struct Method {
    pub about: String,
    pub parameters: TokenStream,
    pub returns: TokenStream,
    pub body: TokenStream,
    /// Whether an optimised build must inline it, so that its result turns into a jump.
    is_merged: bool,
}

impl Method {
    pub fn new(about: impl Into<String>, body: TokenStream) -> Self {
        Self { about: about.into(), body, ..Self::default() }
    }

    pub fn merged(self) -> Self {
        Self { is_merged: true, ..self }
    }

    pub fn taking(self, parameters: TokenStream) -> Self {
        Self { parameters, ..self }
    }

    pub fn returning(self, ty: TokenStream) -> Self {
        Self { returns: rust!(-> #ty), ..self }
    }
}

fn takes(helper: Helper) -> Takes {
    use Helper::*;
    match helper {
        Defers | ReleaseBelow(_) | ReleaseSlot(_) | Save(_) => Takes::Nothing,
        LookUp | IsComplete(_) | Course(_) | Leaves | FirstLeaf(_) | Reverting | Parked | CanUndo => Takes::Machine,
        Defer | Restore(_) | HandOver(_) => Takes::MachineMut,
        Choose(_) | Can | Permits => Takes::Question,
        StartTimer(_) => Takes::Call,
        Changed | OnEnter(_) | OnExit(_) => Takes::Hook,
        Goto | Revert => Takes::WholeCall,
        Dispatch | EnterBelow(_) | ExitBelow(_) | Settle | Complete | FireTimers | FireTimer => Takes::Step,
    }
}

impl Emitter<'_> {
    pub(super) fn helper(&self, helper: Helper, pieces: &mut Pieces) -> TokenStream {
        let method = match helper {
            Helper::Choose(stimulus) => self.choose(stimulus, pieces),
            Helper::Dispatch => self.dispatch(pieces),
            Helper::Can => self.can(),
            Helper::LookUp => self.look_up(),
            Helper::Defer => self.defer(),
            Helper::Defers => self.defers(),
            Helper::Permits => self.permits(),
            Helper::Changed => self.changed_hook(),
            Helper::OnEnter(state) => self.enter_hook(state),
            Helper::OnExit(state) => self.exit_hook(state),
            Helper::EnterBelow(state) => self.enter_below(state, pieces),
            Helper::ExitBelow(state) => self.exit_below(state, pieces),
            Helper::IsComplete(state) => self.is_complete(state),
            Helper::Course(origin) => self.course(self.program.transition(origin)),
            Helper::Goto => self.goto(),
            Helper::Revert => self.revert(),
            Helper::Settle => self.settle(pieces),
            Helper::Complete => self.complete(),
            Helper::StartTimer(rule) => self.start_timer(rule),
            Helper::FireTimers => self.fire_timers(pieces),
            Helper::FireTimer => self.fire_timer(pieces),
            Helper::Leaves => self.leaves(pieces),
            Helper::FirstLeaf(slot) => self.first_leaf(slot),
            Helper::ReleaseBelow(state) => self.release_below(state),
            Helper::ReleaseSlot(slot) => self.release_slot(slot),
            Helper::Save(slot) => self.save(slot),
            Helper::Restore(slot) => self.restore(slot),
            Helper::HandOver(slot) => self.hand_over(slot),
            Helper::Reverting => self.reverting(),
            Helper::Parked => self.parked(),
            Helper::CanUndo => self.can_undo(),
        };
        self.define(&self.plan.name_of(helper), takes(helper), method)
    }

    /// An expression that calls a helper.
    pub(super) fn invoke(&self, helper: Helper, arguments: TokenStream) -> TokenStream {
        self.invocation(&self.plan.name_of(helper), takes(helper), &arguments)
    }

    /// An expression that calls a new method, which holds a part of the one called `whole`.
    pub(super) fn piece(
        &self,
        whole: &str,
        takes: Takes,
        arguments: &TokenStream,
        method: Method,
        pieces: &mut Pieces,
    ) -> TokenStream {
        let name = self.plan.scope.private(&format!("piece_{}_of_{whole}", pieces.len()));
        pieces.push(self.define(&name, takes, method.merged()));
        self.invocation(&name, takes, arguments)
    }

    fn invocation(&self, name: &Ident, takes: Takes, arguments: &TokenStream) -> TokenStream {
        let raised = only_if(self.program.has_queue(), || rust!(raised,));
        let wait = self.shared.wait();
        let marker = self.marker_argument();
        match takes {
            Takes::Nothing => rust!(Self::#name(#arguments)),
            Takes::Machine | Takes::MachineMut => rust!(self.#name(#arguments)),
            Takes::Question | Takes::Call => rust!(self.#name(call #marker, #arguments)),
            Takes::Hook => rust!(self.#name(call.context(), #raised #arguments) #wait),
            Takes::WholeCall => rust!(self.#name(call #marker, #arguments) #wait),
            Takes::Step => rust!(self.#name(call #marker, #raised #arguments) #wait),
        }
    }

    pub(super) fn define(&self, name: &Ident, takes: Takes, method: Method) -> TokenStream {
        let Method { about, parameters, returns, body, is_merged } = method;
        let about = doc(about);
        let inline =
            if is_merged { rust!(#[cfg_attr(not(debug_assertions), inline(always))]) } else { rust!(#[inline]) };
        let context = &self.plan.scope.context.ty;
        let raised = self.shared.queue.as_ref().map(|queue| &queue.ty).map(|ty| rust!(raised: &mut #ty,));
        let call = self.call_parameter();
        let marker = only_if(self.plan.scope.context.implies_bounds, || rust!(_: _fsm::PhantomData<#context>,));
        let first = match takes {
            Takes::Nothing => return rust!(#about #inline fn #name(#parameters) #returns { #body }),
            Takes::Machine => return rust!(#about #inline fn #name(&self, #parameters) #returns { #body }),
            Takes::MachineMut => return rust!(#about #inline fn #name(&mut self, #parameters) #returns { #body }),
            Takes::Question => rust!(&self, #call #marker),
            Takes::Call | Takes::WholeCall => rust!(&mut self, #call #marker),
            Takes::Hook => rust!(&mut self, _context: &mut #context, #raised),
            Takes::Step => rust!(&mut self, #call #marker #raised),
        };
        let asyncness = self.shared.asyncness().filter(|_| !matches!(takes, Takes::Question | Takes::Call));
        let generics = self.method_generics();
        rust!(#about #inline #asyncness fn #name #generics(#first #parameters) #returns { #body })
    }

    /// What follows the call among a helper's arguments, with a comma before it.
    pub(super) fn marker_argument(&self) -> TokenStream {
        only_if(self.plan.scope.context.implies_bounds, || rust!(, _fsm::PhantomData))
    }

    pub(super) fn call_parameter(&self) -> TokenStream {
        let context = self.context_argument();
        rust!(call: &mut impl _fsm::Call<Self #context>,)
    }

    /// The last argument of `Call` and `Hooks`, unless it is their default.
    pub(super) fn context_argument(&self) -> TokenStream {
        let context = &self.plan.scope.context;
        let ty = &context.ty;
        only_if(!context.declared.is_empty(), || rust!(, #ty))
    }

    /// The generic parameters of a method that takes the context or an event.
    pub(super) fn method_generics(&self) -> TokenStream {
        self.plan.scope.context.generics(self.plan.scope.lifetimes.first())
    }
}
