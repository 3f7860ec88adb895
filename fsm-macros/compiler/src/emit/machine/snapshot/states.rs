//! The records of the states and of the machine's own body: fields, timers, and which `use`s have been reported done.

use proc_macro2::{Ident, TokenStream};

use super::super::layout::Member;
use super::super::{Emitter, only_if};
use crate::emit::record::{Direction, Entry, NO_START, Value, needs_default, read_entries};
use crate::emit::shared::{Splicer, number};
use crate::model::{FieldId, ROOT, Start, StateId};
use crate::plan::local;
use crate::syntax::name_of;

impl Emitter<'_> {
    fn field_value(&self, id: FieldId) -> Value<'_> {
        let field = &self.chart.scope.fields[id];
        let saving = self.chart.saved_field(id);
        Value {
            id: number(id.0),
            ty: &field.syntax.ty,
            needs_default: needs_default(&saving, self.start_on_load(id, &[]).is_ok()),
            is_nested: matches!(field.start, Start::Nested),
            saving,
            variable: self.names.values[id].clone(),
            owner: name_of(&self.chart.states[field.owner].name),
        }
    }

    pub(super) fn state_values(&self, state: StateId) -> impl Iterator<Item = Value<'_>> {
        self.chart.states[state].fields.iter().map(|&field| self.field_value(field))
    }

    /// A field's starting value, or why loading cannot compute it.
    fn start_on_load(&self, id: FieldId, owned: &[(FieldId, Ident)]) -> Result<TokenStream, &'static str> {
        let fields = &self.chart.scope.fields;
        match &fields[id].start {
            Start::Missing => Err(NO_START),
            Start::Value(code) if !code.context.is_empty() => Err("whose starting value needs the context"),
            Start::Value(code) if code.fields.iter().any(|&other| fields[other].owner != fields[id].owner) => {
                Err("whose starting value needs a field from outside its state")
            }
            _ => Ok(Splicer { owned, ..self.splicer() }.starting_value(id)),
        }
    }

    /// Statements that give a value to each field of a started machine that start-up would have computed.
    pub(super) fn start_lazy_fields(&self) -> TokenStream {
        let start = |field| {
            let member = self.member_name(field);
            let value = self.field_value(field);
            let value = value.fallback(self.start_on_load(field, &[]));
            rust!(if status.has_started() && self.fields.#member.is_none() { self.fields.#member = _fsm::Some(#value); })
        };
        self.lazy_fields().map(start).collect()
    }

    pub(super) fn body_records(&self, write: &Direction, read: &Direction) -> TokenStream {
        let members = self.members(ROOT).into_iter().map(|member| member.name);
        let written = self.write_record(ROOT);
        let built = self.read_record(ROOT, &self.machine_members(), &rust!(Self));
        let write = write.write(&rust!(Self), &rust!((0, Self { #(#members,)* .. }) => { #written }));
        let read = read.read(&rust!(_fsm::Option<Self>), &rust!(0 => *part = _fsm::Some(#built),));
        rust!(#write #read)
    }

    pub(super) fn state_records(&self, write: &Direction, read: &Direction) -> TokenStream {
        let storage = &self.names.storage;
        let mut writes = TokenStream::new();
        let mut reads = TokenStream::new();
        for state in self.chart.descendants(ROOT).filter(|&state| self.plan.storage.places[state].is_stored) {
            let record = number(state.0);
            let slot = self.slot_of(state);
            let members = self.members(state);
            let ty = &self.names.slots[slot].ty.name;
            let variant = &self.names.states[state].variant;
            let built = self.read_record(state, &members, &rust!(#ty::#variant));
            let names = members.iter().map(|member| &member.name);
            let written = self.write_record(state);
            let whole = &storage.name;
            let member = &self.names.slots[slot].member;
            let (place, pattern) = match (self.has_many_slots(), rust!(#ty::#variant { #(#names),* })) {
                (true, pattern) => (rust!(part.#member), rust!(#whole { #member: #pattern, .. })),
                (false, pattern) => (rust!(*part), pattern),
            };
            reads.extend(rust!(#record => #place = #built,));
            writes.extend(only_if(!written.is_empty(), || rust!((#record, #pattern) => { #written })));
        }
        let write = write.write(&rust!(#storage), &writes);
        let read = read.read(&rust!(#storage), &reads);
        rust!(#write #read)
    }

    /// For each `use` that a `done` rule waits for, its keys.
    fn done_keys(&self, state: StateId) -> impl Iterator<Item = Vec<String>> {
        let keys = |field| self.chart.saved_field(field).names.iter().map(|name| format!("done {name}")).collect();
        self.program.awaited(state).map(keys)
    }

    /// Statements that write a state's entries. They expect a reference to each of its members.
    fn write_record(&self, state: StateId) -> TokenStream {
        let fields = self.chart.states[state].fields.iter().map(|&field| {
            let value = self.field_value(field);
            let member = self.member_name(field);
            if !self.is_lazy(field) {
                return value.write(&rust!(&fields.#member));
            }
            let written = value.write(&rust!(value));
            rust!(if let _fsm::Some(value) = &fields.#member { #written })
        });
        let array = |member: TokenStream| {
            move |(place, names): (usize, Vec<String>)| {
                let place = number(place);
                let key = &names[0];
                rust!(entries.entry(#key, &#member[#place])?;)
            }
        };
        let timers = self.chart.timer_keys(state).into_iter();
        let timers = timers.enumerate().map(array(rust!(timers)));
        let done = self.done_keys(state).enumerate().map(array(rust!(reported)));
        fields.chain(timers).chain(done).collect()
    }

    /// An expression that reads a state's entries, and builds the struct or variant at `path` from its `members`.
    fn read_record(&self, state: StateId, members: &[Member], path: &TokenStream) -> TokenStream {
        let mut entries: Vec<Entry> = self.state_values(state).filter_map(|value| value.entry()).collect();
        let timers = self.chart.timer_keys(state);
        let mut resumed = only_if(!timers.is_empty(), || rust!(stored_timers.resume(&mut timers);));
        for (place, names) in self.done_keys(state).enumerate() {
            let variable = local(&format!("done{place}"));
            let place = number(place);
            resumed.extend(rust!(reported[#place] = #variable.unwrap_or(false);));
            entries.push(Entry { names, variable, read: rust!(value::<_fsm::bool>) });
        }
        let mut owned = Vec::new();
        let mut fields = TokenStream::new();
        for &field in &self.chart.states[state].fields {
            let value = self.field_value(field);
            let variable = &value.variable;
            let found = value.found();
            let missing = value.note_missing(true).map(|note| rust!(if #variable.is_none() { #note }));
            fields.extend(match self.is_lazy(field) {
                true => rust!(#missing let #variable = #found;),
                false => value.bind(self.start_on_load(field, &owned)),
            });
            owned.push((field, value.variable));
        }
        let (names, values): (Vec<_>, Vec<_>) = members.iter().map(|member| (&member.name, &member.value)).unzip();
        let read = read_entries(&entries, &timers);
        rust!({ #read #fields #(let mut #names = #values;)* #resumed #path { #(#names),* } })
    }
}
