//! Agents with many states, in a crowd and in a `Vec`.

use std::time::Duration;

use fsm_runtime::{Crowd, fsm};

use super::{Agent, Body, Population, advance, run};
use crate::row::Contender;

const AGENTS: usize = 100_000;

/// A ring of states, each with code of its own.
macro_rules! routine {
    ($initial:tt $($state:ident $act:ident $next:ident)*) => {
        fsm! {
            machine Routine(body: &mut Body) {
                $initial $(state $state {
                    when body.due() do body.rearm() => $next;
                    update(_dt) { body.$act(); body.x += f32::from(RoutineState::$state as u8) }
                })*
            }
        }
    };
}

routine! {
    initial
    A rest B  B walk C  C chase D  D flee E  E rest F  F walk G  G chase H  H flee I
    I rest J  J walk K  K chase L  L flee M  M rest N  N walk O  O chase P  P flee Q
    Q rest R  R walk S  S chase T  T flee U  U rest V  V walk W  W chase X  X flee A
}

pub fn contenders() -> Vec<Contender> {
    vec![
        Contender::ours(run::<Crowd<Routine, Body>, AGENTS>),
        Contender::by_hand("Vec of the same machines", run::<Vec<(Routine, Body)>, AGENTS>),
    ]
}

impl Agent for (Routine, Body) {
    fn new(state: u8, body: Body) -> Self {
        let mut routine = Routine::unstarted();
        // The agent's random place spreads the four starting states over all 24.
        advance(state + 4 * (body.x * 6.0) as u8, |body| _ = routine.update(body, Duration::ZERO));
        (routine, body)
    }

    fn frame(&mut self) {
        self.0.update(&mut self.1, Duration::ZERO);
    }

    fn body(&self) -> &Body {
        &self.1
    }
}

impl Population for Crowd<Routine, Body> {
    fn new(agents: impl ExactSizeIterator<Item = (u8, Body)>) -> Self {
        agents.map(|(state, body)| Agent::new(state, body)).collect()
    }

    fn frame(&mut self) {
        self.update((), Duration::ZERO);
    }

    fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.iter().map(|(_, _, body)| body)
    }
}
