//! Lays a machine out as slots: enums that sit side by side, each with one variant active.
//!
//! A group that has nothing to store gets no variant, and its children join its parent's slot. A slot that is not
//! active is vacant, unless history keeps it as it was.

use crate::model::{Chart, List, ROOT, RuleId, SlotId, StateId};

pub struct Storage {
    pub slots: List<SlotId, Slot>,
    pub places: List<StateId, Place>,
    /// The most leaves that can be active at once.
    pub width: usize,
}

pub struct Slot {
    /// The stored state, or the root, that is active whenever this slot is.
    pub parent: StateId,
    /// That state, or the region of it that this slot holds.
    pub top: StateId,
    pub variants: Vec<StateId>,
    /// Whether it can hold a variant while it is not active.
    pub is_retained: bool,
    /// Whether return points get a copy of it, because history keeps it too.
    pub is_copied: bool,
    /// The states above it whose history shares it with the revert memory.
    pub sharers: Vec<StateId>,
    /// Whether leaving one of its variants empties another slot.
    pub has_releases: bool,
}

pub struct Place {
    /// The slot that holds its variant, or those of its children.
    pub slot: SlotId,
    /// Whether it has a variant.
    pub is_stored: bool,
    /// The slots directly below its variant.
    pub below: Vec<SlotId>,
    pub keeps: Keeps,
    /// How many active leaves can come before its own.
    pub lane: usize,
}

/// What stays in the slots below a state when it is left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keeps {
    Nothing,
    Children,
    Everything,
    /// Everything, for history and the revert memory alike: fields cannot be copied, so they have one home.
    Shared,
}

impl Storage {
    pub const ROOT_SLOT: SlotId = SlotId(0);

    pub(super) fn new(chart: &Chart, timers: &List<StateId, Vec<RuleId>>) -> Self {
        let places = chart.states.map(|id, state| {
            let has_history = state.has_history || state.has_deep_history;
            let keeps = match (has_history, state.has_deep_history) {
                (false, _) => Keeps::Nothing,
                _ if chart.has_memory() && chart.history_keeps_fields(id) => Keeps::Shared,
                (true, true) => Keeps::Everything,
                (true, false) => Keeps::Children,
            };
            let holds_data = has_history || !state.fields.is_empty() || !timers[id].is_empty();
            let is_remembered = state.parent.is_some_and(|parent| chart.states[parent].has_history);
            let is_stored = id == ROOT || chart.is_leaf(id) || chart.is_parallel(id) || holds_data || is_remembered;
            Place { slot: Self::ROOT_SLOT, is_stored, below: Vec::new(), keeps, lane: 0 }
        });
        let mut storage = Self { slots: List::default(), places, width: 0 };
        storage.width = storage.place_children(chart, ROOT);
        for slot in storage.slots.ids().rev() {
            storage.slots[slot].has_releases =
                storage.slots[slot].variants.iter().any(|&state| storage.releases(state));
        }
        storage
    }

    /// Places everything below `state`, and gives the most leaves that can be active there.
    fn place_children(&mut self, chart: &Chart, state: StateId) -> usize {
        let is_parallel = chart.is_parallel(state);
        let Place { lane, mut slot, .. } = self.places[state];
        let mut width = 0;
        for (index, &child) in chart.states[state].children.iter().enumerate() {
            if is_parallel || index == 0 && self.places[state].is_stored {
                slot = self.add_slot(chart, state, if is_parallel { child } else { state });
            }
            self.places[child].slot = slot;
            self.places[child].lane = if is_parallel { lane + width } else { lane };
            if self.places[child].is_stored {
                self.slots[slot].variants.push(child);
            }
            let below = self.place_children(chart, child);
            width = if is_parallel { width + below } else { width.max(below) };
        }
        width.max(1)
    }

    fn add_slot(&mut self, chart: &Chart, parent: StateId, top: StateId) -> SlotId {
        let keeps = |state: StateId| self.places[state].keeps;
        let above = chart.lineage(parent);
        let slot = self.slots.push(Slot {
            parent,
            top,
            variants: Vec::new(),
            is_retained: keeps(parent) == Keeps::Children
                || above.clone().any(|state| matches!(keeps(state), Keeps::Everything | Keeps::Shared)),
            is_copied: chart.has_memory()
                && above.clone().any(|state| matches!(keeps(state), Keeps::Children | Keeps::Everything)),
            has_releases: false,
            sharers: above.filter(|&state| keeps(state) == Keeps::Shared).collect(),
        });
        self.places[parent].below.push(slot);
        slot
    }

    /// The outermost slots that hold what is below a group or parallel state.
    pub fn slots_below(&self, state: StateId) -> &[SlotId] {
        let place = &self.places[state];
        if place.is_stored { &place.below } else { std::slice::from_ref(&place.slot) }
    }

    /// The variants that its slot can hold while `state` is active.
    pub fn variants_of(&self, chart: &Chart, state: StateId) -> &[StateId] {
        let variants = &self.slots[self.places[state].slot].variants;
        let position = |bound: StateId| variants.partition_point(|&variant| variant < bound);
        &variants[position(state)..position(StateId(chart.states[state].last.0 + 1))]
    }

    /// Whether leaving a stored state empties any slot below it.
    pub fn releases(&self, state: StateId) -> bool {
        let place = &self.places[state];
        match place.keeps {
            Keeps::Nothing => !place.below.is_empty(),
            Keeps::Children => place.below.iter().any(|&slot| self.slots[slot].has_releases),
            Keeps::Everything | Keeps::Shared => false,
        }
    }
}
