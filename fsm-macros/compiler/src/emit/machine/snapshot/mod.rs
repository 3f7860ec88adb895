//! `#[fsm(serde)]`. The runtime knows the format; this describes the machine to it and moves values in and out.

mod events;
mod layout;
mod states;

use proc_macro2::TokenStream;
use syn::Attribute;

use super::{Emitter, only_if};
use crate::emit::record::{Direction, Value};
use crate::emit::shared::number;
use crate::model::Claim;
use crate::plan::Storage;
use crate::syntax::{ast, saving};

impl Emitter<'_> {
    pub(super) fn snapshot_impls(&self) -> TokenStream {
        self.shared.saveable(|saves| {
            only_if(saves, || {
                let states = self.chart.states.ids().flat_map(|state| self.state_values(state));
                let values: Vec<Value> =
                    states.chain(self.chart.saved_events().flat_map(|event| self.payload_values(event))).collect();
                let [write, read] =
                    [false, true].map(|is_loading| Direction::new(self.chart.header(), &values, is_loading));
                let items = [
                    self.slots_impl(),
                    self.serialize_impl(&write),
                    self.deserialize_impl(&read),
                    self.body_records(&write, &read),
                    self.state_records(&write, &read),
                    only_if(self.program.defers, || self.event_records(&write, &read)),
                    values.iter().map(|value| value.function_impls(&write, &read)).collect(),
                ];
                rust!(use _fsm::snapshot as _snapshot; #(#items)*)
            })
        })
    }

    pub(super) fn passed_to_state(&self, attributes: &[Attribute]) -> Vec<Attribute> {
        let passed = self.shared.passed(attributes, self.chart.states_derive_serde()).into_iter();
        passed.map(|own| if saving::is_serde(&own) { saving::without_default(&own) } else { own }).collect()
    }

    pub(super) fn passed_to_event(&self, variant: &syn::Variant) -> syn::Variant {
        let mut variant = variant.clone();
        let derived = self.chart.events_derive_serde();
        variant.attrs = self.shared.passed(&variant.attrs, derived);
        variant.fields.iter_mut().for_each(|field| field.attrs = self.shared.passed(&field.attrs, derived));
        variant
    }

    /// The arguments of `Saved` and `Loaded`.
    fn part_types(&self) -> TokenStream {
        let storage = &self.names.storage;
        let deferred = &self.names.deferred;
        let (event, queue) = match self.program.defers {
            true => (rust!(#deferred), self.chart.queues.deferred),
            false => (rust!(_snapshot::NoEvent), 0),
        };
        let depth = if self.chart.has_memory() { self.chart.revert_depth() } else { 0 };
        let bytes = self.set_bytes();
        let depth = number(depth);
        let queue = number(queue);
        rust!(Self, #storage, #event, #bytes, #depth, #queue)
    }

    fn serialize_impl(&self, write: &Direction) -> TokenStream {
        let is_unstarted = self.is_unstarted();
        let is_empty = self.is_empty();
        let types = self.part_types();
        let poisoned =
            only_if(self.program.can_poison, || rust!(if self.poisoned { _snapshot::Status::Poisoned } else));
        let lazy = self.lazy_fields().map(|field| self.member_name(field));
        let is_stopped_unstarted = rust!(#(self.fields.#lazy.is_none())||*);
        let stopped = only_if(
            !is_stopped_unstarted.is_empty(),
            || rust!(if #is_stopped_unstarted { _snapshot::Status::StoppedUnstarted } else),
        );
        let memory = if self.chart.has_memory() { rust!(self.memory) } else { rust!(_fsm::Memory::EMPTY) };
        let (deferred, position) = match self.program.defers {
            true => (rust!(self.deferred), self.event_position()),
            false => (rust!(_fsm::List::EMPTY), rust!(|event| match *event {})),
        };
        let blend = if self.program.has_blend { rust!(self.blend) } else { rust!(_fsm::None) };
        let body = rust! {
            let status = #poisoned if #is_unstarted {
                _snapshot::Status::Unstarted
            } else if !#is_empty {
                _snapshot::Status::Running
            } else #stopped {
                _snapshot::Status::Stopped
            };
            let saved = _snapshot::Saved::<#types> {
                status,
                machine: self,
                slots: &self.state,
                memory: &#memory,
                deferred: &#deferred,
                position: #position,
                blend: #blend,
            };
            _snapshot::Serialize::serialize(&saved, serializer)
        };
        write.serialize(&body)
    }

    fn deserialize_impl(&self, read: &Direction) -> TokenStream {
        let types = self.part_types();
        let can_poison = self.program.can_poison;
        let parts = [
            only_if(self.chart.has_memory(), || rust!(machine.memory = loaded.memory;)),
            only_if(self.program.defers, || rust!(machine.deferred = loaded.deferred;)),
            only_if(self.program.has_blend, || rust!(machine.blend = loaded.blend;)),
            only_if(can_poison, || rust!(machine.poisoned = loaded.status == _snapshot::Status::Poisoned;)),
        ];
        let lazy = self.start_lazy_fields();
        let asserts = self.check_asserts();
        let root = self.slot_in(&rust!(machine.state), Storage::ROOT_SLOT);
        let unstarted = self.unstarted(Storage::ROOT_SLOT);
        let checks = rust!(#lazy #asserts);
        let (complete, completed) = match checks.is_empty() {
            true => (rust!(), rust!()),
            false => (
                read.inherent(&rust! {
                    /// Finishes loading, with what needs the whole machine.
                    fn __load<_E: _snapshot::Error>(&mut self, status: _snapshot::Status) -> _fsm::Result<(), _E> {
                        #checks
                        _fsm::Ok(())
                    }
                }),
                rust!(machine.__load::<_D::Error>(loaded.status)?;),
            ),
        };
        let body = rust! {
            let loaded = _snapshot::Loaded::<#types>::new(deserializer, #can_poison, outer)?;
            let mut machine = loaded.machine;
            machine.state = loaded.slots;
            if loaded.status == _snapshot::Status::Unstarted {
                #root = #unstarted;
            }
            #(#parts)*
            #completed
            _fsm::Ok(machine)
        };
        let deserialize = read.deserialize(&body);
        rust!(#deserialize #complete)
    }

    /// An `assert never` was proved of the machine's own steps, so a snapshot must not be a way around it.
    fn check_asserts(&self) -> TokenStream {
        let check = |assert: &crate::model::Assert| {
            let (Claim::Never(condition), ast::Claim::Never(guard)) = (&assert.claim, &assert.syntax.claim) else {
                return None;
            };
            // An error says so already if it needs the context.
            self.chart.scope.context_of(condition).is_empty().then(|| {
                let holds = self.splicer().condition(condition);
                let text = guard.text();
                rust!(if status == _snapshot::Status::Running && #holds {
                    return _fsm::Err(_snapshot::forbidden(#text));
                })
            })
        };
        self.chart.asserts.iter().filter_map(check).collect()
    }
}
