//! The names under which the parts of a machine or tree are saved.

use std::collections::{HashMap, HashSet};

use super::tree::{Kind, NodeId, Tree};
use super::{Chart, EventId, FieldId, Length, List, ROOT, RuleId, Scope, StateId};
use crate::syntax::ast::Rule;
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

    /// A state's timers go by the text of their triggers. Those that read the same are numbered.
    pub fn saved_timers(&self, state: StateId) -> Vec<(RuleId, Saving)> {
        let mut seen = HashMap::new();
        let timers = self.rules_of(state).filter(|(_, rule)| rule.timer().is_some()).map(|(id, rule)| {
            let name = numbered(rule.syntax.trigger_text(), &mut seen);
            (id, Saving::parse(name, &rule.syntax.attributes.passed, Subject::Timer))
        });
        timers.collect()
    }

    /// The keys of a state's timers. Their marks say what each rule does, so that it is known again after retuning.
    pub fn timer_keys(&self, state: StateId) -> Vec<Vec<String>> {
        let timers = self.saved_timers(state);
        let keyword = |id: RuleId| text_of(self.rules[id].syntax.head.clone().into_iter().next());
        let order = |id: RuleId| match self.rules[id].timer() {
            Some(&Length::Literal(units)) => (units, id),
            _ => (u64::MAX, id),
        };
        let keys = |(id, saving): &(RuleId, Saving)| {
            if saving.is_renamed {
                return saving.names.clone();
            }
            let like = || timers.iter().map(|&(other, _)| other).filter(|&other| keyword(other) == keyword(*id));
            let rank = like().filter(|&other| order(other) < order(*id)).count();
            let trigger = &saving.names[0];
            let effect = effect_text(self.rules[*id].syntax);
            let targets = self.states.ids().map(|id| (name_of(&self.states[id].name), id));
            let targets =
                targets.filter(|(name, _)| effect.contains(name)).map(|(name, id)| (name, self.saved_state(id)));
            let spellings = spellings(self.scope.named_fields().chain(targets), &format!("{trigger} {effect}"));
            let keys = spellings.iter().map(|spelling| {
                let effect = respelt(&effect, spelling);
                respelt(trigger, spelling) + &mark(rank, like().count(), &[&without_numbers(&effect), &effect])
            });
            keys.chain(saving.names[1..].iter().cloned()).collect()
        };
        timers.iter().map(keys).collect()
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

    fn named_fields(&self) -> impl Iterator<Item = (String, Saving)> {
        self.fields.ids().map(|id| (self.fields[id].name.clone(), self.saved_field(id)))
    }
}

impl Tree<'_> {
    /// The name that each node is saved under, then its aliases, which include what it was called before a field was
    /// renamed.
    pub fn saved_nodes(&self) -> List<NodeId, Vec<String>> {
        let texts = self.nodes.map(|_, node| node.text());
        let all: Vec<&str> = texts.entries().map(|(_, text)| text.as_str()).collect();
        let spellings = spellings(self.scope.named_fields(), &all.join(" "));
        let keys = spellings.iter().map(|spelling| self.keys(&texts.map(|_, text| respelt(text, spelling))));
        let keys: Vec<_> = keys.collect();
        self.nodes.map(|id, _| {
            let mut seen = HashSet::new();
            keys.iter().flat_map(|keys| &keys[id]).filter(|&key| seen.insert(key)).cloned().collect()
        })
    }

    /// The names of nodes with these `texts`.
    ///
    /// The name is its text, and for one with children its first leaf's too, so that a save survives adding and moving
    /// nodes. That leaf may no longer be the first on loading, so each of the others gives an alias, unless two nodes
    /// could be meant by it.
    fn keys(&self, texts: &List<NodeId, String>) -> List<NodeId, Vec<String>> {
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
                let only = meant.entry(reading).or_insert(Some(id));
                only.take_if(|only| *only != id);
            }
        }
        let marks = self.marks(texts, &readings.map(|_, readings| without_numbers(&readings[0])));
        let mut seen = HashMap::new();
        readings.map(|id, readings| {
            let aliases = readings[1..].iter().filter(|reading| meant[reading] == Some(id)).cloned();
            let names = std::iter::once(numbered(readings[0].clone(), &mut seen)).chain(aliases);
            names.map(|name| name + &marks[id]).collect()
        })
    }

    /// Each node's place: its rank among the nodes of its shape, and the leaves on either side of it.
    fn marks(&self, texts: &List<NodeId, String>, shapes: &List<NodeId, String>) -> List<NodeId, String> {
        let mut alike: HashMap<&str, Vec<NodeId>> = HashMap::new();
        shapes.entries().for_each(|(id, shape)| alike.entry(shape).or_default().push(id));
        let leaves: Vec<NodeId> = self.nodes.ids().filter(|&id| self.nodes[id].children.is_empty()).collect();
        // A `wait` is often retuned along with its neighbour, so its length is no landmark.
        let landmark =
            |&leaf: &NodeId| if matches!(self.nodes[leaf].kind, Kind::Wait(_)) { "wait" } else { &texts[leaf] };
        // Leaves in a row that read the same count as one landmark, so that adding another moves none of them.
        let runs: Vec<&[NodeId]> = leaves.chunk_by(|&one, &other| texts[one] == texts[other]).collect();
        self.nodes.map(|id, node| {
            if id == ROOT {
                return String::new();
            }
            let before = runs.partition_point(|run| run[run.len() - 1] < id);
            let after = runs.partition_point(|run| run[0] <= node.last);
            let twins = runs[before].partition_point(|&leaf| leaf < id);
            let last = runs[..before].last().map_or("", |run| landmark(&run[0]));
            let previous = format!("{last}{twins}");
            let next = runs.get(after).map_or("", |run| landmark(&run[0]));
            let alike = &alike[shapes[id].as_str()];
            // A `wait` has only its place to be known by, even when the numbers on both sides are tuned with it.
            let outline = format!("{};{}", without_numbers(last), without_numbers(next));
            let hashed = if matches!(node.kind, Kind::Wait(_)) { 3 } else { 2 };
            mark(alike.partition_point(|&other| other < id), alike.len(), &[&previous, next, &outline][..hashed])
        })
    }
}

