//! Writes a machine: its public types, its storage, its API, and the private methods that those turn out to need.

mod api;
mod chart;
mod choose;
mod debug;
mod enums;
mod events;
mod fire;
mod hooks;
mod joint;
mod layout;
mod lifecycle;
mod memory;
mod method;
mod naming;
mod nested;
mod queries;
mod requests;
mod rules;
mod settle;
mod slots;
mod snapshot;
mod swap;
mod table;
mod timers;
mod traits;
mod transition;
mod typestate;
mod update;
mod walk;
mod way;

use proc_macro2::TokenStream;

use self::method::Methods;
use self::naming::Naming;
use super::shared::{Derives, Names, Queue, Shared, Splicer};
use crate::check::Handle;
use crate::model::{Chart, Claim, Test};
use crate::plan::Plan;
use crate::syntax::ast;

struct Emitter<'e, 'a> {
    plan: &'e Plan<'e, 'a>,
    chart: &'e Chart<'a>,
    shared: Shared<'e, 'a>,
    names: Naming,
    derives: Derives<'a>,
    methods: Methods,
}

pub fn machine(plan: &Plan, handle: Option<&Handle>, types: &Names) -> TokenStream {
    let emitter = Emitter::new(plan, types);
    let (header, shared) = (plan.chart.header(), &emitter.shared);
    let machine = emitter.machine_struct();
    let types = [emitter.storage_types(), emitter.state_enums(), emitter.event_enum()];
    // Methods are written in the order of their first call, and a reader wants the rules first.
    emitter.choose(rules::Stimulus::Event, &TokenStream::new());
    emitter.dispatch(&TokenStream::new());
    let public = [emitter.constructors(), emitter.calls(), emitter.queries()];
    let impls = [
        emitter.machine_impls(),
        emitter.debug_impl(),
        emitter.format_impl(),
        emitter.state_impls(),
        emitter.event_impls(),
    ];
    let typed = handle.map(|handle| emitter.typestate(handle));
    let snapshot = emitter.snapshot_impls();
    let asserted = emitter.asserted_states();
    emitter.write_unreached_hooks();
    let declared = emitter.splicer().declared_functions();
    let (private, items) = emitter.methods.finish();
    let (name, (generics, arguments, bounds)) = (&header.name, header.generics.split_for_impl());
    let hidden = shared.hidden(&rust! {
        impl #generics #name #arguments #bounds {
            #private
            #declared
            #(#public)*
        }
        #items
        #(#impls)*
        #snapshot
        #asserted
    });
    // The editor completes a fragment only if nothing before it changes as it is typed, and the struct's docs quote it.
    rust!(#(#types)* #hidden #machine #typed)
}

impl<'e, 'a> Emitter<'e, 'a> {
    fn new(plan: &'e Plan<'e, 'a>, types: &'e Names) -> Self {
        let chart = plan.chart;
        let lifetimes = chart.syntax.outer.events.iter().flat_map(|events| events.generics.lifetimes());
        let shared = Shared::new(&chart.scope, lifetimes.map(|own| own.lifetime.clone()).collect(), types);
        let names = Naming::new(plan, &shared);
        let derives = Derives::new(&chart.header().attributes.passed);
        let mut emitter = Self { plan, chart, shared, names, derives, methods: Methods::default() };
        emitter.shared.queue =
            plan.has_queue().then(|| Queue { event: emitter.names.event.name.clone(), ty: emitter.raised_type() });
        emitter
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

    fn splicer(&self) -> Splicer<'_, 'a> {
        Splicer { shared: &self.shared, storage: self, owned: &[] }
    }
}

/// `tokens`, or nothing. They are not built unless they are wanted, since building can add private methods.
fn only_if(is_wanted: bool, tokens: impl FnOnce() -> TokenStream) -> TokenStream {
    if is_wanted { tokens() } else { TokenStream::new() }
}
