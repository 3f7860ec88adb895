use std::time::Duration;

use fsm_runtime::{Crowd, fsm};

use super::{Body, Population, advance};

fsm! {
    pub machine Mind(body: &mut Body) {
        guard due = body.due();
        action rearm { body.rearm() }

        initial state Resting {
            when due do rearm => Walking;
            update(_dt) { body.rest() }
        }
        state Walking {
            when due do rearm => Chasing;
            update(_dt) { body.walk() }
        }
        state Chasing {
            when due do rearm => Fleeing;
            update(_dt) { body.chase() }
        }
        state Fleeing {
            when due do rearm => Resting;
            update(_dt) { body.flee() }
        }
    }
}

const FRAME: Duration = Duration::from_millis(16);

pub type Herd = Crowd<Mind, Body>;

impl Population for Herd {
    fn new(agents: impl ExactSizeIterator<Item = (u8, Body)>) -> Self {
        let mut crowd = Self::with_capacity(agents.len());
        for (state, body) in agents {
            let mut mind = Mind::new(&mut Body::default());
            advance(state, |body| _ = mind.update(body, FRAME));
            crowd.spawn(mind, body);
        }
        crowd
    }

    fn frame(&mut self) {
        self.update((), FRAME);
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.iter().map(|(_, _, body)| body)
    }
}
