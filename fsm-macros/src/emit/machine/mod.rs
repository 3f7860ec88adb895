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
use super::shared::{Derives, Queue, Shared, Splicer};
use crate::check::Handle;
use crate::model::Chart;
use crate::plan::Plan;

struct Emitter<'e, 'a> {
    plan: &'e Plan<'e, 'a>,
    chart: &'e Chart<'a>,
    shared: Shared<'e, 'a>,
    names: Naming,
    derives: Derives<'a>,
    methods: Methods,
}

pub fn machine(plan: &Plan, handle: Option<&Handle>) -> TokenStream {
    let emitter = Emitter::new(plan);
    let (header, shared) = (plan.chart.header(), &emitter.shared);
    let types = [emitter.machine_struct(), emitter.state_enums(), emitter.event_enum(), emitter.storage_types()];
    let public = [emitter.constructors(), emitter.calls(), emitter.queries()];
    let impls = [emitter.machine_impls(), emitter.debug_impl(), emitter.state_impls(), emitter.event_impls()];
    let typed = handle.map(|handle| emitter.typestate(handle));
    let snapshot = emitter.snapshot_impls();
    emitter.write_unreached_hooks();
    let declared = emitter.splicer().declared_functions();
    let (private, items) = emitter.methods.finish();
    let (name, (generics, arguments, bounds)) = (&header.name, header.generics.split_for_impl());
    let hidden = shared.hidden(&rust! {
        impl #generics #name #arguments #bounds {
            #(#public)*
            #private
            #declared
        }
        #items
        #(#impls)*
        #snapshot
    });
    rust!(#(#types)* #hidden #typed)
}

impl<'e, 'a> Emitter<'e, 'a> {
    fn new(plan: &'e Plan<'e, 'a>) -> Self {
        let chart = plan.chart;
        let lifetimes = chart.syntax.outer.events.iter().flat_map(|events| events.generics.lifetimes());
        let shared = Shared::new(&chart.scope, lifetimes.map(|own| own.lifetime.clone()).collect());
        let names = Naming::new(plan, &shared);
        let derives = Derives::new(&chart.header().attributes.passed);
        let mut emitter = Self { plan, chart, shared, names, derives, methods: Methods::default() };
        emitter.shared.queue =
            plan.has_queue().then(|| Queue { event: emitter.names.event.name.clone(), ty: emitter.raised_type() });
        emitter
    }

    fn splicer(&self) -> Splicer<'_, 'a> {
        Splicer { shared: &self.shared, storage: self, owned: &[] }
    }
}

/// `tokens`, or nothing. They are not built unless they are wanted, since building can add private methods.
fn only_if(is_wanted: bool, tokens: impl FnOnce() -> TokenStream) -> TokenStream {
    if is_wanted { tokens() } else { TokenStream::new() }
}
