//! Runs a tree by plain recursion, as the manual describes it. It shares no code with the macro.
//!
//! Every node that is running has a record, and halting a node walks down through the records.

use std::collections::{BTreeMap, BTreeSet};

use fsm_runtime::Status::{self, Failure, Running, Success};

use crate::shape::{Amount, Kind, Node};
use crate::world::Entry::{Did, Entered, Halted, Left, Stopped};
use crate::world::{Token, World, note};

#[derive(Default)]
struct Record {
    /// The child that is running.
    child: usize,
    /// The tenths of a second, or the rounds, that are left.
    left: u32,
    /// The children of a `parallel` that have finished.
    finished: BTreeSet<usize>,
    _field: Option<Token>,
}

pub struct Interpreter<'t> {
    root: &'t Node,
    world: World,
    running: BTreeMap<usize, Record>,
    cooling: BTreeMap<usize, u32>,
    /// The running branches that lose if the branch being tried does anything.
    threatened: Vec<&'t Node>,
    dt: u32,
}

impl<'t> Interpreter<'t> {
    pub fn new(root: &'t Node, world: World) -> Self {
        Self { root, world, running: BTreeMap::new(), cooling: BTreeMap::new(), threatened: Vec::new(), dt: 0 }
    }

    pub fn update(&mut self, dt: u32) -> Status {
        self.dt = dt;
        self.cool(self.root, &|left| left.saturating_sub(dt));
        self.tick(self.root, &mut { dt })
    }

    pub fn stop(&mut self) {
        self.halt(self.root);
    }

    /// The trees that a machine runs have time of their own.
    fn cool(&mut self, node: &Node, change: &dyn Fn(u32) -> u32) {
        self.cooling.entry(node.id).and_modify(|left| *left = change(*left));
        if node.kind != Kind::UseMachine {
            node.children.iter().for_each(|child| self.cool(child, change));
        }
    }

    fn halt(&mut self, node: &Node) {
        let Some(_record) = self.running.remove(&node.id) else { return };
        node.children.iter().for_each(|child| self.halt(child));
        match node.kind {
            Kind::Run { has_halt: true } => note(Halted(node.id)),
            Kind::UseMachine => note(Left(node.id)),
            _ => {}
        }
    }

    fn halt_losers(&mut self) {
        for loser in std::mem::take(&mut self.threatened) {
            self.halt(loser);
        }
    }

    fn amount(&mut self, node: &Node, amount: Amount) -> u32 {
        match amount {
            Amount::Literal(amount) => amount,
            Amount::Asked => self.world.amount(node.id),
        }
    }

    /// `time` is what no `wait` or `timeout` has used yet of this frame.
    fn tick(&mut self, node: &'t Node, time: &mut u32) -> Status {
        if matches!(node.kind, Kind::Do | Kind::Run { .. } | Kind::Wait(_) | Kind::UseTree | Kind::UseMachine) {
            self.halt_losers();
        }
        let mut record = self.running.remove(&node.id);
        let is_refused = match node.kind {
            Kind::While => !self.world.check(node.id),
            Kind::Cooldown(_) => self.cooling.get(&node.id).is_some_and(|&left| left > 0),
            _ => false,
        };
        let status = if is_refused { Failure } else { self.go_on(node, &mut record, time) };
        if status == Running {
            self.halt_losers();
            self.running.extend(record.map(|record| (node.id, record)));
            return Running;
        }
        node.children.iter().for_each(|child| self.halt(child));
        if let (Kind::Cooldown(amount), false) = (node.kind, is_refused) {
            let length = self.amount(node, amount);
            self.cooling.insert(node.id, length);
        }
        status
    }

