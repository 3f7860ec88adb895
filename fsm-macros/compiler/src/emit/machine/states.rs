//! Entering and leaving states: the user's hooks, and the walks over the active children.

use proc_macro2::TokenStream;

use super::method::{Method, Pieces, Takes};
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::{Carrier, Splicer};
use crate::lower::Op;
use crate::model::{Kind, List, Signal, StateId};
use crate::plan::{Helper, is_split};

impl Emitter<'_> {
    /// For the fragments in a method that has only the context.
    fn hook_splicer(&self) -> Splicer<'_> {
        Splicer { carrier: Carrier::Parameter, ..self.splicer() }
    }

    pub(super) fn enter_hook(&self, state: StateId) -> Method {
        let splicer = self.hook_splicer();
        let own = splicer.hook(self.chart.states[state].enter.as_ref(), &[]);
        let body = in_turn([own, self.start_nested(state, &splicer)]);
        Method::new(format!("The `enter` hook of {}.", self.quoted(state)), body)
    }

    pub(super) fn exit_hook(&self, state: StateId) -> Method {
        let splicer = self.hook_splicer();
        let own = splicer.hook(self.chart.states[state].exit.as_ref(), &[]);
        let body = in_turn([self.stop_nested(state, &splicer), own]);
        Method::new(format!("The `exit` hook of {}.", self.quoted(state)), body)
    }

    pub(super) fn changed_hook(&self) -> Method {
        let body = self.hook_splicer().hook(self.chart.changed.as_ref(), &["left", "entered"]);
        let state = &self.names.state;
        Method::new("The `changed` hook.", body).taking(rust!(left: #state, entered: #state))
    }

    pub(super) fn enter_below(&self, state: StateId, pieces: &mut Pieces) -> Method {
        let enter = |child| {
            let below = only_if(!self.chart.is_leaf(child), || self.op(Op::EnterBelow(child)));
            TokenStream::from_iter([self.ops(&self.program.entries[child]), below])
        };
        let body = self.pass(state, &self.chart.states[state].children, "enter", &self.program.entries, &enter, pieces);
        Method::new(format!("Enters the states below {}, outermost first.", self.quoted(state)), body)
    }

    pub(super) fn exit_below(&self, state: StateId, pieces: &mut Pieces) -> Method {
        let exit = |child| {
            let below = only_if(!self.chart.is_leaf(child), || self.op(Op::ExitBelow(child)));
            TokenStream::from_iter([below, self.ops(&self.program.exits[child])])
        };
        let mut children = self.chart.states[state].children.clone();
        if self.chart.is_parallel(state) {
            children.reverse();
        }
        let body = self.pass(state, &children, "exit", &self.program.exits, &exit, pieces);
        Method::new(format!("Leaves the states below {}, innermost first.", self.quoted(state)), body)
    }

    /// Runs `code` for the active ones of a state's `children`. Leaves whose `ops` only tell the listener share one arm.
    fn pass(
        &self,
        state: StateId,
        children: &[StateId],
        verb: &'static str,
        ops: &List<StateId, Vec<Op>>,
        code: &dyn Fn(StateId) -> TokenStream,
        pieces: &mut Pieces,
    ) -> TokenStream {
        let is_busy = |&&child: &&StateId| !self.chart.is_leaf(child) || ops[child].len() > 1;
        let busy = children.iter().filter(is_busy).count();
        if self.chart.is_parallel(state) || busy == children.len() || is_split(busy) {
            return self.visit(&Walk::new(verb, Takes::Step), children, &|child, _| code(child), pieces);
        }
        let arms = children.iter().filter(is_busy).map(|&child| self.arm(child, code(child))).collect();
        self.match_child(children[0], &arms, self.tell_first_leaf(verb, state))
    }

    /// A statement that queues `done` for a state whose final child, or a region's, has been entered.
    pub(super) fn queue_done(&self, state: StateId) -> TokenStream {
        let signal = &self.names.signals[&Signal::Done(state)];
        let queued = rust!(raised.signal(_Signal::#signal););
        if !self.chart.is_parallel(state) {
            return queued;
        }
        let is_complete = self.invoke(Helper::IsComplete(state), rust!());
        rust!(if #is_complete { #queued })
    }

    pub(super) fn is_complete(&self, parallel: StateId) -> Method {
        let is_final = |&state: &StateId| self.chart.states[state].kind == Kind::Final;
        let regions = self.chart.states[parallel].children.iter().map(|&region| {
            if self.chart.is_parallel(region) {
                return self.invoke(Helper::IsComplete(region), rust!());
            }
            let finals = self.chart.states[region].children.iter().copied().filter(is_final);
            let finals = finals.map(|child| self.holds(&rust!(self.state), child));
            let is_final = is_final(&region);
            rust!((#is_final #(|| #finals)*))
        });
        Method::new(format!("Whether every region of {} is complete.", self.quoted(parallel)), rust!(#(#regions)&&*))
            .returning(rust!(_fsm::bool))
    }
}

/// Two runs of statements, so that the first neither lends the second its names nor makes it unreachable.
pub fn in_turn([first, second]: [TokenStream; 2]) -> TokenStream {
    if first.is_empty() || second.is_empty() { rust!(#first #second) } else { rust!(if true { #first } #second) }
}
