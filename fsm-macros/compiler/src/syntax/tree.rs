//! The body of a behaviour tree, and the nodes in it.

use proc_macro2::{Delimiter, Ident, Span, TokenTree};
use syn::{Error, Lit, Result, Type};

use super::attributes::{self, Attributes};
use super::cursor::Cursor;
use super::definitions::{self, Definitions};
use super::expression::Until;
use super::fragment::Fragment;
use super::guard::Guard;
use super::header::Header;
use super::keywords;
use super::pattern::Pattern;
use super::time::{Clock, Length};
use crate::{diagnostics, limits};

const LEAVES: [&str; 5] = ["check", "do", "run", "wait", "use"];
#[rustfmt::skip]
const BRANCHES: [&str; 11] = [
    "selector", "sequence", "parallel", "sticky", "invert", "succeed", "repeat", "retry", "timeout", "cooldown", "while",
];
const BEFORE_BLOCK: Until = Until { logic: false, block: true };

pub struct Tree {
    pub header: Header,
    /// The tree's body. It and each decorator have one child, unless there was a mistake.
    pub root: Node,
}

pub struct Node {
    pub attributes: Attributes,
    /// The node as written, without its `halt` clause or its children.
    pub head: Vec<TokenTree>,
    pub kind: Kind,
    pub definitions: Definitions,
    pub children: Vec<Node>,
}

pub enum Kind {
    Root,
    Check(Guard),
    Do(Vec<Fragment>),
    Run { dt: Option<Pattern>, status: Fragment, halt: Vec<Fragment> },
    Wait(Length),
    Use { ty: Box<Type>, arguments: Option<Fragment> },
    Series { until: Ending, is_sticky: bool },
    Parallel { until: Ending },
    Invert,
    Succeed,
    Loop { until: Ending, count: Option<Count> },
    Timeout(Length),
    Cooldown(Length),
    While(Guard),
}

/// The result of a child that ends its parent early: failure for `sequence`, `parallel all` and `repeat`, and success
/// for `selector`, `parallel any` and `retry`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Success,
    Failure,
}

pub enum Count {
    Literal(u32),
    Expression(Fragment),
}

impl Ending {
    pub fn opposite(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
        }
    }
}

impl Node {
    fn new(attributes: Attributes, head: Vec<TokenTree>, kind: Kind) -> Self {
        Self { attributes, head, kind, definitions: Definitions::default(), children: Vec::new() }
    }

    pub fn span(&self) -> Span {
        self.head[0].span()
    }
}

pub fn parse(header: Header, body: Cursor) -> Tree {
    let mut root = Node::new(Attributes::default(), vec![header.name.clone().into()], Kind::Root);
    Reader { clock: &header.options.clock, nodes: 0 }.body(body, &mut root, 0);
    Tree { header, root }
}

struct Reader<'a> {
    clock: &'a Clock,
    nodes: usize,
}

impl Reader<'_> {
    fn body(&mut self, mut cursor: Cursor, parent: &mut Node, depth: usize) {
        let mut is_whole = true;
        while !cursor.is_empty() && self.nodes <= limits::NODES {
            let attributes = Attributes::parse(&mut cursor);
            let start = cursor.position();
            if let Err(error) = self.item(&mut cursor, attributes, parent, depth) {
                cursor.diagnostics.report(error);
                recover(&mut cursor, start);
                is_whole = false;
            }
        }
        if parent.children.is_empty() && is_whole && self.nodes <= limits::NODES {
            let message = format!("`{}` needs a node in its braces, as in `do act();`", parent.head[0]);
            cursor.diagnostics.error(parent.span(), message);
        }
        if parent.children.len() > 1 && !matches!(parent.kind, Kind::Series { .. } | Kind::Parallel { .. }) {
            let head = vec![Ident::new("sequence", parent.span()).into()];
            let kind = Kind::Series { until: Ending::Failure, is_sticky: false };
            let children = std::mem::take(&mut parent.children);
            parent.children.push(Node { children, ..Node::new(Attributes::default(), head, kind) });
        }
    }

    fn item(&mut self, cursor: &mut Cursor, attributes: Attributes, parent: &mut Node, depth: usize) -> Result<()> {
        let word = cursor.word(0).to_owned();
        let start = cursor.position();
        if keywords::DEFINITION.contains(&word.as_str()) {
            return parent.definitions.parse_item(cursor, attributes);
        }
        if !is_node_keyword(&word) {
            return Err(unknown_item(cursor));
        }
        attributes::only_docs(&attributes.passed, "a node", cursor.diagnostics);
        self.nodes += 1;
        if self.nodes > limits::NODES || depth == limits::NESTING {
            let limit = match depth {
                limits::NESTING => format!("nodes nest at most {depth} deep"),
                _ => format!("a tree has at most {} nodes", limits::NODES),
            };
            return Err(Error::new(cursor.span(), format!("{limit}; move some into a tree run with `use`")));
        }
        let is_leaf = LEAVES.contains(&word.as_str());
        let kind = if is_leaf { self.leaf(cursor, &word)? } else { self.branch(cursor, &word)? };
        let mut node = Node::new(attributes, cursor.since(start).to_vec(), kind);
        if !is_leaf {
            let body = cursor.group(Delimiter::Brace, &format!("the nodes of this `{word}` in braces"))?;
            self.body(cursor.inside(&body), &mut node, depth + 1);
        } else if let Some(span) = cursor.eat_word("halt") {
            let Kind::Run { halt, .. } = &mut node.kind else {
                return Err(Error::new(span, "only `run` takes `halt`, as in `run(dt) walk(dt) halt stand();`"));
            };
            *halt = cursor.actions()?;
        }
        parent.children.push(node);
        end_node(cursor, start)
    }

    fn leaf(&self, cursor: &mut Cursor, word: &str) -> Result<Kind> {
        if word == "run" {
            let dt = definitions::parameters(cursor, &["dt"])?.pop();
            let status = cursor.expression(Until::default(), "an expression that gives a `Status`")?;
            return Ok(Kind::Run { dt, status, halt: Vec::new() });
        }
        cursor.skip(1);
        Ok(match word {
            "check" => Kind::Check(Guard::parse(cursor, false)?),
            "do" => Kind::Do(cursor.actions()?),
            "wait" => Kind::Wait(Length::parse(cursor, Until::default(), self.clock)?),
            _ if cursor.is_colon(1) => {
                return Err(Error::new(cursor.span(), "in a tree, `use` takes no name: `use Other;`"));
            }
            _ => definitions::callee(cursor).map(|(ty, arguments)| Kind::Use { ty: Box::new(ty), arguments })?,
        })
    }

    fn branch(&self, cursor: &mut Cursor, word: &str) -> Result<Kind> {
        cursor.skip(1);
        let is_bare = cursor.is_group(0, Delimiter::Brace) && !cursor.is_group(1, Delimiter::Brace);
        Ok(match word {
            "selector" => Kind::Series { until: Ending::Success, is_sticky: false },
            "sequence" => Kind::Series { until: Ending::Failure, is_sticky: false },
            "sticky" => Kind::Series { until: either(cursor, "selector", "sequence")?, is_sticky: true },
            "parallel" => Kind::Parallel { until: either(cursor, "any", "all")? },
            "invert" => Kind::Invert,
            "succeed" => Kind::Succeed,
            "repeat" if is_bare || is_node_keyword(cursor.word(0)) && !cursor.is_group(1, Delimiter::Brace) => {
                Kind::Loop { until: Ending::Failure, count: None }
            }
            "repeat" => Kind::Loop { until: Ending::Failure, count: Some(count(cursor)?) },
            "retry" if is_bare => return Err(cursor.expected("the number of attempts, as in `retry 3`")),
            "retry" => Kind::Loop { until: Ending::Success, count: Some(count(cursor)?) },
            "while" if is_bare => return Err(cursor.expected("a guard")),
            "while" => Kind::While(Guard::parse(cursor, true)?),
            _ if is_bare => return Err(cursor.expected(format!("a time, as in `{word} 2s`"))),
            "timeout" => Kind::Timeout(Length::parse(cursor, BEFORE_BLOCK, self.clock)?),
            _ => Kind::Cooldown(Length::parse(cursor, BEFORE_BLOCK, self.clock)?),
        })
    }
}

