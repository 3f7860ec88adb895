//! The names of a machine's types, slots and public methods.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Generics;

use super::{Namespace, accessor_names, generated, snake};
use crate::check::{Handle, Input};
use crate::lower::Program;
use crate::model::{Chart, EventId, FieldId, List, ROOT, Signal, SlotId, StateId};
use crate::plan::{Storage, narrowed, with_self_as};
use crate::syntax::name_of;

/// The methods that a machine may have, whose names a field's accessor cannot take.
#[rustfmt::skip]
const API: [&str; 25] = [
    "new", "unstarted", "send", "send_with", "update", "update_with", "start", "start_with", "stop", "stop_with",
    "goto", "goto_with", "revert", "revert_with", "can", "can_with", "state", "states", "is", "is_done",
    "next_deadline", "previous", "blend", "is_poisoned", "typed",
];

pub struct MachineNames {
    pub state: Ident,
    pub group: Ident,
    pub event: TypeName,
    pub deferred: TypeName,
    /// All the slots together. With only one, this is its enum.
    pub storage: TypeName,
    pub slots: List<SlotId, SlotName>,
    pub states: List<StateId, StateName>,
    /// The methods that read and write each of the machine's own fields.
    pub accessors: Vec<(FieldId, [Ident; 2])>,
    /// The variable that holds a field's value until its state is entered.
    pub values: List<FieldId, Ident>,
    pub signals: BTreeMap<Signal, Ident>,
    /// The root slot's variant before start-up.
    pub unstarted: Ident,
    /// The root slot's variant after `stop`.
    pub stopped: Ident,
    /// Any other slot's variant while it is not active.
    pub vacant: Ident,
}

/// A generated type, with those of the machine's generic parameters that it uses.
#[derive(Clone)]
pub struct TypeName {
    pub name: Ident,
    pub generics: Generics,
}

pub struct SlotName {
    pub ty: TypeName,
    pub member: Ident,
}

pub struct StateName {
    pub variant: Ident,
    /// No two states have the same.
    pub snake: String,
    /// The struct of its fields, if it has any.
    pub fields: Option<TypeName>,
    /// The methods that read and write that.
    pub accessors: Option<[Ident; 2]>,
}

/// What the `typestate` option adds.
pub struct TypedNames {
    /// The handle's struct.
    pub handle: Ident,
    /// The module of the types that stand for the leaves.
    pub module: Ident,
    /// The handle's type parameter for its state.
    pub parameter: Ident,
    pub methods: List<EventId, Ident>,
    /// The enum for each call that can end in several leaves. `None` stands for start-up.
    pub endings: BTreeMap<Option<(StateId, Input)>, Ident>,
}

impl ToTokens for TypeName {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.name.to_tokens(tokens);
        self.generics.split_for_impl().1.to_tokens(tokens);
    }
}

impl MachineNames {
    pub fn new(program: &Program, storage: &Storage, types: &mut Namespace) -> Self {
        let chart = program.chart;
        let mut type_name = |prefix: &str, suffix: &str| types.type_name(prefix, &chart.header().name, suffix);
        let mut snakes = Namespace::default();
        let mut methods = Namespace::without(API.map(str::to_owned));
        let states = chart.states.map(|id, state| {
            let plain = if id == ROOT { "machine".to_owned() } else { snake(&state.name) };
            let fields = (!state.fields.is_empty()).then(|| match id {
                ROOT => type_name("_", "Fields"),
                _ => type_name("", &format!("{}Fields", name_of(&state.name))),
            });
            let has_accessors = id != ROOT && fields.is_some();
            StateName {
                variant: generated(&state.name),
                snake: snakes.fresh(&plain).to_string(),
                fields: fields.map(|name| holding(chart, name, [id])),
                accessors: has_accessors
                    .then(|| accessor_names(&format!("as_{plain}")).map(|name| methods.fresh(&name))),
            }
        });
        let mut members = Namespace::default();
        let slots = storage.slots.map(|_, slot| {
            // A region that holds data has one slot for itself and another for its children.
            let kind = if slot.top == slot.parent { "Slot" } else { "Region" };
            // The state comes last, or `Monster`'s slot for `Combat` would have the name of `MonsterCombat`'s own.
            let of =
                if slot.top == ROOT { String::new() } else { format!("Of{}", name_of(&chart.states[slot.top].name)) };
            let ty = holding(chart, type_name("_", &format!("{kind}{of}")), slot.variants.iter().copied());
            SlotName { ty, member: members.fresh(&states[slot.top].snake) }
        });
        let storage = match slots.iter().as_slice() {
            [only] => only.ty.clone(),
            _ => holding(chart, type_name("_", "Slots"), chart.descendants(ROOT)),
        };
        let mut values = Namespace::default();
        let mut signals = Namespace::default();
        let mut variants = Namespace::without(chart.states.iter().map(|state| name_of(&state.name)));
        let accessors = |&id: &FieldId| (id, methods.accessors(&chart.scope.fields[id].syntax.name));
        Self {
            state: type_name("", "State"),
            group: type_name("", "Group"),
            event: events_type(chart, type_name("", "Event"), |_| true),
            deferred: events_type(chart, type_name("_", "Deferred"), |event| program.defers && chart.can_defer(event)),
            accessors: chart.states[ROOT].fields.iter().map(accessors).collect(),
            values: chart.scope.fields.map(|_, field| values.fresh(&format!("new_{}", field.name))),
            signals: program.signals.iter().map(|&own| (own, signals.fresh(&signal_name(chart, own)))).collect(),
            unstarted: variants.fresh("Unstarted"),
            stopped: variants.fresh("Stopped"),
            vacant: variants.fresh("Vacant"),
            storage,
            slots,
            states,
        }
    }
}

