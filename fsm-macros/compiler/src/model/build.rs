//! Builds a chart: first its states and events, then everything that refers to them.

use proc_macro2::Ident;
use quote::{ToTokens, format_ident};

use super::code::Role;
use super::resolve::Resolver;
use super::{
    Assert, Chart, Claim, Event, Hook, Kind, List, Precondition, Queues, ROOT, Route, Scope, State, StateId, Use,
};
use crate::diagnostics::{self, Diagnostics};
use crate::syntax::{self, Pattern, ast, name_of};

pub(super) struct Builder<'a> {
    /// Its `scope` is empty until the end, when it gets the one that `names` has filled.
    pub chart: Chart<'a>,
    pub names: Resolver<'a>,
    pub diagnostics: &'a Diagnostics,
}

pub fn machine<'a>(syntax: &'a ast::Machine, diagnostics: &'a Diagnostics) -> Chart<'a> {
    let chart = Chart {
        syntax,
        scope: Scope::new(&syntax.header),
        states: List::default(),
        events: List::default(),
        rules: List::default(),
        validate: None,
        changed: None,
        asserts: Vec::new(),
        raises: false,
        queues: Queues::default(),
        start: Route::new(Precondition::Always, ROOT, ROOT),
        gotos: Vec::new(),
        undo: Vec::new(),
        reverting: Vec::new(),
    };
    let mut builder = Builder { chart, names: Resolver::new(&syntax.header, diagnostics), diagnostics };
    builder.declare_events();
    builder.declare_state(&syntax.root, None);
    builder.resolve_state(ROOT);
    builder.add_entry_routes();
    let mut chart = Chart { raises: builder.names.raises, scope: builder.names.scope, ..builder.chart };
    chart.add_revert_routes();
    chart.find_moved_fields();
    chart.queues = chart.size_queues();
    chart
}

impl<'a> Builder<'a> {
    fn declare_events(&mut self) {
        let Some(events) = &self.chart.syntax.outer.events else { return };
        let lifetimes: Vec<String> = events.generics.lifetimes().map(|own| own.lifetime.to_string()).collect();
        for syntax in &events.variants {
            let name = name_of(&syntax.ident);
            if let Some(&first) = self.names.events.get(&name) {
                let first = self.chart.events[first].syntax.ident.span();
                let what = format!("event `{name}`");
                self.diagnostics.duplicate(first, syntax.ident.span(), what, "remove or rename one");
                continue;
            }
            let borrows = !lifetimes.is_empty()
                && syntax::words_of(syntax.fields.to_token_stream())
                    .iter()
                    .any(|word| lifetimes.contains(word) || word == "Self");
            let id = self.chart.events.push(Event { syntax, name: name.clone(), borrows });
            self.names.events.insert(name, id);
        }
    }

    fn declare_state(&mut self, syntax: &'a ast::State, parent: Option<StateId>) -> StateId {
        let id = self.chart.states.next_id();
        let name = if parent.is_some() { self.unique_name(&syntax.name, id) } else { syntax.name.clone() };
        let fields = self.names.declare_fields(id, &syntax.definitions.fields, &syntax.uses);
        self.chart.states.push(State {
            syntax,
            name,
            kind: self.kind(syntax),
            parent,
            children: Vec::new(),
            last: id,
            initial: None,
            fields: fields.clone(),
            uses: Vec::new(),
            enter: None,
            exit: None,
            update: None,
            blend: None,
            rules: Vec::new(),
            has_history: false,
            has_deep_history: false,
        });
        let children = syntax.children.iter().map(|child| self.declare_state(child, Some(id))).collect();
        self.names.hide_fields(&fields);
        self.chart.states[id].children = children;
        self.chart.states[id].last = StateId(self.chart.states.len() - 1);
        self.chart.states[id].initial = self.initial_child(id);
        id
    }

    fn unique_name(&mut self, name: &Ident, id: StateId) -> Ident {
        let Some(&first) = self.names.states.get(&name_of(name)) else {
            self.names.states.insert(name_of(name), id);
            return name.clone();
        };
        let fix = "state names are unique in a machine, so rename one";
        self.diagnostics.duplicate(self.chart.states[first].name.span(), name.span(), format!("state `{name}`"), fix);
        format_ident!("{name}Duplicate{}", id.0)
    }

    fn kind(&self, syntax: &ast::State) -> Kind {
        let name = &syntax.name;
        let is_leaf = syntax.children.is_empty();
        match (syntax.parallel, syntax.is_final) {
            (_, Some(span)) if !is_leaf => {
                self.diagnostics
                    .error(span, format!("a final state has no children; mark a child of `{name}` as `final` instead"));
            }
            (Some(span), _) if is_leaf => {
                self.diagnostics
                    .error(span, format!("`{name}` has no regions; add child states, or remove `parallel`"));
            }
            _ => {}
        }
        match (is_leaf, syntax.parallel, syntax.is_final) {
            (true, _, Some(_)) => Kind::Final,
            (true, _, None) => Kind::Leaf,
            (false, Some(_), _) => Kind::Parallel,
            (false, None, _) => Kind::Group,
        }
    }

