//! Mermaid: a state diagram for a machine, and a flowchart for a tree.

use core::fmt::{self, Formatter};

use super::escape::Mermaid;
use super::outline::{Bracket, Entry, Indent, Outline};
use super::sketch::{ACTIVE_FILL, ACTIVE_GROUP_FILL, ACTIVE_STROKE, Vertex, edges, is_group};
use crate::chart::{Chart, StateInfo, StateKind};

pub(super) fn machine(outline: Outline<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    let chart = outline.chart;
    writeln!(f, "stateDiagram-v2")?;
    outline.walk(|bracket| match bracket {
        Bracket::Open(entry) if is_group(entry.state) => open_group(entry, f),
        Bracket::Open(entry) => write_leaf(entry, f),
        Bracket::Close(entry) => close(entry, f),
    })?;
    edges(chart, chart.rules()).try_for_each(|edge| writeln!(f, "  {} --> {} : {}", edge.from, edge.to, Mermaid(&edge)))
}

pub(super) fn tree(chart: &Chart, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "flowchart TD")?;
    chart.states().try_for_each(|node| {
        f.write_str("  ")?;
        node.parent.map_or(Ok(()), |parent| write!(f, "{} --> ", Vertex::State(parent)))?;
        writeln!(f, "{}(\"{}\")", Vertex::State(node.index), Mermaid(node.name))
    })
}

pub(super) fn mark(state: StateInfo, f: &mut Formatter<'_>) -> fmt::Result {
    let fill = match (is_group(state), state.parent) {
        (true, None) => return Ok(()),
        (true, Some(_)) => ACTIVE_GROUP_FILL,
        (false, _) => ACTIVE_FILL,
    };
    writeln!(f, "  style {} fill:{fill},stroke:{ACTIVE_STROKE},color:#000", Vertex::State(state.index))
}

fn open_group(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    let index = entry.state.index;
    let indent = Indent(entry.depth + 1);
    if entry.depth > 0 {
        writeln!(f, "{}state \"{}\" as {} {{", Indent(entry.depth), Mermaid(entry.title()), Vertex::State(index))?;
    }
    entry.entered_children().try_for_each(|child| writeln!(f, "{indent}[*] --> {}", Vertex::State(child.index)))?;
    let any = Vertex::Any(index);
    if entry.notes().next().is_some() || edges(entry.chart, entry.rules()).any(|edge| edge.from == any) {
        write_box(indent, any, any.caption(), f)?;
        write_notes(indent, any, entry, f)?;
    }
    entry.ports().map(|port| Vertex::Port(index, port)).try_for_each(|port| write_box(indent, port, port.caption(), f))
}

fn write_leaf(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    let leaf = Vertex::State(entry.state.index);
    let indent = Indent(entry.depth);
    write_box(indent, leaf, entry.state.name, f)?;
    write_notes(indent, leaf, entry, f)?;
    if entry.state.kind == StateKind::Final { writeln!(f, "{indent}{leaf} --> [*]") } else { Ok(()) }
}

fn close(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    let indent = Indent(entry.depth.max(1));
    if entry.depth > 0 && is_group(entry.state) {
        writeln!(f, "{indent}}}")?;
    }
    entry.previous().map_or(Ok(()), |previous| write_box(indent, previous, previous.caption(), f))
}

fn write_box(indent: Indent, vertex: Vertex, caption: &str, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, "{indent}state \"{}\" as {vertex}", Mermaid(caption))
}

fn write_notes(indent: Indent, vertex: Vertex, entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    entry.notes().try_for_each(|note| writeln!(f, "{indent}{vertex} : {}", Mermaid(note)))
}
