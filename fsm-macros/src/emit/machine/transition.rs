//! The one mechanism behind every transition: exits, actions, new values, the swap, entries, `changed`.

use proc_macro2::{Ident, TokenStream};

use super::method::Key;
use super::{Emitter, only_if};
use crate::emit::shared::{Splicer, local, number};
use crate::model::{Action, Effect, FieldId, Route, RuleId, StateId, Target, Value, Way};

/// What a rule or a request does once it is chosen.
pub struct Transition<'t, 'a> {
    /// Identifies the method that finds its way.
    pub key: Key,
    /// The end of that method's name.
    pub name: Box<dyn Fn() -> String + 't>,
    pub rule: Option<RuleId>,
    pub source: StateId,
    pub actions: &'t [Action<'a>],
    pub target: Option<&'t Target<'a>>,
    pub routes: &'t [Route],
    pub is_internal: bool,
}

/// A transition's code. A joint step runs each part for all its transitions before the next part.
#[derive(Default)]
pub struct Parts {
    /// In a joint step, the variables that pass from one part to another.
    pub variables: TokenStream,
    pub begin: TokenStream,
    pub exits: TokenStream,
    /// For a transition that fires alone, this ends with the swap.
    pub actions: TokenStream,
    /// In a joint step, the swap of a `move`. The machine is poisoned until each has filled its slots again.
    pub refill: TokenStream,
    /// The swap of a route that reverts.
    pub swap_back: TokenStream,
    pub swap: TokenStream,
    pub entries: TokenStream,
    pub end: TokenStream,
}

/// The expressions for where a transition is going.
struct Course {
    route: TokenStream,
    from: TokenStream,
    to: TokenStream,
}

impl Transition<'_, '_> {
    /// Its route, if it has one that always applies.
    pub fn only_route(&self) -> Option<&Route> {
        match self.routes {
            [route] if route.way != Way::Revert => Some(route),
            _ => None,
        }
    }

    fn values(&self) -> impl Iterator<Item = (usize, &Value<'_>)> {
        self.target.into_iter().flat_map(|target| target.values.iter().enumerate())
    }

    /// How many values come no later than the last that several routes use, whose code can be written only once.
    fn early_count(&self) -> usize {
        let is_shared = |index: &usize| self.routes.iter().filter(|route| route.uses_value(*index)).count() > 1;
        self.values().map(|(index, _)| index).filter(is_shared).last().map_or(0, |last| last + 1)
    }

    pub fn is_revert(&self) -> bool {
        self.routes.first().is_some_and(|route| route.way == Way::Revert)
    }
}

