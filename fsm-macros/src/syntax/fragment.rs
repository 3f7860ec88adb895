//! A piece of the user's Rust, and what can be told about it from its tokens.

use proc_macro2::{Delimiter, Group, Ident, Spacing, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Expr::{Binary, Cast, Closure, Range, RawAddr, Reference, Unary};
use syn::ext::IdentExt;
use syn::{Error, Result};

use super::depth;
use crate::limits;

#[derive(Clone)]
pub struct Fragment {
    pub trees: Vec<TokenTree>,
    pub mentions: Vec<Mention>,
    pub raises: Vec<Raise>,
    /// Whether it may hold a `return`: written out, as `?`, or inside a macro.
    pub may_return: bool,
    /// Whether it calls anything, and so may give a different value each time.
    pub calls: bool,
    /// Whether it holds a `loop` or calls a free function, either of which may have the type `!`.
    pub may_diverge: bool,
    /// Whether it holds a loop, or what may be a closure.
    pub may_repeat: bool,
    /// An `.await` outside any `async` block.
    pub awaits: Option<Span>,
    /// The two names of the first `self.member`.
    self_member: Option<Box<(Ident, Ident)>>,
}

/// A name that may be a variable.
#[derive(Clone)]
pub struct Mention {
    pub name: String,
    /// Whether this use could move the variable, unlike `name.field`.
    pub may_move: bool,
}

/// A call of `raise!`.
#[derive(Clone)]
pub struct Raise {
    pub event: Ident,
    /// Whether running the fragment always reaches it.
    pub is_certain: bool,
}

/// Where in a fragment a token is.
#[derive(Clone, Copy)]
struct Place {
    depth: usize,
    is_certain: bool,
    in_async_block: bool,
}

impl Fragment {
    pub fn new(trees: Vec<TokenTree>) -> Result<Self> {
        let mut fragment = Self {
            trees: vec![],
            mentions: vec![],
            raises: vec![],
            may_return: false,
            may_diverge: false,
            may_repeat: false,
            calls: false,
            awaits: None,
            self_member: None,
        };
        fragment.scan(&trees, Place { depth: 0, is_certain: true, in_async_block: false })?;
        if fragment.mentions("move") {
            fragment.mentions.iter_mut().for_each(|mention| mention.may_move = true);
        }
        Ok(Self { trees: trees.into_iter().map(with_precedence).collect(), ..fragment })
    }

    pub fn span(&self) -> Span {
        self.trees.first().map_or_else(Span::call_site, TokenTree::span)
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.mentions.iter().any(|mention| mention.name == name)
    }

    /// A `self.member` that cannot belong to a method that the fragment declares.
    pub fn self_member(&self) -> Option<&(Ident, Ident)> {
        self.self_member.as_deref().filter(|_| !self.mentions("fn"))
    }

    /// Whether it is only literals and paths, which a `const fn` can evaluate.
    pub fn is_plain_data(&self) -> bool {
        fn is_plain(trees: impl Iterator<Item = TokenTree>) -> bool {
            let mut trees = trees.peekable();
            let is_negative = trees.next_if(|first| is_punct(Some(first), '-')).is_some();
            trees.all(|tree| match tree {
                TokenTree::Group(group) => is_plain(group.stream().into_iter()),
                TokenTree::Punct(punct) => ":,;".contains(punct.as_char()),
                TokenTree::Ident(_) => !is_negative,
                TokenTree::Literal(_) => true,
            })
        }
        !self.calls && is_plain(self.trees.iter().cloned())
    }

    /// The name and arguments, if the whole fragment is `name` or `name(…)`.
    pub fn as_call(&self) -> Option<(&Ident, Option<&Group>)> {
        match self.trees.as_slice() {
            [TokenTree::Ident(name)] => Some((name, None)),
            [TokenTree::Ident(name), TokenTree::Group(arguments)]
                if arguments.delimiter() == Delimiter::Parenthesis =>
            {
                Some((name, Some(arguments)))
            }
            _ => None,
        }
    }

    fn scan(&mut self, trees: &[TokenTree], place: Place) -> Result<()> {
        let punct = |index: Option<usize>, symbol: char| is_punct(index.and_then(|index| trees.get(index)), symbol);
        let mut in_async_block = place.in_async_block;
        for (index, tree) in trees.iter().enumerate() {
            let starts_statement = place.is_certain && (index == 0 || punct(index.checked_sub(1), ';'));
            match tree {
                TokenTree::Ident(ident) => {
                    let name = name_of(ident);
                    let is_member = punct(index.checked_sub(1), '.') && !punct(index.checked_sub(2), '.');
                    if let Some(arguments) = macro_arguments(&trees[index..]) {
                        if name == "raise" {
                            // No expression goes on with a name after a block.
                            let follows_block = place.is_certain && is_block(trees[..index].last());
                            let is_certain = (starts_statement || follows_block) && !self.may_return;
                            self.raises.push(Raise { event: raised_event(ident, arguments)?, is_certain });
                        } else {
                            self.may_return |= !never_returns(&name);
                        }
                    } else if is_member {
                        if name == "await" && !place.in_async_block {
                            self.awaits.get_or_insert(ident.span());
                        }
                    } else {
                        self.may_return |= name == "return";
                        self.may_diverge |= name == "loop" || is_function_call(&name, trees.get(index + 1));
                        self.may_repeat |= matches!(name.as_str(), "for" | "while" | "loop");
                        in_async_block |= name == "async";
                        if let ("self", true, Some(TokenTree::Ident(member))) =
                            (name.as_str(), punct(Some(index + 1), '.'), trees.get(index + 2))
                        {
                            self.self_member.get_or_insert_with(|| Box::new((ident.clone(), member.clone())));
                        }
                        self.mentions.push(Mention { name, may_move: !punct(Some(index + 1), '.') });
                    }
                }
                TokenTree::Punct(symbol) => {
                    self.may_return |= symbol.as_char() == '?';
                    self.may_repeat |= symbol.as_char() == '|' && !continues_operand(&trees[..index]);
                }
                TokenTree::Literal(literal) => self.scan_format_string(&literal.to_string()),
                TokenTree::Group(group) => {
                    depth::refuse(group.span_open(), place.depth, limits::FRAGMENT_NESTING)?;
                    let follows_name = index > 0 && !matches!(trees[index - 1], TokenTree::Punct(_));
                    self.calls |= follows_name || punct(index.checked_sub(1), '!') || punct(index.checked_sub(1), '>');
                    let is_certain = starts_statement && group.delimiter() == Delimiter::Brace;
                    let inner: Vec<TokenTree> = group.stream().into_iter().collect();
                    self.scan(&inner, Place { depth: place.depth + 1, is_certain, in_async_block })?;
                    in_async_block = place.in_async_block;
                }
            }
        }
        Ok(())
    }

    /// `"{name}"` and `"{:name$}"` mention `name`.
    fn scan_format_string(&mut self, text: &str) {
        for placeholder in text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0)) {
            let words = placeholder.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            self.mentions.extend(words.map(|name| Mention { name: name.to_owned(), may_move: false }));
        }
    }
}

