//! Picks the rule for an event, or an `always` rule. It runs guards and the validator, and changes nothing.

use proc_macro2::{Ident, TokenStream};
use syn::Lifetime;

use super::events::peek;
use super::method::{Method, Pieces, Takes};
use super::{Emitter, only_if};
use crate::emit::shared::number;
use crate::lower::Stimulus;
use crate::model::{ROOT, Rule, RuleId, StateId, Trigger};
use crate::plan::{Helper, split};

impl Emitter<'_> {
    /// A statement that declares the `step` that choosing needs, if it does, and then the expression that chooses.
    pub(super) fn choice(&self, stimulus: Stimulus, event: &TokenStream) -> [TokenStream; 2] {
        let step = only_if(self.plan.has_microsteps(stimulus), || rust!(let step = &mut _fsm::Microstep::new();));
        [step, self.invoke(Helper::Choose(stimulus), self.question(stimulus, event))]
    }

    /// The arguments of a method that chooses.
    fn question(&self, stimulus: Stimulus, event: &TokenStream) -> TokenStream {
        let event = only_if(stimulus != Stimulus::Always, || rust!(#event,));
        let step = only_if(self.plan.has_microsteps(stimulus), || rust!(step));
        rust!(#event #step)
    }

    pub(super) fn can(&self) -> Method {
        let tabled = self.plan.table.iter().map(|_| self.table_applies());
        let [step, chosen] = match self.plan.chooses_for_events() {
            true => self.choice(Stimulus::ANY_EVENT, &rust!(event)),
            false => [rust!(), rust!(_fsm::None::<_fsm::u32>)],
        };
        let event = self.event_type();
        Method::new("Whether a rule would take `event`.", rust!(#step #(#tabled ||)* #chosen.is_some()))
            .taking(rust!(event: &#event))
            .returning(rust!(_fsm::bool))
    }

    pub(super) fn choose(&self, stimulus: Stimulus, pieces: &mut Pieces) -> Method {
        let is_event = stimulus != Stimulus::Always;
        let poisoned = only_if(is_event && self.program.can_poison, || {
            rust!(if self.poisoned {
                return _fsm::None;
            })
        });
        let children = self.ask_children(ROOT, stimulus, pieces);
        let own = self.ask_own(ROOT, stimulus);
        // Only the machine's own body is still asked once it has finished.
        let finished = only_if(is_event && !own.is_empty(), || {
            rust!(if self.is_done() {
                return _fsm::None;
            })
        });
        let about = match is_event {
            true => "The rule that takes `event`, by its number in the chart.",
            false => "The `always` rule that holds, by its number in the chart.",
        };
        self.choosing(stimulus, about, &rust!(#poisoned #children #finished #own))
    }

    fn choosing(&self, stimulus: Stimulus, about: &str, asked: &TokenStream) -> Method {
        let event = self.event_type();
        let event = only_if(stimulus != Stimulus::Always, || rust!(event: &#event,));
        let step = self.plan.has_microsteps(stimulus).then(|| self.microstep_type()).into_iter();
        Method::new(about, rust!(#asked _fsm::None))
            .taking(rust!(#event #(step: &mut #step)*))
            .returning(rust!(_fsm::Option<_fsm::u32>))
            .merged()
    }

    fn ask_children(&self, state: StateId, stimulus: Stimulus, pieces: &mut Pieces) -> TokenStream {
        let children = &self.chart.states[state].children;
        let is_parallel = self.chart.is_parallel(state);
        let region = self.chart.region_of(state);
        let mut rules = children.iter().flat_map(|&child| self.plan.asked_within(child, stimulus));
        let has_shared = self.plan.storage.width > 1 && rules.any(|rule| self.plan.shares_step(rule));
        // A rule of a microstep ends its region's block, which must then be in the same method.
        let can_split = is_parallel || !has_shared || region == ROOT;
        let size = |&child: &StateId| if can_split { self.plan.asked_within(child, stimulus).count() } else { 0 };
        let asked = match split(children, size).as_slice() {
            [[]] => TokenStream::new(),
            [all] => self.ask_some(all, stimulus, has_shared, pieces),
            runs => runs.iter().map(|run| self.ask_apart(run, stimulus, has_shared, pieces)).collect(),
        };
        if !has_shared || !is_parallel {
            return asked;
        }
        let answered = if region == ROOT { self.choose_microstep(stimulus) } else { self.leave_region(region) };
        rust!(let offers = step.offers(); { #asked } if step.offers() > offers { #answered })
    }

    /// Asks whichever of these siblings are active.
    fn ask_some(&self, siblings: &[StateId], stimulus: Stimulus, has_shared: bool, pieces: &mut Pieces) -> TokenStream {
        let are_regions = self.chart.is_region(siblings[0]);
        let mut all = TokenStream::new();
        for &state in siblings {
            let asked =
                TokenStream::from_iter([self.ask_children(state, stimulus, pieces), self.ask_own(state, stimulus)]);
            all.extend(if asked.is_empty() || are_regions && !has_shared {
                asked
            } else if are_regions {
                let label = self.label(state);
                rust!(#label: { #asked })
            } else if stimulus != Stimulus::Always && self.chart.is_initial(state) {
                // Before start-up, `can` answers for the initial states.
                let patterns = [self.pattern(state), self.unstarted(self.slot_of(state))];
                rust!(#(#patterns)|* => { #asked })
            } else {
                self.arm(state, asked)
            });
        }
        if are_regions { all } else { self.match_child(siblings[0], &all, TokenStream::new()) }
    }

    fn ask_apart(
        &self,
        siblings: &[StateId],
        stimulus: Stimulus,
        has_shared: bool,
        pieces: &mut Pieces,
    ) -> TokenStream {
        let method =
            self.choosing(stimulus, "Asks some of the states.", &self.ask_some(siblings, stimulus, has_shared, pieces));
        let chosen = self.piece("choose", Takes::Question, &self.question(stimulus, &rust!(event)), method, pieces);
        let is_full = only_if(stimulus != Stimulus::Always && self.program.defers, || {
            rust!(if call.notes().reason == _fsm::Reason::QueueFull {
                return _fsm::None;
            })
        });
        rust!(if let _fsm::Some(rule) = #chosen { return _fsm::Some(rule); } #is_full)
    }

    fn choose_microstep(&self, stimulus: Stimulus) -> TokenStream {
        let defers = self.microstep_defers(stimulus).map(|defers| refuse_if_full(&rust!(#defers &&)));
        let microstep = self.microstep_number();
        rust!(#defers return _fsm::Some(#microstep);)
    }

    /// One state's own rules, in order. Those that need no binding to decide share a `match`.
    fn ask_own(&self, state: StateId, stimulus: Stimulus) -> TokenStream {
        let mut asked = TokenStream::new();
        let mut arms = TokenStream::new();
        // The `shadowed` check speaks for rustc here.
        let allow = only_if(self.chart.states[state].rules.len() > 1, || rust!(#[allow(unreachable_patterns)]));
        let close = |arms: TokenStream| only_if(!arms.is_empty(), || rust!(#allow match *event { #arms _ => {} }));
        for id in self.plan.asked(state, stimulus) {
            let rule = &self.chart.rules[id];
            let bare =
                self.bare_pattern(rule).filter(|_| !rule.retries_guard() && guard_bindings(rule).next().is_none());
            if let Some(pattern) = bare {
                let condition = self.condition(id).into_iter();
                let win = self.win(id);
                arms.extend(rust!(#pattern #(if #condition)* => { #win }));
            } else {
                asked.extend([close(std::mem::take(&mut arms)), self.ask_with_bindings(id)]);
            }
        }
        asked.extend(close(arms));
        asked
    }

    fn ask_with_bindings(&self, id: RuleId) -> TokenStream {
        let rule = &self.chart.rules[id];
        let win = self.win(id);
        if !rule.retries_guard() {
            let condition = self.condition(id).unwrap_or_else(|| rust!(true));
            let asked = rust!(if #condition { #win });
            return if rule.takes_events() {
                peek(&rust!(*event), self.full_pattern(rule), None, &asked)
            } else {
                asked
            };
        }
        // As in a `match`, a false guard goes on to the pattern's next way to match.
        let guard = rule.guard.as_ref().map(|guard| self.guard(guard));
        let applies = self.applies(&self.program.rules[id].success).unwrap_or_else(|| rust!(true));
        let lane = number(self.plan.lane(id));
        let noted = only_if(self.plan.shares_step(id), || rust!(step.alternatives[#lane] = call.notes().alternative;));
        let test = rust!((#guard || call.alternative_failed()));
        let asked = peek(&rust!(*event), self.full_pattern(rule), Some(test), &rust!(if #applies { #noted #win }));
        rust!(call.notes().alternative = _fsm::Alternative::FIRST; #asked)
    }

    fn condition(&self, id: RuleId) -> Option<TokenStream> {
        let guard = self.chart.rules[id].guard.as_ref().map(|guard| self.guard(guard));
        let guard = guard.map(|guard| rust!((#guard || call.guard_failed())));
        let applies = self.applies(&self.program.rules[id].success);
        guard.into_iter().chain(applies).reduce(|guard, applies| rust!(#guard && #applies))
    }

    fn win(&self, id: RuleId) -> TokenStream {
        let rule = &self.chart.rules[id];
        let index = number(id.0);
        if self.plan.shares_step(id) {
            let lane = number(self.plan.lane(id));
            let domains = self.claimed_domains(id);
            let answered = self.leave_region(self.chart.region_of(rule.source));
            return rust!(step.offer(#lane, #index, #domains); #answered);
        }
        let full = only_if(matches!(rule.trigger, Trigger::Defer), || refuse_if_full(&TokenStream::new()));
        rust!(#full return _fsm::Some(#index))
    }

    fn leave_region(&self, region: StateId) -> TokenStream {
        let label = self.label(region);
        rust!(break #label;)
    }

    /// The label of a block that holds the rules of `state`.
    pub(super) fn label(&self, state: StateId) -> Lifetime {
        Lifetime::new(&format!("'in_{}", self.names.states[state].snake), proc_macro2::Span::mixed_site())
    }
}

/// `and` is the start of the condition.
fn refuse_if_full(and: &TokenStream) -> TokenStream {
    rust!(if #and self.deferred.is_full() { call.refuse(_fsm::Reason::QueueFull); return _fsm::None; })
}

/// The bindings of a rule's pattern that its guard mentions.
pub fn guard_bindings<'r>(rule: &'r Rule) -> impl Iterator<Item = &'r Ident> {
    rule.bindings().iter().filter(|binding| {
        let name = crate::syntax::name_of(binding);
        let tests = rule.guard.iter().flat_map(|guard| guard.atoms());
        tests.filter_map(|test| test.code()).any(|code| code.fragment.mentions(&name))
    })
}
