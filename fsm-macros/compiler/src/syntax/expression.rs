//! Finds where a Rust expression ends, without parsing it.

use proc_macro2::{Delimiter, Group, TokenTree};
use syn::Result;

use super::cursor::Cursor;
use super::fragment::Fragment;

/// What else ends an expression, besides `;`, `,`, `=>` and a word that cannot continue it.
#[derive(Clone, Copy, Default)]
pub struct Until {
    /// `&&` and `||`, for the operands of a guard.
    pub logic: bool,
    /// A block, as after `if`.
    pub block: bool,
}

impl Cursor<'_> {
    pub fn expression(&mut self, until: Until, what: &str) -> Result<Fragment> {
        match self.expression_length(0, until) {
            0 => Err(self.expected(what)),
            length => Fragment::new(self.take(length)),
        }
    }

    /// The number of tokens in the expression that starts `start` tokens on.
    pub fn expression_length(&self, start: usize, until: Until) -> usize {
        let mut ahead = start;
        // After an operand, only an operator can continue the expression.
        let mut after_operand = false;
        // The `if`, `match`, `while` and `for` keywords whose blocks are still to come.
        let mut open_heads = 0_usize;
        let mut has_heads = false;
        while let Some(tree) = self.peek(ahead) {
            let mut length = 1;
            match tree {
                TokenTree::Ident(_) => match self.word(ahead) {
                    "do" | "try" => break,
                    "else" if self.is_group(ahead + 1, Delimiter::Brace) || self.word(ahead + 1) == "if" => {
                        after_operand = false;
                    }
                    "else" => break,
                    "as" => length += self.cast_length(ahead + 1),
                    "raw" if !after_operand && matches!(self.word(ahead + 1), "const" | "mut") => {}
                    "in" if has_heads => after_operand = false,
                    _ if after_operand => break,
                    "if" | "match" | "while" | "for" => {
                        open_heads += 1;
                        has_heads = true;
                    }
                    "mut" | "const" | "let" | "move" | "async" | "unsafe" | "loop" | "return" | "dyn" | "ref" => {}
                    _ => after_operand = true,
                },
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace && after_operand => {
                    // In `if let Hit { .. } = e { … }` the pattern uses up the open head, so once there has been
                    // a head, any block may continue the expression.
                    if open_heads == 0 && until.block || !has_heads && !self.is_struct_literal(ahead, group) {
                        break;
                    }
                    open_heads = open_heads.saturating_sub(1);
                }
                TokenTree::Literal(_) if after_operand => break,
                TokenTree::Group(_) | TokenTree::Literal(_) => after_operand = true,
                TokenTree::Punct(punct) => {
                    let is = |symbol| self.is_punct(ahead, symbol);
                    let is_logic = after_operand && (is("&&") || is("||"));
                    if is(";") || is(",") || is("=>") || is("->") || (is("#") && after_operand) {
                        break;
                    }
                    if is_logic && until.logic && open_heads == 0 {
                        break;
                    }
                    if is_logic || is("<<") && after_operand || is("'") {
                        length = 2;
                    } else if is("<") && !after_operand {
                        ahead += self.angle_length(ahead);
                        after_operand = true;
                        continue;
                    } else if is("|") && !after_operand {
                        length = self.closure_head_length(ahead);
                    }
                    after_operand = punct.as_char() == '?';
                }
            }
            ahead += length;
        }
        ahead - start
    }

    /// The number of tokens in the type that starts `start` tokens on, after an `as`.
    fn cast_length(&self, start: usize) -> usize {
        let mut ahead = start;
        loop {
            let is = |symbol| self.is_punct(ahead, symbol);
            let is_prefix = matches!(self.word(ahead), "mut" | "const" | "dyn" | "unsafe" | "extern");
            if is_prefix || is("&") || is("*") || matches!(self.peek(ahead), Some(TokenTree::Literal(_))) {
                ahead += 1;
            } else if is("'") || is("::") {
                ahead += 2;
            } else if self.word(ahead) == "for" {
                ahead += 1 + self.angle_length(ahead + 1);
            } else if self.peek(ahead).is_none() || is(";") {
                return ahead - start;
            } else {
                ahead += self.segment_length(ahead);
                if !self.is_punct(ahead, "::") && !self.is_punct(ahead, "->") {
                    return ahead - start;
                }
                ahead += 2;
            }
        }
    }

    /// The number of tokens in one part of a type's path, with its arguments.
    fn segment_length(&self, start: usize) -> usize {
        if self.is_punct(start, "<") {
            return self.angle_length(start);
        }
        // Rust reads a `<` after the type of a cast as the start of its arguments, too.
        if self.is_punct(start + 1, "<") && !self.is_punct(start + 1, "<=") {
            return 1 + self.angle_length(start + 1);
        }
        1 + usize::from(self.is_group(start + 1, Delimiter::Parenthesis))
    }

    /// Whether the `block` that is `ahead` tokens on could hold the fields of a struct that is named before it.
    fn is_struct_literal(&self, ahead: usize, block: &Group) -> bool {
        let is_named = match self.peek(ahead - 1) {
            Some(TokenTree::Group(name)) => name.delimiter() == Delimiter::None,
            name => matches!(name, Some(TokenTree::Ident(_))) || self.is_punct(ahead - 1, ">"),
        };
        let inner = self.inside(block);
        let is_shorthand = inner.peek(1).is_none() || inner.is_punct(1, ",");
        is_named
            && (inner.is_colon(1)
                || inner.is_punct(0, "..")
                || inner.is_punct(0, "#")
                || is_shorthand && !self.word(ahead - 1).starts_with(char::is_lowercase))
    }

    /// The number of tokens in `|a, b|`, with its return type.
    fn closure_head_length(&self, start: usize) -> usize {
        let find = |from: usize, found: &dyn Fn(usize) -> bool| {
            let stops = |&ahead: &usize| self.peek(ahead).is_none() || self.is_punct(ahead, ";") || found(ahead);
            (from..).find(stops).filter(|&ahead| found(ahead))
        };
        let end = find(start + 1, &|ahead| self.is_punct(ahead, "|")).unwrap_or(start) + 1;
        let body = self.is_punct(end, "->").then(|| find(end, &|ahead| self.is_group(ahead, Delimiter::Brace)));
        body.flatten().unwrap_or(end) - start
    }
}

/// How many expressions the parentheses of a call hold.
pub fn count_arguments(arguments: &Group) -> usize {
    let diagnostics = crate::diagnostics::Diagnostics::default();
    let mut cursor = Cursor::new(arguments.stream(), arguments.span(), &diagnostics);
    let mut count = 0;
    while !cursor.is_empty() {
        count += 1;
        while !cursor.is_empty() && cursor.eat_punct(",").is_none() {
            cursor.skip(cursor.expression_length(0, Until::default()).max(1));
        }
    }
    count
}