fn either(cursor: &mut Cursor, success: &str, failure: &str) -> Result<Ending> {
    let ending = cursor.eat_word(success).map(|_| Ending::Success);
    let ending = ending.or_else(|| cursor.eat_word(failure).map(|_| Ending::Failure));
    ending.ok_or_else(|| cursor.expected(diagnostics::list([failure, success], "or")))
}

fn count(cursor: &mut Cursor) -> Result<Count> {
    let fragment = cursor.expression(BEFORE_BLOCK, "a count")?;
    let [TokenTree::Literal(literal)] = fragment.trees.as_slice() else { return Ok(Count::Expression(fragment)) };
    let count = match Lit::new(literal.clone()) {
        Lit::Int(number) if matches!(number.suffix(), "" | "u32") => number.base10_parse().ok(),
        _ => None,
    };
    Ok(Count::Literal(count.filter(|&count| count > 0).unwrap_or_else(|| {
        cursor.diagnostics.error(literal.span(), format!("a count is a whole number from 1 to {}", u32::MAX));
        1
    })))
}

/// Takes the `;`, which is optional after a block.
fn end_node(cursor: &mut Cursor, start: usize) -> Result<()> {
    match cursor.since(start).last() {
        Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Brace => cursor.end_block(),
        _ if is_node_keyword(cursor.word(0)) => {
            cursor.diagnostics.error(cursor.previous_span(), "expected `;` after this");
            Ok(())
        }
        _ => cursor.end_item(),
    }
}

/// Skips the faulty item at `start`, but stops early after a block that another node follows.
fn recover(cursor: &mut Cursor, start: usize) {
    cursor.recover(start);
    let end = cursor.position();
    cursor.rewind(start);
    while cursor.position() < end && !(cursor.is_group(0, Delimiter::Brace) && is_node_keyword(cursor.word(1))) {
        cursor.skip(1);
    }
    cursor.skip(usize::from(cursor.position() < end));
}

fn is_node_keyword(word: &str) -> bool {
    LEAVES.contains(&word) || BRANCHES.contains(&word)
}

fn unknown_item(cursor: &Cursor) -> Error {
    let word = cursor.word(0);
    let keywords = LEAVES.into_iter().chain(BRANCHES).chain(keywords::DEFINITION);
    let is_expression = [".", "::", "!"].iter().any(|symbol| cursor.is_punct(1, symbol));
    let message = match (word, diagnostics::closest(word, keywords)) {
        ("halt", _) => "`halt` is part of a `run`, with no `;` before it: `run(dt) … halt …;`".to_owned(),
        ("if", _) => "a tree has no `if`; write `sequence { check …; … }` or `while … { … }`".to_owned(),
        _ if !is_expression && (keywords::STATE.contains(&word) || keywords::RULE.contains(&word)) => {
            format!("`{word}` belongs in a machine, and this is a tree; a tree runs a machine with `use`")
        }
        (_, Some(meant)) if word.len() > 1 && !is_expression => {
            format!("unknown keyword `{word}`; did you mean `{meant}`?")
        }
        _ => return cursor.expected("a node (`check`, `do`, `run`, `sequence`, `selector`, …) or a declaration"),
    };
    Error::new(cursor.span(), message)
}
