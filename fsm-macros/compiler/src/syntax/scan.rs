//! What can be told about a fragment from its tokens. Where they leave doubt, this assumes the worst.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenTree};
use syn::{Error, Result};

use super::depth;
use super::keywords::is_keyword;
use super::tokens::{holds, is_group, is_punct, name_of};
use crate::limits;

#[derive(Clone, Default)]
pub struct Facts {
    /// In the order in which they run.
    pub mentions: Vec<Mention>,
    /// Whether it may hold a `return`: written out, as `?`, or inside a macro.
    pub may_return: bool,
    /// Whether it calls anything, and so may give a different value each time.
    pub calls: bool,
    /// Whether it holds a `loop` or calls a free function, either of which may have the type `!`.
    pub may_diverge: bool,
    /// Whether a name in it may be one that it binds itself, or that a macro or an attribute drops.
    pub may_hide_names: bool,
    /// An `.await` that is its own, and not that of an async block, closure or function in it.
    pub awaits: Option<Span>,
    /// A `?` that is its own, and not that of an async block, closure, function or macro in it.
    pub question_mark: Option<Span>,
    /// An `in(…)`, which is not Rust.
    pub state_test: Option<Span>,
    /// The two names of a `self.member` that is not in a method.
    pub self_member: Option<Box<(Ident, Ident)>>,
    /// A method whose name says that it takes an item out of a queue.
    pub taking_call: Option<Ident>,
    /// Whether it holds one of the invisible groups that `macro_rules!` puts around its arguments.
    pub has_metavariable: bool,
}

/// A name that may be a variable or a function, or a `raise!`.
#[derive(Clone)]
pub struct Mention {
    pub name: String,
    pub span: Span,
    /// How many identifiers come before it, at any depth.
    pub position: usize,
    pub usage: Usage,
    pub frequency: Frequency,
}

#[derive(Clone)]
pub enum Usage {
    Value,
    Call(Group),
    /// `raise!(Event)`, with the name of the event.
    Raise(Ident),
    /// In a format string.
    Formatted,
    /// In a macro or function that may mean something of its own by it.
    Unclear,
}

/// How often something runs, each time that its fragment does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Frequency {
    Once,
    AtMostOnce,
    /// Any number of times, and in any order with its neighbours of this frequency.
    Any,
}

/// What is around a token.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    frequency: Frequency,
    /// In a closure, function or async block, which has its own `?` and `.await`.
    is_enclosed: bool,
    in_macro: bool,
    is_unclear: bool,
}

#[derive(Default)]
struct Scanner {
    facts: Facts,
    identifiers: usize,
    defines_macro: bool,
    /// Whether a macro has been called. Even one with a standard name may be the user's own, and return.
    follows_macro: bool,
}

impl Facts {
    pub fn of(trees: &[TokenTree]) -> Result<Self> {
        let mut scanner = Scanner::default();
        let place =
            Place { depth: 0, frequency: Frequency::Once, is_enclosed: false, in_macro: false, is_unclear: false };
        scanner.statements(trees, place)?;
        // The body of a `macro_rules!` runs wherever, and as often as, it is called.
        if scanner.defines_macro {
            scanner.forget_order(0);
        }
        Ok(scanner.facts)
    }
}

impl Scanner {
    fn statements(&mut self, trees: &[TokenTree], place: Place) -> Result<()> {
        let mut start = 0;
        for index in 0..trees.len() {
            if index + 1 == trees.len() || ends_statement(&trees[index], &trees[index + 1]) {
                self.statement(&trees[start..=index], place)?;
                start = index + 1;
            }
        }
        Ok(())
    }

