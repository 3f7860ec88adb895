//! Random trees, compiled by the macro, against the plain interpreter.

use std::time::Duration;

use fastrand::Rng;
use fsm_runtime::{Status, fsm};

use crate::interpreter::Interpreter;
use crate::shape::Node;
use crate::world::Entry::{self, Did, Entered, Halted, Left, Stopped};
use crate::world::{Token, World, note, take_log};

const SCRIPTS: u64 = 20;
const CALLS: usize = 60;

trait Tenths {
    fn new(tenths: u32) -> Self;
    fn tenths(self) -> u32;
}

impl Tenths for Duration {
    fn new(tenths: u32) -> Self {
        Self::from_millis(100) * tenths
    }

    fn tenths(self) -> u32 {
        self.as_millis() as u32 / 100
    }
}

impl Tenths for f32 {
    fn new(tenths: u32) -> Self {
        tenths as Self / 10.0
    }

    fn tenths(self) -> u32 {
        (self * 10.0).round() as u32
    }
}

impl Tenths for u32 {
    fn new(tenths: u32) -> Self {
        tenths * 10
    }

    fn tenths(self) -> u32 {
        self / 10
    }
}

#[derive(Clone, Copy, Debug)]
enum Call {
    Update(u32),
    Stop,
}

trait Subject: Default {
    fn call(&mut self, world: &mut World, call: Call) -> Option<Status>;
}

macro_rules! subject {
    ($tree:ty) => {
        impl Subject for $tree {
            fn call(&mut self, world: &mut World, call: Call) -> Option<Status> {
                match call {
                    Call::Update(tenths) => return Some(self.update(world, Tenths::new(tenths))),
                    Call::Stop => self.stop(world),
                };
                None
            }
        }
    };
}

include!(concat!(env!("OUT_DIR"), "/random.rs"));

fn script(seed: u64) -> Vec<Call> {
    let mut rng = Rng::with_seed(seed);
    let mut call =
        || if rng.u8(..20) == 0 { Call::Stop } else { Call::Update([0, 1, 1, 1, 1, 2, 3, 7][rng.usize(..8)]) };
    (1..CALLS).map(|_| call()).chain([Call::Stop]).collect()
}

fn expected(root: &Node, seed: u64) -> Vec<(Option<Status>, Vec<Entry>)> {
    let mut interpreter = Interpreter::new(root, World(Rng::with_seed(!seed)));
    let mut answer = |call| match call {
        Call::Update(tenths) => Some(interpreter.update(tenths)),
        Call::Stop => {
            interpreter.stop();
            None
        }
    };
    script(seed).into_iter().map(|call| (answer(call), take_log())).collect()
}

fn agrees<T: Subject>(seed: u64, declarations: &str) {
    let root = Node::random(seed);
    for script_seed in seed * SCRIPTS..(seed + 1) * SCRIPTS {
        let (script, expected) = (script(script_seed), expected(&root, script_seed));
        let (mut tree, mut world) = (T::default(), World(Rng::with_seed(!script_seed)));
        for (step, &call) in script.iter().enumerate() {
            let before: Vec<_> = script.iter().zip(&expected).take(step).skip(step.saturating_sub(4)).collect();
            let found = (tree.call(&mut world, call), take_log());
            assert_eq!(found, expected[step], "seed {seed}: {call:?} after {before:?} in\n{declarations}");
        }
    }
}

#[test]
fn random_trees_do_what_the_plain_interpreter_does() {
    check_all();
}
