//! One writer for each contender.

mod hand;
mod ours;
mod rust_fsm;
mod sml;
mod smlang;
mod statig;

use crate::chart::Rule;
use crate::{Chart, Code};

/// A way to write a machine.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Library {
    Ours,
    Statig,
    Smlang,
    RustFsm,
    Sml,
    Match,
    Table,
    PackedTable,
}

/// What a writer gives. Its expressions may use `machine`, `event` and `tally`.
struct Source {
    /// Must define the types `Machine` and `Event`.
    items: String,
    start: String,
    /// Whether the machine took the event.
    send: String,
    /// Whether a leaf is active.
    is: fn(&Chart, usize) -> String,
    /// For a machine that owns its context: the type of the rest of it, and an expression for the context's counts.
    owner: Option<(&'static str, &'static str)>,
}

impl Library {
    pub const ALL: [Self; 8] =
        [Self::Ours, Self::Statig, Self::Smlang, Self::RustFsm, Self::Sml, Self::Match, Self::Table, Self::PackedTable];

    pub fn name(self) -> &'static str {
        match self {
            Self::Ours => "fsm!",
            Self::Statig => "statig",
            Self::Smlang => "smlang",
            Self::RustFsm => "rust-fsm",
            Self::Sml => "stateforward-sml",
            Self::Match => "match",
            Self::Table => "table",
            Self::PackedTable => "packed table",
        }
    }

    pub fn is_peer(self) -> bool {
        matches!(self, Self::Statig | Self::Smlang | Self::RustFsm | Self::Sml)
    }

    pub(crate) fn can_write(self, chart: &Chart) -> bool {
        let flat = chart.ids().all(|state| chart.is_leaf(state));
        match self {
            Self::Ours | Self::Statig | Self::Sml | Self::Match => true,
            Self::Smlang | Self::RustFsm => flat,
            Self::Table => flat && !matches!(chart.code, Code::Actions | Code::Hooks),
            Self::PackedTable => Self::Table.can_write(chart) && chart.states.len() < 16,
        }
    }

    fn source(self, chart: &Chart) -> Source {
        match self {
            Self::Ours => ours::write(chart),
            Self::Statig => statig::write(chart),
            Self::Smlang => smlang::write(chart),
            Self::RustFsm => rust_fsm::write(chart),
            Self::Sml => sml::write(chart),
            Self::Match => hand::write_match(chart),
            Self::Table => hand::write_table(chart),
            Self::PackedTable => hand::write_packed_table(chart),
        }
    }

    /// The body of a module with the types `Machine` and `Event`, and the functions `start` and `send`.
    /// It needs a `crate::Tally` with a method `hit(counter)`.
    pub fn module(self, chart: &Chart) -> String {
        let Source { items, start, send, .. } = self.source(chart);
        format!(
            "use crate::Tally;
            {items}
            pub fn start(tally: &mut Tally) -> Machine {{ {start} }}
            pub fn send(machine: &mut Machine, tally: &mut Tally, event: Event) -> bool {{ {send} }}\n"
        )
    }

    /// What a run adds to [`module`](Self::module): `EVENTS`, `SIZE`, and `finish`, which gives the index of the
    /// active leaf and the counts.
    pub fn probes(self, chart: &Chart) -> String {
        let Source { is, owner, .. } = self.source(chart);
        let (stored, counts) = owner.unwrap_or(("Machine", "tally"));
        let events = lines(&chart.events, |event| format!("Event::{event},"));
        let active = lines(chart.leaves(), |leaf| is(chart, leaf) + ",");
        format!(
            "const EVENTS: &[Event] = &[{events}];
            const SIZE: usize = size_of::<{stored}>();
            fn finish<'a>(machine: &'a Machine, tally: &'a Tally) -> (Option<usize>, &'a Tally) {{
                ([{active}].iter().position(|&active| active), {counts})
            }}\n"
        )
    }
}

fn lines<T>(items: impl IntoIterator<Item = T>, line: impl Fn(T) -> String) -> String {
    items.into_iter().map(|item| line(item) + "\n").collect()
}

fn event_enum(chart: &Chart) -> String {
    format!("#[derive(Clone, Copy)] pub enum Event {{ {} }}", chart.events.join(", "))
}

/// The statements that each piece of user code runs. Each has a counter of its own.
impl Chart {
    fn has_hooks(&self) -> bool {
        self.code == Code::Hooks
    }

    fn hook(&self, counter: usize) -> String {
        if self.has_hooks() { format!("tally.hit({counter});") } else { String::new() }
    }

    fn enter(&self, state: usize) -> String {
        self.hook(2 * state)
    }

    fn exit(&self, state: usize) -> String {
        self.hook(2 * state + 1)
    }

    fn action(&self, rule: Rule) -> String {
        match self.code {
            Code::Action | Code::Changed => self.shared_action().to_owned(),
            Code::Actions => format!("tally.hit({});", rule.id % 1024),
            Code::None | Code::Hooks => self.hook(2 * self.states.len() + rule.id),
        }
    }

    fn shared_action(&self) -> &'static str {
        if self.code == Code::None { "" } else { "tally.hit(0);" }
    }

    /// For libraries that name their actions: the name of this rule's, if it has one.
    fn action_name(&self, rule: Rule) -> Option<String> {
        match self.code {
            Code::None => None,
            Code::Action | Code::Changed => Some("count".to_owned()),
            Code::Actions | Code::Hooks => Some(format!("action{}", rule.id)),
        }
    }

    /// The name and body of each different action.
    fn named_actions(&self) -> Vec<(String, String)> {
        let mut actions: Vec<_> =
            self.rules().filter_map(|rule| Some((self.action_name(rule)?, self.action(rule)))).collect();
        actions.dedup();
        actions
    }

    /// The enter hooks of `state` and its initial descendants.
    fn enter_all(&self, state: usize) -> String {
        self.inwards(state).map(|state| self.enter(state)).collect()
    }

    /// Everything that runs when `rule` fires in `leaf`.
    fn effects(&self, leaf: usize, rule: Rule) -> String {
        let left = self.outwards(leaf).take_while(|&state| Some(state) != self.states[rule.from].parent);
        left.map(|state| self.exit(state)).chain([self.action(rule), self.enter_all(rule.to)]).collect()
    }
}
