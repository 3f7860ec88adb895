//! Picks the rule for an event, or an `always` rule. It runs guards and the validator, and changes nothing.

use proc_macro2::{Ident, TokenStream};
use syn::Lifetime;

use super::method::{Method, Takes};
use super::{Emitter, only_if};
use crate::emit::shared::{doc, local, number};
use crate::model::{ROOT, Rule, RuleId, StateId, Trigger};
use crate::plan::Sharing;

/// What the active states are asked about, innermost first and in every region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stimulus {
    Event,
    Always,
}

impl Stimulus {
    fn is_answered_by(self, rule: &Rule) -> bool {
        match self {
            Self::Event => rule.takes_events(),
            Self::Always => matches!(rule.trigger, Trigger::Always),
        }
    }

    /// The enum of the rules that answer it.
    pub fn rules(self) -> Ident {
        local(if self == Self::Event { "_Rule" } else { "_AlwaysRule" })
    }
}

impl Emitter<'_, '_> {
    pub(super) fn rules_for(&self, stimulus: Stimulus) -> impl Iterator<Item = RuleId> + Clone {
        self.chart.rules.entries().filter(move |(_, rule)| stimulus.is_answered_by(rule)).map(|(id, _)| id)
    }

    pub(super) fn is_joint(&self, rule: RuleId) -> bool {
        self.plan.sharing[rule] != Sharing::Alone
    }

