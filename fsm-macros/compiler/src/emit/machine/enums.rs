//! The public enums of leaf states and of groups.

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, only_if};
use crate::emit::shared::{Derives, doc, number};
use crate::model::{SlotId, StateId};
use crate::plan::MachineNames;
use crate::syntax::name_of;

const DERIVED: [&str; 7] = ["Clone", "Copy", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

impl Emitter<'_> {
    /// `DoorState::Open` or `DoorGroup::Closed`, with `name` as its last token.
    pub(super) fn path_with(&self, state: StateId, name: &Ident) -> TokenStream {
        let set = if self.chart.is_leaf(state) { &self.names.state } else { &self.names.group };
        rust!(#set::#name)
    }

    pub(super) fn path(&self, state: StateId) -> TokenStream {
        self.path_with(state, &self.names.states[state].variant)
    }

    pub(super) fn node(&self, state: StateId) -> TokenStream {
        let path = self.path(state);
        if self.chart.is_leaf(state) { rust!(_fsm::Leaf(#path)) } else { rust!(_fsm::Group(#path)) }
    }

    /// The type for `Machine::Group`.
    pub(super) fn group_type(&self, runtime: &TokenStream) -> TokenStream {
        let group = &self.names.group;
        if self.chart.groups().next().is_some() { rust!(#group) } else { rust!(#runtime::NoGroup) }
    }

    /// A state's name in a doc line.
    pub(super) fn quoted(&self, state: StateId) -> String {
        format!("`{}`", self.chart.states[state].name)
    }

    pub(super) fn quoted_top(&self, slot: SlotId) -> String {
        self.quoted(self.plan.storage.slots[slot].top)
    }

    pub(super) fn state_enums(&self) -> TokenStream {
        let groups: Vec<StateId> = self.chart.groups().collect();
        let leaves = self.state_enum(&self.names.state, "no children", &Vec::from_iter(self.chart.leaves()));
        let groups = only_if(!groups.is_empty(), || self.state_enum(&self.names.group, "children", &groups));
        rust!(#leaves #groups)
    }

    fn state_enum(&self, name: &Ident, having: &str, states: &[StateId]) -> TokenStream {
        let header = self.chart.header();
        let variants = states.iter().map(|&id| {
            let state = &self.chart.states[id];
            let name = &state.name;
            let about = self.shared.missing_doc(&state.syntax.attributes.passed, format_args!("The state `{name}`."));
            let attributes = self.passed_to_state(&state.syntax.attributes.passed);
            rust!(#about #(#attributes)* #name)
        });
        let asked = header.options.state_derive.iter();
        let asked: Vec<syn::Attribute> = asked.map(|path| syn::parse_quote!(#[derive(#path)])).collect();
        let derives = Derives::new(&asked).attributes(&["Debug"], &DERIVED);
        let about = doc(format_args!("The states of [`{}`] that have {having}.", header.name));
        let visibility = &header.visibility;
        rust!(#about #derives #visibility enum #name { #(#variants,)* })
    }

    pub(super) fn state_impls(&self) -> TokenStream {
        let MachineNames { state, group, .. } = self.names;
        let leaves: Vec<StateId> = self.chart.leaves().collect();
        let groups: Vec<StateId> = self.chart.groups().collect();
        if groups.is_empty() {
            return self.set_impls(state, &leaves, &TokenStream::new());
        }
        let is_inside = self.is_among("Whether this state is inside `group`.", &leaves);
        let is_within = self.is_among("Whether this is `group`, or inside it.", &groups);
        let impls = [self.set_impls(state, &leaves, &is_inside), self.set_impls(group, &groups, &is_within)];
        let sets = [state, group];
        let nodes = [rust!(Leaf), rust!(Group)];
        rust! {#(
            #impls
            impl _fsm::From<#sets> for _fsm::Node<#state, #group> {
                #[inline]
                fn from(state: #sets) -> Self { Self::#nodes(state) }
            }
        )*}
    }

    /// The method `is` for the enum of `states`. Those within a group follow each other, so it is a range check.
    fn is_among(&self, about: &str, states: &[StateId]) -> TokenStream {
        let arms = self.chart.groups().map(|group| {
            let first = states.partition_point(|&state| state < group);
            let end = states.partition_point(|&state| state <= self.chart.states[group].last);
            let [first, last] = [first, end - 1].map(|position| &self.names.states[states[position]].variant);
            let path = self.path(group);
            rust!(#path => (Self::#first, Self::#last),)
        });
        let about = doc(about);
        let visibility = &self.chart.header().visibility;
        let group = &self.names.group;
        rust! {
            #about
            #[inline]
            #visibility const fn is(self, group: #group) -> _fsm::bool {
                let (first, last) = match group { #(#arms)* };
                first as _fsm::usize <= self as _fsm::usize && self as _fsm::usize <= last as _fsm::usize
            }
        }
    }

    fn set_impls(&self, set: &Ident, states: &[StateId], is: &TokenStream) -> TokenStream {
        let visibility = &self.chart.header().visibility;
        let count = number(states.len());
        let variants = states.iter().map(|&state| &self.names.states[state].variant);
        let names: Vec<String> = states.iter().map(|&state| name_of(&self.chart.states[state].name)).collect();
        let mut all = rust!([#(Self::#variants),*]);
        // A variant would hide an associated item of its name.
        let constant = only_if(names.iter().all(|name| name != "ALL"), || {
            let variants = std::mem::replace(&mut all, rust!(Self::ALL));
            rust! {
                /// Every variant, in declaration order.
                #visibility const ALL: [Self; #count] = #variants;
            }
        });
        rust! {
            impl #set {
                #constant
                /// The name in the declaration.
                #visibility const fn name(self) -> &'static _fsm::str { <Self as _fsm::StateSet>::NAMES[self as _fsm::usize] }
                #is
            }
            impl _fsm::StateSet for #set {
                const ALL: &'static [Self] = &#all;
                const NAMES: &'static [&'static _fsm::str] = &[#(#names),*];
                #[inline]
                fn index(self) -> _fsm::usize { self as _fsm::usize }
            }
            impl _fsm::fmt::Display for #set {
                fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result { f.pad((*self).name()) }
            }
            impl _fsm::Debug for #set {
                fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result { f.write_str((*self).name()) }
            }
            impl _fsm::FromStr for #set {
                type Err = _fsm::UnknownState;
                fn from_str(text: &_fsm::str) -> _fsm::Result<Self, _fsm::UnknownState> { _fsm::parse_state(text) }
            }
        }
    }
}
