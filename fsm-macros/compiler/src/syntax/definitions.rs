//! The items that machines and trees share: `let`, `guard`, `action`, parameters, action lists and their punctuation.

use proc_macro2::{Delimiter, Ident, TokenTree};
use syn::parse::Parse;
use syn::{Error, Result, Type};

use super::attributes::Attributes;
use super::cursor::Cursor;
use super::expression::Until;
use super::fragment::Fragment;
use super::guard::{Formula, Guard};
use super::keywords::{self, is_item_keyword, is_keyword};
use super::pattern::Pattern;
use super::tokens::words_of;

/// The `let`, `guard` and `action` items of one body.
#[derive(Default)]
pub struct Definitions {
    pub fields: Vec<Field>,
    pub guards: Vec<Definition<Guard>>,
    pub actions: Vec<Definition<Fragment>>,
}

pub struct Field {
    pub attributes: Attributes,
    pub name: Ident,
    pub ty: Type,
    pub start: Option<Fragment>,
}

/// A declared guard or action.
pub struct Definition<Body> {
    pub attributes: Attributes,
    pub name: Ident,
    pub parameters: Vec<TypedPattern>,
    pub body: Body,
}

pub struct TypedPattern {
    pub pattern: Pattern,
    pub ty: Type,
}

impl Definitions {
    /// Reads the item that starts with one of [`keywords::DEFINITION`].
    pub fn parse_item(&mut self, cursor: &mut Cursor, attributes: Attributes) -> Result<()> {
        if cursor.eat_word("let").is_some() {
            self.field(cursor, attributes)
        } else if cursor.eat_word("guard").is_some() {
            self.guard(cursor, attributes)
        } else {
            cursor.skip(1);
            self.action(cursor, attributes)
        }
    }

    fn field(&mut self, cursor: &mut Cursor, attributes: Attributes) -> Result<()> {
        if let Some(span) = cursor.eat_word("mut") {
            cursor.diagnostics.error(span, "a field is always mutable outside guards; remove `mut`");
        }
        let name = cursor.name("the field's name")?;
        attributes.no_levels(name.span(), "a field", cursor.diagnostics);
        cursor.punct(":", &format!("the field's type, as in `let {name}: u32`"))?;
        let length = cursor.type_length(|ahead| {
            cursor.is_punct(ahead, "=") || cursor.is_punct(ahead, ",") || cursor.starts_item_after_type(ahead)
        });
        let ty = cursor.rust(length, "a type", Type::parse)?;
        let start =
            cursor.eat_punct("=").map(|_| cursor.expression(Until::default(), "a starting value")).transpose()?;
        self.fields.push(Field { attributes, name, ty, start });
        cursor.end_item()
    }

    fn guard(&mut self, cursor: &mut Cursor, attributes: Attributes) -> Result<()> {
        let name = cursor.name("the guard's name")?;
        let parameters = typed_parameters(cursor)?;
        let equals = if cursor.is_group(0, Delimiter::Brace) {
            Err(Error::new(cursor.span(), format!("a guard is written `guard {name} = …;`")))
        } else {
            cursor.punct("=", "`=` and the guard's condition")
        };
        // The name stays declared after a mistake, so that its uses are not reported too.
        let (body, result) = match equals.and_then(|_| Guard::parse(cursor, false)) {
            Ok(body) => (body, cursor.end_item()),
            Err(error) => (Guard { trees: Vec::new(), formula: Formula::TRUE }, Err(error)),
        };
        self.guards.push(Definition { attributes, name, parameters, body });
        result
    }

    fn action(&mut self, cursor: &mut Cursor, attributes: Attributes) -> Result<()> {
        let name = cursor.name("the action's name")?;
        let parameters = typed_parameters(cursor)?;
        let block = cursor.group(Delimiter::Brace, &format!("a block, as in `action {name} {{ … }}`"));
        let (body, result) = match block.and_then(|block| Fragment::new(vec![TokenTree::Group(block)])) {
            Ok(body) => (body, cursor.end_block()),
            Err(error) => (Fragment::new(Vec::new())?, Err(error)),
        };
        self.actions.push(Definition { attributes, name, parameters, body });
        result
    }
}

fn typed_parameters(cursor: &mut Cursor) -> Result<Vec<TypedPattern>> {
    let Some(group) = cursor.eat_group(Delimiter::Parenthesis) else { return Ok(Vec::new()) };
    cursor.inside(&group).separated(|cursor| {
        let pattern = Pattern::parse_parameter(cursor)?;
        Ok(TypedPattern { pattern, ty: cursor.parameter_type()? })
    })
}

