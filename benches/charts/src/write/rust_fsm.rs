//! rust-fsm: it has no actions or hooks, so rules give outputs and the caller acts on them.

use heck::ToUpperCamelCase;

use super::{Source, lines};
use crate::Chart;

pub(super) fn write(chart: &Chart) -> Source {
    let output = |rule| chart.action_name(rule).map(|name| name.to_upper_camel_case());
    let states = lines(&chart.states, |state| {
        let rules = lines(&state.rules, |&rule| {
            let output = output(rule).map(|name| format!("[{name}]")).unwrap_or_default();
            format!("{} => {} {output},", chart.events[rule.event], chart.name(rule.to))
        });
        format!("{} => {{ {rules} }},", state.name)
    });
    let arm =
        |rule| Some(format!("Some(chart::Output::{}) => {{ {} }}\n", output(rule)?, chart.effects(rule.from, rule)));
    let mut arms: Vec<_> = chart.rules().filter_map(arm).collect();
    arms.dedup();
    Source {
        items: format!(
            "rust_fsm::state_machine! {{ #[derive(Clone, Copy)] pub chart({}) {states} }}
            pub type Machine = chart::StateMachine;
            pub type Event = chart::Input;",
            chart.name(0)
        ),
        start: format!("{} Machine::new()", chart.enter(0)),
        send: format!("machine.consume(&event).map(|output| match output {{ {} _ => {{}} }}).is_ok()", arms.concat()),
        is: |chart, leaf| format!("matches!(machine.state(), chart::State::{})", chart.name(leaf)),
        owner: None,
    }
}
