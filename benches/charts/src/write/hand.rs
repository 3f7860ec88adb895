//! What a programmer would write without a library.

use super::{Source, event_enum, lines};
use crate::Chart;

/// A `match` over leaves and events, with the hierarchy flattened and every hook written in place.
pub(super) fn write_match(chart: &Chart) -> Source {
    let arms = lines(chart.leaves(), |leaf| {
        lines(chart.choices(leaf), |rule| {
            let (from, event, to) = (chart.name(leaf), &chart.events[rule.event], chart.name(chart.landing(rule.to)));
            format!("(Machine::{from}, Event::{event}) => {{ {} Machine::{to} }}", chart.effects(leaf, rule))
        })
    });
    with_enum(chart, format!("*machine = match (*machine, event) {{ {arms} _ => return false }}; true"))
}

/// A table of targets, indexed by event and state.
pub(super) fn write_table(chart: &Chart) -> Source {
    let rows = lines(0..chart.events.len(), |event| {
        let cell =
            |to: Option<usize>| to.map_or("None,".to_owned(), |to| format!("Some(Machine::{}),", chart.name(to)));
        format!("[{}],", targets(chart, event).map(cell).collect::<String>())
    });
    let (states, events, action) = (chart.states.len(), chart.events.len(), chart.shared_action());
    let send = format!(
        "static NEXT: [[Option<Machine>; {states}]; {events}] = [{rows}];
        let Some(next) = NEXT[event as usize][*machine as usize] else {{ return false }};
        {action} *machine = next; true"
    );
    with_enum(chart, send)
}

/// One `u64` for each event, with four bits for each state's target, or 15 for none.
pub(super) fn write_packed_table(chart: &Chart) -> Source {
    let rows = lines(0..chart.events.len(), |event| {
        let cells = targets(chart, event).enumerate().map(|(from, to)| (to.unwrap_or(15) as u64) << (4 * from));
        format!("{:#x},", cells.sum::<u64>())
    });
    let (events, action) = (chart.events.len(), chart.shared_action());
    Source {
        items: format!("{} pub type Machine = u8;", event_enum(chart)),
        start: "0".to_owned(),
        send: format!(
            "static NEXT: [u64; {events}] = [{rows}];
            let next = (NEXT[event as usize] >> (4 * *machine)) as u8 & 15;
            if next == 15 {{ return false }}
            {action} *machine = next; true"
        ),
        is: |_, leaf| format!("*machine == {leaf}"),
        owner: None,
    }
}

fn targets(chart: &Chart, event: usize) -> impl Iterator<Item = Option<usize>> {
    chart.states.iter().map(move |state| state.rules.iter().find(|rule| rule.event == event).map(|rule| rule.to))
}

fn with_enum(chart: &Chart, send: String) -> Source {
    let leaves = lines(chart.leaves(), |leaf| format!("{},", chart.name(leaf)));
    Source {
        items: format!("{} #[derive(Clone, Copy)] pub enum Machine {{ {leaves} }}", event_enum(chart)),
        start: format!("{} Machine::{}", chart.enter_all(0), chart.name(chart.landing(0))),
        send,
        is: |chart, leaf| format!("matches!(machine, Machine::{})", chart.name(leaf)),
        owner: None,
    }
}
