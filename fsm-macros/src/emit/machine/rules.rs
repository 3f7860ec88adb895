//! How choosing tells firing which rule won, and how a large machine's rules are spread over several methods.
//!
//! rustc's time grows with the square of the size of an enum, a `match` or a function. So in a large machine the rules
//! are plain numbers, and no method holds many. An optimised build puts the pieces together again.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use crate::emit::shared::{local, number};
use crate::model::{Rule, RuleId, Trigger};
use crate::plan::Sharing;

/// The most rules that one method holds, in a machine with more.
const RULES_PER_METHOD: usize = 64;

/// What the active states are asked about, innermost first and in every region.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stimulus {
    Event,
    Always,
}

/// What choosing can come to.
#[derive(Clone, Copy)]
pub enum Pick {
    Rule(RuleId),
    /// Several rules, from different regions.
    Together,
}

impl Stimulus {
    fn is_answered_by(self, rule: &Rule) -> bool {
        match self {
            Self::Event => rule.takes_events(),
            Self::Always => matches!(rule.trigger, Trigger::Always),
        }
    }

    /// The type of its picks.
    pub fn picks(self) -> Ident {
        local(if self == Self::Event { "_Rule" } else { "_AlwaysRule" })
    }
}

impl Emitter<'_, '_> {
    /// Whether a rule answers the stimulus, other than through the table.
    pub(super) fn answers(&self, rule: RuleId, stimulus: Stimulus) -> bool {
        stimulus.is_answered_by(&self.chart.rules[rule]) && !self.is_tabled(rule)
    }

    pub(super) fn rules_for(&self, stimulus: Stimulus) -> impl Iterator<Item = RuleId> + Clone {
        self.chart.rules.ids().filter(move |&rule| self.answers(rule, stimulus))
    }

    pub(super) fn is_joint(&self, rule: RuleId) -> bool {
        self.plan.sharing[rule] != Sharing::Alone
    }

    pub(super) fn has_joint(&self, stimulus: Stimulus) -> bool {
        if stimulus == Stimulus::Event { self.plan.has_joint_events } else { self.plan.has_joint_always }
    }

    pub(super) fn is_large(&self) -> bool {
        self.chart.rules.len() - self.plan.table.as_ref().map_or(0, |table| table.rules.len()) > 2 * RULES_PER_METHOD
    }

    /// Splits `items` into runs that each fit in one method, given how many rules each item holds.
    pub(super) fn split<'i, T>(&self, items: &'i [T], rules: impl Fn(&T) -> usize) -> Vec<&'i [T]> {
        if !self.is_large() {
            return vec![items];
        }
        let (mut runs, mut start, mut held) = (Vec::new(), 0, 0);
        for (index, item) in items.iter().enumerate() {
            let more = rules(item);
            if held > 0 && held + more > RULES_PER_METHOD {
                runs.push(&items[start..index]);
                (start, held) = (index, 0);
            }
            held += more;
        }
        runs.push(&items[start..]);
        runs
    }

    /// The value, and the pattern, of a pick.
    pub(super) fn pick(&self, stimulus: Stimulus, pick: Pick) -> TokenStream {
        let (picks, (name, index)) = (stimulus.picks(), self.pick_variant(pick));
        if self.is_large() { index } else { rust!(#picks::#name) }
    }

    fn pick_variant(&self, pick: Pick) -> (Ident, TokenStream) {
        let (name, index) = match pick {
            Pick::Rule(rule) => (self.names.rules[rule].clone(), rule.0),
            Pick::Together => (local("Together"), self.chart.rules.len()),
        };
        let index = number(index);
        (name, rust!(#index))
    }

    pub(super) fn declare_picks(&self, stimulus: Stimulus) {
        let name = stimulus.picks();
        if self.is_large() {
            return self.methods.add_item(rust!(#[doc = " A rule's number in the chart."] type #name = _fsm::u32;));
        }
        self.declare_rules(
            &name,
            self.rules_for(stimulus).map(Pick::Rule).chain(self.has_joint(stimulus).then_some(Pick::Together)),
        );
    }

    pub(super) fn declare_rules(&self, name: &Ident, picks: impl Iterator<Item = Pick>) {
        let (names, indices): (Vec<_>, Vec<_>) = picks.map(|pick| self.pick_variant(pick)).unzip();
        self.methods.add_item(rust! {
            /// Rules, numbered as in the chart.
            #[derive(_fsm::Clone, _fsm::Copy)]
            enum #name { #(#names = #indices,)* }
        });
    }

    /// The type of `chosen`, which holds the rules of a joint step, if there can be one.
    pub(super) fn chosen_type(&self, stimulus: Stimulus) -> Option<TokenStream> {
        let (picks, width) = (stimulus.picks(), number(self.plan.storage.width));
        self.has_joint(stimulus).then(|| rust!(_fsm::Chosen<#picks, #width>))
    }
}
