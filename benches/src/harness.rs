//! Runs one contender once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::Tally;

/// Sets a contender up, and runs about this many operations.
pub type Run = fn(usize) -> Sample;

/// The result of one run.
pub struct Sample {
    pub elapsed: Duration,
    pub ops: usize,
    /// The size of the machine, without its context.
    pub size: usize,
    pub checksum: u64,
}

impl Sample {
    /// Times `work`, which does `ops` operations.
    pub fn of(ops: usize, mut work: impl FnMut()) -> Self {
        let start = Instant::now();
        measured(black_box(&mut work));
        Self { elapsed: start.elapsed(), ops, size: 0, checksum: 0 }
    }

    /// Adds `result` to the checksum.
    pub fn ending_on(self, result: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        (self.checksum, result).hash(&mut hasher);
        Self { checksum: hasher.finish(), ..self }
    }

    pub fn sized(self, size: usize) -> Self {
        Self { size, ..self }
    }
}

/// Callgrind finds this function by name, and counts only what runs inside it.
#[inline(never)]
fn measured(work: &mut dyn FnMut()) {
    work();
    // Without something left to do, the call above would become a jump.
    black_box(());
}

/// Gives `step` each input, and counts those that it says were not taken.
///
/// It becomes part of its caller, so that the loop is compiled with the machine, as in a user's own module.
#[inline(always)]
pub fn feed<M, I: Copy>(
    machine: &mut M,
    tally: &mut Tally,
    inputs: &[I],
    step: impl Fn(&mut M, &mut Tally, I) -> bool,
) -> usize {
    let mut rejected = 0;
    for &input in inputs {
        if !step(machine, tally, input) {
            // Keeps this a branch, as a caller's `?` would be.
            rejected = black_box(rejected + 1);
        }
    }
    rejected
}

/// Measures `feed_all`, which should [`feed`] the inputs to the machine.
pub fn in_loop<M, I>(
    machine: &mut M,
    tally: &mut Tally,
    inputs: &[I],
    feed_all: impl Fn(&mut M, &mut Tally, &[I]) -> usize,
) -> Sample {
    let mut rejected = 0;
    let sample = Sample::of(inputs.len(), || rejected = feed_all(black_box(machine), black_box(tally), inputs));
    sample.ending_on(rejected).sized(size_of::<M>())
}

/// Measures `step`, called for each input through a pointer that the optimiser cannot see through.
pub fn per_call<M, I: Copy>(
    machine: &mut M,
    tally: &mut Tally,
    inputs: &[I],
    step: fn(&mut M, &mut Tally, I) -> bool,
) -> Sample {
    in_loop(machine, tally, inputs, |machine, tally, inputs| feed(machine, tally, inputs, black_box(step)))
}

pub fn random_inputs<I: Copy>(count: usize, choices: &[I]) -> Vec<I> {
    let mut random = fastrand::Rng::with_seed(2);
    (0..count).map(|_| choices[random.usize(..choices.len())]).collect()
}

/// Starts a machine and runs it [`per_call`] on `ops` inputs, drawn at random from `choices`.
pub fn on_random<M, I: Copy>(
    ops: usize,
    choices: &[I],
    start: impl FnOnce(&mut Tally) -> M,
    step: fn(&mut M, &mut Tally, I) -> bool,
) -> Sample {
    let mut tally = Tally::new();
    let mut machine = start(&mut tally);
    per_call(&mut machine, &mut tally, &random_inputs(ops, choices), step).ending_on(tally)
}