    fn initial_child(&self, parent: StateId) -> Option<StateId> {
        let state = &self.chart.states[parent];
        let marked = state.children.iter().filter_map(|&child| Some((child, self.chart.states[child].syntax.initial?)));
        let marked: Vec<_> = marked.collect();
        if state.kind == Kind::Parallel {
            for (_, span) in marked {
                self.diagnostics.error(span, format!("every region of `{}` is entered; remove `initial`", state.name));
            }
            return None;
        }
        match (marked.as_slice(), state.children.as_slice()) {
            ([], [first, _, ..]) if !self.diagnostics.was_skipped("initial") => {
                let first = &self.chart.states[*first].name;
                let message = format!("`{}` has no initial state; mark one, as in `initial state {first}`", state.name);
                self.diagnostics.error(state.name.span(), message);
            }
            ([(_, first), others @ ..], _) => {
                for (_, second) in others {
                    let what = format!("the initial state of `{}`", state.name);
                    self.diagnostics.duplicate(*first, *second, what, "keep one");
                }
            }
            _ => {}
        }
        marked.first().map(|&(child, _)| child).or(state.children.first().copied())
    }

    fn resolve_state(&mut self, id: StateId) {
        let syntax = self.chart.states[id].syntax;
        let fields = self.chart.states[id].fields.clone();
        self.names.open(id, &fields, &syntax.definitions);
        for nested in &syntax.uses {
            let is_declared = |&&field: &&_| std::ptr::eq(self.names.scope.fields[field].syntax, &nested.field);
            let Some(&field) = fields.iter().find(is_declared) else { continue };
            let arguments =
                nested.arguments.as_ref().and_then(|arguments| self.names.code(arguments, &[], Role::Arguments));
            self.chart.states[id].uses.push(Use { field, arguments });
        }
        self.chart.states[id].enter = self.hook(&syntax.enter);
        self.chart.states[id].exit = self.hook(&syntax.exit);
        self.chart.states[id].update = self.hook(&syntax.update);
        self.chart.states[id].blend = self.hook(&syntax.blend);
        self.chart.states[id].rules = syntax.rules.iter().filter_map(|rule| self.rule(id, rule)).collect();
        if id == ROOT {
            self.resolve_outer();
        }
        for child in self.chart.states[id].children.clone() {
            self.resolve_state(child);
        }
        self.names.close(id, &fields);
    }

    fn resolve_outer(&mut self) {
        let outer = &self.chart.syntax.outer;
        self.chart.changed = self.hook(&outer.changed);
        self.chart.validate = outer.validate.as_ref().and_then(|validate| {
            let locals = self.locals(&validate.parameters)?;
            Some(self.names.condition(&validate.guard, &locals, None))
        });
        for syntax in &outer.asserts {
            let claim = match &syntax.claim {
                ast::Claim::Never(guard) => Some(Claim::Never(self.names.condition(guard, &[], None))),
                ast::Claim::CanReach(name) => self.names.state(name).map(Claim::CanReach),
            };
            self.chart.asserts.extend(claim.map(|claim| Assert { syntax, claim }));
        }
    }

    fn locals(&self, parameters: &[Pattern]) -> Option<Vec<Ident>> {
        let locals: Vec<Ident> = parameters.iter().flat_map(|parameter| parameter.bindings.iter().cloned()).collect();
        self.names.check_bindings(&locals).then_some(locals)
    }

    fn hook(&mut self, syntax: &'a Option<ast::Hook>) -> Option<Hook<'a>> {
        let syntax = syntax.as_ref()?;
        let locals = self.locals(&syntax.parameters)?;
        Some(Hook { parameters: &syntax.parameters, actions: self.names.actions(&syntax.actions, &locals) })
    }

    /// Adds the routes of start-up and `goto`, neither of which can supply a field.
    fn add_entry_routes(&mut self) {
        self.chart.start = self.chart.route(Precondition::Always, ROOT, ROOT, &[]);
        let has_goto = self.chart.header().options.goto.is_present();
        if has_goto {
            self.chart.gotos = self.chart.leaves().map(|leaf| (leaf, self.chart.goto_routes(leaf))).collect();
        }
        // Where no child is marked `initial`, the first stands in, and may not be the one that is meant.
        let is_guess = |state: StateId| {
            let state = &self.chart.states[state];
            let parent = state.parent.map(|parent| &self.chart.states[parent]);
            state.syntax.initial.is_none() && parent.is_some_and(|it| it.kind == Kind::Group && it.children.len() > 1)
        };
        let starts = |state| self.chart.is_initial(state) && !self.chart.lineage(state).any(is_guess);
        for state in self.chart.descendants(ROOT).filter(|&state| has_goto || starts(state)) {
            let who = if self.chart.is_initial(state) { "start-up" } else { "`goto`" };
            let missing: Vec<&Ident> =
                self.required_fields(state).map(|field| &self.names.scope.fields[field].syntax.name).collect();
            if let Some(first) = missing.first() {
                let message = format!(
                    "{who} enters `{}` and cannot supply {}; give a starting value, as in `let {first}: … = …;`",
                    self.chart.states[state].name,
                    diagnostics::list(&missing, "and"),
                );
                self.diagnostics.error(first.span(), message);
            }
        }
    }
}
