//! A `Scheduler` of blinkers with different periods, beside a `Vec` of trait objects. An operation updates one of them.

use std::hint::black_box;
use std::time::Duration;

use fsm_runtime::{Runner, Scheduler, fsm};

use crate::Sample;

const BLINKERS: usize = 16;
const FRAME: Duration = Duration::from_millis(16);

struct Lamp {
    period: Duration,
    flashes: u32,
}

fn lamps() -> impl Iterator<Item = Lamp> {
    (0..BLINKERS as u64).map(|index| Lamp { period: Duration::from_millis(100 + 37 * index), flashes: 0 })
}

fn frames(ops: usize, mut update: impl FnMut(Duration)) -> Sample {
    let frames = ops.div_ceil(BLINKERS);
    Sample::of(frames * BLINKERS, || (0..frames).for_each(|_| update(black_box(FRAME))))
}

fsm! {
    machine Blinker(lamp: &mut Lamp) {
        initial state Dark {
            after lamp.period do { lamp.flashes += 1 } => Lit;
        }
        state Lit {
            after 50ms => Dark;
        }
    }
}

pub fn ours(ops: usize) -> Sample {
    let scheduler = Scheduler::new();
    let handles: Vec<_> = lamps().map(|lamp| scheduler.add(Runner::new(Blinker::unstarted(), lamp))).collect();
    let sample = frames(ops, |dt| scheduler.update(dt)).sized(size_of::<Blinker>());
    handles.iter().map(|handle| handle.borrow().context().flashes).fold(sample, Sample::ending_on)
}

trait Ticking {
    fn update(&mut self, lamp: &mut Lamp, dt: Duration);
}

#[derive(Default)]
struct Flasher {
    lit: bool,
    elapsed: Duration,
}

impl Ticking for Flasher {
    fn update(&mut self, lamp: &mut Lamp, dt: Duration) {
        self.elapsed += dt;
        while let Some(left) = self.elapsed.checked_sub(if self.lit { Duration::from_millis(50) } else { lamp.period })
        {
            lamp.flashes += u32::from(!self.lit);
            *self = Self { lit: !self.lit, elapsed: left };
        }
    }
}

pub fn by_hand(ops: usize) -> Sample {
    let mut all: Vec<(Box<dyn Ticking>, _)> = lamps().map(|lamp| (Box::new(Flasher::default()) as _, lamp)).collect();
    let sample = frames(ops, |dt| all.iter_mut().for_each(|(ticking, lamp)| ticking.update(lamp, dt)));
    all.iter().map(|(_, lamp)| lamp.flashes).fold(sample.sized(size_of::<Flasher>()), Sample::ending_on)
}
