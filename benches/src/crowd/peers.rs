//! A `Vec` of each peer's machines. None has frames, so a frame is an event.

use charts::Library;

use super::{Agent, Body, advance, run};
use crate::row::{Contender, Job};

pub fn contenders<const AGENTS: usize>() -> [Contender; 4] {
    [
        Contender::of(Library::Statig, Job::Run(run::<Vec<with_statig::Animal>, AGENTS>)),
        Contender::of(Library::Smlang, Job::Run(run::<Vec<with_smlang::Animal>, AGENTS>)),
        Contender::of(Library::RustFsm, Job::Run(run::<Vec<with_rust_fsm::Animal>, AGENTS>)),
        Contender::of(Library::Sml, Job::Run(run::<Vec<with_sml::Animal>, AGENTS>)),
    ]
}

/// Declares an `Animal` that keeps a machine beside its body.
macro_rules! animal {
    ($type:ty = $new:expr, $frame:expr) => {
        pub struct Animal($type, Body);

        impl Agent for Animal {
            fn new(state: u8, body: Body) -> Self {
                let mut machine = $new;
                advance(state, |body| $frame(&mut machine, body));
                Self(machine, body)
            }

            fn frame(&mut self) {
                $frame(&mut self.0, &mut self.1);
            }

            fn body(&self) -> &Body {
                &self.1
            }
        }
    };
}

/// Implements a transition table's guard and actions: for each state, a frame in it and the frame that enters it.
macro_rules! callbacks {
    ($($stay:ident $begin:ident),+) => {
        fn due(&self, body: &mut Body) -> Result<bool, ()> {
            Ok(body.due())
        }
        $(
            fn $stay(&mut self, body: &mut Body) -> Result<(), ()> {
                body.$stay();
                Ok(())
            }

            fn $begin(&mut self, body: &mut Body) -> Result<(), ()> {
                body.rearm();
                self.$stay(body)
            }
        )+
    };
}

mod with_statig {
    use statig::blocking::InitializedStateMachine;
    use statig::prelude::*;

    use super::{Agent, Body, advance};

    pub struct Mind;

    #[state_machine(initial = "State::resting()")]
    impl Mind {
        #[state]
        fn resting(context: &mut Body) -> Outcome<State> {
            act(context, Body::rest, Body::walk, State::walking())
        }

        #[state]
        fn walking(context: &mut Body) -> Outcome<State> {
            act(context, Body::walk, Body::chase, State::chasing())
        }

        #[state]
        fn chasing(context: &mut Body) -> Outcome<State> {
            act(context, Body::chase, Body::flee, State::fleeing())
        }

        #[state]
        fn fleeing(context: &mut Body) -> Outcome<State> {
            act(context, Body::flee, Body::rest, State::resting())
        }
    }

    fn act(body: &mut Body, stay: impl Fn(&mut Body), begin: impl Fn(&mut Body), next: State) -> Outcome<State> {
        if body.due() {
            body.rearm();
            begin(body);
            Transition(next)
        } else {
            stay(body);
            Handled
        }
    }

    fn frame(machine: &mut InitializedStateMachine<Mind>, body: &mut Body) {
        machine.handle_with_context(&(), body);
    }

    animal!(InitializedStateMachine<Mind> = Mind.uninitialized_state_machine().init_with_context(&mut Body::default()), frame);
}

mod with_smlang {
    use super::{Agent, Body, advance};

    smlang::statemachine! {
        temporary_context: &mut Body,
        transitions: {
            *Resting + Frame [due] / begin_walk = Walking,
            Resting + Frame / rest,
            Walking + Frame [due] / begin_chase = Chasing,
            Walking + Frame / walk,
            Chasing + Frame [due] / begin_flee = Fleeing,
            Chasing + Frame / chase,
            Fleeing + Frame [due] / begin_rest = Resting,
            Fleeing + Frame / flee,
        }
    }

    impl StateMachineContext for () {
        callbacks!(rest begin_rest, walk begin_walk, chase begin_chase, flee begin_flee);
    }

    fn frame(machine: &mut StateMachine<()>, body: &mut Body) {
        let _ = machine.process_event(body, Events::Frame);
    }

    animal!(StateMachine<()> = StateMachine::new(()), frame);
}

mod with_rust_fsm {
    use super::{Agent, Body, advance};

    rust_fsm::state_machine! {
        mind(Resting)

        Resting(Due) => Walking,
        Walking(Due) => Chasing,
        Chasing(Due) => Fleeing,
        Fleeing(Due) => Resting,
    }

    fn frame(machine: &mut mind::StateMachine, body: &mut Body) {
        if body.due() {
            body.rearm();
            let _ = machine.consume(&mind::Input::Due);
        }
        match machine.state() {
            mind::State::Resting => body.rest(),
            mind::State::Walking => body.walk(),
            mind::State::Chasing => body.chase(),
            mind::State::Fleeing => body.flee(),
        }
    }

    animal!(mind::StateMachine = mind::StateMachine::new(), frame);
}

mod with_sml {
    use super::{Agent, Body, advance};

    sml::sml! {
        Mind[temporary_context: &mut Body] {
            *Resting + Frame [due] / begin_walk = Walking,
            Resting + Frame / rest,
            Walking + Frame [due] / begin_chase = Chasing,
            Walking + Frame / walk,
            Chasing + Frame [due] / begin_flee = Fleeing,
            Chasing + Frame / chase,
            Fleeing + Frame [due] / begin_rest = Resting,
            Fleeing + Frame / flee,
        }
    }

    impl MindStateMachineContext for () {
        callbacks!(rest begin_rest, walk begin_walk, chase begin_chase, flee begin_flee);
    }

    fn frame(machine: &mut MindStateMachine<()>, body: &mut Body) {
        let _ = machine.process_event(body, MindEvents::Frame);
    }

    animal!(MindStateMachine<()> = MindStateMachine::new(()), frame);
}