    /// The type of `chosen`, which lists the rules of a joint step, if there can be one.
    pub(super) fn chosen_type(&self, stimulus: Stimulus) -> Option<TokenStream> {
        let (rules, width) = (stimulus.rules(), number(self.plan.storage.width));
        self.rules_for(stimulus).any(|rule| self.is_joint(rule)).then(|| rust!(_fsm::Chosen<#rules, #width>))
    }

    /// A statement that declares `chosen`, and the call that gives a rule or the reason for none. It expects `&event`.
    pub(super) fn choose(&self, stimulus: Stimulus, event: &TokenStream) -> (TokenStream, TokenStream) {
        let chosen = self.chosen_type(stimulus);
        let (name, about) = match stimulus {
            Stimulus::Event => ("choose", "The rule that takes `event`, or why none does."),
            Stimulus::Always => ("choose_always", "The `always` rule that holds, if one does."),
        };
        let is_event = stimulus == Stimulus::Event;
        let (event, list) = (only_if(is_event, || rust!(#event,)), chosen.as_ref().map(|_| rust!(chosen)));
        let call = self.call(name, Takes::Check, rust!(#event #list), || {
            let (rules, event, chosen) = (stimulus.rules(), self.event_type(), chosen.iter());
            self.declare_rules(&rules, self.rules_for(stimulus), self.chosen_type(stimulus).is_some());
            let event = only_if(is_event, || rust!(event: &#event,));
            Method::new(about, self.choice(stimulus))
                .taking(rust!(#event #(chosen: &mut #chosen)*))
                .returning(rust!(_fsm::Result<#rules, _fsm::Reason>))
        });
        (only_if(chosen.is_some(), || rust!(let chosen = &mut _fsm::Chosen::new();)), call)
    }

    /// Declares an enum of rules, each numbered as in the chart.
    pub(super) fn declare_rules(&self, name: &Ident, rules: impl Iterator<Item = RuleId>, has_joint: bool) {
        let variants = rules.map(|rule| {
            let (name, index) = (&self.names.rules[rule], number(rule.0));
            rust!(#name = #index,)
        });
        let together = only_if(has_joint, || {
            rust!(
                #[doc = " Several rules, from different regions."]
                Together
            )
        });
        let about = doc("Rules, numbered as in the chart.");
        self.methods.add_item(rust!(#about #[derive(_fsm::Clone, _fsm::Copy)] enum #name { #(#variants)* #together }));
    }

    fn choice(&self, stimulus: Stimulus) -> TokenStream {
        let is_event = stimulus == Stimulus::Event;
        let poisoned = only_if(is_event && self.plan.can_poison, || {
            rust!(if self.poisoned {
                return _fsm::Err(_fsm::Reason::Poisoned);
            })
        });
        // A finished machine has no active state with rules, so this test can wait until after the children.
        let finished = only_if(is_event, || {
            rust!(if self.is_done() {
                return _fsm::Err(_fsm::Reason::Finished);
            })
        });
        let (children, own) = (self.ask_children(ROOT, stimulus), self.ask_own(ROOT, stimulus));
        rust!(#poisoned let mut check = _fsm::Check::NEW; #children #finished #own _fsm::Err(check.reason))
    }

    fn ask(&self, state: StateId, stimulus: Stimulus) -> TokenStream {
        let (children, own) = (self.ask_children(state, stimulus), self.ask_own(state, stimulus));
        rust!(#children #own)
    }

    fn ask_children(&self, state: StateId, stimulus: Stimulus) -> TokenStream {
        if !self.chart.is_parallel(state) {
            // `can` answers for the initial states before start-up.
            let pattern = |child| {
                let (pattern, unstarted) = (self.pattern(child), self.unstarted(self.slot_of(child)));
                if stimulus == Stimulus::Event && self.chart.is_initial(child) {
                    rust!(#pattern | #unstarted)
                } else {
                    pattern
                }
            };
            return self.match_child(state, |child| self.ask(child, stimulus), pattern, &TokenStream::new());
        }
        let mut below = self.chart.descendants(state).flat_map(|state| self.chart.rules_of(state));
        if !below.any(|(id, rule)| self.is_joint(id) && stimulus.is_answered_by(rule)) {
            return self.each_child(state, |region| self.ask(region, stimulus));
        }
        let regions = self.each_child(state, |region| self.labelled(region, self.ask(region, stimulus)));
        let answered = match self.chart.region_of(state) {
            ROOT => self.together(stimulus),
            region => self.leave_block(region),
        };
        rust!(let offers = chosen.offers(); { #regions } if chosen.offers() > offers { #answered })
    }

    fn together(&self, stimulus: Stimulus) -> TokenStream {
        let (rules, defers) = (stimulus.rules(), self.defers_together(stimulus));
        let full = defers
            .map(|defers| rust!(if #defers && self.deferred.is_full() { return _fsm::Err(_fsm::Reason::QueueFull); }));
        rust!(#full return _fsm::Ok(#rules::Together);)
    }

    /// One state's own rules, in order. Those that need no binding to decide share a `match`.
    fn ask_own(&self, state: StateId, stimulus: Stimulus) -> TokenStream {
        let (mut asked, mut arms) = (TokenStream::new(), TokenStream::new());
        // The `shadowed` check speaks for rustc here.
        let close = |arms: TokenStream| {
            only_if(!arms.is_empty(), || rust!(#[allow(unreachable_patterns)] match *event { #arms _ => {} }))
        };
        for (id, rule) in self.chart.rules_of(state).filter(|(_, rule)| stimulus.is_answered_by(rule)) {
            let (condition, win) = (self.rule_condition(id), self.win(id, stimulus));
            let bare = self.bare_pattern(rule).filter(|_| self.guard_bindings(rule).next().is_none());
            if let Some(pattern) = bare {
                let condition = condition.iter();
                arms.extend(rust!(#pattern #(if #condition)* => { #win }));
                continue;
            }
            let condition = condition.unwrap_or_else(|| rust!(true));
            let attempt = rust!(if #condition { #win });
            asked.extend(close(std::mem::take(&mut arms)));
            asked.extend(match stimulus {
                Stimulus::Event => Self::peek(&rust!(*event), &self.full_pattern(rule), &attempt),
                Stimulus::Always => attempt,
            });
        }
        asked.extend(close(arms));
        asked
    }

    /// The bindings of a rule's pattern that its guard mentions.
    pub(super) fn guard_bindings<'r>(&self, rule: &'r Rule) -> impl Iterator<Item = &'r Ident> {
        rule.bindings().iter().filter(|binding| {
            let (name, tests) = (crate::syntax::name_of(binding), rule.guard.iter().flat_map(|guard| guard.atoms()));
            tests.filter_map(|test| test.code()).any(|code| code.fragment.mentions(&name))
        })
    }

    fn rule_condition(&self, id: RuleId) -> Option<TokenStream> {
        let (transition, _) = self.transitions(id);
        let guard = self.chart.rules[id].guard.as_ref().map(|guard| self.guard(guard));
        let guard = guard.map(|guard| rust!(check.guard(#guard)));
        let applies = (!transition.is_internal).then(|| self.applies(&transition, true));
        guard.into_iter().chain(applies).reduce(|guard, applies| rust!(#guard && #applies))
    }

    fn win(&self, id: RuleId, stimulus: Stimulus) -> TokenStream {
        let (rule, rules, name) = (&self.chart.rules[id], stimulus.rules(), &self.names.rules[id]);
        if self.is_joint(id) {
            let (domains, answered) = (self.claimed_domains(id), self.leave_block(self.chart.region_of(rule.source)));
            return rust!(chosen.offer(#rules::#name, #domains); #answered);
        }
        let full = only_if(matches!(rule.trigger, Trigger::Defer), || {
            rust!(if self.deferred.is_full() {
                return _fsm::Err(_fsm::Reason::QueueFull);
            })
        });
        rust!(#full return _fsm::Ok(#rules::#name);)
    }

    /// `code` in a block that [`leave_block`](Self::leave_block) can end.
    pub(super) fn labelled(&self, state: StateId, code: TokenStream) -> TokenStream {
        let label = self.label(state);
        only_if(!code.is_empty(), || rust!(#label: { #code }))
    }

    pub(super) fn leave_block(&self, state: StateId) -> TokenStream {
        let label = self.label(state);
        rust!(break #label;)
    }

    fn label(&self, state: StateId) -> Lifetime {
        Lifetime::new(
            &format!("'in_{}", crate::syntax::name_of(&self.chart.states[state].name)),
            proc_macro2::Span::mixed_site(),
        )
    }
}