    fn statement(&mut self, trees: &[TokenTree], mut place: Place) -> Result<()> {
        let first_mention = self.facts.mentions.len();
        let mut has_for = false;
        let mut left_may_raise = false;
        let mut index = 0;
        while index < trees.len() {
            let (before, rest) = trees.split_at(index);
            // Only what starts a statement is sure to be reached.
            if index > 0 {
                place.frequency = place.frequency.max(Frequency::AtMostOnce);
            }
            index += match &rest[0] {
                TokenTree::Ident(ident) => {
                    let name = name_of(ident);
                    has_for |= name == "for";
                    if name == "in" && !has_for && !place.in_macro && arguments_of(rest).is_some() {
                        self.facts.state_test.get_or_insert(ident.span());
                    }
                    self.word(ident, name, before, rest, &mut place)?
                }
                TokenTree::Punct(symbol) => {
                    self.facts.may_hide_names |=
                        symbol.as_char() == '#' || symbol.as_char() == '|' && !ends_operand(before);
                    if symbol.as_char() == '?' {
                        self.question_mark(symbol.span(), place);
                    } else if symbol.as_char() == '|' && !ends_operand(before) {
                        // A closure starts here.
                        place.frequency = Frequency::Any;
                        place.is_enclosed = true;
                    } else if is_assignment(before, rest) {
                        left_may_raise |= self.may_raise_in(before, first_mention);
                    }
                    1
                }
                TokenTree::Literal(literal) => {
                    if place.in_macro {
                        self.format_string(&literal.to_string(), literal.span());
                    }
                    1
                }
                TokenTree::Group(group) => {
                    self.facts.calls |= match before.last() {
                        Some(TokenTree::Punct(symbol)) => "!>".contains(symbol.as_char()),
                        other => other.is_some(),
                    };
                    let is_block = group.delimiter() == Delimiter::Brace;
                    self.group(group, if is_block { place } else { place.at_least(Frequency::AtMostOnce) })?;
                    1
                }
            };
        }
        // The right side of an assignment runs before the left.
        if left_may_raise {
            self.forget_order(first_mention);
        }
        Ok(())
    }

    /// Whether the left side of an assignment may raise an event, itself or through a declared action.
    fn may_raise_in(&self, left: &[TokenTree], first_mention: usize) -> bool {
        let is_pattern = left.iter().any(|tree| matches!(tree, TokenTree::Ident(word) if word == "let"));
        let calls = self.facts.mentions[first_mention..].iter().any(|own| !matches!(own.usage, Usage::Value));
        !is_pattern && (calls || left.iter().any(|tree| holds(tree, |inner| is_group(inner, Delimiter::Brace))))
    }

    fn group(&mut self, group: &Group, place: Place) -> Result<()> {
        depth::refuse(group.span_open(), place.depth, limits::FRAGMENT_NESTING)?;
        self.facts.has_metavariable |= group.delimiter() == Delimiter::None;
        self.statements(&Vec::from_iter(group.stream()), Place { depth: place.depth + 1, ..place })
    }

    /// Scans the identifier that starts `rest`, and gives the number of tokens that went with it.
    fn word(
        &mut self,
        ident: &Ident,
        name: String,
        before: &[TokenTree],
        rest: &[TokenTree],
        place: &mut Place,
    ) -> Result<usize> {
        let position = self.identifiers;
        self.identifiers += 1;
        let mention = |name, usage| Mention { name, span: ident.span(), position, usage, frequency: place.frequency };
        if let Some(arguments) = macro_arguments(rest) {
            self.facts.calls = true;
            if name == "raise" {
                let raise = mention(name, Usage::Raise(raised_event(ident, arguments)?));
                self.group(arguments, place.at_least(Frequency::AtMostOnce))?;
                self.push(raise);
            } else {
                self.macro_call(&name, ends_with(before, "::"), arguments, *place)?;
            }
            return Ok(3);
        }
        if ends_with(before, ".") && !ends_with(before, "..") {
            self.member(ident, &name, rest, *place);
            return Ok(1);
        }
        if is_keyword(&name) && *ident == name || name == "macro_rules" {
            return self.keyword(ident, &name, rest, place);
        }
        let arguments = arguments_of(rest);
        self.facts.may_diverge |= arguments.is_some() && !name.starts_with(char::is_uppercase);
        let is_path = ends_with(before, "::") || is_punct(rest, 1, "::");
        let is_label = is_punct(rest, 1, ":") || ends_with(before, "'");
        if is_path || is_label && !place.in_macro {
            return Ok(1);
        }
        let is_assigned = is_assignment(&[], &rest[1..]);
        match arguments {
            _ if place.is_unclear || place.in_macro && (is_label || is_assigned) => {
                self.push(mention(name, Usage::Unclear));
            }
            Some(arguments) => {
                self.facts.calls = true;
                let call = mention(name, Usage::Call(arguments.clone()));
                self.group(arguments, *place)?;
                self.push(call);
                return Ok(2);
            }
            None => self.push(mention(name, Usage::Value)),
        }
        Ok(1)
    }

