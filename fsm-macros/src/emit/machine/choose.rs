//! Picks the rule for an event, or an `always` rule. It runs guards and the validator, and changes nothing.

use proc_macro2::{Ident, TokenStream};
use syn::Lifetime;

use super::method::{Method, Takes};
use super::rules::{Pick, Stimulus, split};
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::model::{ROOT, Rule, RuleId, StateId, Trigger};

impl Emitter<'_, '_> {
    /// The body of `can`.
    pub(super) fn can(&self) -> TokenStream {
        let (chosen, choose) = self.choose(Stimulus::Event, &rust!(event));
        let tabled = self.plan.table.iter().map(|table| self.table_applies(table));
        rust!(let check = &mut _fsm::Check::new(); #chosen #(#tabled ||)* #choose.is_ok())
    }

    /// A statement that declares `chosen`, and the call that gives a pick or the reason for none. It expects `check`.
    pub(super) fn choose(&self, stimulus: Stimulus, event: &TokenStream) -> (TokenStream, TokenStream) {
        let (name, about) = match stimulus {
            Stimulus::Event => ("choose", "The rule that takes `event`, or why none does."),
            _ => ("choose_always", "The `always` rule that holds, if one does."),
        };
        let call = self.call(name, Takes::Check, self.question(stimulus, event), || {
            self.declare_picks(stimulus);
            self.asking(stimulus, Method::new(about, self.choice(stimulus)))
        });
        (only_if(self.chosen_type(stimulus).is_some(), || rust!(let chosen = &mut _fsm::Chosen::new();)), call)
    }

    /// The arguments of a method that chooses.
    fn question(&self, stimulus: Stimulus, event: &TokenStream) -> TokenStream {
        let event = only_if(stimulus == Stimulus::Event, || rust!(#event,));
        let chosen = self.chosen_type(stimulus).map(|_| rust!(chosen,));
        rust!(#event #chosen check)
    }

    /// Gives a method that chooses its parameters and its result.
    fn asking(&self, stimulus: Stimulus, method: Method) -> Method {
        let (picks, event, chosen) = (stimulus.picks(), self.event_type(), self.chosen_type(stimulus).into_iter());
        let event = only_if(stimulus == Stimulus::Event, || rust!(event: &#event,));
        let parameters = rust!(#event #(chosen: &mut #chosen,)* check: &mut _fsm::Check);
        method.taking(parameters).returning(rust!(_fsm::Result<#picks, _fsm::Reason>)).merged()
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
        rust!(#poisoned #children #finished #own _fsm::Err(check.reason))
    }

    fn ask(&self, state: StateId, stimulus: Stimulus) -> TokenStream {
        let (children, own) = (self.ask_children(state, stimulus), self.ask_own(state, stimulus));
        rust!(#children #own)
    }

    fn ask_children(&self, state: StateId, stimulus: Stimulus) -> TokenStream {
        let rules_in = |state| {
            let rules = (state..=self.chart.states[StateId(state)].last.0)
                .flat_map(|state| &self.chart.states[StateId(state)].rules);
            rules.copied().filter(move |&rule| self.answers(rule, stimulus))
        };
        let children = &self.chart.states[state].children;
        let has_joint = children.iter().flat_map(|child| rules_in(child.0)).any(|rule| self.is_joint(rule));
        // A joint rule ends its region's block, which must then be in the same method.
        let can_split = self.chart.is_parallel(state) || !has_joint || self.chart.region_of(state) == ROOT;
        let ask = |children: &[StateId]| self.ask_some(state, children, stimulus, has_joint);
        let asked = match split(children, |child| if can_split { rules_in(child.0).count() } else { 0 }).as_slice() {
            [] | [_] => ask(children),
            pieces => pieces.iter().map(|children| self.ask_apart(stimulus, || ask(children))).collect(),
        };
        if !has_joint || !self.chart.is_parallel(state) {
            return asked;
        }
        let answered = match self.chart.region_of(state) {
            ROOT => self.together(stimulus),
            region => self.leave_block(region),
        };
        rust!(let offers = chosen.offers(); { #asked } if chosen.offers() > offers { #answered })
    }

    /// Asks whichever of these children of `state` are active.
    fn ask_some(&self, state: StateId, children: &[StateId], stimulus: Stimulus, has_joint: bool) -> TokenStream {
        if self.chart.is_parallel(state) {
            let ask = |&region: &StateId| {
                let asked = self.ask(region, stimulus);
                if has_joint { self.labelled(region, asked) } else { asked }
            };
            return children.iter().map(ask).collect();
        }
        // `can` answers for the initial states before start-up.
        let pattern = |child| {
            let (pattern, unstarted) = (self.pattern(child), self.unstarted(self.slot_of(child)));
            if stimulus == Stimulus::Event && self.chart.is_initial(child) {
                rust!(#pattern | #unstarted)
            } else {
                pattern
            }
        };
        self.match_child(children, |child| self.ask(child, stimulus), pattern, &TokenStream::new())
    }

    /// Runs the code that `ask` gives in a method of its own.
    fn ask_apart(&self, stimulus: Stimulus, ask: impl FnOnce() -> TokenStream) -> TokenStream {
        let question = self.question(stimulus, &rust!(event));
        let call = self.call_piece("choose", Takes::Check, question, || {
            let asked = ask();
            let method = Method::new("Asks some of the states.", rust!(#asked _fsm::Err(_fsm::Reason::Unhandled)));
            self.asking(stimulus, method)
        });
        rust!(match #call { _fsm::Err(_fsm::Reason::Unhandled) => {} answer => return answer })
    }

    fn together(&self, stimulus: Stimulus) -> TokenStream {
        let (pick, defers) = (self.pick(stimulus, Pick::Together), self.defers_together(stimulus));
        let full = defers
            .map(|defers| rust!(if #defers && self.deferred.is_full() { return _fsm::Err(_fsm::Reason::QueueFull); }));
        rust!(#full return _fsm::Ok(#pick);)
    }

    /// One state's own rules, in order. Those that need no binding to decide share a `match`.
    fn ask_own(&self, state: StateId, stimulus: Stimulus) -> TokenStream {
        let (mut asked, mut arms) = (TokenStream::new(), TokenStream::new());
        // The `shadowed` check speaks for rustc here.
        let allow = only_if(self.chart.states[state].rules.len() > 1, || rust!(#[allow(unreachable_patterns)]));
        let close = |arms: TokenStream| only_if(!arms.is_empty(), || rust!(#allow match *event { #arms _ => {} }));
        for (id, rule) in self.chart.rules_of(state).filter(|&(id, _)| self.answers(id, stimulus)) {
            if rule.retries_guard() {
                asked.extend([close(std::mem::take(&mut arms)), self.ask_each_alternative(id)]);
                continue;
            }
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
                Stimulus::Event => Self::peek(&rust!(*event), &self.full_pattern(rule), None, &attempt),
                _ => attempt,
            });
        }
        asked.extend(close(arms));
        asked
    }

    /// As in a `match`, a false guard goes on to the pattern's next way to match.
    fn ask_each_alternative(&self, id: RuleId) -> TokenStream {
        let (rule, (transition, _)) = (&self.chart.rules[id], self.transitions(id));
        let guard = rule.guard.as_ref().map(|guard| self.guard(guard));
        let applies = if transition.is_internal { rust!(true) } else { self.applies(&transition, true) };
        let (lane, win) = (number(self.lane(id)), self.win(id, Stimulus::Event));
        let noted = self.is_joint(id).then(|| rust!(chosen.alternatives[#lane] = check.alternative;));
        let test = rust!(check.alternative_guard(#guard));
        let asked =
            Self::peek(&rust!(*event), &self.full_pattern(rule), Some(test), &rust!(if #applies { #noted #win }));
        rust!(check.alternative = _fsm::Alternative::FIRST; #asked)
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
        let (rule, pick) = (&self.chart.rules[id], self.pick(stimulus, Pick::Rule(id)));
        if self.is_joint(id) {
            let (domains, answered) = (self.claimed_domains(id), self.leave_block(self.chart.region_of(rule.source)));
            let lane = number(self.lane(id));
            return rust!(chosen.offer(#lane, #pick, #domains); #answered);
        }
        let full = only_if(matches!(rule.trigger, Trigger::Defer), || {
            rust!(if self.deferred.is_full() {
                return _fsm::Err(_fsm::Reason::QueueFull);
            })
        });
        rust!(#full return _fsm::Ok(#pick);)
    }

    /// `code` in a block that [`leave_block`](Self::leave_block) can end.
    fn labelled(&self, state: StateId, code: TokenStream) -> TokenStream {
        let label = self.label(state);
        only_if(!code.is_empty(), || rust!(#label: { #code }))
    }

    fn leave_block(&self, state: StateId) -> TokenStream {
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
