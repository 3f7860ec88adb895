//! Random trees, as plain data.

use fastrand::Rng;

pub struct Node {
    pub id: usize,
    pub kind: Kind,
    /// Whether its braces declare a field, which logs its birth and its death.
    pub has_field: bool,
    pub children: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Check,
    Do,
    Run {
        has_halt: bool,
    },
    Wait(Amount),
    /// Runs its child as a tree of its own.
    UseTree,
    /// Runs a machine that runs its child as a tree, and finishes when that does.
    UseMachine,
    Selector {
        is_sticky: bool,
    },
    Sequence {
        is_sticky: bool,
    },
    ParallelAll,
    ParallelAny,
    Invert,
    Succeed,
    Repeat(Option<Amount>),
    Retry(Amount),
    Timeout(Amount),
    Cooldown(Amount),
    While,
}

/// A count, or a time in tenths of a second.
#[derive(Clone, Copy, PartialEq)]
pub enum Amount {
    Literal(u32),
    /// The world picks it each time.
    Asked,
}

impl Node {
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let size = rng.usize(4..30);
        Self::grow(&mut rng, &mut 0, size)
    }

    fn grow(rng: &mut Rng, last_id: &mut usize, size: usize) -> Self {
        *last_id += 1;
        let id = *last_id;
        let amount = if rng.u8(..3) == 0 { Amount::Asked } else { Amount::Literal(rng.u32(1..6)) };
        let is_sticky = rng.u8(..4) == 0;
        let (kinds, width): (&[Kind], _) = if size <= 1 {
            let run = Kind::Run { has_halt: rng.u8(..4) > 0 };
            (&[Kind::Check, Kind::Check, Kind::Do, run, run, Kind::Wait(amount)], 0)
        } else if size > 2 && rng.u8(..5) < 3 {
            let [selector, sequence] = [Kind::Selector { is_sticky }, Kind::Sequence { is_sticky }];
            (&[selector, selector, selector, sequence, sequence, Kind::ParallelAll, Kind::ParallelAny], rng.usize(2..5))
        } else {
            use Kind::{Cooldown, Invert, Repeat, Retry, Succeed, Timeout, UseMachine, UseTree, While};
            let repeat = Repeat(rng.bool().then_some(amount));
            (
                &[
                    Invert,
                    Succeed,
                    repeat,
                    Retry(amount),
                    Timeout(amount),
                    Cooldown(amount),
                    While,
                    UseTree,
                    UseMachine,
                ],
                1,
            )
        };
        let kind = kinds[rng.usize(..kinds.len())];
        let mut sizes = vec![1; width];
        for _ in (width + 1..size).filter(|_| width > 0) {
            sizes[rng.usize(..width).max(rng.usize(..width))] += 1;
        }
        let has_field = width > 0 && !matches!(kind, Kind::UseTree | Kind::UseMachine) && rng.u8(..6) == 0;
        Self { id, kind, has_field, children: sizes.into_iter().map(|size| Self::grow(rng, last_id, size)).collect() }
    }
}
