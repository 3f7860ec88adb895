//! Reads the tab-separated rows that the macro writes. Empty cells at the end of a row are left out.

/// What sort of state a [`StateInfo`] describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StateKind {
    /// No children.
    Leaf,
    /// No children, and it completes its parent.
    Final,
    /// One child is active at a time. The machine itself is a group.
    Group,
    /// Every child is active at once.
    Parallel,
    /// A behaviour tree or one of its nodes.
    Node,
}

/// One state of a machine, or one node of a tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateInfo {
    /// Its position in [`Chart::states`](super::Chart::states).
    pub index: usize,
    /// The state's name, or the node's text.
    pub name: &'static str,
    /// What sort of state it is.
    pub kind: StateKind,
    /// Whether it is the initial child of a group.
    pub is_initial: bool,
    /// The index of its parent.
    pub parent: Option<usize>,
    /// The index of its last descendant, or its own if it has none.
    pub last: usize,
    /// The types of the trees and machines that it runs with `use`, separated by commas.
    pub uses: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
}

impl StateInfo {
    /// Whether the state at `index` is this one or a descendant.
    pub const fn contains(&self, index: usize) -> bool {
        self.index <= index && index <= self.last
    }

    /// The cells are: name, `[initial ]kind`, parent, last, uses, doc.
    pub(super) fn parse(index: usize, row: &'static str) -> Self {
        let [name, kind, parent, last, uses, doc] = cells(row);
        let plain_kind = kind.strip_prefix("initial ");
        Self {
            index,
            name,
            kind: match plain_kind.unwrap_or(kind) {
                "final" => StateKind::Final,
                "group" => StateKind::Group,
                "parallel" => StateKind::Parallel,
                "node" => StateKind::Node,
                _ => StateKind::Leaf,
            },
            is_initial: plain_kind.is_some(),
            parent: parent.parse().ok(),
            last: last.parse().unwrap_or(index),
            uses,
            doc,
        }
    }
}

