//! Guards: formulas over `in(State)` and Rust expressions.

use proc_macro2::{Delimiter, Ident, Span, TokenTree};
use syn::{Error, Result};

use super::cursor::Cursor;
use super::expression::Until;
use super::fragment::Fragment;
use super::pattern::{Pattern, skip_enum_name};
use super::text::text_of;
use crate::limits;

#[derive(Clone)]
pub enum Formula<Atom> {
    /// True if empty.
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    Atom(Atom),
}

pub struct Guard {
    pub trees: Vec<TokenTree>,
    pub formula: Formula<Atom>,
}

pub enum Atom {
    In(Ident),
    /// An expression, which may turn out to name a declared guard.
    Rust(Fragment),
    Let {
        span: Span,
        pattern: Pattern,
        value: Fragment,
    },
}

impl<Atom> Formula<Atom> {
    pub const TRUE: Self = Self::All(Vec::new());

    pub fn atoms(&self) -> Vec<&Atom> {
        match self {
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
            Self::Not(inner) => inner.atoms(),
            Self::Atom(atom) => vec![atom],
        }
    }

    /// The operands of the outermost `&&`.
    pub fn conjuncts(&self) -> &[Self] {
        match self {
            Self::All(parts) => parts,
            other => std::slice::from_ref(other),
        }
    }

    /// Replaces each atom with a formula, in the order written.
    pub fn map<'a, Other>(&'a self, replace: &mut impl FnMut(&'a Atom) -> Formula<Other>) -> Formula<Other> {
        match self {
            Self::All(parts) => Formula::All(parts.iter().map(|part| part.map(replace)).collect()),
            Self::Any(parts) => Formula::Any(parts.iter().map(|part| part.map(replace)).collect()),
            Self::Not(inner) => Formula::Not(Box::new(inner.map(replace))),
            Self::Atom(atom) => replace(atom),
        }
    }
}

impl Guard {
    /// With `before_block`, a `{ … }` ends the guard.
    pub fn parse(cursor: &mut Cursor, before_block: bool) -> Result<Self> {
        let start = cursor.position();
        let formula = any(cursor, Until { logic: true, block: before_block }, 0)?;
        Ok(Self { trees: cursor.since(start).to_vec(), formula })
    }

    pub fn text(&self) -> String {
        text_of(self.trees.iter().cloned())
    }
}

fn any(cursor: &mut Cursor, until: Until, depth: usize) -> Result<Formula<Atom>> {
    let all = |cursor: &mut Cursor| chain(cursor, "&&", Formula::All, |cursor| operand(cursor, until, depth));
    chain(cursor, "||", Formula::Any, all)
}

fn chain(
    cursor: &mut Cursor,
    operator: &str,
    join: fn(Vec<Formula<Atom>>) -> Formula<Atom>,
    part: impl Fn(&mut Cursor) -> Result<Formula<Atom>>,
) -> Result<Formula<Atom>> {
    let mut parts = vec![part(cursor)?];
    while cursor.eat_punct(operator).is_some() {
        parts.push(part(cursor)?);
    }
    Ok(if parts.len() == 1 { parts.remove(0) } else { join(parts) })
}

fn operand(cursor: &mut Cursor, until: Until, depth: usize) -> Result<Formula<Atom>> {
    if let Some(span) = cursor.eat_word("let") {
        let pattern = Pattern::parse_before_equals(cursor)?;
        return Ok(Formula::Atom(Atom::Let { span, pattern, value: cursor.expression(until, "an expression")? }));
    }
    if cursor.word(0) == "not" && !cursor.word(1).is_empty() && !matches!(cursor.word(1), "do" | "try" | "as") {
        return Err(Error::new(cursor.span(), "write `!` in place of `not`"));
    }
    let length = cursor.expression_length(0, until);
    let negations = (0..length).take_while(|&ahead| cursor.is_punct(ahead, "!")).count();
    // In `!a == b` the `!` belongs to `a`, so the whole is one Rust expression.
    let has_operator = (negations + 1..length)
        .any(|ahead| matches!(cursor.peek(ahead), Some(TokenTree::Punct(punct)) if !".:".contains(punct.as_char())));
    let negations = if has_operator { 0 } else { negations };
    cursor.skip(negations);
    let formula = if cursor.eat_word("in").is_some() {
        let group = cursor.group(Delimiter::Parenthesis, "a state in parentheses, as in `in(Idle)`")?;
        let mut inner = cursor.inside(&group);
        skip_enum_name(&mut inner, "state");
        let state = inner.name("a state")?;
        if !inner.is_empty() {
            return Err(Error::new(inner.span(), "`in` takes one state; for several write `in(A) || in(B)`"));
        }
        Formula::Atom(Atom::In(state))
    } else if length == negations + 1
        && let Some(formula) = parenthesised(cursor, depth)?
    {
        formula
    } else {
        Formula::Atom(Atom::Rust(cursor.expression(until, "a guard")?))
    };
    Ok(if negations % 2 == 1 { Formula::Not(Box::new(formula)) } else { formula })
}

fn parenthesised(cursor: &mut Cursor, depth: usize) -> Result<Option<Formula<Atom>>> {
    let Some(group) = cursor.eat_group(Delimiter::Parenthesis).or_else(|| cursor.eat_group(Delimiter::None)) else {
        return Ok(None);
    };
    if depth == limits::NESTING {
        let message =
            format!("a guard's parentheses nest at most {} deep; declare a `guard` for a part", limits::NESTING);
        return Err(Error::new(group.span_open(), message));
    }
    let mut inner = cursor.inside(&group);
    let formula = any(&mut inner, Until { logic: true, block: false }, depth + 1)?;
    if inner.is_empty() { Ok(Some(formula)) } else { Err(inner.expected("`&&`, `||` or `)`")) }
}
