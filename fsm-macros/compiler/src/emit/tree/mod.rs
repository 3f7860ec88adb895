//! A behaviour tree as a struct, with one private method for each node.

mod api;
mod deadline;
mod halt;
mod layout;
mod nodes;
mod saving;

use proc_macro2::{Ident, TokenStream};

use super::shared::{Carrier, Shared, Splicer};
use crate::model::tree::{NodeId, Tree};
use crate::model::{FieldId, ROOT};
use crate::plan::tree::Plan;
use crate::plan::{ScopePlan, TreeNames};

struct Emitter<'t> {
    tree: &'t Tree<'t>,
    plan: &'t Plan<'t, 't>,
    shared: Shared<'t>,
    names: &'t TreeNames,
}

pub fn tree(plan: &Plan, scope: &ScopePlan, names: &TreeNames) -> TokenStream {
    let emitter = Emitter { tree: plan.tree, plan, shared: Shared::new(&plan.tree.scope, scope), names };
    let methods = [emitter.api(), emitter.nodes(), emitter.halts(), emitter.splicer().declared_functions()];
    // The editor completes a fragment only if nothing before it changes as it is typed, so what quotes it comes last.
    let own = emitter.shared.implement(&TokenStream::new(), &methods.into_iter().collect());
    let snapshot = emitter.shared.saveable(|saves| if saves { emitter.snapshot_impls() } else { TokenStream::new() });
    let hidden = emitter.shared.hidden(TokenStream::from_iter([own, emitter.traits(), snapshot]));
    TokenStream::from_iter([hidden, emitter.types()])
}

impl Emitter<'_> {
    fn splicer(&self) -> Splicer<'_> {
        Splicer { shared: &self.shared, storage: self, owned: &[], carrier: Carrier::Parameter }
    }

    /// Whether a field is in a `Lazy`, because it has no value at some times.
    fn is_optional(&self, field: FieldId) -> bool {
        self.tree.scope.fields[field].owner != ROOT || self.shared.plan.is_lazy[field]
    }

    /// The start of a private method, with `more` parameters after the context.
    fn private_method(&self, name: &Ident, more: &TokenStream) -> TokenStream {
        let generics = self.shared.plan.context.generics(None);
        let context = &self.shared.plan.context.ty;
        rust!(#[inline] fn #name #generics(&mut self, _context: &mut #context #more))
    }

    /// A node as a value. The tree's own stands for none.
    fn position(&self, node: NodeId) -> TokenStream {
        let ty = &self.names.node;
        let variant = &self.names.variants[node];
        rust!(#ty::#variant)
    }

    /// The place that says which node is running on the track of `node`.
    fn running(&self, node: NodeId) -> TokenStream {
        let running = &self.names.tracks[self.plan.nodes[node].track].running;
        rust!(self.#running)
    }
}
