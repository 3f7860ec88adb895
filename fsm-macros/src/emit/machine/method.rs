//! Private methods, written once, when something first calls them.

use std::cell::RefCell;
use std::collections::HashMap;

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, only_if};
use crate::emit::shared::doc;

#[derive(Default)]
pub struct Methods {
    names: RefCell<HashMap<Key, Ident>>,
    /// In the order of their first call, so that the expansion reads from the top down.
    written: RefCell<Vec<TokenStream>>,
    /// The types and constants that they use.
    items: RefCell<TokenStream>,
}

/// What a method does, and the index of the state, slot or rule that it does it for.
pub type Key = (&'static str, usize);

/// What a method takes before its own parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Takes {
    Nothing,
    /// `&self`.
    Machine,
    /// `&mut self`.
    MachineMut,
    /// `&self`, the context and the hooks: it runs guards.
    Check,
    /// `&mut self` and the context: it runs fragments that neither wait nor raise.
    Context,
    /// `&mut self`, the context and the queue: it runs actions.
    Action,
    /// `&mut self`, the context and the hooks: it is a whole call.
    Call,
    /// All that a transition needs.
    Step,
}

#[derive(Default)]
pub struct Method {
    pub doc: String,
    pub parameters: TokenStream,
    pub returns: TokenStream,
    pub body: TokenStream,
    /// Whether an optimised build must inline it, so that its result turns into a jump.
    is_merged: bool,
}

impl Method {
    pub fn new(doc: impl Into<String>, body: TokenStream) -> Self {
        Self { doc: doc.into(), body, ..Self::default() }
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

impl Methods {
    pub fn add_item(&self, item: TokenStream) {
        self.items.borrow_mut().extend(item);
    }

    /// The methods, and the items.
    pub fn finish(&self) -> (TokenStream, TokenStream) {
        (self.written.take().into_iter().collect(), self.items.take())
    }
}

impl Emitter<'_, '_> {
    /// A call of the machine's one method called `name`.
    pub(super) fn call(
        &self,
        name: &'static str,
        takes: Takes,
        arguments: TokenStream,
        write: impl FnOnce() -> Method,
    ) -> TokenStream {
        self.call_for((name, 0), "", takes, arguments, write)
    }

    /// A call of a new method that holds a piece of the one called `name`.
    pub(super) fn call_piece(
        &self,
        name: &str,
        takes: Takes,
        arguments: TokenStream,
        write: impl FnOnce() -> Method,
    ) -> TokenStream {
        let key = ("piece", self.methods.written.borrow().len());
        self.call_for(key, &format!("of_{name}"), takes, arguments, || write().merged())
    }

    /// A call of the method for `key`, whose name ends with `subject`.
    pub(super) fn call_for(
        &self,
        key: Key,
        subject: &str,
        takes: Takes,
        arguments: TokenStream,
        write: impl FnOnce() -> Method,
    ) -> TokenStream {
        let known = self.methods.names.borrow().get(&key).cloned();
        // Boxing spares every user's build a copy of `define` for each caller.
        let name = known.unwrap_or_else(|| self.define(key, subject, takes, Box::new(write)));
        self.call_named(&name, takes, &arguments)
    }

    fn call_named(&self, name: &Ident, takes: Takes, arguments: &TokenStream) -> TokenStream {
        let (raised, late) = (self.plan.has_queue(), self.plan.tracks_lateness());
        let (raised, late) = (raised.then(|| rust!(raised,)), late.then(|| rust!(late,)));
        let wait = self.shared.wait();
        match takes {
            Takes::Nothing => rust!(Self::#name(#arguments)),
            Takes::Machine | Takes::MachineMut => rust!(self.#name(#arguments)),
            Takes::Check => rust!(self.#name(_context, _hooks, #arguments)),
            Takes::Context => rust!(self.#name(_context, #arguments)),
            Takes::Action => rust!(self.#name(_context, #raised #arguments) #wait),
            Takes::Call => rust!(self.#name(_context, _hooks, #arguments) #wait),
            Takes::Step => rust!(self.#name(_context, _hooks, #raised #late #arguments) #wait),
        }
    }

    fn define(&self, key: Key, subject: &str, takes: Takes, write: Box<dyn FnOnce() -> Method + '_>) -> Ident {
        let separator = if subject.is_empty() { "" } else { "_" };
        let name = self.shared.methods.private(&format!("{}{separator}{subject}", key.0));
        self.methods.names.borrow_mut().insert(key, name.clone());
        let position = self.methods.written.borrow().len();
        self.methods.written.borrow_mut().push(TokenStream::new());
        let Method { doc: about, parameters, returns, body, is_merged } = write();
        let inline =
            if is_merged { rust!(#[cfg_attr(not(debug_assertions), inline(always))]) } else { rust!(#[inline]) };
        let (about, head) = (doc(about), self.head(&name, takes, &parameters));
        self.methods.written.borrow_mut()[position] = rust!(#about #inline #head #returns { #body });
        name
    }

    fn head(&self, name: &Ident, takes: Takes, own: &TokenStream) -> TokenStream {
        let (context, asyncness) = (&self.shared.context.ty, self.shared.asyncness());
        let generics = || self.method_generics();
        let hooks = || self.hooks_parameter();
        let raised = || self.shared.queue.as_ref().map(|queue| &queue.ty).map(|ty| rust!(raised: &mut #ty,));
        let (asyncness, generics, parameters) = match takes {
            Takes::Nothing => return rust!(fn #name(#own)),
            Takes::Machine => return rust!(fn #name(&self, #own)),
            Takes::MachineMut => return rust!(fn #name(&mut self, #own)),
            Takes::Check => {
                let (generics, hooks) = (generics(), hooks());
                return rust!(fn #name #generics(&self, _context: &mut #context, #hooks, #own));
            }
            Takes::Context => (None, generics(), None),
            Takes::Action => (asyncness, generics(), raised()),
            Takes::Call | Takes::Step => {
                let (hooks, is_step) = (hooks(), takes == Takes::Step);
                let raised = raised().filter(|_| is_step);
                let late = only_if(is_step && self.plan.tracks_lateness(), || rust!(late: _fsm::Span,));
                (asyncness, generics(), Some(rust!(#hooks, #raised #late)))
            }
        };
        rust!(#asyncness fn #name #generics(&mut self, _context: &mut #context, #parameters #own))
    }

    pub(super) fn hooks_parameter(&self) -> TokenStream {
        let context = &self.shared.context.ty;
        rust!(_hooks: &mut impl _fsm::Hooks<Self, #context>)
    }

    /// The generic parameters of a method that takes the context or an event.
    pub(super) fn method_generics(&self) -> TokenStream {
        let (event, context) = (self.shared.lifetimes.first().into_iter(), &self.shared.context);
        let (lifetimes, types) = (&context.lifetimes, &context.type_parameters);
        let parameters = rust!(#(#event,)* #lifetimes #types);
        only_if(!parameters.is_empty(), || rust!(<#parameters>))
    }

    /// The variables with which a whole call starts taking steps.
    pub(super) fn begin_steps(&self) -> TokenStream {
        let raised = self.shared.queue.iter().map(|queue| &queue.ty);
        let late = only_if(self.plan.tracks_lateness(), || rust!(let late = _fsm::Span::ZERO;));
        rust!(#(let raised = &mut <#raised>::EMPTY;)* #late)
    }
}
