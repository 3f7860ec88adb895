//! `TRIGGER [if GUARD] [try …] [do ACTIONS] [=> TARGET];`

use proc_macro2::{Delimiter, TokenStream};
use syn::{Error, Result};

use super::ast::{Attempt, Effect, Rule, Trigger};
use super::attributes::{self, Attributes};
use super::cursor::Cursor;
use super::expression::Until;
use super::guard::Guard;
use super::pattern::{self, EventPattern, Pattern};
use super::time::{Clock, Length};
use super::{saving, target};

pub fn parse(cursor: &mut Cursor, attributes: Attributes, clock: &Clock) -> Result<Rule> {
    // A timer may have `#[serde(…)]`, which is checked with the rest of saving.
    let others = attributes.passed.iter().filter(|attribute| !saving::is_serde(attribute));
    attributes::only_docs(others, "a rule", cursor.diagnostics);
    let start = cursor.position();
    let keyword = cursor.word(0).to_owned();
    let span = cursor.step(1);
    let trigger = match keyword.as_str() {
        "on" => Trigger::On(EventPattern::parse(cursor)?),
        "ignore" => Trigger::Ignore(EventPattern::parse(cursor)?),
        "defer" => Trigger::Defer(EventPattern::parse(cursor)?),
        "after" => Trigger::After(Length::parse(cursor, Until::default(), clock)?),
        "every" => Trigger::Every(Length::parse(cursor, Until::default(), clock)?),
        "always" => Trigger::Always,
        "done" => Trigger::Done(cursor.name("a `use`").ok()),
        "failed" => Trigger::Failed(cursor.name("the name of a `use`, as in `failed hunt`")?),
        _ => Trigger::When,
    };
    let head: TokenStream = cursor.since(start).iter().cloned().collect();
    let guard = guard(cursor, &keyword)?;
    let mut attempt = attempt(cursor)?;
    let effect = effect(cursor, clock, attempt.is_some())?;
    if let Some(span) = cursor.eat_word("else") {
        let message = "`else` follows only `try`, `revert` and `history`; for another case write another rule";
        let attempt = attempt.as_mut().ok_or_else(|| Error::new(span, message))?;
        attempt.failure = Some(failure(cursor, clock)?);
    }
    refuse_misplaced_clause(cursor)?;
    let acts = attempt.is_some() || !effect.actions.is_empty() || effect.target.is_some();
    if acts && matches!(trigger, Trigger::Ignore(_) | Trigger::Defer(_)) {
        return Err(Error::new(span, format!("`{keyword}` takes no actions or target; use `on` for those")));
    }
    let is_bare = !acts && guard.is_none() && !matches!(trigger, Trigger::Ignore(_) | Trigger::Defer(_));
    // To read `on Go after 1s => Next` as lacking a `;` would give two rules that mean something else.
    if cursor.word(0) == "after" && (is_bare || cursor.is_punct(2, ";")) {
        return Err(Error::new(
            cursor.span(),
            "a rule has one trigger; to wait, go to a state that has an `after` rule",
        ));
    }
    cursor.end_item().map_err(|error| if is_bare { cursor.expected("`if`, `do` or `=>`") } else { error })?;
    Ok(Rule { attributes, span, head, trigger, guard, attempt, effect })
}

fn guard(cursor: &mut Cursor, keyword: &str) -> Result<Option<Guard>> {
    let has_if = cursor.word(0) == "if";
    let is_when = keyword == "when";
    if has_if && keyword == "otherwise" {
        cursor.diagnostics.error(cursor.span(), "`otherwise` takes no guard; write `when …` instead");
    } else if !is_when && cursor.word(0) == "when" && cursor.expression_length(1, Until::default()) > 0 {
        cursor.diagnostics.error(cursor.span(), "a rule's guard starts with `if`, not `when`");
    } else if !has_if && !is_when {
        return Ok(None);
    }
    cursor.skip(usize::from(!is_when));
    let guard = Guard::parse(cursor, false)?;
    if is_when && cursor.word(0) == "if" {
        return Err(Error::new(cursor.span(), "`when` already has a guard; join the two with `&&`"));
    }
    Ok(Some(guard))
}

fn attempt(cursor: &mut Cursor) -> Result<Option<Attempt>> {
    let Some(span) = cursor.eat_word("try") else { return Ok(None) };
    let pattern = pattern::length_before_equals(cursor).map(|_| Pattern::parse_before_equals(cursor)).transpose()?;
    let value = cursor.expression(Until::default(), "an expression that gives a `Result`")?;
    Ok(Some(Attempt { span, pattern, value, failure: None }))
}

/// What follows the `else` of a `try`.
fn failure(cursor: &mut Cursor, clock: &Clock) -> Result<(Pattern, Effect)> {
    let length = cursor.type_length(|ahead| cursor.word(ahead) == "do" || cursor.is_arrow(ahead));
    // `else Backoff;` would bind the error to that name, and go nowhere.
    let names_state = cursor.word(0).starts_with(char::is_uppercase) && cursor.is_punct(length, ";");
    if length == 0 || names_state {
        return Err(Error::new(cursor.span(), "this `else` names the error before its target: `else _ => State`"));
    }
    Ok((Pattern::parse(cursor, length)?, effect(cursor, clock, false)?))
}

/// `do actions => target`. If the rule `may_fail`, an `else` after the target may belong to its `try`.
fn effect(cursor: &mut Cursor, clock: &Clock, may_fail: bool) -> Result<Effect> {
    let mut effect = Effect::default();
    if cursor.eat_word("do").is_some() {
        effect.actions = cursor.actions()?;
    } else if cursor.is_group(0, Delimiter::Brace) {
        return Err(Error::new(cursor.span(), "a rule's actions follow `do`; write `do` before this block"));
    }
    if cursor.is_punct(0, "->") {
        let arrow: TokenStream = cursor.take(2).into_iter().collect();
        cursor.diagnostics.error_over(arrow, "a target follows `=>`, not `->`");
    } else if cursor.eat_punct("=>").is_none() {
        return Ok(effect);
    }
    effect.target = Some(target::parse(cursor, clock, may_fail)?);
    if let Some(span) = cursor.eat_word("do") {
        cursor.diagnostics.error(span, "actions come before the target: `do … => Target`");
        effect.actions.extend(cursor.actions()?);
    }
    Ok(effect)
}

fn refuse_misplaced_clause(cursor: &Cursor) -> Result<()> {
    let message = match cursor.word(0) {
        "if" => "the guard comes straight after the trigger: `on Event if … do … => Target`",
        "try" => "`try` comes before the actions and the target, and a rule has only one",
        "do" => "a rule has one `do`; separate its actions with commas",
        _ if cursor.is_punct(0, "|")
            || cursor.is_punct(0, ",") && cursor.is_punct(2, ";") && !cursor.starts_item(1) =>
        {
            "a rule has one target; to enter states in several regions write `=> (A, B)`"
        }
        _ if cursor.is_punct(0, ".") => "state names are unique in a machine, so write the inner state's name alone",
        _ => return Ok(()),
    };
    Err(Error::new(cursor.span(), message))
}
