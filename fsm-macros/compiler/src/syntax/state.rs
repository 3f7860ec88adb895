//! The body of a machine, and the states in it.

use proc_macro2::{Delimiter, Ident, Span};
use syn::{Error, Result};

use super::ast::{Assert, Claim, Definitions, Field, Header, Hook, Machine, Outer, State, Use, Validate};
use super::attributes::Attributes;
use super::cursor::Cursor;
use super::definitions::{callee, parameters};
use super::fragment::Fragment;
use super::guard::Guard;
use super::time::Clock;
use super::{events, keywords, mistakes, rule};
use crate::{diagnostics, limits};

const MODIFIERS: [&str; 3] = ["initial", "parallel", "final"];

/// Fails only if the machine is too large, when even its types would take long to compile.
pub fn machine(header: Header, body: Cursor) -> Result<Machine> {
    let mut reader =
        Reader { clock: &header.options.clock, outer: Outer::default(), states: 0, rules: 0, too_large: None };
    let mut root = State::new(Attributes::default(), header.name.clone());
    let diagnostics = body.diagnostics;
    reader.body(body, &mut root, 0);
    if let Some(error) = reader.too_large {
        return Err(error);
    }
    if root.children.is_empty() {
        if !diagnostics.has_errors() {
            diagnostics.error(header.name.span(), "a machine needs a state, as in `initial state Idle;`");
        }
        root.children.push(State::new(Attributes::default(), Ident::new("Missing", Span::mixed_site())));
    }
    Ok(Machine { outer: reader.outer, header, root })
}

impl State {
    fn new(attributes: Attributes, name: Ident) -> Self {
        Self {
            attributes,
            name,
            initial: None,
            parallel: None,
            is_final: None,
            definitions: Definitions::default(),
            uses: Vec::new(),
            enter: None,
            exit: None,
            update: None,
            blend: None,
            rules: Vec::new(),
            children: Vec::new(),
        }
    }
}

struct Reader<'a> {
    clock: &'a Clock,
    outer: Outer,
    states: usize,
    rules: usize,
    too_large: Option<Error>,
}

