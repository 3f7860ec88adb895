//! Which route a transition takes, its two ends, and whether it may happen.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use super::method::Method;
use super::transition::Variable;
use crate::emit::shared::number;
use crate::lower::Transition;
use crate::model::{Condition, Needs, Precondition, ROOT, Route, StateId, sorted};
use crate::plan::{Helper, local};

impl Emitter<'_> {
    /// The name of one of a transition's variables. Those of a microstep's rules are all in view at once.
    pub(super) fn variable(&self, transition: &Transition, name: &str) -> Ident {
        match transition.rule().filter(|&rule| self.plan.shares_step(rule)) {
            Some(_) => local(&format!("{name}_{}", self.plan.origin_name(transition.origin))),
            None => local(name),
        }
    }

    pub(super) fn variables(&self, transition: &Transition) -> Vec<Variable> {
        let mut variables = Vec::new();
        let mut add = |name, value, placeholder| {
            variables.push(Variable { name: self.variable(transition, name), value, placeholder })
        };
        let any_leaf = || self.path(self.chart.initial_leaf(ROOT));
        if let Some(route) = transition.only_route() {
            if self.chart.first_leaf_left(route).is_none() {
                add("from", Some(self.first_leaf_below(route.domain)), any_leaf());
            }
            if self.chart.first_leaf_entered(route).is_none() {
                add("to", Some(self.first_leaf_entered(transition, route)), any_leaf());
            }
        } else if !transition.is_internal() {
            let course = self.invoke(Helper::Course(transition.origin), rust!());
            let leaf = any_leaf();
            add("course", Some(rust!(_fsm::Course::found(#course))), rust!(_fsm::Course::none(#leaf)));
        }
        if transition.target.is_some_and(|target| target.over.is_some()) {
            add("over", None, rust!(_fsm::Interval::ZERO));
        }
        variables
    }

    /// The first leaf that a transition leaves and the first that it enters, once it has its variables.
    pub(super) fn ends(&self, transition: &Transition) -> [TokenStream; 2] {
        let Some(route) = transition.only_route() else {
            let course = self.variable(transition, "course");
            return [rust!(#course.from), rust!(#course.to)];
        };
        let end = |leaf: Option<StateId>, name| {
            leaf.map_or_else(
                || quote::ToTokens::into_token_stream(self.variable(transition, name)),
                |leaf| self.path(leaf),
            )
        };
        [end(self.chart.first_leaf_left(route), "from"), end(self.chart.first_leaf_entered(route), "to")]
    }

    fn first_leaf_left(&self, route: &Route) -> TokenStream {
        self.chart.first_leaf_left(route).map_or_else(|| self.first_leaf_below(route.domain), |leaf| self.path(leaf))
    }

    fn first_leaf_entered(&self, transition: &Transition, route: &Route) -> TokenStream {
        match (self.chart.first_leaf_entered(route), route.precondition, route.restored_below) {
            (Some(leaf), ..) => self.written_path(transition, leaf),
            (None, Precondition::Resume { .. }, Some(owner)) => self.first_leaf_below(owner),
            (None, ..) => rust!(point.leaf),
        }
    }

    /// The path of a state, ending in the target's own token for it, if there is one. The editor follows that.
    pub(super) fn written_path(&self, transition: &Transition, state: StateId) -> TokenStream {
        let written = transition.target.and_then(|target| {
            let names = target.syntax.kind.destinations().iter().chain(&target.syntax.fallback);
            names.zip(target.states.iter().chain(&target.fallback)).find(|&(_, &named)| named == state)
        });
        written.map_or_else(|| self.path(state), |(written, _)| self.path_with(state, &written.name))
    }

    pub(super) fn course(&self, transition: &Transition) -> Method {
        let mut body = rust!(_fsm::None);
        for (position, route) in transition.routes.iter().enumerate().rev() {
            let is_last = position + 1 == transition.routes.len();
            let position = number(position);
            let domain = self.domain(route.domain);
            let from = self.first_leaf_left(route);
            let to = self.first_leaf_entered(transition, route);
            let course = rust!(_fsm::Some(_fsm::Course { route: #position, domain: #domain, from: #from, to: #to }));
            body = match self.precondition(route, is_last) {
                Some(holds) => rust!(if #holds { return #course; } #body),
                None => course,
            };
        }
        let reverts = transition.routes.first().is_some_and(|route| route.precondition == Precondition::Revert);
        let origin = reverts.then(|| self.origin(transition.source)).into_iter();
        let state = &self.names.state;
        Method::new("The route that this transition would take now.", rust!(#(let origin = #origin;)* #body))
            .returning(rust!(_fsm::Option<_fsm::Course<#state>>))
    }

    fn precondition(&self, route: &Route, is_last: bool) -> Option<TokenStream> {
        Some(match route.precondition {
            Precondition::Revert => {
                let domain = self.domain(route.domain);
                rust!(let _fsm::Some((_, point @ _fsm::ReturnPoint { domain: #domain, .. })) = origin)
            }
            _ if is_last => return None,
            Precondition::Always => return None,
            Precondition::Goto => self.is_active(route.domain),
            Precondition::Resume { child: Some(child), .. } => self.holds(&rust!(self.state), child),
            Precondition::Resume { owner, child: None } => {
                let is_vacant = self.is_vacant(&rust!(self.state), self.plan.storage.slots_below(owner)[0]);
                rust!(!#is_vacant)
            }
        })
    }

    /// Whether a transition has somewhere to go and is not vetoed. `None` if it always applies.
    pub(super) fn applies(&self, transition: &Transition) -> Option<TokenStream> {
        if let Some(route) = transition.only_route() {
            return Some(self.is_permitted(&self.first_leaf_left(route), &self.first_leaf_entered(transition, route)));
        }
        (!transition.is_internal()).then(|| {
            let course = self.invoke(Helper::Course(transition.origin), rust!());
            let is_permitted = self.is_permitted(&rust!(course.from), &rust!(course.to));
            rust!(call.found(#course).is_some_and(|course| #is_permitted))
        })
    }

    pub(super) fn is_permitted(&self, from: &TokenStream, to: &TokenStream) -> TokenStream {
        match self.chart.validate {
            Some(_) => self.invoke(Helper::Permits, rust!(#from, #to)),
            None => rust!(call.allows(#from, #to)),
        }
    }

    pub(super) fn permits(&self) -> Method {
        let patterns = self.chart.syntax.outer.validate.iter().flat_map(|validate| &validate.parameters);
        let values = [rust!(left), rust!(entered)];
        let is_valid = self.chart.validate.as_ref().map(|condition| self.guard(condition));
        let body = rust! {
            #(let #patterns = #values;)*
            let is_valid: _fsm::bool = #is_valid;
            if is_valid { call.allows(left, entered) } else { call.refuse(_fsm::Reason::Vetoed) }
        };
        let state = &self.names.state;
        Method::new("Whether `validate` and the listener let a transition happen.", body)
            .taking(rust!(left: #state, entered: #state))
            .returning(rust!(_fsm::bool))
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
        let lazy = fields.into_iter().filter(|&field| self.is_lazy(field));
        let lazy: Vec<_> = lazy.map(|field| self.member_name(field)).collect();
        if lazy.is_empty() { holds } else { rust!((#(self.fields.#lazy.is_none() ||)* #holds)) }
    }
}
