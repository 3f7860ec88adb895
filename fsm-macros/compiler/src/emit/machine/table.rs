//! Dispatch through a table, for the rules that differ only in their target.

use proc_macro2::TokenStream;

use super::method::Method;
use super::{Emitter, only_if};
use crate::emit::shared::{doc, number};
use crate::model::{RuleId, StateId};
use crate::plan::{Cells, Helper, Table, generated};

impl Emitter<'_> {
    /// Whether the table has a transition for `event` that may happen.
    pub(super) fn table_applies(&self) -> TokenStream {
        let found = self.invoke(Helper::LookUp, rust!(event, true));
        let is_permitted = self.is_permitted(&rust!(self.state()), &rust!(target));
        rust!(#found.is_some_and(|(_, target)| #is_permitted))
    }

    /// A statement that fires the table's transition for `event`, and returns, if it may happen.
    pub(super) fn fire_tabled(&self, table: &Table) -> TokenStream {
        let Some(&first) = table.rules.first() else { return TokenStream::new() };
        let found = self.invoke(Helper::LookUp, rust!(&event, false));
        let is_permitted = self.is_permitted(&rust!(self.state()), &rust!(target));
        let actions = self.splicer().actions(&self.chart.rules[first].effect.actions);
        let slot = self.slot(table.slot);
        let variant = self.variant_of_target(table);
        let hop = self.hop(first, &rust!(#actions #slot = #variant;));
        rust!(if let _fsm::Some((rule, target)) = #found { if #is_permitted { #hop return _fsm::Ok(_fsm::Moved); } })
    }

    /// It has more arms than there are targets, so that the optimiser sees that both enums count alike.
    fn variant_of_target(&self, table: &Table) -> TokenStream {
        let variants = self.plan.storage.slots[table.slot].variants.iter().copied();
        let leaves = variants.filter(|&state| self.chart.is_leaf(state) && !self.holds_data(state));
        let (paths, variants): (Vec<_>, Vec<_>) = leaves.map(|leaf| (self.path(leaf), self.new_variant(leaf))).unzip();
        let others = only_if(paths.len() < table.leaves.len(), || rust!(_ => _fsm::impossible()));
        rust!(match target { #(#paths => #variants,)* #others })
    }

    pub(super) fn look_up(&self) -> Method {
        let Some(table) = &self.plan.table else { return Method::default() };
        let state = &self.names.state;
        let set = &self.names.event.name;
        let events = table.rows.keys().map(|&event| generated(&self.chart.events[event].syntax.ident));
        let rows = (0..table.rows.len()).map(number);
        let column = self.column(table);
        let cell = match table.cells {
            Cells::Packed => rust!(_fsm::unpack(_TARGETS[row], column)),
            Cells::Named | Cells::Numbered => rust!(_TARGETS[row][column]),
        };
        let target = if table.cells == Cells::Numbered {
            rust!(*<#state as _fsm::StateSet>::ALL.get(#cell as _fsm::usize)?)
        } else {
            let indices = (0..table.leaves.len()).map(number);
            let paths = table.leaves.iter().map(|&leaf| self.path(leaf));
            rust!(match #cell { #(#indices => #paths,)* _ => return _fsm::None })
        };
        let body = rust! {
            let row = match *event { #(#set::#events { .. } => #rows,)* _ => return _fsm::None };
            let column: _fsm::usize = #column;
            let target = #target;
            _fsm::Some((_RULES[row][column], target))
        };
        let event = self.any_event_type();
        Method::new("The rule that the table has for an event, and where it leads.", body)
            .taking(rust!(event: &#event, may_be_unstarted: _fsm::bool))
            .returning(rust!(_fsm::Option<(_fsm::u32, #state)>))
            .merged()
    }

    /// The active leaf's number. Two empty columns follow the leaves, so that a flat machine's is just its own byte.
    fn column(&self, table: &Table) -> TokenStream {
        let arm = |&state: &StateId| {
            let column = number(table.leaves.binary_search(&state).ok()?);
            let pattern = self.pattern(state);
            Some(rust!(#pattern => #column,))
        };
        let arms = self.plan.storage.slots[table.slot].variants.iter().filter_map(arm);
        let slot = self.slot(table.slot);
        let unstarted = self.unstarted(table.slot);
        let is_unstarted = self.is_unstarted();
        let [first, second] = [table.leaves.len(), table.leaves.len() + 1].map(number);
        let poisoned = only_if(self.program.can_poison, || rust!(_ if self.poisoned => #first,));
        rust!(match #slot {
            #poisoned
            _ if may_be_unstarted && #is_unstarted => self.state() as _fsm::usize,
            #(#arms)*
            #unstarted => #first,
            _ => #second,
        })
    }

    pub(super) fn tables(&self) -> TokenStream {
        let Some(table) = &self.plan.table else { return TokenStream::new() };
        let rows = |cell: &dyn Fn(Option<(RuleId, StateId)>) -> TokenStream| {
            let rows = table.rows.values().map(|row| {
                let cells = table.leaves.iter().map(|leaf| row.get(leaf).copied()).chain([None, None]).map(cell);
                rust!([#(#cells),*])
            });
            rust!([#(#rows),*])
        };
        let literal = |value| quote::ToTokens::into_token_stream(number(value));
        let named = || {
            let name = |(_, target): (RuleId, StateId)| &self.names.states[target].variant;
            let cells = rows(&|cell| cell.map(name).map_or_else(|| rust!(__), |name| rust!(#name as _)));
            let state = &self.names.state;
            rust!({ use #state::*; const __: _fsm::u8 = _fsm::u8::MAX; #cells })
        };
        let column_of = |(_, target): (RuleId, StateId)| table.leaves.binary_search(&target).ok();
        let [width, height] = [table.leaves.len() + 2, table.rows.len()].map(number);
        let (ty, targets) = match table.cells {
            Cells::Packed => {
                let cells = named();
                (rust!(_fsm::u64), rust!(_fsm::pack(#cells)))
            }
            Cells::Named => (rust!([_fsm::u8; #width]), named()),
            Cells::Numbered => (
                rust!([_fsm::u16; #width]),
                rows(&|cell| literal(cell.and_then(column_of).unwrap_or(table.leaves.len()))),
            ),
        };
        let rules = rows(&|cell| literal(cell.map_or(0, |(rule, _)| rule.0)));
        let events: Vec<&str> = table.rows.keys().map(|&event| self.chart.events[event].name.as_str()).collect();
        let about = doc(format_args!("Where an event leads from each leaf. The rows are `{}`.", events.join("`, `")));
        rust! {
            #about
            static _TARGETS: [#ty; #height] = #targets;
            /// The rule behind each target, for the listener.
            static _RULES: [[_fsm::u32; #width]; #height] = #rules;
        }
    }
}
