//! Decides what a behaviour tree stores.
//!
//! Only one node runs at a time, except under a `parallel`, so a tree stores just which: the nodes above it follow
//! from that. Each child of a `parallel` that acts needs the same for itself, and is another *track*.

use crate::model::tree::{Kind, NodeId, Tree};
use crate::model::{List, ROOT};

pub struct Plan<'t, 'a> {
    pub tree: &'t Tree<'a>,
    /// The first is the tree's own.
    pub tracks: Vec<Track>,
    pub nodes: List<NodeId, Facts>,
}

pub struct Track {
    /// The outermost node on it.
    pub top: NodeId,
    /// Whether it has a `wait`. Only one runs at a time, so they share a countdown.
    pub waits: bool,
    /// The nodes that have something to do when they are halted.
    pub halting: Vec<NodeId>,
    /// The nodes that store something while they run.
    pub holding: Vec<NodeId>,
}

pub struct Facts {
    pub track: usize,
    pub can_run: bool,
    pub is_condition: bool,
    /// Whether it or a descendant takes `dt`.
    pub takes_dt: bool,
    /// Whether it or a descendant uses up a part of the frame.
    pub takes_frame: bool,
    /// Whether a lower branch on its track may still be running when this node is reached.
    pub interrupts: bool,
}

impl Track {
    /// Whether halting does more than forget what was running.
    pub fn needs_halting(&self) -> bool {
        self.waits || !self.halting.is_empty() || !self.holding.is_empty()
    }
}

impl<'t, 'a> Plan<'t, 'a> {
    pub fn new(tree: &'t Tree<'a>) -> Self {
        let mut plan = Self { tree, tracks: Vec::new(), nodes: List::default() };
        plan.add(ROOT, None, false);
        plan
    }

    /// Adds a node to `track`, or else to a new one.
    fn add(&mut self, id: NodeId, track: Option<usize>, interrupts: bool) {
        let tree = self.tree;
        let node = &self.tree.nodes[id];
        let track = track.unwrap_or_else(|| {
            self.tracks.push(Track { top: id, waits: false, halting: Vec::new(), holding: Vec::new() });
            self.tracks.len() - 1
        });
        let has = |wanted: fn(&Kind) -> bool| tree.subtree(id).any(|(_, node)| wanted(&node.kind));
        let is_condition = tree.is_condition(id);
        self.nodes.push(Facts {
            track,
            can_run: tree.prospects(id).running,
            is_condition,
            takes_dt: has(|kind| matches!(kind, Kind::Run { dt: Some(_), .. } | Kind::Use { .. })),
            takes_frame: has(|kind| matches!(kind, Kind::Wait(_) | Kind::Timeout(_))),
            interrupts,
        });
        let own = &mut self.tracks[track];
        match &node.kind {
            Kind::Wait(_) => own.waits = true,
            Kind::Run { halt, .. } if halt.is_empty() => {}
            Kind::Run { .. } | Kind::Use { .. } | Kind::Parallel { .. } if !is_condition => own.halting.push(id),
            _ => {}
        }
        let counts = matches!(node.kind, Kind::Timeout(_) | Kind::Loop { count: Some(_), .. });
        own.holding.extend((counts || id != ROOT && !node.fields.is_empty()).then_some(id));

        let last_running = node.children.iter().copied().rfind(|&child| tree.prospects(child).running);
        for &child in &node.children {
            if matches!(node.kind, Kind::Parallel { .. }) && !tree.is_condition(child) {
                self.add(child, None, false);
            } else {
                self.add(child, Some(track), interrupts || node.is_reactive_selector() && Some(child) < last_running);
            }
        }
    }

    /// What each track must say while `node` runs, from the outside in: the enclosing `parallel`s, then the node.
    pub fn positions(&self, node: NodeId) -> Vec<NodeId> {
        let enclosing = |&inner: &NodeId| self.tree.nodes[self.tracks[self.nodes[inner].track].top].parent;
        let mut positions: Vec<NodeId> = std::iter::successors(Some(node), enclosing).collect();
        positions.reverse();
        positions
    }

    /// The tracks of a `parallel`'s children.
    pub fn forks(&self, node: NodeId) -> impl Iterator<Item = usize> {
        let tracks = self.tree.nodes[node].children.iter().map(|&child| self.nodes[child].track);
        tracks.filter(move |&track| track != self.nodes[node].track)
    }

    /// Whether a node can finish while something in it is still running on the same track.
    pub fn can_abandon(&self, id: NodeId) -> bool {
        let node = &self.tree.nodes[id];
        let mut before_running = node.children.iter().rev().skip_while(|&&child| !self.nodes[child].can_run).skip(1);
        match node.kind {
            Kind::Series { .. } => before_running.any(|&child| self.is_tried_again(id, child)),
            Kind::While(_) | Kind::Timeout(_) | Kind::Loop { .. } => self.nodes[id].can_run,
            _ => false,
        }
    }

    /// Whether a `selector` or `sequence` runs `child` in the frames in which a later child is running.
    pub fn is_tried_again(&self, parent: NodeId, child: NodeId) -> bool {
        let parent = &self.tree.nodes[parent];
        parent.is_reactive_selector()
            || matches!(parent.kind, Kind::Series { is_sticky: false, .. }) && self.nodes[child].is_condition
    }
}
