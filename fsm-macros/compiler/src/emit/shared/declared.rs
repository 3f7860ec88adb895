//! One private function for each declared guard, declared action and starting value.

use proc_macro2::{Ident, TokenStream};

use super::splice::{allow_unused, raises, tests_of};
use super::{Access, Splicer, doc};
use crate::model::{Code, FieldId, Needs, ROOT, Start};
use crate::plan::is_constant;
use crate::syntax::ast::Definition;

impl Splicer<'_> {
    /// The functions, for the `impl` block of the machine or tree.
    pub fn declared_functions(&self) -> TokenStream {
        let shared = self.shared;
        let mut functions = TokenStream::new();
        for (id, guard) in shared.scope.guards.entries() {
            let head = self.head(guard.syntax, "guard", None, &shared.plan.guards[id]);
            let machine = guard.tests_states.then(|| rust!(&self,));
            let parameters = parameters(guard.syntax);
            let allow = allow_unused(tests_of(&guard.condition));
            let needs = self.needs(&Needs::of_condition(&guard.condition), Access::Read, &allow);
            let formula = self.formula(&guard.condition);
            functions.extend(rust!(#head(#machine #parameters #needs) -> _fsm::bool { #formula }));
        }
        for (id, action) in shared.scope.actions.entries() {
            let Some(code) = &action.code else { continue };
            let head = self.head(action.syntax, "action", shared.asyncness(), &shared.plan.actions[id]);
            let parameters = parameters(action.syntax);
            let needs = self.code_needs(code);
            let body = self.rewritten(code);
            functions.extend(rust!(#head(#parameters #needs) { #body; }));
        }
        for (id, field) in shared.scope.fields.entries() {
            let Start::Value(code) = &field.start else { continue };
            let about = doc(format_args!("The starting value of `{}`.", field.name));
            let constness = is_constant(code).then(|| rust!(const));
            let function = &shared.plan.starts[id];
            let needs = self.code_needs(code);
            let ty = &field.syntax.ty;
            let value = self.rewritten(code);
            functions.extend(rust!(#about #[inline] #constness fn #function(#needs) -> #ty { #value }));
        }
        functions
    }

    /// The value that a field gets when no transition supplies one.
    pub fn starting_value(&self, id: FieldId) -> TokenStream {
        let field = &self.shared.scope.fields[id];
        let ty = &field.syntax.ty;
        match &field.start {
            Start::Value(code) => self.call(&self.shared.plan.starts[id], code),
            Start::Nested if field.owner == ROOT => {
                quote::quote_spanned!(syn::spanned::Spanned::span(ty)=> <#ty>::unstarted())
            }
            // So that the state's `enter` hook can read its fields.
            Start::Nested => quote::quote_spanned!(super::span_of_use(ty)=> <#ty as _fsm::Default>::default()),
            // An error says so already.
            Start::Missing => rust!(_fsm::missing()),
        }
    }

    fn head<Body>(
        &self,
        syntax: &Definition<Body>,
        kind: &str,
        asyncness: Option<TokenStream>,
        function: &Ident,
    ) -> TokenStream {
        let attributes = &syntax.attributes;
        let about = attributes.docs().next().is_none().then(|| doc(format_args!("The {kind} `{}`.", syntax.name)));
        let function = Ident::new(&function.to_string(), function.span().located_at(syntax.name.span()));
        let lifetimes = &self.shared.plan.lifetimes;
        let generics = (!lifetimes.is_empty()).then(|| rust!(<#(#lifetimes),*>));
        rust!(#about #attributes #[inline] #asyncness fn #function #generics)
    }

    /// The context comes last, so that the arguments before it can still use it.
    fn needs(&self, needs: &Needs, borrow: Access, allow: &TokenStream) -> TokenStream {
        let named = needs.named.iter().map(|&field| self.variable(field, false));
        let names = named.chain(needs.passed.iter().map(|&field| self.variable(field, true)));
        let types = needs.fields().map(|field| &self.shared.scope.fields[field].syntax.ty);
        let context = self.shared.plan.context.declared(&needs.context, allow);
        let is_lent = (borrow == Access::Read).then(|| rust!(#[allow(clippy::trivially_copy_pass_by_ref)]));
        rust!(#(#allow #is_lent #names: #borrow #types,)* #context)
    }

    fn code_needs(&self, code: &Code) -> TokenStream {
        let needs = self.needs(&Needs::of([code]), Access::Write, &allow_unused([code]));
        let queue = self.shared.queue.iter().filter(|_| raises(code)).map(|queue| &queue.ty);
        rust!(#needs #(raised: &mut #queue)*)
    }
}

fn parameters<Body>(syntax: &Definition<Body>) -> TokenStream {
    let (patterns, types): (Vec<_>, Vec<_>) = syntax.parameters.iter().map(|own| (&own.pattern, &own.ty)).unzip();
    rust!(#(#patterns: #types,)*)
}
