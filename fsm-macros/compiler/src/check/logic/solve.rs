//! Whether some propositions can hold together.

use std::collections::BTreeMap;

use super::{Demand, Term, evaluate};
use crate::check::choices::Choices;
use crate::model::{Chart, ROOT, StateId};

/// How many assignments are tried before giving up.
const TRIALS: usize = 512;

/// Whether the demands can all be met while `active` is, given what is `known` of their terms.
///
/// It is `false` only if that is proved.
pub fn is_possible(
    chart: &Chart,
    demands: &[Demand],
    active: StateId,
    mut known: impl FnMut(Term) -> Option<bool>,
) -> bool {
    let mut choices = Choices::default();
    for _ in 0..TRIALS {
        let mut assumed = BTreeMap::new();
        let mut values = BTreeMap::new();
        let mut value = |term, wanted: bool| {
            let mut assume = || *assumed.entry(term).or_insert_with(|| wanted != choices.flip());
            match (known(term), term) {
                (Some(known), _) => known,
                (None, Term::Is { place, value }) => {
                    if !values.contains_key(&place) && assume() {
                        values.insert(place, value);
                    }
                    values.get(&place) == Some(&value)
                }
                (None, _) => assume(),
            }
        };
        if demands.iter().all(|&(proposition, wanted)| evaluate(proposition, wanted, &mut value) == wanted) {
            let states = assumed.into_iter().filter_map(|(term, value)| match term {
                Term::In(state) => Some((state, value)),
                _ => None,
            });
            let mut states: Vec<_> = states.collect();
            if states.is_empty() {
                return true;
            }
            states.insert(states.partition_point(|&(state, _)| state < active), (active, true));
            if can_be_active(chart, ROOT, &states) {
                return true;
            }
        }
        if !choices.next_run() {
            return false;
        }
    }
    true
}

/// Whether `state` can be active with each of `assumed`, which are within it and in order, active or not as given.
fn can_be_active(chart: &Chart, state: StateId, assumed: &[(StateId, bool)]) -> bool {
    let (own, below) = assumed.split_at(assumed.partition_point(|&(other, _)| other == state));
    if own.iter().any(|&(_, is_active)| !is_active) {
        return false;
    }
    let child = |&(inner, _): &(StateId, bool)| chart.child_toward(state, inner);
    let branches: Vec<_> = below.chunk_by(|one, other| child(one) == child(other)).collect();
    let fits = |branch: &&[_]| child(&branch[0]).is_some_and(|child| can_be_active(chart, child, branch));
    if chart.is_parallel(state) || chart.is_leaf(state) {
        return branches.iter().all(fits);
    }
    let mut needed = branches.iter().filter(|branch| branch.iter().any(|&(_, is_active)| is_active));
    match (needed.next(), needed.next()) {
        (Some(only), None) => fits(only),
        (Some(_), Some(_)) => false,
        (None, _) => branches.len() < chart.states[state].children.len() || branches.iter().any(fits),
    }
}
