//! Dispatch through a table, for the rules that differ only in their target.

use proc_macro2::TokenStream;

use super::method::{Method, Takes};
use super::{Emitter, only_if};
use crate::emit::shared::{doc, generated, number};
use crate::model::{RuleId, StateId};
use crate::plan::Table;

/// How many leaves fit in a `u64`, at four bits each, with one value left for "none".
const MOST_PACKED: usize = 15;
/// How many leaves are written by name. rustc takes longer over each name the larger its enum is.
const MOST_NAMED: usize = 255;

impl Emitter<'_, '_> {
    pub(super) fn is_tabled(&self, rule: RuleId) -> bool {
        self.plan.table.as_ref().is_some_and(|table| table.rules.contains(&rule))
    }

    /// Whether the table has a transition for `event` that may happen.
    pub(super) fn table_applies(&self, table: &Table) -> TokenStream {
        let (found, permits) = (self.look_up(table, &rust!(event)), self.permits(&rust!(from), &rust!(to)));
        rust!(#found.is_some_and(|(_, from, to)| check.allowed(#permits)))
    }

    /// Fires the table's transition for `event`. It is any transition between two leaves that have no hooks.
    pub(super) fn fire_tabled(&self, table: &Table) -> TokenStream {
        let (found, announce) = (self.look_up(table, &rust!(&event)), self.announce(&rust!(from), &rust!(to)));
        let actions = table.rules.first().map(|&rule| self.splicer().actions(&self.chart.rules[rule].effect.actions));
        // More arms than there are targets, so that the optimiser sees that both enums count alike.
        let leaves = self.plan.storage.slots[table.slot].variants.iter().copied();
        let arms = leaves.filter(|&state| self.chart.is_leaf(state) && !self.holds_data(state)).map(|leaf| {
            let (path, variant) = (self.path(leaf), self.new_variant(leaf));
            rust!(#path => #variant,)
        });
        let (slot, blend) = (self.slot(table.slot), only_if(self.plan.has_blend, || rust!(self.blend = _fsm::None;)));
        rust! {
            let _fsm::Some((rule, from, to)) = #found else { _fsm::impossible() };
            hooks.on_rule(context, rule);
            hooks.on_exit(context, _fsm::Leaf(from));
            #actions
            #slot = match to { #(#arms)* _ => _fsm::impossible() };
            hooks.on_enter(context, _fsm::Leaf(to));
            #announce
            #blend
            _fsm::Moved
        }
    }

    fn look_up(&self, table: &Table, event: &TokenStream) -> TokenStream {
        self.call("look_up", Takes::Machine, event.clone(), || {
            let (leaves, state): (Vec<StateId>, _) = (self.chart.leaves().collect(), &self.names.state);
            self.declare_tables(table, &leaves);
            let (set, rows) = (&self.names.event.name, (0..table.rows.len()).map(number));
            let events = table.rows.keys().map(|&event| generated(&self.chart.events[event].syntax.ident));
            let cell = match leaves.len() <= MOST_PACKED {
                true => rust!(_fsm::unpack(_TARGETS[row], from as _fsm::usize)),
                false => rust!(_TARGETS[row][from as _fsm::usize]),
            };
            let to = if leaves.len() <= MOST_NAMED {
                let (indices, paths) = ((0..leaves.len()).map(number), leaves.iter().map(|&leaf| self.path(leaf)));
                rust!(match #cell { #(#indices => #paths,)* _ => return _fsm::None })
            } else {
                rust!(*<#state as _fsm::StateSet>::ALL.get(#cell as _fsm::usize)?)
            };
            let is_empty = self.is_empty();
            let body = rust! {
                if #is_empty { return _fsm::None; }
                let (row, from) = (match *event { #(#set::#events { .. } => #rows,)* _ => return _fsm::None }, self.state());
                let to = #to;
                _fsm::Some((_RULES[row][from as _fsm::usize] as _fsm::usize, from, to))
            };
            let event = self.event_type_for(Some(&syn::Lifetime::new("'_", proc_macro2::Span::call_site())));
            Method::new("The rule that the table has for an event, and where it leads from and to.", body)
                .taking(rust!(event: &#event))
                .returning(rust!(_fsm::Option<(_fsm::usize, #state, #state)>))
        })
    }

    fn declare_tables(&self, table: &Table, leaves: &[StateId]) {
        let rows = |cell: &dyn Fn(Option<(RuleId, StateId)>) -> TokenStream| {
            let rows = table.rows.values().map(|row| {
                let cells = leaves.iter().map(|leaf| cell(row.get(leaf).copied()));
                rust!([#(#cells),*])
            });
            rust!([#(#rows),*])
        };
        let (width, height, state) = (number(leaves.len()), number(table.rows.len()), &self.names.state);
        let (ty, targets) = if leaves.len() <= MOST_NAMED {
            let name = |target: StateId| &self.names.states[target].variant;
            let cells =
                rows(&|cell| cell.map(|(_, target)| name(target)).map_or_else(|| rust!(__), |name| rust!(#name as _)));
            let cells = rust!({ use #state::*; const __: _fsm::u8 = _fsm::u8::MAX; #cells });
            match leaves.len() <= MOST_PACKED {
                true => (rust!(_fsm::u64), rust!(_fsm::pack(#cells))),
                false => (rust!([_fsm::u8; #width]), cells),
            }
        } else {
            let index = |cell: Option<(RuleId, StateId)>| {
                let index =
                    number(cell.and_then(|(_, target)| leaves.binary_search(&target).ok()).unwrap_or(leaves.len()));
                rust!(#index)
            };
            (rust!([_fsm::u16; #width]), rows(&index))
        };
        let rules = rows(&|cell| {
            let index = number(cell.map_or(0, |(rule, _)| rule.0));
            rust!(#index)
        });
        let events: Vec<&str> = table.rows.keys().map(|&event| self.chart.events[event].name.as_str()).collect();
        let about = doc(format_args!("Where an event leads from each leaf. The rows are `{}`.", events.join("`, `")));
        self.methods.add_item(rust! {
            #about
            static _TARGETS: [#ty; #height] = #targets;
            /// The rule behind each target, for the hooks.
            static _RULES: [[_fsm::u32; #width]; #height] = #rules;
        });
    }
}
