//! The options in `#[fsm(…)]`.

use darling::FromMeta;
use darling::ast::NestedMeta;
use darling::util::{Flag, PathList, SpannedValue};
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::parse::Parse;
use syn::{Error, Lit, Path, Result, Type};

use super::cursor::Cursor;
use super::time;
use crate::diagnostics::{self, Diagnostics, LEVELS};
use crate::limits;

/// Each option, with how it is written.
const USAGE: [(&str, &str); 12] = [
    ("crate", "crate = path::to::fsm_runtime"),
    ("error", "error = Type"),
    ("goto", "goto"),
    ("queue", "queue = 16"),
    ("revert", "revert"),
    ("revert_depth", "revert_depth = 16"),
    ("serde", "serde"),
    ("state_derive", "state_derive(Trait, …)"),
    ("step_limit", "step_limit = 100_000"),
    ("tick", "tick = 1ms"),
    ("time", "time = f32"),
    ("typestate", "typestate"),
];

#[derive(Default, FromMeta)]
#[darling(default)]
pub struct Options {
    #[darling(rename = "crate")]
    pub runtime: Option<Path>,
    /// A type is not a `Meta`, so it is read before darling sees it.
    #[darling(skip)]
    pub error: Option<Type>,
    pub goto: Flag,
    pub queue: Option<SpannedValue<usize>>,
    pub revert: Flag,
    pub revert_depth: Option<SpannedValue<usize>>,
    pub serde: Flag,
    pub state_derive: PathList,
    pub step_limit: Option<SpannedValue<u32>>,
    tick: Option<Lit>,
    time: Option<Path>,
    pub typestate: Flag,
    #[darling(skip)]
    pub clock: Clock,
    /// Every option that was accepted, for pointing at one that does not apply.
    #[darling(skip)]
    pub names: Vec<Ident>,
}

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
    const ALL: [Self; 5] = [Self::Unreachable, Self::Shadowed, Self::DeadEnd, Self::Unused, Self::Unhandled];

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

/// One option other than a lint level, not yet understood.
pub struct Written {
    name: Ident,
    usage: &'static str,
    trees: Vec<TokenTree>,
}

impl Written {
    pub fn refuse_inside(&self, diagnostics: &Diagnostics) {
        let message = format!("`{}` applies to a whole declaration; move it above `machine` or `tree`", self.name);
        diagnostics.error(self.name.span(), message);
    }

    fn misused(&self) -> Error {
        let tokens: TokenStream = self.trees.iter().cloned().collect();
        Error::new_spanned(tokens, format!("write this option as `{}`", self.usage))
    }
}

/// Sorts the contents of one `#[fsm(…)]` into lint levels and other options.
pub fn split(mut cursor: Cursor, levels: &mut Vec<(Lint, Level)>, others: &mut Vec<Written>) {
    while !cursor.is_empty() {
        let length = cursor.type_length(|ahead| cursor.is_punct(ahead, ",")).max(1);
        let trees = cursor.take(length);
        let one = Cursor::new(trees.clone(), cursor.previous_span(), cursor.diagnostics);
        let (is_level, before) = (diagnostics::closest(one.word(0), ["allow", "warn"]).is_some(), levels.len());
        cursor.diagnostics.keep(sort(one, trees, levels, others));
        cursor.diagnostics.skip((is_level && levels.len() == before).then(|| LEVELS.to_owned()));
        cursor.eat_punct(",");
    }
}

fn sort(
    mut cursor: Cursor,
    mut trees: Vec<TokenTree>,
    levels: &mut Vec<(Lint, Level)>,
    others: &mut Vec<Written>,
) -> Result<()> {
    let Some(TokenTree::Ident(name)) = cursor.peek(0).cloned() else { return Err(cursor.expected("an option")) };
    let level = match cursor.word(0) {
        "allow" => Level::Allow,
        "warn" => Level::Warn,
        "deny" => Level::Deny,
        word => {
            let known = USAGE.iter().map(|&(name, _)| name).chain(["allow", "warn", "deny"]);
            let meant = diagnostics::closest(word, known.clone());
            if meant != Some(word) {
                let fix = format!("the options are {}", diagnostics::list(known.clone(), "and"));
                cursor.diagnostics.error(name.span(), diagnostics::unknown("option", word, known, &fix));
            }
            // Go on with the option that was meant, which the rest of the declaration may rely on.
            let Some(&(meant, usage)) = USAGE.iter().find(|&&(name, _)| Some(name) == meant) else { return Ok(()) };
            let name = Ident::new(meant, name.span());
            trees[0] = name.clone().into();
            others.push(Written { name, usage, trees });
            return Ok(());
        }
    };
    cursor.skip(1);
    let checks = cursor.group(Delimiter::Parenthesis, &format!("checks in parentheses, as in `{name}(dead_end)`"))?;
    for check in cursor.inside(&checks).separated(|cursor| cursor.name("the name of a check"))? {
        if let Some(lint) = Lint::ALL.into_iter().find(|lint| check == lint.name()) {
            levels.push((lint, level));
        } else {
            let names = Lint::ALL.map(Lint::name);
            let fix = format!("the checks are {}", diagnostics::list(names, "and"));
            cursor.diagnostics.error(check.span(), diagnostics::unknown("check", &check.to_string(), names, &fix));
        }
    }
    if cursor.is_empty() { Ok(()) } else { Err(cursor.expected("`,`")) }
}