    fn keyword(&mut self, ident: &Ident, name: &str, rest: &[TokenTree], place: &mut Place) -> Result<usize> {
        self.facts.may_hide_names |=
            matches!(name, "let" | "for" | "match" | "fn" | "use" | "static" | "const" | "macro_rules");
        match (name, &rest[1..]) {
            ("return", _) => self.facts.may_return = true,
            ("for" | "while" | "loop", _) => {
                self.facts.may_diverge |= name == "loop";
                place.frequency = Frequency::Any;
            }
            ("fn", [TokenTree::Ident(_), ..]) => *place = Place { is_enclosed: true, is_unclear: true, ..*place },
            ("macro_rules", _) => {
                self.defines_macro = true;
                *place = Place { is_enclosed: true, in_macro: true, ..*place };
            }
            ("async", [TokenTree::Group(block), ..]) => return self.async_block(block, *place).map(|()| 2),
            ("async", [TokenTree::Ident(word), TokenTree::Group(block), ..]) if word == "move" => {
                self.identifiers += 1;
                return self.async_block(block, *place).map(|()| 3);
            }
            ("self", [TokenTree::Punct(dot), TokenTree::Ident(member), ..])
                if dot.as_char() == '.' && !place.is_unclear =>
            {
                self.facts.self_member.get_or_insert_with(|| Box::new((ident.clone(), member.clone())));
            }
            _ => {}
        }
        Ok(1)
    }

    fn async_block(&mut self, block: &Group, place: Place) -> Result<()> {
        self.facts.calls = true;
        self.group(block, Place { is_enclosed: true, ..place.at_least(Frequency::AtMostOnce) })
    }

    fn member(&mut self, ident: &Ident, name: &str, rest: &[TokenTree], place: Place) {
        if name == "await" && !place.is_enclosed {
            self.facts.awaits.get_or_insert(ident.span());
        }
        if arguments_of(rest).is_some_and(|arguments| takes_an_item(name, arguments)) {
            self.facts.taking_call.get_or_insert_with(|| ident.clone());
        }
    }

    /// A macro may run its arguments any number of times, and may return.
    fn macro_call(&mut self, name: &str, has_path: bool, arguments: &Group, place: Place) -> Result<()> {
        let is_unclear = place.is_unclear || matches!(name, "matches" | "stringify" | "cfg");
        self.group(arguments, Place { frequency: Frequency::Any, in_macro: true, is_unclear, ..place })?;
        self.follows_macro = true;
        self.facts.may_hide_names = true;
        self.facts.may_return |= has_path || !never_returns(name);
        Ok(())
    }

    fn question_mark(&mut self, span: Span, place: Place) {
        self.facts.may_return = true;
        if !place.is_enclosed && !place.in_macro {
            self.facts.question_mark.get_or_insert(span);
        }
    }

    /// `"{name}"` and `"{:name$}"` mention `name`.
    fn format_string(&mut self, text: &str, span: Span) {
        for placeholder in text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)) {
            for name in placeholder.split(|letter: char| !letter.is_alphanumeric() && letter != '_') {
                let name = name.to_owned();
                let position = self.identifiers;
                self.push(Mention { name, span, position, usage: Usage::Formatted, frequency: Frequency::Any });
            }
        }
    }

    fn push(&mut self, mut mention: Mention) {
        if self.facts.may_return || self.follows_macro {
            mention.frequency = mention.frequency.max(Frequency::AtMostOnce);
        }
        self.facts.mentions.push(mention);
    }

    fn forget_order(&mut self, first_mention: usize) {
        for mention in &mut self.facts.mentions[first_mention..] {
            mention.frequency = Frequency::Any;
        }
    }
}

