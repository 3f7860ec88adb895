//! Graphviz DOT.

use core::fmt::{self, Formatter};

use super::escape::Dot;
use super::outline::{Bracket, Entry, Indent, Outline};
use super::ports::Port;
use super::sketch::{ACTIVE_FILL, ACTIVE_GROUP_FILL, ACTIVE_STROKE, Edge, Vertex, edges, is_group};
use crate::chart::{Chart, StateInfo, StateKind};

const LABEL_STYLE: &str = "shape=plaintext, style=solid, fontsize=10, margin=0.03, width=0, height=0";

pub(super) fn machine(outline: Outline<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    let chart = outline.chart;
    // Without `newrank`, groups sit side by side and the lines between them double back.
    write_header(chart, "compound=true, newrank=true, nodesep=0.3, ranksep=0.3", f)?;
    outline.walk(|bracket| match bracket {
        Bracket::Open(entry) if is_group(entry.state) => open_group(entry, f),
        Bracket::Open(entry) => write_box(Indent(entry.depth), Vertex::State(entry.state.index), entry, f),
        Bracket::Close(entry) => {
            let indent = Indent(entry.depth.max(1));
            if is_group(entry.state) && entry.depth > 0 {
                writeln!(f, "{indent}}}")?;
            }
            entry.previous().map_or(Ok(()), |previous| {
                writeln!(f, "{indent}{previous} [label=\"{}\", style=\"rounded,dotted\"];", previous.caption())
            })
        }
    })?;
    edges(chart, chart.rules()).enumerate().try_for_each(|(number, edge)| write_edge(chart, number, &edge, f))?;
    writeln!(f, "}}")
}

fn write_edge(chart: &Chart, number: usize, edge: &Edge, f: &mut Formatter<'_>) -> fmt::Result {
    // Graphviz leaves the label behind when it clips an edge at a cluster, so these run on to a node inside.
    let from = match edge.from {
        Vertex::State(index) if is_group(chart.state(index)) => Vertex::Any(index),
        from => from,
    };
    let to = if let Vertex::Port(index, Port::Again) = edge.to { Vertex::State(index) } else { edge.to };
    let style = if edge.is_alternative() { ", style=dashed" } else { "" };
    let mut shared = cluster_of(chart, from);
    while !shared.contains(cluster_of(chart, to).index) {
        shared = chart.state(shared.parent.unwrap_or(0));
    }
    f.write_str("  ")?;
    let depth = reopen_clusters(chart, shared, f)?;
    // Graphviz prints the labels of edges over one another in and around clusters. It never does that to nodes.
    write!(f, "label{number} [label=\"{}\", {LABEL_STYLE}]; ", Dot(edge))?;
    // Every line is laid out downwards. Left to break a cycle itself, Graphviz would fold a line at its label.
    if height_order(from) <= height_order(to) {
        write!(f, "{from} -> label{number} [dir=none{style}]; label{number} -> {to} [dir=forward{style}];")?;
    } else {
        write!(f, "{to} -> label{number} [dir=back{style}]; label{number} -> {from} [dir=none{style}];")?;
    }
    (0..depth).try_for_each(|_| f.write_str(" }"))?;
    writeln!(f)
}

/// Sorts vertices from the top: states as declared, with a group's own vertices before its children.
const fn height_order(vertex: Vertex) -> (usize, u8) {
    match vertex {
        Vertex::State(index) => (index, 0),
        Vertex::Any(index) => (index, 1),
        Vertex::Port(index, _) => (index, 2),
        Vertex::Previous(index) => (index, 3),
    }
}

/// The group that `vertex` is drawn in.
fn cluster_of(chart: &Chart, vertex: Vertex) -> StateInfo {
    let (Vertex::State(index) | Vertex::Any(index) | Vertex::Port(index, _) | Vertex::Previous(index)) = vertex;
    let state = chart.state(index);
    let is_inside = is_group(state) && vertex != Vertex::Previous(index);
    if is_inside { state } else { chart.state(state.parent.unwrap_or(0)) }
}

