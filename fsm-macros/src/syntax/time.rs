//! Lengths of time: `400ms`, or an expression.

use proc_macro2::{Span, TokenTree};
use syn::{Error, Lit, Result};

use super::cursor::Cursor;
use super::expression::Until;
use super::fragment::Fragment;
use super::options::Clock;

const SECOND: u64 = 1_000_000_000;
const UNITS: [(&str, u64); 5] =
    [("us", 1_000), ("ms", 1_000_000), ("s", SECOND), ("min", 60_000_000_000), ("h", 3_600_000_000_000)];
const UNIT_NAMES: &str = "`us`, `ms`, `s`, `min` or `h`";
/// Where the runtime's timers saturate.
const LONGEST_NANOS: f64 = 4.6e18;

pub enum Length {
    /// A literal, in the machine's unit: nanoseconds or ticks.
    Literal {
        units: u64,
        span: Span,
    },
    Expression(Fragment),
}

impl Length {
    pub fn parse(cursor: &mut Cursor, until: Until, clock: &Clock) -> Result<Self> {
        let fragment = cursor.expression(until, "a time, such as `500ms`")?;
        let [TokenTree::Literal(literal)] = fragment.trees.as_slice() else {
            let Some(span) = find_unit(fragment.trees.iter().cloned()) else { return Ok(Self::Expression(fragment)) };
            return Err(Error::new(
                span,
                "a time with a unit stands alone; in an expression use Rust, as in `Duration::from_millis(500)`",
            ));
        };
        let (literal, span) = (Lit::new(literal.clone()), literal.span());
        let is_bare = !is_unit(cursor.word(0)) && !is_spelt_unit(cursor.word(0));
        let units = match (literal_nanos(&literal), &literal, clock) {
            (Some(Ok(_)), _, Clock::Ticks { ty, nanos: None }) => {
                let message = format!("the length of a tick is not known; write `#[fsm(time = {ty}, tick = 1ms)]`");
                if !cursor.diagnostics.was_skipped("#tick") {
                    cursor.diagnostics.error_once(span, message);
                }
                Ok(1)
            }
            (Some(nanos), ..) => nanos.and_then(|nanos| in_units(nanos, clock, span)),
            (None, Lit::Int(ticks), Clock::Ticks { .. }) if is_bare => ticks.base10_parse(),
            // The checks need to know a zero. Any other is rounded by Rust, as `dt` is.
            (None, Lit::Float(zero), Clock::Seconds(_)) if is_bare && zero.base10_digits().parse() == Ok(0.0) => Ok(0),
            (None, Lit::Float(_), Clock::Seconds(_)) if is_bare => {
                return Ok(Self::Expression(fragment));
            }
            (None, Lit::Int(seconds), Clock::Seconds(_)) if is_bare => scaled(seconds.base10_digits(), SECOND, span),
            (None, Lit::Int(number), _) => Err(missing_unit(cursor, number.base10_digits(), span)),
            (None, Lit::Float(number), _) => Err(missing_unit(cursor, number.base10_digits(), span)),
            (None, ..) => Err(Error::new(span, "expected a time, such as `500ms`")),
        };
        Ok(Self::Literal { units: cursor.diagnostics.keep(units).unwrap_or(1), span })
    }

    pub fn units(&self) -> Option<u64> {
        match self {
            Self::Literal { units, .. } => Some(*units),
            Self::Expression(_) => None,
        }
    }

    pub fn fragment(&self) -> Option<&Fragment> {
        match self {
            Self::Literal { .. } => None,
            Self::Expression(fragment) => Some(fragment),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Literal { span, .. } => *span,
            Self::Expression(fragment) => fragment.span(),
        }
    }
}

/// The length of a number with a unit. `None` if it has no suffix, or the suffix of a Rust type.
pub fn literal_nanos(literal: &Lit) -> Option<Result<u64>> {
    let digits = match literal {
        Lit::Int(number) => number.base10_digits(),
        Lit::Float(number) => number.base10_digits(),
        _ => return None,
    };
    let suffix = literal.suffix();
    if matches!(suffix, "" | "u32" | "u64" | "f32" | "f64") {
        return None;
    }
    let Some(&(_, unit)) = UNITS.iter().find(|&&(name, _)| name == suffix) else {
        return Some(Err(Error::new(literal.span(), format!("unknown unit `{suffix}`; use {UNIT_NAMES}"))));
    };
    Some(scaled(digits, unit, literal.span()))
}

/// The nanoseconds in a number of `unit`s.
fn scaled(digits: &str, unit: u64, span: Span) -> Result<u64> {
    let nanos = digits.parse::<f64>().ok().map(|number| (number * unit as f64).round());
    let nanos = nanos.filter(|nanos| (0.0..LONGEST_NANOS).contains(nanos)).map(|nanos| nanos as u64);
    nanos.ok_or_else(|| Error::new(span, "a time must be shorter than 145 years"))
}

fn in_units(nanos: u64, clock: &Clock, span: Span) -> Result<u64> {
    let Clock::Ticks { nanos: Some(tick), .. } = *clock else { return Ok(nanos) };
    let ticks = nanos.is_multiple_of(tick).then(|| nanos / tick);
    ticks.ok_or_else(|| Error::new(span, "this is not a whole number of ticks; round it, or use a shorter `tick`"))
}

/// A literal with a unit among some Rust. A macro's arguments are its own affair.
fn find_unit(trees: impl IntoIterator<Item = TokenTree>) -> Option<Span> {
    let is_bang = |tree: &TokenTree| matches!(tree, TokenTree::Punct(punct) if punct.as_char() == '!');
    trees.into_iter().take_while(|tree| !is_bang(tree)).find_map(|tree| match tree {
        TokenTree::Literal(literal) => is_unit(Lit::new(literal.clone()).suffix()).then(|| literal.span()),
        TokenTree::Group(group) => find_unit(group.stream()),
        _ => None,
    })
}

fn is_unit(word: &str) -> bool {
    UNITS.iter().any(|&(name, _)| name == word)
}

fn is_spelt_unit(word: &str) -> bool {
    ["sec", "mil", "mic", "min", "hour"].iter().any(|spelt| word.starts_with(spelt))
}

fn missing_unit(cursor: &mut Cursor, number: &str, span: Span) -> Error {
    let unit = cursor.word(0).to_owned();
    if is_unit(&unit) {
        cursor.skip(1);
        return Error::new(span, format!("write the unit without a space: `{number}{unit}`"));
    }
    if is_spelt_unit(&unit) {
        return Error::new(cursor.step(1), format!("unknown unit `{unit}`; use {UNIT_NAMES}, without a space"));
    }
    Error::new(span, format!("this time needs a unit, as in `{number}s`; use {UNIT_NAMES}"))
}
