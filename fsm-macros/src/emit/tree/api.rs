//! A tree's public methods and traits.

use proc_macro2::TokenStream;
use quote::ToTokens;

use super::Emitter;
use crate::emit::shared::{Access, Names, Storage, doc, generated, local, number, span_of_use};
use crate::model::tree::{Kind, NodeId};
use crate::model::{FieldId, ROOT, Start};
use crate::syntax::text_of;

const METHODS: [&str; 6] = ["new", "unstarted", "start", "update", "stop", "is_running"];

impl Emitter<'_, '_> {
    pub fn api(&self) -> TokenStream {
        let header = self.tree.scope.header;
        let (visibility, context, time) = (&header.visibility, &self.shared.context, self.shared.time());
        let (generics, parameters, packed) = (self.context_generics(), context.parameters(), context.packed());
        let (running, idle, stop) = (self.running(ROOT), self.position(ROOT), self.halt(0, &self.position(ROOT)));

        let fill = self.fill(self.own_fields());
        let (start, start_method) = (!fill.is_empty())
            .then(|| {
                let (name, about) = (&self.names.start, doc("Computes the starting values that are missing."));
                let head = self.private_method(name, &TokenStream::new());
                (rust!(self.#name(_context);), rust!(#about #head { #fill }))
            })
            .unzip();
        let frame = self.plan.nodes[ROOT].takes_frame.then(|| rust!(let frame = &mut _fsm::Frame::new(dt);));
        let (cooldowns, uses, tick) = (self.cooldowns(), self.end_frames(), self.tick(ROOT));
        let (before, after) = self.note_pace().unzip();
        let pace = &self.names.pace;
        let rest = self.has_timed_nodes().then(|| rust!(self.#pace = _fsm::Pace::NEW;));
        let (constructors, accessors) = (self.constructors(), self.accessors());
        rust! {
            #constructors

            /// Gives the fields their starting values, if they have none yet. `update` does so too.
            #[inline]
            #visibility fn start #generics(&mut self, #parameters) {
                let _context = #packed;
                #start
            }

            /// Runs one frame that lasts `dt`. A tree that has finished starts afresh.
            #[inline]
            #visibility fn update #generics(&mut self, #parameters dt: #time) -> _fsm::Status {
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
            quote::quote_spanned!(span_of_use(ty)=> _fsm::Used::<#ty>::end_frame(&mut self.#slot, dt);)
        };
        self.uses().map(end).collect()
    }

    fn cooldowns(&self) -> TokenStream {
        let cooldowns = self.tree.nodes.entries().filter(|(_, node)| matches!(node.kind, Kind::Cooldown(_)));
        let slots = cooldowns.map(|(id, _)| &self.names.slots[id]);
        rust!(#(self.#slots.cool(dt);)*)
    }

    fn constructors(&self) -> TokenStream {
        let visibility = &self.tree.scope.header.visibility;
        let required = self.required_fields().map(|id| self.tree.scope.fields[id].syntax);
        let (names, types): (Vec<_>, Vec<_>) = required.map(|field| (generated(&field.name), &field.ty)).unzip();
        let (members, values): (Vec<_>, Vec<_>) =
            self.members().into_iter().map(|own| (own.name, own.unstarted)).unzip();
        let same_ticks = self.uses().filter_map(|(_, ty)| self.shared.same_tick(ty));

        let needs_context = self.tree.scope.needs_context();
        let (fill, prepare) = (self.fill(self.own_fields().filter(|&id| !needs_context[id])), &self.names.prepare);
        let prepared = (!fill.is_empty()).then(|| {
            rust! {
                /// Computes the starting values that need no context.
                #[inline]
                fn #prepare(mut self) -> Self { #fill self }
            }
        });
        let (constness, prepare) =
            if fill.is_empty() { (rust!(const), rust!()) } else { (rust!(), rust!(.#prepare())) };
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
        let visibility = &self.tree.scope.header.visibility;
        let names = Names::without(METHODS.map(str::to_owned));
        let accessors = self.own_fields().map(|id| {
            let (field, text) = (self.tree.scope.fields[id].syntax, &self.tree.scope.fields[id].name);
            let [read, write] = names.accessors(&field.name);
            let accessor = |name, access, borrow| {
                let (about, docs, ty) =
                    (doc(format_args!("The field `{text}`.\n")), field.attributes.docs(), &field.ty);
                let bind = self.bind(&[(id, local("field"))], access);
                rust!(#about #(#docs)* #[inline] #visibility fn #name(#borrow self) -> #borrow #ty { #bind field })
            };
            [accessor(read, Access::Read, rust!(&)), accessor(write, Access::Write, rust!(&mut))]
        });
        accessors.flatten().collect()
    }

    pub fn traits(&self) -> TokenStream {
        let default = self.required_fields().next().is_none().then(|| {
            self.implementation(
                Some(rust!(Default)),
                &rust!(
                    #[inline]
                    fn default() -> Self {
                        Self::new()
                    }
                ),
            )
        });
        let (tick, cooldowns) = (self.shared.tick_nanos(), self.cooldowns());
        let uses = self.end_frames();
        let rest = rust!(#cooldowns #uses);
        let rest = (!rest.is_empty()).then(|| rust!(#[inline] fn rest(&mut self, dt: impl _fsm::Time) { #rest }));
        let (parameters, deadline) = (number(self.tree.scope.header.context.len()), self.deadline());
        let nested = rust! {
            type Update = _fsm::Status;
            type Parameters = [(); #parameters];
            const TICK_NANOS: ::core::primitive::u64 = #tick;
            #[inline]
            fn status(&self, update: _fsm::Status) -> _fsm::Status { update }
            #[inline]
            fn has_finished(&self) -> _fsm::bool { false }
            #[inline]
            fn deadline(&self) -> _fsm::Option<_fsm::Span> { #deadline }
            #rest
        };
        let rows = self.tree.nodes.ids().map(|id| self.row(id));
        let running = self.names.tracks.iter().map(|track| &track.running);
        let charted = rust! {
            fn chart() -> &'static _fsm::Chart {
                const { &_fsm::Chart::new(#tick, &[#(#rows),*], &[]) }
            }

            fn active(&self) -> impl _fsm::Iterator<Item = _fsm::usize> {
                _fsm::active_nodes(<Self as _fsm::Charted>::chart(), [#(self.#running as _fsm::usize),*])
            }
        };
        let nested = self.implementation(Some(rust!(Nested)), &nested);
        let charted = self.implementation(Some(rust!(Charted)), &charted);
        let format = self.shared.format_impl(&self.tree.scope.header.generics, &TokenStream::new());
        rust!(#default #nested #charted #format)
    }

    /// A node as the runtime's `StateInfo` reads it.
    fn row(&self, id: NodeId) -> String {
        let node = &self.tree.nodes[id];
        let parent = node.parent.map(|parent| parent.0.to_string()).unwrap_or_default();
        let uses = if let Kind::Use { ty, .. } = node.kind { text_of(ty.to_token_stream()) } else { String::new() };
        let attributes = if id == ROOT { &self.tree.scope.header.attributes } else { &node.syntax.attributes };
        let row = format!("{}\tnode\t{parent}\t{}\t{uses}\t{}", node.text(), node.last.0, attributes.doc());
        row.trim_end_matches('\t').to_owned()
    }
}
