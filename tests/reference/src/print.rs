//! Charts as `fsm!` source.
//!
//! The source expects `Probe` and `World` to be in scope, and these from the code that drives it: `Token`, with `new`,
//! `get` and `bump`; `Millis`, which converts each type of time; `number`, which gives the `n` of state `Sn`;
//! `pause`, a future; and `repeat!`, which runs its second argument as often as its first says.

use crate::chart::{
    Chart, Delay, Effect, Event, Field, FieldId, Guard, Kind, Manner, Millis, Pattern, Payload, ROOT, Rule, RuleId,
    StateId, Statement, Target, TimeType, Trigger, Value, Way, name,
};

/// The kinds of machine that one chart can be declared as. They must all behave alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    Async,
    Serde,
}

pub(crate) fn field_name((state, index): FieldId) -> String {
    format!("f{state}_{index}")
}

pub(crate) fn rule_name((state, index): RuleId) -> String {
    format!("{}#{index}", name(state))
}

pub(crate) fn action_name(action: usize) -> String {
    format!("act{action}")
}

/// An `after` may take no time at all, but an `every` may not.
pub(crate) fn least_delay(trigger: &Trigger) -> Millis {
    if matches!(trigger, Trigger::Every(_)) { 10 } else { 0 }
}

impl Chart {
    /// The input of `fsm!` that declares this chart as `M`.
    pub fn declaration(&self, form: Form) -> String {
        self.declaration_with(form, "allow(unreachable, dead_end, shadowed, unused)", "")
    }

    /// The same with other check `levels`, and with `extra` items, such as an `assert`, at the end of the body.
    pub fn declaration_with(&self, form: Form, levels: &str, extra: &str) -> String {
        let printer = Printer { chart: self, form };
        let mut body = printer.declarations();
        body.extend(printer.body(ROOT));
        body.extend(extra.lines().map(str::to_owned));
        let keyword = if form == Form::Async { "async machine" } else { "machine" };
        let machine = braced(&format!("pub {keyword} M(p: &mut Probe)"), body).join("\n");
        format!("#[fsm({})]\n{machine}\n", printer.options(levels))
    }

    /// The variant of the event enum, with `number` as the Rust expression for its payload.
    pub fn event_source(&self, id: usize, number: &str) -> String {
        match self.events[id] {
            Payload::None => format!("E{id}"),
            Payload::Number => format!("E{id} {{ n: {number} }}"),
            Payload::Token => format!("E{id}(Token::new({number}))"),
        }
    }
}

fn braced(head: &str, lines: Vec<String>) -> Vec<String> {
    let inside = lines.into_iter().map(|line| format!("    {line}"));
    [format!("{head} {{")].into_iter().chain(inside).chain(["}".to_owned()]).collect()
}

fn joined(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    Vec::from_iter(items).join(separator)
}

struct Printer<'a> {
    chart: &'a Chart,
    form: Form,
}

