//! The clock, and lengths of time: `400ms`, or an expression.

use proc_macro2::{Ident, Span, TokenTree};
use syn::{Error, Lit, Path, Result};

use super::cursor::Cursor;
use super::expression::Until;
use super::fragment::Fragment;
use super::tokens::symbol_of;
use crate::diagnostics::Diagnostics;

const SECOND: u64 = 1_000_000_000;
const UNITS: [(&str, u64); 5] =
    [("us", 1_000), ("ms", 1_000_000), ("s", SECOND), ("min", 60_000_000_000), ("h", 3_600_000_000_000)];
const UNIT_NAMES: &str = "`us`, `ms`, `s`, `min` or `h`";
/// Where the runtime's timers saturate.
const LONGEST_NANOS: f64 = 4.6e18;

/// The type of `dt`.
#[derive(Clone, Default)]
pub enum Clock {
    #[default]
    Duration,
    Seconds(Ident),
    Ticks {
        ty: Ident,
        nanos: Option<u64>,
    },
}

impl Clock {
    /// Reads the `time` and `tick` options.
    pub fn new(time: Option<&Path>, tick: Option<&Lit>, diagnostics: &Diagnostics) -> Self {
        let nanos = tick.map(|tick| {
            let nanos = literal_nanos(tick).and_then(Result::ok).filter(|&nanos| nanos > 0);
            nanos.unwrap_or_else(|| {
                diagnostics.error(tick.span(), "a tick is a time above zero, as in `tick = 1ms`");
                1
            })
        });
        let ty = time.and_then(|path| path.segments.last()).map(|segment| segment.ident.clone());
        let clock = match ty {
            Some(ty) if ty == "u32" || ty == "u64" => return Self::Ticks { ty, nanos },
            Some(ty) if ty == "f32" || ty == "f64" => Self::Seconds(ty),
            Some(ty) if ty == "Duration" && !time.is_none_or(is_standard) => {
                let message = "`time` takes only the `Duration` of `core`; convert to that, or count ticks";
                diagnostics.error_over(time, message);
                Self::Duration
            }
            Some(ty) if ty != "Duration" => {
                diagnostics.error(ty.span(), "`time` must be `Duration`, `f32`, `f64`, `u32` or `u64`");
                let is_integer = ty.to_string().starts_with(['u', 'i']);
                let ticks = Self::Ticks { ty: Ident::new("u64", ty.span()), nanos: nanos.or(Some(1)) };
                return if is_integer { ticks } else { Self::Duration };
            }
            _ => Self::Duration,
        };
        if let Some(tick) = tick.filter(|_| !diagnostics.was_skipped("#time")) {
            diagnostics.error(tick.span(), "`tick` needs an integer clock; add `time = u32` or `time = u64`");
        }
        clock
    }
}

/// Whether a path to `Duration` can only mean the standard one.
fn is_standard(path: &Path) -> bool {
    let words: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    matches!(
        words.join("::").as_str(),
        "Duration" | "time::Duration" | "core::time::Duration" | "std::time::Duration" | "tokio::time::Duration"
    )
}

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
        let span = literal.span();
        let literal = Lit::new(literal.clone());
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
            // The checks must recognise a zero. Any other float stays an expression, so that it rounds as `dt` does.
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
fn literal_nanos(literal: &Lit) -> Option<Result<u64>> {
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
    trees.into_iter().take_while(|tree| symbol_of(Some(tree)) != '!').find_map(|tree| match tree {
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
