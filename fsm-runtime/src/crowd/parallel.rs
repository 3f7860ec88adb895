//! Walks a crowd's blocks on all cores.

use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSliceMut};

use super::block::{BLOCK, Block};
use super::{Agent, Crowd};
use crate::Machine;

/// A smaller task costs more to hand to another thread than to run.
const BLOCKS_PER_TASK: usize = 16;

impl<M: Machine + Send, D: Send> Crowd<M, D> {
    /// [`update`](Self::update), on rayon's threads.
    pub fn par_update<W: Copy + Sync>(&mut self, world: W, dt: M::Time)
    where
        M: Agent<D, W>,
    {
        self.par_for_each(move |machine, data| {
            machine.update_in(data, world, dt);
        });
    }

    /// [`for_each`](Self::for_each), on rayon's threads.
    pub fn par_for_each(&mut self, visit: impl Fn(&mut M, &mut D) + Sync) {
        let blocks = self.slots.par_chunks_mut(BLOCK).zip(self.blocks.par_chunks_exact_mut(Block::<M>::WORDS));
        blocks.with_min_len(BLOCKS_PER_TASK).for_each(|(slots, words)| Block::new(words).walk(slots, &visit));
    }
}
