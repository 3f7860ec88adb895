//! stateforward-sml: a table for each group, with the default policies and a context that is passed to each call.

use heck::ToSnakeCase;

use super::{Source, lines};
use crate::{Chart, Code};

pub(super) fn write(chart: &Chart) -> Source {
    let (option, context) =
        if chart.code == Code::None { ("", "") } else { (", temporary_context: &mut Tally", "tally,") };
    // `initialize` takes the context only if it has hooks to run.
    let first = if chart.has_hooks() { context } else { "" };
    let groups = chart.ids().rev().filter(|&state| !chart.is_leaf(state));
    let tables = lines(groups, |group| format!("{} {{ {} }}", chart.name(group), table(chart, Some(group))));
    let hooks = chart.ids().flat_map(|state| hooks(chart, state)).map(|(_, name, body)| (name, body));
    let callbacks = lines(chart.named_actions().into_iter().chain(hooks), |(name, body)| {
        format!("fn {name}(&mut self, tally: &mut Tally) -> Result<(), ()> {{ {body} Ok(()) }}")
    });
    Source {
        items: format!(
            "sml::sml! {{ {tables} Chart[events_attr: #[derive(Clone, Copy)]{option}] {{ {} }} }}
            pub struct Context;
            impl ChartStateMachineContext for Context {{ {callbacks} }}
            pub type Machine = ChartStateMachine<Context>;
            pub type Event = ChartEvents;",
            table(chart, None)
        ),
        start: format!(
            "let mut machine = Machine::new(Context); assert!(machine.initialize({first}).is_ok()); machine"
        ),
        send: format!("machine.process_event({context} event).is_ok()"),
        is: |chart, leaf| {
            let is = |state: usize| {
                let group = chart.states[state].parent.map_or("", |parent| chart.name(parent));
                format!("machine.is(&Chart{group}States::{})", chart.name(state))
            };
            chart.outwards(leaf).map(is).collect::<Vec<_>>().join(" && ")
        },
        owner: None,
    }
}

/// The trigger, name and body of each of a state's hooks.
fn hooks(chart: &Chart, state: usize) -> impl Iterator<Item = (&'static str, String, String)> {
    let hooks = [("entry", chart.enter(state)), ("exit", chart.exit(state))].into_iter().filter(|_| chart.has_hooks());
    hooks.map(move |(hook, body)| (hook, format!("{hook}_{}", chart.name(state).to_snake_case()), body))
}

fn table(chart: &Chart, parent: Option<usize>) -> String {
    let name = |state| {
        if chart.is_leaf(state) { chart.name(state).to_owned() } else { format!("state<{}>", chart.name(state)) }
    };
    let rows = lines(chart.children(parent), |state| {
        let rules = lines(&chart.states[state].rules, |&rule| {
            let action = chart.action_name(rule).map(|name| format!("/ {name}")).unwrap_or_default();
            format!("{} + {} {action} = {},", name(state), chart.events[rule.event], name(rule.to))
        });
        rules
            + &lines(hooks(chart, state), |(hook, callback, _)| format!("{} + on_{hook}<_> / {callback},", name(state)))
    });
    format!("*{rows}")
}