/// Whether a path to `Duration` can only mean the standard one.
fn is_standard(path: &Path) -> bool {
    let words: Vec<String> = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
    matches!(
        words.join("::").as_str(),
        "Duration" | "time::Duration" | "core::time::Duration" | "std::time::Duration" | "tokio::time::Duration"
    )
}

impl Options {
    /// Keeps every option that is well formed, so that one mistake does not cause others.
    pub fn new(written: Vec<Written>, diagnostics: &Diagnostics) -> Self {
        let (mut names, mut metas, mut error) = (Vec::<Ident>::new(), Vec::new(), None);
        for option in written {
            if let Some(first) = names.iter().find(|name| **name == option.name) {
                diagnostics.duplicate(first.span(), option.name.span(), format!("option `{first}`"), "remove one");
                continue;
            }
            let mut cursor = Cursor::new(option.trees.clone(), Span::call_site(), diagnostics);
            let accepted = if cursor.eat_word("error").is_some() {
                error = cursor.eat_punct("=").and_then(|_| cursor.rust(option.trees.len(), "a type", Type::parse).ok());
                error.is_some()
            } else {
                let meta = cursor.rust(option.trees.len(), "an option", NestedMeta::parse).ok();
                let valid = meta.filter(|meta| Self::from_list(std::slice::from_ref(meta)).is_ok());
                valid.map(|meta| metas.push(meta)).is_some()
            };
            if accepted {
                names.push(option.name);
            } else {
                diagnostics.report(option.misused());
                // With `#`, it cannot be taken for a name.
                diagnostics.skip([format!("#{}", option.name)]);
            }
        }
        let mut options = Self { error, names, ..Self::from_list(&metas).unwrap_or_default() };
        options.clock = options.read_clock(diagnostics);
        for (name, size) in [("queue", &mut options.queue), ("revert_depth", &mut options.revert_depth)] {
            if let Some(refused) = size.take_if(|size| !(1..=limits::CAPACITY).contains(size)) {
                diagnostics.error(refused.span(), format!("`{name}` must be from 1 to {}", limits::CAPACITY));
            }
        }
        if let Some(refused) = options.step_limit.take_if(|limit| **limit == 0) {
            diagnostics.error(refused.span(), "`step_limit` must be at least 1");
        }
        options
    }

    fn read_clock(&self, diagnostics: &Diagnostics) -> Clock {
        let nanos = self.tick.as_ref().map(|tick| {
            let nanos = time::literal_nanos(tick).and_then(Result::ok).filter(|&nanos| nanos > 0);
            nanos.unwrap_or_else(|| {
                diagnostics.error(tick.span(), "a tick is a time above zero, as in `tick = 1ms`");
                1
            })
        });
        let ty = self.time.as_ref().and_then(|path| path.segments.last()).map(|segment| segment.ident.clone());
        let clock = match ty {
            Some(ty) if ty == "u32" || ty == "u64" => return Clock::Ticks { ty, nanos },
            Some(ty) if ty == "f32" || ty == "f64" => Clock::Seconds(ty),
            Some(ty) if ty == "Duration" && !self.time.iter().all(is_standard) => {
                diagnostics.error_over(
                    &self.time,
                    "`time` takes only the `Duration` of `core`; convert to that, or count ticks",
                );
                Clock::Duration
            }
            Some(ty) if ty != "Duration" => {
                diagnostics.error(ty.span(), "`time` must be `Duration`, `f32`, `f64`, `u32` or `u64`");
                let is_integer = ty.to_string().starts_with(['u', 'i']);
                let ticks = Clock::Ticks { ty: Ident::new("u64", ty.span()), nanos: nanos.or(Some(1)) };
                return if is_integer { ticks } else { Clock::Duration };
            }
            _ => Clock::Duration,
        };
        if let Some(tick) = self.tick.as_ref().filter(|_| !diagnostics.was_skipped("#time")) {
            diagnostics.error(tick.span(), "`tick` needs an integer clock; add `time = u32` or `time = u64`");
        }
        clock
    }

    pub fn step_limit(&self) -> u32 {
        self.step_limit.as_deref().copied().unwrap_or(10_000)
    }
}