/// Takes a keyword and the patterns that name the first few of the values `offered`.
pub fn parameters(cursor: &mut Cursor, offered: &[&str]) -> Result<Vec<Pattern>> {
    let keyword = cursor.word(0).to_owned();
    cursor.skip(1);
    let Some(group) = cursor.eat_group(Delimiter::Parenthesis) else { return Ok(Vec::new()) };
    let usage = if offered.is_empty() { keyword.clone() } else { format!("{keyword}({})", offered.join(", ")) };
    let mut parameters = cursor.inside(&group).separated(|cursor| {
        let mut pattern = Pattern::parse_parameter(cursor)?;
        if cursor.eat_punct(":").is_some() {
            let ty = cursor.type_before_comma()?;
            pattern.tokens.extend(quote::quote!(: #ty));
        }
        Ok(pattern)
    })?;
    if parameters.len() > offered.len() {
        cursor
            .diagnostics
            .error(group.span(), format!("write this as `{usage}`; the context and fields are already in scope"));
        parameters.truncate(offered.len());
    }
    Ok(parameters)
}

/// The `Type` or `Type(arguments)` after `use`.
pub fn callee(cursor: &mut Cursor) -> Result<(Type, Option<Fragment>)> {
    let length =
        cursor.type_length(|ahead| cursor.is_group(ahead, Delimiter::Parenthesis) || cursor.is_punct(ahead, ","));
    let ty = cursor.rust(length, "a tree or machine", Type::parse)?;
    let arguments =
        cursor.eat_group(Delimiter::Parenthesis).map(|group| Fragment::new(group.stream().into_iter().collect()));
    Ok((ty, arguments.transpose()?))
}

impl Cursor<'_> {
    fn type_before_comma(&mut self) -> Result<Type> {
        self.rust(self.type_length(|ahead| self.is_punct(ahead, ",")), "a type", Type::parse)
    }

    /// The `: Type` of a parameter.
    pub fn parameter_type(&mut self) -> Result<Type> {
        self.punct(":", "`:` and the parameter's type")?;
        self.type_before_comma()
    }

    /// A comma-separated list of expressions and blocks.
    pub fn actions(&mut self) -> Result<Vec<Fragment>> {
        let mut actions = Vec::new();
        loop {
            actions.push(self.expression(Until::default(), "an action")?);
            // In `do log(), done => Idle`, `done` is an action and not the next rule.
            if !self.is_punct(0, ",") || self.peek(1).is_none() || self.starts_item(1) && !self.is_punct(2, "=>") {
                return Ok(actions);
            }
            self.skip(1);
        }
    }

    /// Takes the `;` that ends an item. If it is missing but the item is plainly over, reports that and carries on.
    pub fn end_item(&mut self) -> Result<()> {
        if self.eat_punct(";").is_some() {
        } else if let Some(comma) = self.eat_punct(",") {
            self.diagnostics.error(comma, "items end with `;`, not `,`");
        } else if self.is_empty() || self.starts_item(0) {
            self.diagnostics.error(self.previous_span(), "expected `;` after this");
        } else if let Some(symbol) = [("and", "&&"), ("or", "||")].iter().find(|(word, _)| *word == self.word(0)) {
            return Err(Error::new(self.span(), format!("write `{}` in place of `{}`", symbol.1, symbol.0)));
        } else {
            return Err(self.expected("`;`"));
        }
        Ok(())
    }

    /// Ends an item whose last token is a block, where the `;` is optional.
    pub fn end_block(&mut self) -> Result<()> {
        if self.is_punct(0, ";") || self.is_punct(0, ",") { self.end_item() } else { Ok(()) }
    }

    /// Skips what is left of an item that has a mistake. `start` is where the item began.
    pub fn recover(&mut self, start: usize) {
        self.rewind(start);
        loop {
            let may_end = self.is_group(0, Delimiter::Brace) || self.is_punct(0, ",");
            let ends = self.is_punct(0, ";");
            self.skip(1);
            if self.is_empty() || ends || may_end && self.starts_item(0) {
                break;
            }
        }
        self.note_skipped(start);
    }

    /// Takes note of the names that the tokens since `start` may have declared.
    pub fn note_skipped(&self, start: usize) {
        let words = words_of(self.since(start).iter().cloned().collect());
        let is_rule = words.first().is_some_and(|first| keywords::RULE.contains(&first.as_str()));
        let declares = |word: &String| matches!(word.as_str(), "state" | "let" | "guard" | "action" | "events" | "use");
        let names = words.into_iter().skip_while(|word| is_rule && !declares(word));
        self.diagnostics.skip(names.filter(|word| !is_keyword(word)));
    }

    /// Whether the keyword of an item is `ahead` tokens on, rather than an expression that starts with that word.
    pub fn starts_item(&self, ahead: usize) -> bool {
        let word = self.word(ahead);
        // `update(dt) { … }` and `validate(from, to) = …` are items, but `update(body);` is a call.
        let next = ahead + 1 + usize::from(self.is_group(ahead + 1, Delimiter::Parenthesis));
        let is_expression = [".", "::", ",", ";"].iter().any(|symbol| self.is_punct(next, symbol))
            || (self.is_punct(next, "=>") || self.word(next) == "else")
                && !matches!(word, "always" | "done" | "otherwise");
        let is_operand =
            word != "when" && (self.is_punct(ahead + 1, "!") || self.is_group(ahead + 1, Delimiter::Bracket));
        self.is_punct(ahead, "#") || is_item_keyword(word) && !is_expression && !is_operand
    }

    fn starts_item_after_type(&self, ahead: usize) -> bool {
        let follows_type = ahead.checked_sub(1).is_some_and(|previous| {
            self.is_punct(previous, ">") || !matches!(self.peek(previous), Some(TokenTree::Punct(_)))
        });
        follows_type && self.starts_item(ahead)
    }
}
