//! statig: a handler for each state, initialised up front so that no event pays for a check.

use heck::ToSnakeCase;

use super::{Source, event_enum, lines};
use crate::{Chart, Code};

pub(super) fn write(chart: &Chart) -> Source {
    let (option, changed) = if chart.code == Code::Changed {
        let hook =
            format!("fn changed(&mut self, _: &State, _: &State, tally: &mut Tally) {{ {} }}", chart.shared_action());
        (r#", after_transition = "Self::changed""#, hook)
    } else {
        Default::default()
    };
    let context = if chart.code == Code::None { "&mut ()" } else { "tally" };
    let (events, initial) = (event_enum(chart), chart.name(chart.landing(0)).to_snake_case());
    let handlers = lines(chart.ids(), |state| handler(chart, state));
    Source {
        items: format!(
            r#"use statig::prelude::*;
            {events}
            pub struct Chart;
            #[state_machine(initial = "State::{initial}()"{option})]
            impl Chart {{ {handlers} {changed} }}
            pub type Machine = statig::blocking::InitializedStateMachine<Chart>;"#
        ),
        start: format!("Chart.uninitialized_state_machine().init_with_context({context})"),
        // statig does not say whether it took an event.
        send: format!("machine.handle_with_context(&event, {context}); true"),
        is: |chart, leaf| format!("matches!(machine.state(), State::{} {{}})", chart.name(leaf)),
        owner: None,
    }
}

fn handler(chart: &Chart, state: usize) -> String {
    let snake = |state| chart.name(state).to_snake_case();
    let (name, kind) = (snake(state), if chart.is_leaf(state) { "state" } else { "superstate" });
    let mut options =
        Vec::from_iter(chart.states[state].parent.map(|parent| format!(r#"superstate = "{}""#, snake(parent))));
    let mut hooks = String::new();
    if chart.has_hooks() {
        for (hook, body) in [("entry", chart.enter(state)), ("exit", chart.exit(state))] {
            options.push(format!(r#"{hook}_action = "{hook}_{name}""#));
            hooks += &format!("#[action] fn {hook}_{name}(context: &mut Tally) {{ let tally = context; {body} }}\n");
        }
    }
    let arms = lines(&chart.states[state].rules, |&rule| {
        let action = if chart.code == Code::Changed { String::new() } else { chart.action(rule) };
        let (event, to) = (&chart.events[rule.event], snake(chart.landing(rule.to)));
        format!("Event::{event} => {{ {action} Transition(State::{to}()) }}")
    });
    let (parameter, binding) =
        if chart.code == Code::None { ("", "") } else { ("context: &mut Tally,", "let tally = context;") };
    format!(
        "#[{kind}({})]
        fn {name}({parameter} event: &Event) -> Outcome<State> {{ {binding} match event {{ {arms} _ => Super }} }}
        {hooks}",
        options.join(", ")
    )
}
