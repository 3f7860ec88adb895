//! Finds the rules that can fire in one microstep with a rule of another region. All others fire alone, and faster.

use std::collections::BTreeMap;

use super::Stimulus;
use crate::model::{Chart, List, Rule, RuleId, StateId, Trigger};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sharing {
    Alone,
    /// It can fire with others, but none of them binds the payload.
    Step,
    /// It can fire with another that binds the payload, so neither may move it.
    Payload,
}

pub(super) fn sharing(chart: &Chart) -> List<RuleId, Sharing> {
    let takers = Takers::new(chart, |_| true);
    let binders = Takers::new(chart, |rule| !rule.bindings().is_empty());
    chart.rules.map(|_, rule| match (takers.has_rival(rule), binders.has_rival(rule)) {
        (false, _) => Sharing::Alone,
        (true, false) => Sharing::Step,
        (true, true) => Sharing::Payload,
    })
}

struct Takers<'c, 'a> {
    chart: &'c Chart<'a>,
    /// For each parallel state, the first and last of its regions with a rule for a stimulus.
    regions: BTreeMap<(StateId, Stimulus), (StateId, StateId)>,
}

impl<'c, 'a> Takers<'c, 'a> {
    fn new(chart: &'c Chart<'a>, counts: impl Fn(&Rule) -> bool) -> Self {
        let mut regions = BTreeMap::new();
        for (key, region) in chart.rules.iter().filter(|rule| counts(rule)).flat_map(|rule| places(chart, rule)) {
            regions.entry(key).or_insert((region, region)).1 = region;
        }
        Self { chart, regions }
    }

    fn has_rival(&self, rule: &Rule) -> bool {
        places(self.chart, rule).any(|(key, own)| self.regions.get(&key).is_some_and(|&ends| ends != (own, own)))
    }
}

/// Each region around a rule, with its parallel state and each stimulus that the rule answers.
fn places<'r>(chart: &'r Chart, rule: &'r Rule) -> impl Iterator<Item = ((StateId, Stimulus), StateId)> {
    let regions = chart.lineage(rule.source).filter(|&state| chart.is_region(state));
    regions.filter_map(|region| Some((chart.states[region].parent?, region))).flat_map(move |(parallel, region)| {
        let stimuli: Vec<Stimulus> = match rule.trigger {
            Trigger::Always => vec![Stimulus::Always],
            _ if rule.events.contains(&None) => chart.events.ids().map(Some).map(Stimulus::Event).collect(),
            _ => rule.events.iter().copied().map(Stimulus::Event).collect(),
        };
        stimuli.into_iter().map(move |stimulus| ((parallel, stimulus), region))
    })
}
