//! The runtime's traits, implemented for the machine.

use proc_macro2::{Span, TokenStream};
use syn::Lifetime;

use super::method::{Method, Pieces, Takes};
use super::{Emitter, only_if};
use crate::describe::{rule_row, state_row};
use crate::emit::shared::number;
use crate::plan::{Storage, local};

impl Emitter<'_> {
    pub(super) fn machine_impls(&self) -> TokenStream {
        let state = &self.names.state;
        let group = self.group_type(&rust!(_fsm));
        let lifetime = Lifetime::new("'_event", Span::call_site());
        let event = self.event_type_for(Some(&lifetime));
        let bounds = self.outlives(&lifetime);
        let error = self.error_type();
        let time = self.shared.time();
        let parameters = number(self.chart.header().context.len());
        let tick = self.shared.tick_nanos();
        let states = self.chart.states.ids().map(|state| state_row(self.chart, state));
        let rules = self.chart.rules.iter().map(|rule| rule_row(self.chart, rule));
        let first_leaf = self.first_leaf(Storage::ROOT_SLOT).body;
        let life = self.life();
        let leaves = only_if(
            self.plan.storage.width > 1,
            || rust!(#[inline] fn states(&self) -> impl _fsm::Iterator<Item = #state> { self.states() }),
        );
        let deadline = only_if(
            self.counts_time(),
            || rust!(#[inline] fn next_deadline(&self) -> _fsm::Option<#time> { self.next_deadline() }),
        );
        let items = rust! {
            type State = #state;
            type Group = #group;
            type Event<#lifetime> = #event #bounds;
            type Error = #error;
            type Time = #time;
            type Parameters = [(); #parameters];
            const CHART: &'static _fsm::Chart = &_fsm::Chart::new(#tick, &[#(#states),*], &[#(#rules),*]);
            #[inline]
            fn state(&self) -> #state { #first_leaf }
            #[inline]
            fn __life(&self) -> _fsm::Life { #life }
            #leaves #deadline
        };
        let default = only_if(self.arguments().next().is_none(), || self.default_impl());
        TokenStream::from_iter([self.shared.implement(&rust!(_fsm::Machine for), &items), default])
    }

    fn default_impl(&self) -> TokenStream {
        let prepare = self.prepare();
        let name = self.plan.scope.private("prepare");
        let (method, prepared) = match prepare.is_empty() {
            true => (rust!(), rust!()),
            false => {
                let method = Method::new("Computes the starting values that need no context.", rust!(#prepare self));
                (
                    self.inherent(&self.define(
                        &name,
                        Takes::Nothing,
                        method.taking(rust!(mut self)).returning(rust!(Self)),
                    )),
                    rust!(.#name()),
                )
            }
        };
        let default = self
            .shared
            .implement(&rust!(_fsm::Default for), &rust!(fn default() -> Self { Self::unstarted() #prepared }));
        rust!(#default #method)
    }

    /// What `Machine::Event` asks of a generic machine.
    fn outlives(&self, lifetime: &Lifetime) -> TokenStream {
        only_if(!self.chart.header().generics.params.is_empty(), || rust!(where Self: #lifetime))
    }

    /// The hidden methods of `Run`. A machine that drives itself has them as its own.
    pub(super) fn run_impl(&self, pieces: &mut Pieces) -> TokenStream {
        let are_own = self.plan.drives_itself();
        let lifetime =
            self.plan.scope.lifetimes.first().cloned().unwrap_or_else(|| Lifetime::new("'_event", Span::call_site()));
        let borrows = !self.plan.scope.lifetimes.is_empty();
        let event = if borrows && !are_own { rust!(Self::Event<#lifetime>) } else { self.event_type() };
        let takes_events = are_own || self.plan.table.is_some() || self.plan.chooses_for_events();
        let send =
            takes_events.then(|| Method::new("Offers an event.", self.send(pieces)).taking(rust!(mut event: #event)));
        let time = self.shared.time();
        let frame = self.program.uses_frames().then(|| self.frame(pieces));
        let update = frame.map(|frame| {
            Method::new("Runs one frame.", frame).taking(rust!(elapsed: #time)).returning(rust!(_fsm::Outcome))
        });
        let result = if are_own { self.send_result() } else { rust!(_fsm::SendResult<#lifetime, Self>) };
        let send = send.map(|send| send.returning(result));
        let methods =
            [("__send", send), ("__update", update), ("__start", Some(self.start())), ("__stop", Some(self.stop()))];
        let methods = methods.into_iter().filter_map(|(name, method)| Some((local(name), method?)));
        if are_own {
            let own =
                self.inherent(&methods.map(|(name, method)| self.define(&name, Takes::WholeCall, method)).collect());
            let name = if self.chart.header().asyncness.is_some() { rust!(RunAsync) } else { rust!(Run) };
            return TokenStream::from_iter([own, self.with_context(&name, &self.driven_calls())]);
        }
        let call = self.call_parameter();
        let methods = methods.map(|(name, Method { parameters, returns, body, .. })| {
            let (generics, bounds) = (name == "__send").then(|| (rust!(<#lifetime>), self.outlives(&lifetime))).unzip();
            rust!(#[inline] fn #name #generics(&mut self, #call #parameters) #returns #bounds { #body })
        });
        self.with_context(&rust!(Run), &methods.collect())
    }

    fn driven_calls(&self) -> TokenStream {
        let context = &self.plan.scope.context.ty;
        let time = self.shared.time();
        let first = rust!(&mut self, _context: &mut #context);
        let listener = rust!(listener: &mut impl _fsm::Hooks<Self, #context>);
        let asyncness = self.shared.asyncness();
        let start = self.drive("start_with", &rust!(_context,));
        let send = self.drive("send_with", &rust!(_context, event,));
        let update = self.drive_update(&rust!(_context));
        let stop = self.drive("stop_with", &rust!(_context,));
        rust! {
            #asyncness fn start_with(#first, #listener) -> _fsm::Outcome { #start }
            #asyncness fn send_with<'_event>(#first, event: Self::Event<'_event>, #listener) -> _fsm::SendResult<'_event, Self>
            where Self: '_event { #send }
            #asyncness fn update_with(#first, dt: #time, #listener) -> _fsm::Outcome { #update }
            #asyncness fn stop_with(#first, #listener) -> _fsm::Outcome { #stop }
        }
    }

    /// An expression that has the runtime make one of its calls, with these `arguments` before the `listener`.
    pub(super) fn drive(&self, name: &str, arguments: &TokenStream) -> TokenStream {
        let name = local(name);
        let marker = self.marker_argument();
        let wait = self.shared.wait();
        match self.plan.drives_itself() {
            true => rust!(_fsm::drive!(#name(self, #arguments listener #marker) #wait)),
            false => rust!(_fsm::Run::#name(self, #arguments listener)),
        }
    }

    pub(super) fn drive_update(&self, context: &TokenStream) -> TokenStream {
        match self.program.uses_frames() || !self.plan.drives_itself() {
            true => self.drive("update_with", &rust!(#context, dt,)),
            false => self.drive("__wake", &rust!(#context,)),
        }
    }

    /// An `impl` of a trait whose parameter is the context.
    fn with_context(&self, name: &TokenStream, items: &TokenStream) -> TokenStream {
        let header = self.chart.header();
        let context = &self.plan.scope.context;
        let all = context.added_to(&header.generics);
        let (generics, ..) = all.split_for_impl();
        let (_, arguments, bounds) = header.generics.split_for_impl();
        let machine = &header.name;
        let context = &context.ty;
        rust!(impl #generics _fsm::#name<#context> for #machine #arguments #bounds { #items })
    }
}
