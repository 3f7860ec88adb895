//! Valid random charts.

mod fields;
mod raises;
mod rules;

use fastrand::Rng;

pub use self::raises::Raising;
use crate::chart::{Chart, Event, Field, Kind, Options, Payload, ROOT, State, StateId, TimeType, name};

/// Payloads are below this, so that literal patterns often match.
pub(crate) const PAYLOADS: u32 = 3;

/// What a random chart may use. The default is a flat machine with unguarded `on` rules, once `states` is set.
#[derive(Clone, Copy, Debug, Default)]
pub struct Features {
    /// About how many states it has.
    pub states: usize,
    pub nesting: bool,
    /// Parallel states and tuple targets. They need `nesting`, as does `history`.
    pub regions: bool,
    pub history: bool,
    /// Final states and `done`.
    pub finals: bool,
    /// Rust guards.
    pub guards: bool,
    pub in_guards: bool,
    pub always: bool,
    pub when: bool,
    pub timers: bool,
    /// `revert` targets.
    pub reverts: bool,
    pub revert_option: bool,
    pub goto_option: bool,
    pub defers: bool,
    pub payloads: bool,
    pub fields: bool,
    /// `try … else`.
    pub tries: bool,
    pub blends: bool,
    /// `validate`, or vetoes by the listener.
    pub vetoes: bool,
    /// How many hooks and actions in a hundred are written.
    pub effects: u32,
    /// Some of those raise events, as do `try` expressions and supplied values.
    pub raises: Option<Raising>,
    /// Every `on` rule runs the one declared action.
    pub tally: bool,
    /// How many states in a hundred have no hooks or fields, and only rules that differ in nothing but their target.
    pub bare: u32,
    /// There are a dozen events or so, and a bare leaf takes most of them.
    pub dense: bool,
    /// All other states are in `S2`, the only region of `S1`, so that a test can add a region beside them.
    pub framed: bool,
}

impl Features {
    /// A random subset. Leaving features out lets the others meet more often, and reaches the macro's special cases.
    pub fn random(seed: u64) -> Self {
        let mut rng = Rng::with_seed(!seed);
        let (states, style) = (rng.usize(5..=22), rng.u32(..10));
        let effects = pick(&mut rng, &[10, 50, 90, 100]);
        let mut some = |percent| rng.u32(..100) < percent;
        if style < 2 {
            let dense = some(45);
            return Self {
                states: if dense && some(40) { 24 } else { states },
                bare: if dense { 100 - 20 * u32::from(some(50)) } else { 0 },
                dense,
                nesting: some(40),
                regions: some(15),
                finals: some(25),
                guards: some(15),
                goto_option: some(15),
                vetoes: some(10),
                effects: if some(25) { 4 } else { 0 },
                tally: some(25),
                ..Self::default()
            };
        }
        Self {
            states,
            nesting: some(90),
            regions: some(80),
            history: some(50),
            finals: some(55),
            guards: some(80),
            in_guards: some(50),
            always: some(45),
            when: some(45),
            timers: some(55),
            reverts: some(45),
            revert_option: some(20),
            goto_option: some(20),
            defers: some(40),
            payloads: some(50),
            fields: some(60),
            tries: some(25),
            blends: some(25),
            vetoes: some(35),
            effects,
            raises: some(60).then(|| if some(60) { Raising::ANY } else { Raising::CONDITIONAL }),
            tally: style == 2 && some(30),
            bare: if style == 2 { 70 } else { 0 },
            dense: style == 2 && some(40),
            framed: false,
        }
    }
}

impl Chart {
    pub fn random(seed: u64) -> Self {
        Self::with_features(seed, Features::random(seed))
    }

    /// A chart that has none of the errors that `allow` cannot switch off.
    pub fn with_features(seed: u64, features: Features) -> Self {
        let mut generator = Generator {
            rng: Rng::with_seed(seed),
            features,
            chart: Self::default(),
            coins: 0,
            raised_unasked: Vec::new(),
        };
        generator.add_options_and_events();
        generator.add_states();
        for state in 0..generator.chart.states.len() {
            if features.bare > 0 && generator.chance(features.bare) {
                generator.add_bare_rules(state);
            } else {
                generator.add_hooks_and_fields(state);
                generator.add_rules(state);
            }
        }
        generator.supply_fields();
        generator.add_moves();
        generator.guard_answers();
        generator.chart
    }
}

pub(crate) fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

