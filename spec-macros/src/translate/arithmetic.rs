//! Operators: overflow is a violation in every build profile.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{BinOp, Expr, ExprBinary, ExprUnary, UnOp};

use super::Translator;
use super::writes::Prelude;
use crate::tokens::{end, head, operand, start, temporary, whole};

pub(super) fn is_comparison(operator: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(operator, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

/// The runtime's check for an operator, with the user's span so that a panic names their line.
/// Division and remainder panic in every profile already.
fn check(operator: BinOp) -> Option<TokenStream> {
    let span = start(&operator);
    Some(match operator {
        BinOp::Add(_) | BinOp::AddAssign(_) => quote_spanned!(span=> .check_arithmetic::<'+'>()),
        BinOp::Sub(_) | BinOp::SubAssign(_) => quote_spanned!(span=> .check_arithmetic::<'-'>()),
        BinOp::Mul(_) | BinOp::MulAssign(_) => quote_spanned!(span=> .check_arithmetic::<'*'>()),
        BinOp::Shl(_) | BinOp::ShlAssign(_) | BinOp::Shr(_) | BinOp::ShrAssign(_) => {
            quote_spanned!(span=> .check_shift())
        }
        _ => return None,
    })
}

fn checked(
    check: &TokenStream,
    left: &impl ToTokens,
    right: &impl ToTokens,
    span: Span,
) -> TokenStream {
    code!(at span => (&__rt::Operands(&#left, &#right)) #check;)
}

impl Translator<'_> {
    pub(super) fn binary(&mut self, binary: &mut ExprBinary) -> Expr {
        let operator = binary.op;
        if is_comparison(operator) {
            let (first, last) = (start(binary), end(binary));
            self.read_operands(binary);
            return self.outcome(&code!(#binary), first, last);
        }
        if matches!(operator, BinOp::And(_) | BinOp::Or(_)) {
            for part in [&mut binary.left, &mut binary.right] {
                let value = self.value(part);
                **part = self.reported(part, value);
            }
            return Expr::Binary(binary.clone());
        }
        if operator.to_token_stream().to_string().ends_with('=') {
            return self.compound_assignment(binary);
        }
        let span = head(&binary.left);
        let left = temporary("__left", whole(&binary.left));
        let right = temporary("__right", whole(&binary.right));
        *binary.left = self.value(&binary.left);
        *binary.right = self.value(&binary.right);
        let Some(check) = check(operator) else {
            return Expr::Binary(binary.clone());
        };
        let check = checked(&check, &left, &right, span);
        let (left_value, right_value) = (&binary.left, &binary.right);
        operand(
            span,
            code!(at span => match (#left_value, #right_value) {
                (#left, #right) => { #check #left #operator #right }
            }),
        )
    }

    pub(super) fn read_operands(&mut self, comparison: &mut ExprBinary) {
        *comparison.left = self.read(&comparison.left);
        *comparison.right = self.read(&comparison.right);
    }

    fn compound_assignment(&mut self, binary: &ExprBinary) -> Expr {
        let (operator, span) = (binary.op, head(&binary.left));
        let mut prelude = Prelude::default();
        let right = self.value(&binary.right);
        let right = prelude.hoist(right, whole(&binary.right));
        let place = self.written(&binary.left, &mut prelude);
        let write = match check(operator) {
            None => code!(#place #operator #right),
            Some(check) => {
                let check = checked(&check, &code!(at span => *__left), &right, span);
                code!(at span => match &mut #place { __left => { #check *__left #operator #right } })
            }
        };
        prelude.then(write, span)
    }

    pub(super) fn negation(&mut self, unary: &ExprUnary) -> Option<Expr> {
        let UnOp::Neg(minus) = unary.op else {
            return None;
        };
        if matches!(*unary.expr, Expr::Lit(_)) {
            return None;
        }
        let (value, span) = (self.value(&unary.expr), minus.span);
        let name = temporary("__operand", span);
        let check = checked(
            &quote_spanned!(span=> .check_negation()),
            &name,
            &name,
            span,
        );
        Some(operand(
            span,
            code!(at span => match (#value,) { (#name,) => { #check #minus #name } }),
        ))
    }
}
