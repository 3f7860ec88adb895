//! `[move] [reenter] TARGET [else STATES] [over TIME]`

use proc_macro2::{Delimiter, Ident, Span};
use syn::{Error, Result};

use super::cursor::Cursor;
use super::expression::Until;
use super::fragment::Fragment;
use super::pattern;
use super::time::{Clock, Length};
use super::tokens::name_of;

pub struct Target {
    pub span: Span,
    pub reenter: Option<Span>,
    pub moves: Option<Span>,
    pub kind: TargetKind,
    /// The `else` of a `revert` or `history`; empty if there is none.
    pub fallback: Vec<Destination>,
    pub over: Option<Length>,
}

pub enum TargetKind {
    States(Vec<Destination>),
    History { is_deep: bool, of: Destination },
    Revert,
}

/// `State { field: value }`
pub struct Destination {
    pub name: Ident,
    pub values: Vec<(Ident, Fragment)>,
}

impl TargetKind {
    pub fn destinations(&self) -> &[Destination] {
        match self {
            Self::States(destinations) => destinations,
            Self::History { of, .. } => std::slice::from_ref(of),
            Self::Revert => &[],
        }
    }

    /// What stands for it in the key of a saved timer. Saves depend on these words.
    pub fn saved_words(&self) -> Vec<String> {
        match self {
            Self::States(_) | Self::History { .. } => self.destinations().iter().map(|to| name_of(&to.name)).collect(),
            Self::Revert => vec!["revert".to_owned()],
        }
    }
}

/// Reads what follows `=>`. If the rule `may_fail`, an `else` here may belong to its `try`.
pub fn parse(cursor: &mut Cursor, clock: &Clock, may_fail: bool) -> Result<Target> {
    let mut moves = cursor.eat_word("move");
    let reenter = cursor.eat_word("reenter");
    moves = moves.or_else(|| cursor.eat_word("move"));
    let span = cursor.span();
    let kind = if cursor.eat_word("revert").is_some() {
        TargetKind::Revert
    } else if matches!(cursor.word(0), "deep" | "history") && !cursor.word(1).is_empty() {
        let is_deep = cursor.eat_word("deep").is_some();
        cursor.eat_word("history").ok_or_else(|| cursor.expected("`history`"))?;
        TargetKind::History { is_deep, of: destination(cursor)? }
    } else {
        TargetKind::States(destinations(cursor)?)
    };
    let mut fallback = Vec::new();
    if !matches!(kind, TargetKind::States(_)) && cursor.word(0) == "else" && !(may_fail && is_failure_clause(cursor)) {
        cursor.skip(1);
        fallback = destinations(cursor)?;
    }
    let over = cursor.eat_word("over").map(|_| Length::parse(cursor, Until::default(), clock)).transpose()?;
    Ok(Target { span, reenter, moves, kind, fallback, over })
}

/// Whether the `else` at the cursor belongs to `try`: its pattern is followed by actions or a target.
fn is_failure_clause(cursor: &Cursor) -> bool {
    let after = 2 + usize::from(cursor.is_payload(2));
    matches!(cursor.word(1), "_" | "mut" | "ref") || cursor.word(after) == "do" || cursor.is_arrow(after)
}

fn destinations(cursor: &mut Cursor) -> Result<Vec<Destination>> {
    let Some(group) = cursor.eat_group(Delimiter::Parenthesis) else { return Ok(vec![destination(cursor)?]) };
    let destinations = cursor.inside(&group).separated(destination)?;
    if destinations.is_empty() {
        Err(Error::new(group.span(), "expected states in these parentheses"))
    } else {
        Ok(destinations)
    }
}

fn destination(cursor: &mut Cursor) -> Result<Destination> {
    if cursor.is_group(0, Delimiter::Brace) {
        return Err(Error::new(
            cursor.span(),
            "a target is a state's name; actions go before it: `do { … } => Target`",
        ));
    }
    let is_call = cursor.is_punct(1, ".") || cursor.is_punct(1, "!") || cursor.is_group(1, Delimiter::Parenthesis);
    let fix = match cursor.word(0) {
        "if" | "match" => Some("write a rule for each case, with its own guard"),
        "self" | "Self" | "_" => Some("to stay in this state, leave out `=>`"),
        word if is_call && word.starts_with(char::is_lowercase) => {
            Some("to run an action, write `do` in place of `=>`")
        }
        _ => None,
    };
    if let Some(fix) = fix.filter(|_| !cursor.is_punct(1, "::")) {
        return Err(Error::new(cursor.span(), format!("a target is a state's name; {fix}")));
    }
    pattern::skip_enum_name(cursor, "state");
    let name = cursor.name("a target state")?;
    if cursor.is_group(0, Delimiter::Parenthesis) {
        return Err(Error::new(cursor.span(), format!("fields are supplied by name: `{name} {{ field: value }}`")));
    }
    let Some(group) = cursor.eat_group(Delimiter::Brace) else { return Ok(Destination { name, values: Vec::new() }) };
    let values = cursor.inside(&group).separated(|cursor| {
        let field = cursor.name("a field")?;
        let value = if cursor.eat_punct(":").is_some() {
            cursor.expression(Until::default(), "the field's value")?
        } else if cursor.is_empty() || cursor.is_punct(0, ",") {
            Fragment::new(vec![field.clone().into()])?
        } else {
            let error = cursor.expected("`:` and the field's value");
            return Err(Error::new(error.span(), format!("{error}; actions go before the target, after `do`")));
        };
        Ok((field, value))
    })?;
    Ok(Destination { name, values })
}
