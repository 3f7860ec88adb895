//! Keeps users' text from being read as a format's syntax.

use core::fmt::{self, Display, Formatter, Write};

/// A line of a DOT label ends at the first space after this many characters. Mermaid wraps lines by itself.
const DOT_COLUMNS: usize = 28;

/// Mermaid reads a line as a statement if this word, a space and a direction such as `LR` are anywhere in it.
const MERMAID_KEYWORD: &[u8] = b"direction";

/// Text for a Mermaid label.
pub(super) struct Mermaid<T>(pub(super) T);

impl<T: Display> Display for Mermaid<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut previous = ' ';
        let mut keyword_so_far = 0;
        let mut holds_underscore = false;
        each_char(&self.0, |c| {
            // Only between two letters is an underscore sure not to be Markdown.
            if core::mem::take(&mut holds_underscore) {
                f.write_str(if c.is_alphanumeric() { "_" } else { "#95;" })?;
            }
            let follows_keyword = keyword_so_far == MERMAID_KEYWORD.len();
            keyword_so_far = match u8::try_from(c.to_ascii_lowercase()) {
                Ok(letter) if MERMAID_KEYWORD.get(keyword_so_far) == Some(&letter) => keyword_so_far + 1,
                letter => usize::from(letter == Ok(MERMAID_KEYWORD[0])),
            };
            holds_underscore = c == '_' && previous.is_alphanumeric();
            previous = c;
            match c {
                '\n' => f.write_str("<br>"),
                ' ' if !follows_keyword => f.write_char(c),
                _ if holds_underscore => Ok(()),
                _ if c.is_alphanumeric() || "(),.!?'=/+".contains(c) => f.write_char(c),
                _ => write!(f, "#{};", u32::from(c)),
            }
        })?;
        if holds_underscore { f.write_str("#95;") } else { Ok(()) }
    }
}

/// Text for a quoted DOT string.
pub(super) struct Dot<T>(pub(super) T);

impl<T: Display> Display for Dot<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut column = 0;
        let mut holds_space = false;
        each_char(&self.0, |c| {
            // A closing brace does not get a line to itself.
            if core::mem::take(&mut holds_space) {
                f.write_str(if c == '}' { " " } else { "\\n" })?;
                column = if c == '}' { column } else { 0 };
            }
            column += 1;
            match c {
                ' ' if column > DOT_COLUMNS => {
                    holds_space = true;
                    Ok(())
                }
                '\n' => {
                    column = 0;
                    f.write_str("\\n")
                }
                '"' | '\\' => write!(f, "\\{c}"),
                // Graphviz expands entities even in plain labels.
                '&' => f.write_str("&amp;"),
                _ => f.write_char(c),
            }
        })
    }
}

/// Text for an XML attribute or element.
pub(super) struct Xml<T>(pub(super) T);

impl<T: Display> Display for Xml<T> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        each_char(&self.0, |c| match c {
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '&' => f.write_str("&amp;"),
            '"' => f.write_str("&quot;"),
            '\n' => f.write_str("&#10;"),
            _ => f.write_char(c),
        })
    }
}

/// Passes on each character of `text`. Those that no format can show come as Rust escapes.
fn each_char(text: &dyn Display, mut visit: impl FnMut(char) -> fmt::Result) -> fmt::Result {
    struct Sink<'a>(&'a mut dyn FnMut(char) -> fmt::Result);

    impl Write for Sink<'_> {
        fn write_str(&mut self, text: &str) -> fmt::Result {
            text.chars().try_for_each(|c| match c {
                '\n' => self.0(c),
                _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                    c.escape_default().try_for_each(&mut self.0)
                }
                _ => self.0(c),
            })
        }
    }

    write!(Sink(&mut visit), "{text}")
}
