//! Rules that cannot do what they say: `every 0s`, a `done` that never comes, a `revert` with nothing behind it.

use super::Checker;
use crate::lower::GuardOrder;
use crate::model::{Kind, Length, ROOT, Signal, StateId, Trigger};
use crate::syntax::ast::TargetKind;

impl Checker<'_> {
    pub fn check_periods(&self) {
        for rule in self.chart.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Every(Length::Literal(0)))) {
            let span = rule.syntax.trigger.length().map_or(rule.syntax.span, |length| length.span());
            let message =
                "a period of zero would repeat without end; for once a frame, use `update(dt) { … }` or `when`";
            self.diagnostics.error(span, message);
        }
    }

    /// What a held rule's guard takes out of a queue is thrown away. The emitter refuses it a `&mut` context too.
    pub fn check_held_lets(&self) {
        let chart = self.chart;
        for (id, rule) in chart.rules.entries() {
            let Some(call) = rule.taking_lets().find_map(|code| code.fragment.taking_call.as_ref()) else { continue };
            if self.program.rules[id].guard_order == GuardOrder::WhileHeld {
                let message = format!(
                    "this guard also runs while its target is active, and what `{call}` takes would then be lost; \
                     move the rule into the states that it leaves, or look without taking and take in an action"
                );
                self.diagnostics.error(call.span(), message);
            }
        }
    }

    pub fn check_done(&self) {
        let states = &self.chart.states;
        for rule in self.chart.rules.iter().filter(|rule| matches!(rule.trigger, Trigger::Signal(Signal::Done(_)))) {
            let name = &states[rule.source].name;
            let message = match (self.never_complete(rule.source), states[rule.source].uses.first()) {
                _ if rule.source == ROOT => {
                    "`done` never fires in the machine's body: a top-level final state ends the \
                                             machine; use that state's `enter` hook, or wrap the states in a group"
                        .to_owned()
                }
                (None, _) => continue,
                (Some(_), Some(nested)) => {
                    let nested = &self.chart.scope.fields[nested.field].name;
                    format!("`{name}` has no final child; to wait for `{nested}`, write `done {nested}`")
                }
                (Some(state), None) if state == rule.source => {
                    format!(
                        "`{name}` has no final child, so `done` never fires; add one, as in `final state Finished;`"
                    )
                }
                (Some(region), None) => format!(
                    "the region `{}` has no final child, so `{name}` is never done; add one, as in `final state Finished;`",
                    states[region].name
                ),
            };
            self.diagnostics.error(rule.syntax.span, message);
        }
    }

    /// The state or region that lacks a final child, if any does.
    fn never_complete(&self, state: StateId) -> Option<StateId> {
        let mut children = self.chart.states[state].children.iter();
        if self.chart.is_parallel(state) {
            return children.find_map(|&region| self.never_complete(region));
        }
        children.all(|&child| self.chart.states[child].kind != Kind::Final).then_some(state)
    }

    pub fn check_reverts(&self) {
        let chart = self.chart;
        for rule in chart.rules.iter().filter(|rule| chart.is_initial(rule.source)) {
            for target in rule.targets().filter(|target| matches!(target.syntax.kind, TargetKind::Revert)) {
                let message = match rule.source {
                    ROOT if !chart.remembers_all() => {
                        "the machine's body is never entered, so there is nothing to return to; move this rule into a \
                         state, or add `#[fsm(revert)]` to undo the latest change"
                            .to_owned()
                    }
                    state if state != ROOT && target.fallback.is_empty() => format!(
                        "the machine starts in `{}` with nothing to return to; write `revert else State`",
                        chart.states[state].name
                    ),
                    _ => continue,
                };
                self.diagnostics.error(target.syntax.span, message);
            }
        }
    }
}
