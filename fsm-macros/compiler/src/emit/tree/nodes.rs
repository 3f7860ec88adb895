//! The method that runs each node for one frame.

use proc_macro2::{Ident, Literal, TokenStream};

use super::Emitter;
use crate::emit::shared::{Access, Carrier, doc, span_of_use};
use crate::model::tree::{Count, Ending, Kind, NodeId};
use crate::model::{Length, ROOT};

/// How a node's code ends early.
#[derive(Clone, Copy)]
enum Leave {
    Return,
    /// To the statements that run when the node has finished.
    Break,
}

impl Leave {
    fn with(self, status: &TokenStream) -> TokenStream {
        match self {
            Self::Return => rust!(return #status;),
            Self::Break => rust!(break 'node #status;),
        }
    }
}

fn status(ending: Ending) -> TokenStream {
    match ending {
        Ending::Success => rust!(_fsm::Status::Success),
        Ending::Failure => rust!(_fsm::Status::Failure),
    }
}

impl Emitter<'_> {
    pub fn nodes(&self) -> TokenStream {
        let nodes = self.tree.nodes.entries().filter(|(_, node)| !matches!(node.kind, Kind::Root | Kind::Check(_)));
        nodes.map(|(id, _)| self.method(id)).collect()
    }

    /// An expression that runs a node, and gives its status.
    pub fn tick(&self, id: NodeId) -> TokenStream {
        let facts = &self.plan.nodes[id];
        let method = &self.names.methods[id];
        let dt = facts.takes_dt.then(|| rust!(, elapsed));
        let frame = facts.takes_frame.then(|| rust!(, frame));
        match &self.tree.nodes[id].kind {
            Kind::Root => self.tick_child(id),
            Kind::Check(guard) => {
                let guard = self.splicer().condition(guard);
                rust!(if #guard { _fsm::Status::Success } else { _fsm::Status::Failure })
            }
            _ => rust!(self.#method(_context #dt #frame)),
        }
    }

    fn tick_child(&self, id: NodeId) -> TokenStream {
        self.tree.nodes[id].children.first().map_or_else(|| rust!(_fsm::Status::Success), |&child| self.tick(child))
    }

    fn method(&self, id: NodeId) -> TokenStream {
        let node = &self.tree.nodes[id];
        let facts = &self.plan.nodes[id];
        let time = self.shared.time();
        let dt = facts.takes_dt.then(|| rust!(, elapsed: #time));
        let frame = facts.takes_frame.then(|| rust!(, frame: &mut _fsm::Frame));
        let head = self.private_method(&self.names.methods[id], &rust!(#dt #frame));
        let about = doc(format_args!("Runs one `{}`.", node.syntax.head[0]));

        let abandon = self.abandon(id);
        let clear = self.clear(id);
        let slot = &self.names.slots[id];
        let (refusal, cool) = match &node.kind {
            Kind::Cooldown(length) => {
                let refusal = Leave::Return.with(&status(Ending::Failure));
                let length = self.splicer().length(length);
                (rust!(if !self.#slot.is_idle() { #refusal }), rust!(self.#slot = _fsm::Countdown::new(#length);))
            }
            _ => Default::default(),
        };
        let finish = rust!(#abandon #cool #clear);
        if finish.is_empty() {
            let body = self.body(id, Leave::Return);
            return rust!(#about #head -> _fsm::Status { #body });
        }
        let body = self.body(id, Leave::Break);
        let leaves_early = matches!(
            node.kind,
            Kind::Series { .. } | Kind::Parallel { .. } | Kind::Loop { count: Some(Count::Expression(_)), .. }
        );
        let label = leaves_early.then(|| rust!('node:));
        rust! {
            #about
            #head -> _fsm::Status {
                #refusal
                let status: _fsm::Status = #label { #body };
                if status != _fsm::Status::Running { #finish }
                status
            }
        }
    }

    fn body(&self, id: NodeId, leave: Leave) -> TokenStream {
        let node = &self.tree.nodes[id];
        let splicer = self.splicer();
        let slot = &self.names.slots[id];
        let fields = self.fill(node.fields.iter().copied());
        let child = || self.tick_child(id);
        match &node.kind {
            Kind::Do(actions) => {
                let take_over = self.take_over(id, false);
                let actions = splicer.actions(actions);
                rust!(#take_over #actions _fsm::Status::Success)
            }
            Kind::Run { dt, status, .. } => {
                let take_over = self.take_over(id, true);
                let dt = dt.iter();
                let status = splicer.value(status);
                rust!(#take_over #(let #dt = elapsed;)* #status)
            }
            Kind::Wait(length) => {
                let wait = &self.names.tracks[self.plan.nodes[id].track].wait;
                let take_over = self.take_over(id, true);
                let start = self.start_countdown(wait, length);
                rust!(#take_over #start frame.wait(&mut self.#wait))
            }
            Kind::Use { ty, .. } => {
                let running = self.running(id);
                let position = self.position(id);
                let take_over = self.take_over(id, true);
                let start = self.call_used(id, "start");
                let update = self.call_used(id, "update");
                let status =
                    quote::quote_spanned!(span_of_use(ty)=> _fsm::Used::<#ty>::status(&mut self.#slot, update));
                rust! {
                    if #running != #position { #take_over #start; }
                    let update = #update;
                    #status
                }
            }
            Kind::Series { until, .. } => [fields, self.series(id, *until, leave)].into_iter().collect(),
            Kind::Parallel { until } => [fields, self.parallel(id, *until, leave)].into_iter().collect(),
            Kind::Invert | Kind::Succeed => {
                let on_success =
                    status(if matches!(node.kind, Kind::Invert) { Ending::Failure } else { Ending::Success });
                let child = child();
                rust! {
                    #fields
                    match #child {
                        _fsm::Status::Running => _fsm::Status::Running,
                        _fsm::Status::Success => #on_success,
                        _fsm::Status::Failure => _fsm::Status::Success,
                    }
                }
            }
            Kind::Loop { until, count } => self.rounds(id, *until, count.as_ref(), &fields, leave),
            Kind::Timeout(length) => {
                let start = self.start_countdown(slot, length);
                let child = child();
                rust! {
                    #start #fields
                    let whole = frame;
                    let frame = &mut whole.before(self.#slot);
                    let status = #child;
                    whole.time_out(&mut self.#slot, status, *frame)
                }
            }
            Kind::While(guard) => {
                let guard = splicer.condition(guard);
                let child = child();
                rust!(if #guard { #fields #child } else { _fsm::Status::Failure })
            }
            Kind::Root | Kind::Check(_) | Kind::Cooldown(_) => [fields, child()].into_iter().collect(),
        }
    }

    fn start_countdown(&self, member: &Ident, length: &Length) -> TokenStream {
        let length = self.splicer().length(length);
        rust!(if self.#member.is_idle() { self.#member = _fsm::Countdown::new(#length); })
    }

    fn series(&self, id: NodeId, until: Ending, leave: Leave) -> TokenStream {
        let node = &self.tree.nodes[id];
        let goes_on = status(until.opposite());
        let Some((&last, others)) = node.children.split_last() else { return goes_on };
        let last_running = node.children.iter().copied().rfind(|&child| self.plan.nodes[child].can_run);
        let is_skipped = |child| Some(child) < last_running && !self.plan.is_tried_again(id, child);
        let resume = others.iter().copied().any(is_skipped).then(|| {
            let running = self.running(id);
            let end = self.position(node.last);
            let idle = self.position(ROOT);
            rust!(let resume = if #running <= #end { #running } else { #idle };)
        });
        let steps = others.iter().map(|&child| {
            let step = if let Kind::Check(guard) = &self.tree.nodes[child].kind {
                let guard = self.splicer().condition(guard);
                let not = (until == Ending::Failure).then(|| rust!(!));
                let leave = leave.with(&status(until));
                rust!(if #not #guard { #leave })
            } else {
                let tick = self.tick(child);
                let leave = leave.with(&rust!(status));
                rust!(let status = #tick; if status != #goes_on { #leave })
            };
            let end = self.position(self.tree.nodes[child].last);
            if is_skipped(child) { rust!(if resume <= #end { #step }) } else { step }
        });
        let last = self.tick(last);
        rust!(#resume #(#steps)* #last)
    }

    fn parallel(&self, id: NodeId, until: Ending, leave: Leave) -> TokenStream {
        let takes_frame = self.plan.nodes[id].takes_frame;
        let ty = &self.names.node;
        let decisive = status(until);
        let otherwise = status(until.opposite());
        let start = takes_frame.then(|| rust!(let start = *frame;));
        let leave = leave.with(&decisive);
        let steps = self.tree.nodes[id].children.iter().map(|&child| {
            let tick = self.tick(child);
            let running = self.running(child);
            let tick = if takes_frame { rust!(frame.beside(start, #decisive, |frame| #tick)) } else { tick };
            let step = |finished| {
                rust!(match #tick {
                    _fsm::Status::Running => overall = _fsm::Status::Running,
                    #decisive => { #leave }
                    #otherwise => #finished,
                })
            };
            if self.plan.nodes[child].is_condition {
                return step(rust!({}));
            }
            let step = step(rust!(#running = #ty::Finished));
            rust!(if #running != #ty::Finished { #step })
        });
        rust!(#start let mut overall = #otherwise; #(#steps)* overall)
    }

    /// `repeat` and `retry`.
    fn rounds(
        &self,
        id: NodeId,
        until: Ending,
        count: Option<&Count>,
        fields: &TokenStream,
        leave: Leave,
    ) -> TokenStream {
        let slot = &self.names.slots[id];
        let round = status(until.opposite());
        let child = self.tick_child(id);
        let start = count.map(|count| match count {
            Count::Literal(count) => {
                let count = Literal::u32_unsuffixed(*count);
                rust!(if self.#slot == 0 { self.#slot = #count; })
            }
            Count::Expression(code) => {
                let count = self.splicer().value(code);
                let leave = leave.with(&round);
                rust!(if self.#slot == 0 { self.#slot = #count; } if self.#slot == 0 { #leave })
            }
        });
        let (has_more, count_down) = count.map(|_| (rust!(if self.#slot > 1), rust!(self.#slot -= 1;))).unzip();
        let take_over = self.take_over(id, true);
        rust! {
            #start #fields
            match #child {
                #round #has_more => { #count_down #take_over _fsm::Status::Running }
                status => status,
            }
        }
    }

    /// A call of `start`, `update` or `stop` on what a `use` runs.
    pub fn call_used(&self, id: NodeId, method: &str) -> TokenStream {
        let (Kind::Use { ty, arguments }, slot) = (&self.tree.nodes[id].kind, &self.names.slots[id]) else {
            return TokenStream::new();
        };
        let context = &self.shared.plan.context;
        let call = self.splicer().call_nested(ty, method, arguments.as_ref());
        let names = match arguments {
            Some(code) => self.splicer().names(code, Access::Write),
            None => context.bind(&context.all(), Carrier::Parameter, &TokenStream::new()),
        };
        rust!({ #names let nested = &mut self.#slot.inner; #call })
    }
}
