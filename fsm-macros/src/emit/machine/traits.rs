//! The runtime's traits, implemented for the machine.

use proc_macro2::{Span, TokenStream};
use syn::Lifetime;

use super::{Emitter, only_if};

impl Emitter<'_, '_> {
    pub(super) fn machine_impls(&self) -> TokenStream {
        let header = self.chart.header();
        let (name, (generics, arguments, bounds)) = (&header.name, header.generics.split_for_impl());
        let machine = rust!(#name #arguments #bounds);
        let lifetime = Lifetime::new("'_event", Span::call_site());
        let (state, group, event) =
            (&self.names.state, self.group_type(&rust!(_fsm)), self.event_type_for(Some(&lifetime)));
        let (error, time, chart) = (self.error_type(), self.shared.time(), self.chart_data());
        let default = only_if(self.arguments().next().is_none(), || {
            let body = self.default_body();
            rust!(impl #generics _fsm::Default for #machine {
                #[inline]
                fn default() -> Self { #body }
            })
        });
        let parameters = crate::emit::shared::number(header.context.len());
        let run = self.run_impl(&machine, &lifetime);
        rust! {
            #default
            impl #generics _fsm::Machine for #machine {
                type State = #state;
                type Group = #group;
                type Event<#lifetime> = #event where Self: #lifetime;
                type Error = #error;
                type Time = #time;
                type Parameters = [(); #parameters];

                const CHART: &'static _fsm::Chart = &#chart;

                #[inline]
                fn state(&self) -> #state { self.state() }
                #[inline]
                fn states(&self) -> impl _fsm::Iterator<Item = #state> { self.states() }
                #[inline]
                fn is_done(&self) -> _fsm::bool { self.is_done() }
                #[inline]
                fn next_deadline(&self) -> _fsm::Option<#time> { self.next_deadline() }
            }
            #run
        }
    }

    fn run_impl(&self, machine: &TokenStream, lifetime: &Lifetime) -> TokenStream {
        let (header, context) = (self.chart.header(), &self.shared.context.ty);
        let generics = self.shared.context.added_to(&header.generics);
        let (generics, ..) = generics.split_for_impl();
        let run = if header.asyncness.is_some() { rust!(RunAsync) } else { rust!(Run) };
        let (asyncness, hooks, time) = (self.shared.asyncness(), self.hooks_parameter(), self.shared.time());
        let (start, send, update, stop) = (self.start(), self.send(), self.update(), self.stop());
        rust! {
            impl #generics _fsm::#run<#context> for #machine {
                #[inline]
                #asyncness fn start_with(&mut self, _context: &mut #context, #hooks) -> _fsm::Outcome { #start }
                #[inline]
                #asyncness fn send_with<#lifetime>(
                    &mut self,
                    _context: &mut #context,
                    event: <Self as _fsm::Machine>::Event<#lifetime>,
                    #hooks,
                ) -> _fsm::SendResult<#lifetime, Self> where Self: #lifetime { #send }
                #[inline]
                #asyncness fn update_with(&mut self, _context: &mut #context, dt: #time, #hooks) -> _fsm::Outcome { #update }
                #[inline]
                #asyncness fn stop_with(&mut self, _context: &mut #context, #hooks) -> _fsm::Outcome { #stop }
            }
        }
    }
}
