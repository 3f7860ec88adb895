//! Halting: one method for each track, and the calls of it.
//!
//! Nodes are numbered as they are written. So a running node that comes after the one being reached is in a lower
//! branch, and of the nodes that hold it, those after the one that halts it are halted too.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::emit::shared::doc;
use crate::model::ROOT;
use crate::model::tree::{Kind, NodeId};
use crate::plan::tree::Track;

impl Emitter<'_> {
    pub fn halts(&self) -> TokenStream {
        let tracks = self.plan.tracks.iter().enumerate().filter(|(_, track)| track.needs_halting());
        tracks.map(|(index, track)| self.halt_method(index, track)).collect()
    }

    fn halt_method(&self, index: usize, track: &Track) -> TokenStream {
        let names = &self.names.tracks[index];
        let node = &self.names.node;
        let running = self.running(track.top);
        let idle = self.position(ROOT);
        let arms = track.halting.iter().map(|&id| {
            let body = match &self.tree.nodes[id].kind {
                Kind::Run { halt, .. } => {
                    // First, so that a panic cannot make it run twice.
                    let actions = self.splicer().actions(halt);
                    rust!(#running = #idle; #actions)
                }
                Kind::Use { .. } => self.call_used(id, "stop").into_iter().chain(rust!(;)).collect(),
                _ => self.plan.forks(id).map(|fork| self.halt(fork, &rust!(by))).collect(),
            };
            let position = self.position(id);
            let fill = self.fill_after_loading(id);
            rust!(#position => { #fill #body })
        });
        let own = (!track.halting.is_empty()).then(|| rust!(match #running { #(#arms)* _ => {} }));
        let wait = track.waits.then_some(&names.wait).into_iter();
        let cleared = track.holding.iter().rev().map(|&id| {
            let position = self.position(id);
            let clear = self.clear(id);
            rust!(if by < #position { #clear })
        });
        let (about, by) = match self.halts_take_a_node() {
            true => (doc("Halts what is running, and the nodes around it that come after `by`."), rust!(, by: #node)),
            false => (doc("Halts what is running."), TokenStream::new()),
        };
        let head = self.private_method(&names.halt, &by);
        rust! {
            #about
            #head {
                #own
                #running = #idle;
                #(self.#wait = _fsm::Countdown::IDLE;)*
                #(#cleared)*
            }
        }
    }

    /// A save may be older than a field around a node, and be halted before any update gives that field a value.
    fn fill_after_loading(&self, id: NodeId) -> Option<TokenStream> {
        self.tree.scope.header.options.serde.is_present().then(|| {
            let mut fields: Vec<_> = self.tree.lineage(id).flat_map(|node| &self.tree.nodes[node].fields).collect();
            fields.sort_unstable();
            self.fill(fields.into_iter().copied())
        })
    }

    fn halts_take_a_node(&self) -> bool {
        self.plan.tracks.iter().any(|track| !track.holding.is_empty())
    }

    /// A statement that halts what runs on a track, on behalf of the node `by`.
    pub fn halt(&self, track: usize, by: &TokenStream) -> TokenStream {
        let running = &self.names.tracks[track].running;
        let halt = &self.names.tracks[track].halt;
        let idle = self.position(ROOT);
        let by = self.halts_take_a_node().then(|| rust!(, #by));
        if self.plan.tracks[track].needs_halting() {
            rust!(self.#halt(_context #by);)
        } else {
            rust!(self.#running = #idle;)
        }
    }

    /// Statements that halt the branches that lose to a node which is about to act. If it `stays`, it is then running.
    pub fn take_over(&self, id: NodeId, stays: bool) -> TokenStream {
        let mut statements = TokenStream::new();
        for node in self.plan.positions(id) {
            let facts = &self.plan.nodes[node];
            let running = self.running(node);
            let position = self.position(node);
            let halt = self.halt(facts.track, &position);
            let stays = stays || node != id;
            statements.extend(match (facts.interrupts, self.plan.tracks[facts.track].needs_halting()) {
                (true, true) => rust!(if #running > #position { #halt }),
                (true, false) if !stays => halt,
                _ => TokenStream::new(),
            });
            statements.extend(stays.then(|| rust!(#running = #position;)));
        }
        statements
    }

    /// Statements that halt whatever is still running in a node that has finished.
    pub fn abandon(&self, id: NodeId) -> TokenStream {
        let running = self.running(id);
        let position = self.position(id);
        let idle = self.position(ROOT);
        let node = &self.tree.nodes[id];
        let halt = self.halt(self.plan.nodes[id].track, &position);
        match node.kind {
            Kind::Run { .. } | Kind::Wait(_) => rust!(#running = #idle;),
            Kind::Use { .. } => halt,
            Kind::Parallel { .. } if !self.plan.nodes[id].is_condition => {
                let forks = self.plan.forks(id).map(|fork| self.halt(fork, &position));
                rust!(#(#forks)* if #running == #position { #running = #idle; })
            }
            _ if self.plan.can_abandon(id) => {
                let last = self.position(node.last);
                rust!(if #position <= #running && #running <= #last { #halt })
            }
            _ => TokenStream::new(),
        }
    }
}
