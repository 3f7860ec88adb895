//! The public methods that look at a machine.

use proc_macro2::{Ident, TokenStream};

use super::method::{Method, Takes};
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Names, accessor_names, doc, number};
use crate::model::{FieldId, List, ROOT, StateId};
use crate::plan::Storage;

/// The methods that a machine may have, whose names a field's accessor cannot take.
#[rustfmt::skip]
const API: [&str; 25] = [
    "new", "unstarted", "send", "send_with", "update", "update_with", "start", "start_with", "stop", "stop_with",
    "goto", "goto_with", "revert", "revert_with", "can", "can_with", "state", "states", "is", "is_done",
    "next_deadline", "previous", "blend", "is_poisoned", "typed",
];

/// The names of the methods that read and write fields, in that order.
pub struct Accessors {
    pub states: List<StateId, Option<[Ident; 2]>>,
    /// The machine's own.
    pub fields: Vec<(FieldId, [Ident; 2])>,
}

impl Emitter<'_, '_> {
    pub(super) fn queries(&self) -> TokenStream {
        let (state, width, time) = (&self.names.state, number(self.plan.storage.width), self.shared.time());
        let (leaves, is) = (self.leaves(), self.is());
        let mut queries = vec![
            self.query(
                "The active leaf; with regions, the first.",
                &rust!(state(&self) -> #state),
                &self.first_leaf_below(ROOT),
            ),
            self.query(
                "Every active leaf, in declaration order.",
                &rust!(states(&self) -> _fsm::Leaves<#state, #width>),
                &rust!(_fsm::leaves(#leaves)),
            ),
            is,
            self.query(
                "Whether the machine is in a top-level final state, or was stopped.",
                &rust!(is_done(&self) -> _fsm::bool),
                &self.is_done(),
            ),
            self.query(
                "The time until the next timer is due.",
                &rust!(next_deadline(&self) -> _fsm::Option<#time>),
                &self.deadline(),
            ),
        ];
        if self.chart.remembers_all() {
            let origin = self.origin(ROOT);
            let head = rust!(previous(&self) -> _fsm::Option<#state>);
            queries.push(self.query(
                "The state that `revert` returns to.",
                &head,
                &rust!(#origin.map(|(_, point)| point.leaf)),
            ));
        }
        if self.plan.has_blend {
            let about = "While a blend lasts, the state that was left and the progress from 0 to 1.";
            let head = rust!(blend(&self) -> _fsm::Option<(#state, _fsm::f32)>);
            queries.push(self.query(about, &head, &rust!(self.blend.map(_fsm::Blend::progress))));
        }
        if self.plan.can_poison {
            let about = "Whether a `move` was cut short, so that only `start` and `stop` do anything.";
            queries.push(self.query(about, &rust!(is_poisoned(&self) -> _fsm::bool), &rust!(self.poisoned)));
        }
        let Accessors { states, fields } = self.accessors();
        queries.extend(states.entries().filter_map(|(state, names)| self.state_accessors(state, names.as_ref()?)));
        queries.extend(fields.iter().map(|(field, names)| self.field_accessors(*field, names)));
        queries.into_iter().collect()
    }

    pub(super) fn accessors(&self) -> Accessors {
        let names = Names::without(API.map(str::to_owned));
        let pair = |stem: &str| accessor_names(stem).map(|name| names.fresh(&name));
        let states = self
            .names
            .states
            .map(|id, state| (id != ROOT && state.fields.is_some()).then(|| pair(&format!("as_{}", state.snake))));
        let field = |&id: &FieldId| (id, names.accessors(&self.chart.scope.fields[id].syntax.name));
        Accessors { states, fields: self.chart.states[ROOT].fields.iter().map(field).collect() }
    }

    pub(super) fn query(&self, about: &str, head: &TokenStream, body: &TokenStream) -> TokenStream {
        let (about, visibility) = (doc(about), &self.chart.header().visibility);
        rust!(#about #[inline] #[must_use] #visibility fn #head { #body })
    }

    fn is_done(&self) -> TokenStream {
        let (slot, stopped) = (self.slot(Storage::ROOT_SLOT), self.empty(Storage::ROOT_SLOT));
        let endings = self.plan.endings.iter().map(|&state| self.pattern(state));
        let poisoned = only_if(self.plan.can_poison, || rust!(&&!self.poisoned));
        rust!(_fsm::matches!(#slot, #(#endings |)* #stopped) #poisoned)
    }

    fn is(&self) -> TokenStream {
        let (state, group, is_empty) = (&self.names.state, &self.names.group, self.is_empty());
        if self.chart.groups().next().is_none() {
            let head = rust!(is(&self, state: #state) -> _fsm::bool);
            return self.query("Whether a state is active.", &head, &rust!(self.state() == state && !#is_empty));
        }
        let arms = if self.plan.storage.width == 1 {
            rust!(_fsm::Leaf(leaf) => self.state() == leaf, _fsm::Group(group) => self.state().is(group),)
        } else {
            let arm = |state| {
                let (node, is_stored) = (self.node(state, &self.path(state)), self.is_stored_as_active(state));
                let is_unstarted = self.chart.is_initial(state).then(|| self.is_unstarted()).into_iter();
                rust!(#node => #is_stored #(|| #is_unstarted)*,)
            };
            self.chart.descendants(ROOT).map(arm).collect()
        };
        let head = rust!(is(&self, state: impl _fsm::Into<_fsm::Node<#state, #group>>) -> _fsm::bool);
        self.query(
            "Whether a leaf or group is active.",
            &head,
            &rust!(!#is_empty && match _fsm::Into::into(state) { #arms }),
        )
    }

    /// Whether a state's slot holds it, and not merely for history.
    fn is_stored_as_active(&self, state: StateId) -> TokenStream {
        let (holds, slot) = (self.holds(&rust!(self.state), state), &self.plan.storage.slots[self.slot_of(state)]);
        let parent = slot.is_retained.then(|| self.is_stored_as_active(slot.parent)).into_iter();
        rust!(#holds #(&& #parent)*)
    }

    /// An array of the active leaves, in order, with gaps.
    pub(super) fn leaves(&self) -> TokenStream {
        let (is_empty, storage) = (self.is_empty(), &self.plan.storage);
        if storage.width == 1 {
            return rust!([(!#is_empty).then(|| self.state())]);
        }
        self.call("leaves", Takes::Machine, rust!(), || {
            let place = |state: StateId| {
                let (lane, path) = (number(storage.places[state].lane), self.path(state));
                only_if(self.chart.is_leaf(state), || rust!(leaves[#lane] = _fsm::Some(#path);))
            };
            let (state, width) = (&self.names.state, number(storage.width));
            let walk = Walk::new("leaves", Takes::Machine).with("leaves", &rust!(&mut [_fsm::Option<#state>; #width]));
            let (initial, active) =
                (self.chart.start.entered.iter().map(|&state| place(state)), self.outside_in(&walk, &place));
            let is_unstarted = self.is_unstarted();
            let body = rust! {
                let leaves = &mut [_fsm::None; #width];
                if #is_unstarted { #(#initial)* } else if !#is_empty { #active }
                *leaves
            };
            Method::new("The active leaves, in order, with gaps.", body)
                .returning(rust!([_fsm::Option<#state>; #width]))
        })
    }

    fn state_accessors(&self, state: StateId, [read, write]: &[Ident; 2]) -> Option<TokenStream> {
        let fields = self.names.states[state].fields.as_ref()?;
        let about = format!("The fields of {}, while it is active.", self.quoted(state));
        let (slot, pattern) = (self.slot(self.slot_of(state)), self.variant_with(state, &rust!(fields)));
        let accessor = |name, borrow: TokenStream| {
            let is_active = self.is_active(state);
            let body = rust! {
                let is_active = #is_active;
                match #borrow #slot { #pattern if is_active => _fsm::Some(fields), _ => _fsm::None }
            };
            self.query(&about, &rust!(#name(#borrow self) -> _fsm::Option<#borrow #fields>), &body)
        };
        Some([accessor(read, rust!(&)), accessor(write, rust!(&mut))].into_iter().collect())
    }

    fn field_accessors(&self, id: FieldId, [read, write]: &[Ident; 2]) -> TokenStream {
        let (field, member) = (&self.chart.scope.fields[id], self.member_name(id));
        let (text, ty) = (&field.name, &field.syntax.ty);
        let panics =
            if self.is_late(id) { "\n\n # Panics\n Before start-up, which computes its starting value." } else { "" };
        let written = field.syntax.attributes.doc().replace('\n', "\n ");
        let about =
            if written.is_empty() { format!("The field `{text}`.{panics}") } else { format!("{written}{panics}") };
        let accessor = |name, borrow: TokenStream| {
            let body = match self.is_late(id) {
                true => {
                    rust!(match #borrow self.fields.#member { _fsm::Some(value) => value, _fsm::None => _fsm::not_started(#text) })
                }
                false => rust!(#borrow self.fields.#member),
            };
            self.query(&about, &rust!(#name(#borrow self) -> #borrow #ty), &body)
        };
        [accessor(read, rust!(&)), accessor(write, rust!(&mut))].into_iter().collect()
    }
}