/// The end of a key, by which the runtime finds its timer or node after an edit. Saves depend on how it is computed.
fn mark(rank: usize, count: usize, texts: &[&str]) -> String {
    let digit = |value: usize| char::from_digit((value % 36) as u32, 36).expect("it is below the radix");
    let mut mark = format!(" @{}", digit(count * (count - 1) / 2 + rank));
    for text in texts {
        // FNV-1a, over what does not depend on how an expression is displayed.
        let bytes = text.bytes().filter(|byte| !b" ()".contains(byte));
        let hash = bytes.fold(0x811c_9dc5_u32, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
        mark.extend([digit(hash as usize / 36), digit(hash as usize)]);
    }
    mark
}

/// Pairs of a current name and a former one, which `#[serde(alias)]` or `rename` gives.
type Spelling = Vec<(String, String)>;

/// How earlier declarations may have spelt the `named` things that a text mentions. Today's spelling is first.
fn spellings(named: impl Iterator<Item = (String, Saving)>, text: &str) -> Vec<Spelling> {
    /// Each name doubles the spellings. Past this many, a name is combined only with none and with all of the others.
    const COMBINED: usize = 32;
    let mut spellings = vec![Spelling::new()];
    for (name, saving) in named {
        let bases = match spellings.len() {
            ..=COMBINED => spellings.clone(),
            count => vec![Spelling::new(), spellings[count - 1].clone()],
        };
        for former in saving.names {
            let change = vec![(name.clone(), former)];
            if respelt(text, &change) != text {
                spellings.extend(bases.iter().map(|base| [&base[..], &change].concat()));
            }
        }
    }
    spellings
}

/// The text in another spelling. A member after a dot is left alone, and so is a word in a string unless it is captured.
fn respelt(text: &str, spelling: &Spelling) -> String {
    let mut respelt = String::new();
    let mut in_string = false;
    for piece in text.split_inclusive(is_separator) {
        let word = piece.trim_end_matches(is_separator);
        let is_member = respelt.ends_with('.') && !respelt.ends_with("..");
        let is_name = if in_string { respelt.ends_with('{') } else { !is_member };
        let former = spelling.iter().find(|(name, _)| is_name && name == word);
        in_string ^=
            piece.ends_with('"') && !(word.is_empty() && respelt.ends_with(if in_string { '\\' } else { '\'' }));
        respelt.extend([former.map_or(word, |(_, former)| former), &piece[word.len()..]]);
    }
    respelt
}

fn is_separator(letter: char) -> bool {
    !letter.is_alphanumeric() && letter != '_'
}

/// The names and keywords in a text.
fn without_numbers(text: &str) -> String {
    let words = text.split(is_separator);
    words.filter(|word| !word.starts_with(|c: char| c.is_ascii_digit())).collect()
}

/// The guard, actions and target of a rule.
fn effect_text(rule: &Rule) -> String {
    let code = rule.attempt.iter().map(|attempt| &attempt.value).chain(&rule.effect.actions);
    let mut parts: Vec<String> = rule.guard.iter().map(|guard| guard.text()).collect();
    parts.extend(code.map(|fragment| text_of(fragment.trees.iter().cloned())));
    parts.extend(rule.effect.target.iter().flat_map(|target| target.kind.saved_words()));
    parts.join(";")
}

/// Appends ` #2`, ` #3` and so on to a text that has been `seen` before.
fn numbered(text: String, seen: &mut HashMap<String, usize>) -> String {
    match *seen.entry(text.clone()).and_modify(|count| *count += 1).or_insert(1) {
        1 => text,
        count => format!("{text} #{count}"),
    }
}