impl Place {
    fn at_least(self, frequency: Frequency) -> Self {
        Self { frequency: self.frequency.max(frequency), ..self }
    }
}

fn ends_statement(tree: &TokenTree, next: &TokenTree) -> bool {
    match (tree, next) {
        (TokenTree::Punct(symbol), _) => symbol.as_char() == ';',
        // No expression goes on with a name after a block, except with these.
        (TokenTree::Group(block), TokenTree::Ident(word)) => {
            block.delimiter() == Delimiter::Brace
                && !["else", "as", "in", "where"].iter().any(|keyword| word == keyword)
        }
        _ => false,
    }
}

/// The arguments, if `trees` starts with `name!(…)`.
fn macro_arguments(trees: &[TokenTree]) -> Option<&Group> {
    match trees {
        [TokenTree::Ident(name), TokenTree::Punct(bang), TokenTree::Group(arguments), ..]
            if bang.as_char() == '!' && bang.spacing() == Spacing::Alone && !is_keyword(&name.to_string()) =>
        {
            Some(arguments)
        }
        _ => None,
    }
}

/// The arguments, if `trees` starts with `name(…)`.
fn arguments_of(trees: &[TokenTree]) -> Option<&Group> {
    match trees.get(1) {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis => Some(group),
        _ => None,
    }
}

fn raised_event(raise: &Ident, arguments: &Group) -> Result<Ident> {
    let trees: Vec<TokenTree> = arguments.stream().into_iter().take(4).collect();
    match trees.as_slice() {
        [prefix, _, _, TokenTree::Ident(event)] if is_punct(&trees, 1, "::") => {
            Err(Error::new(prefix.span(), format!("write the event without its enum: `raise!({event})`")))
        }
        [TokenTree::Ident(event), ..] => Ok(event.clone()),
        _ => Err(Error::new(raise.span(), "`raise!` takes an event, as in `raise!(Hit { damage: 1 })`")),
    }
}

/// The standard macros that are common in fragments, and need no closure around them.
fn never_returns(name: &str) -> bool {
    matches!(name, "assert" | "assert_eq" | "eprintln" | "format" | "matches" | "print" | "println" | "vec")
}

fn takes_an_item(method: &str, arguments: &Group) -> bool {
    const VERBS: [&str; 9] = ["pop", "recv", "receive", "dequeue", "remove", "drain", "steal", "swap", "fetch"];
    let is_verb = |word| VERBS.contains(&word);
    // An iterator's `take(3)` takes nothing out.
    method.split('_').any(is_verb)
        || matches!(method, "try_iter" | "borrow_mut")
        || method == "take" && arguments.stream().is_empty()
}

/// Whether a `|` after these tokens is an operator or joins patterns, rather than opening a closure.
fn ends_operand(before: &[TokenTree]) -> bool {
    match before {
        [] => false,
        [earlier @ .., TokenTree::Ident(word)] => !is_keyword(&word.to_string()) && !ends_with(earlier, "'"),
        // The second `|` of a `||` opens nothing: the first has opened the closure, if there is one.
        [.., TokenTree::Punct(symbol)] => "?|".contains(symbol.as_char()),
        [earlier @ .., _] => !ends_with(earlier, "#"),
    }
}

/// Whether `rest` starts with the `=` of an assignment, or of a `let`.
fn is_assignment(before: &[TokenTree], rest: &[TokenTree]) -> bool {
    let is_comparison = ["=", "!", "<", ">"].iter().any(|half| ends_with(before, half));
    is_punct(rest, 0, "=") && !is_comparison && !is_punct(rest, 0, "==") && !is_punct(rest, 0, "=>")
}

fn ends_with(trees: &[TokenTree], symbol: &str) -> bool {
    trees.len() >= symbol.len() && is_punct(trees, trees.len() - symbol.len(), symbol)
}
