//! Resolves a rule's target into routes, and matches its values with the fields that they enter.

use proc_macro2::Ident;

use super::build::Builder;
use super::code::Role;
use super::{Chart, FieldId, Precondition, Route, StateId, Target, Value};
use crate::diagnostics;
use crate::syntax::ast::{self, Destination, TargetKind};
use crate::syntax::name_of;

impl<'a> Builder<'a> {
    /// A `revert` gets its routes later, once every way into its state is known.
    pub(super) fn target(&mut self, source: StateId, syntax: &'a ast::Target, locals: &[Ident]) -> Option<Target<'a>> {
        let destinations = syntax.kind.destinations();
        let states = self.states(destinations);
        // Before `states?`, so that the mistakes of both are reported.
        let fallback = self.states(&syntax.fallback)?;
        let states = states?;
        let domain = |targets: &[StateId]| self.chart.domain(source, targets, syntax.reenter.is_some());
        let plain = |targets: &[StateId]| self.chart.route(Precondition::Always, source, domain(targets), targets);
        let mut routes = Vec::new();
        match &syntax.kind {
            TargetKind::States(_) => routes.push(plain(&states)),
            TargetKind::Revert => routes.extend((!fallback.is_empty()).then(|| plain(&fallback))),
            TargetKind::History { is_deep, of } => {
                let owner = states[0];
                if self.chart.is_leaf(owner) {
                    let name = &of.name;
                    self.diagnostics
                        .error(name.span(), format!("`{name}` has no children to remember; write `=> {name}`"));
                    return None;
                }
                routes = self.chart.resume_routes(source, domain(&states), owner, *is_deep);
                if !fallback.is_empty() || !self.chart.is_within(source, owner) {
                    routes.push(plain(if fallback.is_empty() { &states } else { &fallback }));
                }
                let state = &mut self.chart.states[owner];
                *(if *is_deep { &mut state.has_deep_history } else { &mut state.has_history }) = true;
            }
        }
        let over = syntax.over.as_ref().map(|length| self.names.length(length, locals));
        let mut target = Target { syntax, states, fallback, routes, values: Vec::new(), moved: Vec::new(), over };
        let main = destinations.iter().zip(target.states.clone()).map(|(written, state)| (written, state, false));
        let other = syntax.fallback.iter().zip(target.fallback.clone()).map(|(written, state)| (written, state, true));
        let mut is_whole = true;
        for (destination, state, is_fallback) in main.chain(other) {
            for (name, fragment) in &destination.values {
                let code = self.names.code(fragment, locals, Role::Value);
                let field = code.as_ref().and_then(|_| self.supply(&mut target, name, state, is_fallback));
                is_whole &= field.is_some();
                target.values.extend(field.zip(code).map(|(field, code)| Value { field, code }));
            }
        }
        if is_whole {
            self.check_supplied(&target);
        }
        Some(target)
    }

    fn states(&self, destinations: &[Destination]) -> Option<Vec<StateId>> {
        let states: Vec<Option<StateId>> =
            destinations.iter().map(|destination| self.names.state(&destination.name)).collect();
        let states: Vec<StateId> = states.into_iter().collect::<Option<_>>()?;
        for (index, (destination, &state)) in destinations.iter().zip(&states).enumerate() {
            if let Some(&other) = states[..index].iter().find(|&&other| !self.chart.are_orthogonal(state, other)) {
                let name = &destination.name;
                let other = &self.chart.states[other].name;
                let message =
                    format!("`{other}` and `{name}` are not in different regions of a parallel state; keep one");
                self.diagnostics.error(name.span(), message);
                return None;
            }
        }
        Some(states)
    }

    /// Hands the target's next value to the field called `name` on each route, and gives one such field.
    fn supply(&self, target: &mut Target, name: &Ident, destination: StateId, is_fallback: bool) -> Option<FieldId> {
        let text = name_of(name);
        let fields = &self.names.scope.fields;
        let skipped = if is_fallback { target.routes.len() - 1 } else { 0 };
        let mut found = Vec::new();
        for (index, route) in target.routes.iter().enumerate().skip(skipped) {
            let mut named: Vec<FieldId> =
                self.fields_built(route).filter(|&field| fields[field].name == text).collect();
            // Regions may use the same name. Prefer a field of the destination, its ancestors or its descendants.
            if named.iter().any(|&field| self.chart.overlap(fields[field].owner, destination)) {
                named.retain(|&field| self.chart.overlap(fields[field].owner, destination));
            }
            let message = match *named.as_slice() {
                [] => continue,
                [field] if route.value_of(field).is_none() => {
                    found.push((index, field));
                    continue;
                }
                [_] => format!("`{name}` is supplied twice; remove one"),
                [one, other, ..] => {
                    let [one, other] = [one, other].map(|field| &self.chart.states[fields[field].owner].name);
                    format!(
                        "both `{one}` and `{other}` have a field `{name}`; write `({one} {{ {name}: … }}, {other} {{ {name}: … }})`"
                    )
                }
            };
            self.diagnostics.error(name.span(), message);
            return None;
        }
        if found.is_empty() {
            self.report_unknown_field(&target.routes[skipped..], name, destination);
        }
        for &(index, field) in &found {
            target.routes[index].supplied.push((field, target.values.len()));
        }
        found.first().map(|&(_, field)| field)
    }

    fn report_unknown_field(&self, routes: &[Route], name: &Ident, destination: StateId) {
        let text = name_of(name);
        let fields = &self.names.scope.fields;
        let has_it = |&state: &StateId| self.chart.states[state].fields.iter().any(|&field| fields[field].name == text);
        if let Some(owner) = self.chart.lineage(destination).find(has_it) {
            let owner = &self.chart.states[owner].name;
            let message = format!(
                "`{name}` belongs to `{owner}`, which this rule does not enter; assign it in an action instead"
            );
            return self.diagnostics.error(name.span(), message);
        }
        let entered = routes.iter().flat_map(|route| self.fields_built(route)).map(|field| fields[field].name.as_str());
        let fix = format!("declare it in `{}` with `let {name}: Type;`", self.chart.states[destination].name);
        self.diagnostics.unknown("field", name, entered, &fix);
    }

    fn check_supplied(&self, target: &Target) {
        let fields = &self.names.scope.fields;
        for (index, route) in target.routes.iter().enumerate() {
            let required = route.built().flat_map(|state| self.required_fields(state));
            let missing: Vec<FieldId> = required.filter(|&field| route.value_of(field).is_none()).collect();
            let is_fallback = index + 1 == target.routes.len() && !target.fallback.is_empty();
            let written = if is_fallback { &target.syntax.fallback } else { target.syntax.kind.destinations() };
            let (Some(&first), Some(Destination { name, .. })) = (missing.first(), written.first()) else { continue };
            let names = || missing.iter().map(|&field| &fields[field].syntax.name);
            let message = format!(
                "this enters `{}` without {}; write `{name} {{ {} }}`, or declare a starting value",
                self.chart.states[fields[first].owner].name,
                diagnostics::list(names(), "and"),
                names().map(|field| format!("{field}: …")).collect::<Vec<_>>().join(", "),
            );
            return self.diagnostics.error(name.span(), message);
        }
    }

    fn fields_built(&self, route: &Route) -> impl Iterator<Item = FieldId> {
        route.built().flat_map(|state| self.chart.states[state].fields.iter().copied())
    }

    /// The fields of a state that every way in must supply.
    pub(super) fn required_fields(&self, state: StateId) -> impl Iterator<Item = FieldId> {
        self.chart.states[state].fields.iter().copied().filter(|&id| self.names.scope.fields[id].is_required())
    }
}

impl Chart<'_> {
    /// Finds the fields that each `move` takes: those that it mentions, of states that it is sure to leave.
    pub(super) fn find_moved_fields(&mut self) {
        for id in self.rules.ids() {
            let moved = self.rules[id].effects().map(|effect| {
                let Some(target) = effect.target.as_ref().filter(|target| target.syntax.moves.is_some()) else {
                    return Vec::new();
                };
                let code = effect.actions.iter().map(super::Action::code);
                let code = code.chain(target.expressions());
                let mut fields: Vec<FieldId> = code.flat_map(|code| code.fields.iter().copied()).collect();
                let is_left = |owner| {
                    owner != super::ROOT && target.routes.iter().all(|route| self.is_below(owner, route.domain))
                };
                fields.retain(|&field| is_left(self.scope.fields[field].owner));
                super::sorted(fields)
            });
            let moved: Vec<Vec<FieldId>> = moved.collect();
            let rule = &mut self.rules[id];
            for (effect, moved) in std::iter::once(&mut rule.effect).chain(&mut rule.failure).zip(moved) {
                if let Some(target) = &mut effect.target {
                    target.moved = moved;
                }
            }
        }
    }
}
