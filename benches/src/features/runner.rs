//! The machine of `send`, owned by a `Runner` along with its context.

use fsm_runtime::Runner;

use super::send::{EVENTS, Till, Vendor};
use crate::harness::{per_call, random_inputs};
use crate::{Sample, Tally};

pub fn ours(ops: usize) -> Sample {
    let mut runner = Runner::new(Vendor::unstarted(), Tally::new());
    let events = random_inputs(ops, EVENTS);
    let sample = per_call(&mut runner, &mut Tally::new(), &events, |runner, _, event| runner.send(event).is_ok());
    sample.ending_on(runner.context())
}

pub fn by_hand(ops: usize) -> Sample {
    let mut owner = (Till::Idle, Tally::new());
    let events = random_inputs(ops, EVENTS);
    let sample =
        per_call(&mut owner, &mut Tally::new(), &events, |(till, tally), _, event| till.send::<false>(tally, event));
    sample.ending_on(&owner.1)
}
