//! The table of states, and the two operations on slots, from which the runtime checks a snapshot.

use std::collections::BTreeSet;

use proc_macro2::TokenStream;

use super::super::Emitter;
use crate::emit::shared::number;
use crate::model::{Kind, Precondition, ROOT, Route, Rule, StateId};
use crate::plan::Keeps;

impl Emitter<'_> {
    pub(super) fn slots_impl(&self) -> TokenStream {
        let storage = &self.names.storage;
        let slots = &self.plan.storage.slots;
        let (generics, _, bounds) = storage.generics.split_for_impl();
        let count = number(slots.len());
        let layout = self.layout();
        let vacant = self.vacant_storage();
        let bytes = number(self.chart.states.len().div_ceil(8));
        let held = slots.entries().map(|(id, slot)| {
            let patterns = slot.variants.iter().map(|&state| self.pattern(state));
            let place = self.slot_in(&rust!((*self)), id);
            let states = slot.variants.iter().map(|own| number(own.0));
            rust!(match #place { #(#patterns => #states,)* _ => 0 })
        });
        let exchanges = slots.ids().map(|id| {
            let own = self.slot_in(&rust!((*self)), id);
            let other = self.slot_in(&rust!((*other)), id);
            let position = number(id.0);
            rust!(#position => _snapshot::swap(&mut #own, &mut #other),)
        });
        rust! {
            #[automatically_derived]
            #[allow(unused_parens)]
            impl #generics _snapshot::Slots for #storage #bounds {
                type Held = [_fsm::u16; #count];
                type Bits = [_fsm::u8; #bytes];

                const LAYOUT: &'static _snapshot::Layout = &#layout;
                const NO_STATES: Self = #vacant;
                const NO_BITS: Self::Bits = [0; #bytes];

                fn held(&self) -> Self::Held {
                    [#(#held),*]
                }

                fn exchange(&mut self, other: &mut Self, slot: _fsm::usize) {
                    match slot { #(#exchanges)* _ => {} }
                }
            }
        }
    }

    fn layout(&self) -> TokenStream {
        let chart = self.chart;
        let rows = chart.states.ids().map(|state| self.layout_row(state));
        let events = chart.saved_events().map(|event| chart.saved_event(event).names);
        let events = events.map(|names| rust!(&[#(#names),*]));
        let reverting = chart.reverting.iter().map(|&state| {
            let routes = chart.rules_of(state).flat_map(|(_, rule)| Rule::routes(rule));
            let state = number(state.0);
            let domains = revert_domains(routes);
            rust!((#state, #domains))
        });
        let undo = optional(chart.remembers_all().then(|| revert_domains(chart.undo.iter())));
        let tick_nanos = self.shared.saved_tick_nanos();
        rust!(_snapshot::Layout {
            rows: &[#(#rows),*],
            events: &[#(#events),*],
            reverting: &[#(#reverting),*],
            undo: #undo,
            tick_nanos: #tick_nanos,
        })
    }

    fn layout_row(&self, id: StateId) -> TokenStream {
        let state = &self.chart.states[id];
        let place = &self.plan.storage.places[id];
        let saving = self.chart.saved_state(id);
        let parent = number(state.parent.unwrap_or(ROOT).0);
        let last = number(state.last.0);
        let slot = number(place.slot.0);
        let initial = optional(state.initial.filter(|_| state.kind == Kind::Group).map(|child| number(child.0)));
        let is_stored = place.is_stored;
        let is_retained = self.plan.storage.slots[place.slot].is_retained;
        let names = saving.names;
        let is_default = saving.has_default;
        let is_deep = state.has_deep_history;
        let keeps = match place.keeps {
            Keeps::Nothing => rust!(Nothing),
            Keeps::Children => rust!(Children),
            Keeps::Everything => rust!(Everything),
            Keeps::Shared => rust!(Shared { is_deep: #is_deep }),
        };
        rust!(_snapshot::Row {
            names: &[#(#names),*],
            parent: #parent,
            last: #last,
            initial: #initial,
            slot: #slot,
            is_stored: #is_stored,
            is_retained: #is_retained,
            is_default: #is_default,
            keeps: _snapshot::Keeps::#keeps,
        })
    }
}

fn revert_domains<'r>(routes: impl Iterator<Item = &'r Route>) -> TokenStream {
    let domains: BTreeSet<StateId> =
        routes.filter(|route| route.precondition == Precondition::Revert).map(|route| route.domain).collect();
    let domains = domains.into_iter().map(|domain| number(domain.0));
    rust!(&[#(#domains),*])
}

fn optional(value: Option<impl quote::ToTokens>) -> TokenStream {
    value.map_or_else(|| rust!(_fsm::None), |value| rust!(_fsm::Some(#value)))
}
