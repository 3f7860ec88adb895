//! How choosing tells firing which rule won, and how a large machine's rules are spread over several methods.
//!
//! rustc's time grows with the square of the size of an enum, a `match` or a function. So in a large machine the rules
//! are plain numbers, and no method holds many. An optimised build puts the pieces together again.

use proc_macro2::{Ident, TokenStream};

use super::Emitter;
use crate::emit::shared::{local, number};
use crate::model::{Rule, RuleId, Trigger};
use crate::plan::Sharing;

/// The most rules or states that one method holds, and the most that each of its pieces does if it would hold more.
pub const MOST_UNSPLIT: usize = 128;
const MOST_PER_PIECE: usize = 64;

/// What makes the machine pick a rule.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stimulus {
    Event,
    Always,
    Timer,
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
            Self::Timer => rule.timer().is_some(),
        }
    }

    /// The type of its picks.
    pub fn picks(self) -> Ident {
        local(match self {
            Self::Event => "_Rule",
            Self::Always => "_AlwaysRule",
            Self::Timer => "_TimerRule",
        })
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
        match stimulus {
            Stimulus::Event => self.plan.has_joint_events,
            Stimulus::Always => self.plan.has_joint_always,
            Stimulus::Timer => false,
        }
    }

    pub(super) fn is_large(&self) -> bool {
        self.chart.rules.len() - self.plan.table.as_ref().map_or(0, |table| table.rules.len()) > MOST_UNSPLIT
    }

    /// The value, and the pattern, of a pick.
    pub(super) fn pick(&self, stimulus: Stimulus, pick: Pick) -> TokenStream {
        let (picks, (name, index)) = (stimulus.picks(), self.pick_variant(pick));
        if self.is_large() { index } else { rust!(#picks::#name) }
    }

    /// A pattern for the picks of a run of rules, in a large machine.
    pub(super) fn range_of(rules: &[RuleId]) -> TokenStream {
        let (first, last) = (number(rules[0].0), number(rules[rules.len() - 1].0));
        rust!(#first..=#last)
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
        let picks = self.rules_for(stimulus).map(Pick::Rule).chain(self.has_joint(stimulus).then_some(Pick::Together));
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

/// Splits `items` into runs that each fit in one method, given how many rules or states each item holds.
pub fn split<T>(items: &[T], size: impl Fn(&T) -> usize) -> Vec<&[T]> {
    let sizes: Vec<usize> = items.iter().map(size).collect();
    if sizes.iter().sum::<usize>() <= MOST_UNSPLIT {
        return vec![items];
    }
    let (mut runs, mut start, mut held) = (Vec::new(), 0, 0);
    for (index, size) in sizes.into_iter().enumerate() {
        if held > 0 && held + size > MOST_PER_PIECE {
            runs.push(&items[start..index]);
            (start, held) = (index, 0);
        }
        held += size;
    }
    runs.push(&items[start..]);
    runs
}
