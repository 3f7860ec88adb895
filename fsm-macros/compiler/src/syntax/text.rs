//! Tokens as one line of text, spaced as a person would write them.

use proc_macro2::{Delimiter, Group, Punct, Spacing, TokenTree};
use quote::ToTokens;
use syn::Expr;

use super::keywords::is_keyword;

/// Prints `trees`. The text is the same on every compiler, unlike a token stream's `Display`; snapshots use it as a key.
pub fn text_of(trees: impl IntoIterator<Item = TokenTree>) -> String {
    let mut text = String::new();
    write(&mut text, &trees.into_iter().collect::<Vec<_>>());
    text
}

fn write(text: &mut String, trees: &[TokenTree]) {
    // Whether the next token is written without a space before it.
    let mut glued = true;
    let mut after_operand = false;
    let mut open_angles = 0_usize;
    let mut in_parameters = false;
    // The operator whose right operand comes next.
    let mut pending = None;
    let mut statement = trees;
    let mut rest = trees;
    while let [tree, tail @ ..] = rest {
        rest = tail;
        let before = pending.take();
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
                pending = before.filter(|_| word == "mut");
                // The `in` of a `for` loop follows its pattern.
                (word == "in" && !after_operand, is_operand(&word))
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
                    Delimiter::None if needs_parentheses(group, before, next_operator(rest, open_angles)) => ("(", ")"),
                    Delimiter::None => ("", ""),
                };
                put(open, after_operand && matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket));
                write(text, &inner);
                text.push_str(close);
                let ends_statement = group.delimiter() == Delimiter::Brace && ends_at_block(statement, rest);
                if ends_statement {
                    statement = rest;
                }
                (false, !ends_statement)
            }
            TokenTree::Punct(first) => {
                let symbol = take_symbol(first, &mut rest, open_angles);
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
                if symbol == ";" {
                    statement = rest;
                }
                if !is_separator && !opens_angle && !closes_angle {
                    pending = if after_operand { Precedence::infix(&symbol) } else { Precedence::prefix(&symbol) };
                }
                (is_tight || !after_operand && !is_separator && !ends_operand && symbol != "||", ends_operand)
            }
        };
    }
}

fn is_operand(word: &str) -> bool {
    !is_keyword(word) || matches!(word, "_" | "self" | "Self" | "await" | "true" | "false")
}

/// Whether the block before `rest` ends `statement`, so that a `*` after it is not a product.
fn ends_at_block(statement: &[TokenTree], rest: &[TokenTree]) -> bool {
    let goes_on = match rest.first() {
        Some(TokenTree::Ident(word)) => word == "else" || word == "in",
        Some(TokenTree::Punct(punct)) => !"*&-!".contains(punct.as_char()),
        _ => false,
    };
    let Some(TokenTree::Ident(first)) = statement.first() else { return false };
    !goes_on && ["if", "for", "while", "loop", "match"].iter().any(|keyword| first == keyword)
}

/// The operator that starts at `first`, with the characters that it takes from `rest`.
fn take_symbol(first: &Punct, rest: &mut &[TokenTree], open_angles: usize) -> String {
    let mut symbol = first.as_char().to_string();
    let mut spacing = first.spacing();
    while let (Spacing::Joint, [TokenTree::Punct(next), tail @ ..]) = (spacing, *rest)
        && is_operator(&format!("{symbol}{}", next.as_char()), open_angles)
    {
        symbol.push(next.as_char());
        spacing = next.spacing();
        *rest = tail;
    }
    symbol
}

/// How tightly an operator holds its operands, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Statement,
    Range,
    Or,
    And,
    Comparison,
    BitOr,
    BitXor,
    BitAnd,
    Shift,
    Sum,
    Product,
    Cast,
    Prefix,
    Postfix,
}

impl Precedence {
    fn infix(symbol: &str) -> Option<Self> {
        Some(match symbol {
            ".." | "..=" => Self::Range,
            "||" => Self::Or,
            "&&" => Self::And,
            "==" | "!=" | "<" | "<=" | ">" | ">=" => Self::Comparison,
            "|" | "@" => Self::BitOr,
            "^" => Self::BitXor,
            "&" => Self::BitAnd,
            "<<" | ">>" => Self::Shift,
            "+" | "-" => Self::Sum,
            "*" | "/" | "%" => Self::Product,
            _ => return None,
        })
    }

    fn prefix(symbol: &str) -> Option<Self> {
        match symbol {
            "!" | "-" | "*" | "&" | "&&" => Some(Self::Prefix),
            ".." | "..=" => Some(Self::Range),
            _ => None,
        }
    }

