//! The public methods that look at a machine.

use proc_macro2::{Ident, TokenStream};

use super::method::{Method, Pieces, Takes};
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Access, number};
use crate::model::{FieldId, ROOT, SlotId, StateId};
use crate::plan::{Helper, Storage};

impl Emitter<'_> {
    pub(super) fn queries(&self, pieces: &mut Pieces) -> TokenStream {
        let state = &self.names.state;
        let width = number(self.plan.storage.width);
        let leaves = self.active_leaves();
        let time = self.shared.time();
        let deadline = self.deadline(pieces).unwrap_or_else(|| rust!(_fsm::None));
        let query = |about, method| self.shared.public(about, &method);
        let mut queries = vec![
            query(
                "The active leaf; with regions, the first.",
                rust!(state(&self) -> #state { _fsm::Machine::state(self) }),
            ),
            query(
                "Every active leaf, in declaration order.",
                rust!(states(&self) -> _fsm::Leaves<#state, #width> { _fsm::leaves(#leaves) }),
            ),
            query("Whether a state is active.", self.is()),
            query(
                "Whether it is in a top-level final state, or was stopped.",
                rust!(is_done(&self) -> _fsm::bool { _fsm::Machine::is_done(self) }),
            ),
            query(
                "The time until the next timer is due.",
                rust!(next_deadline(&self) -> _fsm::Option<#time> { #deadline }),
            ),
        ];
        if self.chart.remembers_all() {
            let origin = self.origin(ROOT);
            let previous = rust!(previous(&self) -> _fsm::Option<#state> { #origin.map(|(_, point)| point.leaf) });
            queries.push(query("The state that `revert` returns to.", previous));
        }
        if self.program.has_blend {
            let blend =
                rust!(blend(&self) -> _fsm::Option<(#state, _fsm::f32)> { self.blend.map(_fsm::Blend::progress) });
            queries.push(query("While a blend lasts, the state that was left and the progress from 0 to 1.", blend));
        }
        if self.program.can_poison {
            let about = "Whether a `move` was cut short, so that only `start` and `stop` do anything.";
            queries.push(query(about, rust!(is_poisoned(&self) -> _fsm::bool { self.poisoned })));
        }
        queries.extend(self.chart.states.ids().filter_map(|state| self.state_accessors(state)));
        queries.extend(self.names.accessors.iter().map(|(field, names)| self.field_accessors(*field, names)));
        queries.into_iter().collect()
    }

    fn is(&self) -> TokenStream {
        let state = &self.names.state;
        if self.chart.groups().next().is_none() {
            return rust!(is(&self, state: #state) -> _fsm::bool { _fsm::active_leaf(self) == _fsm::Some(state) });
        }
        let arm = |state| {
            let node = self.node(state);
            let is_stored = self.is_stored_as_active(state);
            let is_unstarted = self.chart.is_initial(state).then(|| self.is_unstarted()).into_iter();
            rust!(#node => #is_stored #(|| #is_unstarted)*,)
        };
        let arms = match self.plan.storage.width {
            1 => rust!(_fsm::Leaf(leaf) => self.state() == leaf, _fsm::Group(group) => self.state().is(group),),
            _ => self.chart.descendants(ROOT).map(arm).collect(),
        };
        let group = &self.names.group;
        let is_empty = self.is_empty();
        rust!(is(&self, state: impl _fsm::Into<_fsm::Node<#state, #group>>) -> _fsm::bool {
            !#is_empty && match _fsm::Into::into(state) { #arms }
        })
    }

    /// Whether a state's slot holds it, and not merely for history.
    fn is_stored_as_active(&self, state: StateId) -> TokenStream {
        let holds = self.holds(&rust!(self.state), state);
        let slot = &self.plan.storage.slots[self.slot_of(state)];
        let parent = slot.is_retained.then(|| self.is_stored_as_active(slot.parent)).into_iter();
        rust!(#holds #(&& #parent)*)
    }

    /// An array of the active leaves, in order, with gaps.
    pub(super) fn active_leaves(&self) -> TokenStream {
        if self.plan.storage.width == 1 {
            rust!([_fsm::active_leaf(self)])
        } else {
            self.invoke(Helper::Leaves, rust!())
        }
    }

    pub(super) fn leaves(&self, pieces: &mut Pieces) -> Method {
        let place = |state: StateId| {
            let lane = number(self.plan.storage.places[state].lane);
            let path = self.path(state);
            only_if(self.chart.is_leaf(state), || rust!(leaves[#lane] = _fsm::Some(#path);))
        };
        let state = &self.names.state;
        let width = number(self.plan.storage.width);
        let ty = rust!([_fsm::Option<#state>; #width]);
        let initial = self.chart.start.entered.iter().map(|&state| place(state));
        let active =
            self.outside_in(&Walk::new("leaves", Takes::Machine).with("leaves", &rust!(&mut #ty)), &place, pieces);
        let is_unstarted = self.is_unstarted();
        let is_empty = self.is_empty();
        let body = rust! {
            let leaves = &mut [_fsm::None; #width];
            if #is_unstarted { #(#initial)* } else if !#is_empty { #active }
            *leaves
        };
        Method::new("The active leaves, in order, with gaps.", body).returning(ty)
    }

    /// The first leaf below a state, whether it is active or kept by history.
    pub(super) fn first_leaf_below(&self, state: StateId) -> TokenStream {
        match self.plan.storage.slots_below(state)[0] {
            Storage::ROOT_SLOT => rust!(self.state()),
            slot => self.invoke(Helper::FirstLeaf(slot), rust!()),
        }
    }

    pub(super) fn first_leaf(&self, id: SlotId) -> Method {
        let slot = &self.plan.storage.slots[id];
        let initial = self.path(self.chart.initial_leaf(slot.top));
        let patterns = slot.variants.iter().map(|&state| self.pattern(state));
        let leaves = slot
            .variants
            .iter()
            .map(|&own| if self.chart.is_leaf(own) { self.path(own) } else { self.first_leaf_below(own) });
        let place = self.slot(id);
        let body = rust!(match #place { #(#patterns => #leaves,)* _ => #initial });
        let ty = &self.names.state;
        Method::new(format!("The first leaf in {}, or else its initial one.", self.quoted_top(id)), body)
            .returning(rust!(#ty))
    }

    fn state_accessors(&self, state: StateId) -> Option<TokenStream> {
        let names = &self.names.states[state];
        let (pair, fields) = names.accessors.as_ref().zip(names.fields.as_ref())?;
        let slot = self.slot(self.slot_of(state));
        let pattern = self.variant_with(state, &rust!(fields));
        let is_active = self.is_active(state);
        let about = format!("The fields of {}, while it is active.", self.quoted(state));
        Some(self.shared.accessors(&about, pair, &|name, borrow: Access| {
            rust!(#name(#borrow self) -> _fsm::Option<#borrow #fields> {
                let is_active = #is_active;
                match #borrow #slot { #pattern if is_active => _fsm::Some(fields), _ => _fsm::None }
            })
        }))
    }

    fn field_accessors(&self, id: FieldId, pair: &[Ident; 2]) -> TokenStream {
        let field = &self.chart.scope.fields[id];
        let member = self.member_name(id);
        let text = &field.name;
        let ty = &field.syntax.ty;
        let mut about = crate::describe::field_doc(field);
        if self.is_lazy(id) {
            about += "\n\n # Panics\n Until it has its starting value.";
        }
        self.shared.accessors(&about, pair, &|name, borrow| {
            let value = match self.is_lazy(id) {
                true => rust!(match #borrow self.fields.#member { _fsm::Some(value) => value, _fsm::None => _fsm::not_started(#text) }),
                false => rust!(#borrow self.fields.#member),
            };
            rust!(#name(#borrow self) -> #borrow #ty { #value })
        })
    }
}