impl Printer<'_> {
    fn options(&self, levels: &str) -> String {
        let options = &self.chart.options;
        let list = [
            (!levels.is_empty()).then(|| levels.to_owned()),
            Some(format!("queue = {}", options.queue)),
            options.revert.then(|| "revert".to_owned()),
            options.revert_depth.map(|depth| format!("revert_depth = {depth}")),
            options.goto.then(|| "goto".to_owned()),
            matches!(options.time, TimeType::Seconds).then(|| "time = f64".to_owned()),
            matches!(options.time, TimeType::Ticks).then(|| "time = u32, tick = 1ms".to_owned()),
            (self.form == Form::Serde).then(|| "serde".to_owned()),
        ];
        joined(list.into_iter().flatten(), ", ")
    }

    fn declarations(&self) -> Vec<String> {
        let chart = self.chart;
        let variants = chart.events.iter().enumerate().map(|(id, payload)| match payload {
            Payload::None => format!("E{id}"),
            Payload::Number => format!("E{id} {{ n: u32 }}"),
            Payload::Token => format!("E{id}(Token)"),
        });
        let mut lines = vec![format!("events {{ {} }}", joined(variants, ", "))];
        let mut actions = chart.states.iter().flat_map(|state| &state.rules).flat_map(|rule| &rule.actions);
        if actions.any(|action| matches!(action, Effect::Tally)) {
            lines.push(r#"action tally { p.effect("tally", &[]) }"#.to_owned());
        }
        for (action, statements) in chart.actions.iter().enumerate() {
            let name = action_name(action);
            let body = self.block(vec![format!("p.effect({name:?}, &[]);")], statements);
            lines.push(format!("action {name}(_n: u32) {body}"));
        }
        if chart.options.validate {
            lines.push(r#"validate(from, to) = p.permits("validate", from.name(), to.name());"#.to_owned());
        }
        if let Some(statements) = &chart.options.changed {
            let body = self.block(vec!["p.changed(from.name(), to.name());".to_owned()], statements);
            lines.push(format!("changed(from, to) {body}"));
        }
        lines
    }

    fn body(&self, id: StateId) -> Vec<String> {
        let state = &self.chart.states[id];
        let fields = self.chart.fields_of(id).map(|field| {
            let name = field_name(field);
            match (state.fields[field.1], state.parent) {
                (Field::Starting, Some(parent)) => {
                    format!("let {name}: Token = Token::new(p.value({name:?}, {}));", self.seen(parent, &[]))
                }
                _ => format!("let {name}: Token;"),
            }
        });
        let hooks: [(_, _, &[&str]); 4] = [
            ("enter", &state.enter, &[]),
            ("exit", &state.exit, &[]),
            ("update(dt)", &state.update, &["dt.millis()"]),
            ("blend(from, t)", &state.blend, &["number(from.name())", "(t * 1000.0).round() as u32"]),
        ];
        let hooks = hooks.into_iter().filter_map(|(head, effect, bound)| {
            let end = if matches!(effect, Some(Effect::Block { .. })) { "" } else { ";" };
            Some(format!("{head} {}{end}", self.effect(effect.as_ref()?, id, bound)))
        });
        let rules = self.chart.rules_of(id).map(|(id, rule)| self.rule(id, rule));
        fields.chain(hooks).chain(rules).chain(state.children.iter().flat_map(|&child| self.state(child))).collect()
    }

    fn state(&self, id: StateId) -> Vec<String> {
        let state = &self.chart.states[id];
        let initial = if state.initial { "initial " } else { "" };
        let kind = match state.kind {
            Kind::Plain => "",
            Kind::Parallel => "parallel ",
            Kind::Final => "final ",
        };
        let (head, body) = (format!("{initial}{kind}state {}", name(id)), self.body(id));
        if body.is_empty() { vec![format!("{head};")] } else { braced(&head, body) }
    }

    fn seen(&self, state: StateId, bound: &[&str]) -> String {
        let fields = self.chart.scope(state).into_iter().map(|field| format!("{}.get()", field_name(field)));
        format!("&[{}]", joined(fields.chain(bound.iter().map(|&source| source.to_owned())), ", "))
    }

    /// The `do` clause, if there are any actions.
    fn actions(&self, actions: &[Effect], state: StateId, bound: &[&str]) -> Option<String> {
        let list = joined(actions.iter().map(|action| self.effect(action, state, bound)), ", ");
        (!actions.is_empty()).then(|| format!("do {list}"))
    }

    fn effect(&self, effect: &Effect, state: StateId, bound: &[&str]) -> String {
        match effect {
            Effect::Tally => "tally".to_owned(),
            Effect::Block { label, statements } => {
                let mut lines = vec![format!("p.effect({label:?}, {});", self.seen(state, bound))];
                lines.extend((self.form == Form::Async).then(|| "pause().await;".to_owned()));
                lines.extend(self.chart.scope(state).into_iter().map(|field| format!("{}.bump();", field_name(field))));
                self.block(lines, statements)
            }
            Effect::Call { action, argument } if argument.is_empty() => format!("{}(0)", action_name(*action)),
            Effect::Call { action, argument } => {
                format!("{}({{ {} 0 }})", action_name(*action), self.statements(argument, "return"))
            }
        }
    }

    fn block(&self, mut lines: Vec<String>, statements: &[Statement]) -> String {
        lines.extend((!statements.is_empty()).then(|| self.statements(statements, "return")));
        format!("{{ {} }}", lines.join(" "))
    }

    /// An expression that works out `value`, and runs `statements` before it gives it.
    fn expression(&self, value: String, statements: &[Statement]) -> String {
        if statements.is_empty() {
            return value;
        }
        format!("{{ let value = {value}; {} value }}", self.statements(statements, "return value"))
    }

    fn statements(&self, statements: &[Statement], early_return: &str) -> String {
        let source = |statement: &Statement| match *statement {
            Statement::Return => format!("if !p.raises() {{ {early_return}; }}"),
            Statement::Raise(event, manner) => raise_source(&self.event(event), manner),
        };
        joined(statements.iter().map(source), " ")
    }

    fn event(&self, event: Event) -> String {
        self.chart.event_source(event.id, &event.payload.unwrap_or(0).to_string())
    }

    fn rule(&self, id: RuleId, rule: &Rule) -> String {
        let state = id.0;
        let mut bound = match rule.trigger {
            Trigger::On(Pattern::Binding(event)) if self.chart.events[event] == Payload::Token => vec!["token.get()"],
            Trigger::On(Pattern::Binding(_)) => vec!["n"],
            _ => Vec::new(),
        };
        let guard = rule.guard.as_ref().map(|guard| guard_source(guard, &self.seen(state, &bound)));
        let mut clauses = match (&rule.trigger, guard) {
            (Trigger::When, Some(guard)) => vec![format!("when {guard}")],
            (trigger, guard) => {
                [self.trigger(id, trigger)].into_iter().chain(guard.map(|g| format!("if {g}"))).collect()
            }
        };
        if let Some(attempt) = &rule.attempt {
            let result = format!("p.attempt(\"try {}\", {})", rule_name(id), self.seen(state, &bound));
            clauses.push(format!("try got = {}", self.expression(result, &attempt.statements)));
            bound.push("got");
        }
        clauses.extend(self.actions(&rule.actions, state, &bound));
        if let Some(target) = &rule.target {
            let reenter = if rule.reenter { "reenter " } else { "" };
            let moves = if rule.moves { "move " } else { "" };
            clauses.push(format!("=> {moves}{reenter}{}", self.target(target, &self.seen(state, &bound))));
        }
        clauses.extend(rule.blend.map(|length| format!("over {length}ms")));
        if let Some(attempt) = &rule.attempt {
            bound.pop();
            bound.push("error");
            clauses.push("else error".to_owned());
            clauses.extend(self.actions(&attempt.else_actions, state, &bound));
            clauses.push(format!("=> {}", self.way(&attempt.else_way, &self.seen(state, &bound))));
        }
        format!("{};", clauses.join(" "))
    }

    fn trigger(&self, id: RuleId, trigger: &Trigger) -> String {
        let delay = |delay: &Delay| match delay {
            Delay::Literal(length) => format!("{length}ms"),
            Delay::Expression => {
                let time = match self.chart.options.time {
                    TimeType::Duration => "std::time::Duration",
                    TimeType::Seconds => "f64",
                    TimeType::Ticks => "u32",
                };
                let (label, least, seen) = (rule_name(id), least_delay(trigger), self.seen(id.0, &[]));
                format!("{time}::of_millis(p.delay({label:?}, {least}, {seen}))")
            }
        };
        match trigger {
            Trigger::On(pattern) => format!("on {}", self.pattern(pattern)),
            Trigger::Ignore(pattern) => format!("ignore {}", self.pattern(pattern)),
            Trigger::Defer(pattern) => format!("defer {}", self.pattern(pattern)),
            Trigger::When => "otherwise".to_owned(),
            Trigger::After(length) => format!("after {}", delay(length)),
            Trigger::Every(length) => format!("every {}", delay(length)),
            Trigger::Always => "always".to_owned(),
            Trigger::Done => "done".to_owned(),
        }
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        let has_regions = self.chart.states.iter().any(|state| state.kind == Kind::Parallel);
        match pattern {
            Pattern::Any => "_".to_owned(),
            Pattern::Names(ids) => joined(ids.iter().map(|id| format!("E{id}")), " | "),
            Pattern::Exactly(event) => self.event(*event),
            Pattern::Binding(id) if self.chart.events[*id] == Payload::Number => format!("E{id} {{ n }}"),
            Pattern::Binding(id) if has_regions => format!("E{id}(ref token)"),
            Pattern::Binding(id) => format!("E{id}(token)"),
        }
    }

    fn target(&self, target: &Target, seen: &str) -> String {
        let (head, or_else) = match target {
            Target::Plain(way) => return self.way(way, seen),
            Target::Revert { or_else } => ("revert".to_owned(), or_else),
            Target::History { of, deep, or_else } => {
                (format!("{}history {}", if *deep { "deep " } else { "" }, name(*of)), or_else)
            }
        };
        or_else.iter().fold(head, |head, way| format!("{head} else {}", self.way(way, seen)))
    }

    fn way(&self, way: &Way, seen: &str) -> String {
        let home = |owner| way.states[self.chart.supplier(&way.states, owner)];
        let targets = way.states.iter().map(|&target| {
            let values = way.supplied.iter().filter(|value| home(value.field.0) == target);
            let values = joined(values.map(|value| self.value(value, seen)), ", ");
            if values.is_empty() { name(target) } else { format!("{} {{ {values} }}", name(target)) }
        });
        let targets = joined(targets, ", ");
        if way.states.len() == 1 { targets } else { format!("({targets})") }
    }

    fn value(&self, value: &Value, seen: &str) -> String {
        let name = field_name(value.field);
        let token = format!("Token::new(p.value(\"{name} supplied\", {seen}))");
        format!("{name}: {}", self.expression(token, &value.statements))
    }
}

fn raise_source(event: &str, manner: Manner) -> String {
    let raise = format!("raise!({event})");
    match manner {
        Manner::Plain => format!("{raise};"),
        Manner::If => format!("if p.raises() {{ {raise}; }}"),
        Manner::Loop => format!("for _ in 0..p.repeats() {{ {raise}; }}"),
        Manner::Closure => format!("(0..p.repeats()).for_each(|_| {raise});"),
        Manner::Macro(times) => format!("repeat!({times}, {raise});"),
    }
}

fn guard_source(guard: &Guard, seen: &str) -> String {
    let operand = |inner: &Guard| match inner {
        Guard::And(..) | Guard::Or(..) => format!("({})", guard_source(inner, seen)),
        _ => guard_source(inner, seen),
    };
    match guard {
        Guard::Coin(coin) => format!("p.guard({coin}, {seen})"),
        Guard::In(state) => format!("in({})", name(*state)),
        Guard::Not(inner) => format!("!{}", operand(inner)),
        Guard::And(left, right) => format!("{} && {}", operand(left), operand(right)),
        Guard::Or(left, right) => format!("{} || {}", operand(left), operand(right)),
    }
}
