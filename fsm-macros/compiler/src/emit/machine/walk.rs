//! Code that visits whichever states are active.

use proc_macro2::TokenStream;

use super::method::{Method, Pieces, Takes};
use super::{Emitter, only_if};
use crate::lower::Stimulus;
use crate::model::{ROOT, StateId};
use crate::plan::{local, split};

/// What the code of a walk needs, so that in a large machine its pieces can be methods. It must not jump out of them.
#[derive(Default)]
pub struct Walk {
    name: &'static str,
    /// `None` if it has to stay in one method.
    takes: Option<Takes>,
    arguments: TokenStream,
    parameters: TokenStream,
    /// What it asks the rules about, if they are part of its code.
    stimulus: Option<Stimulus>,
}

/// Gives the code for one state.
pub type Visitor<'v> = &'v dyn Fn(StateId, &mut Pieces) -> TokenStream;

impl Walk {
    pub fn new(name: &'static str, takes: Takes) -> Self {
        Self { name, takes: Some(takes), ..Self::default() }
    }

    pub fn with(mut self, variable: &str, ty: &TokenStream) -> Self {
        let variable = local(variable);
        self.arguments.extend(rust!(#variable,));
        self.parameters.extend(rust!(#variable: #ty,));
        self
    }

    pub fn asking(self, stimulus: Stimulus) -> Self {
        Self { stimulus: Some(stimulus), ..self }
    }
}

impl Emitter<'_> {
    /// A `match` on which of some siblings is active, given a pattern and the code for each.
    pub(super) fn match_child(&self, child: StateId, arms: &TokenStream, otherwise: TokenStream) -> TokenStream {
        let slot = self.slot(self.slot_of(child));
        if arms.is_empty() { otherwise } else { rust!(match #slot { #arms _ => { #otherwise } }) }
    }

    /// The arm for a state in such a `match`, unless it has no code.
    pub(super) fn arm(&self, state: StateId, code: TokenStream) -> TokenStream {
        only_if(!code.is_empty(), || {
            let pattern = self.pattern(state);
            rust!(#pattern => { #code })
        })
    }

    /// Runs `code` for each of these siblings that is active, in order.
    pub(super) fn visit(&self, walk: &Walk, siblings: &[StateId], code: Visitor, pieces: &mut Pieces) -> TokenStream {
        let visit = |siblings: &[StateId], pieces: &mut Pieces| match siblings {
            [] => TokenStream::new(),
            [first, ..] if self.chart.is_region(*first) => siblings.iter().map(|&own| code(own, pieces)).collect(),
            [first, ..] => {
                let arms = siblings.iter().map(|&state| self.arm(state, code(state, pieces))).collect();
                self.match_child(*first, &arms, TokenStream::new())
            }
        };
        let runs = split(siblings, |&state| self.plan.size_of(state, walk.stimulus));
        let Some(takes) = walk.takes.filter(|_| runs.len() > 1) else { return visit(siblings, pieces) };
        let mut calls = Vec::new();
        for siblings in runs {
            let code = visit(siblings, pieces);
            if !code.is_empty() {
                let method = Method::new("Visits some of the states.", code).taking(walk.parameters.clone());
                calls.push(self.piece(walk.name, takes, &walk.arguments, method, pieces));
            }
        }
        rust!(#(#calls;)*)
    }

    /// Runs `code` for every active state, outermost first.
    pub(super) fn outside_in(
        &self,
        walk: &Walk,
        code: &dyn Fn(StateId) -> TokenStream,
        pieces: &mut Pieces,
    ) -> TokenStream {
        self.around(walk, ROOT, &|state, inner| TokenStream::from_iter([code(state), inner]), pieces)
    }

    /// Wraps the code for each active state's descendants in that for the state.
    pub(super) fn around(
        &self,
        walk: &Walk,
        state: StateId,
        wrap: &dyn Fn(StateId, TokenStream) -> TokenStream,
        pieces: &mut Pieces,
    ) -> TokenStream {
        let inner = |child, pieces: &mut Pieces| self.around(walk, child, wrap, pieces);
        wrap(state, self.visit(walk, &self.chart.states[state].children, &inner, pieces))
    }
}