pub(crate) fn random_event(rng: &mut Rng, chart: &Chart) -> Event {
    let id = rng.usize(..chart.events.len());
    Event { id, payload: (chart.events[id] != Payload::None).then(|| rng.u32(..PAYLOADS)) }
}

struct Generator {
    rng: Rng,
    features: Features,
    chart: Chart,
    coins: u32,
    /// The events that some code raises without asking the context.
    raised_unasked: Vec<Event>,
}

impl Generator {
    fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    fn add_options_and_events(&mut self) {
        let features = self.features;
        let listener = self.chance(65);
        let listener_vetoes = listener && features.vetoes && self.chance(60);
        let has_memory = features.reverts || features.revert_option;
        self.chart.options = Options {
            queue: pick(&mut self.rng, &[2, 3, 8]),
            revert: features.revert_option,
            revert_depth: (has_memory && self.chance(30)).then(|| self.rng.usize(1..=4)),
            goto: features.goto_option,
            time: pick(&mut self.rng, &[TimeType::Duration, TimeType::Duration, TimeType::Seconds, TimeType::Ticks]),
            validate: features.vetoes && (!listener_vetoes || self.chance(50)),
            changed: None,
            listener,
            listener_vetoes,
        };
        let payloads = [Payload::None, Payload::Number, Payload::Token];
        let payloads = &payloads[..if features.payloads { 3 } else { 1 }];
        let count = if features.dense { 8..=14 } else { 3..=5 };
        self.chart.events = (0..self.rng.usize(count)).map(|_| pick(&mut self.rng, payloads)).collect();
        self.chart.options.changed = self.chance(35).then(|| self.statements());
    }

    fn add_states(&mut self) {
        let size = self.features.states.max(2);
        if !self.features.framed {
            self.add_state(None, Kind::Plain, size);
            return;
        }
        let root = self.add_state(None, Kind::Plain, 0);
        let frame = self.add_state(Some(root), Kind::Parallel, 0);
        let region = self.add_state(Some(frame), Kind::Plain, size);
        self.chart.states[root].children.push(frame);
        self.chart.states[frame].initial = true;
        self.chart.states[frame].children.push(region);
    }

    /// Adds a state with `size` descendants.
    fn add_state(&mut self, parent: Option<StateId>, kind: Kind, size: usize) -> StateId {
        let id = self.chart.states.len();
        self.chart.states.push(State { parent, kind, ..State::default() });
        if size == 0 {
            return id;
        }
        let widest = if kind == Kind::Parallel { 3 } else { 4 };
        let count = if self.features.nesting { self.rng.usize(2..=widest).min(size) } else { size };
        let mut sizes = vec![0; count];
        // Regions share the descendants. Exclusive children do so unevenly, which gives depth.
        let sharers = if kind == Kind::Parallel { count } else { self.rng.usize(1..=count.min(2)) };
        (count..size).for_each(|_| sizes[self.rng.usize(..sharers)] += 1);
        self.rng.shuffle(&mut sizes);

        let initial = self.rng.usize(..count);
        for (place, size) in sizes.into_iter().enumerate() {
            let may_be_final = self.features.finals && size == 0 && kind == Kind::Plain && place != initial;
            let child_kind = if self.features.regions && size >= 2 && self.chance(if size > 4 { 75 } else { 25 }) {
                if kind == Kind::Parallel && self.chance(50) { Kind::Plain } else { Kind::Parallel }
            } else if may_be_final && self.chance(if id == ROOT { 15 } else { 60 }) {
                Kind::Final
            } else {
                Kind::Plain
            };
            let child = self.add_state(Some(id), child_kind, size);
            self.chart.states[child].initial = kind == Kind::Plain && place == initial;
            self.chart.states[id].children.push(child);
        }
        id
    }

    fn add_hooks_and_fields(&mut self, id: StateId) {
        let effects = self.features.effects;
        let mut hook = |hook: &str, percent| self.chance(percent).then(|| self.effect(format!("{hook} {}", name(id))));
        let [enter, exit] = ["enter", "exit"].map(|name| hook(name, effects));
        let update = hook("update", effects / 3).filter(|_| !self.chart.is_final(id));
        let count = if self.features.fields { pick(&mut self.rng, &[0, 0, 0, 1, 1, 2]) } else { 0 };
        let kinds = [Field::Supplied, if id == ROOT { Field::Supplied } else { Field::Starting }];
        let fields = (0..count).map(|_| pick(&mut self.rng, &kinds)).collect();
        let state = &mut self.chart.states[id];
        *state = State { enter, exit, update, fields, ..state.clone() };
    }
}
