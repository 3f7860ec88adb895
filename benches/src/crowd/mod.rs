//! Many agents, each of which rests, walks, chases and flees in turn. In every frame 1% of them change state.

mod hand;
mod large;
mod ours;
#[cfg(feature = "peers")]
mod peers;

use std::hash::{Hash, Hasher};

use crate::Sample;
use crate::row::{Contender, Goal, Metric, Row, Target};

/// The frames that an agent spends in a state.
const STAY: u32 = 100;

pub fn rows() -> [Row; 4] {
    let timed = |name, metrics, contenders| {
        Row { ops: 3_000_000, ..Row::measuring(name, metrics, contenders) }
            .target(Target::beat_peers(Metric::Time, 3.0))
    };
    [
        timed("crowd/100k", &[Metric::Time, Metric::Instructions], contenders::<100_000>())
            .target(Target::at_most(Metric::Allocations, 0.0)),
        timed("crowd/1m", &[Metric::Time], contenders::<1_000_000>()),
        Row { ops: 3_000_000, ..Row::measuring("crowd/24-states", &[Metric::Time], large::contenders()) },
        Row::measuring("crowd/memory", &[], contenders::<100_000>())
            .target(Target { metric: Metric::Heap, goal: Goal::NearPeers(1.0) }),
    ]
}

fn contenders<const AGENTS: usize>() -> Vec<Contender> {
    let mut all = vec![Contender::ours(run::<ours::Herd, AGENTS>)];
    #[cfg(feature = "peers")]
    all.extend(peers::contenders::<AGENTS>());
    all.extend([
        Contender::by_hand("Vec of enums", run::<Vec<hand::WithEnum>, AGENTS>),
        Contender::by_hand("Box<dyn State>", run::<Vec<hand::WithBox>, AGENTS>),
        Contender::by_hand("bitmask per state", run::<hand::Bitmasks, AGENTS>),
    ]);
    all
}

/// An agent's own data. A frame first changes state if the agent is due, then acts in the state that it is in.
#[derive(Clone, Copy, Default)]
pub struct Body {
    x: f32,
    y: f32,
    energy: f32,
    frames_left: u32,
}

impl Body {
    fn due(&self) -> bool {
        self.frames_left == 0
    }

    fn rearm(&mut self) {
        self.frames_left = STAY;
    }

    fn rest(&mut self) {
        self.frames_left -= 1;
        self.energy += 0.5;
    }

    fn walk(&mut self) {
        self.frames_left -= 1;
        self.x += 0.25;
    }

    fn chase(&mut self) {
        self.frames_left -= 1;
        self.x += (50.0 - self.x) * 0.125;
        self.y += (50.0 - self.y) * 0.125;
    }

    fn flee(&mut self) {
        self.frames_left -= 1;
        self.y -= self.energy * 0.125;
        self.energy *= 0.75;
        self.energy += 1.0;
    }
}

impl Hash for Body {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        [self.x.to_bits(), self.y.to_bits(), self.energy.to_bits(), self.frames_left].hash(hasher);
    }
}

/// A way to keep all the agents.
trait Population {
    /// Each agent starts as many states on from resting as its number says.
    fn new(agents: impl ExactSizeIterator<Item = (u8, Body)>) -> Self;
    fn frame(&mut self);
    fn bodies(&self) -> impl Iterator<Item = &Body>;
}

/// One agent with its machine, to be kept in a `Vec`.
trait Agent {
    fn new(state: u8, body: Body) -> Self;
    fn frame(&mut self);
    fn body(&self) -> &Body;
}

impl<A: Agent> Population for Vec<A> {
    fn new(agents: impl ExactSizeIterator<Item = (u8, Body)>) -> Self {
        agents.map(|(state, body)| A::new(state, body)).collect()
    }

    fn frame(&mut self) {
        self.iter_mut().for_each(A::frame);
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.iter().map(A::body)
    }
}

/// Moves a new machine on by `state` states, with frames on a body that is due.
fn advance(state: u8, mut frame: impl FnMut(&mut Body)) {
    (0..state).for_each(|_| frame(&mut Body::default()));
}

fn run<P: Population, const AGENTS: usize>(ops: usize) -> Sample {
    let mut random = fastrand::Rng::with_seed(3);
    let mut population = P::new((0..AGENTS).map(|_| {
        (random.u8(..4), Body { x: random.f32(), y: random.f32(), energy: 1.0, frames_left: random.u32(..STAY) })
    }));
    population.frame();
    let frames = ops.div_ceil(AGENTS);
    let sample =
        Sample::of(frames * AGENTS, || (0..frames).for_each(|_| std::hint::black_box(&mut population).frame()));
    population.bodies().fold(sample, Sample::ending_on)
}
