//! smlang: a transition table, with a context that the machine owns.

use heck::ToSnakeCase;

use super::{Source, lines};
use crate::{Chart, Code};

pub(super) fn write(chart: &Chart) -> Source {
    let rows = lines(chart.rules(), |rule| {
        let initial = if rule.id == 0 { "*" } else { "" };
        let action = chart.action_name(rule).map(|name| format!("/ {name}")).unwrap_or_default();
        format!("{initial}{} + {} {action} = {},", chart.name(rule.from), chart.events[rule.event], chart.name(rule.to))
    });
    let actions = lines(chart.named_actions(), |(name, body)| {
        format!("fn {name}(&mut self) -> Result<(), ()> {{ let tally = self; {body} Ok(()) }}")
    });
    let hooks = lines(chart.ids().filter(|_| chart.has_hooks()), |state| {
        let (name, enter, exit) = (chart.name(state).to_snake_case(), chart.enter(state), chart.exit(state));
        format!(
            "fn on_entry_{name}(&mut self) {{ let tally = self; {enter} }}
            fn on_exit_{name}(&mut self) {{ let tally = self; {exit} }}"
        )
    });
    let counts = chart.code != Code::None;
    let (context, value) = if counts { ("Tally", "tally.clone()") } else { ("()", "()") };
    Source {
        items: format!(
            "smlang::statemachine! {{ derive_events: [Clone, Copy], transitions: {{ {rows} }} }}
            impl StateMachineContext for {context} {{ {actions} {hooks} }}
            pub type Machine = StateMachine<{context}>;
            pub type Event = Events;"
        ),
        // smlang does not run the first state's entry hook.
        start: format!("{} StateMachine::new({value})", chart.enter(0)),
        send: "machine.process_event(event).is_ok()".to_owned(),
        is: |chart, leaf| format!("matches!(machine.state(), States::{})", chart.name(leaf)),
        owner: counts.then_some(("States", "machine.context()")),
    }
}
