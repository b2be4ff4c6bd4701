//! Invariants and the other named conditions, and temporal formulas.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Ident;

use super::Emitter;
use super::code::Storage;
use crate::ast::{Parameter, Property};
use crate::lower::tree::Choices;
use crate::lower::{Formula, PropertyCode};
use crate::tokens::line;

impl Emitter<'_> {
    /// The parts of the `Model` impl that evaluate properties.
    pub(super) fn properties(self) -> TokenStream {
        let mut tests = TokenStream::new();
        let mut claims = TokenStream::new();
        let lowered = self.spec.properties.iter().zip(&self.program.properties);
        for (index, (property, lowered)) in lowered.enumerate() {
            let lints = &property.attributes.lints;
            match lowered {
                PropertyCode::Temporal { arguments, formula } => {
                    let each = self.claims(property, arguments, formula);
                    claims.extend(code!(#(#lints)* #index => { #each }));
                }
                PropertyCode::Condition(condition) => {
                    let span = self.program.tree.span(*condition);
                    let writer = self.writer.with_storage(Storage::State).traced();
                    let condition = writer.operand(*condition);
                    // As the condition of an `if`, it alone is blamed if it isn't a `bool`.
                    tests.extend(
                        code!(at span => #(#lints)* #index => if #condition { true } else { false },),
                    );
                }
            }
        }
        code!(
            #[inline]
            fn evaluate<__T: __rt::Tracer>(env: &__Env, property: usize, old: &State, state: &State) -> bool {
                match property { #tests _ => ::core::unreachable!() }
            }

            fn claims(env: &__Env, property: usize, claims: &mut __rt::Vec<__rt::Claim<Self>>) {
                match property { #claims _ => {} }
            }
        )
    }

    /// Code that adds the formula to `claims` once for each combination of its arguments.
    fn claims(self, property: &Property, arguments: &[Choices], formula: &Formula) -> TokenStream {
        let formula = self.formula(formula, property);
        let shown = property.parameters.iter().map(|Parameter { name, .. }| {
            let text = name.to_string();
            code!((#text, __rt::Repr::datum(&#name)))
        });
        let push = code!(claims.push(__rt::Claim { arguments: ::std::vec![#(#shown),*], formula: #formula }););
        let loops = property.parameters.iter().zip(arguments).rev();
        loops.fold(push, |inner, (Parameter { name, ty, .. }, choices)| {
            let source = self.writer.with_storage(Storage::State).source(*choices);
            let line = line(name.span());
            let span = self.program.tree.span(choices.value);
            let ids = code!(at span => __rt::ids::<#ty>(#line, #source.choices()));
            code!(for #name in #ids { #inner })
        })
    }

    fn formula(self, formula: &Formula, property: &Property) -> TokenStream {
        match formula {
            Formula::Invalid(mistake) => mistake.to_token_stream(),
            Formula::Predicate { text, condition } => {
                let condition = self.writer.with_storage(Storage::State).expr(*condition);
                let names = Vec::from_iter(property.parameters.iter().map(|it| &it.name));
                code!({
                    let __arguments = (#(#names.copy_of_variable(),)*);
                    __rt::predicate::<Self>(#text, move |env, state| {
                        #[allow(unused_variables)]
                        let (#(#names,)*) = __arguments.copy_of_variable();
                        #condition
                    })
                })
            }
            Formula::Apply(operator, operands) => {
                let name = Ident::new(operator.name(), Span::call_site());
                let operands = operands.iter().map(|it| self.formula(it, property));
                code!(__rt::Formula::#name(#(#operands),*))
            }
        }
    }
}
