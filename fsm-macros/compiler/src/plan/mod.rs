//! Decides how a machine is stored, how its rules are dispatched, which methods it has, and what they are called.

mod context;
mod generics;
mod helpers;
mod hops;
mod names;
mod pieces;
mod scope;
mod storage;
mod table;
pub mod tree;

pub use self::context::Context;
pub use self::generics::{marker, narrowed, with_self_as};
pub use self::helpers::Helper;
pub use self::names::{MachineNames, Namespace, TreeNames, TypeName, TypedNames, generated, local, snake};
pub use self::pieces::{is_split, split};
pub use self::scope::{ScopePlan, is_constant};
pub use self::storage::{Keeps, Storage};
pub use self::table::{Cells, Table};
use crate::check::Handle;
use crate::lower::{Line, Program, Sharing, Stimulus};
use crate::model::{List, ROOT, RuleId, StateId};

pub struct Plan<'c> {
    pub program: &'c Program<'c>,
    pub scope: ScopePlan<'c>,
    pub storage: Storage,
    /// For each rule that hops, the lines that are its own.
    pub hops: List<RuleId, Option<&'c [Line<'c>]>>,
    pub table: Option<Table>,
    pub names: MachineNames,
    pub typed: Option<(Handle, TypedNames)>,
    /// The top-level final states.
    pub endings: Vec<StateId>,
}

pub fn machine<'c>(program: &'c Program<'c>, handle: Option<Handle>, types: &mut Namespace) -> Plan<'c> {
    let chart = program.chart;
    let lifetimes = chart.syntax.outer.events.iter().flat_map(|events| events.generics.lifetimes());
    let storage = Storage::new(chart, &program.timers);
    let hops = chart.rules.map(|rule, _| hops::own_lines(program, rule));
    let names = MachineNames::new(program, &storage, types);
    Plan {
        program,
        scope: ScopePlan::new(&chart.scope, lifetimes.map(|own| own.lifetime.clone()).collect()),
        table: Table::new(chart, &storage, &hops),
        typed: handle.map(|handle| {
            let names = TypedNames::new(chart, &handle, &names, types);
            (handle, names)
        }),
        endings: chart.states[ROOT].children.iter().copied().filter(|&state| chart.finishes(state)).collect(),
        storage,
        hops,
        names,
    }
}

impl Plan<'_> {
    /// The rules of `state` that a stimulus asks, other than through the table.
    pub fn asked(&self, state: StateId, stimulus: Stimulus) -> impl Iterator<Item = RuleId> + Clone {
        let is_tabled = |rule: &RuleId| self.table.as_ref().is_some_and(|table| table.rules.contains(rule));
        self.program.asked(state, stimulus).filter(move |rule| !is_tabled(rule))
    }

    /// The same for `state` and all below it.
    pub fn asked_within(&self, state: StateId, stimulus: Stimulus) -> impl Iterator<Item = RuleId> + Clone {
        let states = std::iter::once(state).chain(self.program.chart.descendants(state));
        states.flat_map(move |state| self.asked(state, stimulus))
    }

    /// Whether the machine expands the runtime's driver itself, for the reasons that `drive!` gives.
    pub fn drives_itself(&self) -> bool {
        let header = self.program.chart.header();
        header.asyncness.is_some() || !header.generics.params.is_empty() && !self.scope.lifetimes.is_empty()
    }

    /// How much a walk has to write for `state` and all below it, counting the rules that it asks.
    pub fn size_of(&self, state: StateId, stimulus: Option<Stimulus>) -> usize {
        let rules = stimulus.map_or(0, |stimulus| self.asked_within(state, stimulus).count());
        rules.max(self.program.chart.descendants(state).count() + 1)
    }

    /// Whether a rule can fire in one microstep with a rule of another region.
    pub fn shares_step(&self, rule: RuleId) -> bool {
        self.program.rules[rule].sharing != Sharing::Alone
    }

    pub fn has_microsteps(&self, stimulus: Stimulus) -> bool {
        self.storage.width > 1 && self.asked_within(ROOT, stimulus).any(|rule| self.shares_step(rule))
    }

    /// A rule's place in a microstep. Rules that can fire together have different ones, in the order of their regions.
    pub fn lane(&self, rule: RuleId) -> usize {
        self.storage.places[self.program.chart.rules[rule].source].lane
    }
}
