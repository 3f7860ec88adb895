//! The checks against the reference interpreter's exhaustive search. `FSM_CHARTS=5000` tries more charts.

use std::collections::BTreeSet;

use fastrand::Rng;
use fsm_reference::chart::{Delay, Kind, Manner, Pattern, ROOT, RuleId, StateId, Trigger, name};
use fsm_reference::{Chart, Configuration, Exploration, Features, Form, Raising, Script, explore};

use super::{findings, findings_within, inspect};
use crate::check::Checker;
use crate::limits;

const ONLY_GRAPH: &str = "allow(shadowed, unused)";
pub const NO_LINTS: &str = "allow(unreachable, dead_end, shadowed, unused)";

/// The manners of raising that both sides follow exactly.
const EXACT: Raising =
    Raising { most: 1, manners: &[Manner::Plain, Manner::If, Manner::If], returns: false, ..Raising::ANY };

pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("FSM_CHARTS").map_or(150, |count| count.parse().unwrap())
}

/// A small chart with some rules taken out, so that faults are common.
pub fn sparse(seed: u64, features: Features) -> Chart {
    let mut rng = Rng::with_seed(seed);
    let mut chart = Chart::with_features(seed, Features { states: rng.usize(3..=9), ..features });
    let kept = rng.u32(35..100);
    chart.states.iter_mut().for_each(|state| state.rules.retain(|_| rng.u32(..100) < kept));
    chart.options.listener_vetoes = false;
    chart
}

fn comparable(seed: u64, features: Features) -> Chart {
    searchable(seed, Features { raises: features.raises.and(Some(EXACT)), ..features })
}

/// Leaves out what only one side follows: lengths of timers, queued payloads, that payloads are below three, and when
/// a `blend` hook stands in for `update`.
pub fn searchable(seed: u64, features: Features) -> Chart {
    let payloads = features.payloads && features.raises.is_none() && !features.defers;
    let mut chart = sparse(seed, Features { payloads, ..features });
    // A long queue has too many contents to search.
    chart.options.queue = chart.options.queue.min(3);
    for state in &mut chart.states {
        state.blend = state.blend.as_ref().and(state.update.clone());
    }
    for rule in chart.states.iter_mut().flat_map(|state| &mut state.rules) {
        match &mut rule.trigger {
            Trigger::After(delay) | Trigger::Every(delay) => *delay = Delay::Expression,
            Trigger::On(Pattern::Exactly(event)) => event.payload = event.payload.map(|number| number % 2),
            _ => {}
        }
    }
    chart
}

/// Runs `test` on each chart that the reference can search. It says whether the chart has the fault in question.
fn compare(make: impl Fn(u64) -> Chart, mut test: impl FnMut(&Chart, &Exploration) -> bool) {
    let mut counts = [0; 2];
    for chart in seeds().map(make) {
        // The macro refuses some charts in which a plain `raise!` overflows the queue, but not all.
        if let Some(truth) = explore(&chart, 400).filter(|truth| !truth.has_plain_overflow()) {
            counts[usize::from(test(&chart, &truth))] += 1;
        }
    }
    println!("{} charts without the fault, {} with it", counts[0], counts[1]);
    assert!(counts.iter().all(|&count| count >= 10), "too few charts of one kind: {counts:?}");
}

fn any_chart(seed: u64) -> Chart {
    comparable(seed, Features::random(seed))
}

fn without_goto(seed: u64) -> Chart {
    comparable(seed, Features { goto_option: false, ..Features::random(seed) })
}

/// One level of states, and no rules but those for events.
fn flat_chart(seed: u64) -> Chart {
    comparable(seed, Features { guards: true, in_guards: true, payloads: true, finals: true, ..Features::default() })
}

/// The states of the messages that begin with a name and then `problem`.
fn reported(messages: &[String], problem: &str) -> BTreeSet<StateId> {
    let state = |message: &String| {
        let (number, rest) = message.strip_prefix("`S")?.split_once("` ")?;
        rest.starts_with(problem).then(|| number.parse().unwrap())
    };
    messages.iter().filter_map(state).collect()
}

