//! Counts how often each slot was vacated, so that a stale id can be told from a live one.

use alloc::vec::Vec;

const WORD: usize = u64::BITS as usize;

/// The word of a plane that has `slot`, and its bit there.
#[inline]
const fn locate(slot: usize) -> (usize, usize) {
    (slot / WORD, slot % WORD)
}

/// Plane `n` holds bit `n` of every slot's count. Planes grow only when a bit is set, so a crowd that never removes an
/// agent stores nothing, and one whose slots were each reused 15 times stores four bits for each.
#[derive(Clone, Default)]
pub(super) struct Generations {
    planes: Vec<Vec<u64>>,
}

impl Generations {
    #[inline]
    pub(super) fn of(&self, slot: usize) -> u32 {
        let (word, bit) = locate(slot);
        let bits = self.planes.iter().rev().map(|plane| plane.get(word).is_some_and(|word| word >> bit & 1 == 1));
        bits.fold(0, |generation, bit| generation << 1 | u32::from(bit))
    }

    /// Adds one to the count of `slot`, in a crowd with room for `slots` slots. The count must be below `u32::MAX`.
    pub(super) fn advance(&mut self, slot: usize, slots: usize) {
        let (word, bit) = locate(slot);
        let changed_bits = self.of(slot).trailing_ones() as usize + 1;
        if self.planes.len() < changed_bits {
            self.planes.push(Vec::new());
        }
        for plane in &mut self.planes[..changed_bits] {
            if plane.len() <= word {
                // Doubling, but never past the crowd's own capacity.
                let words = (word + 1).next_power_of_two().min(slots.div_ceil(WORD));
                plane.reserve_exact(words - plane.len());
                plane.resize(words, 0);
            }
            plane[word] ^= 1 << bit;
        }
    }
}
