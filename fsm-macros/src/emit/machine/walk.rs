//! Code that visits whichever states are active.

use proc_macro2::TokenStream;

use super::method::{Method, Takes};
use super::{Emitter, only_if};
use crate::model::{ROOT, SlotId, StateId};

impl Emitter<'_, '_> {
    /// Runs `code` for each active child of `state`, in order. Children without code are left out.
    pub(super) fn each_child(&self, state: StateId, code: impl FnMut(StateId) -> TokenStream) -> TokenStream {
        let children = &self.chart.states[state].children;
        if self.chart.is_parallel(state) {
            return children.iter().copied().map(code).collect();
        }
        self.match_child(children, code, |child| self.pattern(child), &TokenStream::new())
    }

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

    /// Runs `code` for every active state, outermost first.
    pub(super) fn outside_in(&self, code: &impl Fn(StateId) -> TokenStream) -> TokenStream {
        self.around(ROOT, &|state, inner| {
            let own = code(state);
            rust!(#own #inner)
        })
    }

    /// Wraps the code for each active state's descendants in that for the state.
    pub(super) fn around(&self, state: StateId, wrap: &impl Fn(StateId, TokenStream) -> TokenStream) -> TokenStream {
        wrap(state, only_if(!self.chart.is_leaf(state), || self.each_child(state, |child| self.around(child, wrap))))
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