/// What makes a rule fire. The text is as written after the keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Trigger {
    /// `on`, with its pattern.
    On(&'static str),
    /// `ignore`, with its pattern.
    Ignore(&'static str),
    /// `defer`, with its pattern.
    Defer(&'static str),
    /// `when`. The condition is the rule's guard.
    When,
    /// `otherwise`.
    Otherwise,
    /// `after`, with its time.
    After(&'static str),
    /// `every`, with its period.
    Every(&'static str),
    /// `always`.
    Always,
    /// `done`, with the name of the `use` that it waits for, or nothing for the state itself.
    Done(&'static str),
    /// `failed`, with the name of the `use` that it waits for.
    Failed(&'static str),
}

/// One rule of a machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleInfo {
    /// Its position in [`Chart::rules`](super::Chart::rules).
    pub index: usize,
    /// The index of the state that it is written in.
    pub source: usize,
    /// What makes it fire.
    pub trigger: Trigger,
    /// The text of its guard, or nothing.
    pub guard: &'static str,
    /// The text of its actions, or nothing.
    pub actions: &'static str,
    /// The text after `try`, or nothing.
    pub attempt: &'static str,
    /// The text of the actions in the `else` of its `try`, or nothing.
    pub failure_actions: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
    arrows: &'static str,
    /// The events of its pattern, or the length of its timer.
    meaning: &'static str,
}

impl RuleInfo {
    /// The cells are: source, trigger, arrows, guard, actions, meaning, try, failure actions, doc. The meaning is
    /// left out if the trigger spells it.
    pub(super) fn parse(index: usize, row: &'static str) -> Self {
        let [source, trigger, arrows, guard, actions, meaning, attempt, failure_actions, doc] = cells(row);
        let (keyword, text) = trigger.split_once(' ').unwrap_or((trigger, ""));
        let trigger = match keyword {
            "ignore" => Trigger::Ignore(text),
            "defer" => Trigger::Defer(text),
            "when" => Trigger::When,
            "otherwise" => Trigger::Otherwise,
            "after" => Trigger::After(text),
            "every" => Trigger::Every(text),
            "always" => Trigger::Always,
            "done" => Trigger::Done(text),
            "failed" => Trigger::Failed(text),
            _ => Trigger::On(text),
        };
        let meaning = if meaning.is_empty() { text } else { meaning };
        let source = source.parse().unwrap_or(0);
        Self { index, source, trigger, guard, actions, attempt, failure_actions, doc, arrows, meaning }
    }

    /// The names of the events that its pattern can match. `_` stands for every event.
    pub fn events(&self) -> impl Iterator<Item = &'static str> + Clone + use<> {
        self.pattern().map_or("", |_| self.meaning).split_whitespace()
    }

    /// Its pattern, if it takes events.
    pub(super) const fn pattern(&self) -> Option<&'static str> {
        match self.trigger {
            Trigger::On(pattern) | Trigger::Ignore(pattern) | Trigger::Defer(pattern) => Some(pattern),
            _ => None,
        }
    }

    /// The length of its timer, if it has one: a literal in `s` or `ms`, or an expression as written.
    pub(super) fn time(&self) -> Option<&'static str> {
        matches!(self.trigger, Trigger::After(_) | Trigger::Every(_)).then_some(self.meaning)
    }

    /// Where it leads. An internal rule has no arrows, and a tuple target has one for each member.
    pub fn arrows(&self) -> impl Iterator<Item = Arrow> + Clone + use<> {
        self.arrows.split_terminator(',').map(Arrow::parse)
    }

    /// The states that `branch` names as its target, or as that target's `else`.
    pub(super) fn states(&self, branch: Branch, is_fallback: bool) -> impl Iterator<Item = usize> + use<> {
        let arrows = self.arrows().filter(move |arrow| arrow.branch == branch && arrow.is_fallback == is_fallback);
        arrows.filter_map(|arrow| if let ArrowKind::State(index) = arrow.kind { Some(index) } else { None })
    }
}

/// When a rule follows an [`Arrow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Branch {
    /// As a rule: it has no `try`, or that succeeded.
    Main,
    /// Its `try` failed.
    Failure,
}

/// Where an [`Arrow`] leads. Numbers are indices in [`Chart::states`](super::Chart::states).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArrowKind {
    /// To this state.
    State(usize),
    /// To the history of this state.
    History(usize),
    /// To the deep history of this state.
    DeepHistory(usize),
    /// To the previous state.
    Revert,
}

/// One target of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arrow {
    /// Where it leads.
    pub kind: ArrowKind,
    /// The part of the rule that it belongs to.
    pub branch: Branch,
    /// Whether it is the `else` of a `revert` or `history`.
    pub is_fallback: bool,
    /// Whether the target says `reenter`.
    pub reenters: bool,
}

impl Arrow {
    /// The words are: `[failure] [else] [reenter] [history | deep]` and an index, or `revert`.
    fn parse(text: &str) -> Self {
        let has = |word| text.split(' ').any(|found| found == word);
        let kind = match text.split(' ').find_map(|word| word.parse().ok()) {
            Some(index) if has("deep") => ArrowKind::DeepHistory(index),
            Some(index) if has("history") => ArrowKind::History(index),
            Some(index) => ArrowKind::State(index),
            None => ArrowKind::Revert,
        };
        let branch = if has("failure") { Branch::Failure } else { Branch::Main };
        Self { kind, branch, is_fallback: has("else"), reenters: has("reenter") }
    }
}

/// The machine has no parent, so if a rule takes `_`, that cell of its row lists every event.
pub(super) fn wildcard_events(machine: &'static str) -> impl Iterator<Item = &'static str> {
    let [_name, _kind, events, _rest] = cells(machine);
    events.split_whitespace()
}

/// The last cell is a doc comment, which may itself hold tabs.
fn cells<const N: usize>(row: &'static str) -> [&'static str; N] {
    let mut cells = row.splitn(N, '\t');
    core::array::from_fn(|_| cells.next().unwrap_or(""))
}