/// The outermost states that are never entered.
fn unreachable(chart: &Chart, truth: &Exploration) -> BTreeSet<StateId> {
    let reachable = truth.reachable();
    let children = reachable.iter().flat_map(|&state| &chart.states[state].children);
    children.copied().filter(|child| !reachable.contains(child)).collect()
}

/// A state that every configuration holds is not a dead end.
fn dead_ends(chart: &Chart, truth: &Exploration) -> BTreeSet<StateId> {
    let is_choice = |outer: StateId| chart.states[outer].kind == Kind::Plain && chart.states[outer].children.len() > 1;
    let is_stuck = |&state: &StateId| {
        chart.is_leaf(state) && !chart.is_final(state) && !truth.can_leave(state) && chart.lineage(state).any(is_choice)
    };
    truth.reachable().into_iter().filter(is_stuck).collect()
}

fn graph_findings(source: &str, budget: usize) -> [BTreeSet<StateId>; 2] {
    let messages = findings_within(source, budget);
    ["is never entered", "can never be left"].map(|problem| reported(&messages, problem))
}

fn finds_exactly_the_graph_faults(chart: &Chart, truth: &Exploration, budget: usize) -> bool {
    let source = chart.declaration_with(Form::Plain, ONLY_GRAPH, "");
    let expected = [unreachable(chart, truth), dead_ends(chart, truth)];
    assert_eq!(graph_findings(&source, budget), expected, "{source}");
    expected.iter().any(|states| !states.is_empty())
}

fn shadowed(chart: &Chart) -> BTreeSet<RuleId> {
    let (is_dead, _) = inspect(&chart.declaration(Form::Plain), |program, diagnostics| {
        Checker::new(program, diagnostics).check_shadowed()
    });
    let rules = (0..chart.states.len()).flat_map(|state| chart.rules_of(state));
    rules.zip(is_dead.iter()).filter(|&(_, &is_dead)| is_dead).map(|((id, _), _)| id).collect()
}

/// The message of an assert that fails.
fn failure(chart: &Chart, claim: &str) -> Option<String> {
    let source = chart.declaration_with(Form::Plain, NO_LINTS, &format!("assert {claim};"));
    let mut messages = findings(&source);
    assert!(messages.iter().all(|message| message.starts_with("this assert fails")), "{messages:?}\n{source}");
    messages.pop()
}

#[test]
fn a_complete_search_finds_exactly_the_unreachable_states_and_dead_ends() {
    compare(without_goto, |chart, truth| finds_exactly_the_graph_faults(chart, truth, limits::ASSERT_SEARCH));
}

#[test]
fn with_rules_only_in_its_leaves_a_flat_machine_needs_no_search() {
    let leaves_only = |seed| {
        let mut chart = flat_chart(seed);
        chart.states[ROOT].rules.clear();
        chart
    };
    compare(leaves_only, |chart, truth| finds_exactly_the_graph_faults(chart, truth, 0));
}

#[test]
fn without_a_search_no_state_is_wrongly_reported() {
    compare(any_chart, |chart, truth| {
        let source = chart.declaration_with(Form::Plain, ONLY_GRAPH, "");
        let [unreachable, dead_ends] = graph_findings(&source, 0);
        assert!(unreachable.is_disjoint(&truth.reachable()), "{unreachable:?}\n{source}");
        assert!(!dead_ends.iter().any(|&state| truth.can_leave(state)), "{dead_ends:?}\n{source}");
        !unreachable.is_empty() || !dead_ends.is_empty()
    });
}

#[test]
fn a_shadowed_rule_never_fires() {
    compare(any_chart, |chart, truth| {
        let shadowed = shadowed(chart);
        assert!(shadowed.is_disjoint(truth.fired()), "{shadowed:?}\n{}", chart.declaration(Form::Plain));
        !shadowed.is_empty()
    });
}

#[test]
fn in_a_flat_machine_every_rule_of_a_reachable_leaf_that_never_fires_is_shadowed() {
    compare(flat_chart, |chart, truth| {
        let rules =
            truth.reachable().into_iter().filter(|&state| state != ROOT).flat_map(|state| chart.rules_of(state));
        let dead: BTreeSet<RuleId> = rules.map(|(id, _)| id).filter(|id| !truth.fired().contains(id)).collect();
        assert!(dead.is_subset(&shadowed(chart)), "{dead:?}\n{}", chart.declaration(Form::Plain));
        !dead.is_empty()
    });
}

