//! `fsm!`.

use super::{Source, lines};
use crate::{Chart, Code};

pub(super) fn write(chart: &Chart) -> Source {
    let (parameters, context) = if chart.code == Code::None { ("", "") } else { ("(tally: &mut Tally)", "tally,") };
    let shared = match chart.code {
        Code::Action => format!("action count {{ {} }}", chart.shared_action()),
        Code::Changed => format!("changed(_from, _to) {{ {} }}", chart.shared_action()),
        Code::None | Code::Actions | Code::Hooks => String::new(),
    };
    let (events, states) = (chart.events.join(", "), states(chart, None));
    Source {
        items: format!(
            "fsm_runtime::fsm! {{ pub machine Machine{parameters} {{\nevents {{ {events} }}\n{shared}\n{states} }} }}
            pub type Event = MachineEvent;"
        ),
        start: format!("Machine::new({context})"),
        send: format!("machine.send({context} event).is_ok()"),
        is: |chart, leaf| format!("machine.state() == MachineState::{}", chart.name(leaf)),
        owner: None,
    }
}

fn states(chart: &Chart, parent: Option<usize>) -> String {
    let exclusive = parent.is_none_or(|parent| !chart.states[parent].parallel);
    lines(chart.children(parent).into_iter().enumerate(), |(place, id)| {
        let state = &chart.states[id];
        let initial = if place == 0 && exclusive { "initial " } else { "" };
        let parallel = if state.parallel { "parallel " } else { "" };
        let hooks = chart.has_hooks().then(|| format!("enter {{ {} }} exit {{ {} }}", chart.enter(id), chart.exit(id)));
        let rules = lines(&state.rules, |&rule| {
            let action = match chart.code {
                Code::Action => "do count ".to_owned(),
                Code::Actions | Code::Hooks => format!("do {{ {} }} ", chart.action(rule)),
                Code::None | Code::Changed => String::new(),
            };
            format!("on {} {action}=> {};", chart.events[rule.event], chart.name(rule.to))
        });
        let (hooks, children) = (hooks.unwrap_or_default(), states(chart, Some(id)));
        format!("{initial}{parallel}state {} {{ {hooks}\n{rules}{children}}}", state.name)
    })
}