impl ToTokens for Fragment {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(self.trees.iter().cloned());
    }
}

/// Puts parentheses around a `$expr` that needs them: rustc ignores its invisible ones in what a macro returns.
fn with_precedence(tree: TokenTree) -> TokenTree {
    let TokenTree::Group(group) = &tree else { return tree };
    let is_loose = group.delimiter() == Delimiter::None
        && matches!(
            syn::parse2(group.stream()),
            Ok(Binary(_) | Cast(_) | Closure(_) | Range(_) | RawAddr(_) | Reference(_) | Unary(_))
        );
    // Rebuilding a group would lose the spans of its two delimiters.
    if !is_loose && !holds_invisible(group) {
        return tree;
    }
    let delimiter = if is_loose { Delimiter::Parenthesis } else { group.delimiter() };
    let mut copy = Group::new(delimiter, group.stream().into_iter().map(with_precedence).collect());
    copy.set_span(if is_loose { Span::call_site().located_at(group.span()) } else { group.span() });
    copy.into()
}

fn holds_invisible(group: &Group) -> bool {
    group.stream().into_iter().any(|tree| match tree {
        TokenTree::Group(inner) => inner.delimiter() == Delimiter::None || holds_invisible(&inner),
        _ => false,
    })
}

/// An identifier's text, without `r#`.
pub fn name_of(ident: &Ident) -> String {
    let text = ident.to_string();
    if text.starts_with("r#") { ident.unraw().to_string() } else { text }
}

/// The arguments, if `trees` starts with `name!(…)`.
pub fn macro_arguments(trees: &[TokenTree]) -> Option<&Group> {
    match trees {
        [TokenTree::Ident(name), TokenTree::Punct(bang), TokenTree::Group(arguments), ..]
            if bang.as_char() == '!'
                && bang.spacing() == Spacing::Alone
                && !super::cursor::is_keyword(&name.to_string()) =>
        {
            Some(arguments)
        }
        _ => None,
    }
}

fn raised_event(raise: &Ident, arguments: &Group) -> Result<Ident> {
    let trees: Vec<TokenTree> = arguments.stream().into_iter().take(4).collect();
    match trees.as_slice() {
        [prefix, _, _, TokenTree::Ident(event)] if is_punct(trees.get(1), ':') => {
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

fn is_function_call(name: &str, next: Option<&TokenTree>) -> bool {
    let has_arguments = matches!(next, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis);
    has_arguments && !name.starts_with(char::is_uppercase) && !super::cursor::is_keyword(name)
}

/// Whether a `|` after these tokens is an operator or joins patterns, rather than opening a closure.
fn continues_operand(before: &[TokenTree]) -> bool {
    match before.last() {
        Some(TokenTree::Ident(word)) => !super::cursor::is_keyword(&word.to_string()),
        // The first half of a `||` has been judged already.
        Some(TokenTree::Punct(symbol)) => "?|".contains(symbol.as_char()),
        other => other.is_some(),
    }
}

fn is_block(tree: Option<&TokenTree>) -> bool {
    matches!(tree, Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace)
}

fn is_punct(tree: Option<&TokenTree>, symbol: char) -> bool {
    matches!(tree, Some(TokenTree::Punct(punct)) if punct.as_char() == symbol)
}