/// Opens the cluster of `group` again, inside those of its ancestors, and gives how many that makes.
fn reopen_clusters(chart: &Chart, group: StateInfo, f: &mut Formatter<'_>) -> Result<usize, fmt::Error> {
    let Some(parent) = group.parent else { return Ok(0) };
    let depth = reopen_clusters(chart, chart.state(parent), f)?;
    write!(f, "subgraph cluster{} {{ ", group.index).map(|()| depth + 1)
}

pub(super) fn tree(outline: Outline<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    write_header(outline.chart, "ordering=out", f)?;
    outline.walk(|bracket| {
        let Bracket::Open(entry) = bracket else { return Ok(()) };
        let node = Vertex::State(entry.state.index);
        write!(f, "  {node} [label=\"{}\"", Dot(entry.state.name))?;
        end_attributes(entry.is_active, f)?;
        entry.state.parent.map_or(Ok(()), |parent| writeln!(f, "  {} -> {node};", Vertex::State(parent)))
    })?;
    writeln!(f, "}}")
}

fn write_header(chart: &Chart, layout: &str, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "digraph \"{}\" {{", Dot(chart.name()))?;
    writeln!(f, "  graph [fontname=Helvetica, labeljust=l, {layout}];")?;
    writeln!(f, "  node [fontname=Helvetica, fontsize=12, shape=box, style=\"rounded,filled\", fillcolor=white];")
}

/// A group is a cluster. Its own vertex is the dot at which it is entered.
fn open_group(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    let index = entry.state.index;
    let indent = Indent(entry.depth + 1);
    if entry.depth > 0 {
        // A cluster inherits its parent's attributes, so each sets them all.
        let dashed = if entry.is_region() { ",dashed" } else { "" };
        let (fill, stroke) = if entry.is_active { (ACTIVE_GROUP_FILL, ACTIVE_STROKE) } else { ("white", "black") };
        writeln!(f, "{}subgraph cluster{index} {{", Indent(entry.depth))?;
        write!(f, "{indent}graph [label=\"{}\", style=\"rounded,filled{dashed}\", ", Dot(entry.title()))?;
        writeln!(f, "fillcolor=\"{fill}\", color=\"{stroke}\"];")?;
    }
    let start = Vertex::State(index);
    writeln!(f, "{indent}{start} [shape=point, width=0.14, fillcolor=black];")?;
    if entry.rules().next().is_some() || entry.notes().next().is_some() {
        write_box(indent, Vertex::Any(index), entry, f)?;
        // A box without lines would drift to the top of the picture, and stretch the frame.
        let has_lines = entry.rules().any(|rule| rule.arrows().next().is_some());
        if !has_lines && let Some(child) = entry.entered_children().next() {
            writeln!(f, "{indent}{} -> {} [style=invis];", Vertex::Any(index), Vertex::State(child.index))?;
        }
    }
    for history in entry.ports().filter(|&port| port != Port::Again).map(|port| Vertex::Port(index, port)) {
        writeln!(f, "{indent}{history} [label=\"{}\", shape=circle, width=0.4, fixedsize=true];", history.caption())?;
    }
    entry.entered_children().try_for_each(|child| {
        write!(f, "{indent}{start} -> {}", Vertex::State(child.index))?;
        if is_group(child) { writeln!(f, " [lhead=cluster{}, minlen=2];", child.index) } else { writeln!(f, ";") }
    })
}

/// Writes a leaf, or a group's `Any`.
fn write_box(indent: Indent, vertex: Vertex, entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    let is_leaf = !is_group(entry.state);
    write!(f, "{indent}{vertex} [label=\"{}", Dot(if is_leaf { entry.state.name } else { vertex.caption() }))?;
    entry.notes().try_for_each(|note| write!(f, "\\n{}", Dot(note)))?;
    f.write_str(match entry.state.kind {
        StateKind::Leaf => "\"",
        StateKind::Final => "\", peripheries=2",
        _ => "\", style=\"rounded,dotted\"",
    })?;
    end_attributes(is_leaf && entry.is_active, f)
}

fn end_attributes(is_active: bool, f: &mut Formatter<'_>) -> fmt::Result {
    if is_active {
        write!(f, ", fillcolor=\"{ACTIVE_FILL}\", color=\"{ACTIVE_STROKE}\", penwidth=2")?;
    }
    writeln!(f, "];")
}
