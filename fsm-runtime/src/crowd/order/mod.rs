//! Visits neighbouring agents state by state, so that the processor predicts each machine's branch on its state.
//!
//! Each slot has a key, which stands for its agent's state. Keys only decide the order of a walk, and each walk
//! corrects them, so a machine may be changed without its key, or panic, without harm.

mod lists;
mod masks;

use crate::{Machine, StateSet};

/// The number of slots in a block: enough for several agents in each state, yet few enough to stay in the cache.
pub(super) const BLOCK: usize = 1024;

/// The key of a slot that has no agent. The states' keys follow it.
const VACANT: u8 = 0;

const KEYS: usize = 1 << u8::BITS;

/// With more states than keys, some share one.
#[inline]
fn key_of(machine: &impl Machine) -> u8 {
    (machine.state().index() % (KEYS - 1) + 1) as u8
}

const fn last_key<M: Machine>() -> usize {
    if M::State::ALL.len() < KEYS { M::State::ALL.len() } else { KEYS - 1 }
}

const fn fits_masks<M: Machine>() -> bool {
    last_key::<M>() < 1 << masks::KEY_BITS
}

/// How many bytes the keys of `slots` slots take. In zeroed bytes, every slot is vacant.
pub(super) const fn key_bytes<M: Machine>(slots: usize) -> usize {
    if fits_masks::<M>() { masks::key_bytes(slots) } else { slots }
}

/// Notes which `machine`, if any, is now in `slot`.
pub(super) fn place<M: Machine>(keys: &mut [u8], slot: usize, machine: Option<&M>) {
    let key = machine.map_or(VACANT, key_of);
    if fits_masks::<M>() { masks::set_key(keys, slot, key) } else { keys[slot] = key }
}

/// Visits each agent in the `slots` of one block exactly once.
#[inline]
pub(super) fn walk<M: Machine, D>(
    slots: &mut [Option<(M, D)>],
    keys: &mut [u8],
    mut visit: impl FnMut(&mut M, &mut D),
) {
    let step = |(machine, data): &mut (M, D)| {
        visit(machine, data);
        key_of(machine)
    };
    if const { fits_masks::<M>() } {
        masks::walk(slots, keys, last_key::<M>(), step);
    } else {
        lists::walk(slots, keys, last_key::<M>(), step);
    }
}
