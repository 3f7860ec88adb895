//! The names of a machine's types, slots and rules.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, TokenStream};
use quote::ToTokens;
use syn::Generics;

use super::Emitter;
use crate::emit::shared::{Names, Shared, generated, narrowed, snake, with_self_as};
use crate::model::{Chart, FieldId, List, ROOT, Rule, RuleId, Signal, SlotId, StateId, Trigger};
use crate::plan::Plan;
use crate::syntax::name_of;

pub struct Naming {
    pub state: Ident,
    pub group: Ident,
    pub event: TypeName,
    pub deferred: TypeName,
    /// All the slots together. With only one, this is its enum.
    pub storage: TypeName,
    pub slots: List<SlotId, SlotName>,
    pub states: List<StateId, StateName>,
    /// The variable that holds a field's value until its state is entered.
    pub values: List<FieldId, Ident>,
    pub rules: List<RuleId, Ident>,
    signals: BTreeMap<Signal, Ident>,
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
    pub snake: String,
    /// The struct of its fields, if it has any.
    pub fields: Option<TypeName>,
}

impl ToTokens for TypeName {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        self.name.to_tokens(tokens);
        self.generics.split_for_impl().1.to_tokens(tokens);
    }
}

impl Naming {
    pub fn new(plan: &Plan, shared: &Shared) -> Self {
        let (chart, slots) = (plan.chart, &plan.storage.slots);
        let machine = &chart.header().generics;
        let holding = |name, states: &mut dyn Iterator<Item = StateId>| {
            let fields = states.flat_map(|state| &chart.states[state].fields);
            let types = fields.map(|&field| &chart.scope.fields[field].syntax.ty);
            TypeName { name, generics: narrowed(machine, || with_self_as(&rust!(#machine), rust!(#(#types)*))) }
        };
        let states = chart.states.map(|id, state| StateName {
            variant: generated(&state.name),
            snake: if id == ROOT { "machine".to_owned() } else { snake(&state.name) },
            fields: (!state.fields.is_empty()).then(|| {
                let name = match id {
                    ROOT => shared.type_name("_", "Fields"),
                    _ => shared.type_name("", &format!("{}Fields", name_of(&state.name))),
                };
                holding(name, &mut std::iter::once(id))
            }),
        });
        let members = Names::default();
        let slots = slots.map(|_, slot| {
            // A region that holds data has one slot for itself and another for its children.
            let (top, kind) = (&chart.states[slot.top].name, if slot.top == slot.parent { "Slot" } else { "Region" });
            // The state comes last, or `Monster`'s slot for `Combat` would have the name of `MonsterCombat`'s own.
            let suffix = if slot.top == ROOT { kind.to_owned() } else { format!("{kind}Of{}", name_of(top)) };
            let ty = holding(shared.type_name("_", &suffix), &mut slot.variants.iter().copied());
            SlotName { ty, member: members.fresh(&states[slot.top].snake) }
        });
        let storage = match slots.iter().as_slice() {
            [only] => only.ty.clone(),
            _ => holding(shared.type_name("_", "Slots"), &mut chart.descendants(ROOT)),
        };
        let (values, signals, rules) = (Names::default(), Names::default(), Names::without(["Together".to_owned()]));
        let variants = Names::without(chart.states.iter().map(|state| name_of(&state.name)));
        Self {
            state: shared.type_name("", "State"),
            group: shared.type_name("", "Group"),
            event: events_type(chart, shared.type_name("", "Event"), |_| true),
            deferred: events_type(chart, shared.type_name("_", "Deferred"), |event| chart.can_defer(event)),
            values: (chart.scope.fields)
                .map(|_, field| values.fresh(&format!("new_{}_{}", states[field.owner].snake, field.name))),
            rules: chart.rules.map(|_, rule| rules.fresh(&rule_name(chart, rule))),
            signals: plan.signals.iter().map(|&signal| (signal, signals.fresh(&signal_name(chart, signal)))).collect(),
            unstarted: variants.fresh("Unstarted"),
            stopped: variants.fresh("Stopped"),
            vacant: variants.fresh("Vacant"),
            storage,
            slots,
            states,
        }
    }
}

fn events_type(chart: &Chart, name: Ident, holds: impl Fn(crate::model::EventId) -> bool) -> TypeName {
    let mut generics = chart.header().generics.clone();
    if let Some(events) = &chart.syntax.outer.events {
        generics.params = events.generics.params.iter().cloned().chain(generics.params).collect();
    }
    let payloads = chart.events.entries().filter(|&(id, _)| holds(id)).flat_map(|(_, event)| &event.syntax.fields);
    let types = payloads.map(|field| &field.ty);
    let all = chart.events.iter().flat_map(|event| &event.syntax.fields).map(|field| &field.ty);
    // `Self` is the enum of all events, and so uses all that they do.
    TypeName { name, generics: narrowed(&generics, || with_self_as(&rust!(#(#all)*), rust!(#(#types)*))) }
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

/// `ChaseOnHit`, `StunnedAfter`.
fn rule_name(chart: &Chart, rule: &Rule) -> String {
    let keyword = match rule.trigger {
        Trigger::On => "On",
        Trigger::Ignore => "Ignore",
        Trigger::Defer => "Defer",
        Trigger::When => "When",
        Trigger::After(_) => "After",
        Trigger::Every(_) => "Every",
        Trigger::Always => "Always",
        Trigger::Signal(Signal::Failed(_)) => "Failed",
        Trigger::Signal(_) => "Done",
    };
    let event = rule.events.first().map_or("", |event| event.map_or("Any", |event| &chart.events[event].name));
    format!("{}{keyword}{event}", name_of(&chart.states[rule.source].name))
}

impl Emitter<'_, '_> {
    /// `DoorState::Open` or `DoorGroup::Closed`, with `name` as its last token.
    pub(super) fn path_with(&self, state: StateId, name: &Ident) -> TokenStream {
        let set = if self.chart.is_leaf(state) { &self.names.state } else { &self.names.group };
        rust!(#set::#name)
    }

    pub(super) fn path(&self, state: StateId) -> TokenStream {
        self.path_with(state, &self.names.states[state].variant)
    }

    /// The state as a `Node`.
    pub(super) fn node(&self, state: StateId, path: &TokenStream) -> TokenStream {
        if self.chart.is_leaf(state) { rust!(_fsm::Leaf(#path)) } else { rust!(_fsm::Group(#path)) }
    }

    /// The type for `Machine::Group`.
    pub(super) fn group_type(&self, runtime: &TokenStream) -> TokenStream {
        let group = &self.names.group;
        if self.chart.groups().next().is_some() { rust!(#group) } else { rust!(#runtime::NoGroup) }
    }

    pub(super) fn snake(&self, state: StateId) -> &str {
        &self.names.states[state].snake
    }

    /// A state's name in a doc line.
    pub(super) fn quoted(&self, state: StateId) -> String {
        format!("`{}`", self.chart.states[state].name)
    }

    pub(super) fn rule_snake(&self, rule: RuleId) -> String {
        snake(&self.names.rules[rule])
    }

    pub(super) fn signal_name(&self, signal: Signal) -> &Ident {
        &self.names.signals[&signal]
    }
}
