//! Resolves the names in a behaviour tree, and numbers its nodes.

use proc_macro2::{Delimiter, Ident, TokenTree};
use quote::ToTokens;
use syn::Type;

use super::code::Role;
use super::resolve::Resolver;
use super::{Action, Code, Condition, FieldId, Length, List, ROOT, Scope};
use crate::diagnostics::Diagnostics;
pub use crate::syntax::tree::Ending;
use crate::syntax::{Pattern, ast, text_of, tree as syntax};

/// Nodes own fields as states do, and are numbered in the same way: a node's descendants follow it directly.
pub type NodeId = super::StateId;

/// The options that mean something for a tree.
const OPTIONS: [&str; 4] = ["crate", "serde", "tick", "time"];

pub struct Tree<'a> {
    pub scope: Scope<'a>,
    pub nodes: List<NodeId, Node<'a>>,
}

pub struct Node<'a> {
    pub syntax: &'a syntax::Node,
    pub kind: Kind<'a>,
    pub parent: Option<NodeId>,
    pub children: Vec<NodeId>,
    /// Its last descendant, or itself.
    pub last: NodeId,
    pub fields: Vec<FieldId>,
}

pub enum Kind<'a> {
    Root,
    Check(Condition<'a>),
    Do(Vec<Action<'a>>),
    Run { dt: Option<&'a Pattern>, status: Code<'a>, halt: Vec<Action<'a>> },
    Wait(Length<'a>),
    Use { ty: &'a Type, arguments: Option<Code<'a>> },
    Series { until: Ending, is_sticky: bool },
    Parallel { until: Ending },
    Invert,
    Succeed,
    Loop { until: Ending, count: Option<Count<'a>> },
    Timeout(Length<'a>),
    Cooldown(Length<'a>),
    While(Condition<'a>),
}

pub enum Count<'a> {
    Literal(u32),
    Expression(Code<'a>),
}

/// Which statuses a node can give.
#[derive(Clone, Copy)]
pub struct Prospects {
    pub success: bool,
    pub failure: bool,
    pub running: bool,
}

impl Prospects {
    const ANY: Self = Self { success: true, failure: true, running: true };

    fn new(ending: Ending, can_end_so: bool, can_end_otherwise: bool, running: bool) -> Self {
        match ending {
            Ending::Success => Self { success: can_end_so, failure: can_end_otherwise, running },
            Ending::Failure => Self { success: can_end_otherwise, failure: can_end_so, running },
        }
    }

    pub fn can(self, ending: Ending) -> bool {
        if ending == Ending::Success { self.success } else { self.failure }
    }
}

impl<'a> Tree<'a> {
    pub fn new(syntax: &'a syntax::Tree, diagnostics: &'a Diagnostics) -> Self {
        refuse_machine_options(&syntax.header, diagnostics);
        let mut builder = Builder { names: Resolver::new(&syntax.header, diagnostics), nodes: List::default() };
        builder.node(&syntax.root, None);
        Self { scope: builder.names.scope, nodes: builder.nodes }
    }

    /// A node and its ancestors, from the inside out.
    pub fn lineage(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// A node and its descendants, in order.
    pub fn subtree(&self, node: NodeId) -> impl Iterator<Item = (NodeId, &Node<'a>)> {
        (node.0..=self.nodes[node].last.0).map(super::StateId).map(|id| (id, &self.nodes[id]))
    }

    /// The first node in `node` that has no children.
    pub fn first_leaf(&self, node: NodeId) -> &Node<'a> {
        self.nodes[node].children.first().map_or(&self.nodes[node], |&child| self.first_leaf(child))
    }

    /// What a node can give, if every guard and `run` can go any way.
    pub fn prospects(&self, id: NodeId) -> Prospects {
        let node = &self.nodes[id];
        let mut children = node.children.iter().map(|&child| self.prospects(child));
        let mut child = || children.next().unwrap_or(Prospects::ANY);
        match &node.kind {
            Kind::Root => child(),
            Kind::Check(_) => Prospects { running: false, ..Prospects::ANY },
            Kind::Do(_) => Prospects { success: true, failure: false, running: false },
            Kind::Wait(_) => Prospects { failure: false, ..Prospects::ANY },
            Kind::Run { .. } | Kind::Use { .. } => Prospects::ANY,
            &(Kind::Series { until, .. } | Kind::Parallel { until }) => {
                let mut all = Prospects::new(until, false, true, false);
                for child in children {
                    let any_ends = all.can(until) || child.can(until);
                    let all_pass = all.can(until.opposite()) && child.can(until.opposite());
                    all = Prospects::new(until, any_ends, all_pass, all.running || child.running);
                    if !node.goes_past(child) {
                        break;
                    }
                }
                all
            }
            Kind::Invert => {
                let child = child();
                Prospects { success: child.failure, failure: child.success, ..child }
            }
            Kind::Succeed => {
                let child = child();
                Prospects { success: child.success || child.failure, failure: false, ..child }
            }
            Kind::Loop { until, count } => {
                let child = child();
                let goes_round = child.can(until.opposite());
                let runs_out = count.as_ref().is_some_and(|count| goes_round || matches!(count, Count::Expression(_)));
                Prospects::new(*until, child.can(*until), runs_out, child.running || goes_round)
            }
            Kind::Timeout(_) => {
                let child = child();
                Prospects { failure: child.failure || child.running, ..child }
            }
            Kind::Cooldown(_) | Kind::While(_) => Prospects { failure: true, ..child() },
        }
    }

    /// Whether a node only asks questions. Such a node is asked again each frame, where others are not repeated.
    pub fn is_condition(&self, node: NodeId) -> bool {
        use Kind::{Check, Invert, Parallel, Series, Succeed, While};
        self.subtree(node).all(|(_, node)| {
            matches!(node.kind, Check(_) | Series { .. } | Parallel { .. } | Invert | Succeed | While(_))
        })
    }
}

impl Node<'_> {
    /// Whether it is a `selector` that tries its higher branches again each frame.
    pub fn is_reactive_selector(&self) -> bool {
        matches!(self.kind, Kind::Series { until: Ending::Success, is_sticky: false })
    }

    /// Whether this node can go on to its next child after one with these prospects.
    pub fn goes_past(&self, child: Prospects) -> bool {
        match self.kind {
            Kind::Series { until, .. } => child.can(until.opposite()),
            Kind::Parallel { until } => child.can(until.opposite()) || child.running,
            _ => false,
        }
    }

    /// The node as written. Snapshots use it as a key, so the first space must stay where it is.
    pub fn text(&self) -> String {
        let head = &self.syntax.head;
        let is_run = matches!(self.syntax.kind, syntax::Kind::Run { .. });
        let has_parameters = is_run
            && matches!(head.get(1), Some(TokenTree::Group(group)) if group.delimiter() == Delimiter::Parenthesis);
        let (keyword, operand) = head.split_at(if has_parameters { 2 } else { 1 });
        let keyword = text_of(keyword.iter().cloned());
        let whole = text_of(head.iter().cloned());
        match whole[keyword.len()..].chars().next() {
            Some(' ') => {}
            Some('(' | '!') if !is_run => {}
            _ => return whole,
        }
        // Printed together with its keyword, `check *n` would read as a product, and `check (n)` as a call.
        format!("{keyword} {}", text_of(operand.iter().cloned()))
    }
}

fn refuse_machine_options(header: &ast::Header, diagnostics: &Diagnostics) {
    for name in header.options.names.iter().filter(|name| !OPTIONS.iter().any(|option| name == option)) {
        diagnostics.error(name.span(), format!("`{name}` is an option of machines, and this is a tree; remove it"));
    }
    if let Some(span) = header.asyncness {
        diagnostics.error(span, "a tree cannot be `async`; poll the work in a `run`, which gives `Running` meanwhile");
    }
}

struct Builder<'a> {
    names: Resolver<'a>,
    nodes: List<NodeId, Node<'a>>,
}

impl<'a> Builder<'a> {
    fn node(&mut self, syntax: &'a syntax::Node, parent: Option<NodeId>) -> NodeId {
        let id = self.nodes.next_id();
        // What is written before a node's braces does not see what they declare.
        let kind = self.kind(&syntax.kind).unwrap_or(Kind::Do(Vec::new()));
        let fields = self.names.declare_fields(id, &syntax.definitions.fields, &[]);
        for field in syntax.definitions.fields.iter().filter(|field| id != ROOT && field.start.is_none()) {
            let name = &field.name;
            let message = format!("nothing supplies `{name}`; give a starting value, as in `let {name}: … = …;`");
            self.names.diagnostics.error(name.span(), message);
        }
        self.names.hide_fields(&fields);
        self.names.open(id, &fields, &syntax.definitions);
        self.nodes.push(Node { syntax, kind, parent, children: Vec::new(), last: id, fields: fields.clone() });
        self.nodes[id].children = syntax.children.iter().map(|child| self.node(child, Some(id))).collect();
        self.nodes[id].last = super::StateId(self.nodes.len() - 1);
        self.names.close(id, &fields);
        id
    }

    /// `None` for a leaf with a mistake.
    fn kind(&mut self, syntax: &'a syntax::Kind) -> Option<Kind<'a>> {
        let names = &mut self.names;
        Some(match syntax {
            syntax::Kind::Root => Kind::Root,
            syntax::Kind::Check(guard) => Kind::Check(names.condition(guard, &[], None)),
            syntax::Kind::Do(actions) => Kind::Do(names.actions(actions, &[])),
            syntax::Kind::Run { dt, status, halt } => {
                let locals: &[Ident] = dt.as_ref().map_or(&[], |dt| &dt.bindings);
                let status = names.code(status, locals, Role::Value);
                let halt = names.actions(halt, &[]);
                Kind::Run { dt: dt.as_ref(), status: status.filter(|_| names.check_bindings(locals))?, halt }
            }
            syntax::Kind::Wait(length) => Kind::Wait(names.length(length, &[])),
            syntax::Kind::Use { ty, arguments } => {
                let name = &names.scope.header.name;
                if [name.to_string().as_str(), "Self"].contains(&text_of(ty.to_token_stream()).as_str()) {
                    names.diagnostics.error_over(ty, format!("`{name}` cannot hold itself; to loop, use `repeat`"));
                    return None;
                }
                let arguments = match arguments {
                    Some(arguments) => Some(names.code(arguments, &[], Role::Arguments)?),
                    None => None,
                };
                Kind::Use { ty, arguments }
            }
            &syntax::Kind::Series { until, is_sticky } => Kind::Series { until, is_sticky },
            &syntax::Kind::Parallel { until } => Kind::Parallel { until },
            syntax::Kind::Invert => Kind::Invert,
            syntax::Kind::Succeed => Kind::Succeed,
            syntax::Kind::Loop { until, count } => {
                let count = count.as_ref().map(|count| match count {
                    syntax::Count::Literal(count) => Count::Literal(*count),
                    syntax::Count::Expression(count) => {
                        names.code(count, &[], Role::Value).map_or(Count::Literal(1), Count::Expression)
                    }
                });
                Kind::Loop { until: *until, count }
            }
            syntax::Kind::Timeout(length) => Kind::Timeout(names.length(length, &[])),
            syntax::Kind::Cooldown(length) => Kind::Cooldown(names.length(length, &[])),
            syntax::Kind::While(guard) => Kind::While(names.condition(guard, &[], None)),
        })
    }
}
