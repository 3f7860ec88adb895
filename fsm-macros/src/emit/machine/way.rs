//! Which route a transition takes, its two ends, and whether it may happen.

use proc_macro2::TokenStream;

use super::Emitter;
use super::method::{Method, Takes};
use super::transition::Transition;
use crate::emit::shared::number;
use crate::model::{Condition, Needs, ROOT, Route, Way, sorted};

impl Emitter<'_, '_> {
    /// The first leaf that a route leaves, and the first that it enters.
    pub(super) fn ends(&self, route: &Route) -> (TokenStream, TokenStream) {
        let from = self.chart.first_leaf_left(route).map(|leaf| self.path(leaf));
        let to = match (self.chart.first_leaf_entered(route), route.way, route.restored_below) {
            (Some(leaf), ..) => self.path(leaf),
            (None, Way::Resume { .. }, Some(owner)) => self.first_leaf_below(owner),
            (None, ..) => rust!(point.leaf),
        };
        (from.unwrap_or_else(|| self.first_leaf_below(route.domain)), to)
    }

    /// An expression for the `Way` that a transition would take now, if any.
    pub(super) fn way(&self, transition: &Transition) -> TokenStream {
        self.call_for(transition.key, &(transition.name)(), Takes::Machine, rust!(), || {
            let mut body = rust!(_fsm::None);
            for (index, route) in transition.routes.iter().enumerate().rev() {
                let (index, (from, to), domain) = (number(index), self.ends(route), self.domain(route.domain));
                let way = rust!(_fsm::Some(_fsm::Way { route: #index, domain: #domain, from: #from, to: #to }));
                body = match self.route_condition(transition, route) {
                    Some(condition) => rust!(if #condition { return #way; } #body),
                    None => way,
                };
            }
            let (state, origin) = (&self.names.state, transition.is_revert().then(|| self.origin(transition.source)));
            let origin = origin.map(|origin| rust!(let origin = #origin;));
            Method::new("The way that this transition would take now.", rust!(#origin #body))
                .returning(rust!(_fsm::Option<_fsm::Way<#state>>))
        })
    }

    fn route_condition(&self, transition: &Transition, route: &Route) -> Option<TokenStream> {
        let is_last = transition.routes.last().is_some_and(|last| std::ptr::eq(last, route));
        Some(match route.way {
            Way::Revert => {
                let domain = self.domain(route.domain);
                rust!(let _fsm::Some((_, point @ _fsm::ReturnPoint { domain: #domain, .. })) = origin)
            }
            _ if is_last => return None,
            Way::Always => return None,
            Way::Goto => self.is_active(route.domain),
            Way::Resume { child: Some(child), .. } => self.holds(&rust!(self.state), child),
            Way::Resume { owner, child: None } => {
                let slot = self.plan.storage.slots_below(owner)[0];
                let (place, empty) = (self.slot(slot), self.empty(slot));
                rust!(!_fsm::matches!(#place, #empty))
            }
        })
    }

    /// Whether a transition has somewhere to go and is not vetoed. `is_noted` records why not in `check`.
    pub(super) fn applies(&self, transition: &Transition, is_noted: bool) -> TokenStream {
        let permitted = |from, to| {
            let permits = self.permits(&from, &to);
            if is_noted { rust!(check.allowed(#permits)) } else { permits }
        };
        if let Some(route) = transition.only_route() {
            let (from, to) = self.ends(route);
            return permitted(from, to);
        }
        let (way, permitted) = (self.way(transition), permitted(rust!(way.from), rust!(way.to)));
        let way = if is_noted { rust!(check.found(#way)) } else { way };
        rust!(#way.is_some_and(|way| #permitted))
    }

    /// Whether the validator and the hooks let a transition happen.
    pub(super) fn permits(&self, from: &TokenStream, to: &TokenStream) -> TokenStream {
        let (Some(condition), Some(syntax)) = (&self.chart.validate, &self.chart.syntax.outer.validate) else {
            return rust!(_hooks.allow(_context, #from, #to));
        };
        self.call("permits", Takes::Check, rust!(#from, #to), || {
            let (patterns, values) = (&syntax.parameters, [rust!(from), rust!(to)]);
            let (state, is_valid) = (&self.names.state, self.guard(condition));
            let body = rust! {
                #(let #patterns = #values;)*
                let is_valid: _fsm::bool = #is_valid;
                is_valid && _hooks.allow(_context, from, to)
            };
            Method::new("Whether `validate` and the hooks let a transition happen.", body)
                .taking(rust!(from: #state, to: #state))
                .returning(rust!(_fsm::bool))
        })
    }

    /// A guard that `can` may run before start-up, when it counts as true if the fields that it reads are missing.
    pub(super) fn guard(&self, condition: &Condition) -> TokenStream {
        let holds = self.splicer().condition(condition);
        let fields = sorted(Needs::of_condition(condition).fields().collect());
        let owners = fields.iter().map(|&field| self.chart.scope.fields[field].owner);
        if owners.filter(|&owner| owner != ROOT).any(|owner| self.chart.is_initial(owner)) {
            let is_unstarted = self.is_unstarted();
            return rust!((#is_unstarted || #holds));
        }
        let late = fields.into_iter().filter(|&field| self.is_late(field));
        let late: Vec<_> = late.map(|field| self.member_name(field)).collect();
        if late.is_empty() { holds } else { rust!((#(self.fields.#late.is_none() ||)* #holds)) }
    }
}
