//! The names under which the parts of a machine or tree are saved.

use std::collections::HashMap;

use super::tree::{NodeId, Tree};
use super::{Chart, EventId, FieldId, List, ROOT, RuleId, Scope, StateId};
use crate::syntax::saving::{Saving, Subject, is_serde_derive, serde_derives};
use crate::syntax::{name_of, text_of};

impl Chart<'_> {
    pub fn is_saved(&self) -> bool {
        self.header().options.serde.is_present()
    }

    /// Whether the enums of states derive serde's traits too, so that their attributes have a second reader.
    pub fn states_derive_serde(&self) -> bool {
        self.header().options.state_derive.iter().any(is_serde_derive)
    }

    pub fn events_derive_serde(&self) -> bool {
        self.syntax.outer.events.iter().any(|events| serde_derives(&events.attributes.passed).next().is_some())
    }

    pub fn saved_state(&self, id: StateId) -> Saving {
        let state = &self.states[id];
        Saving::parse(name_of(&state.name), &state.syntax.attributes.passed, Subject::State)
    }

    pub fn saved_field(&self, id: FieldId) -> Saving {
        self.scope.saved_field(id)
    }

    pub fn saved_event(&self, id: EventId) -> Saving {
        Saving::parse(self.events[id].name.clone(), &self.events[id].syntax.attrs, Subject::Event)
    }

    /// The fields of a tuple go by their positions.
    pub fn saved_payload(&self, id: EventId) -> Vec<(&syn::Field, Saving)> {
        let fields = self.events[id].syntax.fields.iter().enumerate().map(|(position, field)| {
            let name = field.ident.as_ref().map_or_else(|| position.to_string(), name_of);
            (field, Saving::parse(name, &field.attrs, Subject::Field))
        });
        fields.collect()
    }

    /// A state's timers go by the text of their triggers. Only those that read the same are told apart by their order.
    pub fn saved_timers(&self, state: StateId) -> Vec<(RuleId, Saving)> {
        let mut seen = HashMap::new();
        let timers = self.rules_of(state).filter(|(_, rule)| rule.timer().is_some()).map(|(id, rule)| {
            let mut trees = rule.syntax.head.clone().into_iter();
            let text = format!("{} {}", text_of(trees.next()), text_of(trees));
            let name = numbered(text, &mut seen);
            (id, Saving::parse(name, &rule.syntax.attributes.passed, Subject::Timer))
        });
        timers.collect()
    }

    /// The events that a snapshot can hold.
    pub fn saved_events(&self) -> impl Iterator<Item = EventId> {
        self.events.ids().filter(|&event| self.can_defer(event))
    }
}

impl Scope<'_> {
    pub fn saved_field(&self, id: FieldId) -> Saving {
        let field = &self.fields[id];
        Saving::parse(field.name.clone(), &field.syntax.attributes.passed, Subject::Field)
    }
}

impl Tree<'_> {
    /// The name that each node is saved under, then its aliases.
    ///
    /// The name is its text, and for one with children its first leaf's too, so that a save survives adding and moving
    /// nodes. That leaf may no longer be the first on loading, so each of the others gives an alias, unless two nodes
    /// could be meant by it.
    pub fn saved_nodes(&self) -> List<NodeId, Vec<String>> {
        let texts = self.nodes.map(|_, node| node.text());
        let readings = self.nodes.map(|id, node| match id {
            ROOT => vec!["tree".to_owned()],
            _ if node.children.is_empty() => vec![texts[id].clone()],
            _ => {
                let leaves = self.subtree(id).filter(|(_, node)| node.children.is_empty());
                leaves.map(|(leaf, _)| format!("{} {{ {} }}", texts[id], texts[leaf])).collect()
            }
        });
        let mut meant = HashMap::new();
        for (id, readings) in readings.entries() {
            for reading in readings {
                meant
                    .entry(reading)
                    .and_modify(|only: &mut Option<NodeId>| *only = only.filter(|&only| only == id))
                    .or_insert(Some(id));
            }
        }
        let mut seen = HashMap::new();
        readings.map(|id, readings| {
            let aliases = readings[1..].iter().filter(|reading| meant[reading] == Some(id)).cloned();
            std::iter::once(numbered(readings[0].clone(), &mut seen)).chain(aliases).collect()
        })
    }
}

/// Tells a text from those `seen` before that read the same.
fn numbered(text: String, seen: &mut HashMap<String, usize>) -> String {
    match *seen.entry(text.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => text,
        count => format!("{text} #{count}"),
    }
}
