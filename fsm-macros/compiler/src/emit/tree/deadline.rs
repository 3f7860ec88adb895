//! When a tree next needs an update, for the `next_deadline` of a machine that runs it.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::emit::shared::span_of_use;
use crate::model::ROOT;
use crate::model::tree::{Kind, NodeId};

impl Emitter<'_> {
    /// Whether a round can come to something that counts time, or updates.
    pub fn has_timed_nodes(&self) -> bool {
        self.tree.nodes.iter().any(|node| {
            matches!(node.kind, Kind::Wait(_) | Kind::Timeout(_) | Kind::Use { .. } | Kind::Loop { count: Some(_), .. })
        })
    }

    /// The body of `Nested::deadline`.
    pub fn deadline(&self) -> TokenStream {
        let tracks = self.plan.tracks.iter().zip(&self.names.tracks);
        let waits = tracks.filter(|(track, _)| track.waits).map(|(_, names)| &names.wait);
        let nodes = self.tree.nodes.ids().map(|id| self.node_deadline(id));
        rust! {
            let deadline = &mut _fsm::None;
            #(self.#waits.bound(deadline);)*
            #(#nodes)*
            *deadline
        }
    }

    fn node_deadline(&self, id: NodeId) -> TokenStream {
        let slot = &self.names.slots[id];
        let is_running = self.is_at(id);
        let pace = &self.names.pace;
        let now = rust!(*deadline = _fsm::Some(_fsm::Interval::ZERO););
        match self.tree.nodes[id].kind {
            Kind::Timeout(_) | Kind::Cooldown(_) => rust!(self.#slot.bound(deadline);),
            Kind::Use { ty, .. } => {
                let bound =
                    quote::quote_spanned!(span_of_use(ty)=> _fsm::bound_nested::<#ty>(&self.#slot.inner, deadline););
                rust!(if #is_running { #bound })
            }
            _ if !self.has_timed_nodes() => TokenStream::new(),
            Kind::Loop { count: Some(_), .. } => rust!(if #is_running { #now }),
            Kind::Root | Kind::Loop { .. } => rust!(if #is_running && self.#pace.is_eager { #now }),
            _ => TokenStream::new(),
        }
    }

    /// Statements for the start of an update, and for its end, that note whether it got anywhere with a timed node.
    pub fn note_pace(&self) -> Option<(TokenStream, TokenStream)> {
        let uses = self.tree.nodes.entries().filter(|(_, node)| matches!(node.kind, Kind::Use { .. }));
        let pace = &self.names.pace;
        let uses = uses.map(|(id, _)| self.is_at(id));
        let has_waited =
            self.plan.nodes[ROOT].takes_frame.then(|| rust!(self.#pace.is_eager |= frame.is_used(elapsed);));
        self.has_timed_nodes()
            .then(|| (rust!(self.#pace.is_eager = false #(|| #uses)*;), has_waited.unwrap_or_default()))
    }

    fn is_at(&self, node: NodeId) -> TokenStream {
        let running = self.running(node);
        let position = self.position(node);
        rust!(#running == #position)
    }
}
