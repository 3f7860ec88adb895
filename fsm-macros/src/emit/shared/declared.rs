//! One private function for each declared guard, declared action and starting value.

use proc_macro2::{Ident, TokenStream};

use super::splice::raises;
use super::{Splicer, doc};
use crate::model::{Code, FieldId, Needs, ROOT, Start};
use crate::syntax::ast::Definition;

impl Splicer<'_, '_> {
    /// The functions, for the `impl` block of the machine or tree.
    pub fn declared_functions(&self) -> TokenStream {
        let (shared, mut functions) = (self.shared, TokenStream::new());
        for (id, guard) in shared.scope.guards.entries() {
            let (head, parameters) =
                (self.head(guard.syntax, "guard", None, &shared.guards[id]), parameters(guard.syntax));
            let needs = self.needs(&Needs::of_condition(&guard.condition), &rust!(&));
            let (machine, formula) = (guard.tests_states.then(|| rust!(&self,)), self.formula(&guard.condition));
            functions.extend(rust!(#head(#machine #parameters #needs) -> _fsm::bool { #formula }));
        }
        for (id, action) in shared.scope.actions.entries() {
            let Some(code) = &action.code else { continue };
            let head = self.head(action.syntax, "action", shared.asyncness(), &shared.actions[id]);
            let (parameters, needs, body) = (parameters(action.syntax), self.code_needs(code), self.rewritten(code));
            functions.extend(rust!(#head(#parameters #needs) { #body; }));
        }
        for (id, field) in shared.scope.fields.entries() {
            let (Start::Value(code), Some(function)) = (&field.start, &shared.starts[id]) else { continue };
            let (about, ty) = (doc(format_args!("The starting value of `{}`.", field.name)), &field.syntax.ty);
            let (needs, value) = (self.code_needs(code), self.rewritten(code));
            let constness = self.is_constant(id).then(|| rust!(const));
            functions.extend(rust!(#about #[inline] #constness fn #function(#needs) -> #ty { #value }));
        }
        functions
    }

    /// The value that a field gets when no transition supplies one.
    pub fn starting_value(&self, field: FieldId) -> TokenStream {
        let ty = &self.shared.scope.fields[field].syntax.ty;
        match (&self.shared.scope.fields[field].start, &self.shared.starts[field]) {
            (Start::Value(code), Some(function)) => self.call(function, code),
            (Start::Nested, _) if self.shared.scope.fields[field].owner == ROOT => {
                quote::quote_spanned!(syn::spanned::Spanned::span(ty)=> <#ty>::unstarted())
            }
            // So that the state's `enter` hook can read its fields.
            (Start::Nested, _) => quote::quote_spanned!(super::span_of_use(ty)=> <#ty as _fsm::Default>::default()),
            // An error says so already.
            _ => rust!(_fsm::missing()),
        }
    }

    /// Whether a `const fn` can compute a field's starting value.
    pub fn is_constant(&self, field: FieldId) -> bool {
        match &self.shared.scope.fields[field].start {
            Start::Value(code) => {
                code.fields.is_empty()
                    && code.context.is_empty()
                    && code.inserts.is_empty()
                    && code.fragment.is_plain_data()
            }
            Start::Nested => true,
            Start::Missing => false,
        }
    }

    fn head<Body>(
        &self,
        syntax: &Definition<Body>,
        kind: &str,
        asyncness: Option<TokenStream>,
        function: &Ident,
    ) -> TokenStream {
        let (attributes, lifetimes) = (&syntax.attributes, &self.shared.lifetimes);
        let about = attributes.docs().next().is_none().then(|| doc(format_args!("The {kind} `{}`.", syntax.name)));
        let function = Ident::new(&function.to_string(), function.span().located_at(syntax.name.span()));
        let generics = (!lifetimes.is_empty()).then(|| rust!(<#(#lifetimes),*>));
        rust!(#about #attributes #[inline] #asyncness fn #function #generics)
    }

    /// The context comes late so that the arguments before it can still use it.
    fn needs(&self, needs: &Needs, borrow: &TokenStream) -> TokenStream {
        let named = needs.named.iter().map(|&field| self.variable(field, false));
        let names = named.chain(needs.passed.iter().map(|&field| self.variable(field, true)));
        let types = needs.fields().map(|field| &self.shared.scope.fields[field].syntax.ty);
        let context = self.shared.context.declared(&needs.context);
        rust!(#(#[allow(unused_variables, clippy::ptr_arg, clippy::trivially_copy_pass_by_ref)] #names: #borrow #types,)* #context)
    }

    fn code_needs(&self, code: &Code) -> TokenStream {
        let needs = self.needs(&Needs::of([code]), &rust!(&mut));
        let queue = self.shared.queue.iter().filter(|_| raises(code)).map(|queue| &queue.ty);
        rust!(#needs #(raised: &mut #queue)*)
    }
}

fn parameters<Body>(syntax: &Definition<Body>) -> TokenStream {
    let (patterns, types): (Vec<_>, Vec<_>) = syntax.parameters.iter().map(|own| (&own.pattern, &own.ty)).unzip();
    rust!(#(#patterns: #types,)*)
}
