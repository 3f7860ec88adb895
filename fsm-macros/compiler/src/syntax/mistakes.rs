//! What newcomers write at the start of an item, and what they mean by it.

use proc_macro2::Delimiter;
use syn::{Error, Result};

use super::cursor::Cursor;
use super::keywords::{self, is_item_keyword};
use crate::diagnostics::closest;

/// The words that other libraries, or Rust, have for our keywords.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 9] = [
    ("entry", "enter"), ("on_entry", "enter"), ("on_enter", "enter"), ("on_exit", "exit"), ("on_update", "update"),
    ("tick", "update"), ("timeout", "after"), ("if", "when"), ("else", "otherwise"),
];

fn keyword_meant(word: &str) -> Option<&'static str> {
    let synonym = SYNONYMS.iter().find(|(written, _)| written.eq_ignore_ascii_case(word));
    let keywords = keywords::STATE.into_iter().chain(keywords::RULE).chain(keywords::DEFINITION);
    synonym.map(|&(_, meant)| meant).or_else(|| closest(word, keywords))
}

/// Whether a rule's guard, actions or target start `ahead` tokens on.
fn starts_clause(cursor: &Cursor, ahead: usize) -> bool {
    cursor.is_arrow(ahead) || matches!(cursor.word(ahead), "if" | "try" | "do")
}

/// `Idle;` or `Idle { … }`
pub fn is_bare_state(cursor: &Cursor) -> bool {
    let stands_alone = cursor.peek(1).is_none() || cursor.is_punct(1, ";") || cursor.is_punct(1, ",");
    let has_body = cursor.is_group(1, Delimiter::Brace) && !starts_clause(cursor, 2);
    let is_keyword = matches!(cursor.word(0), "Enter" | "Entry" | "Exit" | "Events");
    cursor.word(0).starts_with(char::is_uppercase) && (stands_alone || has_body && !is_keyword)
}

/// `on enter { … }`. It could only be a rule if an event were named in lower case, and the rule did nothing.
pub fn is_hook_after_on(cursor: &Cursor) -> bool {
    let body = 2 + usize::from(cursor.is_group(2, Delimiter::Parenthesis));
    matches!(cursor.word(1), "enter" | "entry" | "exit" | "update")
        && cursor.is_group(body, Delimiter::Brace)
        && !starts_clause(cursor, body + 1)
}

/// Reports the mistake and leaves the cursor at the keyword that was meant, or else gives the mistake back.
pub fn correct_keyword(cursor: &mut Cursor) -> Result<()> {
    let word = cursor.word(0).to_owned();
    let span = cursor.span();
    let is_pattern = word == "_" || word.starts_with(char::is_uppercase);
    let refuse = |message: &str| Err(Error::new(span, message));
    let (skipped, meant, message) = match (word.as_str(), keyword_meant(&word)) {
        _ if cursor.is_punct(0, ";") => return refuse("this `;` ends nothing; remove it"),
        ("on", _) => {
            let meant = if cursor.word(1) == "entry" { "enter" } else { cursor.word(1) };
            (1, meant.to_owned(), format!("a hook is written without `on`: `{meant} {{ … }}`"))
        }
        ("pub", _) if is_item_keyword(cursor.word(1)) => {
            (1, cursor.word(1).to_owned(), "everything in a machine has the machine's visibility; remove `pub`".into())
        }
        ("fn", _) => return refuse("declare an `action` or a `guard`, or move this function out of the machine"),
        ("states" | "transitions", _) => {
            return refuse("declare each state by itself, with its rules inside: `state Idle { on Start => Busy; }`");
        }
        _ if is_pattern && starts_clause(cursor, 1 + usize::from(cursor.is_payload(1))) && word != "Otherwise" => {
            return refuse(&format!("a rule starts with `on`: `on {word} …`"));
        }
        (_, None) if !word.is_empty() && cursor.is_colon(1) => {
            return refuse(&format!("a field is declared with `let`: `let {word}: Type;`"));
        }
        (_, Some(meant)) => (0, meant.to_owned(), format!("unknown keyword `{word}`; did you mean `{meant}`?")),
        (_, None) => return Err(cursor.expected("a state, a rule (`on`, `when`, `after`, …), a hook or a declaration")),
    };
    cursor.diagnostics.error(span, message);
    cursor.skip(skipped);
    cursor.correct(&meant);
    Ok(())
}
