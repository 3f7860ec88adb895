//! W3C SCXML. What the standard has no word for goes in attributes of the `fsm` namespace.

mod done;
mod guard;
mod history;
mod markup;
mod timer;
mod transition;

use core::fmt::{self, Formatter};

use self::markup::{Attribute, Id, write_list};
use super::outline::{Bracket, Entry, Indent, Outline};
use crate::chart::StateKind;

pub(super) fn machine(outline: Outline<'_>, f: &mut Formatter<'_>) -> fmt::Result {
    writeln!(f, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    write!(f, r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" xmlns:fsm="urn:fsm-runtime" version="1.0""#)?;
    writeln!(f, r#" datamodel="ecmascript"{}>"#, Attribute("name", outline.chart.name().trim_start_matches("r#")))?;
    outline.walk(|bracket| match bracket {
        Bracket::Open(entry) => open(entry, f),
        Bracket::Close(entry) => close(entry, f),
    })?;
    writeln!(f, "</scxml>")
}

fn element(entry: &Entry) -> &'static str {
    match entry.state.kind {
        StateKind::Final if !entry.is_region() => "final",
        StateKind::Parallel => "parallel",
        _ => "state",
    }
}

/// The machine's body is a state of its own, because `<scxml>` cannot hold transitions.
fn open(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    let id = Id(entry.chart, entry.state.index);
    write!(f, r#"{}<{} id="{id}""#, Indent(entry.depth + 1), element(entry))?;
    if entry.state.kind == StateKind::Group {
        write_list("initial", entry.entered_children().map(|child| Id(entry.chart, child.index)), f)?;
    }
    let active = Attribute("fsm:active", if entry.is_active { "true" } else { "" });
    // `<parallel>` cannot hold `<final>`. A final region completes nothing, so a plain state acts the same.
    if entry.state.kind == StateKind::Final && entry.is_region() {
        f.write_str(r#" fsm:final="true""#)?;
    }
    writeln!(f, "{active}{}{}>", Attribute("fsm:use", entry.state.uses), Attribute("fsm:doc", entry.state.doc))?;
    history::declare(entry, f)?;
    for rule in entry.rules() {
        timer::declare(entry, rule, f)?;
        transition::write_rule(entry, rule, f)?;
    }
    Ok(())
}

fn close(entry: &Entry, f: &mut Formatter<'_>) -> fmt::Result {
    // Only a final child of `<scxml>` itself ends an SCXML session.
    if entry.depth == 0 && entry.children().any(|child| child.kind == StateKind::Final) {
        writeln!(f, r#"    <transition event="done.state.{}" target="fsm.finished"/>"#, Id(entry.chart, 0))?;
        return writeln!(f, "  </state>\n  <final id=\"fsm.finished\"/>");
    }
    writeln!(f, "{}</{}>", Indent(entry.depth + 1), element(entry))
}