impl TypedNames {
    pub fn new(chart: &Chart, handle: &Handle, names: &MachineNames, types: &mut Namespace) -> Self {
        let header = chart.header();
        let of_states = names.states.iter().flat_map(|state| &state.accessors);
        let accessors = of_states.chain(names.accessors.iter().map(|(_, pair)| pair)).flatten();
        let own = ["machine", "into_machine", "state", "update"].map(str::to_owned);
        let mut methods = Namespace::without(accessors.map(ToString::to_string).chain(own));
        let mut type_name = |suffix: &str| types.type_name("", &header.name, suffix);
        let name = type_name("Typed");
        let mut endings = BTreeMap::from_iter((handle.starts.len() != 1).then(|| (None, type_name("OnStart"))));
        for (leaf, calls) in &handle.states {
            for call in calls.iter().filter(|call| call.ends.len() != 1) {
                let cause = if let Input::Send(event) = call.input { &chart.events[event].name } else { "Update" };
                let name = type_name(&format!("{}On{cause}", name_of(&chart.states[*leaf].name)));
                endings.insert(Some((*leaf, call.input)), name);
            }
        }
        let parameters = header.generics.type_params().map(|own| own.ident.to_string());
        Self {
            handle: name,
            module: Ident::new(&format!("{}_state", snake(&header.name)), Span::call_site()),
            parameter: Namespace::without(parameters).fresh("_State"),
            methods: chart.events.map(|_, event| {
                let wanted = snake(&event.syntax.ident);
                methods.fresh(&if methods.is_taken(&wanted) { format!("{wanted}_event") } else { wanted })
            }),
            endings,
        }
    }
}

/// A type that holds the fields of these states.
fn holding(chart: &Chart, name: Ident, states: impl IntoIterator<Item = StateId>) -> TypeName {
    let generics = &chart.header().generics;
    let fields = states.into_iter().flat_map(|state| &chart.states[state].fields);
    let types = fields.map(|&field| &chart.scope.fields[field].syntax.ty);
    TypeName { name, generics: narrowed(generics, || with_self_as(&quote!(#generics), quote!(#(#types)*))) }
}

fn events_type(chart: &Chart, name: Ident, holds: impl Fn(EventId) -> bool) -> TypeName {
    let mut generics = chart.header().generics.clone();
    if let Some(events) = &chart.syntax.outer.events {
        generics.params = events.generics.params.iter().cloned().chain(generics.params).collect();
    }
    let payloads = chart.events.entries().filter(|&(id, _)| holds(id)).flat_map(|(_, event)| &event.syntax.fields);
    let types = payloads.map(|field| &field.ty);
    let all = chart.events.iter().flat_map(|event| &event.syntax.fields).map(|field| &field.ty);
    // `Self` is the enum of all events, and so uses all that they do.
    TypeName { name, generics: narrowed(&generics, || with_self_as(&quote!(#(#all)*), quote!(#(#types)*))) }
}

/// `ChaseDone`, `AwakeHuntFailed`.
fn signal_name(chart: &Chart, signal: Signal) -> String {
    let (field, ending) = match signal {
        Signal::Done(_) => (None, "Done"),
        Signal::Finished(field) => (Some(field), "Finished"),
        Signal::Failed(field) => (Some(field), "Failed"),
    };
    let field = field.map(|field| chart.scope.fields[field].name.to_upper_camel_case()).unwrap_or_default();
    format!("{}{field}{ending}", name_of(&chart.states[chart.owner_of(signal)].name))
}
