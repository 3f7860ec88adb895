//! Damages a machine's snapshots as it runs. Whatever it agrees to load, it must be able to go on from.

use fastrand::Rng;
use fsm_reference::chart::{ROOT, name};
use fsm_reference::{Chart, Probe, Script};
use serde_json::{Value, json};

use super::{Listener, Subject, View};

const TRIES_PER_CALL: usize = 4;

/// Runs a script, and adds to `log` each call and each damaged snapshot that loads. Panics if the machine does.
pub fn run(chart: &Chart, script: &Script, mut machine: Box<dyn Subject>, log: &mut Vec<String>) {
    let (probe, listener) = (&mut Probe::new(script.seed), &mut Listener { vetoes: false });
    let mut damage = Damage { rng: Rng::with_seed(script.seed), states: Vec::new(), spares: Vec::new() };
    damage.states.extend(chart.descendants(ROOT).map(name));
    for &call in &script.calls {
        log.push(call.to_string());
        probe.begin(chart.options.queue);
        _ = machine.call(probe, call, listener);
        probe.take_trace();
        machine.look(&mut View::default());

        let saved = machine.saved();
        damage.keep_parts("", &saved);
        for _ in 0..TRIES_PER_CALL {
            let mut damaged = saved.clone();
            for _ in 0..damage.rng.usize(1..4) {
                damage.change("", &mut damaged);
            }
            if damaged != saved && machine.load(&damaged) {
                log.push(format!("loaded {damaged}"));
                machine.look(&mut View::default());
                break;
            }
        }
    }
}

struct Damage {
    rng: Rng,
    states: Vec<String>,
    /// The parts of earlier snapshots, each with its key. They are likelier to load than anything made up.
    spares: Vec<(String, Value)>,
}

impl Damage {
    fn keep_parts(&mut self, key: &str, value: &Value) {
        match value {
            Value::Object(map) => map.iter().for_each(|(key, part)| self.keep_parts(key, part)),
            Value::Array(list) => list.iter().for_each(|part| self.keep_parts(&format!("{key}[]"), part)),
            _ => {}
        }
        self.spares.push((key.to_owned(), value.clone()));
    }

    fn spare(&mut self, key: &str) -> Option<Value> {
        let alike =
            |own: &str| own == key || [own, key].iter().all(|key| ["active", "history", "states"].contains(key));
        let spares = Vec::from_iter(self.spares.iter().filter(|(own, _)| alike(own)));
        self.rng.choice(spares).map(|(_, spare)| spare.clone())
    }

    fn state(&mut self) -> String {
        self.rng.choice(&self.states).expect("a chart has states").clone()
    }

    fn change(&mut self, key: &str, value: &mut Value) {
        let choice = self.rng.u8(..8);
        match value {
            Value::Object(map) if choice == 0 => {
                let keys = ["history", "revert", "deferred", "blend"].map(str::to_owned);
                let added = if key.is_empty() { keys[self.rng.usize(..keys.len())].clone() } else { self.state() };
                let spare = self.spare(&added).unwrap_or(json!({}));
                map.insert(added, spare);
            }
            Value::Object(map) if choice > 1 && !map.is_empty() => {
                let inner = map.keys().nth(self.rng.usize(..map.len())).expect("it has that many").clone();
                match choice {
                    2 => _ = map.remove(&inner),
                    _ => self.change(&inner, &mut map[&inner]),
                }
            }
            Value::Array(list) if choice == 0 => {
                let added = self.spare(&format!("{key}[]")).unwrap_or_else(|| self.state().into());
                list.insert(self.rng.usize(..=list.len()), added);
            }
            Value::Array(list) if choice > 1 && !list.is_empty() => match (choice, self.rng.usize(..list.len())) {
                (2, position) => _ = list.remove(position),
                (_, position) => self.change(&format!("{key}[]"), &mut list[position]),
            },
            Value::Number(_) if matches!(key, "left" | "elapsed" | "length") && choice > 1 => {
                *value = [0, -1, i64::MAX / 2 - 4, 4 - i64::MAX / 2, i64::MAX, i64::MIN][self.rng.usize(..6)].into();
            }
            Value::Number(number) if choice == 1 => *value = number.as_f64().into(),
            Value::String(_) | Value::Null if choice > 3 => *value = self.state().into(),
            _ => *value = self.spare(key).unwrap_or_default(),
        }
    }
}
