//! Invariants and the other named conditions, temporal formulas and watches.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Ident;

use super::Emitter;
use super::code::Storage;
use crate::ast::{Parameter, Property, Quantifier};
use crate::lower::tree::{Binder, Choices};
use crate::lower::{Formula, PropertyCode};
use crate::patterns::bound_by_pattern;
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
                    let writer = self
                        .writer
                        .with_storage(Storage::State)
                        .traced()
                        .explaining();
                    let condition = writer.in_property(*condition).operand(*condition);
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

    /// The part of the `Model` impl that evaluates watches.
    pub(super) fn watches(self) -> TokenStream {
        let watches = self
            .spec
            .watches
            .iter()
            .zip(&self.program.watches)
            .enumerate();
        let arms = watches.map(|(index, (watch, value))| {
            let lints = &watch.attributes.lints;
            let span = self.program.tree.span(*value);
            let value = self.writer.with_storage(Storage::State).operand(*value);
            code!(at span => #(#lints)* #index => __rt::Repr::datum(&__rt::value_of(#value)),)
        });
        code!(
            #[inline]
            fn watch_value(env: &__Env, watch: usize, state: &State) -> __rt::Datum {
                match watch { #(#arms)* _ => ::core::unreachable!() }
            }
        )
    }

    /// Code that adds the formula to `claims` once for each combination of its arguments.
    fn claims(self, property: &Property, arguments: &[Choices], formula: &Formula) -> TokenStream {
        let names = Vec::from_iter(property.parameters.iter().map(|it| it.name.clone()));
        let push = self.claim(formula, &names);
        let loops = property.parameters.iter().zip(arguments).rev();
        loops.fold(push, |inner, (Parameter { name, ty, .. }, choices)| {
            let ids = self.ids(&code!(#ty), *choices, line(name.span()));
            code!(for #name in #ids { #inner })
        })
    }

    /// An outermost `forall!` acts as more parameters would, which keeps each formula small.
    fn claim(self, formula: &Formula, parameters: &[Ident]) -> TokenStream {
        if let Formula::Quantified {
            quantifier: Quantifier::All,
            binders,
            body,
        } = formula
        {
            return self.for_each(binders, self.claim(body, &with_bound(parameters, binders)));
        }
        let formula = self.formula(formula, parameters, &[]);
        let shown = shown(parameters.iter());
        code!(claims.push(__rt::Claim { arguments: ::std::vec![#shown], formula: #formula });)
    }

    fn ids(self, ty: &TokenStream, choices: Choices, line: u32) -> TokenStream {
        let source = self.writer.with_storage(Storage::State).source(choices);
        let span = self.program.tree.span(choices.value);
        code!(at span => __rt::ids::<#ty>(#line, #source.choices()))
    }

    fn for_each(self, binders: &[Binder], body: TokenStream) -> TokenStream {
        binders
            .iter()
            .rev()
            .fold(body, |inner, Binder { pattern, choices }| {
                let ids = self.ids(
                    &code!(_),
                    *choices,
                    line(self.program.tree.span(choices.value)),
                );
                code!(for __choice in #ids {
                    #[allow(irrefutable_let_patterns)]
                    if let #pattern = __choice { #inner }
                })
            })
    }

    /// `bound` has the names that the quantifiers round this formula bind.
    fn formula(self, formula: &Formula, parameters: &[Ident], bound: &[Ident]) -> TokenStream {
        match formula {
            Formula::Invalid(mistake) => mistake.to_token_stream(),
            Formula::Predicate { text, condition } => {
                let effects = &self.analysis[*condition];
                let (lookahead, states) = match (effects.uses_old, effects.uses_taken) {
                    (true, _) => (code!(Target), code!(old, state)),
                    (_, true) => (code!(Step), code!(state, _)),
                    _ => (code!(None), code!(state, _)),
                };
                let is_used = |name: &&Ident| self.program.tree.uses(*condition, name);
                let shown = shown(bound.iter().filter(is_used));
                let condition = self.writer.with_storage(Storage::State).expr(*condition);
                let visible = parameters.iter().filter(|name| !bound.contains(name));
                let names = Vec::from_iter(visible.chain(bound));
                code!({
                    let __arguments = (#(#names.copy_of_variable(),)*);
                    __rt::predicate::<Self>(#text, &[#shown], __rt::Lookahead::#lookahead, move |env, #states, step| {
                        #[allow(unused_variables)]
                        let (#(#names,)*) = __arguments.copy_of_variable();
                        #condition
                    })
                })
            }
            Formula::Apply(operator, operands) => {
                let name = Ident::new(operator.name(), Span::call_site());
                let operands = operands
                    .iter()
                    .map(|it| self.formula(it, parameters, bound));
                code!(__rt::Formula::#name(#(#operands),*))
            }
            Formula::Quantified {
                quantifier,
                binders,
                body,
            } => {
                let body = self.formula(body, parameters, &with_bound(bound, binders));
                let each = self.for_each(binders, code!(__formulas.push(#body);));
                let is_all = *quantifier == Quantifier::All;
                code!({
                    let mut __formulas = __rt::Vec::new();
                    #each
                    __rt::quantified::<Self>(#is_all, __formulas)
                })
            }
        }
    }
}

/// These names, and then those that the binders add or hide them with.
fn with_bound(names: &[Ident], binders: &[Binder]) -> Vec<Ident> {
    let mut names = names.to_vec();
    for name in binders.iter().flat_map(|it| bound_by_pattern(&it.pattern)) {
        names.retain(|earlier| *earlier != name);
        names.push(name);
    }
    names
}

/// Each name with its value, as the items of a list.
fn shown<'a>(names: impl Iterator<Item = &'a Ident>) -> TokenStream {
    let pair = |name: &Ident| {
        let text = name.to_string();
        code!((#text, __rt::Repr::datum(&#name)),)
    };
    names.map(pair).collect()
}
