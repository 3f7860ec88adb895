//! The words that start an item in a machine, and those that Rust reserves.

#[rustfmt::skip]
pub const STATE: [&str; 13] = [
    "state", "initial", "parallel", "final", "use", "enter", "exit", "update", "blend",
    "events", "validate", "changed", "assert",
];
pub const RULE: [&str; 10] =
    ["on", "ignore", "defer", "when", "otherwise", "after", "every", "always", "done", "failed"];
pub const DEFINITION: [&str; 3] = ["let", "guard", "action"];

pub fn is_item_keyword(word: &str) -> bool {
    STATE.contains(&word) || RULE.contains(&word) || DEFINITION.contains(&word)
}

#[rustfmt::skip]
pub fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "_" | "Self" | "abstract" | "as" | "async" | "await" | "become" | "box" | "break" | "const" | "continue"
            | "crate" | "do" | "dyn" | "else" | "enum" | "extern" | "false" | "final" | "fn" | "for" | "if" | "impl"
            | "in" | "let" | "loop" | "macro" | "match" | "mod" | "move" | "mut" | "override" | "priv" | "pub"
            | "ref" | "return" | "self" | "static" | "struct" | "super" | "trait" | "true" | "try" | "type"
            | "typeof" | "unsafe" | "unsized" | "use" | "virtual" | "where" | "while" | "yield"
    )
}