    fn go_on(&mut self, node: &'t Node, record: &mut Option<Record>, time: &mut u32) -> Status {
        let (id, children) = (node.id, &node.children);
        if record.is_none() {
            let left = match node.kind {
                Kind::Wait(amount) | Kind::Timeout(amount) => self.amount(node, amount),
                Kind::Repeat(Some(amount)) | Kind::Retry(amount) => match self.amount(node, amount) {
                    0 if node.kind == Kind::Retry(amount) => return Failure,
                    0 => return Success,
                    count => count,
                },
                Kind::UseMachine => {
                    note(Entered(id));
                    self.cool(&children[0], &|_| 0);
                    0
                }
                _ => 0,
            };
            *record = Some(Record { left, _field: node.has_field.then(|| Token::new(id)), ..Record::default() });
        }
        let record = record.as_mut().unwrap();
        match node.kind {
            Kind::Check if self.world.check(id) => Success,
            Kind::Check => Failure,
            Kind::Do => {
                note(Did(id));
                Success
            }
            Kind::Run { .. } => self.world.run(id, self.dt),
            Kind::Wait(_) => {
                let used = record.left.min(*time);
                (record.left, *time) = (record.left - used, *time - used);
                if record.left == 0 { Success } else { Running }
            }
            Kind::UseTree => self.tick(&children[0], &mut { self.dt }),
            Kind::UseMachine => {
                let mut dt = self.dt;
                self.cool(&children[0], &|left| left.saturating_sub(dt));
                if self.tick(&children[0], &mut dt) == Running {
                    return Running;
                }
                note(Left(id));
                note(Stopped(id));
                Success
            }
            Kind::Selector { is_sticky } => self.selector(children, is_sticky, record, time),
            Kind::Sequence { is_sticky } => self.sequence(children, is_sticky, record, time),
            Kind::ParallelAll => self.parallel(children, Failure, record, time),
            Kind::ParallelAny => self.parallel(children, Success, record, time),
            Kind::Invert => match self.tick(&children[0], time) {
                Success => Failure,
                Failure => Success,
                Running => Running,
            },
            Kind::Succeed if self.tick(&children[0], time) == Running => Running,
            Kind::Succeed => Success,
            Kind::Repeat(None) if self.tick(&children[0], time) == Failure => Failure,
            Kind::Repeat(None) => Running,
            Kind::Repeat(_) | Kind::Retry(_) => {
                let status = self.tick(&children[0], time);
                let goes_round = status == if matches!(node.kind, Kind::Repeat(_)) { Success } else { Failure };
                record.left -= u32::from(goes_round);
                if goes_round && record.left > 0 { Running } else { status }
            }
            Kind::Timeout(_) => {
                let allowed = record.left.min(*time);
                let mut unused = allowed;
                let status = self.tick(&children[0], &mut unused);
                let used = if status == Running { allowed } else { allowed - unused };
                (record.left, *time) = (record.left - used, *time - used);
                if status == Running && record.left == 0 { Failure } else { status }
            }
            Kind::Cooldown(_) | Kind::While => self.tick(&children[0], time),
        }
    }

    fn selector(&mut self, children: &'t [Node], is_sticky: bool, record: &mut Record, time: &mut u32) -> Status {
        let was_running = record.child;
        for (index, child) in children.iter().enumerate().skip(if is_sticky { was_running } else { 0 }) {
            let before = self.threatened.len();
            self.threatened.extend(children.get(was_running).filter(|_| index < was_running));
            let status = self.tick(child, time);
            self.threatened.truncate(before);
            if status != Failure {
                record.child = index;
                return status;
            }
        }
        Failure
    }

    fn sequence(&mut self, children: &'t [Node], is_sticky: bool, record: &mut Record, time: &mut u32) -> Status {
        for (index, child) in children.iter().enumerate() {
            if index >= record.child || !is_sticky && is_condition(child) {
                let status = self.tick(child, time);
                if status != Success {
                    record.child = index;
                    return status;
                }
            }
        }
        Success
    }

    fn parallel(&mut self, children: &'t [Node], decisive: Status, record: &mut Record, time: &mut u32) -> Status {
        let (start, mut overall) = (*time, if decisive == Success { Failure } else { Success });
        for child in children {
            if record.finished.contains(&child.id) && !is_condition(child) {
                continue;
            }
            let mut own = start;
            match self.tick(child, &mut own) {
                Running => overall = Running,
                status if status == decisive => {
                    *time = own;
                    return status;
                }
                _ => _ = record.finished.insert(child.id),
            }
            *time = own.min(*time);
        }
        overall
    }
}

fn is_condition(node: &Node) -> bool {
    use Kind::{Check, Invert, ParallelAll, ParallelAny, Selector, Sequence, Succeed, While};
    matches!(
        node.kind,
        Check | Selector { .. } | Sequence { .. } | ParallelAll | ParallelAny | Invert | Succeed | While
    ) && node.children.iter().all(is_condition)
}
