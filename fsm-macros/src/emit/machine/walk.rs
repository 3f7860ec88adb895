//! Code that visits whichever states are active.

use proc_macro2::TokenStream;

use super::method::{Method, Takes};
use super::rules::split;
use super::{Emitter, only_if};
use crate::emit::shared::local;
use crate::model::{ROOT, SlotId, StateId};

/// What the code of a walk needs, so that in a large machine its pieces can be methods. It must not jump out of them.
#[derive(Default)]
pub struct Walk {
    name: &'static str,
    /// `None` if it has to stay in one method.
    takes: Option<Takes>,
    arguments: TokenStream,
    parameters: TokenStream,
}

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
}

impl Emitter<'_, '_> {
    /// A `match` on which of a group's `children` is active. It runs `otherwise` for those without code.
    pub(super) fn match_child(
        &self,
        children: &[StateId],
        mut code: impl FnMut(StateId) -> TokenStream,
        pattern: impl Fn(StateId) -> TokenStream,
        otherwise: &TokenStream,
    ) -> TokenStream {
        let mut arms = TokenStream::new();
        for &child in children {
            let code = code(child);
            if !code.is_empty() {
                let pattern = pattern(child);
                arms.extend(rust!(#pattern => { #code }));
            }
        }
        if arms.is_empty() {
            return otherwise.clone();
        }
        let slot = self.slot(self.slot_of(children[0]));
        rust!(match #slot { #arms _ => { #otherwise } })
    }

    /// Runs `code` for each of these siblings that is active, in order.
    pub(super) fn visit(
        &self,
        walk: &Walk,
        siblings: &[StateId],
        code: &dyn Fn(StateId) -> TokenStream,
    ) -> TokenStream {
        let visit = |siblings: &[StateId]| match siblings.first().is_some_and(|&first| self.chart.is_region(first)) {
            true => siblings.iter().copied().map(code).collect(),
            false => self.match_child(siblings, code, |child| self.pattern(child), &TokenStream::new()),
        };
        let Some(takes) = walk.takes else { return visit(siblings) };
        let apart = |siblings: &&[StateId]| {
            let code = visit(siblings);
            only_if(!code.is_empty(), || {
                let method = || Method::new("Visits some of the states.", code).taking(walk.parameters.clone());
                let call = self.call_piece(walk.name, takes, walk.arguments.clone(), method);
                rust!(#call;)
            })
        };
        match split(siblings, |&state| self.chart.descendants(state).count() + 1).as_slice() {
            [all] => visit(all),
            pieces => pieces.iter().map(apart).collect(),
        }
    }

    /// Runs `code` for every active state, outermost first.
    pub(super) fn outside_in(&self, walk: &Walk, code: &impl Fn(StateId) -> TokenStream) -> TokenStream {
        self.around(walk, ROOT, &|state, inner| {
            let own = code(state);
            rust!(#own #inner)
        })
    }

    /// Wraps the code for each active state's descendants in that for the state.
    pub(super) fn around(
        &self,
        walk: &Walk,
        state: StateId,
        wrap: &impl Fn(StateId, TokenStream) -> TokenStream,
    ) -> TokenStream {
        wrap(state, self.visit(walk, &self.chart.states[state].children, &|child| self.around(walk, child, wrap)))
    }

    /// The first leaf below a state, whether it is active or kept by history.
    pub(super) fn first_leaf_below(&self, state: StateId) -> TokenStream {
        self.first_leaf_in(self.plan.storage.slots_below(state)[0])
    }

    fn first_leaf_in(&self, id: SlotId) -> TokenStream {
        let slot = &self.plan.storage.slots[id];
        self.call_for(("first_leaf_in", id.0), self.snake(slot.top), Takes::Machine, rust!(), || {
            let arms = slot.variants.iter().map(|&state| {
                let leaf = if self.chart.is_leaf(state) { self.path(state) } else { self.first_leaf_below(state) };
                let pattern = self.pattern(state);
                rust!(#pattern => #leaf,)
            });
            let (place, initial, ty) = (self.slot(id), self.path(self.chart.initial_leaf(slot.top)), &self.names.state);
            let about = format!("The first leaf in {}, or else its initial one.", self.quoted(slot.top));
            Method::new(about, rust!(match #place { #(#arms)* _ => #initial })).returning(rust!(#ty))
        })
    }
}
