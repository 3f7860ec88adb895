//! The private methods of a machine. It has only those that its declaration calls for.

use proc_macro2::Ident;

use super::{Plan, Storage};
use crate::lower::{Op, Origin, Stimulus};
use crate::model::{ROOT, RuleId, Signal, SlotId, StateId, Trigger};

#[derive(Clone, Copy)]
pub enum Helper {
    /// For any event, or for `always`.
    Choose(Stimulus),
    Dispatch,
    Can,
    LookUp,
    Defer,
    Defers,
    Permits,
    Changed,
    OnEnter(StateId),
    OnExit(StateId),
    EnterBelow(StateId),
    ExitBelow(StateId),
    IsComplete(StateId),
    Course(Origin),
    Goto,
    Revert,
    Settle,
    Complete,
    StartTimer(RuleId),
    FireTimers,
    FireTimer,
    Leaves,
    FirstLeaf(SlotId),
    ReleaseBelow(StateId),
    ReleaseSlot(SlotId),
    Save(SlotId),
    Restore(SlotId),
    HandOver(SlotId),
    Reverting,
    Parked,
    CanUndo,
}

impl Plan<'_> {
    /// In the order in which a reader wants them.
    pub fn helpers(&self) -> Vec<Helper> {
        let program = self.program;
        let chart = program.chart;
        let mut defers = chart.rules.entries().filter(|(_, rule)| matches!(rule.trigger, Trigger::Defer));
        let once = [
            (Helper::Choose(Stimulus::ANY_EVENT), self.chooses_for_events()),
            (Helper::Dispatch, program.settles()),
            (Helper::Choose(Stimulus::Always), program.has_always),
            (Helper::Can, self.can_needs_helper()),
            (Helper::LookUp, self.table.is_some()),
            (Helper::Permits, chart.validate.is_some()),
            (Helper::Changed, chart.changed.is_some()),
            (Helper::Defer, program.defers),
            (Helper::Defers, defers.any(|(rule, _)| self.shares_step(rule))),
            (Helper::Goto, chart.header().options.goto.is_present()),
            (Helper::Revert, chart.remembers_all()),
            (Helper::Settle, program.settles()),
            (Helper::Complete, !program.signals.is_empty()),
            (Helper::FireTimer, program.has_timers),
            (Helper::FireTimers, program.has_timers),
            (Helper::Leaves, self.storage.width > 1),
            (Helper::Reverting, chart.has_memory()),
            (Helper::Parked, self.can_park()),
            (Helper::CanUndo, chart.remembers_all()),
        ];
        let mut helpers = wanted(once).collect::<Vec<_>>();
        helpers.extend(self.state_helpers());
        let has_choice = program.transitions().filter(|own| !own.is_internal() && own.only_route().is_none());
        helpers.extend(has_choice.map(|transition| Helper::Course(transition.origin)));
        helpers.extend(self.storage.slots.entries().flat_map(|(id, slot)| {
            let is_saved = chart.has_memory() && self.storage.slots.len() > 1;
            wanted([
                (Helper::FirstLeaf(id), id != Storage::ROOT_SLOT),
                (Helper::ReleaseSlot(id), slot.has_releases),
                (Helper::Save(id), is_saved),
                (Helper::Restore(id), is_saved),
                (Helper::HandOver(id), !slot.sharers.is_empty()),
            ])
        }));
        helpers
    }

    fn state_helpers(&self) -> Vec<Helper> {
        let program = self.program;
        let chart = program.chart;
        let mut is_entered_below = chart.states.map(|_, _| false);
        for line in program.transitions().chain([&program.start]).flat_map(|transition| &transition.lines) {
            if let Op::EnterBelow(state) = line.op {
                is_entered_below[state] = true;
            }
        }
        let mut helpers = Vec::new();
        for state in chart.states.ids() {
            let hooks = program.entries[state].iter().chain(&program.exits[state]).filter_map(|op| match *op {
                Op::EnterHook(state) => Some(Helper::OnEnter(state)),
                Op::ExitHook(state) => Some(Helper::OnExit(state)),
                Op::Arm(rule) => Some(Helper::StartTimer(rule)),
                _ => None,
            });
            helpers.extend(hooks);
            if chart.is_leaf(state) {
                continue;
            }
            let is_awaited = |outer| program.signals.contains(&Signal::Done(outer));
            helpers.extend(wanted([
                (Helper::EnterBelow(state), chart.lineage(state).any(|outer| is_entered_below[outer])),
                (Helper::ExitBelow(state), !self.leaves_quietly(state)),
                (Helper::IsComplete(state), chart.is_parallel(state) && chart.lineage(state).any(is_awaited)),
                (Helper::ReleaseBelow(state), state != ROOT && self.storage.releases(state)),
            ]));
        }
        helpers
    }

    /// Whether any rule for an event is outside the table.
    pub fn chooses_for_events(&self) -> bool {
        self.asked_within(ROOT, Stimulus::ANY_EVENT).next().is_some()
    }

    /// Whether `can` is more than choosing.
    pub fn can_needs_helper(&self) -> bool {
        self.table.is_some() || self.has_microsteps(Stimulus::ANY_EVENT)
    }

    /// Whether a reverting state can wait in history.
    pub fn can_park(&self) -> bool {
        let chart = self.program.chart;
        chart.reverting.iter().any(|&state| chart.can_park(state))
    }

    /// Whether leaving the child of a group only tells the listener, whichever that is.
    pub fn leaves_quietly(&self, group: StateId) -> bool {
        let chart = self.program.chart;
        let is_quiet = |&child: &StateId| chart.is_leaf(child) && self.program.exits[child].len() == 1;
        !chart.is_parallel(group) && chart.states[group].children.iter().all(is_quiet)
    }

    /// No first word here starts another, so names that end in a state's cannot collide.
    pub fn name_of(&self, helper: Helper) -> Ident {
        let of_state = |stem: &str, state: StateId| format!("{stem}_{}", self.names.states[state].snake);
        let of_slot = |stem: &str, slot: SlotId| format!("{stem}_{}", self.names.slots[slot].member);
        self.scope.private(&match helper {
            Helper::Choose(Stimulus::Always) => "choose_always".to_owned(),
            Helper::Choose(_) => "choose".to_owned(),
            Helper::Dispatch => "dispatch".to_owned(),
            Helper::Can => "can".to_owned(),
            Helper::LookUp => "look_up".to_owned(),
            Helper::Defer => "defer".to_owned(),
            Helper::Defers => "defers".to_owned(),
            Helper::Permits => "permits".to_owned(),
            Helper::Changed => "changed".to_owned(),
            Helper::OnEnter(state) => of_state("on_enter", state),
            Helper::OnExit(state) => of_state("on_exit", state),
            Helper::EnterBelow(state) => of_state("enter_below", state),
            Helper::ExitBelow(state) => of_state("exit_below", state),
            Helper::IsComplete(state) => of_state("is_complete", state),
            Helper::Course(origin) => format!("course_{}", self.origin_name(origin)),
            Helper::Goto => "goto".to_owned(),
            Helper::Revert => "revert".to_owned(),
            Helper::Settle => "settle".to_owned(),
            Helper::Complete => "complete".to_owned(),
            Helper::StartTimer(rule) => format!("start_timer_{}", self.origin_name(Origin::Rule(rule))),
            Helper::FireTimers => "fire_timers".to_owned(),
            Helper::FireTimer => "fire_timer".to_owned(),
            Helper::Leaves => "leaves".to_owned(),
            Helper::FirstLeaf(slot) => of_slot("first_leaf_in", slot),
            Helper::ReleaseBelow(state) => of_state("release_below", state),
            Helper::ReleaseSlot(slot) => of_slot("release_in", slot),
            Helper::Save(slot) => of_slot("save", slot),
            Helper::Restore(slot) => of_slot("restore", slot),
            Helper::HandOver(slot) => of_slot("hand_over", slot),
            Helper::Reverting => "reverting".to_owned(),
            Helper::Parked => "parked".to_owned(),
            Helper::CanUndo => "can_undo".to_owned(),
        })
    }

    /// The end of a name for something that belongs to one transition. A rule has its number in the chart.
    pub fn origin_name(&self, origin: Origin) -> String {
        let snake = |rule: RuleId| &self.names.states[self.program.chart.rules[rule].source].snake;
        match origin {
            Origin::Rule(rule) => format!("of_{}_{}", snake(rule), rule.0),
            Origin::Failure(rule) => format!("after_failed_{}_{}", snake(rule), rule.0),
            Origin::Goto(leaf) => format!("to_{}", self.names.states[leaf].snake),
            Origin::Undo | Origin::Start => "back".to_owned(),
        }
    }
}

fn wanted<const N: usize>(helpers: [(Helper, bool); N]) -> impl Iterator<Item = Helper> {
    helpers.into_iter().filter_map(|(helper, is_wanted)| is_wanted.then_some(helper))
}
