//! Prints the operations of a transition.

use proc_macro2::{Ident, TokenStream};

use super::{Emitter, only_if};
use crate::emit::shared::{Carrier, Splicer, number};
use crate::lower::{Line, Op, Phase, Transition};
use crate::model::{FieldId, Route, StateId, Value};
use crate::plan::{Helper, local};

/// The code that ends a rule, given the route that it took.
pub type Finish<'f> = &'f dyn Fn(Option<&Route>) -> TokenStream;

/// A value that passes from one phase of a transition to a later one.
pub struct Variable {
    pub name: Ident,
    /// Its value, if that is known before anything is left.
    pub value: Option<TokenStream>,
    /// Any value of its type.
    pub placeholder: TokenStream,
}

impl Emitter<'_> {
    /// All the phases of a transition in a row, and then `finish`.
    pub(super) fn run(&self, transition: &Transition, finish: Finish) -> TokenStream {
        let variables = self.variables(transition).into_iter().map(|Variable { name, value, .. }| {
            let value = value.into_iter();
            rust!(let #name #(= #value)*;)
        });
        let lines = self.in_a_row(transition, &transition.lines);
        let finish = match transition.routes {
            [] => finish(None),
            routes => self.by_route(transition, |position| finish(Some(&routes[position]))),
        };
        rust!(#(#variables)* #lines #finish)
    }

    pub(super) fn in_a_row(&self, transition: &Transition, lines: &[Line]) -> TokenStream {
        let Some(take) = lines.iter().position(|line| matches!(line.op, Op::Take)) else {
            return self.lines(transition, lines);
        };
        // The fields that a `move` does not hand on are dropped before any `enter` hook.
        let entries = lines.partition_point(|line| line.phase < Phase::Enter);
        let [exits, owning, entries] =
            [&lines[..take], &lines[take..entries], &lines[entries..]].map(|lines| self.lines(transition, lines));
        rust!(#exits { #owning } #entries)
    }

    /// Each run of lines that depend on the route becomes one `match`.
    pub(super) fn lines(&self, transition: &Transition, lines: &[Line]) -> TokenStream {
        let moved = self.moved(transition);
        let mut splicer = Splicer { owned: &moved, ..self.splicer() };
        if transition.is_internal() && transition.rule().is_some_and(|rule| self.lends_to_actions(rule)) {
            splicer.carrier = Carrier::Parameter;
        }
        let on = |run: &[Line], position: Option<usize>| -> TokenStream {
            let route = position.map(|position| &transition.routes[position]);
            let ops = run.iter().filter(|line| line.route == position).map(|line| line.op);
            ops.map(|op| self.transition_op(op, transition, route, &splicer)).collect()
        };
        let print = |run: &[Line]| match run[0].route {
            None => on(run, None),
            Some(_) => self.by_route(transition, |position| on(run, Some(position))),
        };
        lines.chunk_by(|one, other| one.route.is_some() == other.route.is_some()).map(print).collect()
    }

    fn by_route(&self, transition: &Transition, code: impl Fn(usize) -> TokenStream) -> TokenStream {
        let mut codes: Vec<TokenStream> = (0..transition.routes.len()).map(code).collect();
        let last = codes.pop().unwrap_or_default();
        if codes.is_empty() || last.is_empty() && codes.iter().all(TokenStream::is_empty) {
            return last;
        }
        let course = self.variable(transition, "course");
        let positions = (0..codes.len()).map(number);
        rust!(match #course.route { #(#positions => { #codes })* _ => { #last } })
    }

    fn transition_op(&self, op: Op, transition: &Transition, route: Option<&Route>, splicer: &Splicer) -> TokenStream {
        match (op, route) {
            (Op::TellEnter(state), _) => self.tell("enter", state, &self.written_path(transition, state)),
            (Op::Take, _) => self.take_fields(splicer.owned),
            (Op::Run(action), _) => splicer.action(action),
            (Op::Supply(position, value), _) => self.supply(transition, position, value, route.is_some(), splicer),
            (Op::Claim(value), _) => {
                let name = &self.names.values[value.field];
                rust!(let _fsm::Some(mut #name) = #name else { _fsm::impossible() };)
            }
            (Op::Measure(length), _) => {
                let over = self.variable(transition, "over");
                let length = splicer.length(length);
                rust!(#over = #length;)
            }
            (Op::Build, Some(route)) => self.build(transition, route),
            (Op::Stage, Some(route)) => self.stage(route),
            (Op::Commit(commit), Some(route)) => self.commit(commit, transition, route),
            (Op::ChangedHook | Op::TellChanged | Op::StartBlend(_), _) => {
                self.finish_op(op, &self.ends(transition), transition)
            }
            _ => self.op(op),
        }
    }

    /// An operation that needs the first leaf left and the first entered.
    pub(super) fn finish_op(&self, op: Op, [from, to]: &[TokenStream; 2], transition: &Transition) -> TokenStream {
        match op {
            Op::ChangedHook => statement(&self.invoke(Helper::Changed, rust!(#from, #to))),
            Op::TellChanged => rust!(call.changed(#from, #to);),
            Op::StartBlend(state) => {
                let node = state.map_or_else(|| rust!(_fsm::Leaf(#to)), |state| self.node(state));
                let over = self.variable(transition, "over");
                rust!(self.blend = _fsm::Blend::start(#from, #node, #over, call.notes().late);)
            }
            _ => self.op(op),
        }
    }

    /// An operation that is the same in every transition.
    pub(super) fn op(&self, op: Op) -> TokenStream {
        let invoke = |helper| statement(&self.invoke(helper, TokenStream::new()));
        match op {
            Op::TellExit(state) => self.tell("exit", state, &self.path(state)),
            Op::TellEnter(state) => self.tell("enter", state, &self.path(state)),
            Op::ExitHook(state) => invoke(Helper::OnExit(state)),
            Op::EnterHook(state) => invoke(Helper::OnEnter(state)),
            Op::ExitBelow(state) if self.plan.leaves_quietly(state) => self.tell_first_leaf("exit", state),
            Op::ExitBelow(state) => invoke(Helper::ExitBelow(state)),
            Op::EnterBelow(state) => invoke(Helper::EnterBelow(state)),
            Op::Arm(rule) => invoke(Helper::StartTimer(rule)),
            Op::Rearm(rule) => self.rearm(rule),
            Op::Cancel(signal) => {
                let signal = &self.names.signals[&signal];
                rust!(raised.cancel(&_Signal::#signal);)
            }
            Op::Complete(state) => self.queue_done(state),
            Op::Prune => {
                let holders = self.holders();
                rust!(self.memory.prune(#holders);)
            }
            Op::Heal => rust!(self.poisoned = false;),
            Op::EndBlend => rust!(self.blend = _fsm::None;),
            _ => unreachable!("this operation needs its transition"),
        }
    }

    pub(super) fn ops(&self, ops: &[Op]) -> TokenStream {
        ops.iter().map(|&op| self.op(op)).collect()
    }

    fn tell(&self, verb: &str, state: StateId, path: &TokenStream) -> TokenStream {
        let method = if self.chart.is_leaf(state) { local(verb) } else { local(&format!("{verb}_group")) };
        rust!(call.#method(#path);)
    }

    pub(super) fn tell_first_leaf(&self, verb: &str, group: StateId) -> TokenStream {
        let method = local(verb);
        let leaf = self.first_leaf_below(group);
        rust!(call.#method(#leaf);)
    }

    /// The fields that a `move` takes, with the names of their variables.
    fn moved(&self, transition: &Transition) -> Vec<(FieldId, Ident)> {
        let Some(target) = transition.target.filter(|target| !target.moved.is_empty()) else { return Vec::new() };
        let actions =
            transition.lines.iter().filter_map(|line| if let Op::Run(own) = line.op { Some(own.code()) } else { None });
        let fragments: Vec<_> = actions.chain(target.expressions()).collect();
        let name = |field: FieldId| {
            // The bare name of one that only a declared action uses could hide one of the macro's variables.
            match fragments.iter().any(|code| code.fields.contains(&field) && !code.passed.contains(&field)) {
                true => self.chart.scope.fields[field].syntax.name.clone(),
                false => local(&format!("moved_{}", self.chart.scope.fields[field].name)),
            }
        };
        target.moved.iter().map(|&field| (field, name(field))).collect()
    }

    /// A value that only some routes use is an `Option`, unless it `is_on_route` already.
    fn supply(
        &self,
        transition: &Transition,
        position: usize,
        value: &Value,
        is_on_route: bool,
        splicer: &Splicer,
    ) -> TokenStream {
        let name = &self.names.values[value.field];
        let ty = &self.chart.scope.fields[value.field].syntax.ty;
        let value = splicer.value(&value.code);
        let users = transition.routes.iter().enumerate().filter(|(_, route)| route.uses_value(position));
        let users: Vec<_> = users.map(|(route, _)| number(route)).collect();
        if is_on_route || users.len() == transition.routes.len() {
            return rust!(let mut #name: #ty = #value;);
        }
        let course = self.variable(transition, "course");
        rust!(let #name: _fsm::Option<#ty> = match #course.route { #(#users)|* => _fsm::Some(#value), _ => _fsm::None };)
    }

    /// Statements that put each field that a route builds into its variable, if the target has not.
    fn build(&self, transition: &Transition, route: &Route) -> TokenStream {
        let mut owned = Vec::new();
        let mut statements = TokenStream::new();
        for &field in route.built().flat_map(|state| &self.chart.states[state].fields) {
            let name = &self.names.values[field];
            let supplied =
                route.value_of(field).zip(transition.target).map(|(index, target)| target.values[index].field);
            let value = match supplied.map(|supplied| &self.names.values[supplied]) {
                Some(supplied) => only_if(supplied != name, || rust!(#supplied)),
                None => Splicer { owned: &owned, ..self.splicer() }.starting_value(field),
            };
            statements.extend(only_if(!value.is_empty(), || rust!(let mut #name = #value;)));
            owned.push((field, name.clone()));
        }
        statements
    }
}

pub fn statement(expression: &TokenStream) -> TokenStream {
    rust!(#expression;)
}

pub fn outcome(route: Option<&Route>) -> TokenStream {
    if route.is_some() { rust!(_fsm::Moved) } else { rust!(_fsm::Stayed) }
}
