//! The records of the deferred events' payloads.

use proc_macro2::TokenStream;

use super::super::Emitter;
use crate::emit::record::{Direction, IN_PAYLOAD, Value, needs_default, read_entries};
use crate::emit::shared::number;
use crate::model::EventId;
use crate::plan::{generated, local};

impl Emitter<'_> {
    pub(super) fn payload_values(&self, event: EventId) -> Vec<Value<'_>> {
        let earlier = self.chart.events.iter().take(event.0).map(|event| event.syntax.fields.len());
        let first = self.chart.scope.fields.len() + earlier.sum::<usize>();
        let values = self.chart.saved_payload(event).into_iter().enumerate().map(|(position, (field, saving))| Value {
            id: number(first + position),
            ty: &field.ty,
            needs_default: needs_default(&saving, false),
            is_nested: false,
            saving,
            variable: local(&format!("payload{position}")),
            owner: self.chart.events[event].name.clone(),
        });
        values.collect()
    }

    fn deferred_path(&self, event: EventId) -> TokenStream {
        let set = &self.names.deferred.name;
        let name = generated(&self.chart.events[event].syntax.ident);
        rust!(#set::#name)
    }

    /// A closure that gives the number of a deferred event's record.
    pub(super) fn event_position(&self) -> TokenStream {
        let paths = self.chart.saved_events().map(|event| self.deferred_path(event));
        let records = (0..).map(number);
        rust!(|event| match *event { #(#paths { .. } => #records,)* })
    }

    pub(super) fn event_records(&self, write: &Direction, read: &Direction) -> TokenStream {
        let deferred = &self.names.deferred;
        let mut writes = TokenStream::new();
        let mut reads = TokenStream::new();
        for (record, event) in self.chart.saved_events().enumerate() {
            let record = number(record);
            let path = self.deferred_path(event);
            let values = self.payload_values(event);
            let members = self.chart.events[event].syntax.fields.members();
            let variables = values.iter().map(|value| &value.variable);
            let whole = rust!(#path { #(#members: #variables),* });
            let written = values.iter().map(|value| value.write(&quote::ToTokens::to_token_stream(&value.variable)));
            writes.extend(rust!((#record, #whole) => { #(#written)* }));

            let entries = read_entries(&values.iter().filter_map(Value::entry).collect::<Vec<_>>(), &[]);
            let settled = values.iter().map(|value| value.bind(Err(IN_PAYLOAD)));
            reads.extend(rust!(#record => { #entries #(#settled)* *part = _fsm::Some(#whole); }));
        }
        let write = write.write(&rust!(#deferred), &writes);
        let read = read.read(&rust!(_fsm::Option<#deferred>), &reads);
        rust!(#write #read)
    }
}
