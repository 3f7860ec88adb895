//! Very many agents of one machine.

mod agent;
mod generations;
mod order;
#[cfg(feature = "rayon")]
mod parallel;

use alloc::vec::Vec;
use core::fmt::{self, Debug, Formatter};

pub use self::agent::Agent;
use self::generations::Generations;
use self::order::{BLOCK, key_bytes, place, walk};
use crate::{Machine, SendResult};

/// Names one agent of one [`Crowd`]. Once that agent is removed, the crowd refuses the id for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AgentId {
    slot: u32,
    generation: u32,
}

/// Very many agents, each a machine `M` with its own data `D`.
///
/// It updates them grouped by state, which is several times faster than a loop over a `Vec`. Each agent gets exactly
/// the calls that it would get alone; only the order among agents differs.
///
/// The methods that take a `world` suit the contexts that [`Agent`] lists. [`for_each`](Self::for_each) and
/// [`get_mut`](Self::get_mut) suit any context, and can pass hooks. Dropping a crowd runs no exit hooks, since those
/// may need the world.
#[derive(Clone)]
pub struct Crowd<M, D = ()> {
    slots: Vec<Option<(M, D)>>,
    keys: Vec<u8>,
    generations: Generations,
    vacant: Vec<u32>,
    len: usize,
}

impl<M: Machine, D> Crowd<M, D> {
    /// An empty crowd.
    pub fn new() -> Self {
        Self::with_capacity(0)
    }

    /// An empty crowd with room for `agents` agents.
    pub fn with_capacity(agents: usize) -> Self {
        Self {
            slots: Vec::with_capacity(agents),
            keys: Vec::with_capacity(key_bytes::<M>(agents)),
            generations: Generations::default(),
            vacant: Vec::new(),
            len: 0,
        }
    }

    /// The number of agents.
    pub const fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no agents.
    pub const fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Adds an agent. It runs no hooks: an unstarted machine starts on its first update or event.
    ///
    /// # Panics
    /// If the crowd already holds 2³² agents.
    pub fn spawn(&mut self, machine: M, data: D) -> AgentId {
        let slot = self.vacant.pop().unwrap_or_else(|| self.add_slot()) as usize;
        place(&mut self.keys, slot, Some(&machine));
        self.slots[slot] = Some((machine, data));
        self.len += 1;
        id_of(slot, &self.generations)
    }

    /// Removes an agent, runs its exit hooks, and returns its data. A stale id gives `None`.
    pub fn remove<W>(&mut self, id: AgentId, world: W) -> Option<D>
    where
        M: Agent<D, W>,
    {
        let (mut machine, mut data) = self.take(id)?;
        machine.stop_in(&mut data, world);
        Some(data)
    }

    /// Removes an agent and returns it still running. A stale id gives `None`.
    pub fn take(&mut self, id: AgentId) -> Option<(M, D)> {
        let slot = self.slot_of(id)?;
        let agent = self.slots.get_mut(slot)?.take()?;
        place::<M>(&mut self.keys, slot, None);
        self.len -= 1;
        // A slot that has run out of generations is never used again.
        if id.generation < u32::MAX {
            self.generations.advance(slot, self.slots.capacity());
            self.vacant.push(id.slot);
        }
        Some(agent)
    }

    /// Whether the agent is still in the crowd.
    pub fn contains(&self, id: AgentId) -> bool {
        self.get(id).is_some()
    }

    /// An agent's machine and data. A stale id gives `None`.
    pub fn get(&self, id: AgentId) -> Option<(&M, &D)> {
        self.slots.get(self.slot_of(id)?)?.as_ref().map(|(machine, data)| (machine, data))
    }

    /// An agent's machine and data, on which any call may be made. A stale id gives `None`.
    pub fn get_mut(&mut self, id: AgentId) -> Option<(&mut M, &mut D)> {
        let slot = self.slot_of(id)?;
        self.slots.get_mut(slot)?.as_mut().map(|(machine, data)| (machine, data))
    }

