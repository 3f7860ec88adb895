//! Prints a machine: its types, its rules, its private methods, and then what every machine has.

mod api;
mod choose;
mod commit;
mod course;
mod debug;
mod enums;
mod events;
mod fire;
mod frame;
mod layout;
mod lifecycle;
mod memory;
mod method;
mod microstep;
mod nested;
mod queries;
mod requests;
mod settle;
mod slots;
mod snapshot;
mod states;
mod table;
mod timers;
mod traits;
mod transition;
mod typestate;
mod walk;

use proc_macro2::TokenStream;

use self::method::Pieces;
use super::shared::{Carrier, Derives, Queue, Shared, Splicer};
use crate::lower::Program;
use crate::model::{Chart, Claim, Test};
use crate::plan::{Helper, MachineNames, Plan};
use crate::syntax::ast;

struct Emitter<'e> {
    plan: &'e Plan<'e>,
    program: &'e Program<'e>,
    chart: &'e Chart<'e>,
    names: &'e MachineNames,
    shared: Shared<'e>,
    derives: Derives<'e>,
}

pub fn machine(plan: &Plan) -> TokenStream {
    let emitter = Emitter::new(plan);
    let pieces = &mut Pieces::default();
    let (rules, others): (Vec<_>, Vec<_>) =
        plan.helpers().into_iter().partition(|helper| matches!(helper, Helper::Choose(_) | Helper::Dispatch));
    let rules: TokenStream = rules.into_iter().map(|helper| emitter.helper(helper, pieces)).collect();
    let run = emitter.run_impl(pieces);
    let mut methods: TokenStream = others.into_iter().map(|helper| emitter.helper(helper, pieces)).collect();
    methods.extend([emitter.splicer().declared_functions(), emitter.api(), emitter.queries(pieces)]);
    methods.extend(pieces.drain(..));
    let hidden = emitter.shared.hidden(TokenStream::from_iter([
        only_if(!rules.is_empty(), || emitter.inherent(&rules)),
        run,
        emitter.inherent(&methods),
        emitter.tables(),
        emitter.signal_enum(),
        emitter.machine_impls(),
        emitter.debug_impl(),
        emitter.format_impl(),
        emitter.state_impls(),
        emitter.event_impls(),
        emitter.snapshot_impls(),
        emitter.asserted_states(),
    ]));
    // The editor completes a fragment only if nothing before it changes as it is typed, and the struct's docs quote it.
    let types = [emitter.state_enums(), emitter.event_enum(), emitter.storage_types()];
    types.into_iter().chain([hidden, emitter.machine_struct(), emitter.typestate()]).collect()
}

impl<'e> Emitter<'e> {
    fn new(plan: &'e Plan<'e>) -> Self {
        let program = plan.program;
        let chart = program.chart;
        let shared = Shared::new(&chart.scope, &plan.scope);
        let derives = Derives::new(&chart.header().attributes.passed);
        let mut emitter = Self { plan, program, chart, names: &plan.names, shared, derives };
        emitter.shared.queue = program
            .has_queue()
            .then(|| Queue { event: plan.names.event.name.clone(), ty: emitter.raised_type(&emitter.event_type()) });
        emitter
    }

    fn inherent(&self, methods: &TokenStream) -> TokenStream {
        self.shared.implement(&TokenStream::new(), methods)
    }

    /// Asserts become no code, so this is all that links their states to the editor.
    fn asserted_states(&self) -> TokenStream {
        let mut paths = Vec::new();
        for assert in &self.chart.asserts {
            match (&assert.claim, &assert.syntax.claim) {
                (Claim::CanReach(state), ast::Claim::CanReach(name)) => paths.push(self.path_with(*state, name)),
                (Claim::Never(condition), _) => paths.extend(condition.atoms().into_iter().filter_map(|test| {
                    if let Test::In(state, name) = test { Some(self.path_with(*state, name)) } else { None }
                })),
                _ => {}
            }
        }
        rust!(#(let _ = #paths;)*)
    }

    /// For the fragments in a method that has the `call`.
    fn splicer(&self) -> Splicer<'_> {
        Splicer { shared: &self.shared, storage: self, owned: &[], carrier: Carrier::Call }
    }
}

fn only_if(is_wanted: bool, tokens: impl FnOnce() -> TokenStream) -> TokenStream {
    if is_wanted { tokens() } else { TokenStream::new() }
}
