//! Charts as `fsm!` source.
//!
//! The source expects `Probe` and `World` to be in scope, and these from the code that drives it: `Token`, with `new`,
//! `get` and `bump`; `Millis`, which converts each type of time; `number`, which gives the `n` of state `Sn`; and
//! `pause`, a future.

use crate::chart::{
    Chart, Delay, Effect, Event, Field, FieldId, Guard, Kind, Millis, Pattern, Payload, ROOT, Rule, RuleId, StateId,
    Target, TimeType, Trigger, Way, name,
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
            (options.queue != 8).then(|| format!("queue = {}", options.queue)),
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
        let mut rules = chart.states.iter().flat_map(|state| &state.rules);
        let optional = [
            (
                rules.any(|rule| matches!(rule.action, Some(Effect::Tally))),
                r#"action tally { p.effect("tally", &[]) }"#,
            ),
            (chart.options.validate, r#"validate(from, to) = p.permits("validate", from.name(), to.name());"#),
            (chart.options.changed, "changed(from, to) { p.changed(from.name(), to.name()) }"),
        ];
        let optional = optional.into_iter().filter(|(present, _)| *present).map(|(_, line)| line.to_owned());
        [format!("events {{ {} }}", joined(variants, ", "))].into_iter().chain(optional).collect()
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
        let hooks = hooks
            .into_iter()
            .filter_map(|(head, effect, bound)| Some(format!("{head} {}", self.effect(effect.as_ref()?, id, bound))));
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

    fn effect(&self, effect: &Effect, state: StateId, bound: &[&str]) -> String {
        let Effect::Block { label, raise } = effect else { return "tally".to_owned() };
        let mut statements = vec![format!("p.effect({label:?}, {});", self.seen(state, bound))];
        statements.extend((self.form == Form::Async).then(|| "pause().await;".to_owned()));
        statements.extend(self.chart.scope(state).into_iter().map(|field| format!("{}.bump();", field_name(field))));
        statements.extend(raise.map(|event| format!("if p.raises({label:?}) {{ raise!({}); }}", self.event(event))));
        format!("{{ {} }}", statements.join(" "))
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
        if rule.on_error.is_some() {
            clauses.push(format!("try got = p.attempt(\"try {}\", {})", rule_name(id), self.seen(state, &bound)));
            bound.push("got");
        }
        clauses.extend(rule.action.iter().map(|action| format!("do {}", self.effect(action, state, &bound))));
        if let Some(target) = &rule.target {
            let reenter = if rule.reenter { "reenter " } else { "" };
            let moves = if rule.moves { "move " } else { "" };
            clauses.push(format!("=> {moves}{reenter}{}", self.target(target, &self.seen(state, &bound))));
        }
        clauses.extend(rule.blend.map(|length| format!("over {length}ms")));
        if let Some(way) = &rule.on_error {
            bound.pop();
            bound.push("error");
            clauses.push(format!("else error => {}", self.way(way, &self.seen(state, &bound))));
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
            let names = way.supplied.iter().filter(|field| home(field.0) == target).map(|&field| field_name(field));
            let values =
                joined(names.map(|name| format!("{name}: Token::new(p.value(\"{name} supplied\", {seen}))")), ", ");
            if values.is_empty() { name(target) } else { format!("{} {{ {values} }}", name(target)) }
        });
        let targets = joined(targets, ", ");
        if way.states.len() == 1 { targets } else { format!("({targets})") }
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