impl Reader<'_> {
    fn body(&mut self, mut cursor: Cursor, state: &mut State, depth: usize) {
        while !cursor.is_empty() && self.too_large.is_none() {
            let attributes = Attributes::parse(&mut cursor);
            let start = cursor.position();
            if let Err(error) = self.item(&mut cursor, attributes, state, depth) {
                cursor.diagnostics.report(error);
                cursor.recover(start);
            }
        }
    }

    fn item(&mut self, cursor: &mut Cursor, attributes: Attributes, state: &mut State, depth: usize) -> Result<()> {
        let word = cursor.word(0).to_owned();
        let span = cursor.span();
        match word.as_str() {
            "on" if mistakes::is_hook_after_on(cursor) => self.mistaken(cursor, attributes, state, depth),
            "state" | "initial" | "parallel" | "final" => self.state(cursor, attributes, state, depth),
            "use" => {
                state.uses.push(nested(cursor, attributes)?);
                cursor.end_item()
            }
            "enter" => set(&mut state.enter, hook(cursor, &attributes, &[])?, &word, cursor),
            "exit" => set(&mut state.exit, hook(cursor, &attributes, &[])?, &word, cursor),
            "update" => set(&mut state.update, hook(cursor, &attributes, &["dt"])?, &word, cursor),
            "blend" => set(&mut state.blend, hook(cursor, &attributes, &["from", "t", "dt"])?, &word, cursor),
            "events" | "validate" | "changed" | "assert" => {
                if depth > 0 {
                    let message = format!("`{word}` belongs to the whole machine; move it out of `{}`", state.name);
                    cursor.diagnostics.error(span, message);
                }
                self.outer_item(cursor, attributes, &word)
            }
            word if keywords::DEFINITION.contains(&word) => state.definitions.parse_item(cursor, attributes),
            word if keywords::RULE.contains(&word) => {
                self.rules += 1;
                self.check_size(self.rules, limits::RULES, "rules", span);
                state.rules.push(rule::parse(cursor, attributes, self.clock)?);
                Ok(())
            }
            _ if cursor.is_empty() => Err(cursor.expected("an item")),
            _ => self.mistaken(cursor, attributes, state, depth),
        }
    }

    fn check_size(&mut self, count: usize, limit: usize, what: &str, span: Span) {
        if count > limit {
            let message = format!("a machine has at most {limit} {what}; move some into a machine run with `use`");
            self.too_large = Some(Error::new(span, message));
        }
    }

    fn outer_item(&mut self, cursor: &mut Cursor, attributes: Attributes, word: &str) -> Result<()> {
        let span = cursor.span();
        let diagnostics = cursor.diagnostics;
        match word {
            "events" => {
                let events = events::parse(cursor, attributes)?;
                if let Some(first) = &mut self.outer.events {
                    diagnostics.duplicate(first.span, span, "`events`", "merge the two");
                    first.variants.extend(events.variants);
                } else {
                    self.outer.events = Some(events);
                }
                Ok(())
            }
            "changed" => set(&mut self.outer.changed, hook(cursor, &attributes, &["from", "to"])?, word, cursor),
            "validate" => {
                attributes.nothing_but_docs(span, "`validate`", diagnostics);
                let parameters = parameters(cursor, &["from", "to"])?;
                cursor.punct("=", "`=` and a condition")?;
                let validate = Validate { span, parameters, guard: Guard::parse(cursor, false)? };
                if let Some(first) = self.outer.validate.replace(validate) {
                    diagnostics.duplicate(first.span, span, "`validate`", "join the two with `&&`");
                }
                cursor.end_item()
            }
            _ => {
                attributes.nothing_but_docs(span, "`assert`", diagnostics);
                cursor.skip(1);
                let claim = if cursor.eat_word("never").is_some() {
                    Claim::Never(Guard::parse(cursor, false)?)
                } else if cursor.eat_word("can_reach").is_some() {
                    Claim::CanReach(cursor.name("a state")?)
                } else {
                    return Err(cursor.expected("`never` or `can_reach`"));
                };
                self.outer.asserts.push(Assert { span, claim });
                cursor.end_item()
            }
        }
    }

    /// Reports an item that starts wrongly, and reads it as what was meant if that is plain.
    fn mistaken(&mut self, cursor: &mut Cursor, attributes: Attributes, state: &mut State, depth: usize) -> Result<()> {
        if mistakes::is_bare_state(cursor) {
            return self.state(cursor, attributes, state, depth);
        }
        let start = cursor.position();
        mistakes::correct_keyword(cursor)?;
        // If the guess was wrong, what follows from it is not a second mistake.
        if self.item(cursor, attributes, state, depth).is_err() {
            cursor.recover(start);
        }
        Ok(())
    }

    fn state(&mut self, cursor: &mut Cursor, attributes: Attributes, parent: &mut State, depth: usize) -> Result<()> {
        let mut modifiers = [None; 3];
        take_modifiers(cursor, &mut modifiers);
        if cursor.eat_word("state").is_some() {
            if MODIFIERS.contains(&cursor.word(0)) && !cursor.word(1).is_empty() {
                let word = cursor.word(0);
                cursor.diagnostics.error(cursor.span(), format!("`{word}` comes first: `{word} state Name`"));
                take_modifiers(cursor, &mut modifiers);
            }
        } else {
            let word = cursor.word(0).to_owned();
            if cursor.is_group(0, Delimiter::Brace) {
                return Err(cursor.expected("`state` and a name"));
            }
            // `initial Idle;` may well name a state that is declared further on.
            if word.is_empty() || modifiers[0].is_some() && cursor.is_punct(1, ";") && is_declared(cursor, parent) {
                return Err(Error::new(
                    cursor.previous_span(),
                    "this goes on the state itself, as in `initial state Idle`",
                ));
            }
            if !cursor.word(1).is_empty() && diagnostics::closest(&word, ["state"]).is_some() {
                let span = cursor.step(1);
                cursor.diagnostics.error(span, format!("unknown keyword `{word}`; did you mean `state`?"));
            } else {
                cursor.diagnostics.error(cursor.span(), format!("a state is declared with `state`: `state {word}`"));
            }
        }
        let [initial, parallel, is_final] = modifiers;
        let name = cursor.name("the state's name")?;
        self.states += 1;
        self.check_size(self.states, limits::STATES, "states", name.span());
        if depth == limits::NESTING {
            let message = format!(
                "states nest at most {} deep; move `{name}` up, or into a machine run with `use`",
                limits::NESTING
            );
            return Err(Error::new(name.span(), message));
        }
        if let Some(fields) = cursor.eat_group(Delimiter::Parenthesis) {
            cursor
                .diagnostics
                .error(fields.span(), format!("fields go in the body: `state {name} {{ let field: Type; }}`"));
        }
        let mut state = State { initial, parallel, is_final, ..State::new(attributes, name) };
        let end = if let Some(body) = cursor.eat_group(Delimiter::Brace) {
            self.body(cursor.inside(&body), &mut state, depth + 1);
            cursor.end_block()
        } else {
            cursor.end_item()
        };
        parent.children.push(state);
        end
    }
}

