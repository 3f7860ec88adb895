//! The walk for many states: a byte for each key, from which it links the block's slots into a list for each state.

use core::{array, mem};

use super::{BLOCK, KEYS};

/// The lists' heads follow the slots' own links. A power of two makes `%` cheaper than a bounds check.
const LINKS: usize = (BLOCK + KEYS).next_power_of_two();

/// Ends a list, since no block has this slot.
const END: u16 = u16::MAX;

/// `step` visits an agent, and gives its key afterwards.
#[inline]
pub(super) fn walk<A>(slots: &mut [Option<A>], keys: &mut [u8], last_key: usize, mut step: impl FnMut(&mut A) -> u8) {
    // Stating the lengths spares the loops their bounds checks.
    assert!(slots.len() <= BLOCK && slots.len() == keys.len());
    let mut next = [END; LINKS];
    let mut last: [u16; KEYS] = array::from_fn(|key| (BLOCK + key) as u16);
    // Reading every slot in turn also brings the block into the cache, which the walk's jumps would do slowly.
    for (slot, (agent, &key)) in slots.iter().zip(&*keys).enumerate() {
        if agent.is_some() {
            let previous = mem::replace(&mut last[usize::from(key)], slot as u16);
            next[usize::from(previous) % LINKS] = slot as u16;
        }
    }
    for &head in &next[BLOCK + 1..][..last_key] {
        let mut slot = usize::from(head);
        while let Some(Some(agent)) = slots.get_mut(slot) {
            keys[slot] = step(agent);
            slot = next[slot].into();
        }
    }
}
