//! A guard as a condition: `in(V)` becomes `In('V')`, and the rest stays as written.

use core::fmt::{self, Display, Formatter};

pub(super) struct Guard(pub(super) &'static str);

impl Display for Guard {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut rest = self.0;
        while !rest.is_empty() {
            if let Some((state, after)) = rest.strip_prefix("in(").and_then(|test| test.split_once(')')) {
                write!(f, "In('{}')", state.trim_start_matches("r#"))?;
                rest = after;
            } else {
                let (token, after) = rest.split_at(token_length(rest));
                f.write_str(token)?;
                rest = after;
            }
        }
        Ok(())
    }
}

/// The length of the literal, word or character that starts `text`. Neither `"in(A)"` nor `min(a)` tests a state.
fn token_length(text: &str) -> usize {
    if let Some(quote) = [r#"'"'"#, r#"'\"'"#].into_iter().find(|quote| text.starts_with(quote)) {
        return quote.len();
    }
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let is_raw = matches!(&text[..word], "r" | "br" | "cr");
    let hashes = if is_raw { text[word..].bytes().take_while(|&byte| byte == b'#').count() } else { 0 };
    match text[word + hashes..].strip_prefix('"') {
        Some(inside) => text.len() - after_string(inside, is_raw, hashes).len(),
        None if word > 0 => word,
        None => text.chars().next().map_or(0, char::len_utf8),
    }
}

/// What follows the string literal that `inside` starts within.
fn after_string(inside: &str, is_raw: bool, hashes: usize) -> &str {
    let mut chars = inside.chars();
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        if c == '\\' && !is_raw {
            chars.next();
        } else if c == '"' && rest.bytes().take_while(|&byte| byte == b'#').count() >= hashes {
            return &rest[hashes..];
        }
    }
    ""
}
