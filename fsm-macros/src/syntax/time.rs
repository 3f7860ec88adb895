//! Lengths of time: `400ms`, or an expression.

use proc_macro2::{Span, TokenTree};
use syn::{Error, Lit, Result};

use super::cursor::Cursor;
use super::expression::Until;
use super::fragment::Fragment;
use super::options::Clock;

const UNITS: [(&str, u64); 5] =
    [("us", 1_000), ("ms", 1_000_000), ("s", 1_000_000_000), ("min", 60_000_000_000), ("h", 3_600_000_000_000)];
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
        let [TokenTree::Literal(literal)] = fragment.trees.as_slice() else { return Ok(Self::Expression(fragment)) };
        let (literal, span) = (Lit::new(literal.clone()), literal.span());
        let units = match (literal_nanos(&literal), &literal, clock) {
            (Some(nanos), ..) => nanos.and_then(|nanos| in_units(nanos, clock, span)),
            (None, Lit::Int(ticks), Clock::Ticks { .. }) if !is_unit(cursor.word(0)) => ticks.base10_parse(),
            (None, Lit::Float(_), Clock::Seconds(_)) if !is_unit(cursor.word(0)) => {
                return Ok(Self::Expression(fragment));
            }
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
    let nanos = digits.parse::<f64>().ok().map(|number| (number * unit as f64).round());
    let nanos = nanos.filter(|nanos| (0.0..LONGEST_NANOS).contains(nanos)).map(|nanos| nanos as u64);
    Some(nanos.ok_or_else(|| Error::new(literal.span(), "a time must be shorter than 145 years")))
}

fn in_units(nanos: u64, clock: &Clock, span: Span) -> Result<u64> {
    match clock {
        Clock::Duration | Clock::Seconds(_) => Ok(nanos),
        Clock::Ticks { nanos: Some(tick), .. } if nanos.is_multiple_of(*tick) => Ok(nanos / tick),
        Clock::Ticks { nanos: Some(_), .. } => {
            Err(Error::new(span, "this is not a whole number of ticks; round it, or use a shorter `tick`"))
        }
        Clock::Ticks { ty, nanos: None } => {
            Err(Error::new(span, format!("the length of a tick is not known; write `#[fsm(time = {ty}, tick = 1ms)]`")))
        }
    }
}

fn is_unit(word: &str) -> bool {
    UNITS.iter().any(|&(name, _)| name == word)
}

fn missing_unit(cursor: &mut Cursor, number: &str, span: Span) -> Error {
    let unit = cursor.word(0).to_owned();
    if is_unit(&unit) {
        cursor.skip(1);
        return Error::new(span, format!("write the unit without a space: `{number}{unit}`"));
    }
    Error::new(span, format!("this time needs a unit, as in `{number}s`; use {UNIT_NAMES}"))
}
