//! Proves which calls a typed handle offers in each state, and where each can end.

mod ends;

use self::ends::Ends;
use super::logic::Logic;
use crate::diagnostics::Diagnostics;
use crate::limits;
use crate::lower::Program;
use crate::model::{Chart, EventId, ROOT, StateId};

/// All that the `typestate` option adds to a machine.
pub struct Handle {
    /// The leaves in which start-up can end.
    pub starts: Vec<StateId>,
    /// Each leaf, and the calls that it offers.
    pub states: Vec<(StateId, Vec<TypedCall>)>,
}

pub struct TypedCall {
    pub input: Input,
    /// The leaves in which it can end if it is taken, in order. There is at least one.
    pub ends: Vec<StateId>,
    pub may_be_refused: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    Send(EventId),
    Update,
}

/// `None` without the option.
pub fn handle(program: &Program, diagnostics: &Diagnostics) -> Option<Handle> {
    let chart = program.chart;
    let option = chart.header().options.names.iter().find(|name| *name == "typestate")?;
    refuse_unsupported(chart, diagnostics);
    let logic = Logic::new(chart);
    let sends = chart.events.ids().map(Input::Send);
    let inputs: Vec<Input> = sends.chain(program.uses_frames().then_some(Input::Update)).collect();
    let mut states = Vec::new();
    let mut size = 0;
    for leaf in chart.leaves() {
        let mut steps = Vec::new();
        for &input in inputs.iter().filter(|_| !chart.finishes(leaf)) {
            if size > limits::TYPED_ENDS {
                break;
            }
            // Regions have been refused, and a call for another region should not be a second error.
            let stand_in =
                (chart.region_of(leaf) != ROOT).then(|| TypedCall { input, ends: vec![leaf], may_be_refused: false });
            let step = Ends::new(program, &logic).call(leaf, input).or(stand_in);
            steps.extend(step.inspect(|step| size += step.ends.len()));
        }
        states.push((leaf, steps));
    }
    if size > limits::TYPED_ENDS {
        let message = format!(
            "the typed handle's steps would have more than {} results in all; split the machine, or remove `typestate`",
            limits::TYPED_ENDS
        );
        diagnostics.error(option.span(), message);
    }
    Some(Handle { starts: Ends::new(program, &logic).start(), states })
}

fn refuse_unsupported(chart: &Chart, diagnostics: &Diagnostics) {
    for span in chart.states.iter().filter_map(|state| state.syntax.parallel) {
        let message = "a typed handle holds one state, so `typestate` cannot have regions; \
                       make each region a machine of its own, or remove `typestate`";
        diagnostics.error(span, message);
    }
    let attempts = chart.rules.iter().filter(|rule| rule.takes_events() && rule.failure.is_none());
    for code in attempts.flat_map(|rule| &rule.attempt).filter(|code| !code.raises.is_empty()) {
        let message = "a refused step hands the typed handle back in the same state, so this `try` cannot raise \
                       events; raise it in an action, or give the `try` an `else`";
        diagnostics
            .error(code.fragment.raises().next().map_or(code.fragment.span(), proc_macro2::Ident::span), message);
    }
}
