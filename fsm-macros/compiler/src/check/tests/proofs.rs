//! No assert is accepted that the reference can refute. `FSM_CHARTS=5000` tries more charts.

use std::collections::BTreeSet;

use fastrand::Rng;
use fsm_reference::chart::{
    Effect, Event, Guard, Manner, Pattern, Payload, ROOT, Rule, RuleId, State, StateId, Statement, Target, Trigger,
    Way, name,
};
use fsm_reference::{Chart, Configuration, Features, Form, Raising, Script, explore};

use super::findings_within;
use super::random::{NO_LINTS, searchable, seeds, sparse};

/// Far below the macro's own, since an assert that is not decided spends all of it.
const BUDGET: usize = 10_000;
const SCRIPTS_PER_CHART: u64 = 2;
const CALLS_PER_SCRIPT: usize = 30;
/// Fewer than the errors that one declaration shows.
const MOST_CLAIMS: usize = 80;
/// The parallel state of a framed chart.
const FRAME: StateId = 1;
/// A counter tells apart the numbers of events up to this.
const MOST_COUNTED: usize = 3;

/// Much raising. Most charts keep to a few manners, since one loop nearby would excuse any number of events.
fn features(seed: u64) -> Features {
    let mut rng = Rng::with_seed(seed.rotate_left(32));
    let any = Raising { percent: 50, is_unguarded: rng.u32(..100) < 75, ..Raising::ANY };
    let plain = Raising { most: 1, manners: &[Manner::Plain], returns: false, ..any };
    let features = Features {
        effects: 15,
        fields: true,
        // With it, every state would be reachable whatever is raised.
        goto_option: false,
        dense: false,
        bare: 0,
        ..Features::random(seed)
    };
    // A rule that may be passed over would excuse a missing event.
    let decided = Features { guards: false, vetoes: false, tries: false, ..features };
    let macros = Raising { manners: &[Manner::Macro(0), Manner::Macro(2)], ..plain };
    let values = Raising { percent: 100, ..plain };
    let arguments = Raising { percent: 80, calls: 100, returns: true, ..plain };
    match seed % 6 {
        0 => Features { raises: Some(Raising { percent: 25, ..any }), ..features },
        1 => Features { raises: Some(macros), ..features },
        2 | 3 => Features { raises: Some(arguments), ..decided },
        _ => Features { raises: Some(values), effects: 0, reverts: true, history: true, ..decided },
    }
}

/// A chart, once for each of its rules that are hard to count, with a region that counts what that rule raises.
///
/// Any event can also be sent, so a miscounted `raise!` seldom changes which states can be reached. With a counter it
/// does.
fn counted(seed: u64) -> Vec<Chart> {
    let mut chart = sparse(seed, Features { framed: true, revert_option: false, ..features(seed) });
    chart.options.queue = MOST_COUNTED + 1;
    let entered: Configuration = passing_configurations(seed, &chart).into_iter().flatten().collect();
    let rules = entered.range(FRAME + 1..).flat_map(|&state| chart.rules_of(state));
    let raisers = rules.filter(|(_, rule)| is_hard_to_count(&chart, rule));
    raisers.map(|(id, _)| with_counter(chart.clone(), id)).collect()
}

fn passing_configurations(seed: u64, chart: &Chart) -> BTreeSet<Configuration> {
    let scripts = (0..SCRIPTS_PER_CHART).map(|number| Script::random(chart, seed << 8 | number, CALLS_PER_SCRIPT));
    scripts.flat_map(|script| script.passing_configurations(chart)).collect()
}

/// Whether the rule answers an event, and has a `raise!` that need not run exactly once when it does.
fn is_hard_to_count(chart: &Chart, rule: &Rule) -> bool {
    let varies = |statement: &Statement| !matches!(statement, Statement::Raise(_, Manner::Plain));
    let in_actions = rule.actions.iter().any(|action| match action {
        Effect::Block { statements, .. } => statements.iter().any(varies),
        Effect::Call { action, argument } => argument.iter().chain(&chart.actions[*action]).any(varies),
        Effect::Tally => false,
    });
    let in_target = match &rule.target {
        Some(Target::Plain(way)) => way.supplied.iter().flat_map(|value| &value.statements).any(varies),
        Some(Target::Revert { or_else } | Target::History { or_else, .. }) => {
            or_else.iter().flat_map(|way| &way.supplied).any(|value| !value.statements.is_empty())
        }
        None => false,
    };
    matches!(rule.trigger, Trigger::On(_)) && (in_actions || in_target || rule.attempt.is_some())
}

