//! Tokens as one line of text, spaced as a person would write them.

use proc_macro2::{Delimiter, Spacing, TokenTree};

use super::cursor::is_keyword;

/// The text is the same on every compiler, unlike a token stream's `Display`; snapshots use it as a key.
pub fn text_of(trees: impl IntoIterator<Item = TokenTree>) -> String {
    let mut text = String::new();
    write(&mut text, &trees.into_iter().collect::<Vec<_>>());
    text
}

/// Every identifier and lifetime in `tokens`, at any depth.
pub fn words_of(tokens: proc_macro2::TokenStream) -> Vec<String> {
    let mut words = Vec::new();
    let mut is_lifetime = false;
    let mut pending = vec![tokens.into_iter()];
    while let Some(trees) = pending.last_mut() {
        let Some(tree) = trees.next() else {
            pending.pop();
            continue;
        };
        match &tree {
            TokenTree::Ident(ident) => words.push(if is_lifetime { format!("'{ident}") } else { ident.to_string() }),
            TokenTree::Group(group) => pending.push(group.stream().into_iter()),
            _ => {}
        }
        is_lifetime = matches!(&tree, TokenTree::Punct(punct) if punct.as_char() == '\'');
    }
    words
}

fn write(text: &mut String, trees: &[TokenTree]) {
    // Whether the next token is written without a space before it.
    let mut glued = true;
    let mut after_operand = false;
    let mut open_angles = 0_usize;
    let mut in_parameters = false;
    let mut rest = trees;
    while let [tree, tail @ ..] = rest {
        rest = tail;
        let mut put = |piece: &str, is_suffix: bool| {
            if !glued && !is_suffix {
                text.push(' ');
            }
            text.push_str(piece);
        };
        (glued, after_operand) = match tree {
            TokenTree::Ident(ident) => {
                let word = ident.to_string();
                put(&word, false);
                (
                    word == "in",
                    !is_keyword(&word) || matches!(word.as_str(), "_" | "self" | "Self" | "await" | "true" | "false"),
                )
            }
            TokenTree::Literal(literal) => {
                put(&literal.to_string().replace('\n', "\\n").replace('\t', "\\t").replace('\r', ""), false);
                (false, true)
            }
            TokenTree::Group(group) => {
                let inner: Vec<TokenTree> = group.stream().into_iter().collect();
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace if inner.is_empty() => ("{", "}"),
                    Delimiter::Brace => ("{ ", " }"),
                    Delimiter::None => ("", ""),
                };
                put(open, after_operand && matches!(open, "(" | "["));
                write(text, &inner);
                text.push_str(close);
                (false, true)
            }
            TokenTree::Punct(first) => {
                let mut symbol = first.as_char().to_string();
                let mut spacing = first.spacing();
                while let (Spacing::Joint, [TokenTree::Punct(next), tail @ ..]) = (spacing, rest)
                    && is_operator(&format!("{symbol}{}", next.as_char()), open_angles)
                {
                    symbol.push(next.as_char());
                    (spacing, rest) = (next.spacing(), tail);
                }
                let opens_angle = symbol == "<" && (!after_operand || open_angles > 0);
                let closes_angle = symbol == ">" && open_angles > 0;
                open_angles = open_angles + usize::from(opens_angle) - usize::from(closes_angle);
                let is_tight = opens_angle
                    || matches!(symbol.as_str(), "." | "::" | ".." | "..=")
                    || symbol == "!" && after_operand;
                let ends_operand = symbol == "?" || closes_angle;
                let ends_parameters = symbol == "|" && in_parameters;
                in_parameters = if symbol == "|" { !in_parameters && !after_operand } else { in_parameters };
                let is_separator = ends_parameters || matches!(symbol.as_str(), "," | ";" | ":");
                put(&symbol, is_separator || ends_operand || is_tight && after_operand);
                (is_tight || !after_operand && !is_separator && !ends_operand && symbol != "||", ends_operand)
            }
        };
    }
}

#[rustfmt::skip]
fn is_operator(symbol: &str, open_angles: usize) -> bool {
    matches!(
        symbol,
        "::" | ".." | "..=" | "->" | "=>" | "==" | "!=" | "<=" | ">=" | "&&" | "||" | "<<" | "<<=" | ">>="
            | "+=" | "-=" | "*=" | "/=" | "%=" | "^=" | "&=" | "|="
    ) || symbol == ">>" && open_angles == 0
}

#[cfg(test)]
mod tests {
    #[test]
    fn common_rust_reads_as_it_was_written() {
        for source in [
            "!in(Red) && body.distance() <= *limit - 1",
            "Vec::<Vec<u8>>::new().len() > -x[0]",
            "{ log.push(format!(\"{x}\")); *n += 1; }",
            "let Some(foe) = find(&mut body, 0..=3)?",
            "_ = all.iter().any(|&x| x | 1 > 2, |_, (a, b)| -a, move || true)",
            "Hit { damage, .. } | Key('q')",
        ] {
            assert_eq!(super::text_of(source.parse::<proc_macro2::TokenStream>().unwrap()), source);
        }
    }
}