impl<'a> Emitter<'_, 'a> {
    /// A rule's own transition, and the one in the `else` of its `try`.
    pub(super) fn transitions(&self, id: RuleId) -> (Transition<'_, 'a>, Option<Transition<'_, 'a>>) {
        let rule = &self.chart.rules[id];
        let build = |kind, effect| {
            let Effect { actions, target }: &Effect = effect;
            let (key, is_internal) = ((kind, id.0), target.is_none());
            let (target, name) = (target.as_ref(), Box::new(move || self.rule_snake(id)));
            let routes = target.map_or(&[][..], |target| &target.routes);
            Transition { key, name, rule: Some(id), source: rule.source, actions, target, routes, is_internal }
        };
        (build("way_of", &rule.effect), rule.failure.as_ref().map(|failure| build("way_after_failed", failure)))
    }

    /// A transition that fires alone. It ends with what `finish` gives for the route taken, or for none.
    pub(super) fn run(&self, transition: &Transition, finish: &dyn Fn(Option<&Route>) -> TokenStream) -> TokenStream {
        let (Parts { begin, exits, actions, entries, end, .. }, course) = self.parts_and_course(transition, false);
        // A `revert` in a state that nothing enters from outside has no route either.
        let finish = match transition.routes.is_empty() {
            true => finish(None),
            false => by_route(transition, &course, |route| finish(Some(route))),
        };
        rust!(#begin #exits #actions #entries #end #finish)
    }

    /// A transition that fires in a joint step. The new variants that hold fields wait in `next` for the swap.
    pub(super) fn parts(&self, transition: &Transition) -> Parts {
        self.parts_and_course(transition, true).0
    }

    fn parts_and_course(&self, transition: &Transition, is_joint: bool) -> (Parts, Course) {
        let mut parts = Parts::default();
        let course = self.course(transition, is_joint, &mut parts);
        let moved = self.moved(transition);
        let splicer = Splicer { owned: &moved, ..self.splicer() };
        let (taken, actions) = (self.take_fields(&moved), splicer.actions(transition.actions));
        let rearm = |route: Option<&Route>| {
            let stays = route.is_none_or(|route| !self.chart.is_below(transition.source, route.domain));
            transition.rule.filter(|_| stays).map(|rule| self.after_firing(rule)).unwrap_or_default()
        };
        if transition.is_internal {
            let rearm = rearm(None);
            return (Parts { actions: rust!(#actions #rearm), ..parts }, course);
        }
        let rearm = by_route(transition, &course, |route| rearm(Some(route)));
        let common = self.early_values(transition, &splicer, &course);
        let blend = self.blend(transition, &splicer, &course, is_joint, &mut parts);
        // Pruning asks which states are active, so after a `move` it waits until the machine is whole.
        let prune = |route: &Route, is_now| only_if(is_now, || self.prune_after(route));
        let swap = |route: &Route| {
            let (swap, pruned) = (self.swap(transition, route, &course.from, is_joint), prune(route, moved.is_empty()));
            rust!(#swap #pruned)
        };
        let own = by_route(transition, &course, |route| {
            let (supplied, starting) =
                (self.own_values(transition, &splicer, route), self.new_values(route, transition.target));
            let last = if is_joint { self.stage(route) } else { swap(route) };
            rust!(#supplied #starting #last)
        });
        parts.exits = by_route(transition, &course, |route| self.exits(route));
        parts.actions = rust!(#taken #actions #rearm #common #blend #own);
        if is_joint {
            let swap_if = |reverts: bool| {
                by_route(transition, &course, |route| only_if((route.way == Way::Revert) == reverts, || swap(route)))
            };
            parts.swap_back = swap_if(true);
            *(if moved.is_empty() { &mut parts.swap } else { &mut parts.refill }) = swap_if(false);
        } else if !moved.is_empty() {
            // The fields that were not moved on are dropped before any `enter` hook.
            let (actions, over) =
                (&parts.actions, transition.target.and_then(|target| target.over.as_ref()).map(|_| rust!(over)));
            parts.actions = rust!(let (#over) = { #actions self.poisoned = false; #over };);
        }
        parts.entries = by_route(transition, &course, |route| {
            let (pruned, entries) = (prune(route, !moved.is_empty()), self.entries(route, transition.target));
            rust!(#pruned #entries)
        });
        let (announce, blend) = (self.announce(&course.from, &course.to), &parts.end);
        parts.end = rust!(#announce #blend);
        (parts, course)
    }

    fn course(&self, transition: &Transition, is_joint: bool, parts: &mut Parts) -> Course {
        if transition.is_internal {
            return Course { route: rust!(), from: rust!(), to: rust!() };
        }
        let Some(route) = transition.only_route() else {
            let (found, initial) = (self.way(transition), self.path(self.chart.initial_leaf(crate::model::ROOT)));
            let name = variable(transition, "way", is_joint, &rust!(_fsm::Way::none(#initial)), parts);
            parts.begin.extend(assign(&name, &rust!(_fsm::Way::found(#found)), is_joint));
            return Course { route: rust!(#name.route), from: rust!(#name.from), to: rust!(#name.to) };
        };
        let mut end = |name, value: TokenStream, leaf: Option<StateId>| {
            if leaf.is_some() {
                return value;
            }
            let name = variable(transition, name, is_joint, &value, parts);
            parts.begin.extend(only_if(!is_joint, || assign(&name, &value, false)));
            rust!(#name)
        };
        let (from, to) = self.ends(route);
        let from = end("from", from, self.chart.first_leaf_left(route));
        Course { route: rust!(), from, to: end("to", to, self.chart.first_leaf_entered(route)) }
    }

    /// Sets `parts.end` to replace the blend, and gives the statement that works out its length.
    fn blend(
        &self,
        transition: &Transition,
        splicer: &Splicer,
        course: &Course,
        is_joint: bool,
        parts: &mut Parts,
    ) -> TokenStream {
        let Some((target, length)) = transition.target.and_then(|target| Some((target, target.over.as_ref()?))) else {
            parts.end = only_if(self.plan.has_blend, || rust!(self.blend = _fsm::None;));
            return TokenStream::new();
        };
        let (over, Course { from, to, .. }) =
            (variable(transition, "over", is_joint, &rust!(_fsm::Span::ZERO), parts), course);
        parts.end = by_route(transition, course, |route| {
            let first = route.targets.first().or(target.states.first());
            let node = first.map_or_else(|| rust!(_fsm::Leaf(#to)), |&state| self.node(state, &self.path(state)));
            rust!(self.blend = _fsm::Blend::start(#from, #node, #over, late);)
        });
        assign(&over, &splicer.length(length), is_joint)
    }

    fn exits(&self, route: &Route) -> TokenStream {
        // Which states are active is not known below the source, nor in the regions beside it.
        let known = self.chart.lineage(route.source).take_while(|&state| self.chart.is_within(state, route.domain));
        let innermost = known.filter(|&state| self.chart.is_parallel(state)).last().unwrap_or(route.source);
        let below = only_if(!self.chart.is_leaf(innermost), || self.exit_below(innermost));
        let own = self.chart.lineage_below(innermost, route.domain).map(|state| self.exit(state));
        rust!(#below #(#own)*)
    }

    pub(super) fn entries(&self, route: &Route, target: Option<&Target>) -> TokenStream {
        let written = |state: StateId| {
            let target = target?;
            let names = target.syntax.kind.destinations().iter().chain(&target.syntax.fallback);
            names
                .zip(target.states.iter().chain(&target.fallback))
                .find(|&(_, &id)| id == state)
                .map(|(own, _)| &own.name)
        };
        let mut entries = only_if(route.restored_below == Some(route.domain), || self.enter_below(route.domain));
        let mut walked = None;
        for &state in &route.entered {
            if walked.is_some_and(|walked| self.chart.is_within(state, walked)) {
                continue;
            }
            entries.extend(self.enter(state, written(state)));
            // Regions are entered through one method, or every way in would list them all.
            if self.chart.is_parallel(state) || route.restored_below == Some(state) {
                entries.extend(self.enter_below(state));
                walked = Some(state);
            }
        }
        entries
    }

    /// The fields that a `move` takes, with the names of their variables.
    fn moved(&self, transition: &Transition) -> Vec<(FieldId, Ident)> {
        let Some(target) = transition.target else { return Vec::new() };
        let name = |field: FieldId| {
            let actions = transition.actions.iter().map(Action::code);
            match actions
                .chain(target.expressions())
                .any(|code| code.fields.contains(&field) && !code.passed.contains(&field))
            {
                true => self.chart.scope.fields[field].syntax.name.clone(),
                // Only a declared action uses it. Its bare name could hide one of the macro's variables.
                false => local(&format!("moved_{}", self.chart.scope.fields[field].name)),
            }
        };
        target.moved.iter().map(|&field| (field, name(field))).collect()
    }

    /// The values that are computed before the routes part, each only if the route taken uses it.
    fn early_values(&self, transition: &Transition, splicer: &Splicer, course: &Course) -> TokenStream {
        let supply = |(index, value): (usize, &Value)| {
            let (name, ty) = (&self.names.values[value.field], &self.chart.scope.fields[value.field].syntax.ty);
            let value = splicer.value(&value.code);
            if transition.routes.iter().all(|route| route.uses_value(index)) {
                return rust!(let mut #name: #ty = #value;);
            }
            let users = transition.routes.iter().enumerate().filter(|(_, route)| route.uses_value(index));
            let (route, users) = (&course.route, users.map(|(position, _)| number(position)));
            rust!(let #name: _fsm::Option<#ty> = match #route { #(#users)|* => _fsm::Some(#value), _ => _fsm::None };)
        };
        transition.values().take(transition.early_count()).map(supply).collect()
    }

    /// Statements that leave each value that `route` uses in its variable.
    fn own_values(&self, transition: &Transition, splicer: &Splicer, route: &Route) -> TokenStream {
        let supply = |(index, value): (usize, &Value)| {
            let (name, ty) = (&self.names.values[value.field], &self.chart.scope.fields[value.field].syntax.ty);
            if index >= transition.early_count() {
                let value = splicer.value(&value.code);
                return rust!(let mut #name: #ty = #value;);
            }
            let is_optional = transition.routes.iter().any(|route| !route.uses_value(index));
            only_if(is_optional, || rust!(let _fsm::Some(mut #name) = #name else { _fsm::impossible() };))
        };
        transition.values().filter(|&(index, _)| route.uses_value(index)).map(supply).collect()
    }

    /// Statements that put each field that a route builds into its variable, if the target has not.
    pub(super) fn new_values(&self, route: &Route, target: Option<&Target>) -> TokenStream {
        let (mut owned, mut statements) = (Vec::new(), TokenStream::new());
        for &field in route.built().flat_map(|state| &self.chart.states[state].fields) {
            let name = &self.names.values[field];
            let supplied = route.value_of(field).zip(target).map(|(index, target)| target.values[index].field);
            let value = match supplied {
                Some(supplied) => (supplied != field).then(|| &self.names.values[supplied]).map(|other| rust!(#other)),
                None => Some(Splicer { owned: &owned, ..self.splicer() }.starting_value(field)),
            };
            statements.extend(value.map(|value| rust!(let mut #name = #value;)));
            owned.push((field, name.clone()));
        }
        statements
    }
}

/// The code for whichever route is taken.
fn by_route(transition: &Transition, course: &Course, code: impl Fn(&Route) -> TokenStream) -> TokenStream {
    let mut codes: Vec<TokenStream> = transition.routes.iter().map(code).collect();
    if codes.iter().all(TokenStream::is_empty) {
        return TokenStream::new();
    }
    let last = codes.pop().unwrap_or_default();
    let (route, indices) = (&course.route, (0..codes.len()).map(number));
    if codes.is_empty() { last } else { rust!(match #route { #(#indices => { #codes })* _ => { #last } }) }
}

/// A variable of one transition. A joint step declares it first, with the value `initial`.
fn variable(transition: &Transition, name: &str, is_joint: bool, initial: &TokenStream, parts: &mut Parts) -> Ident {
    if !is_joint {
        return local(name);
    }
    let name = local(&format!("{name}_{}_{}", transition.key.0, transition.key.1));
    parts.variables.extend(rust!(let mut #name = #initial;));
    name
}

fn assign(name: &Ident, value: &TokenStream, is_joint: bool) -> TokenStream {
    if is_joint { rust!(#name = #value;) } else { rust!(let #name = #value;) }
}
