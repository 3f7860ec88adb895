//! Dispatch through a table, for the rules that differ only in their target.

use proc_macro2::TokenStream;

use super::method::{Method, Takes};
use super::{Emitter, only_if};
use crate::emit::shared::{doc, generated, number};
use crate::model::{RuleId, StateId};
use crate::plan::Table;

/// How many leaves fit in a `u64`, at four bits each, beside the columns for a machine that is not running.
const MOST_PACKED: usize = 14;
/// How many leaves are written by name. rustc takes longer over each name the larger its enum is.
const MOST_NAMED: usize = 250;

impl Emitter<'_, '_> {
    pub(super) fn is_tabled(&self, rule: RuleId) -> bool {
        self.plan.table.as_ref().is_some_and(|table| table.rules.contains(&rule))
    }

    /// Whether the table has a transition for `event` that may happen.
    pub(super) fn table_applies(&self, table: &Table) -> TokenStream {
        let (found, permits) = (self.look_up(table, &rust!(event, true)), self.permits(&rust!(from), &rust!(to)));
        rust!(#found.is_some_and(|(_, from, to)| check.allowed(#permits)))
    }

    /// A statement that fires the table's transition for `event`, and returns, if it may happen.
    pub(super) fn fire_tabled(&self, table: &Table) -> TokenStream {
        let (found, announce) = (self.look_up(table, &rust!(&event, false)), self.announce(&rust!(from), &rust!(to)));
        let actions = table.rules.first().map(|&rule| self.splicer().actions(&self.chart.rules[rule].effect.actions));
        // More arms than there are targets, so that the optimiser sees that both enums count alike.
        let leaves = self.plan.storage.slots[table.slot].variants.iter().copied();
        let leaves: Vec<StateId> =
            leaves.filter(|&state| self.chart.is_leaf(state) && !self.holds_data(state)).collect();
        let others = only_if(leaves.len() < self.chart.leaves().count(), || rust!(_ => _fsm::impossible()));
        let permits = self.permits(&rust!(from), &rust!(to));
        let arms = leaves.iter().map(|&leaf| {
            let (path, variant) = (self.path(leaf), self.new_variant(leaf));
            rust!(#path => #variant,)
        });
        let (slot, blend) = (self.slot(table.slot), only_if(self.plan.has_blend, || rust!(self.blend = _fsm::None;)));
        rust! {
            if let _fsm::Some((rule, from, to)) = #found {
                if check.allowed(#permits) {
                    _hooks.on_rule(_context, rule);
                    _hooks.on_exit(_context, _fsm::Leaf(from));
                    #actions
                    #slot = match to { #(#arms)* #others };
                    _hooks.on_enter(_context, _fsm::Leaf(to));
                    #announce
                    #blend
                    return _fsm::Ok(_fsm::Moved);
                }
            }
        }
    }

    fn look_up(&self, table: &Table, arguments: &TokenStream) -> TokenStream {
        self.call("look_up", Takes::Machine, arguments.clone(), || {
            let (leaves, state): (Vec<StateId>, _) = (self.chart.leaves().collect(), &self.names.state);
            self.declare_tables(table, &leaves);
            let (set, rows) = (&self.names.event.name, (0..table.rows.len()).map(number));
            let events = table.rows.keys().map(|&event| generated(&self.chart.events[event].syntax.ident));
            let cell = match leaves.len() <= MOST_PACKED {
                true => rust!(_fsm::unpack(_TARGETS[row], column)),
                false => rust!(_TARGETS[row][column]),
            };
            let to = if leaves.len() <= MOST_NAMED {
                let (indices, paths) = ((0..leaves.len()).map(number), leaves.iter().map(|&leaf| self.path(leaf)));
                rust!(match #cell { #(#indices => #paths,)* _ => return _fsm::None })
            } else {
                rust!(*<#state as _fsm::StateSet>::ALL.get(#cell as _fsm::usize)?)
            };
            let column = self.column(table, &leaves);
            let body = rust! {
                let row = match *event { #(#set::#events { .. } => #rows,)* _ => return _fsm::None };
                let column: _fsm::usize = #column;
                let to = #to;
                _fsm::Some((_RULES[row][column] as _fsm::usize, self.state(), to))
            };
            let event = self.event_type_for(Some(&syn::Lifetime::new("'_", proc_macro2::Span::call_site())));
            Method::new("The rule that the table has for an event, and where it leads from and to.", body)
                .taking(rust!(event: &#event, may_be_unstarted: _fsm::bool))
                .returning(rust!(_fsm::Option<(_fsm::usize, #state, #state)>))
                .merged()
        })
    }

    /// The active leaf's number. Two empty columns follow the leaves, so that a flat machine's is just its own byte.
    fn column(&self, table: &Table, leaves: &[StateId]) -> TokenStream {
        let variants = self.plan.storage.slots[table.slot].variants.iter();
        let arms = variants.filter_map(|&state| {
            let (pattern, column) = (self.pattern(state), number(leaves.binary_search(&state).ok()?));
            Some(rust!(#pattern => #column,))
        });
        let (slot, unstarted, is_unstarted) = (self.slot(table.slot), self.unstarted(table.slot), self.is_unstarted());
        let (first, second) = (number(leaves.len()), number(leaves.len() + 1));
        let poisoned = only_if(self.plan.can_poison, || rust!(_ if self.poisoned => #first,));
        rust!(match #slot {
            #poisoned
            _ if may_be_unstarted && #is_unstarted => self.state() as _fsm::usize,
            #(#arms)*
            #unstarted => #first,
            _ => #second,
        })
    }

    fn declare_tables(&self, table: &Table, leaves: &[StateId]) {
        let rows = |cell: &dyn Fn(Option<(RuleId, StateId)>) -> TokenStream| {
            let rows = table.rows.values().map(|row| {
                let cells = leaves.iter().map(|leaf| row.get(leaf).copied()).chain([None, None]).map(cell);
                rust!([#(#cells),*])
            });
            rust!([#(#rows),*])
        };
        let (width, height, state) = (number(leaves.len() + 2), number(table.rows.len()), &self.names.state);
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
