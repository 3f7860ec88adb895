//! Searches breadth first by running the real machine, so that every path it finds can be replayed.

use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;

use crate::{Machine, StateSet};

/// The shortest sequence of inputs `I` found for each leaf state `S`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Paths<S, I> {
    shortest: BTreeMap<S, Vec<I>>,
}

impl<S: StateSet, I> Paths<S, I> {
    /// The inputs after which `state` is active, if any were found.
    pub fn to(&self, state: S) -> Option<&[I]> {
        self.shortest.get(&state).map(Vec::as_slice)
    }

    /// Each state that was reached, in declaration order, with its inputs.
    pub fn iter(&self) -> impl Iterator<Item = (S, &[I])> {
        self.shortest.iter().map(|(state, inputs)| (*state, inputs.as_slice()))
    }

    /// The states in which the machine never came to rest.
    pub fn unreached(&self) -> impl Iterator<Item = S> {
        S::ALL.iter().copied().filter(|state| !self.shortest.contains_key(state))
    }
}

/// Finds the shortest sequence of `inputs` that leads to each leaf state.
///
/// `replay` makes a fresh machine, gives it a sequence, and returns it. The inputs are usually events, but may stand
/// for anything that `replay` can do, such as letting time pass. Of equally short sequences, the one with the earlier
/// inputs wins.
///
/// Two machines with the same active states count as the same. If guards depend on what came before, use
/// [`shortest_paths_by`].
pub fn shortest_paths<M: Machine, I: Clone>(inputs: &[I], mut replay: impl FnMut(&[I]) -> M) -> Paths<M::State, I> {
    shortest_paths_by(inputs, usize::MAX, |sequence| (replay(sequence), ()))
}

/// [`shortest_paths`], where `replay` also returns the data that guards depend on, such as a counter.
///
/// Machines count as the same only if that is equal too. Since there may be no end to its values, no sequence longer
/// than `longest` is tried.
pub fn shortest_paths_by<M: Machine, I: Clone, K: Ord>(
    inputs: &[I],
    longest: usize,
    mut replay: impl FnMut(&[I]) -> (M, K),
) -> Paths<M::State, I> {
    let mut shortest = BTreeMap::new();
    let mut seen = BTreeSet::new();
    let mut waiting = VecDeque::from([Vec::new()]);
    while shortest.len() < M::State::ALL.len()
        && let Some(sequence) = waiting.pop_front()
    {
        let (machine, data) = replay(&sequence);
        for state in machine.states() {
            shortest.entry(state).or_insert_with(|| sequence.clone());
        }
        if seen.insert((machine.states().collect::<Vec<_>>(), data)) && sequence.len() < longest {
            waiting.extend(inputs.iter().map(|input| sequence.iter().chain([input]).cloned().collect()));
        }
    }
    Paths { shortest }
}
