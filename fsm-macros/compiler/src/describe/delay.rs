//! A timer's length in `s` or `ms`, the only units of SCXML.

use quote::ToTokens;
use syn::LitFloat;

use crate::model::Length;
use crate::syntax::Clock;

const MILLISECOND: u64 = 1_000_000;
const SECOND: u64 = 1_000_000_000;

/// `None` for a length that is computed. A tick whose length is not declared counts as a millisecond.
pub fn text(length: &Length, clock: &Clock) -> Option<String> {
    let nanos = match (length, clock) {
        (Length::Literal(ticks), Clock::Ticks { nanos, .. }) => {
            u128::from(*ticks) * u128::from(nanos.unwrap_or(MILLISECOND))
        }
        (Length::Literal(nanos), _) => u128::from(*nanos),
        (Length::Expression(code), _) => {
            let seconds = syn::parse2::<LitFloat>(code.fragment.to_token_stream()).ok()?;
            (seconds.base10_parse::<f64>().ok()? * SECOND as f64).round() as u128
        }
    };
    let (unit, name) = if nanos < SECOND.into() { (MILLISECOND, "ms") } else { (SECOND, "s") };
    Some(format!("{}{name}", nanos as f64 / unit as f64))
}
