//! A tree's public methods and traits.

use proc_macro2::TokenStream;

use super::Emitter;
use crate::describe::node_row;
use crate::emit::shared::{Access, Storage, doc, number, span_of_use};
use crate::model::tree::{Kind, NodeId};
use crate::model::{FieldId, ROOT, Start};
use crate::plan::{TreeNames, generated, local};

impl Emitter<'_> {
    pub fn api(&self) -> TokenStream {
        let visibility = &self.tree.scope.header.visibility;
        let context = &self.shared.plan.context;
        let [generics, parameters, packed] = [context.generics(None), context.parameters(), context.packed()];
        let time = self.shared.time();
        let TreeNames { start, pace, .. } = self.names;
        let fill = self.fill(self.own_fields());
        let start_method = (!fill.is_empty()).then(|| {
            let about = doc("Computes the starting values that are missing.");
            let head = self.private_method(start, &TokenStream::new());
            rust!(#about #head { #fill })
        });
        let start = start_method.as_ref().map(|_| rust!(self.#start(_context);));
        let frame = self.plan.nodes[ROOT].takes_frame.then(|| rust!(let frame = &mut _fsm::Frame::new(elapsed);));
        let [cooldowns, tick, uses] = [self.cooldowns(), self.tick(ROOT), self.end_frames()];
        let (before, after) = self.note_pace().unzip();
        let running = self.running(ROOT);
        let idle = self.position(ROOT);
        let stop = self.halt(0, &idle);
        let rest = self.has_timed_nodes().then(|| rust!(self.#pace = _fsm::Pace::NEW;));
        let [constructors, accessors] = [self.constructors(), self.accessors()];
        rust! {
            #constructors

            /// Gives the fields their starting values, if they have none yet. `update` does so too.
            #[inline]
            #visibility fn start #generics(&mut self, #parameters) {
                let _context = #packed;
                #start
            }

            /// Runs one frame. A tree that has finished starts afresh.
            #[inline]
            #visibility fn update #generics(&mut self, #parameters elapsed: #time) -> _fsm::Status {
                let _context = #packed;
                #start #cooldowns #frame #before
                let status = #tick;
                #after #uses
                status
            }

            /// Halts whatever is running, so that the next update starts afresh.
            #[inline]
            #visibility fn stop #generics(&mut self, #parameters) {
                let _context = #packed;
                #stop #rest
            }

            /// Whether the last update gave `Running`, and the tree has not been stopped since.
            #[inline]
            #visibility fn is_running(&self) -> _fsm::bool {
                #running != #idle
            }

            #accessors #start_method
        }
    }

    fn own_fields(&self) -> impl Iterator<Item = FieldId> {
        self.tree.nodes[ROOT].fields.iter().copied()
    }

    fn required_fields(&self) -> impl Iterator<Item = FieldId> {
        self.own_fields().filter(|&id| matches!(self.tree.scope.fields[id].start, Start::Missing))
    }

    fn uses(&self) -> impl Iterator<Item = (NodeId, &syn::Type)> {
        self.tree.nodes.entries().filter_map(|(id, node)| match node.kind {
            Kind::Use { ty, .. } => Some((id, ty)),
            _ => None,
        })
    }

    fn end_frames(&self) -> TokenStream {
        let end = |(id, ty)| {
            let slot = &self.names.slots[id];
            quote::quote_spanned!(span_of_use(ty)=> _fsm::Used::<#ty>::end_frame(&mut self.#slot, elapsed);)
        };
        self.uses().map(end).collect()
    }

    fn cooldowns(&self) -> TokenStream {
        let cooldowns = self.tree.nodes.entries().filter(|(_, node)| matches!(node.kind, Kind::Cooldown(_)));
        let slots = cooldowns.map(|(id, _)| &self.names.slots[id]);
        rust!(#(self.#slots.cool(elapsed);)*)
    }

    fn constructors(&self) -> TokenStream {
        let visibility = &self.tree.scope.header.visibility;
        let required = self.required_fields().map(|id| self.tree.scope.fields[id].syntax);
        let (names, types): (Vec<_>, Vec<_>) = required.map(|field| (generated(&field.name), &field.ty)).unzip();
        let (members, values): (Vec<_>, Vec<_>) =
            self.members().into_iter().map(|own| (own.name, own.unstarted)).unzip();
        let same_ticks = self.uses().filter_map(|(_, ty)| self.shared.same_tick(ty));

        let needs_context = self.tree.scope.needs_context();
        let fill = self.fill(self.own_fields().filter(|&id| !needs_context[id]));
        let prepare = &self.names.prepare;
        let prepared = (!fill.is_empty()).then(|| {
            rust! {
                /// Computes the starting values that need no context.
                #[inline]
                fn #prepare(mut self) -> Self { #fill self }
            }
        });
        let constness = fill.is_empty().then(|| rust!(const));
        let prepare = prepared.as_ref().map(|_| rust!(.#prepare()));
        rust! {
            /// A tree in which nothing is running yet.
            #[inline]
            #visibility #constness fn new(#(#names: #types),*) -> Self {
                Self::unstarted(#(#names),*) #prepare
            }

            /// The same as a constant. Starting values that take code to compute wait for the first update.
            #[inline]
            #visibility const fn unstarted(#(#names: #types),*) -> Self {
                #(#same_ticks)*
                Self { #(#members: #values),* }
            }

            #prepared
        }
    }

    fn accessors(&self) -> TokenStream {
        let accessors = self.names.accessors.iter().map(|(id, pair)| {
            let field = &self.tree.scope.fields[*id];
            let ty = &field.syntax.ty;
            self.shared.accessors(&crate::describe::field_doc(field), pair, &|name, borrow: Access| {
                let bind = self.bind(&[(*id, local("field"))], borrow, &TokenStream::new());
                rust!(#name(#borrow self) -> #borrow #ty { #bind field })
            })
        });
        accessors.collect()
    }

    pub fn traits(&self) -> TokenStream {
        let default = rust!(
            fn default() -> Self {
                Self::new()
            }
        );
        let default =
            self.required_fields().next().is_none().then(|| self.shared.implement(&rust!(_fsm::Default for), &default));
        let tick = self.shared.tick_nanos();
        let rest = TokenStream::from_iter([self.cooldowns(), self.end_frames()]);
        let rest = (!rest.is_empty()).then(|| rust!(#[inline] fn rest(&mut self, elapsed: impl _fsm::Time) { #rest }));
        let parameters = number(self.tree.scope.header.context.len());
        let deadline = self.deadline();
        let nested = rust! {
            type Update = _fsm::Status;
            type Parameters = [(); #parameters];
            const TICK_NANOS: ::core::primitive::u64 = #tick;
            #[inline]
            fn status(&self, update: _fsm::Status) -> _fsm::Status { update }
            #[inline]
            fn has_finished(&self) -> _fsm::bool { false }
            #[inline]
            fn deadline(&self) -> _fsm::Option<_fsm::Interval> { #deadline }
            #rest
        };
        let rows = self.tree.nodes.ids().map(|id| node_row(self.tree, id));
        let running = self.names.tracks.iter().map(|track| &track.running);
        let charted = rust! {
            fn chart() -> &'static _fsm::Chart {
                const { &_fsm::Chart::new(#tick, &[#(#rows),*], &[]) }
            }

            fn active(&self) -> impl _fsm::Iterator<Item = _fsm::usize> {
                _fsm::active_nodes(<Self as _fsm::Charted>::chart(), [#(self.#running as _fsm::usize),*])
            }
        };
        let nested = self.shared.implement(&rust!(_fsm::Nested for), &nested);
        let charted = self.shared.implement(&rust!(_fsm::Charted for), &charted);
        let format = self.shared.format_impl(&self.tree.scope.header.generics, &TokenStream::new());
        rust!(#default #nested #charted #format)
    }
}
