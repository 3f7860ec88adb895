//! Visits 64 neighbouring agents state by state, so that the processor predicts each machine's branch on its state.
//!
//! A block's first word marks its occupied slots. Word `1 + n` holds bit `n` of each agent's key, which is the index of
//! its state, and combining those words gives the bitmask of any one state. Keys only decide the order of a walk, and
//! each walk corrects them, so a machine may be changed behind the block's back, or panic, without harm.

use core::marker::PhantomData;

use crate::{Machine, StateSet};

/// The number of slots in a block.
pub(super) const BLOCK: usize = u64::BITS as usize;

/// With more keys than this, a block would hold too few agents of each to gain from grouping them.
const MOST_KEYS: usize = 32;

/// Up to this many keys, trying each in turn is quicker than finding those that are present.
const FEW_KEYS: usize = 8;

/// The block of `slot`, and its bit there.
#[inline]
pub(super) const fn locate(slot: usize) -> (usize, usize) {
    (slot / BLOCK, slot % BLOCK)
}

/// The words of one block of agents of machine `M`.
pub(super) struct Block<'a, M> {
    occupied: &'a mut u64,
    planes: &'a mut [u64],
    machine: PhantomData<M>,
}

impl<'a, M: Machine> Block<'a, M> {
    const KEYS: usize = if M::State::ALL.len() < MOST_KEYS { M::State::ALL.len() } else { MOST_KEYS };

    /// The number of words in a block.
    pub(super) const WORDS: usize = 1 + Self::KEYS.next_power_of_two().ilog2() as usize;

    /// The block that `words` starts with.
    #[inline]
    pub(super) fn new(words: &'a mut [u64]) -> Self {
        let (occupied, planes) = words[..Self::WORDS].split_at_mut(1);
        Self { occupied: &mut occupied[0], planes, machine: PhantomData }
    }

    pub(super) fn occupy(&mut self, bit: usize, machine: &M) {
        *self.occupied |= 1 << bit;
        self.set_key(bit, Self::key_of(machine));
    }

    pub(super) fn vacate(&mut self, bit: usize) {
        *self.occupied &= !(1 << bit);
    }

    /// Visits each agent in the block's `slots` exactly once.
    #[inline]
    pub(super) fn walk<D>(&mut self, slots: &mut [Option<(M, D)>], mut visit: impl FnMut(&mut M, &mut D)) {
        let mut waiting = *self.occupied;
        for turn in 0..Self::KEYS {
            let key = match waiting {
                _ if Self::KEYS <= FEW_KEYS => turn,
                0 => break,
                _ => self.key_at(waiting.trailing_zeros() as usize),
            };
            let mut group = waiting & self.mask(key);
            waiting &= !group;
            while group != 0 {
                let bit = group.trailing_zeros() as usize;
                group &= group - 1;
                if let Some(Some((machine, data))) = slots.get_mut(bit) {
                    visit(machine, data);
                    if Self::key_of(machine) != key {
                        self.set_key(bit, Self::key_of(machine));
                    }
                }
            }
        }
    }

    #[inline]
    fn key_of(machine: &M) -> usize {
        machine.state().index() % MOST_KEYS
    }

    #[inline]
    fn key_at(&self, bit: usize) -> usize {
        self.planes.iter().rev().fold(0, |key, plane| key << 1 | (plane >> bit & 1) as usize)
    }

    #[inline]
    fn set_key(&mut self, bit: usize, key: usize) {
        for (n, plane) in self.planes.iter_mut().enumerate() {
            *plane = *plane & !(1 << bit) | ((key >> n & 1) as u64) << bit;
        }
    }

    /// The slots whose key is `key`.
    #[inline]
    fn mask(&self, key: usize) -> u64 {
        let agreeing = self.planes.iter().enumerate().map(|(n, &plane)| if key >> n & 1 == 1 { plane } else { !plane });
        agreeing.fold(u64::MAX, |mask, slots| mask & slots)
    }
}
