//! The charts that are measured: two fixed ones, and seeded ones of any size.

use crate::{Chart, Code};

const TCP: [(&str, &[(&str, &str)]); 11] = [
    ("Closed", &[("PassiveOpen", "Listen"), ("ActiveOpen", "SynSent")]),
    ("Listen", &[("Close", "Closed"), ("Syn", "SynReceived"), ("SendData", "SynSent")]),
    ("SynSent", &[("Close", "Closed"), ("Syn", "SynReceived"), ("SynAck", "Established")]),
    ("SynReceived", &[("Ack", "Established"), ("Close", "FinWait1")]),
    ("Established", &[("Close", "FinWait1"), ("Fin", "CloseWait")]),
    ("FinWait1", &[("Ack", "FinWait2"), ("Fin", "Closing")]),
    ("FinWait2", &[("Fin", "TimeWait")]),
    ("Closing", &[("Ack", "TimeWait")]),
    ("CloseWait", &[("Close", "LastAck")]),
    ("LastAck", &[("Ack", "Closed")]),
    ("TimeWait", &[("Timeout", "Closed")]),
];

/// How a seeded chart nests.
#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Flat,
    /// Chains 50 levels deep, with a leaf and a group on each level.
    Deep,
    /// Groups of nine leaves, side by side.
    Wide,
    /// Like `Wide`, but the groups are the regions of one parallel state.
    Regions,
}

impl Shape {
    fn parent(self, state: usize) -> Option<usize> {
        let group_of_ten = |state: usize| (!state.is_multiple_of(10)).then(|| state / 10 * 10);
        match self {
            Self::Flat => None,
            Self::Deep => (state % 100 >= 2).then(|| state / 2 * 2 - 1),
            Self::Wide => group_of_ten(state),
            Self::Regions => state.checked_sub(1).map(|inner| group_of_ten(inner).map_or(0, |group| group + 1)),
        }
    }
}

impl Chart {
    /// The connection diagram of RFC 793: 11 states, 9 events and 19 rules.
    pub fn tcp(code: Code) -> Self {
        let mut chart = Self::new(code);
        for (name, rules) in TCP {
            let from = chart.add_state(name.to_owned(), None);
            for (event, target) in rules {
                let to = TCP.iter().position(|(name, _)| name == target).expect("every target is a state");
                chart.add_rule(from, event, to);
            }
        }
        chart
    }

    /// Two groups, each of two groups of three leaves. A leaf lies between one group and the next, because
    /// stateforward-sml 2.0 skips the inner states' hooks on a step from a group straight to another.
    pub fn three_levels() -> Self {
        let mut chart = Self::new(Code::Hooks);
        let outer = ["Land", "Water"].map(|outer_name| {
            let outer = chart.add_state(outer_name.to_owned(), None);
            let inner = ["Calm", "Alert"].map(|inner_name| {
                let name = format!("{outer_name}{inner_name}");
                let inner = chart.add_state(name.clone(), Some(outer));
                let leaves =
                    ["Still", "Slow", "Fast"].map(|leaf| chart.add_state(format!("{name}{leaf}"), Some(inner)));
                chart.add_ring(&leaves, "Next", 1);
                chart.add_ring(&leaves, "Back", 2);
                [inner, chart.add_state(format!("After{name}"), Some(outer))]
            });
            chart.add_ring(inner.as_flattened(), "Switch", 1);
            [outer, chart.add_state(format!("After{outer_name}"), None)]
        });
        chart.add_ring(outer.as_flattened(), "Cross", 1);
        chart
    }

    fn add_ring(&mut self, states: &[usize], event: &str, stride: usize) {
        for (place, &from) in states.iter().enumerate() {
            self.add_rule(from, event, states[(place + stride) % states.len()]);
        }
    }

    /// A chart whose states each have four rules that lead to siblings. The first leads to the next sibling, so
    /// every state is reachable.
    pub fn seeded(shape: Shape, states: usize, code: Code, seed: u64) -> Self {
        let mut chart = Self::new(code);
        for state in 0..states {
            chart.add_state(format!("S{state}"), shape.parent(state));
        }
        chart.states[0].parallel = matches!(shape, Shape::Regions);
        let mut random = fastrand::Rng::with_seed(seed);
        let exclusive = chart.ids().filter(|&state| !chart.states[state].parallel).map(Some).chain([None]);
        let families: Vec<_> = exclusive.map(|parent| chart.children(parent)).collect();
        for siblings in families.iter().filter(|siblings| siblings.len() > 1) {
            for (place, &from) in siblings.iter().enumerate() {
                // Groups have events of their own, so that their leaves never shadow them.
                let first = if chart.is_leaf(from) { 0 } else { 8 };
                for (nth, event) in random.choose_multiple(first..first + 8, 4).into_iter().enumerate() {
                    let stride = if nth == 0 { 1 } else { random.usize(1..siblings.len()) };
                    chart.add_rule(from, &format!("E{event}"), siblings[(place + stride) % siblings.len()]);
                }
            }
        }
        chart
    }
}