    /// The precedence of the outermost operator, if there is one.
    fn of(expression: &Expr) -> Option<Self> {
        match expression {
            Expr::Group(group) => Self::of(&group.expr),
            Expr::Binary(binary) => Self::infix(&text_of(binary.op.to_token_stream())).or(Some(Self::Statement)),
            Expr::Assign(_) | Expr::Break(_) | Expr::Closure(_) | Expr::Return(_) => Some(Self::Statement),
            Expr::Range(_) => Some(Self::Range),
            Expr::Cast(_) => Some(Self::Cast),
            Expr::RawAddr(_) | Expr::Reference(_) | Expr::Unary(_) => Some(Self::Prefix),
            _ => None,
        }
    }
}

/// The operator at the start of `rest`, which follows an operand.
fn next_operator(rest: &[TokenTree], open_angles: usize) -> Option<Precedence> {
    let (next, mut rest) = rest.split_first()?;
    match next {
        TokenTree::Ident(word) if word == "as" => Some(Precedence::Cast),
        TokenTree::Group(group) if matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::Bracket) => {
            Some(Precedence::Postfix)
        }
        TokenTree::Punct(first) => match take_symbol(first, &mut rest, open_angles).as_str() {
            "." | "?" => Some(Precedence::Postfix),
            ">" if open_angles > 0 => None,
            symbol => Precedence::infix(symbol),
        },
        _ => None,
    }
}

/// Whether the operators around a `macro_rules!` argument would seem to take only a part of it.
fn needs_parentheses(argument: &Group, before: Option<Precedence>, after: Option<Precedence>) -> bool {
    let Some(own) = syn::parse2(argument.stream()).ok().as_ref().and_then(Precedence::of) else { return false };
    let chains = !matches!(own, Precedence::Comparison | Precedence::Range);
    let loses_start = own != Precedence::Prefix && before.is_some_and(|before| before >= own);
    let loses_end = after.is_some_and(|after| after > own || after == own && !chains);
    loses_start || loses_end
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
    use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

    /// The text of `source` once `macro_rules!` has put `argument` in place of each `ARG`.
    fn substituted(source: &str, argument: &str) -> String {
        super::text_of(source.parse::<TokenStream>().unwrap().into_iter().map(|tree| match tree {
            TokenTree::Ident(word) if word == "ARG" => Group::new(Delimiter::None, argument.parse().unwrap()).into(),
            other => other,
        }))
    }

    #[test]
    fn an_argument_gets_the_parentheses_that_its_meaning_needs() {
        for (source, argument, expected) in [
            ("2 * ARG", "1 + 2", "2 * (1 + 2)"),
            ("ARG - ARG", "a - b", "a - b - (a - b)"),
            ("!ARG && ARG", "a > b", "!(a > b) && a > b"),
            ("ARG && c", "a || b", "(a || b) && c"),
            ("ARG == c", "a < b", "(a < b) == c"),
            ("ARG.abs() * ARG", "-x", "(-x).abs() * -x"),
            ("ARG as u8", "a + b", "(a + b) as u8"),
            ("&mut ARG", "a..b", "&mut (a..b)"),
            ("ARG(1)", "|x| x", "(|x| x)(1)"),
            ("key @ ARG", "'a' | 'b'", "key @ ('a' | 'b')"),
            ("x = ARG", "a + b", "x = a + b"),
            ("ARG * 2", "f(a + b)", "f(a + b) * 2"),
            ("size_of::<ARG>()", "&str", "size_of::<&str>()"),
        ] {
            assert_eq!(substituted(source, argument), expected);
        }
    }

    #[test]
    fn common_rust_reads_as_it_was_written() {
        for source in [
            "!in(Red) && body.distance() <= *limit - 1",
            "Vec::<Vec<u8>>::new().len() > -x[0]",
            "{ log.push(format!(\"{x}\")); *n += 1; }",
            "let Some(foe) = find(&mut body, 0..=3)?",
            "_ = all.iter().any(|&x| x | 1 > 2, |_, (a, b)| -a, move || true)",
            "Hit { damage, .. } | Key('q')",
            "{ for x in 0..3 { f(x) } *n += 1; if a { b() } else { c() } *n -= STEP }",
            "{ for (a, b) in *pairs { f(a) } *n = Size { x }.x * match k { _ => 1 } * 2 }",
        ] {
            assert_eq!(super::text_of(source.parse::<TokenStream>().unwrap()), source);
        }
    }
}
