//! What is particular to a machine in starting, sending and stopping. The runtime does the rest.

use proc_macro2::TokenStream;

use super::method::{Method, Pieces};
use super::{Emitter, only_if};
use crate::emit::shared::span_of_use;
use crate::lower::Op;
use crate::model::{FieldId, ROOT};
use crate::plan::{Helper, Storage};

impl Emitter<'_> {
    /// The body of `Machine::__life`.
    pub(super) fn life(&self) -> TokenStream {
        let slot = self.slot(Storage::ROOT_SLOT);
        let poisoned = only_if(self.program.can_poison, || rust!(_ if self.poisoned => _fsm::Life::Poisoned,));
        let unstarted = self.unstarted(Storage::ROOT_SLOT);
        let stopped = self.empty(Storage::ROOT_SLOT);
        let endings = self.plan.endings.iter().map(|&state| self.pattern(state));
        rust!(match #slot {
            #poisoned
            #unstarted => _fsm::Life::Unstarted,
            #stopped => _fsm::Life::Stopped,
            #(#endings => _fsm::Life::Finished,)*
            _ => _fsm::Life::Running,
        })
    }

    /// A statement that returns `outcome` once `cleanup` has run, if a step has finished the machine.
    pub(super) fn return_if_done(&self, cleanup: &TokenStream) -> TokenStream {
        only_if(!self.plan.endings.is_empty(), || rust!(if self.is_done() { #cleanup return outcome; }))
    }

    /// Whether no state is active.
    pub(super) fn is_empty(&self) -> TokenStream {
        let is_stopped = self.is_vacant(&rust!(self.state), Storage::ROOT_SLOT);
        if self.program.can_poison { rust!((#is_stopped || self.poisoned)) } else { is_stopped }
    }

    /// The machine's own fields that get their values at start-up.
    pub(super) fn lazy_fields(&self) -> impl Iterator<Item = FieldId> {
        self.chart.states[ROOT].fields.iter().copied().filter(|&field| self.is_lazy(field))
    }

    fn fill(&self, field: FieldId) -> TokenStream {
        let member = self.member_name(field);
        let value = self.splicer().starting_value(field);
        rust!(if self.fields.#member.is_none() { self.fields.#member = _fsm::Some(#value); })
    }

    /// Statements that give an unstarted machine every field whose starting value needs no context.
    pub(super) fn prepare(&self) -> TokenStream {
        let needs_context = self.chart.scope.needs_context();
        let fields = self.lazy_fields().filter(|&field| !needs_context[field]).map(|field| self.fill(field));
        let nested = self.chart.states[ROOT].uses.iter().map(|nested| {
            let member = self.member_name(nested.field);
            let ty = &self.chart.scope.fields[nested.field].syntax.ty;
            quote::quote_spanned!(span_of_use(ty)=> self.fields.#member = <#ty as _fsm::Default>::default();)
        });
        nested.chain(fields).collect()
    }

    pub(super) fn start(&self) -> Method {
        let raised = self.declare_raised();
        let lazy = self.lazy_fields().map(|field| self.fill(field));
        let entered = self.lines(&self.program.start, &self.program.start.lines);
        let settled = self.program.settles().then(|| self.settled(&rust!(_fsm::Moved), true)).into_iter();
        Method::new("Enters the initial states.", rust!(#raised #(#lazy)* #entered #(#settled;)*))
    }

    pub(super) fn stop(&self) -> Method {
        let exits = [self.op(Op::ExitBelow(ROOT)), self.ops(&self.program.exits[ROOT])];
        let vacant = self.vacant_storage();
        let body = [
            self.declare_raised(),
            rust!(if _fsm::Machine::__life(self).has_entered() { #(#exits)* }),
            self.drop_waiting(),
            self.empty_below_slot(&rust!(self.state), Storage::ROOT_SLOT),
            rust!(self.state = #vacant;),
            only_if(self.chart.has_memory(), || rust!(self.memory = _fsm::Memory::EMPTY;)),
            only_if(self.program.has_blend, || self.op(Op::EndBlend)),
            only_if(self.program.can_poison, || self.op(Op::Heal)),
            self.check_overflow(),
        ];
        Method::new("Leaves every active state, and forgets the rest.", body.into_iter().collect())
    }

    /// Statements that fire the rule for `event`, run to completion, and give the result.
    pub(super) fn send(&self, pieces: &mut Pieces) -> TokenStream {
        if !self.program.settles() {
            return self.dispatch(pieces).body;
        }
        let raised = self.declare_raised();
        let place = only_if(self.program.defers, || rust!(self.deferred.len()));
        let dispatched = self.invoke(Helper::Dispatch, rust!(event, #place));
        let settled = self.settled(&rust!(outcome), true);
        let mut attempts = self.chart.rules.iter().filter(|rule| rule.takes_events()).flat_map(|rule| &rule.attempt);
        let raised_by_try = only_if(attempts.any(|code| !code.raises.is_empty()), || {
            let settled = self.settled(&rust!(_fsm::Stayed), false);
            // Settling would wake a stopped machine, which rejects events too.
            rust!(if !raised.is_empty() { #settled; })
        });
        rust! {
            #raised
            match #dispatched {
                _fsm::Ok(outcome) => _fsm::Ok(#settled),
                rejected => { #raised_by_try rejected }
            }
        }
    }
}