#[test]
fn a_machine_is_refused_as_endless_exactly_if_a_call_can_be_trapped() {
    let unguarded = |seed| {
        let mut chart = comparable(seed, Features { always: true, finals: true, ..Features::random(seed) });
        let mut rng = Rng::with_seed(!seed);
        let rules = chart.states.iter_mut().flat_map(|state| &mut state.rules);
        rules.for_each(|rule| rule.guard = rule.guard.take().filter(|_| rng.u32(..100) < 25));
        chart
    };
    compare(unguarded, |chart, truth| {
        let source = chart.declaration(Form::Plain);
        let messages = findings_within(&source, limits::ASSERT_SEARCH);
        assert_eq!(!messages.is_empty(), truth.can_be_trapped(), "{messages:?}\n{source}");
        // Without the search, a cycle may be reported in states that are only reachable by the look of it.
        let is_all_reachable = unreachable(chart, truth).is_empty();
        let messages = findings_within(&source, 0);
        assert!(messages.is_empty() || truth.can_be_trapped() || !is_all_reachable, "{messages:?}\n{source}");
        truth.can_be_trapped()
    });
}

#[test]
fn assert_never_fails_exactly_if_a_configuration_satisfies_it() {
    let mut rng = Rng::with_seed(1);
    compare(any_chart, |chart, truth| {
        let [one, other] = [(); 2].map(|()| rng.usize(1..chart.states.len()));
        let wanted = rng.bool();
        let claim = format!("never in({}) && {}in({})", name(one), if wanted { "" } else { "!" }, name(other));
        let holds = |active: &Configuration| active.contains(&one) && active.contains(&other) == wanted;
        let can_hold = truth.passing_configurations().iter().any(holds);
        assert_eq!(failure(chart, &claim).is_some(), can_hold, "{claim}\n{}", chart.declaration(Form::Plain));
        can_hold
    });
}

#[test]
fn assert_can_reach_fails_exactly_if_the_state_can_be_lost() {
    let mut rng = Rng::with_seed(2);
    compare(any_chart, |chart, truth| {
        let state = rng.usize(1..chart.states.len());
        let failure = failure(chart, &format!("can_reach {}", name(state)));
        assert_eq!(failure.is_none(), truth.can_reach(state), "S{state}\n{}", chart.declaration(Form::Plain));
        failure.is_some()
    });
}

#[test]
fn the_steps_to_a_violation_are_the_fewest() {
    let features = Features { nesting: true, regions: true, history: true, in_guards: true, ..Features::default() };
    compare(
        |seed| comparable(seed, features),
        |chart, truth| {
            let calls_to = |state| truth.fewest_calls(|active| active.contains(&state));
            let farthest = chart.leaves().into_iter().max_by_key(|&leaf| calls_to(leaf)).unwrap();
            let message = failure(chart, &format!("never in({})", name(farthest))).unwrap();
            // The first line is the claim, and the second is start-up.
            assert_eq!(Some(message.lines().count() - 2), calls_to(farthest), "{message}");
            calls_to(farthest) > Some(1)
        },
    );
}

#[test]
fn with_real_timers_and_payloads_no_state_that_a_run_enters_is_unreachable() {
    let mut refused = 0;
    for seed in seeds() {
        let mut chart = sparse(seed, Features { timers: true, ..Features::random(seed) });
        chart.options.listener = true;
        let source = chart.declaration_with(Form::Plain, ONLY_GRAPH, "");
        let reports = Script::random(&chart, seed, 60).expected(&chart);
        for state in reported(&findings(&source), "is never entered") {
            let entry = format!("on_enter {}", name(state));
            assert!(!reports.iter().any(|report| report.trace.contains(&entry)), "{entry}\n{source}");
            refused += 1;
        }
    }
    assert!(refused >= 10);
}

#[test]
fn a_valid_chart_of_any_size_has_no_error_that_cannot_be_allowed() {
    for seed in seeds() {
        let source = Chart::random(seed).declaration(Form::Plain);
        assert_eq!(findings(&source), [""; 0], "{source}");
    }
}
