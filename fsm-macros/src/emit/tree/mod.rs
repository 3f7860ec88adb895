//! A behaviour tree as a struct, with one private method for each node.

mod api;
mod deadline;
mod halt;
mod layout;
mod names;
mod nodes;
mod saving;

use proc_macro2::{Ident, TokenStream};

use self::names::TreeNames;
use super::shared::{Names, Shared, Splicer};
use crate::model::tree::{NodeId, Tree};
use crate::model::{FieldId, List};
use crate::plan::tree::Plan;

struct Emitter<'t, 'a> {
    tree: &'t Tree<'a>,
    plan: &'t Plan<'t, 'a>,
    shared: Shared<'t, 'a>,
    names: TreeNames,
    /// For each field, whether it is in a `Late`, because it has no value at some times.
    is_optional: List<FieldId, bool>,
}

pub fn tree(plan: &Plan, types: &Names) -> TokenStream {
    let shared = Shared::new(&plan.tree.scope, Vec::new(), types);
    let names = TreeNames::new(plan, &shared);
    let mut emitter = Emitter { tree: plan.tree, plan, shared, names, is_optional: List::default() };
    emitter.is_optional = emitter.optional_fields();

    let (types, api, traits) = (emitter.types(), emitter.api(), emitter.traits());
    let (nodes, halts, declared) = (emitter.nodes(), emitter.halts(), emitter.splicer().declared_functions());
    // The editor completes a fragment only if nothing before it changes as it is typed, so what quotes it comes last.
    let own = emitter.implementation(None, &rust!(#api #nodes #halts #declared));
    let snapshot = emitter.shared.saveable(|saves| if saves { emitter.snapshot_impls() } else { TokenStream::new() });
    let hidden = emitter.shared.hidden(&rust!(#own #traits #snapshot));
    rust!(#hidden #types)
}

impl<'a> Emitter<'_, 'a> {
    fn splicer(&self) -> Splicer<'_, 'a> {
        Splicer { shared: &self.shared, storage: self, owned: &[] }
    }

    /// An `impl` block for the tree, of the runtime's trait `of` or its own.
    fn implementation(&self, of: Option<TokenStream>, items: &TokenStream) -> TokenStream {
        let header = self.tree.scope.header;
        let (name, (parameters, arguments, bounds)) = (&header.name, header.generics.split_for_impl());
        let (derived, of) = of.map(|of| (rust!(#[automatically_derived]), rust!(_fsm::#of for))).unzip();
        rust!(#derived impl #parameters #of #name #arguments #bounds { #items })
    }

    /// The generic parameters of a method that takes the context.
    fn context_generics(&self) -> Option<TokenStream> {
        let (lifetimes, types) = (&self.shared.context.lifetimes, &self.shared.context.type_parameters);
        (!lifetimes.is_empty() || !types.is_empty()).then(|| rust!(<#lifetimes #types>))
    }

    /// The start of a private method, with `more` parameters after the context.
    fn private_method(&self, name: &Ident, more: &TokenStream) -> TokenStream {
        let (generics, context) = (self.context_generics(), &self.shared.context.ty);
        rust!(#[inline] fn #name #generics(&mut self, _context: &mut #context #more))
    }

    /// A node as a value. The tree's own stands for none.
    fn position(&self, node: NodeId) -> TokenStream {
        let (ty, variant) = (&self.names.node, &self.names.variants[node]);
        rust!(#ty::#variant)
    }

    /// The place that says which node is running on the track of `node`.
    fn running(&self, node: NodeId) -> TokenStream {
        let running = &self.names.tracks[self.plan.nodes[node].track].running;
        rust!(self.#running)
    }
}
