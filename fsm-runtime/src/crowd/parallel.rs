//! Walks a crowd's blocks on all cores.

use rayon::prelude::{IndexedParallelIterator, ParallelIterator, ParallelSliceMut};

use super::order::{BLOCK, key_bytes, walk};
use super::{Agent, Crowd};
use crate::Machine;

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
        let blocks = self.slots.par_chunks_mut(BLOCK).zip(self.keys.par_chunks_mut(key_bytes::<M>(BLOCK)));
        blocks.for_each(|(slots, keys)| walk(slots, keys, &visit));
    }
}
