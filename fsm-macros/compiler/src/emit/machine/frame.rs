//! One frame: decide, act, then let time pass.

use proc_macro2::TokenStream;

use super::method::{Pieces, Takes};
use super::states::in_turn;
use super::transition::outcome;
use super::walk::Walk;
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::lower::{Hold, Stimulus};
use crate::model::{ROOT, Route, RuleId, StateId};
use crate::plan::{Helper, is_split};

impl Emitter<'_> {
    /// Statements that run a frame of length `elapsed`, and then its outcome.
    pub(super) fn frame(&self, pieces: &mut Pieces) -> TokenStream {
        let program = self.program;
        let decided = self.decide(pieces);
        let walk = Walk::new("update", Takes::Step).with("elapsed", &self.shared.time());
        let acted = self.outside_in(&walk, &|state| self.update_hook(state), pieces);
        let blended = only_if(program.has_blend, || rust!(_fsm::Blend::advance(&mut self.blend, elapsed);));
        // Time passes before the raised events are handled, so that the states they enter are charged none of it.
        let passed = only_if(program.has_timers, || self.pass_time(pieces));
        let settles = program.has_queue() && !acted.is_empty();
        let settled = only_if(settles, || {
            let settled = self.settled(&rust!(_fsm::Stayed), false);
            rust!(let step = #settled; let outcome = outcome.then(step);)
        });
        let fired = only_if(program.has_timers, || {
            let fired = self.invoke(Helper::FireTimers, rust!(elapsed));
            let has_moved = only_if(settles, || rust!(|| step == _fsm::Moved));
            // The type of a fork would keep an async machine's futures from being `Send`.
            let fork = only_if(self.chart.header().asyncness.is_none(), || rust!(let call = &mut call.fork();));
            rust!(if *is_due #has_moved { #fork return outcome.then(#fired); })
        });
        let raised = self.declare_raised();
        let decided = if decided.is_empty() { rust!(let outcome = _fsm::Stayed;) } else { decided };
        rust!(#raised #decided #acted #blended #passed #settled #fired outcome)
    }

    fn update_hook(&self, state: StateId) -> TokenStream {
        let declared = &self.chart.states[state];
        let splicer = self.splicer();
        let mut own = splicer.hook(declared.update.as_ref(), &["elapsed"]);
        if declared.blend.is_some() && state != ROOT {
            let node = self.node(state);
            let blend = splicer.hook(declared.blend.as_ref(), &["left", "progress", "elapsed"]);
            own = rust!(if let _fsm::Some((left, progress)) = _fsm::Blend::toward(self.blend, #node) { #blend } else { #own });
        }
        let hook = in_turn([own, self.update_nested(state)]);
        // Unless it has a `match` arm to itself, its names would stay in view, and it might make the rest unreachable.
        let has_own_arm = self.chart.is_leaf(state) && !self.chart.is_region(state);
        if hook.is_empty() || has_own_arm { hook } else { rust!(if true { #hook }) }
    }

    /// Statements that try the `when` rules, outermost state first, and declare the `outcome`.
    fn decide(&self, pieces: &mut Pieces) -> TokenStream {
        let walk = Walk::new("decide", Takes::Step).with("cursor", &rust!(&mut _fsm::Cursor)).asking(Stimulus::When);
        // Whether the walk can come to a state after a rule has ended its turn, other than from an ancestor.
        let overshoots = self.program.settles()
            || self.plan.storage.width > 1
            || is_split(self.plan.size_of(ROOT, Some(Stimulus::When)));
        let mut walked = self.outside_in(&walk, &|state| self.when_rules(state, overshoots), pieces);
        if walked.is_empty() {
            return walked;
        }
        // A step can then set off others anywhere, so the walk starts again after it.
        if self.program.settles() {
            walked = rust!(loop { #walked if !cursor.restarts() { break; } });
        }
        let finished = self.return_if_done(&rust!());
        rust!(let cursor = &mut _fsm::Cursor::new(); #walked let outcome = cursor.outcome; #finished)
    }

    fn when_rules(&self, state: StateId, overshoots: bool) -> TokenStream {
        let rules: Vec<RuleId> = self.program.asked(state, Stimulus::When).collect();
        let Some(&last) = rules.last() else { return TokenStream::new() };
        let label = self.label(state);
        let fire = |&id: &RuleId| {
            let held = self.program.rules[id].holds.iter().map(|hold| self.is_held(id, hold));
            let finish = |route: Option<&Route>| {
                let noted = self.note_when(state, route);
                if id == last { noted } else { rust!(#noted break #label;) }
            };
            self.fire_if_applies(id, &rust!(#(if #held { break #label; })*), &finish)
        };
        let mut fired: TokenStream = rules.iter().map(fire).collect();
        if rules.len() > 1 || !self.program.rules[last].holds.is_empty() {
            fired = rust!(#label: { #fired });
        }
        let mut ancestors = self.chart.lineage(state).skip(1);
        if overshoots || ancestors.any(|outer| self.program.asked(outer, Stimulus::When).next().is_some()) {
            let position = number(state.0);
            fired = rust!(if cursor.reaches(#position) { #fired });
        }
        fired
    }

    fn is_held(&self, rule: RuleId, hold: &Hold) -> TokenStream {
        let active = hold.targets.iter().map(|&target| self.is_active(target));
        let transition = &self.program.rules[rule].success;
        let goes_there = hold.route.filter(|_| transition.only_route().is_none()).map(|route| {
            let course = self.invoke(Helper::Course(transition.origin), rust!());
            let route = number(route);
            rust!(&& #course.is_some_and(|course| course.route == #route))
        });
        rust!(#(#active)&&* #goes_there)
    }

    /// Statements that run to completion after a `when` rule, and move the cursor on.
    fn note_when(&self, state: StateId, route: Option<&Route>) -> TokenStream {
        let next = self.program.next_to_decide(state, route.map(|route| route.domain));
        let settled = self.settled(&outcome(route), true);
        let [next, end] = [next.0, self.chart.states.len()];
        let is_over = next == end;
        let [next, end] = [next, end].map(number);
        if !self.program.settles() || is_over {
            return rust!(cursor.skip_to(#next, #settled););
        }
        let next =
            if self.plan.endings.is_empty() { rust!(#next) } else { rust!(if self.is_done() { #end } else { #next }) };
        rust!(let step = #settled; cursor.restart_at(#next, step);)
    }
}
