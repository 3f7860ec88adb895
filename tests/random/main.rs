//! Compiles random charts with the real macro and compares all they do with the reference interpreter.
//!
//! `FSM_SEED=1000 FSM_CHARTS=500 cargo test --test random -- --nocapture` runs other charts, and more of them.

#[allow(dead_code, reason = "the generated crate calls it; it is listed here to be formatted and linted")]
mod driver;
mod generated;

use std::env;
use std::time::Instant;

use fsm_reference::Form;

const QUICK_SET: u64 = 32;
const CHARTS_PER_BUILD: usize = 50;
/// Every chart is compiled as a plain machine. These take longer, so each gets one chart in `FSM_ONE_IN`.
const OTHER_FORMS: &[Form] = &[Form::Async, Form::Serde];

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} must be a whole number")))
}

#[test]
fn random_charts_do_what_the_reference_interpreter_does() {
    let (first, count) = (setting("FSM_SEED", 0), setting("FSM_CHARTS", QUICK_SET));
    let one_in = setting("FSM_ONE_IN", if count == 1 { 1 } else { 4 }).max(1);
    let forms = |seed: u64| {
        let others = OTHER_FORMS.iter().zip(0..).filter(move |(_, turn)| seed % one_in == turn % one_in);
        others.map(|(&form, _)| form).chain([Form::Plain]).map(move |form| (seed, form))
    };
    let seeds: Vec<_> = (0..count).map(|offset| first.wrapping_add(offset)).collect();
    let (began, mut checked) = (Instant::now(), 0);
    for round in seeds.chunks(CHARTS_PER_BUILD) {
        if let Err(failures) = generated::check(&Vec::from_iter(round.iter().copied().flat_map(forms))) {
            panic!("{failures}");
        }
        checked += round.len();
        println!("{checked} of {count} charts agree, after {:.0?}", began.elapsed());
    }
}