fn take_modifiers(cursor: &mut Cursor, modifiers: &mut [Option<Span>; 3]) {
    while let Some(index) = MODIFIERS.iter().position(|&word| cursor.word(0) == word) {
        if modifiers[index].is_some() {
            cursor.diagnostics.error(cursor.span(), format!("`{}` is written twice; remove one", cursor.word(0)));
        }
        modifiers[index] = Some(cursor.step(1));
    }
}

/// Whether the name at the cursor is also that of a sibling, before or after it.
fn is_declared(cursor: &Cursor, parent: &State) -> bool {
    let name = cursor.word(0);
    let mut later = (1..).take_while(|&ahead| cursor.peek(ahead).is_some());
    parent.children.iter().any(|child| child.name == name)
        || later.any(|ahead| cursor.word(ahead) == "state" && cursor.word(ahead + 1) == name)
}

fn set(place: &mut Option<Hook>, hook: Hook, keyword: &str, cursor: &Cursor) -> Result<()> {
    match place {
        Some(first) => cursor.diagnostics.duplicate(first.span, hook.span, format!("`{keyword}`"), "merge the two"),
        None => *place = Some(hook),
    }
    Ok(())
}

fn hook(cursor: &mut Cursor, attributes: &Attributes, offered: &[&str]) -> Result<Hook> {
    let span = cursor.span();
    attributes.nothing_but_docs(span, "a hook", cursor.diagnostics);
    let parameters = parameters(cursor, offered)?;
    if let Some(span) = cursor.eat_word("do").or_else(|| cursor.eat_punct("=>")).or_else(|| cursor.eat_colon()) {
        cursor.diagnostics.error(span, "a hook is followed directly by its block or actions; remove this");
    }
    if cursor.is_group(0, Delimiter::Brace)
        && (!cursor.is_punct(1, ",") || cursor.peek(2).is_none() || cursor.starts_item(2))
    {
        let actions = vec![Fragment::new(cursor.take(1))?];
        return cursor.end_block().map(|()| Hook { span, parameters, actions });
    }
    let actions = cursor.actions()?;
    cursor.end_item().map(|()| Hook { span, parameters, actions })
}

fn nested(cursor: &mut Cursor, attributes: Attributes) -> Result<Use> {
    cursor.skip(1);
    let unnamed = |span| Error::new(span, "name what this state runs, as in `use hunt: Hunt;`");
    let name = cursor.name("a name").map_err(|error| unnamed(error.span()))?;
    cursor.eat_colon().ok_or_else(|| unnamed(name.span()))?;
    attributes.no_levels(name.span(), "a `use`", cursor.diagnostics);
    let (ty, arguments) = callee(cursor)?;
    Ok(Use { field: Field { attributes, name, ty, start: None }, arguments })
}