/// The region moves when `watched` may fire, and raises an event of its own. Until that comes round it counts the
/// others, and then it passes through a state that stands for the total. So it is idle between calls, and no `send` can
/// add to the count.
fn with_counter(mut chart: Chart, watched: RuleId) -> Chart {
    let end = Event { id: chart.events.len(), payload: None };
    chart.events.push(Payload::None);
    let region = add_state(&mut chart, FRAME);
    let idle = add_state(&mut chart, region);
    chart.states[idle].initial = true;
    let counts: Vec<StateId> = (0..=MOST_COUNTED).map(|_| add_state(&mut chart, region)).collect();

    let begin = Rule { guard: Some(Guard::In(watched.0)), ..rule_to(chart.rule(watched).trigger.clone(), counts[0]) };
    chart.states[idle].rules.push(begin);
    let statements = vec![Statement::Raise(end, Manner::Plain)];
    chart.states[counts[0]].enter = Some(Effect::Block { label: "count".to_owned(), statements });
    for (index, &count) in counts.iter().enumerate() {
        let total = add_state(&mut chart, region);
        chart.states[total].rules.push(rule_to(Trigger::Always, idle));
        chart.states[count].rules.push(rule_to(Trigger::On(Pattern::Names(vec![end.id])), total));
        chart.states[count].rules.extend(counts.get(index + 1).map(|&next| rule_to(Trigger::On(Pattern::Any), next)));
    }
    chart
}

fn add_state(chart: &mut Chart, parent: StateId) -> StateId {
    let id = chart.states.len();
    chart.states.push(State { parent: Some(parent), ..State::default() });
    chart.states[parent].children.push(id);
    id
}

fn rule_to(trigger: Trigger, target: StateId) -> Rule {
    Rule { target: Some(Target::Plain(Way::to(vec![target]))), ..Rule::new(trigger) }
}

/// What the macro said of the claims that are known to be false.
#[derive(Default)]
struct Verdicts {
    refuted: usize,
    undecided: usize,
    /// The seed, the claim and the declaration.
    accepted: Vec<(u64, String, String)>,
}

impl Verdicts {
    /// Each claim is `keyword` and one of `subjects`. A chart that is refused for another reason is passed over.
    fn add(&mut self, seed: u64, chart: &Chart, keyword: &str, subjects: &[String]) {
        let asserts: String = subjects.iter().map(|subject| format!("assert {keyword} {subject};\n")).collect();
        let messages = findings_within(&chart.declaration_with(Form::Plain, NO_LINTS, &asserts), BUDGET);
        if !messages.iter().all(|message| message.starts_with("this assert")) {
            return;
        }
        let is_undecided = messages.iter().any(|message| message.starts_with("this assert is not decided"));
        for subject in subjects {
            let failure = format!("this assert fails: `{subject}`");
            if messages.iter().any(|message| message.starts_with(&failure)) {
                self.refuted += 1;
            } else if is_undecided {
                self.undecided += 1;
            } else {
                self.accepted.push((seed, format!("{keyword} {subject}"), chart.declaration(Form::Plain)));
            }
        }
    }

    fn check(&self) {
        println!("{} refuted, {} not decided", self.refuted, self.undecided);
        if let Some((seed, claim, source)) = self.accepted.iter().min_by_key(|(_, _, source)| source.len()) {
            let mut seeds: Vec<u64> = self.accepted.iter().map(|(seed, ..)| *seed).collect();
            seeds.dedup();
            panic!("false proofs for the seeds {seeds:?}; that of seed {seed} is `assert {claim};` in\n{source}");
        }
        assert!(self.refuted >= 100 && self.refuted > 3 * self.undecided, "too few asserts were decided");
    }
}

fn formula(chart: &Chart, active: &Configuration) -> String {
    let leaves = active.iter().filter(|&&state| chart.is_leaf(state));
    leaves.map(|&leaf| format!("in({})", name(leaf))).collect::<Vec<_>>().join(" && ")
}

#[test]
fn assert_never_is_not_accepted_for_a_configuration_that_a_run_passes_through() {
    let mut verdicts = Verdicts::default();
    for seed in seeds() {
        for chart in counted(seed) {
            let passed = passing_configurations(seed, &chart);
            let formulas: Vec<String> = passed.iter().take(MOST_CLAIMS).map(|active| formula(&chart, active)).collect();
            verdicts.add(seed, &chart, "never", &formulas);
        }
    }
    verdicts.check();
}

#[test]
fn assert_can_reach_is_not_accepted_for_a_state_that_can_be_lost() {
    let mut verdicts = Verdicts::default();
    for seed in seeds() {
        // The manual lets each uncertain `raise!` go its own way, where the reference knows which of them go together.
        let features = features(seed);
        let raises = features.raises.map(|raising| Raising { most: 1, ..raising });
        let chart = searchable(seed, Features { raises, ..features });
        let Some(truth) = explore(&chart, 400) else { continue };
        let lost: Vec<String> = chart.descendants(ROOT).filter(|&state| !truth.can_reach(state)).map(name).collect();
        verdicts.add(seed, &chart, "can_reach", &lost);
    }
    verdicts.check();
}
