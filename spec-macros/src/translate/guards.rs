//! `await`. Each operand of a top-level `&&` is tested apart, so that a report can say which one
//! failed, and with what values.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Expr, ExprBinary, ExprLit, ExprYield, Lit};

use super::Translator;
use super::arithmetic::is_comparison;
use super::bound_names::conjuncts;
use crate::resolve::Var;
use crate::tokens::{head, line, operand, temporary, text, whole};

impl Translator<'_> {
    /// Translates some code, and gives the runtime's description of it.
    pub fn with_site<T>(
        &mut self,
        text: &str,
        span: Span,
        translate: impl FnOnce(&mut Self) -> T,
    ) -> (T, TokenStream) {
        let outer = std::mem::take(&mut self.uses);
        let translated = translate(self);
        let shown = |var: &&Var| var.varies() && !matches!(var, Var::Frame(..));
        let reads: BTreeSet<_> = (self.uses.reads.iter().filter(shown))
            .map(|var| syn::ext::IdentExt::unraw(self.names.name(*var)).to_string())
            .collect();
        self.uses.absorb(&outer);
        let line = line(span);
        (
            translated,
            code!(&__rt::Site { line: #line, text: #text, reads: &[#(#reads),*] }),
        )
    }

    /// `await`, as statements. At the end of a block, `await false` fits any type.
    pub(super) fn guard(&mut self, guard: &ExprYield, is_last: bool) -> TokenStream {
        let span = guard.yield_token.span;
        let Some(condition) = &guard.expr else {
            return self
                .errors
                .at(span, "expected a condition after `await`")
                .to_token_stream();
        };
        if let Err(mistake) = self.permits("`await`", span) {
            let bound = super::bound_names::of_condition(condition);
            bound.iter().for_each(|name| self.shadow(name));
            return code!(#(let #bound = (#mistake);)* (#mistake););
        }
        self.effects += 1;
        self.reads += 1;
        let conjuncts = conjuncts(condition);
        let is_false =
            |expr: &Expr| matches!(expr, Expr::Lit(ExprLit { lit: Lit::Bool(b), .. }) if !b.value);
        if is_last && is_false(condition) {
            let ((), site) = self.with_site("false", span, |_| ());
            return code!(at span => return __rt::Err(path.block(#site)););
        }
        conjuncts
            .into_iter()
            .map(|conjunct| self.conjunct(conjunct))
            .collect()
    }

    fn conjunct(&mut self, conjunct: &Expr) -> TokenStream {
        let (source, span, effects) = (text(conjunct), head(conjunct), self.effects);
        match conjunct {
            Expr::Let(test) => {
                let (value, site) =
                    self.with_site(&source, span, |this| this.matched(&test.expr, &[&test.pat]));
                self.bind(&test.pat, self.effects > effects);
                let (pattern, value) = (&test.pat, operand(whole(&test.expr), code!(#value)));
                let matched = self.branch();
                code!(at span =>
                    #[allow(irrefutable_let_patterns)]
                    let (#pattern) = #value else { return __rt::Err(path.block(#site)) };
                    #matched
                )
            }
            Expr::Binary(comparison) if is_comparison(comparison.op) => {
                self.comparison(comparison, &source)
            }
            _ => {
                let (condition, site) =
                    self.with_site(&source, span, |this| this.condition(conjunct));
                test(
                    &operand(whole(conjunct), code!(#condition)),
                    &code!(path.block(#site)),
                    span,
                )
            }
        }
    }

    fn comparison(&mut self, comparison: &ExprBinary, source: &str) -> TokenStream {
        let ExprBinary {
            left, op, right, ..
        } = comparison;
        let (span, effects) = (head(left), self.effects);
        let ((left_value, right_value), site) =
            self.with_site(source, span, |this| (this.read(left), this.read(right)));
        let left_value = operand(whole(left), code!(#left_value));
        let right_value = operand(whole(right), code!(#right_value));
        if self.effects > effects {
            // The right operand may change what the left one would borrow.
            return test(
                &self.outcome(&code!(#left_value #op #right_value), span, span),
                &code!(path.block(#site)),
                span,
            );
        }
        let names = [
            temporary("__left", whole(left)),
            temporary("__right", whole(right)),
        ];
        let shown = [left, right]
            .into_iter()
            .zip(&names)
            .filter(|(operand, _)| !is_literal(operand));
        let shown = shown.map(|(operand, name)| {
            let text = text(operand);
            code!((#text, (&__rt::Operand(#name)).shown()))
        });
        let block = code!(match (#site) {
            __site if path.is_explaining() => path.block_on(__site, &[#(#shown),*]),
            __site => path.block(__site),
        });
        let [left_name, right_name] = &names;
        let left_place = operand(whole(left), code!(at whole(left) => *#left_name));
        let right_place = operand(whole(right), code!(at whole(right) => *#right_name));
        let compared = self.outcome(&code!(#left_place #op #right_place), span, span);
        let test = test(&compared, &block, span);
        code!(at span => match (&#left_value, &#right_value) { (#left_name, #right_name) => { #test } };)
    }
}

fn test(condition: &impl ToTokens, block: &TokenStream, span: Span) -> TokenStream {
    code!(at span => if #condition {} else { return __rt::Err(#block); };)
}

/// Whether an operand's text already shows its value.
fn is_literal(operand: &Expr) -> bool {
    match operand {
        Expr::Lit(_) => true,
        Expr::Path(path) => path.path.get_ident().is_none_or(|name| name == "None"),
        _ => false,
    }
}
