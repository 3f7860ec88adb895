use super::{Agent, Body, Population};

#[derive(Clone, Copy)]
enum State {
    Resting,
    Walking,
    Chasing,
    Fleeing,
}

const STATES: [State; 4] = [State::Resting, State::Walking, State::Chasing, State::Fleeing];

impl State {
    fn next(self) -> Self {
        STATES[(self as usize + 1) % 4]
    }

    fn act(self, body: &mut Body) {
        match self {
            Self::Resting => body.rest(),
            Self::Walking => body.walk(),
            Self::Chasing => body.chase(),
            Self::Fleeing => body.flee(),
        }
    }
}

pub struct WithEnum(State, Body);

impl Agent for WithEnum {
    fn new(state: u8, body: Body) -> Self {
        Self(STATES[usize::from(state)], body)
    }

    fn frame(&mut self) {
        if self.1.due() {
            self.1.rearm();
            self.0 = self.0.next();
        }
        self.0.act(&mut self.1);
    }

    fn body(&self) -> &Body {
        &self.1
    }
}

/// One type for each state, as in an object-oriented engine.
trait Behaviour {
    fn next(&self) -> Box<dyn Behaviour>;
    fn act(&self, body: &mut Body);
}

macro_rules! behaviours {
    ($($state:ident: $act:ident => $next:ident;)+) => {$(
        struct $state;

        impl Behaviour for $state {
            fn next(&self) -> Box<dyn Behaviour> {
                Box::new($next)
            }

            fn act(&self, body: &mut Body) {
                body.$act();
            }
        }
    )+};
}

behaviours! {
    Resting: rest => Walking;
    Walking: walk => Chasing;
    Chasing: chase => Fleeing;
    Fleeing: flee => Resting;
}

pub struct WithBox(Box<dyn Behaviour>, Body);

impl Agent for WithBox {
    fn new(state: u8, body: Body) -> Self {
        Self((0..state).fold(Box::new(Resting), |state, _| state.next()), body)
    }

    fn frame(&mut self) {
        if self.1.due() {
            self.1.rearm();
            self.0 = self.0.next();
        }
        self.0.act(&mut self.1);
    }

    fn body(&self) -> &Body {
        &self.1
    }
}

/// For each block of 64 agents, a mask of those in each state.
pub struct Bitmasks {
    masks: Vec<[u64; 4]>,
    bodies: Vec<Body>,
}

impl Population for Bitmasks {
    fn new(agents: impl ExactSizeIterator<Item = (u8, Body)>) -> Self {
        let mut masks = vec![[0; 4]; agents.len().div_ceil(64)];
        let place = |(index, (state, body)): (usize, (u8, Body))| {
            masks[index / 64][usize::from(state)] |= 1 << (index % 64);
            body
        };
        let bodies = agents.enumerate().map(place).collect();
        Self { masks, bodies }
    }

    fn frame(&mut self) {
        for (masks, bodies) in self.masks.iter_mut().zip(self.bodies.chunks_mut(64)) {
            let before = *masks;
            for (state, mut waiting) in STATES.into_iter().zip(before) {
                while waiting != 0 {
                    let index = waiting.trailing_zeros();
                    waiting &= waiting - 1;
                    let body = &mut bodies[index as usize];
                    if body.due() {
                        body.rearm();
                        masks[state as usize] ^= 1 << index;
                        masks[state.next() as usize] ^= 1 << index;
                        state.next().act(body);
                    } else {
                        state.act(body);
                    }
                }
            }
        }
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.bodies.iter()
    }
}