    /// Offers an event to one agent. A stale id gives `None`.
    #[must_use = "the id may be stale, or the event rejected"]
    pub fn send<'e, W>(&mut self, id: AgentId, world: W, event: M::Event<'e>) -> Option<SendResult<'e, M>>
    where
        M: Agent<D, W> + 'e,
    {
        self.get_mut(id).map(|(machine, data)| machine.send_in(data, world, event))
    }

    /// Offers each agent an event made by `event`, and returns how many took or deferred it.
    pub fn broadcast<'e, W: Copy>(&mut self, world: W, mut event: impl FnMut() -> M::Event<'e>) -> usize
    where
        M: Agent<D, W> + 'e,
    {
        let mut taken = 0;
        self.for_each(|machine, data| taken += usize::from(machine.send_in(data, world, event()).is_ok()));
        taken
    }

    /// Gives every agent one frame that lasts `dt`.
    #[inline]
    pub fn update<W: Copy>(&mut self, world: W, dt: M::Time)
    where
        M: Agent<D, W>,
    {
        self.for_each(move |machine, data| {
            machine.update_in(data, world, dt);
        });
    }

    /// Calls `visit` exactly once with each agent, grouped by state.
    #[inline]
    pub fn for_each(&mut self, mut visit: impl FnMut(&mut M, &mut D)) {
        for (slots, keys) in self.slots.chunks_mut(BLOCK).zip(self.keys.chunks_mut(key_bytes::<M>(BLOCK))) {
            walk(slots, keys, &mut visit);
        }
    }

    /// Every agent, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = (AgentId, &M, &D)> {
        self.slots.iter().enumerate().filter_map(|(slot, agent)| {
            agent.as_ref().map(|(machine, data)| (id_of(slot, &self.generations), machine, data))
        })
    }

    /// Every agent, in the order of their ids, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (AgentId, &mut M, &mut D)> {
        self.slots.iter_mut().enumerate().filter_map(|(slot, agent)| {
            agent.as_mut().map(|(machine, data)| (id_of(slot, &self.generations), machine, data))
        })
    }

    /// The agents in which `state` is active, in any region, in the order of their ids.
    pub fn in_state(&self, state: M::State) -> impl Iterator<Item = (AgentId, &M, &D)> {
        self.iter().filter(move |(_, machine, _)| machine.states().any(|active| active == state))
    }

    /// The number of agents in which `state` is active. It reads every machine once.
    pub fn count(&self, state: M::State) -> usize {
        self.in_state(state).count()
    }

    fn add_slot(&mut self) -> u32 {
        let slot = u32::try_from(self.slots.len()).expect("a crowd holds at most 2^32 agents");
        self.slots.push(None);
        self.keys.resize(key_bytes::<M>(self.slots.len()), 0);
        slot
    }

    fn slot_of(&self, id: AgentId) -> Option<usize> {
        let slot = id.slot as usize;
        (self.generations.of(slot) == id.generation).then_some(slot)
    }
}

#[inline]
fn id_of(slot: usize, generations: &Generations) -> AgentId {
    AgentId { slot: slot as u32, generation: generations.of(slot) }
}

impl<M: Machine, D> Default for Crowd<M, D> {
    fn default() -> Self {
        Self::new()
    }
}

impl<M: Machine, D> FromIterator<(M, D)> for Crowd<M, D> {
    fn from_iter<I: IntoIterator<Item = (M, D)>>(agents: I) -> Self {
        let agents = agents.into_iter();
        let mut crowd = Self::with_capacity(agents.size_hint().0);
        for (machine, data) in agents {
            crowd.spawn(machine, data);
        }
        crowd
    }
}

impl<M: Machine, D> Debug for Crowd<M, D> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Crowd").field("machine", &M::CHART.name()).field("len", &self.len).finish_non_exhaustive()
    }
}
