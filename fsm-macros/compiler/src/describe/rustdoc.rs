//! The declaration as Markdown, for the rustdoc of the user's machine.

use super::target::target_cell;
use super::{actions_text, attempt_text, code, failure_of, guard_text, is_initial_child};
use crate::model::{Chart, Kind, ROOT, Rule, StateId};

const HEADINGS: [&str; 6] = ["State", "Trigger", "Guard", "Actions", "Target", "Notes"];

type Row = [String; HEADINGS.len()];

/// Lists the states and the rules.
pub fn rustdoc(chart: &Chart) -> String {
    let summary = chart.header().attributes.docs().next().is_none().then_some("A state machine.");
    let mut lines: Vec<String> = summary.into_iter().chain(["", "# States", ""]).map(str::to_owned).collect();
    lines.extend(chart.descendants(ROOT).map(|state| state_item(chart, state)));
    let rows: Vec<Row> = chart.rules.iter().flat_map(|rule| table_rows(chart, rule)).collect();
    if !rows.is_empty() {
        lines.extend(["", "# Rules", ""].map(str::to_owned));
        lines.extend(table(&rows));
    }
    // Rustdoc removes the indent that all lines share, and those of a `///` comment have one space.
    lines.iter().map(|line| format!(" {line}\n")).collect()
}

fn state_item(chart: &Chart, id: StateId) -> String {
    let state = &chart.states[id];
    let marks = [
        is_initial_child(chart, id).then_some("initial"),
        (state.kind == Kind::Parallel).then_some("parallel"),
        (state.kind == Kind::Final).then_some("final"),
    ];
    let marks: Vec<&str> = marks.into_iter().flatten().collect();
    let marks = if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) };
    let about = first_paragraph(&state.syntax.attributes.doc());
    let indent = "  ".repeat(chart.lineage(id).count() - 2);
    format!("{indent}- {}{marks}{}{about}", quoted(chart, id), if about.is_empty() { "" } else { ": " })
}

/// The `else` of a `try` gets a row of its own.
fn table_rows(chart: &Chart, rule: &Rule) -> impl Iterator<Item = Row> {
    let syntax = rule.syntax;
    let attempt = syntax.attempt.as_ref().map(|_| format!("try {}", attempt_text(syntax)));
    let actions = (!syntax.effect.actions.is_empty()).then(|| actions_text(&syntax.effect.actions));
    let main = [
        if rule.source == ROOT { "any".to_owned() } else { quoted(chart, rule.source) },
        code(&syntax.trigger_text()),
        code(&guard_text(syntax)),
        code(&attempt.into_iter().chain(actions).collect::<Vec<_>>().join(" do ")),
        target_cell(syntax.effect.target.as_ref()),
        first_paragraph(&syntax.attributes.doc()),
    ];
    let failure = failure_of(syntax).map(|effect| {
        let actions = code(&actions_text(&effect.actions));
        let target = target_cell(effect.target.as_ref());
        [String::new(), "if `try` fails".to_owned(), String::new(), actions, target, String::new()]
    });
    std::iter::once(main).chain(failure)
}

fn quoted(chart: &Chart, state: StateId) -> String {
    format!("`{}`", chart.states[state].name)
}

/// Leaves out the columns that no rule fills.
fn table(rows: &[Row]) -> Vec<String> {
    let columns: Vec<usize> = (0..HEADINGS.len()).filter(|&at| rows.iter().any(|row| !row[at].is_empty())).collect();
    let line = |row: &Row| {
        let mut line = String::from("|");
        for cell in columns.iter().map(|&at| &row[at]) {
            line.push(' ');
            line += &if cell.contains('|') { cell.replace('|', "\\|") } else { cell.clone() };
            line += " |";
        }
        line
    };
    [HEADINGS.map(str::to_owned), HEADINGS.map(|_| "---".to_owned())].iter().chain(rows).map(line).collect()
}

/// On one line, and without a code block that follows it directly.
fn first_paragraph(doc: &str) -> String {
    let lines = doc.trim_start().lines().map(str::trim);
    lines.take_while(|line| !line.is_empty() && !line.starts_with("```")).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use syn::{Expr, ExprLit, Item, Lit};

    /// The doc comment of the struct that `source` expands to.
    fn docs(source: &str) -> Vec<String> {
        let file: syn::File = syn::parse2(crate::expand(source.parse().unwrap())).unwrap();
        let machine =
            file.items.iter().rev().find_map(|item| if let Item::Struct(it) = item { Some(it) } else { None });
        let docs = machine.unwrap().attrs.iter().filter_map(|doc| match &doc.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(text), .. }) => Some(text.value()),
            _ => None,
        });
        docs.collect::<Vec<_>>().join("\n").lines().map(|line| line[1..].to_owned()).collect()
    }

    #[test]
    fn a_machine_documents_its_states_and_rules() {
        let source = r#"
            /// A phone.
            machine Phone {
                events { Dial, Key(char), Quit }
                on Quit => Gone;
                /// Waits
                /// for a call.
                ///
                /// Not shown.
                initial state Idle {
                    on Dial try line() do ring() => (Left, Right) else _ do beep() => Idle;
                    /// Either | key.
                    on Key('`' | '|') if a() || b() => history Busy over 1s;
                }
                parallel state Busy { state Left; state Right; }
                final state Gone;
            }"#;
        let expected = [
            "A phone.",
            "",
            "# States",
            "",
            "- `Idle` (initial): Waits for a call.",
            "- `Busy` (parallel)",
            "  - `Left`",
            "  - `Right`",
            "- `Gone` (final)",
            "",
            "# Rules",
            "",
            "| State | Trigger | Guard | Actions | Target | Notes |",
            "| --- | --- | --- | --- | --- | --- |",
            "| any | `on Quit` |  |  | `Gone` |  |",
            "| `Idle` | `on Dial` |  | `try line() do ring()` | `(Left, Right)` |  |",
            "|  | if `try` fails |  | `beep()` | `Idle` |  |",
            r"| `Idle` | `` on Key('`' \| '\|') `` | `a() \|\| b()` |  | `history Busy`, blended | Either \| key. |",
        ];
        assert_eq!(docs(source), expected);
    }

    #[test]
    fn empty_columns_are_left_out() {
        let docs = docs("machine Clock { state On { after 1s => On; } }");
        assert_eq!(docs[0], "A state machine.");
        assert_eq!(docs[8..], ["| State | Trigger | Target |", "| --- | --- | --- |", "| `On` | `after 1s` | `On` |"]);
    }
}
