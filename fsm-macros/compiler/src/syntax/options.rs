//! The options in `#[fsm(…)]`.

use proc_macro2::{Ident, Span};
use syn::{Path, Type};

use super::time::Clock;
use crate::diagnostics::Diagnostics;
use crate::limits;

/// Makes sense of each option's name and the tokens after it.
pub type ReadOptions = fn(Vec<(Ident, proc_macro2::TokenStream)>, &Diagnostics) -> Options;

#[derive(Default)]
pub struct Options {
    /// The `crate` option.
    pub runtime: Option<Path>,
    pub error: Option<Type>,
    pub goto: Flag,
    pub queue: Option<Spanned<usize>>,
    pub revert: Flag,
    pub revert_depth: Option<Spanned<usize>>,
    pub serde: Flag,
    pub state_derive: Vec<Path>,
    pub step_limit: Option<Spanned<u32>>,
    pub clock: Clock,
    /// Every option that was accepted, for pointing at one that does not apply.
    pub names: Vec<Ident>,
}

/// An option that takes no value, and where it is written.
#[derive(Default)]
pub struct Flag(pub Option<Span>);

pub struct Spanned<T>(pub T, pub Span);

impl Options {
    pub fn step_limit(&self) -> u32 {
        self.step_limit.as_deref().copied().unwrap_or(10_000)
    }

    /// Reports and drops the numbers that are out of range.
    pub fn check_ranges(&mut self, diagnostics: &Diagnostics) {
        for (name, size) in [("queue", &mut self.queue), ("revert_depth", &mut self.revert_depth)] {
            if let Some(refused) = size.take_if(|size| !(1..=limits::CAPACITY).contains(size)) {
                diagnostics.error(refused.span(), format!("`{name}` must be from 1 to {}", limits::CAPACITY));
            }
        }
        if let Some(refused) = self.step_limit.take_if(|limit| **limit == 0) {
            diagnostics.error(refused.span(), "`step_limit` must be at least 1");
        }
    }
}

impl Flag {
    pub fn is_present(&self) -> bool {
        self.0.is_some()
    }

    pub fn span(&self) -> Span {
        self.0.unwrap_or_else(Span::call_site)
    }
}

impl<T> Spanned<T> {
    pub fn span(&self) -> Span {
        self.1
    }
}

impl<T> std::ops::Deref for Spanned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A check whose level the user can set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lint {
    Unreachable,
    Shadowed,
    DeadEnd,
    Unused,
    Unhandled,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Allow,
    Warn,
    Deny,
}

impl Lint {
    pub(super) const ALL: [Self; 5] = [Self::Unreachable, Self::Shadowed, Self::DeadEnd, Self::Unused, Self::Unhandled];

    pub fn name(self) -> &'static str {
        match self {
            Self::Unreachable => "unreachable",
            Self::Shadowed => "shadowed",
            Self::DeadEnd => "dead_end",
            Self::Unused => "unused",
            Self::Unhandled => "unhandled",
        }
    }
}
