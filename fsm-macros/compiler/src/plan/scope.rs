//! What machines and trees plan alike: the context, and the functions for what they declare.

use proc_macro2::Ident;
use syn::Lifetime;

use super::{Context, Namespace, local, snake};
use crate::model::{ActionId, Code, FieldId, GuardId, List, ROOT, Scope, Start};

pub struct ScopePlan<'a> {
    pub context: Context<'a>,
    /// The lifetimes that payloads borrow for, which declared guards and actions may name too.
    pub lifetimes: Vec<Lifetime>,
    pub guards: List<GuardId, Ident>,
    pub actions: List<ActionId, Ident>,
    /// The function for each starting value.
    pub starts: List<FieldId, Ident>,
    /// Whether a field can be without its value, since `unstarted` cannot compute that.
    pub is_lazy: List<FieldId, bool>,
    /// What the names of private methods start with. No accessor of a field has as many underscores.
    prefix: String,
}

impl<'a> ScopePlan<'a> {
    pub fn new(scope: &Scope<'a>, lifetimes: Vec<Lifetime>) -> Self {
        let own_fields = scope.fields.iter().filter(|field| field.owner == ROOT);
        let underscores = own_fields.map(|field| field.name.len() - field.name.trim_start_matches('_').len()).max();
        let prefix = "_".repeat(underscores.unwrap_or(0) + 1);
        let mut functions = Namespace::default();
        let mut function = |kind, name| functions.fresh(&format!("{prefix}{kind}_{}", snake(name)));
        Self {
            context: Context::new(scope.header, &lifetimes),
            lifetimes,
            guards: scope.guards.map(|_, guard| function("guard", &guard.syntax.name)),
            actions: scope.actions.map(|_, action| function("action", &action.syntax.name)),
            starts: scope.fields.map(|_, field| function("starting", &field.syntax.name)),
            is_lazy: scope.fields.map(|_, field| match &field.start {
                Start::Value(code) => field.owner == ROOT && !is_constant(code),
                Start::Nested | Start::Missing => false,
            }),
            prefix,
        }
    }

    /// A name for a private method, which leaves the plain names to the user's own `impl` blocks.
    pub fn private(&self, name: &str) -> Ident {
        local(&format!("{}{name}", self.prefix))
    }
}

/// Whether a `const fn` can compute a starting value.
pub fn is_constant(code: &Code) -> bool {
    code.fields.is_empty() && code.context.is_empty() && code.inserts.is_empty() && code.fragment.is_plain_data()
}
