//! The walk for few states: 64 slots at a time, with a bitmask for each key.
//!
//! The end of each mask costs a mispredicted branch, which is why it does not suit many states.

pub(super) const KEY_BITS: usize = 3;

const RUN: usize = u64::BITS as usize;

/// The keys of a run of slots. Plane `n` is a little-endian word with bit `n` of each.
type Planes = [[u8; size_of::<u64>()]; KEY_BITS];

pub(super) const fn key_bytes(slots: usize) -> usize {
    slots.div_ceil(RUN) * size_of::<Planes>()
}

#[inline]
fn runs(keys: &mut [u8]) -> &mut [Planes] {
    keys.as_chunks_mut().0.as_chunks_mut().0
}

pub(super) fn set_key(keys: &mut [u8], slot: usize, key: u8) {
    set_in_run(&mut runs(keys)[slot / RUN], slot % RUN, key);
}

#[inline]
fn set_in_run(planes: &mut Planes, slot: usize, key: u8) {
    for (bit, plane) in planes.iter_mut().enumerate() {
        *plane = (u64::from_le_bytes(*plane) & !(1 << slot) | u64::from(key >> bit & 1) << slot).to_le_bytes();
    }
}

/// `step` visits an agent, and gives its key afterwards.
#[inline]
pub(super) fn walk<A>(slots: &mut [Option<A>], keys: &mut [u8], last_key: usize, mut step: impl FnMut(&mut A) -> u8) {
    for (slots, planes) in slots.chunks_mut(RUN).zip(runs(keys)) {
        let before = planes.map(u64::from_le_bytes);
        for key in 1..last_key as u8 + 1 {
            let agreeing = |bit: usize| if key >> bit & 1 == 1 { before[bit] } else { !before[bit] };
            let mut mask = (0..KEY_BITS).fold(u64::MAX, |mask, bit| mask & agreeing(bit));
            while mask != 0 {
                let slot = mask.trailing_zeros() as usize;
                mask &= mask - 1;
                if let Some(Some(agent)) = slots.get_mut(slot) {
                    let after = step(agent);
                    if after != key {
                        set_in_run(planes, slot, after);
                    }
                }
            }
        }
    }
}
