//! The public enums of leaf states and of groups.

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, only_if};
use crate::emit::shared::{doc, number};
use crate::model::StateId;
use crate::syntax::name_of;

const DERIVED: [&str; 7] = ["Clone", "Copy", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"];

impl Emitter<'_, '_> {
    pub(super) fn state_enums(&self) -> TokenStream {
        let (machine, groups): (_, Vec<StateId>) = (&self.chart.header().name, self.chart.groups().collect());
        let leaves: Vec<StateId> = self.chart.leaves().collect();
        let leaves =
            self.state_enum(&self.names.state, &format!("The states of [`{machine}`] that have no children."), &leaves);
        let about = format!("The states of [`{machine}`] that have children.");
        let groups = only_if(!groups.is_empty(), || self.state_enum(&self.names.group, &about, &groups));
        rust!(#leaves #groups)
    }

    fn state_enum(&self, name: &Ident, about: &str, states: &[StateId]) -> TokenStream {
        let header = self.chart.header();
        let variants = states.iter().map(|&id| {
            let (attributes, name) = (&self.chart.states[id].syntax.attributes, &self.chart.states[id].name);
            let about = attributes.docs().next().is_none().then(|| doc(format_args!("The state `{name}`.")));
            let attributes = self.passed_to_state(&attributes.passed);
            rust!(#about #(#attributes)* #name)
        });
        let asked = header.options.state_derive.iter();
        let asked: Vec<syn::Attribute> = asked.map(|path| syn::parse_quote!(#[derive(#path)])).collect();
        let derives = crate::emit::shared::Derives::new(&asked).attributes(&["Debug"], &DERIVED, &self.shared.runtime);
        let (about, visibility) = (doc(about), &header.visibility);
        rust!(#about #derives #visibility enum #name { #(#variants,)* })
    }

    pub(super) fn state_impls(&self) -> TokenStream {
        let (leaves, groups): (Vec<StateId>, Vec<StateId>) =
            (self.chart.leaves().collect(), self.chart.groups().collect());
        let (state, group) = (&self.names.state, &self.names.group);
        let membership = only_if(!groups.is_empty(), || self.membership(&groups));
        let leaves = self.set_impls(state, &leaves, &membership, &rust!(Leaf));
        let groups =
            only_if(!groups.is_empty(), || self.set_impls(group, &groups, &self.nesting(&groups), &rust!(Group)));
        rust!(#leaves #groups)
    }

    /// `State::is`. A group's leaves follow each other, so it is a range check.
    fn membership(&self, groups: &[StateId]) -> TokenStream {
        let ends = |group: StateId| {
            let first = self.chart.descendants(group).find(|&state| self.chart.is_leaf(state));
            (first.unwrap_or(group), self.chart.states[group].last)
        };
        self.range_check("Whether this state is inside `group`.", groups, ends)
    }

    /// `Group::is`.
    fn nesting(&self, groups: &[StateId]) -> TokenStream {
        let ends = |group: StateId| {
            let end = groups.partition_point(|&other| other <= self.chart.states[group].last);
            (group, groups[end - 1])
        };
        self.range_check("Whether this is `group`, or inside it.", groups, ends)
    }

    fn range_check(
        &self,
        about: &str,
        groups: &[StateId],
        ends: impl Fn(StateId) -> (StateId, StateId),
    ) -> TokenStream {
        let arms = groups.iter().map(|&group| {
            let (path, (first, last)) = (self.path(group), ends(group));
            let (first, last) = (&self.names.states[first].variant, &self.names.states[last].variant);
            rust!(#path => (Self::#first, Self::#last),)
        });
        let (about, visibility, group) = (doc(about), &self.chart.header().visibility, &self.names.group);
        rust! {
            #about
            #[inline]
            #[must_use]
            #visibility const fn is(self, group: #group) -> _fsm::bool {
                let (first, last) = match group { #(#arms)* };
                first as _fsm::usize <= self as _fsm::usize && self as _fsm::usize <= last as _fsm::usize
            }
        }
    }

    fn set_impls(&self, set: &Ident, states: &[StateId], is: &TokenStream, node: &TokenStream) -> TokenStream {
        let (visibility, count) = (&self.chart.header().visibility, number(states.len()));
        let variants = states.iter().map(|&state| &self.names.states[state].variant);
        let names = states.iter().map(|&state| name_of(&self.chart.states[state].name));
        let (state, group) = (&self.names.state, self.group_type(&rust!(_fsm)));
        // A variant hides an associated item of its name.
        let has_all = states.iter().any(|&state| self.chart.states[state].name == "ALL");
        let (all, constant) = match has_all {
            true => (rust!([#(Self::#variants),*]), rust!()),
            false => {
                let constant = rust! {
                    /// Every variant, in declaration order.
                    #visibility const ALL: [Self; #count] = [#(Self::#variants),*];
                };
                (rust!(Self::ALL), constant)
            }
        };
        rust! {
            impl #set {
                #constant

                /// The name in the declaration.
                #[must_use]
                #visibility const fn name(self) -> &'static _fsm::str {
                    <Self as _fsm::StateSet>::NAMES[self as _fsm::usize]
                }

                #is
            }
            impl _fsm::Named for #set {
                fn name(&self) -> &'static _fsm::str {
                    (*self).name()
                }
            }
            impl _fsm::StateSet for #set {
                const ALL: &'static [Self] = &#all;
                const NAMES: &'static [&'static _fsm::str] = &[#(#names),*];

                #[inline]
                fn index(self) -> _fsm::usize {
                    self as _fsm::usize
                }
            }
            impl _fsm::fmt::Display for #set {
                fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
                    f.pad((*self).name())
                }
            }
            impl _fsm::Debug for #set {
                fn fmt(&self, f: &mut _fsm::fmt::Formatter<'_>) -> _fsm::fmt::Result {
                    f.write_str((*self).name())
                }
            }
            impl _fsm::FromStr for #set {
                type Err = _fsm::UnknownState;

                fn from_str(text: &_fsm::str) -> _fsm::Result<Self, _fsm::UnknownState> {
                    _fsm::parse_state(text)
                }
            }
            impl _fsm::From<#set> for _fsm::Node<#state, #group> {
                #[inline]
                fn from(state: #set) -> Self {
                    Self::#node(state)
                }
            }
        }
    }
}
