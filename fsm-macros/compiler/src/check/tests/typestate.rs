//! The typed handle's steps against runs of the reference interpreter.

use fsm_reference::{Call, Chart, Features, Form, Report, Script};

use super::inspect;
use crate::check::{self, Handle};
use crate::model::{self, EventId, StateId};

/// Checks one call that began in `from`, and says whether the handle has a step for it.
fn check_call(chart: &model::Chart, handle: &Handle, from: &Report, call: Call, report: &Report) -> Result<bool, ()> {
    let is = |state: StateId, name: &str| chart.states[state].name == name;
    let call = match call {
        Call::Send(event) => check::Input::Send(EventId(event.id)),
        Call::Update(_) => check::Input::Update,
        Call::Start if from.is_done => {
            return handle.starts.iter().find(|&&end| is(end, &report.state)).map(|_| true).ok_or(());
        }
        _ => return Ok(false),
    };
    let Some((_, steps)) = handle.states.iter().find(|(leaf, _)| from.leaves.iter().any(|name| is(*leaf, name))) else {
        return Ok(false);
    };
    let Some(step) = steps.iter().find(|step| step.input == call) else { return Ok(false) };
    let holds = match report.result.as_str() {
        "Moved" | "Stayed" | "Deferred" => step.ends.iter().any(|&end| is(end, &report.state)),
        _ => step.may_be_refused && report.state == from.state,
    };
    holds.then_some(true).ok_or(())
}

#[test]
fn every_call_ends_in_a_state_that_its_type_allows() {
    let mut checked = 0;
    for seed in super::random::seeds() {
        let mut reference = Chart::with_features(seed, Features { regions: false, ..Features::random(seed) });
        reference.options.listener_vetoes = false;
        let source = format!("#[fsm(typestate)] {}", reference.declaration(Form::Plain));
        let script = Script::random(&reference, seed, 200);
        let reports = script.expected(&reference);
        inspect(&source, |program, diagnostics| {
            let handle = check::typestate(program, diagnostics).unwrap();
            // A handle never holds an unstarted machine.
            let calls = reports.windows(2).zip(&script.calls[1..]);
            let starts = |call: &Call| matches!(call, Call::Start | Call::Send(_) | Call::Update(_));
            for (pair, &call) in calls.skip_while(|(_, call)| !starts(call)).skip(1) {
                let is_step = check_call(program.chart, &handle, &pair[0], call, &pair[1]);
                checked += usize::from(is_step.unwrap_or_else(|()| panic!("{call} in {source}\n{pair:#?}")));
            }
        });
    }
    println!("{checked} calls checked");
    assert!(checked > 5000, "only {checked} calls were checked");
}

#[test]
fn a_handle_with_too_many_results_is_refused() {
    let ring = |count: usize| {
        let state = |index| format!("state S{index} {{ after 1s => S{}; }}", (index + 1) % count);
        let source =
            format!("#[fsm(typestate)] machine Ring {{ initial {} }}", (0..count).map(state).collect::<String>());
        inspect(&source, |program, diagnostics| _ = check::typestate(program, diagnostics)).1
    };
    assert_eq!(ring(141), [""; 0]);
    assert!(matches!(&ring(142)[..], [message] if message.contains("more than 20000 results")));
}

#[test]
fn a_revert_can_end_in_any_state_whose_fields_history_may_have_taken() {
    let ends = |field: &str| {
        let source = format!(
            "#[fsm(typestate)] machine M {{
                events {{ Back, Go, Next }}
                initial state Play {{
                    on Back => revert else Menu;
                    initial state One {{ {field} on Go => Pause; on Next => Two; }}
                    state Two;
                }}
                state Menu {{ on Go => Play; }}
                state Pause {{ on Go => history Play; on Back => revert; }}
            }}"
        );
        inspect(&source, |program, diagnostics| {
            let (_, steps) = check::typestate(program, diagnostics).unwrap().states.pop().unwrap();
            steps[0].ends.iter().map(|&end| program.chart.states[end].name.to_string()).collect::<Vec<_>>()
        })
        .0
    };
    assert_eq!(ends("let x: u8 = 0;"), ["One", "Two"]);
    assert_eq!(ends(""), ["One"]);
}
