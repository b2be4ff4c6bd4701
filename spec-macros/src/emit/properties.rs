//! Invariants and the other named conditions, and temporal formulas.

use proc_macro2::TokenStream;
use syn::punctuated::Punctuated;
use syn::{BinOp, Expr, Token, UnOp};

use super::Emitter;
use crate::ast::{Parameter, Property, PropertyKind, TEMPORAL_OPERATORS};
use crate::resolve::Var;
use crate::tokens::{line, operand, text, whole};
use crate::translate::{Kind, Storage, Translator};

fn is_temporal(expr: &Expr) -> bool {
    let text = text(expr);
    let calls = |word: &str| {
        text.match_indices(&format!("{word}(")).any(|(at, _)| {
            !text[..at]
                .ends_with(|before: char| before.is_alphanumeric() || matches!(before, '_' | '.'))
        })
    };
    TEMPORAL_OPERATORS.into_iter().any(calls)
}

/// A temporal formula's outermost operator, as the runtime's `Formula` names it, and its operands.
fn operator(expr: &Expr) -> Option<(&'static str, Vec<Expr>)> {
    let (name, operands): (_, Vec<_>) = match expr {
        Expr::Paren(inner) => return operator(&inner.expr),
        Expr::Call(call) => {
            let name = text(&call.func);
            let name = TEMPORAL_OPERATORS
                .into_iter()
                .find(|known| *known == name)?;
            return Some((name, call.args.iter().cloned().collect()));
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
            ("negated", vec![(*unary.expr).clone()])
        }
        Expr::Binary(binary) => {
            let name = match binary.op {
                BinOp::And(_) => "and",
                BinOp::Or(_) => "or",
                _ => return None,
            };
            (name, vec![(*binary.left).clone(), (*binary.right).clone()])
        }
        Expr::Macro(call) if call.mac.path.is_ident("implies") => {
            let operands = call
                .mac
                .parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
            ("implies", operands.ok()?.into_iter().collect())
        }
        _ => return None,
    };
    // Boolean operators over state predicates stay one predicate, which keeps them lazy.
    operands.iter().any(is_temporal).then_some((name, operands))
}

impl Emitter<'_> {
    /// The parts of the `Model` impl that evaluate properties, and for each property whether it is
    /// a constraint that uses `old!`.
    pub(super) fn property_tests(self) -> (TokenStream, Vec<bool>) {
        let (mut tests, mut claims, mut uses_old) =
            (TokenStream::new(), TokenStream::new(), Vec::new());
        for (index, property) in self.spec.properties.iter().enumerate() {
            let kind = match property.kind {
                PropertyKind::Invariant => Kind::StateProperty("an invariant"),
                PropertyKind::Reachable => Kind::StateProperty("a `reachable`"),
                PropertyKind::Temporal => Kind::StateProperty("a property"),
                PropertyKind::Transition => Kind::StepProperty("a transition"),
                PropertyKind::Constraint => Kind::StepProperty("a constraint"),
            };
            let mut translator = self.translator(kind, Storage::Fields("state"));
            let lints = &property.attributes.lints;
            if property.kind == PropertyKind::Temporal {
                let each = self.claims(property, &mut translator);
                claims.extend(code!(#(#lints)* #index => { #each }));
            } else {
                let condition = translator.condition(&property.condition);
                // As a condition, it is blamed alone if it isn't a `bool`.
                let span = whole(&property.condition);
                let condition = operand(span, code!(#condition));
                tests.extend(
                    code!(at span => #(#lints)* #index => if #condition { true } else { false },),
                );
            }
            uses_old.push(translator.uses_old);
        }
        let functions = code!(
            #[inline]
            fn test(env: &__Env, property: usize, old: &State, state: &State) -> bool {
                match property { #tests _ => ::core::unreachable!() }
            }

            fn claims(env: &__Env, property: usize, claims: &mut __rt::Vec<__rt::Claim<Self>>) {
                match property { #claims _ => {} }
            }
        );
        (functions, uses_old)
    }

    /// Adds the formula to `claims` once for each combination of the property's arguments.
    fn claims(self, property: &Property, translator: &mut Translator<'_>) -> TokenStream {
        let is_constant = |var| matches!(var, Var::Constant(_));
        let kind = Kind::Reading("a property's choices");
        let mut constants = self
            .translator(kind, Storage::Fields("state"))
            .limited_to(&is_constant);
        let mut loops = Vec::new();
        for Parameter {
            name, ty, choices, ..
        } in &property.parameters
        {
            let (source, line) = (constants.source(choices), line(name.span()));
            let choices = code!(at whole(choices) => __rt::ids::<#ty>(#line, #source.choices()));
            loops.push(code!(for #name in #choices));
            constants.shadow(name);
            translator.bind_name(name);
        }
        let formula = match (&property.condition, operator(&property.condition)) {
            (Expr::Verbatim(mistake), _) => mistake.clone(),
            (damage, _) if crate::marker::damage(damage).is_some() => {
                quote::ToTokens::into_token_stream(self.errors.again())
            }
            (condition, None) if !is_temporal(condition) => {
                let message = "a `property` needs `always`, `eventually` or `leads_to`; \
                    for a condition on every state, use `invariant`";
                quote::ToTokens::into_token_stream(self.errors.on(condition, message))
            }
            (condition, _) => self.formula(condition, property, translator),
        };
        let arguments = property.parameters.iter().map(|Parameter { name, .. }| {
            let text = name.to_string();
            code!((#text, __rt::Repr::datum(&#name)))
        });
        let push = code!(claims.push(__rt::Claim { arguments: ::std::vec![#(#arguments),*], formula: #formula }););
        loops
            .into_iter()
            .rev()
            .fold(push, |inner, head| code!(#head { #inner }))
    }

    fn formula(
        self,
        expr: &Expr,
        property: &Property,
        translator: &mut Translator<'_>,
    ) -> TokenStream {
        let Some((name, operands)) = operator(expr) else {
            let (condition, text) = (translator.condition(expr), text(expr));
            let names: Vec<_> = property
                .parameters
                .iter()
                .map(|parameter| &parameter.name)
                .collect();
            return code!({
                let __arguments = (#(#names.copy_of_variable(),)*);
                __rt::predicate::<Self>(#text, move |env, state| {
                    #[allow(unused_variables)]
                    let (#(#names,)*) = __arguments.copy_of_variable();
                    #condition
                })
            });
        };
        let arity = if ["always", "eventually", "negated"].contains(&name) {
            1
        } else {
            2
        };
        if operands.len() != arity {
            let message = format!(
                "`{name}` takes {}",
                if arity == 1 {
                    "one formula"
                } else {
                    "two formulas"
                }
            );
            return quote::ToTokens::into_token_stream(self.errors.on(expr, message));
        }
        let operands = operands
            .iter()
            .map(|operand| self.formula(operand, property, translator));
        let name = syn::Ident::new(name, proc_macro2::Span::call_site());
        code!(__rt::Formula::#name(#(#operands),*))
    }
}
